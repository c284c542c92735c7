//! Arrays: variables whose value is their three last subscripts and then their elements.

use super::fault::lacks;
use super::prelude::*;
use super::variables::{create, find, name};

/// Added to the type of an array.
const ARRAY: u8 = 0x80;
const DIMENSIONS: usize = 3;
/// The last subscript of an array that is used without `DIM`.
const USUAL_BOUND: u8 = 10;

ram! {
    static SUBSCRIPTS: [u16; DIMENSIONS];
    static SUBSCRIPT_COUNT: u8;
}

/// Takes subscripts if there are any, and gives Z and makes C the type of an array if so.
pub fn subscripts(a: &mut Asm) {
    a.takes(C | IY).returns(C | IY | Zero).clobbers(A | B | HL | IX);
    accept(a, '(');
    a.when(NotZero, |a| accept(a, '['));
    a.ret_if(NotZero);
    a.call(integer);
    a.ld(B, 1);
    // They wait on the stack, since each may use an array itself.
    for _ in 1..DIMENSIONS {
        a.push(HL);
        a.ld(HL, 0);
        a.call(comma);
        a.when(Zero, |a| {
            a.inc(B);
            a.call(integer);
        });
    }
    for dimension in (1..DIMENSIONS).rev() {
        a.ld([SUBSCRIPTS.element(dimension)], HL);
        a.pop(HL);
    }
    a.ld([SUBSCRIPTS], HL);
    a.call(comma);
    a.jp_if(Zero, lacks("array of over 3 dimensions"));
    accept(a, ']');
    a.call_if(NotZero, close_bracket);
    a.ld(A, B);
    a.ld([SUBSCRIPT_COUNT], A);
    a.set(ARRAY.ilog2() as u8, C);
    a.xor(A);
    a.ret();
}

/// Multiplies HL by DE, where the product must be an amount of memory.
fn multiply_size(a: &mut Asm) {
    a.takes(DE | HL).returns(HL).clobbers(A);
    a.saving(BC, |a| {
        a.copy_pair(BC, HL);
        a.ld(HL, 0);
        a.times(A, 16, |a| {
            a.add(HL, HL);
            a.jp_if(Carry, Fault::MemoryFull);
            a.sla(C);
            a.rl(B);
            a.when(Carry, |a| a.add(HL, DE));
            a.jp_if(Carry, Fault::MemoryFull);
        });
    });
    a.ret();
}

/// The size of an element of an array of type C.
fn element_size(a: &mut Asm) {
    a.ld(A, C);
    a.and(!ARRAY);
    a.ld(E, A);
    a.ld(D, 0);
}

/// Makes an array of type C with the name at DE, and the subscripts as its last ones.
fn create_array(a: &mut Asm) {
    a.takes(C | DE).returns(HL).clobbers(A | DE);
    a.saving(DE, |a| {
        element_size(a);
        a.ex(DE, HL);
        for dimension in 0..DIMENSIONS {
            a.ld(DE, [SUBSCRIPTS.element(dimension)]);
            a.bit(7, D);
            a.jp_if(NotZero, Fault::ImproperArgument);
            a.inc(DE);
            a.call(multiply_size);
        }
        a.ld(A, H);
        a.cp(high(UPPER_ROM));
        a.jp_if(NoCarry, Fault::MemoryFull);
        a.ld(DE, SUBSCRIPTS.size());
        a.add(HL, DE);
    });
    a.call(create);
    a.saving(BC | HL, |a| {
        a.ex(DE, HL);
        a.ld(HL, SUBSCRIPTS);
        a.ld(BC, SUBSCRIPTS.size());
        a.ldir();
    });
    a.ret();
}

pub fn dim(a: &mut Asm) {
    parser(a).repeat_while(Zero, |a| {
        a.call(name);
        a.call(subscripts);
        a.jp_if(NotZero, Fault::Syntax);
        a.call(find);
        a.jp_if(Carry, Fault::Redimensioned);
        a.call(create_array);
        a.call(comma);
    });
    a.ret();
}

/// Makes an array that has been used without `DIM`.
fn create_usual_array(a: &mut Asm) {
    a.takes(C | DE).returns(HL).clobbers(A | B | DE | IX);
    for dimension in 0..DIMENSIONS {
        a.ld(HL, [SUBSCRIPTS.element(dimension)]);
        a.push(HL);
    }
    a.ld(A, [SUBSCRIPT_COUNT]);
    a.ld(HL, SUBSCRIPTS);
    a.count_down(A, |a| {
        a.ld([HL], USUAL_BOUND);
        a.inc(HL);
        a.ld([HL], 0);
        a.inc(HL);
    });
    a.call(create_array);
    for dimension in (0..DIMENSIONS).rev() {
        a.pop(DE);
        a.ld([SUBSCRIPTS.element(dimension)], DE);
    }
    a.ret();
}

/// The address and type of the element that the subscripts name, in the array of type C with the
/// name at DE.
pub fn element(a: &mut Asm) {
    a.takes(C | DE).returns(C | HL).clobbers(A | B | DE | IX);
    a.call(find);
    a.call_if(NoCarry, create_usual_array);
    a.copy_pair(IX, HL);
    a.ld(HL, 0);
    for dimension in (0..DIMENSIONS).rev() {
        a.load_pair(DE, [IX + 2 * dimension]);
        a.inc(DE);
        a.test_pair(HL);
        a.call_if(NotZero, multiply_size);
        a.saving(HL, |a| {
            a.ld(HL, [SUBSCRIPTS.element(dimension)]);
            a.call(compare);
            a.jp_if(NoCarry, Fault::Subscript);
            a.ex(DE, HL);
        });
        a.add(HL, DE);
    }
    element_size(a);
    a.ld(C, E);
    a.ex(DE, HL);
    a.ld(B, C);
    a.count_down(B, |a| a.add(IX, DE));
    a.ld(DE, SUBSCRIPTS.size());
    a.add(IX, DE);
    a.copy_pair(HL, IX);
    a.ret();
}
