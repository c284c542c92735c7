//! The main loop, and the interface that every screen shares.
//!
//! A screen is three routines. `enter` paints it and fills [`video::PALETTE`]; it runs in the dark
//! and may take many frames. `update` and `draw` then run once a frame, starting as the beam leaves
//! the play area.

use cpc464_asm::cpc::frame::{self, START_EARLY};
pub use cpc464_asm::cpc::frame::{BACKGROUND, MISSED_FRAMES, let_panel_pass};
use cpc464_asm::prelude::*;

use super::table::word_at;
use super::{input, video};

/// The title screen.
pub const TITLE: u8 = 0;
/// The story.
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
/// The side effects on offer at the stairs.
pub const CHOICE: u8 = 8;
/// After the lair.
pub const ENDING: u8 = 9;
/// How to play.
pub const HELP: u8 = 10;

ram! {
    /// The screen on show.
    pub static CURRENT: u8;
    /// Whether `CURRENT` has been entered.
    static ENTERED: bool;
}

interface! {
    /// A screen's `enter`, `update` or `draw`.
    pub const STAGE { clobbers: A | BC | DE | HL | IX | IY }
}

patch! {
    /// What [`main_loop`] was given.
    static SCREENS: Addr;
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
/// routines.
pub(crate) fn main_loop(a: &mut Asm) {
    a.takes(HL).never_returns();
    a.ld([SCREENS], HL);
    a.forever(|a| {
        a.ld(A, [ENTERED]);
        a.or(A);
        a.call_if(Zero, change);
        a.call(frame::await_frame);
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
    a.jp(frame::resume);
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
