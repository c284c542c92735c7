//! The interrupt handler, made from the [`Timetable`].

use super::{EARLY_TICK, Moment, START_EARLY, TICKS, Timetable};
use crate::cpc::ports::PPI_B;
use crate::cpc::table::word_at_offset;
use crate::cpc::video::{SCREEN, crtc_start, set_crtc, set_start, wait_vsync};
use crate::cpc::{crtc, opcodes};
use crate::prelude::*;

const VECTOR: u16 = 0x0038;

/// The character rows of a standard frame, and the one on which its VSYNC starts.
const FRAME_ROWS: u16 = 39;
const STANDARD_VSYNC_ROW: u16 = 30;
/// A row that no frame reaches.
const NEVER: u8 = 127;

/// The tick that sends [`UPPER_START`].
const ADDRESS_TICK: u8 = 1;

ram! {
    /// The last interrupt's place in the frame, 0 to 5.
    pub static TICK: u8;
    /// Counts frames.
    pub static FRAME: u8;
    /// The [`crtc_start`] of the play area, from the next frame on.
    pub static UPPER_START: u16;
    /// That of the rows below it: the panel's, unless the program shows something else there.
    pub static LOWER_START: u16;
    /// Whether this frame's input was read at the early tick.
    static INPUT_IS_READ: bool;
}

interface! {
    /// One tick's work.
    const TASK { clobbers: A | BC | DE | HL | IX }
}

/// Starts the interrupts, at a VSYNC so that the first is tick 0. The lower ROM must be off.
pub fn install(a: &mut Asm) {
    a.clobbers(A | B | HL);
    if a.given::<Timetable>().is_none() {
        a.fail(
            "the interrupts have nothing to do: give the linker a `Timetable` with `Linker::with`",
        );
    }
    let timetable = a.setting::<Timetable>();
    timetable.strips.iter().for_each(|strip| a.needs(strip.clone()));
    if let Some(panel) = timetable.panel {
        a.ld(HL, crtc_start(panel.at(0, 0)));
        a.ld([LOWER_START], HL);
    }
    a.ld(HL, crtc_start(SCREEN.0));
    a.ld([UPPER_START], HL);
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
    let stack = a.setting::<Timetable>().stack;
    a.keeps(F).budget_stack(stack.saturating_sub(2));
    a.saving(AF | BC | DE | HL | IX, |a| {
        a.ld(HL, TICK);
        a.inc([HL]);
        a.ld(B, high(PPI_B));
        a.in_(A, [C]);
        a.rrca();
        a.when(Carry, |a| a.ld([HL], 0));
        a.ld(A, [HL]);
        a.and(bytes_in(ticks) / 2 - 1);
        a.add(A, A);
        word_at_offset(a, ticks);
        a.call_indirect(HL, TASK);
    });
    a.ei();
    a.ret();
}

/// Each tick's work. The last two serve only if something, such as a debugger, has upset the count.
fn ticks(a: &mut Asm) {
    a.same_page();
    for tick in (0..TICKS.next_power_of_two()).map(|tick| tick.min(TICKS - 1)) {
        a.dw(TASK.pointer(generated(format!("tick_{tick}"), move |a| work(a, tick))));
    }
}

fn work(a: &mut Asm, tick: u8) {
    a.implements(TASK);
    let timetable = a.setting::<Timetable>();
    if tick == ADDRESS_TICK {
        a.ld(HL, [UPPER_START]);
        a.call(set_start);
    }
    if let Some(panel) = timetable.panel {
        split(a, tick, timetable.rows(), panel.rows());
    }
    if tick == EARLY_TICK {
        a.ld(HL, FRAME);
        a.inc([HL]);
    }
    timetable.tasks(Moment::Tick(tick)).for_each(|task| a.call(task));
    if tick == timetable.usual_tick() && timetable.work_tick.is_none() {
        // Even the last tick comes before the foot of a whole screen.
        match timetable.lines_left_at(tick) {
            0 => {}
            lines => a.delay_us(B, Micros::LINE.0 * u64::from(lines)),
        }
    }
    if timetable.tasks(Moment::Input).next().is_some() {
        if tick == EARLY_TICK {
            a.ld(A, [START_EARLY]);
            a.ld([INPUT_IS_READ], A);
            a.or(A);
            a.ret_if(Zero);
        } else if tick == timetable.usual_tick() {
            a.ld(A, [INPUT_IS_READ]);
            a.or(A);
            a.ret_if(NotZero);
        } else {
            return a.ret();
        }
        timetable.tasks(Moment::Input).for_each(|task| a.call(task));
    }
    a.ret();
}

/// In place: this tick's part in holding the split.
fn split(a: &mut Asm, tick: u8, upper_rows: u16, lower_rows: u16) {
    if tick == ADDRESS_TICK {
        write(a, crtc::VERTICAL_DISPLAYED, upper_rows + lower_rows);
    } else if tick == EARLY_TICK {
        write(a, crtc::VERTICAL_TOTAL, upper_rows - 1);
        write(a, crtc::VSYNC_POSITION, NEVER);
        a.ld(HL, [LOWER_START]);
        a.call(set_start);
    } else if tick == TICKS - 1 {
        write(a, crtc::VERTICAL_TOTAL, FRAME_ROWS - upper_rows - 1);
        write(a, crtc::VERTICAL_DISPLAYED, lower_rows);
        write(a, crtc::VSYNC_POSITION, STANDARD_VSYNC_ROW - upper_rows);
    }
}

/// In place: sets a CRTC register. It changes B and DE.
fn write(a: &mut Asm, register: u8, value: impl Value) {
    a.ld(DE, pair(register, value));
    a.call(set_crtc);
}
