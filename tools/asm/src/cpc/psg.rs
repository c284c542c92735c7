//! The AY-3-8912 sound chip.

pub use cpc464_spec::psg::{
    ALL_OFF, ENVELOPE_PERIOD, ENVELOPE_SHAPE, FOLLOW_ENVELOPE, KEYBOARD, MIXER, NOISE, TONE, VOLUME,
};

use super::ports::{PPI_A, PPI_C, PSG_IDLE, PSG_SELECT, PSG_WRITE, send};
use crate::prelude::*;

/// How many registers [`write_all`] sets: tones, noise, mixer and volumes.
pub const VOICE_REGISTERS: u8 = 11;

/// The tone period nearest to this pitch.
pub fn period(hertz: f64) -> u16 {
    (cpc464_spec::psg::TONE_HERTZ / hertz).round().clamp(1.0, 4095.0) as u16
}

/// Sets register A to E.
pub fn write(a: &mut Asm) {
    a.takes(A | E).clobbers(BC).keeps(F);
    a.ld(B, high(PPI_A));
    a.out([C], A);
    strobe(a, PSG_SELECT);
    a.ld(B, high(PPI_A));
    a.out([C], E);
    strobe(a, PSG_WRITE);
    a.ret();
}

/// Sets registers 0 to 10 from the bytes at HL, and leaves HL just past them.
pub fn write_all(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A | BC | DE);
    a.xor(A);
    a.ld(DE, pair(PSG_SELECT, PSG_WRITE));
    a.ld(BC, pair(high(PPI_C), PSG_IDLE));
    a.repeat_until(Zero, |a| {
        a.bound(VOICE_REGISTERS.into()..=VOICE_REGISTERS.into());
        a.ld(B, high(PPI_A));
        a.out([C], A);
        a.ld(B, high(PPI_C));
        a.out([C], D);
        a.out([C], C);
        // OUTI counts B down once more before it uses it, which reaches port A.
        a.dec(B);
        a.outi();
        a.ld(B, high(PPI_C));
        a.out([C], E);
        a.out([C], C);
        a.inc(A);
        a.cp(VOICE_REGISTERS);
    });
    a.ret();
}

/// Switches every channel off.
pub fn silence(a: &mut Asm) {
    a.clobbers(A | BC | DE);
    a.ld(A, MIXER);
    a.ld(E, ALL_OFF);
    a.times(D, 4, |a| {
        a.call(write);
        a.ld(E, 0);
        a.inc(A);
    });
    a.ret();
}

/// In place: the PSG follows levels, so each function must end before port A changes.
fn strobe(a: &mut Asm, function: u8) {
    send(a, PPI_C, function);
    a.ld(C, PSG_IDLE);
    a.out([C], C);
}
