//! Waiting for the beam.

use super::{EARLY_LINE, EARLY_TICK, FRAME, TICK, TICK_LINES, Timetable};
use crate::prelude::*;

ram! {
    /// Whether the next frame's work starts at [`EARLY_TICK`], to follow the beam down.
    pub static START_EARLY: bool;
    /// Frames whose work never started because the last one's had not ended.
    pub static MISSED_FRAMES: u8;
    /// The frame whose work was last started.
    static LAST_FRAME: u8;
}

interface! {
    /// Does a slice of some long job, in less than the 3 ms between two ticks, or sets Carry if
    /// there is nothing to do.
    pub const BACKGROUND { returns: Carry, clobbers: A | BC | DE | HL | IX | IY }
}

/// Waits for the tick at which the next frame's work starts. It clobbers A, B and HL, and with a
/// [`BACKGROUND`] whatever that may.
pub fn await_frame(a: &mut Asm) {
    a.clobbers(A | B | HL | waiting_clobbers(a));
    a.repeat(|a, waiting| {
        a.di();
        a.call(frames_due);
        a.when(NotZero, |a| {
            a.ld(A, [START_EARLY]);
            a.or(A);
            a.jump_if(NotZero, waiting.done);
            is_before_usual_start(a);
            a.jump_if(NoCarry, waiting.done);
        });
        pass_time(a);
    });
    a.call(frames_due);
    a.ei();
    a.ld(B, A);
    a.ld(HL, LAST_FRAME);
    a.add(A, [HL]);
    a.ld([HL], A);
    a.ld(A, [MISSED_FRAMES]);
    a.add(A, B);
    a.dec(A);
    a.ld([MISSED_FRAMES], A);
    a.ret();
}

/// Forgives the frames that have passed since the last [`await_frame`], such as those spent on
/// painting a screen in the dark.
pub fn resume(a: &mut Asm) {
    a.clobbers(A);
    a.ld(A, [FRAME]);
    a.ld([LAST_FRAME], A);
    a.ret();
}

/// In place: sets carry from the early start of a frame until its usual one, with the ticks since
/// the early one in A.
fn is_before_usual_start(a: &mut Asm) {
    a.ld(A, [TICK]);
    a.sub(EARLY_TICK);
    a.cp(a.setting::<Timetable>().usual_tick() - EARLY_TICK);
}

/// Gives in A how many frames have been counted since the last whose work was started.
fn frames_due(a: &mut Asm) {
    a.returns(A | Zero).clobbers(B);
    a.ld(A, [LAST_FRAME]);
    a.ld(B, A);
    a.ld(A, [FRAME]);
    a.sub(B);
    a.ret();
}

/// Waits until this frame's beam has reached line A of the play area. Gives in A a line that it is
/// known to have reached.
pub fn let_beam_reach(a: &mut Asm) {
    a.takes(A).returns(A).clobbers(B);
    a.push(DE);
    a.ld(E, A);
    a.repeat(|a, waiting| {
        a.di();
        a.ld(D, u8::MAX);
        a.call(frames_due);
        a.jump_if(NotZero, waiting.done);
        is_before_usual_start(a);
        a.jump_if(NoCarry, waiting.done);
        a.ld(B, A);
        a.inc(B);
        a.ld(A, EARLY_LINE.wrapping_sub(TICK_LINES));
        a.count_down(B, |a| a.add(A, TICK_LINES));
        a.ld(D, A);
        a.cp(E);
        a.jump_if(NoCarry, waiting.done);
        a.call(idle);
    });
    a.ei();
    a.ld(A, D);
    a.pop(DE);
    a.ret();
}

/// Waits until the beam has passed the panel, unless the next frame is already due. It clobbers A
/// and B, and with a [`BACKGROUND`] whatever that may.
pub fn let_panel_pass(a: &mut Asm) {
    a.clobbers(A | B | waiting_clobbers(a));
    a.repeat(|a, waiting| {
        a.di();
        a.ld(A, [TICK]);
        a.cp(a.setting::<Timetable>().usual_tick());
        a.jump_if(Carry, waiting.done);
        a.call(frames_due);
        a.jump_if(NotZero, waiting.done);
        pass_time(a);
    });
    a.ei();
    a.ret();
}

fn waiting_clobbers(a: &Asm) -> Regs {
    let has_job = a.setting::<Timetable>().background.is_some();
    if has_job { BACKGROUND.contract.clobbers } else { Regs::NONE }
}

/// In place: works in the background or sleeps. Interrupts must be off.
fn pass_time(a: &mut Asm) {
    if a.setting::<Timetable>().background.is_some() { a.call(work_or_sleep) } else { a.call(idle) }
}

/// Gives the background a slice, or sleeps if it has nothing to do or the next frame could come too
/// soon.
fn work_or_sleep(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    let timetable = a.setting::<Timetable>();
    a.ld(A, [START_EARLY]);
    a.or(A);
    a.ld(B, timetable.usual_tick() - 1);
    a.when(NotZero, |a| a.ld(B, EARLY_TICK - 1));
    a.ld(A, [TICK]);
    a.cp(B);
    a.jp_if(Zero, idle);
    a.ei();
    a.push(AF);
    timetable.background.iter().for_each(|job| a.call(job.clone()));
    a.pop(BC);
    a.ret_if(NoCarry);
    a.di();
    a.ld(A, [TICK]);
    a.cp(B);
    a.ret_if(NotZero);
    a.fall_into(idle);
}

/// Sleeps until an interrupt. A caller that holds them off while it decides to sleep misses none.
pub fn idle(a: &mut Asm) {
    a.ei();
    a.halt();
    a.ret();
}
