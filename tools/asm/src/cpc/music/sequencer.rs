//! The sequencer follows a tune's three parts and gives their notes to the voices.
//!
//! Reading a part is the costly step, so each is read ahead, in a frame of its own, into a cue.
//! On the step itself the cues are only copied.

use super::score::{PARTS, part_code, phrase_code};
use super::soundtrack::{Soundtrack, instrument_table, tune_table};
use super::voice::Voice;
use crate::cpc::table::{word_at, word_from};
use crate::prelude::*;

record! {
    /// A voice, and its place in its part.
    pub(super) struct Track {
        VOICE: Voice,
        /// The next event: the fields of a voice that come before `PREVIOUS`.
        CUE: [u8; Voice::PREVIOUS as usize],
        /// Steps until the event after the cue is read.
        WAIT: u8,
        /// Steps that an event lasts.
        LENGTH: u8,
        /// The phrase code of the instrument that plays notes.
        INSTRUMENT: u8,
        /// Semitones added to each note.
        SHIFT: u8,
        PHRASE: u16,
        PART: u16,
    }
}

const TRACK_COUNT: usize = PARTS.len();

ram! {
    /// Bass, melody and harmony.
    pub(super) static TRACKS: [Track; TRACK_COUNT];
    /// Frames to a step.
    static SPEED: u8;
    /// Frames until the next step.
    static COUNTDOWN: u8;
    /// The address of the tune's table of phrases.
    static PHRASES: u16;
}

/// A phrase that is over, where every track starts.
fn ended(a: &mut Asm) {
    a.db(phrase_code::END);
}

/// Silences the voices, and starts tune A four frames from now.
pub(super) fn start_tune(a: &mut Asm) {
    a.takes(A).clobbers(A | B | DE | HL | IX);
    word_from(a, tune_table);
    a.ld(A, [HL]);
    a.inc(HL);
    a.ld([SPEED], A);
    a.ld(A, TRACK_COUNT + 1);
    a.ld([COUNTDOWN], A);
    a.ld(IX, TRACKS);
    a.times(B, TRACK_COUNT, |a| {
        for byte in 0..2 {
            a.ld(A, [HL]);
            a.inc(HL);
            a.ld([IX + Track::PART + byte], A);
        }
        a.ld(DE, [instrument_table]); // The rest.
        a.store_pair([IX + Voice::FRAME], DE);
        a.ld([IX + Track::PHRASE], low(ended));
        a.ld([IX + Track::PHRASE + 1], high(ended));
        a.ld([IX + Track::WAIT], 1);
        a.ld(DE, Track::SIZE);
        a.add(IX, DE);
    });
    a.ld([PHRASES], HL);
    a.ret();
}

/// Moves the tune on by a frame.
pub(super) fn follow_tune(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(HL, COUNTDOWN);
    a.dec([HL]);
    a.when(NotZero, |a| {
        a.ld(A, [HL]);
        for track in 0..TRACK_COUNT {
            a.ld(IX, TRACKS.element(track));
            a.dec(A);
            a.jp_if(Zero, read_ahead);
        }
        a.ret();
    });
    a.ld(A, [SPEED]);
    a.ld([HL], A);
    for track in 0..TRACK_COUNT {
        let track = TRACKS.element(track);
        a.ld(HL, [track.clone() + Track::WAIT]);
        a.ld(A, L);
        a.cp(H); // The wait is a whole length just after an event has been cued.
        a.ld(DE, track);
        a.call_if(Zero, take_cue);
    }
    a.ret();
}

/// Makes the track at DE play its cue.
fn take_cue(a: &mut Asm) {
    a.takes(DE).clobbers(A | BC | DE | HL);
    a.ld(HL, Voice::NOTE);
    a.add(HL, DE);
    a.ld(A, [HL]);
    a.ld(HL, Track::CUE);
    a.add(HL, DE);
    a.assume_set(BC);
    (0..Voice::PREVIOUS).for_each(|_| a.ldi());
    a.ld([DE], A);
    a.ret();
}

/// Counts a step for the track at IX, and cues its next event if that begins on the coming one.
fn read_ahead(a: &mut Asm) {
    a.takes(IX).clobbers(A | DE | HL);
    a.dec([IX + Track::WAIT]);
    a.ret_if(NotZero);
    a.load_pair(HL, [IX + Track::PHRASE]);
    a.ld(A, [HL]);
    a.cp(phrase_code::END);
    a.call_if(Zero, next_phrase);

    // An event is a length, an instrument and a chord, each only if it changes, and then a sound.
    a.ld(A, [HL]);
    a.sub(phrase_code::LENGTH);
    a.cp(phrase_code::CHORD - phrase_code::LENGTH);
    a.when(Carry, |a| {
        a.ld([IX + Track::LENGTH], A);
        a.inc(HL);
    });
    a.ld(A, [HL]);
    a.cp(phrase_code::CHORD);
    a.when(NotZero, |a| {
        a.cp(a.setting::<Soundtrack>().first_instrument_code());
        a.when(NoCarry, |a| {
            a.ld([IX + Track::INSTRUMENT], A);
            a.inc(HL);
        });
    });
    a.ld(A, [HL]);
    a.cp(phrase_code::CHORD);
    a.when(Zero, |a| {
        a.inc(HL);
        a.ld(A, [HL]);
        a.ld([IX + Track::CUE + Voice::CHORD], A);
        a.inc(HL);
    });
    a.fall_into(cue_sound);
}

/// Cues the note or drum at HL for the track at IX.
fn cue_sound(a: &mut Asm) {
    a.takes(HL | IX).clobbers(A | HL);
    a.ld(A, [IX + Track::LENGTH]);
    a.ld([IX + Track::WAIT], A);
    a.ld(A, [HL]);
    a.inc(HL);
    a.store_pair([IX + Track::PHRASE], HL);
    a.cp(phrase_code::DRUM);
    a.when(Carry, |a| {
        a.add(A, [IX + Track::SHIFT]);
        a.ld([IX + Track::CUE + Voice::NOTE], A);
        a.ld(A, [IX + Track::INSTRUMENT]);
    });
    a.sub(phrase_code::DRUM);
    word_from(a, instrument_table);
    a.store_pair([IX + Track::CUE + Voice::FRAME], HL);
    a.ret();
}

/// Reads the part of the track at IX as far as its next phrase, and returns that in HL.
fn next_phrase(a: &mut Asm) {
    a.takes(IX).returns(HL).clobbers(A | DE);
    a.ld([IX + Track::CUE + Voice::CHORD], 0);
    a.load_pair(HL, [IX + Track::PART]);
    a.ld(D, [HL]);
    a.ld(A, D);
    a.cp(part_code::LOOP);
    a.when(Zero, |a| {
        a.inc(HL);
        a.ld(E, [HL]); // D is &FF, which makes the distance negative.
        a.add(HL, DE);
    });
    for (least, zero, field) in [
        (part_code::SOFT, part_code::SOFT, Track::CUE + Voice::SOFT),
        (part_code::SHIFT, part_code::UNSHIFTED, Track::SHIFT),
    ] {
        a.ld(A, [HL]);
        a.cp(least);
        a.when(NoCarry, |a| {
            a.sub(zero);
            a.ld([IX + field], A);
            a.inc(HL);
        });
    }
    a.ld(A, [HL]);
    a.inc(HL);
    a.store_pair([IX + Track::PART], HL);
    a.ld(HL, [PHRASES]);
    a.jp(word_at);
}
