//! Each kind of level's tiles, its colours, and the rules that choose a tile for a cell.

use cpc464_asm::cpc::blit::TILE_SIZE;
use cpc464_asm::cpc::video::PENS;
use cpc464_asm::cpc::{Picture, zx0};
use cpc464_asm::prelude::*;

use super::pen::{self, Inks};
use super::tile;
use crate::engine::asset::{Asset, Entry, NotationError, Sheet, asset};

use crate::engine::table::{point_at, word_from};
use crate::engine::video;

/// How many tiles each arrangement of walls chooses among.
pub const VARIANTS: usize = 8;

/// A cell and its four neighbours, a bit each.
const ARRANGEMENTS: usize = 32;

/// The kinds of level, by number.
const NAMES: [&str; 4] = ["cave", "mine", "lair", "ruins"];
const KINDS: u8 = NAMES.len() as u8;

/// By kind of level: its sheet, and how many regions it has.
const SHEETS: [(Asset, u8); KINDS as usize] = [
    (asset!("scenery/cave.txt"), 1),
    (asset!("scenery/mine.txt"), 1),
    (asset!("scenery/lair.txt"), 1),
    (asset!("scenery/ruins.txt"), 4),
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
    /// The tiles below [`tile::MIST`]: floors and walls, black for any that are unused, and the
    /// landmark.
    pub terrain: Vec<Picture>,
    /// The tiles that suit each arrangement of walls, whose bits from 4 down to 0 are set for a
    /// wall here, to the north, east, south and west.
    pub rules: [[u8; VARIANTS]; ARRANGEMENTS],
    /// Pens 1 to 5, for each region.
    pub inks: Vec<Inks>,
}

impl Scenery {
    /// The scenery of one kind of level.
    pub fn of(kind: u8) -> Self {
        let (asset, regions) = SHEETS[usize::from(kind)];
        asset.read(|text| Self::parse(text, regions.into()))
    }

    fn parse(text: &str, regions: usize) -> Result<Self, NotationError> {
        const SIDE: usize = tile::PIXELS as usize;
        let sheet = Sheet::with_keywords(text, &["inks", "rule"])?;
        let (mut inks, mut rules) = (Vec::new(), Vec::new());
        for entry in &sheet.directives {
            match entry.words[0] {
                "inks" => inks.push(read_inks(entry)?),
                _ => rules.push(Rule::read(entry, &sheet)?),
            }
        }
        if inks.len() != regions {
            return Err(sheet.error(format!("{} lines give inks, not {regions}", inks.len())));
        }
        let quarters = sheet.drawing("landmark")?.picture(2 * SIDE, 2 * SIDE)?.cells(SIDE, SIDE);
        let plain = sheet.drawings.split_last().filter(|(last, plain)| {
            last.name == "landmark" && plain.len() <= tile::LANDMARK.into()
        });
        let Some((_, plain)) = plain else {
            return Err(sheet.error(format!(
                "up to {} tiles come first, and then the landmark",
                tile::LANDMARK
            )));
        };
        let mut choices = [[0; VARIANTS]; ARRANGEMENTS];
        for (walls, tiles) in choices.iter_mut().enumerate() {
            *tiles = choose(&rules, walls).map_err(|problem| sheet.error(problem))?;
        }
        let mut terrain = plain.iter().map(tile::read).collect::<Result<Vec<_>, _>>()?;
        terrain
            .resize(tile::LANDMARK.into(), Picture::from_fn(SIDE, SIDE, |_, _| Some(pen::BLACK)));
        Ok(Self {
            terrain: terrain.iter().chain(&quarters).map(on_floor).collect(),
            rules: choices.map(|tiles| tiles.map(|drawing| drawing as u8)),
            inks,
        })
    }

    /// Any tile, terrain or object, with no transparent pixels.
    pub fn tile(&self, number: u8) -> Picture {
        let terrain = self.terrain.get(usize::from(number)).cloned();
        terrain.unwrap_or_else(|| on_floor(&tile::object(number)))
    }

    /// All sixteen colours in one of its regions.
    pub fn palette(&self, region: u8) -> [Colour; PENS] {
        pen::palette(self.inks[usize::from(region)])
    }
}

/// A line of a sheet that gives the tiles for some arrangements of walls.
struct Rule {
    /// For the cell and each neighbour: `#`, `.` or `?`.
    pattern: String,
    /// The places in the sheet of its drawings, repeated to fill the variants.
    drawings: [usize; VARIANTS],
}

