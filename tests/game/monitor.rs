//! Comparing what the monitor shows with a picture made in Rust from the game's tiles and sprites.

use std::collections::VecDeque;

use antidote::engine::art::{TILES, pen};
use antidote::engine::sprite::{self, Page, SPRITES, Sprite};
use antidote::engine::{video, view};
use cpc464_asm::prelude::Mode;
use cpc464_harness::{Colour, Picture, Result};

use crate::stage::Game;

const SIDE: usize = view::PIXELS as usize;
/// A tile that has changed may wait this long in the queue to be repainted.
const REPAINT_FRAMES: u32 = 20;

/// The pen of each pixel of the play area, and how many sprites are among them.
pub struct Intended {
    /// None where either of two tiles may show.
    pens: Vec<Option<u8>>,
    palette: Vec<u8>,
    pub sprites: usize,
}

fn pens_of(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|&byte| [0, 1].map(|pixel| Mode::Zero.pen(byte, pixel))).collect()
}

impl Intended {
    /// The view's tiles with every sprite on them whole, as things stand.
    pub fn of(game: &Game) -> Result<Self> {
        Self::but_for(game, |_| false)
    }

    fn but_for(game: &Game, is_changing: impl Fn(usize) -> bool) -> Result<Self> {
        let (cells, tiles) = (game.bytes(view::CELLS)?, pens_of(&game.bytes(TILES)?));
        let corner = usize::from(game.word(view::CORNER)?);
        let mut pens: Vec<_> = (0..SIDE * SIDE)
            .map(|pixel| {
                let (x, y) = (pixel % SIDE, pixel / SIDE);
                let place = (corner + y / 8 * 20 + x / 8) % cells.len();
                (!is_changing(place))
                    .then(|| tiles[usize::from(cells[place]) * 64 + y % 8 * 8 + x % 8])
            })
            .collect();
        let page = game.bytes(SPRITES)?;
        let mut sprites = 0;
        for &start in &page[Page::ORDER.into()..][..usize::from(sprite::COUNT) + 2] {
            let field = |offset: u16| page[usize::from(start) + usize::from(offset)];
            let [flashes, is_mirrored] =
                [sprite::FLASH, sprite::MIRRORED].map(|bit| field(Sprite::HEIGHT) >> bit & 1 == 1);
            let height = usize::from(field(Sprite::HEIGHT) & sprite::LINES);
            if height == 0 {
                continue;
            }
            sprites += 1;
            let image = game.read(
                u16::from_le_bytes([field(Sprite::IMAGE), field(Sprite::IMAGE + 1)]),
                4 * height,
            )?;
            for (pixel, code) in pens_of(&image).into_iter().enumerate() {
                let across = if is_mirrored { 7 - pixel % 8 } else { pixel % 8 };
                let (x, y) = (
                    2 * usize::from(field(Sprite::X)) + across,
                    usize::from(field(Sprite::TOP)) + pixel / 8,
                );
                assert!(x < SIDE && y < SIDE, "a sprite is cut off at {x}, {y}");
                pens[y * SIDE + x] = match code {
                    0 => continue,
                    _ if flashes => Some(pen::WHITE),
                    pen::FLOOR => Some(pen::BLACK),
                    pen => Some(pen),
                };
            }
        }
        Ok(Self { pens, sprites, palette: game.bytes(video::PALETTE)? })
    }

    /// Panics unless the last whole frame shows exactly this.
    pub fn assert_shown(&self, game: &Game, when: &str) -> Result {
        let shown = game.play_area();
        let colour = |pen: u8| Colour::ALL[usize::from(self.palette[usize::from(pen)])].rgb();
        let intended = Picture::from_fn(SIDE, SIDE, |x, y| {
            self.pens[y * SIDE + x].map_or_else(|| shown.pixel(x, y), colour)
        });
        if let Some(difference) = intended.difference(&shown) {
            panic!("{when}: {difference}");
        }
        Ok(())
    }
}

/// Follows consecutive frames of one view.
#[derive(Default)]
pub struct Watch {
    frame: u32,
    /// Each place's tile, and the frame until which the last may still show.
    cells: Vec<(u8, u32)>,
    drawn: VecDeque<Intended>,
}

impl Watch {
    /// Notes a frame that is about to be drawn, and checks the last that has been shown whole.
    /// Gives that one's sprites.
    pub fn frame(&mut self, game: &Game, when: &str) -> Result<Option<usize>> {
        self.frame += 1;
        let now = game.bytes(view::CELLS)?;
        self.cells.extend(now[self.cells.len()..].iter().map(|&tile| (tile, 0)));
        for (cell, tile) in self.cells.iter_mut().zip(now).filter(|(cell, tile)| cell.0 != *tile) {
            *cell = (tile, self.frame + REPAINT_FRAMES);
        }
        self.drawn.push_back(Intended::but_for(game, |place| self.cells[place].1 > self.frame)?);
        // Drawing starts in one frame, for the next, which is whole during the one after.
        if self.drawn.len() <= 2 {
            return Ok(None);
        }
        let intended = self.drawn.pop_front().expect("three frames are kept");
        // A new region brings new colours.
        if self.drawn.iter().any(|later| later.palette != intended.palette) {
            return Ok(None);
        }
        intended.assert_shown(game, when)?;
        Ok(Some(intended.sprites))
    }
}

/// Checks that each of `frames` frames shows just what was drawn for it, so that no actor is torn,
/// missing or leaves a trace. `each` is called before each is drawn. Gives each one's sprites.
pub fn watch(
    game: &mut Game,
    frames: u32,
    mut each: impl FnMut(&mut Game, u32),
) -> Result<Vec<usize>> {
    let (mut watch, mut sprites) = (Watch::default(), Vec::new());
    for frame in 0..frames + 2 {
        game.run_to(sprite::draw_all)?;
        each(game, frame);
        sprites.extend(watch.frame(game, &format!("frame {frame}"))?);
    }
    assert_eq!(sprites.len(), frames as usize, "the palette must be steady");
    Ok(sprites)
}
