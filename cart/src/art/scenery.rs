//! Each kind of level's tiles, its colours, and the rules that choose a tile for a cell.

use std::cmp::Reverse;

use cpc464_asm::cpc::blit::TILE_SIZE;
use cpc464_asm::cpc::{Picture, zx0};
use cpc464_asm::prelude::*;

use super::pen::{self, Inks};
use super::sheet::Sheet;
use super::tile;
use crate::video;

/// How many tiles each arrangement of walls chooses among.
pub const VARIANTS: usize = 8;

/// A cell and its four neighbours, a bit each.
const ARRANGEMENTS: usize = 32;
const HERE_IS_WALL: usize = 0b10000;

/// By kind of level.
const SHEETS: [&str; 3] = [
    include_str!("../../assets/scenery/cave.txt"),
    include_str!("../../assets/scenery/mine.txt"),
    include_str!("../../assets/scenery/ruins.txt"),
];

ram! {
    /// This level's tiles. The menus unpack their pictures here, so a run must load it again.
    pub static TILES: [[u8; TILE_SIZE]; tile::COUNT as usize] where aligned(256);
    /// This level's [`Scenery::rules`].
    pub static TILE_RULES: [[u8; VARIANTS]; ARRANGEMENTS] where aligned(256);
}

/// The look of one kind of level.
#[derive(Clone, Debug)]
pub struct Scenery {
    /// The tiles below [`tile::OBJECTS`], commonest first.
    pub terrain: Vec<Picture>,
    /// The tiles that suit each arrangement of walls, whose bits from 4 down to 0 are set for a
    /// wall here, to the north, east, south and west.
    pub rules: [[u8; VARIANTS]; ARRANGEMENTS],
    /// Pens 1 to 5, for each region.
    pub inks: Vec<Inks>,
}

impl Scenery {
    /// The scenery of caves (0), mines (1) or ruins (2).
    pub fn of(kind: u8) -> Self {
        let sheet = Sheet::parse(SHEETS[usize::from(kind)]);
        let choices: [_; ARRANGEMENTS] = std::array::from_fn(|walls| choose(&sheet, walls));
        let frequency = |name: &str| -> usize {
            let uses = |walls: usize| choices[walls].iter().filter(|&&one| one == name).count();
            (0..ARRANGEMENTS).map(|walls| uses(walls) * commonness(walls)).sum()
        };
        let mut names: Vec<_> = sheet.drawings.iter().map(|(name, _)| *name).collect();
        names.sort_by_key(|name| Reverse(frequency(name)));
        assert!(names.len() <= tile::OBJECTS.into(), "scenery {kind} has too many tiles");
        let number = |name| {
            let found = names.iter().position(|&other| other == name);
            found.unwrap_or_else(|| panic!("a rule of scenery {kind} names no tile: {name}")) as u8
        };
        let inks = sheet.directives.iter().filter(|words| words[0] == "inks");
        Self {
            terrain: names.iter().map(|name| on_floor(&sheet.picture(name))).collect(),
            rules: choices.map(|names| names.map(number)),
            inks: inks.map(|words| std::array::from_fn(|pen| colour(words[pen + 1]))).collect(),
        }
    }

    /// Any tile, terrain or object, with no transparent pixels.
    pub fn tile(&self, number: u8) -> Picture {
        let terrain = self.terrain.get(usize::from(number)).cloned();
        terrain.unwrap_or_else(|| on_floor(&tile::object(number)))
    }

    /// All sixteen colours in one of its regions.
    pub fn palette(&self, region: u8) -> [Colour; 16] {
        pen::palette(self.inks[usize::from(region)])
    }
}

