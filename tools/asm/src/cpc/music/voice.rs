//! A voice plays an instrument on a note, one frame at a time.

use super::instrument::frame;
use super::notation::Pitch;
use crate::cpc::maths::swap_nibbles;
use crate::prelude::*;

record! {
    /// What a channel is playing.
    pub(super) struct Voice {
        /// The address of the instrument's next frame.
        FRAME: u16,
        NOTE: u8,
        /// An arpeggio's two intervals, a nibble each.
        CHORD: u8,
        /// Levels to take off the volume.
        SOFT: u8,
        /// The note before, for echoes.
        PREVIOUS: u8,
    }
}

record! {
    /// The PSG's registers 0 to 10.
    pub(super) struct Psg { PERIODS: [u16; 3], NOISE: u8, MIXER: u8, VOLUMES: [u8; 3] }
}

ram! {
    /// What the PSG is given at the end of this tick.
    pub(super) static PSG: Psg;
    /// Counts frames, for the vibrato.
    static CLOCK: u8;
    /// Picks this frame's interval from a chord: neither nibble, the high one, then the low one.
    static ARPEGGIO: u8;
}

/// Channel A's bit of the mixer that turns its noise off. Bit 0 turns its tone off.
const NOISE_OFF: u8 = 0b1000;

/// The tone period of each pitch.
fn periods(a: &mut Asm) {
    a.aligned(256);
    a.words((0..Pitch::COUNT).map(|pitch| Pitch(pitch).period()));
}

/// In place: moves the vibrato and the arpeggio on by a frame. It changes A and HL.
pub(super) fn advance_clocks(a: &mut Asm) {
    a.ld(HL, CLOCK);
    a.inc([HL]);
    a.ld(HL, ARPEGGIO);
    a.ld(A, [HL]);
    a.ld([HL], 0xF0);
    a.or(A);
    a.when(NotZero, |a| {
        a.and(0xF0);
        swap_nibbles(a);
        a.ld([HL], A);
    });
}

/// Plays a frame of the voice at IX. Returns the tone period in DE, the volume in A, and in B the
/// mixer's bits as they would be for channel A.
pub(super) fn sound_frame(a: &mut Asm) {
    a.takes(IX).returns(A | B | DE).clobbers(C | HL);
    a.load_pair(HL, [IX + Voice::FRAME]);
    a.ld(C, [HL]);
    a.inc(HL);
    choose_pitch(a);
    a.ld(E, A);
    a.ld(B, NOISE_OFF);
    a.bit(frame::NOISE_BIT, C);
    a.when(NotZero, |a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.ld([PSG + Psg::NOISE], A); // The PSG keeps only the period's five bits.
        a.rlca();
        a.and(1); // Hiss, so no tone.
        a.ld(B, A);
    });
    a.bit(frame::LAST_BIT, C);
    a.when(Zero, |a| {
        a.store_pair([IX + Voice::FRAME], HL);
    });
    a.ld(H, high(periods));
    a.ld(L, E);
    a.sla(L);
    a.ld(E, [HL]);
    a.inc(L);
    a.ld(D, [HL]);
    a.bit(frame::VIBRATO_BIT, C);
    a.when(NotZero, vibrate);
    a.ld(A, C);
    a.and(frame::VOLUME);
    a.sub([IX + Voice::SOFT]);
    a.ret_if(NoCarry);
    a.xor(A);
    a.ret();
}

/// In place: A becomes the pitch of frame C, whose pitch byte, if it has one, is read from HL.
fn choose_pitch(a: &mut Asm) {
    a.bit(frame::PITCH_BIT, C);
    a.when(Zero, |a| {
        a.ld(A, [ARPEGGIO]);
        a.and([IX + Voice::CHORD]);
        a.ld(E, A);
        swap_nibbles(a);
        a.or(E);
        a.and(0x0F);
        a.add(A, [IX + Voice::NOTE]);
    })
    .otherwise(|a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.xor(frame::FIXED);
        a.when(Minus, |a| {
            a.xor(frame::FIXED);
            a.add(A, [IX + Voice::NOTE]);
        });
        a.cp(frame::ECHO ^ frame::FIXED);
        a.when(Zero, |a| a.ld(A, [IX + Voice::PREVIOUS]));
    });
}

/// In place: bends the period in DE flat, not at all, sharp and not at all, for two frames each.
/// The bend is a 128th of the period, rounded up: 14 to 28 cents over a melody's range.
fn vibrate(a: &mut Asm) {
    a.ld(A, [CLOCK]);
    a.rrca();
    a.rrca();
    a.when(NoCarry, |a| {
        a.copy_pair(HL, DE);
        a.add(HL, HL);
        a.ex(DE, HL);
        a.ld(E, D);
        a.inc(E);
        a.ld(D, 0);
        a.and(1);
        a.when(Zero, |a| a.add(HL, DE)).otherwise(|a| a.sbc(HL, DE));
        a.ex(DE, HL);
    });
}
