//! The AY-3-8912 sound chip.

use super::ports::{PPI_A, PPI_C, PSG_IDLE, PSG_SELECT, PSG_WRITE, send};
use crate::prelude::*;

/// The low byte of channel A's tone period; the high nibble follows, then channels B and C.
pub const TONE: u8 = 0;
/// The noise period.
pub const NOISE: u8 = 6;
/// A 1 switches off a channel's tone (bits 0-2) or noise (bits 3-5). Bit 6 must be 0, or the
/// keyboard cannot be read.
pub const MIXER: u8 = 7;
/// Channel A's level, 0 to 15 or [`FOLLOW_ENVELOPE`]; channels B and C follow.
pub const VOLUME: u8 = 8;
/// The low byte of the envelope's period; the high byte follows.
pub const ENVELOPE_PERIOD: u8 = 11;
/// The envelope's shape. Every write restarts it.
pub const ENVELOPE_SHAPE: u8 = 13;
/// The selected keyboard line.
pub const KEYBOARD: u8 = 14;

/// For [`MIXER`]: no tone and no noise.
pub const ALL_OFF: u8 = 0x3F;
/// For [`VOLUME`]: the envelope sets the level.
pub const FOLLOW_ENVELOPE: u8 = 0x10;
/// How many registers [`write_all`] sets: tones, noise, mixer and volumes.
pub const VOICE_REGISTERS: u8 = 11;

/// The tone period nearest to this pitch.
pub fn period(hertz: f64) -> u16 {
    (62_500.0 / hertz).round().clamp(1.0, 4095.0) as u16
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
