//! Variables, in a list after the program.
//!
//! Each has a link to the one made before it, its type, its name in capitals, and its value. A
//! string's value is its length and address, as machine code expects, and then the room at that
//! address, which it keeps until it outgrows it.

use super::arrays::{element, subscripts};
use super::expression::expression;
use super::memory::{PROGRAM_END, VARIABLES_END, allocate};
use super::number::real::{to_integer, to_real};
use super::prelude::*;

ram! {
    static NEWEST: u16;
    /// The type of a name with no suffix, by its first letter.
    static USUAL_TYPES: [u8; 26];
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
        a.copy_pair(DE, HL);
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
pub fn name(a: &mut Asm) {
    a.takes(IY).returns(IY | C | DE).clobbers(A | HL);
    a.call(peek);
    a.jp_if(Carry, Fault::Syntax);
    a.cp(DIGIT_0);
    a.jp_if(NoCarry, Fault::Syntax);
    a.ld(DE, 3);
    a.add(IY, DE);
    a.copy_pair(DE, IY);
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
pub fn find(a: &mut Asm) {
    a.takes(C | DE).returns(Carry).may_return(HL).clobbers(A);
    a.ld(HL, NEWEST);
    a.forever(|a| {
        a.load_pair(HL, [HL]);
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
pub fn create(a: &mut Asm) {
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
            a.copy_pair(BC, HL);
            a.call(allocate);
            a.ld(DE, [NEWEST]);
            a.ld([NEWEST], HL);
            a.store_pair([HL], DE);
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
            a.copy_pair(DE, HL);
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
    a.copy_pair(IX, HL);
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
            a.store_pair([IX + Text::ADDRESS], HL);
        });
    });
    a.ld([IX + Text::LENGTH], C);
    a.load_pair(DE, [IX + Text::ADDRESS]);
    a.pop(IX);
    a.jp(move_bytes);
}
