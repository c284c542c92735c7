//! Variables and arrays, in a list after the program.
//!
//! Each has a link to the one made before it, its type, its name in capitals, and its value. An
//! array's value is its three sizes and then its elements. A string's is its length and address,
//! as machine code expects, and then the room at that address, which it keeps until it outgrows it.

use super::expression::expression;
use super::fault::lacks;
use super::memory::{PROGRAM_END, VARIABLES_END, allocate};
use super::number::real::{to_integer, to_real};
use super::prelude::*;

/// Added to the type of an array.
const ARRAY: u8 = 0x80;
const DIMENSIONS: usize = 3;
/// The last subscript of an array that is used without `DIM`.
const USUAL_BOUND: u8 = 10;

ram! {
    static NEWEST: u16;
    /// The type of a name with no suffix, by its first letter.
    static USUAL_TYPES: [u8; 26];
    static SUBSCRIPTS: [u16; DIMENSIONS];
    static SUBSCRIPT_COUNT: u8;
}

pub fn forget_variables(a: &mut Asm) {
    a.clobbers(B | HL);
    a.ld(HL, [PROGRAM_END]);
    a.ld([VARIABLES_END], HL);
    a.ld(HL, 0);
    a.ld([NEWEST], HL);
    a.ld(HL, USUAL_TYPES);
    a.times(B, USUAL_TYPES.size(), |a| {
        a.ld([HL], REAL);
        a.inc(HL);
    });
    a.ret();
}

/// The usual type of names that begin with A.
fn usual_type(a: &mut Asm) {
    a.takes(A).returns(HL).clobbers(A);
    a.and(0x7F);
    a.call(is_letter);
    a.jp_if(NoCarry, Fault::Syntax);
    a.ld(HL, USUAL_TYPES - b'A');
    a.jp(index);
}

pub fn defint(a: &mut Asm) {
    parser(a).ld(C, INTEGER);
    a.jp(define_types);
}

pub fn defstr(a: &mut Asm) {
    parser(a).ld(C, STRING);
    a.jp(define_types);
}

pub fn defreal(a: &mut Asm) {
    parser(a).ld(C, REAL);
    a.fall_into(define_types);
}

fn define_types(a: &mut Asm) {
    let letter = |a: &mut Asm| {
        a.call(peek);
        a.inc(IY);
        a.call(usual_type);
    };
    parser(a).takes(C);
    a.repeat_while(Zero, |a| {
        letter(a);
        a.copy(DE, HL);
        accept(a, '-');
        a.when(Zero, letter);
        a.repeat(|a, letters| {
            a.call(compare);
            a.jump_if(Carry, letters.done);
            a.ld([HL], C);
            a.dec(HL);
        });
        a.call(comma);
    });
    a.ret();
}

/// Takes a name, and gives its address in DE and its type in C.
fn name(a: &mut Asm) {
    a.takes(IY).returns(IY | C | DE).clobbers(A | HL);
    a.call(peek);
    a.jp_if(Carry, Fault::Syntax);
    a.cp(DIGIT_0);
    a.jp_if(NoCarry, Fault::Syntax);
    a.ld(DE, 3);
    a.add(IY, DE);
    a.copy(DE, IY);
    a.block(|a, known| {
        for (token, kind) in [(INTEGER_NAME, INTEGER), (STRING_NAME, STRING), (REAL_NAME, REAL)] {
            a.ld(C, kind);
            a.cp(token);
            a.jump_if(Zero, known);
        }
        a.ld(A, [DE]);
        a.call(usual_type);
        a.ld(C, [HL]);
    });
    a.jp(skip_name);
}

/// Reads a letter of the name at DE as it is kept. Digits lose a bit too, and stay distinct.
fn kept_letter(a: &mut Asm) {
    a.ld(A, [DE]);
    a.inc(DE);
    a.and(!(b'a' - b'A'));
}

/// Gives carry and the value's address, if there is a variable of type C with the name at DE.
fn find(a: &mut Asm) {
    a.takes(C | DE).returns(Carry).may_return(HL).clobbers(A);
    a.ld(HL, NEWEST);
    a.forever(|a| {
        a.fetch(HL);
        a.ld(A, H);
        a.or(A);
        a.ret_if(Zero);
        a.push(HL);
        a.inc(HL);
        a.inc(HL);
        a.ld(A, [HL]);
        a.cp(C);
        a.when(Zero, |a| a.saving(DE, |a| a.call(has_name)));
        a.when(Zero, |a| {
            a.pop(AF);
            a.inc(HL);
            a.scf();
            a.ret();
        });
        a.pop(HL);
    });
}

/// Gives Z, and HL at its last letter, if the name after HL is the one at DE.
fn has_name(a: &mut Asm) {
    a.takes(DE | HL).returns(HL | Zero).clobbers(A | DE);
    a.repeat_until(Carry, |a| {
        a.inc(HL);
        kept_letter(a);
        a.cp([HL]);
        a.ret_if(NotZero);
        a.rlca();
    });
    a.ret();
}

