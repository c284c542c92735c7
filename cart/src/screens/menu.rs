//! A list to choose from, with an arrow beside the choice.

use cpc464_asm::prelude::*;

use super::GLOW;
use crate::engine::input::pressed;
use crate::engine::sound::{self, effect};
use crate::engine::table::word_at;
use crate::engine::{input, text};

const ARROW: &str = ">";
/// The bytes from an arrow to its item.
pub const INDENT: u16 = 3;

/// Builds a menu: the choice, which it remembers; the number of items; and each one's arrow.
pub(crate) fn items(a: &mut Asm, x: u16, rows: &[u16]) {
    a.db(0);
    a.db(rows.len());
    a.words(rows.iter().map(|&row| text::at(x - INDENT, row)));
}

/// Lets up and down move through the menu at HL. Returns the choice in A, and NotZero on fire.
pub(crate) fn steer(a: &mut Asm) {
    a.takes(HL).returns(A | Zero).clobbers(BC | DE | HL);
    pressed(a, 1 << input::UP | 1 << input::DOWN);
    a.call_if(NotZero, move_choice);
    a.call(arrow_place);
    a.ld(A, ARROW.as_bytes()[0]);
    a.ld(C, GLOW);
    a.call(text::print_char);
    pressed(a, 1 << input::FIRE);
    a.ld(A, [HL]);
    a.ret();
}

/// Moves the choice of the menu at HL up or down, as the controls in A say, and round at the ends.
fn move_choice(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A | BC | DE);
    a.ld(C, A);
    a.call(arrow_place);
    a.ld(B, text::width(ARROW));
    a.call(text::erase);
    a.ld(A, [HL]);
    a.inc(HL);
    a.inc(A);
    a.bit(input::UP, C);
    a.when(NotZero, |a| {
        a.sub(2);
        a.add(A, [HL]);
    });
    a.cp([HL]);
    a.when(NoCarry, |a| a.sub([HL]));
    a.dec(HL);
    a.ld([HL], A);
    a.ld(A, effect::MENU_MOVE);
    a.jp(sound::play_effect);
}

/// Returns in DE the screen address of the arrow of the menu at HL.
fn arrow_place(a: &mut Asm) {
    a.takes(HL).returns(DE).clobbers(A);
    a.saving(HL, |a| {
        a.ld(A, [HL]);
        a.inc(A);
        a.call(word_at);
        a.ex(DE, HL);
    });
    a.ret();
}
