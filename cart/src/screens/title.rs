//! The title screen and its menu.

use cpc464_asm::prelude::*;

use super::{backdrop, leave_for, menu, page};
use crate::engine::art::{illustration, pen};
use crate::engine::screen::{self, STAGE};
use crate::engine::sound::{self, tune};
use crate::rules::run;

const LEFT: u16 = 35;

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
    a.ld(HL, words);
    a.jp(page::show);
}

/// Works the menu.
pub(crate) fn update(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(HL, choices);
    a.call(menu::steer);
    a.ret_if(Zero);
    a.ld(HL, destinations);
    a.ld(E, A);
    a.ld(D, 0);
    a.add(HL, DE);
    a.ld(A, [HL]);
    a.saving(AF, |a| {
        a.cp(screen::PLAY);
        a.call_if(Zero, run::begin);
    });
    a.jp(leave_for);
}
