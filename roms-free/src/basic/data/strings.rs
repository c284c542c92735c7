//! Where strings are kept.
//!
//! A string is a *descriptor*: its length, then the address of its text. Variables hold descriptors,
//! and so does a stack of *temporaries* while an expression is evaluated. The text of a constant
//! stays in the program. Any other lies below `HIMEM` and has one owner. There it is followed by a
//! word that holds its length, or its descriptor's address while the garbage is collected.

use super::arrays::visit_arrays;
use super::functions::LOCALS_END;
use super::memory::{ARRAYS, ARRAYS_END, HIMEM, STRINGS, VARIABLES, lacks_room};
use super::variables::next_variable;
use crate::basic::frames::FRAMES;
use crate::basic::prelude::*;
use crate::basic::program::is_in_program;

interface! {
    /// Looks at the descriptor at HL.
    const VISITOR { takes: HL, clobbers: A | B | DE | HL }
}

ram! {
    /// What [`visit_descriptors`] calls.
    static VISIT: u16;
    static TEMPORARIES: [[u8; STRING as usize]; 10] where same_page();
    static NEXT_TEMPORARY: u16;
}

pub fn forget_temporaries(a: &mut Asm) {
    a.clobbers(HL).ld(HL, TEMPORARIES);
    a.ld([NEXT_TEMPORARY], HL);
    a.ret();
}

/// Makes the value a new string of B characters, and gives the room for them.
pub fn new_string(a: &mut Asm) {
    a.takes(B).returns(DE).clobbers(A).call(allocate_text);
    a.fall_into(set_text);
}

/// Makes the value a temporary for the B characters at DE.
pub fn set_text(a: &mut Asm) {
    a.takes(B | DE).clobbers(A);
    a.saving(HL, |a| {
        a.ld(HL, [NEXT_TEMPORARY]);
        a.ld(A, L);
        a.cp(low(TEMPORARIES + TEMPORARIES.size()));
        a.jp_if(Zero, Fault::TooComplex);
        a.ld([VALUE], HL);
        a.ld([HL], B);
        a.inc(HL);
        a.store_pair([HL], DE);
        a.inc(HL);
        a.ld([NEXT_TEMPORARY], HL);
    });
    a.set_byte(VALUE + Typed::TYPE, STRING);
    a.ret();
}

/// Gives room for B characters. Other strings may move.
pub fn allocate_text(a: &mut Asm) {
    a.takes(B).returns(DE).clobbers(A).ld(DE, 0);
    a.ld(A, B);
    a.or(A);
    a.ret_if(Zero);
    a.saving(BC | HL, |a| {
        a.ld(C, B);
        a.ld(B, D);
        // With two pages free, there is no need to look closely.
        a.ld(HL, [ARRAYS_END]);
        a.ld(A, [STRINGS + 1]);
        a.sub(H);
        a.cp(3);
        a.when(Carry, |a| {
            a.saving(BC, |a| {
                a.inc(BC);
                a.inc(BC);
                a.call(lacks_room);
                a.jp_if(Carry, Fault::StringSpaceFull);
            });
        });
        a.ld(HL, [STRINGS]);
        for part in [Reg8::B, Reg8::C] {
            a.dec(HL);
            a.ld([HL], part);
        }
        a.sbc(HL, BC);
        a.ld([STRINGS], HL);
        a.ex(DE, HL);
    });
    a.ret();
}

/// Gives the value's descriptor in HL and its length in B, if it is a string.
pub fn descriptor(a: &mut Asm) {
    a.returns(B | HL).clobbers(A).call(value_type);
    a.jp_if(NotZero, Fault::TypeMismatch);
    a.ld(HL, [VALUE]);
    a.ld(B, [HL]);
    a.ret();
}

/// Gives the text of the descriptor at HL, as B characters at HL.
pub fn text_of(a: &mut Asm) {
    a.takes(HL).returns(B | HL).clobbers(A).keeps(F).ld(B, [HL]);
    a.inc(HL);
    a.load_pair(HL, [HL]);
    a.ret();
}