/// Makes a variable of type C with the name at DE and a value of HL zeros, and gives their address.
fn create(a: &mut Asm) {
    a.takes(C | DE | HL).returns(HL).clobbers(A | DE);
    a.saving(BC, |a| {
        a.push(HL);
        a.saving(BC | DE, |a| {
            a.ld(BC, 3);
            a.add(HL, BC);
            a.repeat_until(Carry, |a| {
                a.inc(HL);
                kept_letter(a);
                a.rlca();
            });
            a.copy(BC, HL);
            a.call(allocate);
            a.ld(DE, [NEWEST]);
            a.ld([NEWEST], HL);
            a.store(DE);
        });
        a.inc(HL);
        a.ld([HL], C);
        a.repeat_until(Carry, |a| {
            a.inc(HL);
            kept_letter(a);
            a.ld([HL], A);
            a.rlca();
        });
        a.inc(HL);
        a.pop(BC);
        a.saving(HL, |a| {
            a.ld([HL], 0);
            a.copy(DE, HL);
            a.inc(DE);
            a.dec(BC);
            a.ldir();
        });
    });
    a.ret();
}

/// Takes a variable or an element of an array, and gives its address in HL and its type in C.
pub fn variable(a: &mut Asm) {
    parser(a).returns(C | HL);
    a.call(name);
    a.call(subscripts);
    a.jp_if(Zero, element);
    a.call(find);
    a.ret_if(Carry);
    a.ld(L, C);
    a.ld(H, 0);
    a.jp(create);
}

/// Takes subscripts if there are any, and gives Z and makes C the type of an array if so.
fn subscripts(a: &mut Asm) {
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
fn multiply(a: &mut Asm) {
    a.takes(DE | HL).returns(HL).clobbers(A);
    a.saving(BC, |a| {
        a.copy(BC, HL);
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
            a.call(multiply);
        }
        a.ld(A, H);
        a.cp(0xC0);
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

fn element(a: &mut Asm) {
    a.takes(C | DE).returns(C | HL).clobbers(A | B | DE | IX);
    a.call(find);
    a.call_if(NoCarry, create_usual_array);
    a.copy(IX, HL);
    a.ld(HL, 0);
    for dimension in (0..DIMENSIONS).rev() {
        a.ld(E, [IX + 2 * dimension]);
        a.ld(D, [IX + 2 * dimension + 1]);
        a.inc(DE);
        a.test(HL);
        a.call_if(NotZero, multiply);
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
    a.copy(HL, IX);
    a.ret();
}

/// Makes the value that of the variable of type C at HL.
pub fn recall(a: &mut Asm) {
    a.takes(C | HL).clobbers(A | BC | DE | HL);
    a.ld(A, C);
    a.ld([VALUE + Typed::TYPE], A);
    a.ld(DE, VALUE);
    a.ld(B, 0);
    a.ldir();
    a.ret();
}

pub fn assign(a: &mut Asm) {
    parser(a).call(variable);
    expect(a, token("="));
    a.saving(BC | HL, |a| a.call(expression));
    a.fall_into(store);
}

/// Puts the value in the variable of type C at HL.
pub fn store(a: &mut Asm) {
    a.takes(C | HL).clobbers(A | BC | DE | HL);
    a.ld(A, C);
    a.cp(STRING);
    a.jp_if(Zero, store_string);
    a.saving(HL, |a| a.call(convert));
    a.ex(DE, HL);
    a.ld(HL, VALUE);
    a.ld(B, 0);
    a.ldir();
    a.ret();
}

/// Makes the value a number of type C.
pub fn convert(a: &mut Asm) {
    a.takes(C).clobbers(A | DE | HL);
    a.saving(BC, |a| {
        a.ld(A, C);
        a.cp(INTEGER);
        a.when(Zero, |a| {
            a.call(to_integer);
            a.call(set_integer);
        })
        .otherwise(|a| a.call(to_real));
    });
    a.ret();
}

fn store_string(a: &mut Asm) {
    record! {
        struct Text { LENGTH: u8, ADDRESS: u16, ROOM: u8 }
    }
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.push(IX);
    a.copy(IX, HL);
    a.call(to_string);
    a.ld(C, B);
    a.ld(B, 0);
    a.ld(A, [IX + Text::ROOM]);
    a.cp(C);
    a.when(Carry, |a| {
        // The room at least doubles, so that a growing string wastes no more than its length.
        a.saving(BC | HL, |a| {
            a.add(A, A);
            a.when(Carry, |a| a.sbc(A, A));
            a.cp(C);
            a.when(NoCarry, |a| a.ld(C, A));
            a.call(allocate);
            a.ld([IX + Text::ROOM], C);
            a.ld([IX + Text::ADDRESS], L);
            a.ld([IX + Text::ADDRESS + 1], H);
        });
    });
    a.ld([IX + Text::LENGTH], C);
    a.ld(E, [IX + Text::ADDRESS]);
    a.ld(D, [IX + Text::ADDRESS + 1]);
    a.pop(IX);
    a.jp(move_bytes);
}
