//! The six interrupts of a frame, which hold the split screen, play the sound and read the keys.
//!
//! The picture is two CRTC frames: the 20 rows of the play area, then 19 rows that begin with the
//! panel and hold the VSYNC. Each register is written rows away from where it takes effect, which
//! suits every type of CRTC.
//!
//! | Tick | Line | Work |
//! |---|---|---|
//! | 0 | 241 | Border and palette, during the flyback |
//! | 1 | 293 | The play area's address |
//! | 2 | 33 | The upper part's shape and the lower part's address; count the frame; keys, if its work starts early |
//! | 3 | 85 | Nothing |
//! | 4 | 137 | Sound, then keys. That takes the beam to the foot of the play area, where the frame's work usually starts |
//! | 5 | 189 | The lower part's shape |

use cpc464_asm::cpc::ports::PPI_B;
use cpc464_asm::cpc::video::{set_crtc, wait_vsync};
use cpc464_asm::cpc::{crtc, opcodes};
use cpc464_asm::prelude::*;

use crate::engine::memory::{PANEL_ROWS, PLAY_ROWS};
use crate::engine::table::word_at_offset;
use crate::engine::{input, sound, video};

/// The tick at which a frame is counted, and its work may start.
pub const EARLY_TICK: u8 = 2;
/// The tick at which a frame's work usually starts.
pub const USUAL_TICK: u8 = 4;
/// The line of [`EARLY_TICK`].
pub const EARLY_LINE: u8 = 33;
/// The lines from one tick to the next.
pub const TICK_LINES: u8 = 52;

/// The bytes that every stack keeps free for an interrupt, its return address included.
pub const STACK_NEEDED: u16 = 34;

const VECTOR: u16 = 0x0038;

/// The character rows of a standard frame, and the one on which its VSYNC starts.
const FRAME_ROWS: u16 = 39;
const STANDARD_VSYNC_ROW: u16 = 30;
/// A row that no frame reaches.
const NEVER: u8 = 127;

ram! {
    /// The last interrupt's place in the frame, 0 to 5.
    pub static TICK: u8;
    /// Counts frames.
    pub static FRAME: u8;
    /// Whether the frame's work starts at [`EARLY_TICK`].
    pub static START_EARLY: bool;
}

interface! {
    /// One tick's work.
    const TASK { clobbers: A | BC | DE | HL }
}

/// Starts the interrupts, at a VSYNC so that the first is tick 0.
pub(crate) fn install(a: &mut Asm) {
    a.clobbers(A | B | HL);
    a.ld(A, opcodes::JP);
    a.ld([VECTOR], A);
    a.ld(HL, handler);
    a.ld([VECTOR + 1], HL);
    a.im(1);
    a.call(wait_vsync);
    a.ei();
    a.ret();
}

/// Counts the tick, which is 0 during the VSYNC, and does its work.
fn handler(a: &mut Asm) {
    a.keeps(F).budget_stack(STACK_NEEDED - 2);
    a.saving(AF | BC | DE | HL, |a| {
        a.ld(HL, TICK);
        a.inc([HL]);
        a.ld(B, high(PPI_B));
        a.in_(A, [C]);
        a.rrca();
        a.when(Carry, |a| a.ld([HL], 0));
        a.ld(A, [HL]);
        a.and(bytes_in(tasks) / 2 - 1);
        a.add(A, A);
        word_at_offset(a, tasks);
        a.call_indirect(HL, TASK);
    });
    a.ei();
    a.ret();
}

/// By tick. The last two serve only if something, such as a debugger, has upset the count.
fn tasks(a: &mut Asm) {
    a.same_page();
    a.pointers(
        TASK,
        &[
            &video::send_colours,
            &address_upper_part,
            &shape_upper_part,
            &rest,
            &sound_and_keys,
            &shape_lower_part,
            &shape_lower_part,
            &shape_lower_part,
        ],
    );
}

fn address_upper_part(a: &mut Asm) {
    a.implements(TASK);
    a.ld(HL, [video::UPPER_START]);
    a.jp(video::write_start);
}

fn shape_upper_part(a: &mut Asm) {
    a.implements(TASK);
    write(a, crtc::VERTICAL_DISPLAYED, PLAY_ROWS + PANEL_ROWS);
    write(a, crtc::VERTICAL_TOTAL, PLAY_ROWS - 1);
    write(a, crtc::VSYNC_POSITION, NEVER);
    a.ld(HL, [video::LOWER_START]);
    a.call(video::write_start);
    a.ld(HL, FRAME);
    a.inc([HL]);
    a.ld(A, [START_EARLY]);
    a.or(A);
    a.jp_if(NotZero, input::scan);
    a.ret();
}

fn rest(a: &mut Asm) {
    a.implements(TASK);
    a.ret();
}

fn sound_and_keys(a: &mut Asm) {
    a.implements(TASK);
    a.saving(IX, |a| a.call(sound::tick));
    a.jp(input::scan);
}

fn shape_lower_part(a: &mut Asm) {
    a.implements(TASK);
    write(a, crtc::VERTICAL_TOTAL, FRAME_ROWS - PLAY_ROWS - 1);
    write(a, crtc::VERTICAL_DISPLAYED, PANEL_ROWS);
    write(a, crtc::VSYNC_POSITION, STANDARD_VSYNC_ROW - PLAY_ROWS);
    a.ret();
}

/// In place: sets a CRTC register. It changes B and DE.
fn write(a: &mut Asm, register: u8, value: impl Value) {
    a.ld(DE, pair(register, value));
    a.call(set_crtc);
}
