//! Tapes as sound.

use std::io::Cursor;

use cpc464_media::tape::Baud;
use cpc464_media::{Medium, Tape};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::tape_files::tape_of;
use crate::{program, refusal};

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

    // A recorder that wrote to a pipe leaves the lengths too large.
    assert!(Tape::read_wav(&wav[..wav.len() - 50_000]).unwrap().file("GAME").is_ok());
    assert!(refusal(&wav[..30]).contains("cut short"));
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
