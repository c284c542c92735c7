//! Text that is kept short. A code from [`FIRST_CODE`] up stands for a fragment in
//! `assets/fragments.txt`, as its first character and the code for the rest.

use std::sync::LazyLock;

use cpc464_asm::prelude::*;

use super::asset::{NotationError, asset};
use super::text;

const FIRST_CODE: u8 = 0x80;
/// The most characters in a fragment, all of which a message types in one frame.
const LONGEST: usize = 4;

static FRAGMENTS: LazyLock<Vec<String>> = LazyLock::new(|| asset!("fragments.txt").read(parse));

fn parse(text: &str) -> Result<Vec<String>, NotationError> {
    let words = text.lines().filter(|line| !line.starts_with(';')).flat_map(str::split_whitespace);
    let all: Vec<_> = words.map(|word| word.replace('_', " ")).collect();
    let is_sound = |one: &&String| {
        one.is_ascii() && (2..=LONGEST).contains(&one.len()) && code(&all, &one[1..]).is_some()
    };
    match all.iter().find(|one| !is_sound(one)) {
        None if all.len() <= FIRST_CODE.into() => Ok(all),
        None => Err(NotationError::at_end(text, format!("there are over {FIRST_CODE} fragments"))),
        Some(one) => Err(NotationError::at_end(
            text,
            format!("{one:?} must be 2 to {LONGEST} long, and its tail a fragment too"),
        )),
    }
}

fn code(fragments: &[String], piece: &str) -> Option<u8> {
    match *piece.as_bytes() {
        [character] => Some(character),
        _ => fragments.iter().position(|one| one == piece).map(|index| FIRST_CODE | index as u8),
    }
}

/// The fewest codes that spell `words`.
///
/// # Panics
/// If the font lacks one of its characters.
pub fn codes(words: &str) -> Vec<u8> {
    text::width(words);
    let mut best = vec![Vec::new()];
    for end in 1..=words.len() {
        let spelt = |start: usize| {
            Some([&best[start][..], &[code(&FRAGMENTS, &words[start..end])?]].concat())
        };
        let shortest = (end.saturating_sub(LONGEST)..end).filter_map(spelt).min_by_key(Vec::len);
        best.push(shortest.expect("each character is its own code"));
    }
    best.swap_remove(words.len())
}

/// The same, and the 0 that ends a text.
pub fn encode(words: &str) -> Vec<u8> {
    [codes(words), vec![0]].concat()
}

/// What some codes spell, up to a 0.
pub fn decode(codes: &[u8]) -> String {
    let spell = |&code: &u8| {
        code.checked_sub(FIRST_CODE)
            .map_or(char::from(code).into(), |index| FRAGMENTS[usize::from(index)].clone())
    };
    codes.iter().take_while(|&&code| code != 0).map(spell).collect()
}

fn fragments(a: &mut Asm) {
    a.same_page();
    FRAGMENTS.iter().for_each(|one| a.bytes([one.as_bytes()[0], codes(&one[1..])[0]]));
}

/// Prints code A in pen C at DE, and moves DE past it.
pub(crate) fn put(a: &mut Asm) {
    a.takes(A | C | DE).returns(DE).clobbers(A);
    a.forever(|a| {
        a.bound(1..=LONGEST as u32);
        a.or(A);
        a.jp_if(Plus, text::print_char);
        a.saving(HL, |a| {
            a.add(A, A);
            super::table::point_at(a, fragments);
            a.ld(A, [HL]);
            a.call(text::print_char);
            a.inc(L);
            a.ld(A, [HL]);
        });
    });
}

/// Prints the text at HL in pen C at DE. Returns HL just past its 0, and DE just past its image.
pub(crate) fn print(a: &mut Asm) {
    a.takes(C | DE | HL).returns(DE | HL).clobbers(A);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.or(A);
        a.ret_if(Zero);
        a.call(put);
    });
}
