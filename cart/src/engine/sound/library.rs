//! The game's tunes, instruments and effects, and their tables in Z80 memory.

use cpc464_asm::prelude::*;

use super::instrument::Instrument;
use super::score::{Score, phrase_code};
use crate::engine::asset::{Asset, asset};

/// What [`play_tune`](super::play_tune) takes.
pub mod tune {
    /// No music.
    pub const SILENCE: u8 = 0;
    /// The menus' tune.
    pub const TITLE: u8 = 1;
    /// The caves' tune. Add a level's kind to get its own.
    pub const CAVE: u8 = 2;
    /// The mines' tune.
    pub const MINE: u8 = 3;
    /// The ruins' tune.
    pub const RUINS: u8 = 4;
    /// A lament, which plays once.
    pub const GAME_OVER: u8 = 5;
}

/// Each tune's name and notation, by number.
const TUNES: [(&str, Asset); 6] = [
    ("silence", asset!("music/silence.txt")),
    ("title", asset!("music/title.txt")),
    ("cave", asset!("music/cave.txt")),
    ("mine", asset!("music/mine.txt")),
    ("ruins", asset!("music/ruins.txt")),
    ("game_over", asset!("music/game-over.txt")),
];

macro_rules! effects {
    ($($name:ident)*) => {
        /// What [`play_effect`](super::play_effect) takes. None interrupts one of a higher number.
        pub mod effect {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Number { $($name),* }
            $(
                #[doc = concat!(stringify!($name), " in `assets/music/effects.txt`.")]
                pub const $name: u8 = Number::$name as u8 + 1;
            )*
        }
        const EFFECT_NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}

effects! {
    STEP BUMP MENU_MOVE THROW SPLAT SCREECH ALERT LOCKED HIT CRITICAL KILL WOUND PICK_UP MENU_SELECT
    DRINK UNLOCK SECRET POTION STAIRS DEATH
}

/// The drums, then the instruments.
pub fn instruments() -> Vec<Instrument> {
    let all = asset!("music/instruments.txt").read(Instrument::parse_all);
    let drums = all.iter().take_while(|instrument| instrument.is_drum).count();
    let room = phrase_code::LENGTH - phrase_code::DRUM;
    assert!(
        drums == phrase_code::DRUMS.into()
            && !all[drums..].iter().any(|instrument| instrument.is_drum)
            && all.len() <= room.into(),
        "instruments.txt must have just {} drums, put them first, and hold at most {room} sounds",
        phrase_code::DRUMS
    );
    all
}

/// The effects, from number 1.
pub fn effects() -> Vec<Instrument> {
    let all = asset!("music/effects.txt").read(Instrument::parse_all);
    let names: Vec<_> = all.iter().map(|one| one.name.to_uppercase().replace('-', "_")).collect();
    assert_eq!(names, EFFECT_NAMES, "effects.txt must list the game's effects in order");
    all
}

/// The score of one of the [`tune`]s.
pub fn score(number: u8) -> Score {
    let (_, asset) = TUNES[usize::from(number)];
    asset.read(|text| Score::parse(text, &instruments()))
}

/// The address of each string of bytes, and then the strings.
fn indexed(a: &mut Asm, entries: impl IntoIterator<Item = (String, Vec<u8>)>) {
    let entries: Vec<_> = entries
        .into_iter()
        .map(|(name, bytes)| (a.label(&name.replace('-', "_")), bytes))
        .collect();
    a.words(entries.iter().map(|(label, _)| *label));
    for (label, bytes) in entries {
        a.place(label);
        a.bytes(bytes);
    }
}

/// The first frame of each drum and instrument.
pub(super) fn instrument_table(a: &mut Asm) {
    indexed(a, instruments().into_iter().map(|sound| (sound.name, sound.bytes)));
}

/// The first frame of each effect, from number 1.
pub(super) fn effect_table(a: &mut Asm) {
    indexed(a, effects().into_iter().map(|sound| (sound.name, sound.bytes)));
}

/// Each tune's address. A tune is its speed, its three parts' addresses, and its phrases'.
pub(super) fn tune_table(a: &mut Asm) {
    for (number, (name, _)) in (0..).zip(TUNES) {
        a.dw(generated(format!("{name}_tune"), move |a| {
            let score = score(number);
            let parts = ["bass", "melody", "harmony"].map(|name| a.label(name));
            a.db(score.speed);
            a.words(parts);
            indexed(
                a,
                score.phrases().enumerate().map(|(n, bytes)| (format!("phrase_{n}"), bytes)),
            );
            for (label, part) in parts.into_iter().zip(&score.parts) {
                a.place(label);
                a.bytes(&part.bytes);
            }
        }));
    }
}
