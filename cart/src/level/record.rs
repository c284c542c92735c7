//! All of a level but its walls: what kind it is, and the things in it.

use std::ops::Add;

use cpc464_asm::prelude::*;

use super::sectors::sector;
use crate::engine::maths::scale;

/// The values of [`Level::KIND`].
pub mod kind {
    /// 60 by 60 cells, from a cellular automaton.
    pub const CAVE: u8 = 0;
    /// Twelve chambers on a grid of 7 by 7 sectors.
    pub const MINE: u8 = 1;
    /// Four regions of rooms, with keys and locks, on a grid of 8 by 8 sectors.
    pub const RUINS: u8 = 2;
    /// What each is called.
    pub const NAMES: [&str; 3] = ["cave", "mine", "ruins"];
}

/// How many kinds of level there are.
pub const KINDS: u8 = kind::NAMES.len() as u8;
/// The ranks of enemy. Each makes one as strong as a level of depth does.
pub const RANKS: u8 = 4;

/// The values of [`Thing::KIND`], with what [`Thing::ARG`] means for each.
pub mod thing {
    /// A free place in the list.
    pub const NONE: u8 = 0;
    /// The way down.
    pub const STAIRS: u8 = 1;
    /// One of the three parts of the cure.
    pub const POTION: u8 = 2;
    /// A piece of armour.
    pub const ARMOUR: u8 = 3;
    /// One of [`bonus`](super::bonus).
    pub const BONUS: u8 = 4;
    /// Key 0 to 3.
    pub const KEY: u8 = 5;
    /// A door that wants key 0 to 3. Its cell is a wall until it is opened.
    pub const LOCK: u8 = 6;
    /// A secret passage. Its cell is a wall until it is found.
    pub const SECRET: u8 = 7;
    /// A body: 0 the hero's, 1 a skeleton's, 2 a bat's, 3 a slinger's.
    pub const CORPSE: u8 = 8;
    /// A skeleton of rank 0 to 3. This kind and those after it are the enemies.
    pub const SKELETON: u8 = 9;
    /// A bat of rank 0 to 3.
    pub const BAT: u8 = 10;
    /// A slinger of rank 0 to 3.
    pub const SLINGER: u8 = 11;
    /// How many kinds there are.
    pub const KINDS: u8 = 12;
}

/// The values of [`Thing::ARG`] for a bonus.
pub mod bonus {
    /// The first of the four colours of flask.
    pub const FLASK: u8 = 0;
    /// More health.
    pub const HEART: u8 = FLASK + crate::engine::art::pen::DYES.len() as u8;
    /// More damage.
    pub const SWORD: u8 = HEART + 1;
    /// More score.
    pub const GOLD: u8 = SWORD + 1;
}

/// The list's length, which makes it one page.
pub const MAX_THINGS: usize = 64;

record! {
    /// Something that stands on one cell.
    pub struct Thing { KIND: u8, X: u8, Y: u8, ARG: u8 }

    /// A level. The things fill its first page, and the sectors start its second.
    pub struct Level {
        THINGS: [Thing; MAX_THINGS],
        /// See [`sector`].
        SECTORS: [u8; (sector::GRID * sector::ROW) as usize],
        /// The places in use. The others hold [`thing::NONE`].
        THING_COUNT: u8,
        /// One of [`kind`].
        KIND: u8,
        DEPTH: u8,
        /// Its width and height in cells.
        SIDE: u8,
        /// The hero's first cell: x, then y.
        START: u16,
    }
}

impl Thing {
    /// In place: loads DE with the cell of the thing that `index`, IX or IY, points at.
    #[track_caller]
    pub(crate) fn load_cell(a: &mut Asm, index: impl Add<u16, Output = Indexed> + Copy) {
        a.load_pair(DE, [index + Self::X]);
    }
}

ram! {
    /// The level in play.
    pub static LEVEL: Level where aligned(256);
    /// The level that is being built.
    pub(super) static NEXT: Level where aligned(256);
}

/// Adds a thing of kind B and argument C to the next level, on cell DE, unless the list is full.
pub(super) fn add_thing(a: &mut Asm) {
    a.takes(BC | DE).clobbers(A | HL);
    a.ld(HL, NEXT + Level::THING_COUNT);
    a.ld(A, [HL]);
    scale(a, Thing::SIZE);
    a.ret_if(Carry);
    a.inc([HL]);
    a.ld(H, high(NEXT + Level::THINGS));
    a.ld(L, A);
    a.ld([HL], B);
    for field in [Reg8::E, Reg8::D, Reg8::C] {
        a.inc(L);
        a.ld([HL], field);
    }
    a.ret();
}
