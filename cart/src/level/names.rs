//! What rooms are called: an adjective that differs from level to level, and a noun by the style.

use cpc464_asm::cpc;
use cpc464_asm::prelude::*;

use super::layouts;
use super::record::{LEVEL, Level};
use super::sectors::{room_at, sector};
use crate::engine::{table, words};

const ADJECTIVES: [&str; 16] = [
    "Silent", "Cold", "Dusty", "Old", "Black", "Damp", "Lost", "Grim", "Broken", "Pale", "Bleak",
    "Sunken", "Grey", "Foul", "Dim", "Cursed",
];
/// The nouns for a cave's views, whose styles follow those that have a layout.
const CAVE_NOUNS: [&str; 4] = ["Grotto", "Hollow", "Cavern", "Chasm"];
pub(super) const LAIR_STYLE: u8 = FIRST_CAVE_STYLE + CAVE_STYLES;
pub(crate) const FIRST_CAVE_STYLE: u8 = layouts::STYLES;
pub(crate) const CAVE_STYLES: u8 = CAVE_NOUNS.len() as u8;

/// The longest name, with the 0 that ends it.
pub const LONGEST_NAME: usize = 16;

ram! {
    static ROOM_NAME: [u8; LONGEST_NAME];
}

/// Room for the name in the map's caption. The panel may be half way through typing [`ROOM_NAME`].
fn caption_name(a: &mut Asm) {
    a.bytes([0; LONGEST_NAME]);
}

fn adjectives(a: &mut Asm) {
    a.bytes(ADJECTIVES.map(words::encode).concat());
}

fn nouns(a: &mut Asm) {
    let nouns: Vec<_> = layouts::all()
        .iter()
        .map(|layout| layout.name)
        .chain(CAVE_NOUNS)
        .chain(["Throne"])
        .collect();
    let longest = |words: &[&str]| words.iter().map(|word| word.len() + 1).max().unwrap_or(0);
    if longest(&ADJECTIVES) + longest(&nouns) > LONGEST_NAME {
        a.fail(format!("a room's name needs more than {LONGEST_NAME} bytes"));
    }
    nouns.into_iter().for_each(|noun| a.bytes(words::encode(noun)));
}

/// The name of the room that holds cell DE, as text that lasts until the next call; 0 in solid
/// rock.
pub fn room_name_at(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | BC | DE);
    a.ld(BC, ROOM_NAME);
    a.jp(name_room);
}

/// As [`room_name_at`], and leaves the text of that as it is.
pub(crate) fn caption_name_at(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | BC | DE);
    a.ld(BC, caption_name);
    a.fall_into(name_room);
}

/// As [`room_name_at`], with the text built at BC.
fn name_room(a: &mut Asm) {
    a.takes(BC | DE).returns(HL).clobbers(A | BC | DE);
    a.call(room_at);
    a.copy_pair(DE, BC);
    a.set(sector::STYLE_BIT, L);
    a.ld(C, [HL]);
    a.ld(HL, 0);
    a.or(A);
    a.ret_if(Zero);
    a.ld(HL, LEVEL + Level::START);
    a.add(A, [HL]);
    a.and(ADJECTIVES.len() - 1);
    a.ld(HL, adjectives);
    a.push(DE);
    a.call(copy_word);
    a.ld(A, ' ');
    a.ld([DE], A);
    a.inc(DE);
    a.ld(A, C);
    a.and(sector::STYLE);
    a.ld(HL, nouns);
    a.call(copy_word);
    a.pop(HL);
    a.ret();
}

/// Copies word A of the list at HL to DE, and leaves DE at the 0 that ends it.
fn copy_word(a: &mut Asm) {
    a.takes(A | DE | HL).returns(DE).clobbers(A | HL);
    a.call(table::text_at);
    a.fall_into(cpc::text::copy);
}
