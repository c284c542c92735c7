//! The main loop, and the interface that every screen shares.
//!
//! A screen is three routines. `enter` paints it and fills [`video::PALETTE`]; it runs in the dark
//! and may take many frames. `update` and `draw` then run once a frame, starting as the beam leaves
//! the play area.

use cpc464_asm::prelude::*;

use super::interrupt::{EARLY_LINE, EARLY_TICK, FRAME, START_EARLY, TICK, TICK_LINES, USUAL_TICK};
use super::table::word_at;
use super::{input, video};

/// The title screen.
pub const TITLE: u8 = 0;
/// The story and the help.
pub const STORY: u8 = 1;
/// Keys, sound and seed.
pub const OPTIONS: u8 = 2;
/// The game itself.
pub const PLAY: u8 = 3;
/// What has been explored.
pub const MAP: u8 = 4;
/// The pause menu, over the view.
pub const PAUSE: u8 = 5;
/// How the run ended.
pub const GAME_OVER: u8 = 6;
/// The best runs.
pub const SCORES: u8 = 7;

ram! {
    /// The screen on show.
    pub static CURRENT: u8;
    /// Frames whose work never started because the last one's had not ended. It stays 0.
    pub static MISSED_FRAMES: u8;
    /// Whether `CURRENT` has been entered.
    static ENTERED: bool;
    /// The frame whose work was last started.
    static LAST_FRAME: u8;
}

interface! {
    /// A screen's `enter`, `update` or `draw`.
    pub const STAGE { clobbers: A | BC | DE | HL | IX | IY }
    /// Up to a millisecond of work for spare time. It sets carry if there is none left.
    pub const BACKGROUND { returns: Carry, clobbers: A | BC | DE | HL | IX | IY }
}

patch! {
    /// What [`main_loop`] was given.
    static SCREENS: Addr;
    static SPARE_TIME: Addr;
}

/// A screen's routines, in the order of the table.
const ENTER: u8 = 0;
const UPDATE: u8 = 1;
const DRAW: u8 = 2;

/// Fades to screen A when this frame's work is done.
pub fn go(a: &mut Asm) {
    a.takes(A).clobbers(A);
    a.ld([CURRENT], A);
    a.xor(A);
    a.ld([ENTERED], A);
    a.ret();
}

/// Runs the current screen for ever, a frame at a time. HL is a table of each screen's three
/// routines, and DE is the [`BACKGROUND`] routine.
pub(crate) fn main_loop(a: &mut Asm) {
    a.takes(DE | HL).never_returns();
    a.ld([SCREENS], HL);
    a.ld([SPARE_TIME], DE);
    a.forever(|a| {
        a.ld(A, [ENTERED]);
        a.or(A);
        a.call_if(Zero, change);
        a.call(await_frame);
        a.call(input::take);
        a.ld(C, UPDATE);
        a.call(run_stage);
        a.ld(A, [ENTERED]);
        a.or(A);
        a.when(NotZero, |a| {
            a.ld(C, DRAW);
            a.call(run_stage);
            a.call(video::brighten);
        });
    });
}

/// Fades the old screen out and enters the new one.
fn change(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.xor(A);
    a.ld([START_EARLY], A);
    a.inc(A);
    a.ld([ENTERED], A);
    a.call(video::fade_out);
    a.ld(C, ENTER);
    a.call(run_stage);
    a.ld(A, [FRAME]);
    a.ld([LAST_FRAME], A);
    a.ret();
}

/// Runs routine C of the current screen's three.
fn run_stage(a: &mut Asm) {
    a.takes(C).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [CURRENT]);
    a.ld(B, A);
    a.add(A, A);
    a.add(A, B);
    a.add(A, C);
    a.ld(HL, SCREENS.operand(0));
    a.call(word_at);
    a.jp_indirect(HL, STAGE);
}

/// Waits for the tick at which the next frame's work starts.
fn await_frame(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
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
        a.call(pass_time);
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

/// In place: sets carry from the early start of a frame until its usual one, with the ticks since
/// the early one in A.
fn is_before_usual_start(a: &mut Asm) {
    a.ld(A, [TICK]);
    a.sub(EARLY_TICK);
    a.cp(USUAL_TICK - EARLY_TICK);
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
pub(crate) fn let_beam_reach(a: &mut Asm) {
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
        a.neg();
        a.and(TICK_LINES);
        a.add(A, EARLY_LINE);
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

/// Waits until the beam has passed the panel, unless the next frame is already due.
pub(crate) fn let_panel_pass(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.repeat(|a, waiting| {
        a.di();
        a.ld(A, [TICK]);
        a.cp(USUAL_TICK);
        a.jump_if(Carry, waiting.done);
        a.call(frames_due);
        a.jump_if(NotZero, waiting.done);
        a.call(pass_time);
    });
    a.ei();
    a.ret();
}

/// Gives the background a slice, or sleeps if it has nothing to do or the next frame could
/// come too soon.
fn pass_time(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [START_EARLY]);
    a.or(A);
    a.ld(B, USUAL_TICK - 1);
    a.when(NotZero, |a| a.ld(B, EARLY_TICK - 1));
    a.ld(A, [TICK]);
    a.cp(B);
    a.jp_if(Zero, idle);
    a.ei();
    a.push(AF);
    a.call(BACKGROUND.at(SPARE_TIME.operand(0)));
    a.pop(BC);
    a.ret_if(NoCarry);
    a.di();
    a.ld(A, [TICK]);
    a.cp(B);
    a.ret_if(NotZero);
    a.fall_into(idle);
}

/// Sleeps until an interrupt. A caller that holds them off while it decides to sleep misses none.
pub(crate) fn idle(a: &mut Asm) {
    a.ei();
    a.halt();
    a.ret();
}
