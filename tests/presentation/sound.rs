//! The Z80 driver against the scores, and the sound that the emulator makes of them.

use antidote::engine::sound::{self, SOUNDTRACK, effect, tune};
use cpc464_asm::cpc::music::{Instrument, Pitch, Score};
use cpc464_asm::cpc::ports;
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

const TUNES: [u8; 7] =
    [tune::TITLE, tune::CAVE, tune::MINE, tune::RUINS, tune::LAIR, tune::DANGER, tune::ENDING];
/// Ticks from the one that starts a tune to the one that sounds its first step.
const LEAD_IN: usize = 4;
const SAMPLE_RATE: u32 = 22_050;

/// The PSG's registers.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Chip([u8; 16]);

impl Chip {
    fn period(self, channel: usize) -> u16 {
        u16::from_le_bytes([self.0[2 * channel], self.0[2 * channel + 1]])
    }

    fn volume(self, channel: usize) -> u8 {
        self.0[8 + channel]
    }

    fn channel(self, channel: usize) -> (u16, u8, u8) {
        (self.period(channel), self.volume(channel), self.0[7] >> channel & 0b1001)
    }
}

/// The driver alone, ticked by the test.
#[derive(Clone)]
struct Player(Rig);

impl Player {
    fn playing(tune: u8) -> Result<Self> {
        fn driver(a: &mut Asm) {
            a.needs(sound::tick);
            a.needs(sound::play_tune);
            a.needs(sound::play_effect);
            ports::send(a, ports::PPI_CONTROL, ports::PORT_A_OUT);
            a.clobbers(BC).ret();
        }
        let mut rig = Rig::load(&Linker::new().with(SOUNDTRACK.clone()).link(driver)?);
        rig.call(driver).run()?;
        rig.call(sound::play_tune).a(tune).run()?;
        Ok(Self(rig))
    }

    fn effect(&mut self, effect: u8) -> Result {
        self.0.call(sound::play_effect).a(effect).run().map(drop)
    }

    fn ticks(&mut self, count: usize) -> Result<Vec<Chip>> {
        let tick = self.0.address(sound::tick)?;
        let mut once = || {
            self.0.call(tick).run()?;
            Ok(Chip(self.0.cpc().psg().registers()))
        };
        (0..count).map(|_| once()).collect()
    }
}

#[test]
fn every_note_sounds_at_its_pitch_and_time_and_again_when_the_tune_loops() -> Result {
    for number in TUNES {
        let score = SOUNDTRACK.score(number).unwrap();
        let frames = Player::playing(number)?.ticks(2 * score.frames())?;
        assert!(frames.iter().all(|chip| chip.0[7] & 0x40 == 0), "the mixer blocks the keyboard");
        for (channel, part) in score.parts.iter().enumerate() {
            let mut step = 0;
            for event in &part.events {
                let start = LEAD_IN + step * usize::from(score.speed);
                let again = start + score.frames() - part.loop_step * usize::from(score.speed);
                let starts = [Some(start), (step >= part.loop_step).then_some(again)];
                step += usize::from(event.steps);
                let Some(pitch) = event.pitch else { continue };
                // Four frames take in an attack, or each note of an arpeggio.
                for heard in starts.into_iter().flatten().filter_map(|at| frames.get(at..at + 4)) {
                    for interval in [0, event.chord >> 4, event.chord & 15] {
                        let note = pitch.shifted(interval as i8).unwrap();
                        let sounds = |chip: &Chip| {
                            chip.period(channel) == note.period() && chip.volume(channel) > 0
                        };
                        assert!(heard.iter().any(sounds), "tune {number}: no {note} at {start}");
                    }
                }
            }
        }
    }
    Ok(())
}

#[test]
fn tunes_stay_in_tune_and_those_of_the_title_and_the_floors_last_over_a_minute() {
    for number in TUNES {
        let score = SOUNDTRACK.score(number).unwrap();
        assert!(score.frames() > 60 * 50 || !TUNES[..4].contains(&number));
        for pitch in score.parts.iter().flat_map(|part| &part.events).filter_map(|e| e.pitch) {
            let cents = 1200.0 * (62_500.0 / f64::from(pitch.period()) / pitch.hertz()).log2();
            assert!(cents.abs() < 16.0, "{pitch} is {cents:.0} cents out");
        }
    }
    assert_eq!("A4".parse::<Pitch>().map(Pitch::period), Ok(142));
}

#[test]
fn the_lament_plays_once() -> Result {
    let frames = Player::playing(tune::GAME_OVER)?.ticks(1000)?;
    assert!(frames[100].volume(1) > 0);
    assert!(frames[450..].iter().all(|chip| chip.0[8..11] == [0; 3]));
    Ok(())
}

#[test]
fn an_effect_borrows_one_channel_and_gives_it_back() -> Result {
    let mut player = Player::playing(tune::TITLE)?;
    player.ticks(100)?;
    let plain = player.clone().ticks(60)?;
    for (number, effect) in (1..).zip(SOUNDTRACK.effects()) {
        let mut player = player.clone();
        player.effect(number)?;
        let mixed = player.ticks(60)?;
        assert_ne!(mixed[0].channel(2), plain[0].channel(2), "{}", effect.name);
        for (frame, (mixed, plain)) in mixed.iter().zip(&plain).enumerate() {
            let next_note = effect.frames + 6;
            for channel in 0..if frame < next_note { 2 } else { 3 } {
                assert_eq!(mixed.channel(channel), plain.channel(channel), "{}", effect.name);
            }
        }
    }
    Ok(())
}

