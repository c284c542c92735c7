//! Sounds and their envelopes.

use crate::basic::prelude::*;
use crate::basic::run::{STATEMENT, run};

/// An envelope has this many sections at most, of three bytes each, after their count.
const SECTIONS: u8 = 5;

ram! {
    /// A sound or an envelope, as the firmware takes it.
    static GIVEN: [u8; 16];
}

/// `SOUND channels, period [,duration [,volume [,volume envelope [,tone envelope [,noise]]]]]`
pub fn sound(a: &mut Asm) {
    fn usual(a: &mut Asm) {
        a.bytes([0, 0, 0, 0, 0, 0, 12, 20, 0]);
    }
    parser(a).copy_table(GIVEN, usual);
    a.call(byte);
    a.ld([GIVEN], A);
    a.call(next_word);
    a.ld([GIVEN + 3], HL);
    a.block(|a, complete| {
        a.call(comma);
        a.jump_if(NotZero, complete);
        a.call(word);
        a.ld([GIVEN + 7], HL);
        for offset in [6, 1, 2, 5] {
            a.call(comma);
            a.jump_if(NotZero, complete);
            // An argument may be left out.
            a.call(peek);
            a.cp(',');
            a.when(NotZero, |a| {
                a.call(byte);
                a.ld([GIVEN + offset], A);
            });
        }
    });
    a.ld(HL, GIVEN);
    a.call(SOUND_QUEUE);
    a.ret_if(Carry);
    // Trying the statement afresh lets Esc in.
    a.ld(IY, [STATEMENT]);
    a.jp(run);
}

pub fn release(a: &mut Asm) {
    parser(a).call(byte);
    a.jp(SOUND_RELEASE);
}

pub fn env(a: &mut Asm) {
    parser(a).call(byte);
    a.ld(BC, pair(0, 0x80));
    a.call(sections);
    a.call(SOUND_AMPL_ENVELOPE);
    a.ret_if(Carry);
    a.jp(Fault::ImproperArgument);
}

/// A negative number makes the envelope repeat.
pub fn ent(a: &mut Asm) {
    parser(a).call(integer);
    a.ld(A, H);
    a.and(0x80);
    a.ld(B, A);
    a.call_if(NotZero, negate);
    a.ld(A, L);
    a.ld(C, 0xF0);
    a.call(sections);
    a.call(SOUND_TONE_ENVELOPE);
    a.ret_if(Carry);
    a.jp(Fault::ImproperArgument);
}

/// Takes an envelope's sections, adding their count to B, and gives it at HL. Keeps A. C is the
/// mark of a section that starts with `=`, which sets the hardware's envelope or a period.
fn sections(a: &mut Asm) {
    a.takes(BC | IY).returns(IY | HL).clobbers(BC | DE | IX);
    a.saving(AF, |a| {
        a.ld(DE, GIVEN + 1);
        a.repeat(|a, sections| {
            a.call(comma);
            a.jump_if(NotZero, sections.done);
            a.inc(B);
            a.ld(A, B);
            a.and(0x7F);
            below(a, SECTIONS + 1);
            a.call(section);
        });
        a.ld(HL, GIVEN);
        a.ld([HL], B);
    });
    a.ret();
}

fn section(a: &mut Asm) {
    let put = |a: &mut Asm, byte: Reg8| {
        a.ld(A, byte);
        a.ld([DE], A);
        a.inc(DE);
    };
    a.takes(C | DE | IY).returns(DE | IY).clobbers(A | HL | IX);
    accept(a, token("="));
    a.when(NotZero, |a| {
        a.call(word);
        put(a, Reg8::L);
        for _ in 0..2 {
            a.call(next_word);
            put(a, Reg8::L);
        }
        a.ret();
    });
    a.call(word);
    a.bit(6, C);
    a.when(Zero, |a| {
        a.ld(A, L);
        a.or(C);
        put(a, Reg8::A);
        a.call(next_word);
        put(a, Reg8::L);
        put(a, Reg8::H);
        a.ret();
    });
    a.ld(A, H);
    a.or(C);
    put(a, Reg8::A);
    put(a, Reg8::L);
    a.call(next_word);
    put(a, Reg8::L);
    a.ret();
}
