//! The title screen and its menu.

use cpc464_asm::prelude::*;

use super::play::demo;
use super::{backdrop, chime, leave_for, menu, page};
use crate::engine::art::{illustration, pen};
use crate::engine::interrupt::FRAME;
use crate::engine::screen::{self, STAGE};
use crate::engine::sound::{self, tune};
use crate::engine::{input, text};
use crate::level;
use crate::rules::{discovery, run};

const LEFT: u16 = 35;
/// The demo starts when the frame count has come round this often with no key pressed.
pub const IDLE_TURNS: u8 = 7;
const TALLY_LEFT: u16 = 21;
const TALLY_LABEL: &str = "Discovered ";

ram! {
    /// Not 0 while the first floor of a run is being built.
    static STARTING: u8;
    static TURNS_LEFT: u8;
}

/// Each item's row, name and screen. The first starts a run.
const ITEMS: [(u16, &str, u8); 4] = [
    (8, "Play", screen::PLAY),
    (10, "Story", screen::STORY),
    (12, "Options", screen::OPTIONS),
    (14, "Scores", screen::SCORES),
];

fn words(a: &mut Asm) {
    for (row, name, _) in ITEMS {
        page::line(a, LEFT, row, pen::LIME, name);
    }
    page::end_with_hint(a, "Cursor keys and Space, or a joystick");
}

fn waiting_hint(a: &mut Asm) {
    page::end_with_hint(a, "Down into the dark...");
}

fn tally_words(a: &mut Asm) {
    page::line(
        a,
        TALLY_LEFT,
        text::LAST_ROW,
        pen::GREY,
        &format!("{TALLY_LABEL}     of {}", discovery::COUNT),
    );
    a.db(0);
}

fn choices(a: &mut Asm) {
    menu::items(a, LEFT, &ITEMS.map(|(row, ..)| row));
}

fn destinations(a: &mut Asm) {
    a.bytes(ITEMS.map(|(.., screen)| screen));
}

/// Paints the title and starts its tune.
pub(crate) fn enter(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(HL, illustration::scientist);
    a.call(backdrop);
    a.ld(HL, illustration::reaper);
    a.call(illustration::show);
    a.ld(HL, illustration::flask);
    a.call(illustration::show);
    a.ld(A, tune::TITLE);
    a.call(sound::play_tune);
    a.ld(A, IDLE_TURNS);
    a.ld([TURNS_LEFT], A);
    a.ld(HL, words);
    a.call(page::show);
    a.ld(A, [discovery::TALLY]);
    a.or(A);
    a.ret_if(Zero);
    a.ld(HL, tally_words);
    a.call(page::change_hint);
    a.ld(HL, [discovery::TALLY]);
    a.ld(H, 0);
    a.ld(DE, text::at(TALLY_LEFT + text::width(TALLY_LABEL), text::LAST_ROW));
    a.ld(BC, pair(2, pen::WHITE));
    a.jp(text::print_number);
}

/// Works the menu. Play begins when the first floor is ready.
pub(crate) fn update(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(HL, STARTING);
    a.ld(A, [HL]);
    a.or(A);
    a.when(NotZero, |a| {
        a.ld(A, [level::BUILDING]);
        a.or(A);
        a.ret_if(NotZero);
        a.ld([HL], A);
        a.jp(run::descend);
    });
    a.ld(HL, TURNS_LEFT);
    a.ld(A, [input::PRESSED]);
    a.or(A);
    a.when(NotZero, |a| a.ld([HL], IDLE_TURNS));
    a.ld(A, [FRAME]);
    a.or(A);
    a.when(Zero, |a| {
        a.dec([HL]);
        a.when(Zero, |a| {
            a.call(demo::begin);
            a.jp(wait);
        });
    });
    a.ld(HL, choices);
    a.call(menu::steer);
    a.ret_if(Zero);
    a.ld(HL, destinations);
    a.ld(E, A);
    a.ld(D, 0);
    a.add(HL, DE);
    a.ld(A, [HL]);
    a.cp(screen::PLAY);
    a.jp_if(NotZero, leave_for);
    a.call(run::begin);
    a.call(chime);
    a.fall_into(wait);
}

fn wait(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, STARTING);
    a.inc([HL]);
    a.ld(HL, waiting_hint);
    a.jp(page::change_hint);
}
