//! The graphics VDU.
//!
//! Programs give *user* coordinates, which count from their origin on a grid of 640 by 400.
//! Drawing is done in *base* coordinates: pixels from the bottom left of the screen.

mod line;
mod window;

pub use window::*;

use super::prelude::*;
use super::screen::*;
use super::text::txt_get_matrix;

const WIDTH: u16 = 640;
const HEIGHT: u16 = 400;

record! {
    struct Point { X: i16, Y: i16 }
    /// The window's first and last pixel along one axis.
    struct Span { LOW: i16, HIGH: i16 }
}

ram! {
    static ORIGIN: Point;
    static CURSOR: Point;
    static ACROSS: Span;
    static UP: Span;
    static PEN: u8;
    static PAPER: u8;
}

pub fn gra_initialise(a: &mut Asm) {
    a.implements(GRA_INITIALISE);
    a.call(gra_reset);
    a.set_byte(PEN, 1);
    a.set_byte(PAPER, 0);
    a.fall_into(fit_to_mode);
}

/// Opens the window to the whole screen, and returns the origin to its corner.
pub fn fit_to_mode(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    for ink in [PEN, PAPER] {
        a.ld(A, [ink]);
        a.call(mask_ink);
        a.ld([ink], A);
    }
    for (set_edges, end) in [(gra_win_width.item(), WIDTH), (gra_win_height.item(), HEIGHT)] {
        a.ld(DE, 0);
        a.ld(HL, end);
        a.call(set_edges);
    }
    a.ld(DE, 0);
    a.copy_pair(HL, DE);
    a.fall_into(gra_set_origin);
}

pub fn gra_set_origin(a: &mut Asm) {
    a.implements(GRA_SET_ORIGIN);
    put_point(a, ORIGIN);
    a.fall_into(move_to_origin);
}

fn move_to_origin(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(DE, 0);
    a.copy_pair(HL, DE);
    a.jp(gra_move_absolute);
}

pub fn gra_reset(a: &mut Asm) {
    a.implements(GRA_RESET);
    indirect(a, &[(GRA_PLOT, &plot), (GRA_TEST, &test), (GRA_LINE, &line::line)]);
    a.ret();
}

fn put_point(a: &mut Asm, point: Var<Point>) {
    a.ld([point + Point::X], DE);
    a.ld([point + Point::Y], HL);
}

fn get_point(a: &mut Asm, point: Var<Point>) {
    a.ld(DE, [point + Point::X]);
    a.ld(HL, [point + Point::Y]);
}

pub fn gra_get_origin(a: &mut Asm) {
    get_point(a.implements(GRA_GET_ORIGIN), ORIGIN);
    a.ret();
}

pub fn gra_ask_cursor(a: &mut Asm) {
    get_point(a.implements(GRA_ASK_CURSOR), CURSOR);
    a.ret();
}

pub fn gra_move_absolute(a: &mut Asm) {
    put_point(a.implements(GRA_MOVE_ABSOLUTE), CURSOR);
    a.ret();
}

/// Adds the current point to an offset.
fn from_cursor(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(BC);
    for axis in [Point::Y, Point::X] {
        a.ld(BC, [CURSOR + axis]);
        a.add(HL, BC);
        a.ex(DE, HL);
    }
    a.ret();
}

pub fn gra_move_relative(a: &mut Asm) {
    a.implements(GRA_MOVE_RELATIVE).call(from_cursor);
    a.jp(gra_move_absolute);
}

pub fn gra_plot_relative(a: &mut Asm) {
    a.implements(GRA_PLOT_RELATIVE).call(from_cursor);
    a.fall_into(gra_plot_absolute);
}

pub fn gra_plot_absolute(a: &mut Asm) {
    a.implements(GRA_PLOT_ABSOLUTE).jp(GRA_PLOT);
}

pub fn gra_test_relative(a: &mut Asm) {
    a.implements(GRA_TEST_RELATIVE).call(from_cursor);
    a.fall_into(gra_test_absolute);
}

pub fn gra_test_absolute(a: &mut Asm) {
    a.implements(GRA_TEST_ABSOLUTE).jp(GRA_TEST);
}

pub fn gra_line_relative(a: &mut Asm) {
    a.implements(GRA_LINE_RELATIVE).call(from_cursor);
    a.fall_into(gra_line_absolute);
}

pub fn gra_line_absolute(a: &mut Asm) {
    a.implements(GRA_LINE_ABSOLUTE).jp(GRA_LINE);
}

pub fn gra_set_pen(a: &mut Asm) {
    a.implements(GRA_SET_PEN).call(mask_ink);
    a.ld([PEN], A);
    a.ret();
}

pub fn gra_set_paper(a: &mut Asm) {
    a.implements(GRA_SET_PAPER).call(mask_ink);
    a.ld([PAPER], A);
    a.ret();
}

pub fn gra_get_pen(a: &mut Asm) {
    a.implements(GRA_GET_PEN).ld(A, [PEN]);
    a.ret();
}

