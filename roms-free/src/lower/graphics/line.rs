//! Lines, drawn as straight runs along their longer axis, from its lower end.

use super::{ACROSS, PEN, Span, UP, cursor_to_base, is_less, visit, x_is_outside, y_is_outside};
use crate::lower::prelude::*;
use crate::lower::screen::{scr_horizontal, scr_ink_encode, scr_vertical};

record! {
    /// A line's course along one axis.
    struct Course { FROM: i16, TO: i16, PIXELS: u16 }
}

ram! {
    /// These begin as X and Y, and are swapped for a steep line.
    static MAJOR: Course;
    static MINOR: Course;
    static IS_STEEP: bool;
    /// Each run has this length, or a pixel more when the error overflows.
    static RUN: u16;
    static REMAINDER: u16;
    static ERROR: u16;
}

pub fn line(a: &mut Asm) {
    a.implements(GRA_LINE);
    a.saving(DE | HL, |a| {
        a.call(cursor_to_base);
        a.ld([MAJOR + Course::FROM], DE);
        a.ld([MINOR + Course::FROM], HL);
    });
    a.call(visit);
    a.ld([MAJOR + Course::TO], DE);
    a.ld([MINOR + Course::TO], HL);
    a.call(orient);

    a.ld(HL, [MAJOR + Course::PIXELS]);
    a.ld(DE, [MINOR + Course::PIXELS]);
    a.call(divide);
    a.ld([RUN], HL);
    a.ld([REMAINDER], DE);
    // Starting just short of half puts each pixel where a 464 does.
    a.ld(DE, [MINOR + Course::PIXELS]);
    a.srl(D);
    a.rr(E);
    a.test_pair(DE);
    a.when(NotZero, |a| a.dec(DE));
    a.ld([ERROR], DE);
    a.forever(|a| {
        a.call(next_run);
        a.call(draw_run);
        a.ld(HL, [MINOR + Course::FROM]);
        a.ld(DE, [MINOR + Course::TO]);
        a.call(compare);
        a.ret_if(Zero);
        a.call(is_less);
        a.when(Carry, |a| a.inc(HL)).otherwise(|a| a.dec(HL));
        a.ld([MINOR + Course::FROM], HL);
    });
}

/// Makes the major axis the longer one, and its course an ascending one.
fn orient(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    for axis in [MINOR, MAJOR] {
        a.ld(HL, [axis + Course::TO]);
        a.ld(DE, [axis + Course::FROM]);
        a.call(is_less);
        a.when(Carry, |a| a.ex(DE, HL));
        a.subtract(DE);
        a.inc(HL);
        a.ld([axis + Course::PIXELS], HL);
    }
    a.ld(DE, [MINOR + Course::PIXELS]);
    a.call(compare);
    a.sbc(A, A);
    a.ld([IS_STEEP], A);
    a.when(Carry, |a| {
        a.ld(HL, MAJOR);
        a.ld(DE, MINOR);
        a.ld(B, Course::SIZE);
        a.call(swap_bytes);
    });
    a.ld(HL, [MAJOR + Course::TO]);
    a.ld(DE, [MAJOR + Course::FROM]);
    a.call(is_less);
    a.ret_if(NoCarry);
    for axis in [MAJOR, MINOR] {
        a.ld(HL, [axis + Course::TO]);
        a.ld(DE, [axis + Course::FROM]);
        a.ld([axis + Course::FROM], HL);
        a.ld([axis + Course::TO], DE);
    }
    a.ret();
}

/// Gives the first pixel of the next run in DE and its last in HL.
fn next_run(a: &mut Asm) {
    a.returns(DE | HL).clobbers(BC);
    a.ld(BC, [RUN]);
    a.ld(HL, [ERROR]);
    a.ld(DE, [REMAINDER]);
    a.add(HL, DE);
    a.ld(DE, [MINOR + Course::PIXELS]);
    a.subtract(DE);
    a.when(Carry, |a| a.add(HL, DE)).otherwise(|a| a.inc(BC));
    a.ld([ERROR], HL);
    a.ld(HL, [MAJOR + Course::FROM]);
    a.copy_pair(DE, HL);
    a.add(HL, BC);
    a.ld([MAJOR + Course::FROM], HL);
    a.dec(HL);
    a.ret();
}

/// Cuts the run from DE to HL to `span`, and leaves its last pixel in BC. Returns if none is left.
fn clip(a: &mut Asm, span: Var<Span>) {
    a.copy_pair(BC, DE);
    a.ld(DE, [span + Span::HIGH]);
    a.call(is_less);
    a.when(NoCarry, |a| a.ex(DE, HL));
    a.saving(HL, |a| {
        a.copy_pair(DE, BC);
        a.ld(HL, [span + Span::LOW]);
        a.call(is_less);
        a.when(NoCarry, |a| a.ex(DE, HL));
    });
    a.call(is_less);
    a.ret_if(Carry);
    a.copy_pair(BC, HL);
}

fn draw_run(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | DE | HL);
    let draw = |a: &mut Asm, straight: Item| {
        a.ret_if(Carry);
        a.ld(A, [PEN]);
        a.call(scr_ink_encode);
        a.jp(straight);
    };
    a.ld(A, [IS_STEEP]);
    a.or(A);
    a.when(Zero, |a| {
        clip(a, ACROSS);
        a.ld(HL, [MINOR + Course::FROM]);
        a.call(y_is_outside);
        draw(a, scr_horizontal.item());
    });
    clip(a, UP);
    a.ex(DE, HL);
    a.ld(DE, [MINOR + Course::FROM]);
    a.call(x_is_outside);
    draw(a, scr_vertical.item());
}
