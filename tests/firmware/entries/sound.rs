//! The sound manager.

use super::*;

#[derive(Clone, Copy, Default)]
struct Sound {
    status: u8,
    envelopes: [u8; 2],
    period: u16,
    noise: u8,
    volume: u8,
    duration: i16,
}

fn note(status: u8, period: u16, duration: i16) -> Sound {
    Sound { status, period, duration, volume: 9, ..Sound::default() }
}

fn queue(s: &mut Script, sound: Sound) {
    let Sound { status, envelopes, period, noise, volume, duration } = sound;
    let bytes = [
        &[status][..],
        &envelopes,
        &period.to_le_bytes(),
        &[noise, volume],
        &duration.to_le_bytes(),
    ];
    s.call(SOUND_QUEUE).pointing(HL, data(bytes.concat())).hides(HL);
}

/// What each channel can be heard to play.
fn audible(registers: [u8; 16]) -> String {
    let channel = |channel: usize| {
        let (volume, off) = (registers[8 + channel], registers[7] >> channel);
        let mut sound = String::new();
        if off & 1 == 0 {
            sound += &format!(
                "t{}",
                u16::from_le_bytes([registers[2 * channel], registers[2 * channel + 1]])
            );
        }
        if off & 8 == 0 {
            sound += &format!("n{}", registers[6]);
        }
        match volume {
            _ if volume == 0 || sound.is_empty() => "-".into(),
            1..16 => format!("{sound}v{volume}"),
            _ => format!("{sound}e{:?}", &registers[11..14]),
        }
    };
    [0, 1, 2].map(channel).join(" ")
}

/// Records each change of sound, and the hundredths that it lasts. The first and last are cut
/// short, so their lengths are left out.
fn listen(s: &mut Script, hundredths: u64) {
    s.outside(move |rig| {
        let mut runs: Vec<(String, u64)> = Vec::new();
        for _ in 0..4 * hundredths {
            rig.run_for(Micros(Micros::FRAME.0 / 8))?;
            let now = audible(rig.cpc().psg().registers());
            match runs.last_mut() {
                Some((last, quarters)) if *last == now => *quarters += 1,
                _ => runs.push((now, 1)),
            }
        }
        let last = runs.len() - 1;
        let lasting = runs.into_iter().enumerate().filter(|(at, run)| run.1 > 1 || *at == last);
        let heard = lasting.enumerate().map(|(number, (at, (sound, quarters)))| match number {
            _ if number == 0 || at == last => sound,
            _ => format!("{sound} for {}", (quarters + 2) / 4),
        });
        Ok(format!("heard: {}", heard.collect::<Vec<_>>().join("; ")))
    });
}

fn states(s: &mut Script) {
    s.wait(7);
    for channel in [1, 2, 4] {
        s.call(SOUND_CHECK).a(channel);
    }
}

/// Plays these on channel A, after a lead-in that lasts until the listening has begun.
fn play(s: &mut Script, sounds: &[Sound], hundredths: u64) {
    queue(s, note(0x81, 999, 15));
    s.wait(7);
    for &sound in sounds {
        queue(s, sound);
    }
    listen(s, 15 + hundredths);
}

pub fn script(s: &mut Script) {
    s.title("sound queues");
    s.call(SOUND_RESET);
    states(s);
    play(
        s,
        &[
            note(1, 100, 3),
            Sound { noise: 7, ..note(1, 0, 2) },
            Sound { noise: 9, ..note(1, 300, 1) },
            note(1, 400, 0),
            note(1, 500, 1),
        ],
        220,
    );
    queue(s, note(0x41, 110, 20));
    queue(s, note(0x22, 120, 20));
    states(s);
    queue(s, note(0x14, 130, 30));
    s.call(SOUND_RELEASE).a(1);
    states(s);
    s.call(SOUND_HOLD);
    s.call(SOUND_HOLD);
    listen(s, 50);
    s.call(SOUND_CONTINUE);
    listen(s, 1);
    s.call(SOUND_RESET);
    play(s, &[note(7, 140, 4), note(2, 150, 2)], 10);
    s.call(MC_SOUND_REGISTER).a(7).c(0x3D);
    s.call(MC_SOUND_REGISTER).a(9).c(5);
    listen(s, 2);
    s.call(SOUND_RESET);
    listen(s, 2);

    s.title("envelopes");
    let envelope = |bytes: &[u8]| data([bytes, &vec![0; 16 - bytes.len()]].concat());
    let volumes: [&[u8]; 3] =
        [&[3, 3, 2, 2, 0, 4, 3, 2, 0xFD, 1], &[2, 0x8A, 0x34, 0x12, 1, 0, 5], &[0]];
    let tones: [&[u8]; 2] = [&[2, 2, 10, 2, 0xF1, 0x23, 3], &[0x82, 1, 0xFB, 1, 0, 2, 2]];
    for (entry, envelopes) in [(SOUND_AMPL_ENVELOPE, &volumes[..]), (SOUND_TONE_ENVELOPE, &tones)] {
        for (number, bytes) in (1..).zip(envelopes) {
            s.call(entry).a(number).pointing(HL, envelope(bytes)).hides(A | BC | HL);
        }
        s.call(entry).a(16).hl(SCRATCH).shows(A | B | HL);
    }
    for entry in [SOUND_A_ADDRESS, SOUND_T_ADDRESS] {
        s.call(entry).a(0).shows(BC);
        s.call(entry).a(2).hides(HL);
        s.copy_from_hl(7);
        s.memory("envelope", SCRATCH, 7);
    }
    for (envelopes, duration) in [
        ([1, 0], 0),
        ([1, 0], -2),
        ([1, 0], 5),
        ([1, 0], 20),
        ([0, 1], 12),
        ([0, 2], 8),
        ([2, 0], 10),
        ([3, 3], 4),
    ] {
        play(s, &[Sound { envelopes, ..note(1, 200, duration) }], 30);
    }

    s.title("sound events");
    kernel::init_event(s, 0, 0x81);
    s.call(SOUND_ARM_EVENT).a(2).hl(kernel::event(0));
    kernel::runs(s);
    for period in [10, 20, 30, 40, 50] {
        queue(s, note(2, period, 20));
        s.wait(4);
    }
    s.call(SOUND_ARM_EVENT).a(2).hl(kernel::event(0));
    kernel::runs(s);
    s.wait(200);
    kernel::runs(s);
}
