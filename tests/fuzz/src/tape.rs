//! Tapes as images and as sound, and the firmware's files on them.

use std::io;

use cpc464::tape::Deck;
use cpc464_media::tape::{Baud, Block, Cursor, Ticks};
use cpc464_media::{Error, Tape};
use cpc464_spec::Micros;
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::disc::assert_harmless;
use crate::samples::{self, program, tape_of};
use crate::{Target, accepted};

/// The input is a CDT.
pub const CDT: Target = Target {
    name: "cdt",
    seeds: cdt_seeds,
    words: b"\x23\xFF\xFF|\x24\xFF\xFF|\x25|\x26\x01\0\x02\0|\x27|\x20\x01\0",
    property: |input| _ = accepted(Tape::read(input)).inspect(use_tape),
};

/// The input is a list of records, each a sync byte and the fields of a header. They are given
/// sound CRCs, which no mutation of a CDT would keep.
pub const FILES: Target =
    Target { name: "tape-files", seeds: file_seeds, words: b"\x2C|\x16|../", property: files };

/// The input is a WAV file.
pub const WAV: Target = Target {
    name: "wav",
    seeds: wav_seeds,
    words: b"fmt |data|LIST|\xFE\xFF",
    property: |input| _ = accepted(Tape::read_wav(input)).inspect(use_tape),
};

/// A tape is played only if it is no longer, since the longest that is allowed takes a second.
const MOST_PULSES: usize = 30_000;
/// The sync byte, and the part of a header that has a meaning.
const RECORD_BYTES: usize = 1 + 28;
const MOST_RECORDS: usize = 6;

fn cdt_seeds() -> Vec<Vec<u8>> {
    let each = samples::BLOCKS.map(|block| samples::cdt(&[block]));
    let whole = [samples::cdt(&samples::BLOCKS), tape_of(&[program("A", 9)], Baud::FAST).write()];
    each.into_iter().chain(whole).collect()
}

fn wav_seeds() -> Vec<Vec<u8>> {
    let tape = Tape::from_iter([Block::Tone { pulse: Ticks(1000), pulses: 10 }]);
    let stereo = |bits_per_sample, sample_format| {
        let spec = WavSpec { channels: 2, sample_rate: 22_050, bits_per_sample, sample_format };
        let mut file = io::Cursor::new(Vec::new());
        let mut wav = WavWriter::new(&mut file, spec)?;
        for sample in tape.samples(spec.sample_rate).flat_map(|sample| [sample / 2, sample]) {
            match sample_format {
                SampleFormat::Int => wav.write_sample(sample)?,
                SampleFormat::Float => wav.write_sample(f32::from(sample) / 32_768.0)?,
            }
        }
        wav.finalize().map(|()| file.into_inner())
    };
    let formats = [(16, SampleFormat::Int), (24, SampleFormat::Int), (32, SampleFormat::Float)];
    let others = formats.map(|(bits, format)| stereo(bits, format).unwrap());
    others.into_iter().chain([tape.write_wav()]).collect()
}

fn use_tape(tape: &Tape) {
    let length = tape.length();
    let mut cursor = Cursor::default();
    if std::iter::from_fn(|| tape.next_pulse(&mut cursor)).nth(MOST_PULSES).is_some() {
        return;
    }
    assert_eq!(Ticks::to_micros(tape.pulses().map(|pulse| pulse.ticks).sum()), length);
    match Tape::read(&tape.write()) {
        Ok(copy) => assert!(copy.pulses().eq(tape.pulses()), "the copy plays differently"),
        // Unrolled and unpacked, it may have more blocks than it came in.
        Err(error) => assert!(matches!(error, Error::TooLarge(_)), "{error}"),
    }
    list_files(tape);
    tape.samples(44_100).take(100).for_each(drop);

    let mut deck = Deck::default();
    deck.insert(Micros::ZERO, tape.clone());
    deck.set_motor(Micros::ZERO, true);
    let middle = Micros(length.0 / 2);
    assert!(deck.next_change(middle) > middle);
    assert_eq!(deck.next_change(length), Micros::NEVER);
}

fn list_files(tape: &Tape) {
    for file in tape.files().filter_map(accepted) {
        assert_harmless(&file.name);
    }
}

fn file_seeds() -> Vec<Vec<u8>> {
    let seed = |tape: Tape| {
        let records = tape.blocks().iter().flat_map(|block| match block {
            Block::Turbo { bits, .. } => &bits.data[..RECORD_BYTES],
            _ => &[],
        });
        records.copied().collect()
    };
    let tapes = [vec![program("A", 9), program("B", 200)], vec![program("A", 2049)]];
    tapes.map(|files| seed(tape_of(&files, Baud::FAST))).into()
}

fn files(input: &[u8]) {
    let record = |bytes: &[u8]| Block::record(bytes[0], &bytes[1..], Baud::FAST, 0);
    let tape: Tape = input.chunks(RECORD_BYTES).take(MOST_RECORDS).map(record).collect();
    list_files(&tape);
    if let Some(name) = tape.first_name() {
        assert!(!matches!(tape.file(&name.to_string()), Err(Error::NoSuchFile(_))), "{name}");
    }
}
