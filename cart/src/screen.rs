//! The main loop, and the interface that every screen shares.
//!
//! A screen is three routines. `enter` paints it and fills [`video::PALETTE`]; it runs in the dark
//! and may take many frames. `update` and `draw` then run once a frame, starting as the beam leaves
//! the play area.

use cpc464_asm::prelude::*;

use crate::interrupt::{EARLY_LINE, EARLY_TICK, FRAME, START_EARLY, TICK, TICK_LINES, USUAL_TICK};
use crate::level::map_screen;
use crate::screens::{game_over, options, pause, pulse, scores, story, title};
use crate::table::word_at_offset;
use crate::{input, level, play, video};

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
}

record! { struct Stages { ENTER: u16, UPDATE: u16, DRAW: u16 } }

/// Each screen's routines, in order of number.
fn screens(a: &mut Asm) {
    a.same_page();
    a.pointers(STAGE, &[&title::enter, &title::update, &pulse]);
    a.pointers(STAGE, &[&story::enter, &story::update, &pulse]);
    a.pointers(STAGE, &[&options::enter, &options::update, &pulse]);
    a.pointers(STAGE, &[&play::enter, &play::update, &play::draw]);
    a.pointers(STAGE, &[&map_screen::enter, &map_screen::update, &map_screen::draw]);
    a.pointers(STAGE, &[&pause::enter, &pause::update, &pause::draw]);
    a.pointers(STAGE, &[&game_over::enter, &game_over::update, &pulse]);
    a.pointers(STAGE, &[&scores::enter, &scores::update, &pulse]);
}

/// Fades to screen A when this frame's work is done.
pub fn go(a: &mut Asm) {
    a.takes(A).clobbers(A);
    a.ld([CURRENT], A);
    a.xor(A);
    a.ld([ENTERED], A);
    a.ret();
}

/// Runs the current screen for ever, a frame at a time.
pub(crate) fn main_loop(a: &mut Asm) {
    a.never_returns();
    a.forever(|a| {
        a.ld(A, [ENTERED]);
        a.or(A);
        a.call_if(Zero, change);
        a.call(await_frame);
        a.call(input::take);
        a.ld(C, Stages::UPDATE);
        a.call(run_stage);
        a.ld(A, [ENTERED]);
        a.or(A);
        a.when(NotZero, |a| {
            a.ld(C, Stages::DRAW);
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
    a.ld(C, Stages::ENTER);
    a.call(run_stage);
    a.ld(A, [FRAME]);
    a.ld([LAST_FRAME], A);
    a.ret();
}

/// Runs the current screen's routine at offset C.
fn run_stage(a: &mut Asm) {
    a.takes(C).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [CURRENT]);
    const { assert!(Stages::SIZE == 6) };
    a.ld(B, A);
    a.add(A, A);
    a.add(A, B);
    a.add(A, A);
    a.add(A, C);
    word_at_offset(a, screens);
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

/// Gives the level generator a slice, or sleeps if it has nothing to do or the next frame could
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
    a.ld(A, 1);
    a.call(level::generate);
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