/// Gives Z if the descriptor at HL is the newest temporary.
fn is_temporary(a: &mut Asm) {
    a.takes(HL).returns(Zero).clobbers(A).ld(A, [NEXT_TEMPORARY]);
    a.sub(STRING);
    a.cp(L);
    a.ret_if(NotZero);
    a.ld(A, H);
    a.cp(high(TEMPORARIES));
    a.ret();
}

/// Has done with the value, and gives its B characters at HL. They last until a string is made.
pub fn take_string(a: &mut Asm) {
    a.returns(B | HL).clobbers(A).call(descriptor);
    a.fall_into(release);
}

/// As [`take_string`], for the descriptor at HL.
pub fn release(a: &mut Asm) {
    a.takes(HL).returns(B | HL).clobbers(A).call(is_temporary);
    a.jp_if(NotZero, text_of);
    a.ld([NEXT_TEMPORARY], HL);
    a.call(text_of);
    // The lowest text is freed at once.
    a.saving(DE | HL, |a| {
        a.ld(DE, [STRINGS]);
        a.subtract_pair(DE);
        a.when(Zero, |a| {
            a.ld(L, B);
            a.add(HL, DE);
            a.inc(HL);
            a.inc(HL);
            a.ld([STRINGS], HL);
        });
    });
    a.ret();
}

/// Makes the value a temporary that a variable can take over.
pub fn keep_string(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).call(descriptor);
    a.call(text_of);
    a.call(is_constant);
    a.jp_if(NoCarry, own_string);
    a.call(take_string);
    a.ex(DE, HL);
    a.jp(set_text);
}

/// Gives carry if the text at HL is in the program.
fn is_constant(a: &mut Asm) {
    a.takes(HL).returns(Carry).clobbers(DE).ld(DE, [VARIABLES]);
    a.call(compare);
    a.ret_if(NoCarry);
    a.jp(is_in_program);
}

/// Gives the descriptor at HL its own copy of a text in the program.
pub fn detach(a: &mut Asm) {
    a.implements(VISITOR).push(HL);
    a.call(text_of);
    a.call(is_constant);
    a.when(NoCarry, |a| {
        a.pop(HL);
        a.ret();
    });
    a.call(allocate_text);
    a.ex([SP], HL);
    a.inc(HL);
    a.store_pair([HL], DE);
    a.pop(HL);
    a.saving(BC, |a| a.call(copy_characters));
    // The garbage may have been collected meanwhile.
    a.ld(HL, VISITOR.pointer(detach));
    a.ld([VISIT], HL);
    a.ret();
}

/// Detaches every string from the program, which is about to change.
pub fn detach_strings(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).ld(HL, VISITOR.pointer(detach));
    a.jp(visit_strings);
}

/// Makes the value a temporary that owns its text.
pub fn own_string(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).call(descriptor);
    a.call(is_temporary);
    a.when(Zero, |a| {
        a.call(text_of);
        a.ld(A, B);
        a.or(A);
        a.ret_if(Zero);
        a.call(is_owned);
        a.ret_if(Carry);
    });
    a.ld(C, 0);
    a.fall_into(substring);
}

/// Makes the value B of its own characters, after the first C, and gives their end.
pub fn substring(a: &mut Asm) {
    a.takes(BC).returns(DE).clobbers(A | BC | HL).call(allocate_text);
    a.saving(BC, |a| {
        a.call(take_string);
        a.ld(B, 0);
        a.add(HL, BC);
    });
    a.call(set_text);
    a.fall_into(copy_characters);
}

/// Copies B characters from HL to DE, and moves past them.
pub fn copy_characters(a: &mut Asm) {
    a.takes(B | DE | HL).returns(DE).clobbers(BC | HL);
    a.ld(C, B);
    a.ld(B, 0);
    a.inc(C);
    a.dec(C);
    a.ret_if(Zero);
    a.ldir();
    a.ret();
}

/// Makes the value a copy of the B characters at HL, which are not a string's.
pub fn set_copy(a: &mut Asm) {
    a.takes(B | HL).clobbers(A | BC | DE | HL).call(new_string);
    a.jp(copy_characters);
}

