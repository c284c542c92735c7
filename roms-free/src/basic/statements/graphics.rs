//! Points, lines and areas.

use super::display::{either_or_both, ink_number, switch};
use crate::basic::data::memory::free_memory;
use crate::basic::data::strings::collect_garbage;
use crate::basic::prelude::*;
use crate::services::*;

interface! {
    const AT_POINT { takes: DE | HL, clobbers: A | BC | DE | HL }
}

/// Takes X into DE and Y into HL.
pub fn point(a: &mut Asm) {
    argument(a).returns(DE | HL).call(integer);
    a.ex(DE, HL);
    a.jp(next_integer);
}

macro_rules! at_points {
    ($($name:ident: $entry:ident,)*) => {$(
        pub fn $name(a: &mut Asm) {
            parser(a).ld(BC, $entry);
            a.jp(at_point);
        }
    )*};
}

at_points! {
    draw: GRA_LINE_ABSOLUTE,
    drawr: GRA_LINE_RELATIVE,
    move_: GRA_MOVE_ABSOLUTE,
    mover: GRA_MOVE_RELATIVE,
    plot: GRA_PLOT_ABSOLUTE,
    plotr: GRA_PLOT_RELATIVE,
}

/// Takes `x,y[,[ink][,write mode]]`, and calls the entry at BC.
fn at_point(a: &mut Asm) {
    parser(a).takes(BC).call(point);
    a.call(next_is_given);
    a.call_if(NotZero, graphics_pen);
    a.call(comma);
    a.when(Zero, |a| {
        byte_below(a, 4);
        a.saving(BC | DE | HL, |a| a.call(SCR_ACCESS));
    });
    a.jp(AT_POINT.at(JUMP_TO_BC));
}

fn graphics_pen(a: &mut Asm) {
    argument(a).call(ink_number);
    a.jp(GRA_SET_PEN);
}

fn graphics_paper(a: &mut Asm) {
    argument(a).call(ink_number);
    a.jp(GRA_SET_PAPER);
}

/// `GRAPHICS PAPER ink` and `GRAPHICS PEN [ink][,transparent]`
pub fn graphics(a: &mut Asm) {
    accept(parser(a), token("PAPER"));
    a.jp_if(Zero, graphics_paper);
    expect(a, token("PEN"));
    either_or_both(a, |a| a.call(graphics_pen), |a| a.call(switch));
    a.jp(service(GRA_SET_BACK));
}

/// `MASK [pattern][,first point]`
pub fn mask(a: &mut Asm) {
    let pattern = |a: &mut Asm| {
        a.call(byte);
        a.call(service(GRA_SET_LINE_MASK));
    };
    either_or_both(parser(a), pattern, |a| a.call(switch));
    a.dec(A);
    a.jp(service(GRA_SKIP_FIRST));
}

/// `ORIGIN x,y[,left,right,top,bottom]`
pub fn origin(a: &mut Asm) {
    parser(a).call(point);
    a.call(GRA_SET_ORIGIN);
    a.call(comma);
    a.ret_if(NotZero);
    a.call(point);
    a.call(GRA_WIN_WIDTH);
    a.call(expect_comma);
    a.call(point);
    a.jp(GRA_WIN_HEIGHT);
}

pub fn clg(a: &mut Asm) {
    parser(a).call(peek);
    a.call_if(NoCarry, graphics_paper);
    a.jp(GRA_CLEAR_WINDOW);
}

/// It remembers its branches in the free memory.
pub fn fill(a: &mut Asm) {
    parser(a).call(ink_number);
    a.saving(AF, |a| {
        a.call(collect_garbage);
        a.call(free_memory);
    });
    a.ex(DE, HL);
    a.jp(service(GRA_FILL));
}
