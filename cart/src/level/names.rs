//! What rooms are called: an adjective that differs from level to level, and a noun by the style.

use cpc464_asm::prelude::*;

use super::layouts;
use super::record::{LEVEL, Level};
use super::sectors::{room_at, sector};

const ADJECTIVES: [&str; 16] = [
    "Silent", "Cold", "Dusty", "Old", "Black", "Damp", "Lost", "Grim", "Broken", "Pale", "Bleak",
    "Sunken", "Grey", "Foul", "Dim", "Cursed",
];
/// The nouns for a cave's views, whose styles follow those that have a layout.
const CAVE_NOUNS: [&str; 4] = ["Grotto", "Hollow", "Cavern", "Chasm"];
pub(super) const FIRST_CAVE_STYLE: u8 = layouts::STYLES;
pub(super) const CAVE_STYLES: u8 = CAVE_NOUNS.len() as u8;

/// The longest name, with the 0 that ends it.
const LONGEST_NAME: usize = 16;
/// Set in the last letter of each word in a list.
const LAST_LETTER: u8 = 0x80;

ram! {
    static ROOM_NAME: [u8; LONGEST_NAME];
}

/// A list for [`copy_word`].
pub(super) fn word_list<'a>(a: &mut Asm, words: impl IntoIterator<Item = &'a str>) {
    for word in words {
        let mut letters = word.as_bytes().to_vec();
        *letters.last_mut().expect("a word has letters") |= LAST_LETTER;
        a.bytes(letters);
    }
}

fn adjectives(a: &mut Asm) {
    word_list(a, ADJECTIVES);
}

fn nouns(a: &mut Asm) {
    let nouns: Vec<_> = layouts::all().iter().map(|layout| layout.name).chain(CAVE_NOUNS).collect();
    let longest = |words: &[&str]| words.iter().map(|word| word.len() + 1).max().unwrap_or(0);
    if longest(&ADJECTIVES) + longest(&nouns) > LONGEST_NAME {
        a.fail(format!("a room's name needs more than {LONGEST_NAME} bytes"));
    }
    word_list(a, nouns);
}

/// The name of the room that holds cell DE, as text that lasts until the next call; 0 in solid rock.
pub fn room_name_at(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | BC | DE);
    a.call(room_at);
    a.set(sector::STYLE_BIT, L);
    a.ld(C, [HL]);
    a.ld(HL, 0);
    a.or(A);
    a.ret_if(Zero);
    a.ld(HL, LEVEL + Level::START);
    a.add(A, [HL]);
    a.and(ADJECTIVES.len() - 1);
    a.ld(HL, adjectives);
    a.ld(DE, ROOM_NAME);
    a.call(copy_word);
    a.ld(A, ' ');
    a.ld([DE], A);
    a.inc(DE);
    a.ld(A, C);
    a.and(sector::STYLE);
    a.ld(HL, nouns);
    a.call(copy_word);
    a.ld(HL, ROOM_NAME);
    a.ret();
}

/// Copies word A of the list at HL to DE, and leaves DE at the 0 that it puts after it.
pub(super) fn copy_word(a: &mut Asm) {
    a.takes(A | DE | HL).returns(DE).clobbers(A | B | HL);
    a.ld(B, A);
    a.or(A);
    a.when(NotZero, |a| {
        a.count_down(B, |a| {
            a.repeat_while(Zero, |a| {
                a.bit(7, [HL]);
                a.inc(HL);
            });
        });
    });
    a.repeat_while(Zero, |a| {
        a.ld(A, [HL]);
        a.and(!LAST_LETTER);
        a.ld([DE], A);
        a.cp([HL]);
        a.inc(HL);
        a.inc(DE);
    });
    a.xor(A);
    a.ld([DE], A);
    a.ret();
}
