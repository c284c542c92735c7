//! The game plays itself, from the moves in `assets/demo.txt`, until they end or a key is pressed.

use cpc464_asm::prelude::*;

use crate::engine::asset::{Entry, NotationError, Sheet, asset};
use crate::engine::{input, screen};
use crate::rules::{discovery, run};

/// The letter of each control that a demo can hold, by its bit.
pub const LETTERS: &str = "URDLF";
/// It has the flasks of this kit.
pub const KIT: u8 = 3;
/// A move is a byte: its controls, and above them its frames less one.
const FRAMES_SHIFT: u8 = LETTERS.len() as u8;
const LONGEST_MOVE: usize = 1 << (8 - FRAMES_SHIFT);
/// No move holds every control.
const END: u8 = u8::MAX;

ram! {
    /// The move in hand, and the frames of it that are left.
    static MOVE: Addr;
    static FRAMES_LEFT: u8;
    /// The controls that it held in the last frame.
    static WAS_HELD: u8;
}

/// A run to show.
pub struct Demo {
    /// Its seed.
    pub seed: u16,
    /// The floor on which it starts.
    pub depth: u8,
    /// The controls that are held, and for how many frames.
    pub moves: Vec<(u8, usize)>,
}

impl Demo {
    /// The one in `assets/demo.txt`.
    pub fn recorded() -> Self {
        asset!("demo.txt").read(|text| {
            let mut demo = Self { seed: 1, depth: 1, moves: Vec::new() };
            for entry in Sheet::with_keywords(text, &["seed", "depth", "hold"])?.directives {
                demo.read(&entry)?;
            }
            Ok(demo)
        })
    }

    fn read(&mut self, entry: &Entry) -> Result<(), NotationError> {
        for word in &entry.words[1..] {
            let (letters, digits) =
                word.split_at(word.find(|one: char| one.is_ascii_digit()).unwrap_or(0));
            let number: u16 = digits
                .parse()
                .map_err(|_| entry.error(format!("{word:?} must end in a number")))?;
            match entry.words[0] {
                "seed" => self.seed = number,
                "depth" => self.depth = number as u8,
                _ => {
                    let bits = LETTERS
                        .chars()
                        .enumerate()
                        .map(|(bit, letter)| u8::from(letters.contains(letter)) << bit);
                    self.moves.push((bits.sum(), number.into()));
                }
            }
        }
        Ok(())
    }
}

fn moves(a: &mut Asm) {
    for (controls, frames) in Demo::recorded().moves {
        for start in (0..frames).step_by(LONGEST_MOVE) {
            a.db(controls | ((frames - start).min(LONGEST_MOVE) as u8 - 1) << FRAMES_SHIFT);
        }
    }
    a.db(END);
}

/// Starts its run.
pub(crate) fn begin(a: &mut Asm) {
    let Demo { seed, depth, .. } = Demo::recorded();
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(HL, addr(moves) - 1);
    a.ld([MOVE], HL);
    a.xor(A);
    a.ld([WAS_HELD], A);
    a.inc(A);
    a.ld([FRAMES_LEFT], A);
    a.ld([discovery::PAUSED], A);
    a.ld(HL, seed);
    a.ld(C, KIT);
    a.ld(A, depth);
    a.jp(run::begin_at);
}

/// Puts its controls in place of the player's, or else goes back to the title.
pub(super) fn steer(a: &mut Asm) {
    a.clobbers(A | B | DE | HL);
    a.ld(HL, [MOVE]);
    a.ld(A, [FRAMES_LEFT]);
    a.dec(A);
    a.when(Zero, |a| {
        a.inc(HL);
        a.ld([MOVE], HL);
        a.ld(A, [HL]);
        (FRAMES_SHIFT..8).for_each(|_| a.rlca());
        a.and(LONGEST_MOVE - 1);
        a.inc(A);
    });
    a.ld([FRAMES_LEFT], A);
    a.ld(A, [input::KEY_PRESSED]);
    a.cp(input::NO_KEY);
    a.ld(B, END);
    a.when(Zero, |a| a.ld(B, [HL]));
    a.ld(A, B);
    a.cp(END);
    a.when(Zero, |a| {
        a.xor(A);
        a.ld([discovery::PAUSED], A);
        a.ld(B, A);
        const { assert!(screen::TITLE == 0) };
        a.call(screen::go);
    });
    a.ld(A, B);
    a.and((1u8 << FRAMES_SHIFT) - 1);
    a.ld([input::HELD], A);
    a.ld(HL, WAS_HELD);
    a.ld(B, A);
    a.xor([HL]);
    a.and(B);
    a.ld([HL], B);
    a.ld([input::PRESSED], A);
    a.ret();
}