impl Rule {
    fn read(entry: &Entry, sheet: &Sheet) -> Result<Self, NotationError> {
        let is_pattern = |word: &str, length| {
            word.len() == length && word.chars().all(|one| "#.?".contains(one))
        };
        let (pattern, names) = match &entry.words[1..] {
            [here, around, names @ ..] if is_pattern(here, 1) && is_pattern(around, 4) => {
                (format!("{here}{around}"), names)
            }
            _ => return Err(entry.error("a rule begins like `rule # #.?#`".into())),
        };
        if !(1..=VARIANTS).contains(&names.len()) {
            return Err(entry.error(format!("a rule names from 1 to {VARIANTS} tiles")));
        }
        let mut drawings = [0; VARIANTS];
        for (place, name) in drawings.iter_mut().zip(names.iter().cycle()) {
            let found = sheet.drawings.iter().position(|drawing| drawing.name == *name);
            *place = found.ok_or_else(|| entry.error(format!("no tile is called {name:?}")))?;
        }
        Ok(Self { pattern, drawings })
    }
}

/// The drawings that the first matching rule gives an arrangement.
fn choose(rules: &[Rule], walls: usize) -> Result<[usize; VARIANTS], String> {
    let cells: String = (0..5).rev().map(|bit| ['.', '#'][walls >> bit & 1]).collect();
    let matches = |rule: &&Rule| {
        rule.pattern.chars().zip(cells.chars()).all(|(wanted, cell)| [cell, '?'].contains(&wanted))
    };
    let found = rules.iter().find(matches).map(|rule| rule.drawings);
    found.ok_or_else(|| format!("no rule matches {} {}", &cells[..1], &cells[1..]))
}

fn read_inks(entry: &Entry) -> Result<Inks, NotationError> {
    let colour = |name: &&str| {
        let is_named = |colour: &Colour| format!("{colour:?}").eq_ignore_ascii_case(name);
        Colour::ALL.into_iter().find(is_named).ok_or(format!("no colour is called {name:?}"))
    };
    let colours: Result<Vec<_>, _> = entry.words[1..].iter().map(colour).collect();
    let inks = colours.and_then(|all| match all[..] {
        [floor, dark, light] => Ok([floor, Colour::PastelCyan, dark, light, Colour::BrightYellow]),
        _ => Err("expected three inks".into()),
    });
    inks.map_err(|problem| entry.error(problem))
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
    for (kind, name) in (0..).zip(NAMES) {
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
    word_from(a, sceneries);
    a.ld(DE, TILE_RULES);
    a.call(zx0::unpack);
    a.ld(DE, TILES);
    a.call(zx0::unpack);
    a.ld(HL, packed_objects);
    a.ld(DE, TILES.element(tile::MIST.into()));
    a.jp(zx0::unpack);
}

/// The inks of the cave, the mine, the lair and then each region of the ruins.
fn all_inks(a: &mut Asm) {
    a.same_page();
    for inks in (0..KINDS).flat_map(|kind| Scenery::of(kind).inks) {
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
    point_at(a, all_inks);
    a.ret();
}

/// Pens 1 to 5 for tiles and sprites on a black page.
pub(crate) fn black_inks(a: &mut Asm) {
    a.bytes([Colour::Black.firmware(); 5]);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// What is said of the cave's sheet once `from` has become `to`.
    fn mistake(from: &str, to: &str) -> Option<String> {
        let text = SHEETS[0].0.text;
        assert!(text.contains(from), "the cave has no {from:?}");
        Scenery::parse(&text.replacen(from, to, 1), 1).err().map(|error| error.problem)
    }

    #[test]
    fn a_byte_order_mark_does_not_hide_the_inks() {
        assert_eq!(mistake("inks Blue", "\u{FEFF}inks blue"), None);
    }

    #[test]
    fn mistakes_are_named() {
        let pattern = "a rule begins like `rule # #.?#`";
        for (from, to, problem) in [
            ("rule", "rul", "indent a row, or begin with one of : ; inks rule, not \"rul\""),
            ("inks", "; inks", "0 lines give inks, not 1"),
            ("inks", "inks Red", "expected three inks"),
            ("inks Blue", "inks Bleu", "no colour is called \"Bleu\""),
            ("rule . ????", "rule . ???", pattern),
            ("rule . ????", "rule . ???x", pattern),
            ("rule . ????", "rule . ???? bare", "a rule names from 1 to 8 tiles"),
            (".... boulder", ".... bolder", "no tile is called \"bolder\""),
            ("rule # ....", "; rule # ....", "no rule matches # ...."),
            ("  ........ ", "  ......... ", "bare: row 1 has 9 pixels, not 8"),
        ] {
            assert_eq!(mistake(from, to).as_deref(), Some(problem));
        }
    }
}
