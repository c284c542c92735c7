//! Which drawing shows each species in each pose, and the colours of each rank.

use cpc464_asm::cpc::Picture;
use cpc464_asm::prelude::*;

use crate::engine::art::{pen, sprites};
use crate::engine::maths::at_most;
use crate::engine::sprite;
use crate::engine::table::word_from;
use crate::level::{FLOORS_A_RANK, RANKS, species};

/// The poses, which are the columns of [`rows`]: at rest, mid-stride, winding up and attacking.
pub mod pose {
    #![allow(missing_docs)]
    pub const STANDING: u8 = 0;
    pub const STRIDING: u8 = 1;
    pub const TELL: u8 = 2;
    pub const BLOW: u8 = 3;
    pub const COUNT: u8 = 4;
}

/// The bit of a species' height that says that it has a row for each of up, right and down.
pub(super) const TURNS_BIT: u8 = 7;
/// The rows from the hero's row for right to the one that is a pixel further right.
pub(super) const SHIFTED: u8 = 2;

/// The species that change colour with their rank, and the pen of each at every rank.
pub const DYES: [(u8, [u8; RANKS as usize]); 3] = [
    (species::SKELETON, [pen::YELLOW, pen::BLUE, pen::PINK, pen::LIME]),
    (species::BAT, [pen::VIOLET, pen::ORANGE, pen::LIME, pen::BLUE]),
    (species::SLINGER, [pen::LIME, pen::VIOLET, pen::BLUE, pen::WHITE]),
];

ram! {
    /// The rank whose colours the images have.
    static DYED_RANK: u8;
}

type Row = [String; pose::COUNT as usize];

/// A species' rows. A bat has a second for hanging, a thief one for carrying a potion, and the
/// Reaper one for each quarter of him.
fn rows_of(species: u8) -> Vec<Row> {
    let name = species::NAMES[usize::from(species)];
    let row = |way: &str, poses: [&str; 4]| poses.map(|pose| format!("{name}{way}-{pose}"));
    let turning = |poses| ["-up", "-right", "-down"].map(|way| row(way, poses)).to_vec();
    let (full, no_blow) = (["0", "1", "tell", "blow"], ["0", "1", "tell", "1"]);
    match species {
        species::HERO => {
            [turning(["0", "1", "blow", "blow"]), vec![row("-right", ["0+", "1+", "blow", "blow"])]]
                .concat()
        }
        species::SKELETON => turning(full),
        species::BAT => vec![row("", full), row("", ["hanging"; 4])],
        species::SLINGER => turning(["0", "0", "tell", "0"]),
        species::RAM => turning(no_blow)
            .into_iter()
            .map(|[rest, stride, tell, _]| [rest, stride, tell, "ram-dazed".into()])
            .collect(),
        species::THIEF => vec![row("", no_blow), row("-laden", ["0", "1", "0", "1"])],
        species::REAPER => (0..4)
            .map(|part| row("", ["0", "0", "tell", "blow"]).map(|pose| format!("{pose}/{part}")))
            .collect(),
        species::OOZE => vec![row("", full)],
        species::WITCH => vec![row("", ["0", "0", "tell", "0"])],
        species::SHADE => vec![row("", ["0", "0", "tell", "blow"])],
        _ => vec![row("", no_blow)],
    }
}

fn all_species() -> impl Iterator<Item = u8> {
    0..species::NAMES.len() as u8
}

/// The picture of a frame: a drawing, one that is shifted (`+`), or a quarter of one (`/`).
fn picture(frame: &str) -> Picture {
    if let Some((name, part)) = frame.split_once('/') {
        let quarters = sprites::picture(name).cells(sprites::WIDTH, sprites::TALL.into());
        return quarters[part.parse::<usize>().expect("it is a digit")].clone();
    }
    let Some(name) = frame.strip_suffix('+') else { return sprites::picture(frame) };
    let plain = sprites::picture(name);
    let is_clear = (0..plain.height()).all(|y| plain.pen(sprites::WIDTH - 1, y).is_none());
    assert!(is_clear, "assets/actors.txt: the last column of {name} must be clear");
    plain.shifted(1)
}

