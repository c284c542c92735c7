//! The game's tunes, instruments and effects.

use std::sync::LazyLock;

use cpc464_asm::cpc::music::Soundtrack;

use crate::engine::asset::{Asset, asset};

/// What [`play_tune`](super::play_tune) takes.
pub mod tune {
    /// No music.
    pub const SILENCE: u8 = cpc464_asm::cpc::music::SILENCE;
    /// The menus' tune.
    pub const TITLE: u8 = 1;
    /// The caves' tune. Add a level's kind to get its own.
    pub const CAVE: u8 = 2;
    /// The mines' tune.
    pub const MINE: u8 = 3;
    /// The lair's tune.
    pub const LAIR: u8 = 4;
    /// The ruins' tune.
    pub const RUINS: u8 = 5;
    /// A lament, which plays once.
    pub const GAME_OVER: u8 = 6;
    /// The Reaper is coming.
    pub const DANGER: u8 = 7;
    /// He is beaten.
    pub const ENDING: u8 = 8;
}

/// Each tune's name and notation, from number 1.
const TUNES: [(&str, Asset); 8] = [
    ("title", asset!("music/title.txt")),
    ("cave", asset!("music/cave.txt")),
    ("mine", asset!("music/mine.txt")),
    ("lair", asset!("music/lair.txt")),
    ("ruins", asset!("music/ruins.txt")),
    ("game_over", asset!("music/game-over.txt")),
    ("danger", asset!("music/danger.txt")),
    ("ending", asset!("music/ending.txt")),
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
    STEP SPLASH BUMP MENU_MOVE BUBBLE FLAME THROW SPLAT FUSE SCREECH ALERT TELL LOCKED HIT SHATTER
    CRASH CRITICAL KILL BLAST WOUND THEFT PICK_UP MENU_SELECT DRINK UNLOCK SECRET POTION STAIRS
    DEATH
}

/// Every tune, instrument and effect.
pub static SOUNDTRACK: LazyLock<Soundtrack> = LazyLock::new(|| {
    let instruments = asset!("music/instruments.txt").read(Soundtrack::new);
    let sounds = asset!("music/effects.txt").read(|text| instruments.with_effects(text));
    let names = sounds.effects().iter().map(|one| one.name.to_uppercase().replace('-', "_"));
    let names: Vec<_> = names.collect();
    assert_eq!(names, EFFECT_NAMES, "effects.txt must list the game's effects in order");
    TUNES.iter().fold(sounds, |all, (name, asset)| asset.read(|text| all.with_tune(name, text)))
});