/// The names that the first matching rule gives an arrangement, repeated to fill the variants.
fn choose(sheet: &Sheet, walls: usize) -> [&'static str; VARIANTS] {
    let cells: String = (0..5).rev().map(|bit| ['.', '#'][walls >> bit & 1]).collect();
    let names = sheet.directives.iter().find_map(|words| match &words[..] {
        ["rule", here, around, names @ ..] => {
            let mut pairs = here.chars().chain(around.chars()).zip(cells.chars());
            pairs.all(|(wanted, cell)| wanted == '?' || wanted == cell).then_some(names)
        }
        _ => None,
    });
    let names = names.unwrap_or_else(|| panic!("no rule matches {cells}"));
    std::array::from_fn(|variant| names[variant % names.len()])
}

/// Roughly how many cells of a view have an arrangement: most are like all their neighbours.
fn commonness(walls: usize) -> usize {
    let unlike = if walls & HERE_IS_WALL == 0 { walls } else { !walls } & !HERE_IS_WALL;
    [120, 12, 4, 1, 1][(unlike % HERE_IS_WALL).count_ones() as usize]
}

fn colour(name: &str) -> Colour {
    let found = Colour::ALL.into_iter().find(|colour| format!("{colour:?}") == name);
    found.unwrap_or_else(|| panic!("no colour is called {name}"))
}

fn on_floor(picture: &Picture) -> Picture {
    picture.map(|pen| pen.or(Some(pen::FLOOR)))
}

fn pack_tiles(tiles: &[Picture]) -> Vec<u8> {
    let bytes = tiles.iter().flat_map(|tile| on_floor(tile).bytes(Mode::Zero));
    zx0::pack(&bytes.collect::<Vec<_>>())
}

/// The address of each kind's packed rules, which its packed terrain follows.
fn sceneries(a: &mut Asm) {
    for (kind, name) in (0..).zip(["cave", "mine", "ruins"]) {
        a.dw(generated(format!("{name}_scenery"), move |a| {
            let scenery = Scenery::of(kind);
            a.bytes(zx0::pack(scenery.rules.as_flattened()));
            a.bytes(pack_tiles(&scenery.terrain));
        }));
    }
}

fn packed_objects(a: &mut Asm) {
    a.bytes(pack_tiles(&tile::objects()));
}

/// Fills [`TILES`] and [`TILE_RULES`] for kind A.
pub fn load_scenery(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL | IX);
    a.ld(HL, sceneries);
    a.call(crate::table::word_at);
    a.ld(DE, TILE_RULES);
    a.call(zx0::unpack);
    a.ld(DE, TILES);
    a.call(zx0::unpack);
    a.ld(HL, packed_objects);
    a.ld(DE, TILES.element(tile::OBJECTS.into()));
    a.jp(zx0::unpack);
}

/// The inks of the cave, the mine and then each region of the ruins.
fn all_inks(a: &mut Asm) {
    a.same_page();
    for inks in (0..3).flat_map(|kind| Scenery::of(kind).inks) {
        a.bytes(inks.map(Colour::firmware));
    }
}

/// Returns in HL the firmware numbers of pens 1 to 5 for kind A and region C, which is 0 outside
/// the ruins.
pub fn scenery_inks(a: &mut Asm) {
    a.takes(A | C).returns(HL).clobbers(A);
    a.add(A, C);
    a.ld(L, A);
    a.add(A, A);
    a.add(A, A);
    a.add(A, L);
    a.add(A, low(all_inks));
    a.ld(L, A);
    a.ld(H, high(all_inks));
    a.ret();
}

fn fixed_inks(a: &mut Asm) {
    a.bytes(&pen::palette([Colour::Black; 5]).map(Colour::firmware)[pen::RED.into()..]);
}

/// Fills [`video::PALETTE`], taking pens 1 to 5 from HL.
pub fn use_inks(a: &mut Asm) {
    a.takes(HL).clobbers(BC | DE | HL);
    a.ld(DE, video::PALETTE + pen::FLOOR);
    a.ld(BC, size_of::<Inks>());
    a.ldir();
    a.ld(HL, fixed_inks);
    a.ld(C, bytes_in(fixed_inks));
    a.ldir();
    a.ret();
}