/// Hands over the value, which [`keep_string`] has made, and gives its descriptor.
pub fn hand_over(a: &mut Asm) {
    a.returns(HL).ld(HL, [VALUE]);
    a.ld([NEXT_TEMPORARY], HL);
    a.ret();
}

/// Gives carry if the text at HL is among the strings.
fn is_owned(a: &mut Asm) {
    a.takes(HL).returns(Carry).clobbers(DE).ld(DE, [STRINGS]);
    a.call(compare);
    a.ccf();
    a.ret_if(NoCarry);
    a.ld(DE, [HIMEM]);
    a.jp(compare);
}

/// Packs the strings that are in use against `HIMEM`.
pub fn collect_garbage(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).call(mark_strings);
    a.fall_into(sweep_strings);
}

pub fn sweep_strings(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).ld(HL, [HIMEM]);
    // HL is the last byte of the next string, and DE is where that is to go.
    a.copy_pair(DE, HL);
    a.repeat(|a, strings| {
        a.ld(BC, [STRINGS]);
        a.saving(HL, |a| a.subtract(BC));
        a.jump_if(Carry, strings.done);
        a.ld(B, [HL]);
        a.dec(HL);
        a.ld(C, [HL]);
        a.dec(HL);
        a.inc(B);
        a.dec(B);
        a.when(Zero, |a| {
            a.sbc(HL, BC);
            a.jump(strings.again);
        });
        a.push(BC);
        a.ld(A, [BC]);
        a.ld(C, A);
        a.ld(B, 0);
        a.ex(DE, HL);
        for part in [Reg8::B, Reg8::C] {
            a.ld([HL], part);
            a.dec(HL);
        }
        a.ex(DE, HL);
        a.lddr();
        a.ex([SP], HL);
        a.inc(HL);
        a.inc(DE);
        a.store_pair([HL], DE);
        a.dec(DE);
        a.pop(HL);
    });
    a.inc(DE);
    a.ld([STRINGS], DE);
    a.ret();
}

/// Puts the address of each descriptor after its text.
pub fn mark_strings(a: &mut Asm) {
    fn mark(a: &mut Asm) {
        a.implements(VISITOR).push(HL);
        a.call(text_of);
        a.call(is_owned);
        a.pop(DE);
        a.sbc(A, A);
        a.and(B);
        a.ret_if(Zero);
        a.call(index);
        a.store_pair([HL], DE);
        a.ret();
    }
    a.clobbers(A | BC | DE | HL).ld(HL, VISITOR.pointer(mark));
    a.fall_into(visit_strings);
}

/// Calls the [`VISITOR`] at HL for every descriptor.
fn visit_strings(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL).ld([VISIT], HL);
    a.call(visit_arrays);
    a.ld(HL, [VARIABLES]);
    a.ld(DE, [ARRAYS]);
    a.call(visit_variables);
    a.ld(HL, FRAMES);
    a.ld(DE, [LOCALS_END]);
    a.call(visit_variables);
    a.ld(HL, TEMPORARIES);
    a.ld(DE, [NEXT_TEMPORARY]);
    a.fall_into(visit_descriptors);
}

/// Visits the strings whose descriptors lie from HL up to DE.
pub fn visit_descriptors(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | B | HL);
    a.forever(|a| {
        a.call(compare);
        a.ret_if(NoCarry);
        a.saving(DE | HL, |a| {
            a.ld(DE, [VISIT]);
            a.call(VISITOR.at(JUMP_TO_DE));
        });
        for _ in 0..STRING {
            a.inc(HL);
        }
    });
}

/// Visits the strings among the variables from HL up to DE.
fn visit_variables(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | HL);
    a.forever(|a| {
        a.call(compare);
        a.ret_if(NoCarry);
        a.saving(DE, |a| {
            a.call(next_variable);
            a.cp(STRING);
            a.saving(HL, |a| {
                a.ex(DE, HL);
                a.call_if(Zero, visit_descriptors);
            });
        });
    });
}
