//! Tapes as sound.

use std::io::{self, Cursor, Read};

use cpc464_media::tape::{Baud, Block, Ticks};
use cpc464_media::{Medium, Tape, limits};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::refusal;
use crate::samples::{program, tape_of};

fn tape() -> Tape {
    tape_of(&[program("GAME", 300)], Baud::FAST)
}

#[test]
fn our_own_sound_is_as_long_as_the_tape_and_reads_back() {
    let wav = tape().write_wav();
    let seconds = (wav.len() - 44) as f64 / 44_100.0;
    assert!((seconds - tape().length().as_seconds()).abs() < 0.001);
    let Ok(Medium::Tape(heard)) = Medium::read(&wav) else { panic!("not a tape") };
    assert_eq!(heard.file("GAME"), Ok(program("GAME", 300)));
    assert_eq!(Tape::read(&heard.write()), Ok(heard));
    assert!(refusal(&wav[..30]).contains("cut short"));
}

#[test]
fn a_header_may_be_as_any_recorder_leaves_it() {
    let wav = tape().write_wav();
    let (start, data) = (&wav[..36], &wav[44..]);
    let expected = Tape::read_wav(wav.as_slice());
    let headers: [(&str, &[u8]); 3] = [
        ("a chunk of odd length", b"LIST\x05\0\0\0INFOx\0data\0\0\0\x7F"),
        ("a length that was never filled in", b"data\0\0\0\0"),
        ("the longest length", b"data\xFF\xFF\xFF\xFF"),
    ];
    for (what, rest) in headers {
        assert_eq!(Tape::read_wav(start.chain(rest).chain(data)), expected, "{what}");
    }

    let mut doubles = [start, b"data\xFF\xFF\xFF\xFF"].concat();
    (doubles[20], doubles[32], doubles[34]) = (3, 8, 64);
    doubles.extend(data.iter().flat_map(|&byte| (f64::from(byte) / 128.0 - 1.0).to_le_bytes()));
    assert_eq!(Tape::read_wav(doubles.as_slice()), expected);

    doubles[20] = 7;
    assert_eq!(refusal(&doubles), "this is a compressed WAV file, not plain PCM");
}

#[test]
fn the_header_counts_the_samples_that_follow() {
    // A second is a whole number of samples, and the others are not.
    let tone = |pulse, pulses| Block::Tone { pulse: Ticks(pulse), pulses };
    for block in [tone(1, 0), tone(79, 1), tone(80, 1), tone(3500, 1000), Block::Pause(21)] {
        let tape = Tape::from_iter([block]);
        let spec = WavSpec {
            channels: 1,
            sample_rate: 44_100,
            bits_per_sample: 8,
            sample_format: SampleFormat::Int,
        };
        let mut hounds = Cursor::new(Vec::new());
        let mut wav = WavWriter::new(&mut hounds, spec).unwrap();
        tape.samples(44_100).for_each(|sample| wav.write_sample((sample / 256) as i8).unwrap());
        wav.finalize().unwrap();
        assert!(tape.write_wav() == hounds.into_inner(), "{:?}", tape.blocks());
    }
}

#[test]
fn a_poor_recording_reads_back() {
    // Quiet, inverted, dull, hissing and off centre, and on the right channel only.
    for (sample_rate, bits_per_sample) in [(22_050, 16), (48_000, 24), (44_100, 32)] {
        let float = bits_per_sample == 32;
        let sample_format = if float { SampleFormat::Float } else { SampleFormat::Int };
        let spec = WavSpec { channels: 2, sample_rate, bits_per_sample, sample_format };
        let mut file = Cursor::new(Vec::new());
        let mut wav = WavWriter::new(&mut file, spec).unwrap();
        let (mut dull, mut seed) = (0.0, 1_u32);
        for sample in tape().samples(sample_rate) {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let hiss = (seed >> 16) as f32 / 65536.0 * 0.01;
            dull += (f32::from(sample) / -400_000.0 - dull) * 15_000.0 / sample_rate as f32;
            for level in [hiss, dull + hiss + 0.2] {
                match float {
                    true => wav.write_sample(level),
                    false => wav.write_sample((level * (1 << (bits_per_sample - 1)) as f32) as i32),
                }
                .unwrap();
            }
        }
        wav.finalize().unwrap();
        let heard = Tape::read_wav(file.get_ref().as_slice()).unwrap();
        assert_eq!(heard.file("GAME"), Ok(program("GAME", 300)), "{spec:?}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_and_not_cut() {
    let wav = tape().write_wav();
    let (format, data) = wav.split_at(36);
    let junk = limits::WAV_BYTES as u32 - 1000;
    let head = [format, b"JUNK", &junk.to_le_bytes()].concat();
    let file = head.chain(io::repeat(0).take(junk.into())).chain(data);
    let error = Tape::read_wav(file).unwrap_err();
    assert_eq!(error.to_string(), "too large: the limit is 512 MiB for a WAV file");
}

#[test]
fn a_failure_to_read_is_not_taken_for_the_end_of_the_sound() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(io::ErrorKind::InvalidData, "a bad checksum"))
        }
    }
    let error = Tape::read_wav(tape().write_wav()[..5000].chain(Failing)).unwrap_err();
    assert_eq!(error.to_string(), "the file is damaged: a bad checksum");
}

#[test]
fn a_failure_to_write_is_reported() {
    assert!(tape().write_wav_to(&mut [0; 5000][..]).is_err());
}
