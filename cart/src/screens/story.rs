//! Two pages, typed out a letter at a time: the story, and then how to play.

use cpc464_asm::prelude::*;

use super::{DISMISS, backdrop, leave_for, page};
use crate::engine::art::illustration::{self, FIRST_ICON_ROW};
use crate::engine::art::pen;
use crate::engine::input;
use crate::engine::input::pressed;
use crate::engine::screen::{self, STAGE};

/// The letters of the help that are typed in a frame: a power of two.
const HELP_LETTERS: u8 = 4;

ram! {
    /// &FF while the second page is the one to show, and otherwise 0.
    static ON_HELP: u8;
    /// The typing's place in the page and on the screen, and its pen.
    static NEXT: u16;
    static PLACE: u16;
    static PEN: u8;
}

fn story(a: &mut Asm) {
    let lines = [
        (7, pen::WHITE, "Nine years I worked, and"),
        (8, pen::WHITE, "tonight I had it: the cure."),
        (10, pen::ORANGE, "Then the hillside gave way."),
        (12, pen::WHITE, "Now it lies scattered"),
        (13, pen::WHITE, "through a cave with no end,"),
        (14, pen::WHITE, "and the dead are thirsty."),
        (17, pen::LIME, "Three potions to a floor."),
        (19, pen::LIME, "I won't leave one behind."),
    ];
    for (row, pen, words) in lines {
        page::line(a, 30, row, pen, words);
    }
    page::end_with_hint(a, "Fire: how to play");
}

/// A line for each of [`illustration::icons`].
fn help(a: &mut Asm) {
    let lines = [
        (pen::WHITE, "Walk into a foe to strike it."),
        (pen::LIME, "Potions heal you, but slow you."),
        (pen::LIME, "With all three, take the stairs."),
        (pen::BLUE, "Armour softens every blow."),
        (pen::ORANGE, "Skeletons see, hear and surround you."),
        (pen::ORANGE, "Bats hear you, and fly through rock."),
        (pen::ORANGE, "Slingers see only what is ahead."),
        (pen::BLUE, "A key opens locks of its colour."),
        (pen::BLUE, "Good or ill? Drink it, or see it drunk."),
    ];
    for (row, (pen, words)) in (FIRST_ICON_ROW..).step_by(2).zip(lines) {
        page::line(a, 9, row, pen, words);
    }
    page::end_with_hint(a, "In play, fire pauses and offers the map");
}

/// Paints the page's picture, and gets ready to type.
pub(crate) fn enter(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(HL, illustration::scientist);
    a.ld(DE, story);
    a.ld(A, [ON_HELP]);
    a.or(A);
    a.when(NotZero, |a| {
        a.ld(HL, illustration::icons);
        a.ld(DE, help);
    });
    a.ld([NEXT], DE);
    a.jp(backdrop);
}

/// Types a letter, or several of the help. Fire turns the page, and Esc leaves.
pub(crate) fn update(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(HL, [NEXT]);
    a.ld(DE, [PLACE]);
    a.ld(A, [PEN]);
    a.ld(C, A);
    a.ld(A, [ON_HELP]);
    a.and(HELP_LETTERS - 1);
    a.inc(A);
    a.ld(B, A);
    a.count_down(B, |a| a.call(page::type_next));
    a.ld([NEXT], HL);
    a.ld([PLACE], DE);
    a.ld(A, C);
    a.ld([PEN], A);

    pressed(a, DISMISS);
    a.ret_if(Zero);
    a.ld(HL, ON_HELP);
    a.and(1 << input::BACK);
    a.or([HL]);
    a.ld([HL], 0);
    a.ld(A, screen::TITLE);
    a.when(Zero, |a| {
        a.dec([HL]);
        a.ld(A, screen::STORY);
    });
    a.jp(leave_for);
}