/// The image of a frame.
pub fn image(frame: &str) -> Item {
    sprite::image(frame.replace('+', "_shifted").replace(['-', '/'], "_"), &picture(frame))
}

/// The lines in a frame.
pub(crate) fn height(frame: &str) -> u8 {
    picture(frame).height() as u8
}

/// The address of the image for each pose, row after row.
pub(super) fn rows(a: &mut Asm) {
    a.words(all_species().flat_map(rows_of).flatten().map(|frame| image(&frame)));
}

fn first_row(species: u8) -> usize {
    (0..species).map(|earlier| rows_of(earlier).len()).sum()
}

/// A word for each species: its first row, and its height with the [`TURNS_BIT`].
pub(super) fn builds(a: &mut Asm) {
    for species in all_species() {
        let rows = rows_of(species);
        let lines = height(&rows[0][0]);
        if let Some(odd) = rows.iter().flatten().find(|frame| height(frame) != lines) {
            a.fail(format!("assets/actors.txt: {odd} must be {lines} high"));
        }
        a.db(first_row(species));
        a.db(lines | u8::from(rows[0][0].contains("-up-")) << TURNS_BIT);
    }
}

/// For each of [`DYES`]: its first image's number, how many it has, their bytes, and its pens.
fn dyes(a: &mut Asm) {
    a.same_page();
    for (species, pens) in DYES {
        let frames = rows_of(species).concat();
        a.db(first_row(species) * usize::from(pose::COUNT));
        a.db(frames.len());
        a.db(usize::from(height(&frames[0])) * sprites::WIDTH / 2);
        a.bytes(pens.map(pen::solid));
    }
}

/// Gives the images the colours of the foes at depth A. That takes 30 ms, if they change.
pub fn dye(a: &mut Asm) {
    const RECORD: u16 = 3 + RANKS as u16;
    a.takes(A).clobbers(A | BC | DE | HL | IX | IY);
    a.ld(B, -1);
    a.dec(A);
    a.repeat_until(Carry, |a| {
        a.inc(B);
        a.sub(FLOORS_A_RANK);
    });
    a.ld(A, B);
    at_most(a, RANKS - 1);
    a.ld(HL, DYED_RANK);
    a.cp([HL]);
    a.ret_if(Zero);
    a.ld(C, [HL]);
    a.ld([HL], A);
    a.ld(B, A);
    a.ld(IX, dyes);
    a.times(IYH, DYES.len(), |a| {
        for (rank, pen) in [(Reg8::B, Reg8::E), (Reg8::C, Reg8::D)] {
            a.ld(A, IXL);
            a.add(A, rank);
            a.add(A, 3);
            a.ld(L, A);
            a.ld(H, high(dyes));
            a.ld(pen, [HL]);
        }
        a.ld(A, E);
        a.xor(D);
        a.ld(E, A);
        a.saving(BC, |a| {
            a.ld(C, [IX + 1]);
            a.count_down(C, |a| {
                a.ld(A, [IX + 0]);
                a.add(A, C);
                a.dec(A);
                word_from(a, rows);
                a.ld(B, [IX + 2]);
                a.call(repaint);
            });
        });
        a.ld(DE, RECORD);
        a.add(IX, DE);
    });
    a.ret();
}

/// In B bytes from HL, each pixel that is as in D is changed by the bits of E.
fn repaint(a: &mut Asm) {
    a.takes(B | DE | HL).clobbers(A | B | HL);
    a.count_down(B, |a| {
        for pixel in [pen::LEFT_PIXEL, pen::RIGHT_PIXEL] {
            a.ld(A, [HL]);
            a.xor(D);
            a.and(pixel);
            a.when(Zero, |a| {
                a.ld(A, E);
                a.and(pixel);
                a.xor([HL]);
                a.ld([HL], A);
            });
        }
        a.inc(HL);
    });
    a.ret();
}