pub fn gra_get_paper(a: &mut Asm) {
    a.implements(GRA_GET_PAPER).ld(A, [PAPER]);
    a.ret();
}

/// Divides signed HL by A, which is 1, 2 or 4, rounding down.
fn scale_down(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.forever(|a| {
        a.rrca();
        a.ret_if(Carry);
        a.sra(H);
        a.rr(L);
    });
}

/// Turns user coordinate HL into a base one, given the origin in BC and a pixel's size in A. It
/// rounds towards the origin.
fn axis_to_base(a: &mut Asm) {
    a.takes(A | BC | HL).returns(HL).clobbers(A | BC);
    a.bit(7, H);
    a.when(NotZero, |a| {
        a.saving(AF, |a| {
            a.dec(A);
            a.call(index);
        });
    });
    a.saving(AF, |a| a.call(scale_down));
    a.push(HL);
    a.copy_pair(HL, BC);
    a.call(scale_down);
    a.pop(BC);
    a.add(HL, BC);
    a.ret();
}

/// Moves to a user point, and then does as [`cursor_to_base`].
fn visit(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | BC);
    put_point(a, CURSOR);
    a.fall_into(cursor_to_base);
}

/// The current point in base coordinates.
fn cursor_to_base(a: &mut Asm) {
    a.returns(DE | HL).clobbers(A | BC);
    a.ld(HL, [CURSOR + Point::X]);
    a.ld(BC, [ORIGIN + Point::X]);
    // A character is eight pixels wide, so its bytes are as many as a pixel's units.
    a.ld(A, [SHAPE + Shape::WIDTH]);
    a.call(axis_to_base);
    a.ex(DE, HL);
    a.ld(HL, [CURSOR + Point::Y]);
    a.ld(BC, [ORIGIN + Point::Y]);
    a.ld(A, 2);
    a.jp(axis_to_base);
}

/// Gives carry if signed HL is less than DE.
fn is_less(a: &mut Asm) {
    a.takes(DE | HL).returns(Carry).clobbers(A);
    a.ld(A, L);
    a.sub(E);
    a.ld(A, H);
    a.sbc(A, D);
    a.when(ParityEven, |a| a.cpl());
    a.add(A, A);
    a.ret();
}

/// Moves to a user point, and gives its address and mask, or carry if it is outside the window.
fn find_pixel(a: &mut Asm) {
    a.takes(DE | HL).returns(Carry).may_return(C | HL).clobbers(A | B | DE);
    a.call(visit);
    a.call(x_is_outside);
    a.call_if(NoCarry, y_is_outside);
    a.ret_if(Carry);
    a.call(scr_dot_position);
    clear_carry(a);
    a.ret();
}

fn plot(a: &mut Asm) {
    a.implements(GRA_PLOT);
    a.call(find_pixel);
    a.ret_if(Carry);
    a.ld(A, [PEN]);
    a.fall_into(write_ink);
}

/// Writes ink A to the pixel of mask C at HL.
fn write_ink(a: &mut Asm) {
    a.takes(A | C | HL).clobbers(A | B);
    a.call(scr_ink_encode);
    a.ld(B, A);
    a.jp(SCR_WRITE);
}

fn test(a: &mut Asm) {
    a.implements(GRA_TEST);
    a.call(find_pixel);
    a.jp_if(NoCarry, SCR_READ);
    a.jp(gra_get_paper);
}

pub fn gra_wr_char(a: &mut Asm) {
    a.implements(GRA_WR_CHAR);
    a.saving(IX, |a| {
        a.call(txt_get_matrix);
        a.copy_pair(IX, HL);
        a.call(cursor_to_base);
        // C gathers a bit for each of the glyph's columns that the window hides.
        a.ld(C, 0);
        a.saving(DE, |a| {
            a.times(B, 8, |a| {
                a.call(x_is_outside);
                a.rl(C);
                a.inc(DE);
            });
        });
        a.times(B, 8, |a| {
            a.call(y_is_outside);
            a.saving(BC | DE | HL, |a| a.call_if(NoCarry, draw_glyph_line));
            a.dec(HL);
            a.inc(IX);
        });
    });
    a.ld(A, [SHAPE + Shape::WIDTH]);
    for _ in 0..3 {
        a.add(A, A);
    }
    a.ld(HL, [CURSOR + Point::X]);
    a.call(index);
    a.ld([CURSOR + Point::X], HL);
    a.ret();
}

/// Draws the byte at IX from base point DE, HL, but for the columns in C.
fn draw_glyph_line(a: &mut Asm) {
    a.takes(C | DE | HL | IX).clobbers(A | BC | DE | HL);
    a.push(BC);
    a.call(scr_dot_position);
    a.pop(DE);
    a.ld(D, [IX + 0]);
    a.times(B, 8, |a| {
        a.ld(A, [PAPER]);
        a.sla(D);
        a.when(Carry, |a| a.ld(A, [PEN]));
        a.sla(E);
        a.saving(BC, |a| a.call_if(NoCarry, write_ink));
        a.rrc(C);
        a.call_if(Carry, scr_next_byte);
    });
    a.ret();
}
