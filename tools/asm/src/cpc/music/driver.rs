//! What a program calls. Requests wait in RAM for the next tick, so an interrupt may come anywhere.

use super::instrument::frame;
use super::score::PARTS;
use super::sequencer::{TRACKS, follow_tune, start_tune};
use super::soundtrack::{SILENCE, Soundtrack, effect_table};
use super::voice::{PSG, Psg, Voice, advance_clocks, sound_frame};
use crate::cpc::maths::scale;
use crate::cpc::psg;
use crate::cpc::table::word_at;
use crate::prelude::*;

ram! {
    /// Not 0 while the player has switched the music off.
    pub static MUSIC_OFF: bool;
    /// Not 0 while the player has switched the effects off.
    pub static EFFECTS_OFF: bool;
    static TUNE_WANTED: u8;
    /// The tune's number plus one, so that the first tick starts even the silence.
    static TUNE_PLAYING: u8;
    static EFFECT_WANTED: u8;
    static EFFECT_PLAYING: u8;
    static EFFECT_VOICE: Voice;
}

/// The channel that effects borrow: the harmony's, which is missed least.
const BORROWED: usize = 2;

/// In place: plays the tune of this name. It changes A.
#[track_caller]
pub fn tune(a: &mut Asm, name: &str) {
    match a.setting::<Soundtrack>().tune(name) {
        Some(number) => a.ld(A, number),
        None => a.fail(format!("the `Soundtrack` has no tune called {name:?}")),
    }
    a.call(play_tune);
}

/// In place: plays the effect of this name. It changes A.
#[track_caller]
pub fn effect(a: &mut Asm, name: &str) {
    match a.setting::<Soundtrack>().effect(name) {
        Some(number) => a.ld(A, number),
        None => a.fail(format!("the `Soundtrack` has no effect called {name:?}")),
    }
    a.call(play_effect);
}

/// Plays tune number A from its start, unless it is playing already.
pub fn play_tune(a: &mut Asm) {
    a.takes(A);
    a.ld([TUNE_WANTED], A);
    a.ret();
}

/// Plays effect number A, unless one of a higher number is playing.
pub fn play_effect(a: &mut Asm) {
    a.takes(A);
    a.saving(HL, |a| {
        a.ld(HL, EFFECT_WANTED);
        a.cp([HL]);
        a.when(NoCarry, |a| a.ld([HL], A));
    });
    a.ret();
}

/// Plays a frame of music and effects. Call it once a frame, and never during a key scan.
pub fn tick(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX).budget_us(1400).budget_stack(16);
    a.call(run_tune);
    advance_clocks(a);
    a.ld(HL, PSG + Psg::MIXER);
    a.ld([HL], 0);
    for channel in 0..PARTS.len() {
        a.ld(IX, TRACKS.element(channel));
        if channel == BORROWED {
            a.call(run_effect);
        }
        a.call(sound_frame);
        a.ld([PSG + Psg::PERIODS + 2 * channel], DE);
        a.ld([PSG + Psg::VOLUMES + channel], A);
        a.ld(A, B);
        scale(a, 1u8 << channel);
        a.ld(HL, PSG + Psg::MIXER);
        a.or([HL]);
        a.ld([HL], A);
    }
    a.ld(HL, PSG);
    a.jp(psg::write_all);
}

/// Starts the tune that is wanted, or goes on with it.
fn run_tune(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(A, [MUSIC_OFF]);
    a.or(A);
    a.ld(A, [TUNE_WANTED]);
    a.when(NotZero, |a| a.ld(A, SILENCE));
    a.inc(A);
    a.ld(HL, TUNE_PLAYING);
    a.cp([HL]);
    a.jp_if(Zero, follow_tune);
    a.ld([HL], A);
    a.dec(A);
    a.jp(start_tune);
}

/// Starts the effect that is wanted. While an effect lasts, its voice replaces the one in IX.
fn run_effect(a: &mut Asm) {
    a.takes(IX).returns(IX).clobbers(A | DE | HL);
    a.ld(HL, EFFECT_WANTED);
    a.ld(A, [EFFECTS_OFF]);
    a.or(A);
    a.ld(A, [HL]);
    a.ld([HL], 0);
    a.when(NotZero, |a| a.xor(A));
    a.ld(DE, EFFECT_PLAYING);
    a.or(A);
    a.when(NotZero, |a| {
        a.ex(DE, HL);
        a.cp([HL]);
        a.ex(DE, HL);
        a.when(NoCarry, |a| {
            a.ld([DE], A);
            a.ld(HL, addr(effect_table) - 2);
            a.call(word_at);
            a.ld([EFFECT_VOICE + Voice::FRAME], HL);
        });
    });
    a.ld(A, [DE]);
    a.or(A);
    a.ret_if(Zero);
    a.ld(HL, [EFFECT_VOICE + Voice::FRAME]);
    a.bit(frame::LAST_BIT, [HL]);
    a.when(Zero, |a| {
        a.ld(IX, EFFECT_VOICE);
        a.ret();
    });
    a.xor(A);
    a.ld([DE], A);
    a.ret();
}