#[test]
fn a_footstep_does_not_cut_a_wound_short() -> Result {
    let mut player = Player::playing(tune::SILENCE)?;
    player.effect(effect::WOUND)?;
    let alone = player.clone().ticks(8)?;
    let mut disturbed = Vec::new();
    for _ in 0..8 {
        player.effect(effect::STEP)?;
        disturbed.extend(player.ticks(1)?);
    }
    assert_eq!(disturbed, alone);
    Ok(())
}

#[test]
fn music_and_effects_switch_off_apart() -> Result {
    for (music_off, effects_off) in [(1, 0), (0, 1), (1, 1)] {
        let mut player = Player::playing(tune::MINE)?;
        player.ticks(5)?;
        player.0.write_byte(sound::MUSIC_OFF, music_off)?;
        player.0.write_byte(sound::EFFECTS_OFF, effects_off)?;
        player.effect(effect::DEATH)?;
        let chip = player.ticks(2)?[1];
        assert_eq!((chip.volume(0) == 0, chip.volume(2) == 0), (music_off == 1, effects_off == 1));
    }
    Ok(())
}

#[test]
fn mistakes_in_a_score_are_named() {
    let instruments = SOUNDTRACK.instruments();
    let parts = "\nbass: a\nmelody: a\nharmony: a";
    let mistakes = [
        format!("a = lead C4:3 |{parts}"),
        format!("a = lead H4:4{parts}"),
        format!("a = C4:4{parts}"),
        format!("a = lead C4{parts}"),
        format!("b = lead C4:4{parts}"),
        format!("a = lead C7:4{parts}"),
        format!("a = lead C4:4{parts} a"),
        format!("speed 3\na = lead C4:4{parts}"),
        format!("a = lead C4:4\na = lead D4:4{parts}"),
        format!("a = lead C4:4{parts}\nbass: a"),
        format!("a = snare+37:4{parts}"),
    ];
    let mut messages = mistakes.map(|text| Score::parse(&text, instruments).unwrap_err()).to_vec();
    for frames in ["16n3", "9~n3", "9<2", "9@A4+3", "9<+3", "9n3h4", "9\ndrum bang = 8"] {
        messages
            .push(Instrument::parse_all(&format!("; Loud.\ndrum bang = {frames}")).unwrap_err());
    }
    insta::assert_snapshot!(messages.iter().map(|e| format!("{e}\n")).collect::<String>());
}

#[test]
fn music_reads_alike_however_an_editor_saves_it() {
    let clean = "; A tap.\ndrum tap = 9n3\n  0\n";
    let saved = format!("\u{FEFF}{}", clean.replace('\n', " \r\n").replace("  ", "\t"));
    assert_eq!(Instrument::parse_all(&saved).unwrap(), Instrument::parse_all(clean).unwrap());
}

/// The strength of one frequency in a stretch of sound.
fn strength(samples: &[[i16; 2]], hertz: f64) -> f64 {
    let (mut cosine, mut sine) = (0.0, 0.0);
    for (n, [left, right]) in (0..).zip(samples) {
        let angle = std::f64::consts::TAU * hertz * f64::from(n) / f64::from(SAMPLE_RATE);
        let level = f64::from(*left) + f64::from(*right);
        cosine += level * angle.cos();
        sine += level * angle.sin();
    }
    cosine.hypot(sine)
}

#[test]
fn the_game_is_heard_playing_each_melody_in_time_without_clipping() -> Result {
    const FRAME_SAMPLES: f64 = SAMPLE_RATE as f64 * 0.019_968;
    for number in TUNES {
        let score = SOUNDTRACK.score(number).unwrap();
        let mut rig = crate::title()?;
        // No demo starts.
        rig.write_byte("TURNS_LEFT", u8::MAX)?;
        rig.call(sound::play_tune).a(tune::SILENCE).run()?;
        rig.run_frames(10)?;
        rig.cpc_mut().set_sample_rate(Some(SAMPLE_RATE));
        rig.call(sound::play_tune).a(number).run()?;
        let mut samples = Vec::new();
        for _ in 0..LEAD_IN + score.frames() {
            rig.run_frames(1)?;
            samples.extend(rig.cpc_mut().take_samples());
        }
        let peak = samples.as_flattened().iter().map(|level| level.unsigned_abs()).max().unwrap();
        assert!((8_000..32_000).contains(&peak), "tune {number} peaks at {peak}");

        // Each long note is stronger than the semitones on either side of it.
        let mut frame = LEAD_IN + 3;
        for event in &score.parts[1].events {
            let frames = usize::from(event.steps) * usize::from(score.speed);
            let heard = samples.get((frame as f64 * FRAME_SAMPLES) as usize..).unwrap_or_default();
            frame += frames;
            let Some(pitch) = event.pitch.filter(|_| frames >= 24) else { continue };
            let [flat, true_pitch, sharp] = [-1, 0, 1].map(|by| {
                let period = pitch.shifted(by).unwrap().period();
                strength(&heard[..(8.0 * FRAME_SAMPLES) as usize], 62_500.0 / f64::from(period))
            });
            assert!(true_pitch > flat.max(sharp), "tune {number}: {pitch} before frame {frame}");
        }
    }
    Ok(())
}
