//! Sounds and their envelopes.

use crate::basic::prelude::*;
use crate::basic::run::{STATEMENT, run_from};

/// An envelope has this many sections at most, of three bytes each, after their count.
const SECTIONS: u8 = 5;
const ENVELOPES: u8 = 16;
/// The marks of a section that starts with `=`, which are also the limits of the others' steps.
const HARDWARE_ENVELOPE: u8 = 0x80;
const FIXED_PERIOD: u8 = 0xF0;

ram! {
    /// A [`Sound`] or an envelope.
    static GIVEN: [u8; 1 + 3 * SECTIONS as usize];
}

/// The value as the bit of one channel.
pub fn channel(a: &mut Asm) {
    parser(a).returns(A).call(to_byte);
    a.cp(4);
    a.ret_if(Zero);
    a.dec(A);
    below(a, 2);
    a.inc(A);
    a.ret();
}

fn period(a: &mut Asm) {
    argument(a).returns(HL).call(integer);
    a.ld(A, H);
    a.cp(0x10);
    a.jp(check_carry);
}

/// `SOUND channels,period[,duration[,volume[,volume envelope[,tone envelope[,noise]]]]]`
pub fn sound(a: &mut Asm) {
    /// The field, usual value and limit of each of the last four.
    fn optional_bytes(a: &mut Asm) {
        for (field, usual, limit) in [
            (Sound::VOLUME, 12, 16),
            (Sound::VOLUME_ENVELOPE, 0, ENVELOPES),
            (Sound::TONE_ENVELOPE, 0, ENVELOPES),
            (Sound::NOISE, 0, 32),
        ] {
            a.dw(GIVEN + field);
            a.bytes([usual, limit]);
        }
    }
    parser(a).call(byte);
    a.ld([GIVEN + Sound::STATUS], A);
    a.call(expect_comma);
    a.call(period);
    a.ld([GIVEN + Sound::PERIOD], HL);
    a.ld(HL, 20);
    a.call(next_is_given);
    a.call_if(NotZero, integer);
    a.ld([GIVEN + Sound::DURATION], HL);
    a.ld(HL, optional_bytes);
    a.times(B, 4, |a| {
        a.load_pair(DE, [HL]);
        a.inc(HL);
        a.call(next_is_given);
        a.ld(A, [HL]);
        a.call_if(NotZero, byte);
        a.inc(HL);
        a.cp([HL]);
        a.call(check_carry);
        a.inc(HL);
        a.ld([DE], A);
    });
    a.repeat_until(Carry, |a| {
        a.ld(HL, GIVEN);
        a.call(SOUND_QUEUE);
        a.ret_if(Carry);
        a.call(KL_POLL_SYNCHRONOUS);
    });
    // The statement starts again once the event has been served.
    a.ld(HL, [STATEMENT]);
    a.jp(run_from);
}

pub fn release(a: &mut Asm) {
    byte_below(parser(a), 8);
    a.jp(SOUND_RELEASE);
}

pub fn env(a: &mut Asm) {
    parser(a).call(byte);
    a.ld(BC, pair(0, HARDWARE_ENVELOPE));
    a.call(sections);
    a.call(SOUND_AMPL_ENVELOPE);
    a.jp(check_carry);
}

/// A negative number makes the envelope repeat.
pub fn ent(a: &mut Asm) {
    parser(a).call(signed_byte);
    a.ld(B, 0);
    a.or(A);
    a.when(Minus, |a| {
        a.neg();
        a.ld(B, 0x80);
    });
    a.ld(C, FIXED_PERIOD);
    a.call(sections);
    a.call(SOUND_TONE_ENVELOPE);
    a.jp(check_carry);
}

/// A number from -128 to 127.
fn signed_byte(a: &mut Asm) {
    argument(a).returns(A).clobbers(HL).call(integer);
    a.ld(A, L);
    a.add(A, A);
    a.sbc(A, A);
    a.cp(H);
    a.ld(A, L);
    a.ret_if(Zero);
    a.jp(Fault::ImproperArgument);
}

/// Takes an envelope's sections, adding their count to B, and gives it at HL. Keeps A. C is the
/// mark of a section that starts with `=`.
fn sections(a: &mut Asm) {
    parser(a).takes(A | BC).returns(A | HL);
    a.saving(AF, |a| {
        a.ld(DE, GIVEN);
        a.repeat_while(Carry, |a| {
            a.call(comma);
            a.scf();
            a.ccf();
            a.when(Zero, |a| {
                a.call(section);
                a.inc(B);
                a.ld(A, B);
                a.and(0x7F);
                a.cp(SECTIONS);
            });
        });
        a.ld(HL, GIVEN);
        a.ld([HL], B);
    });
    a.ret();
}

/// Takes a section into the three bytes after DE.
fn section(a: &mut Asm) {
    accept(argument(a).takes(C | DE).returns(DE).clobbers(HL), token("="));
    a.when(NotZero, |a| {
        a.call(byte);
        a.cp(C);
        a.call(check_carry);
        a.call(put_and_pass_comma);
        a.call(signed_byte);
    })
    .otherwise(|a| {
        a.bit(6, C);
        a.when(Zero, |a| {
            byte_below(a, 16);
            a.or(C);
            a.call(put_and_pass_comma);
            a.call(word);
            a.ld(A, L);
            a.call(put);
            a.ld(A, H);
            a.jp(put);
        });
        a.call(period);
        a.ld(A, H);
        a.or(C);
        a.call(put);
        a.ld(A, L);
    });
    a.call(put_and_pass_comma);
    a.call(byte);
    a.fall_into(put);
}

fn put(a: &mut Asm) {
    a.takes(A | DE).returns(DE).inc(DE);
    a.ld([DE], A);
    a.ret();
}

fn put_and_pass_comma(a: &mut Asm) {
    a.takes(A | DE).returns(DE).clobbers(A).call(put);
    a.jp(expect_comma);
}
