//! Comparing what the monitor shows with a picture made in Rust from the game's tiles and sprites.

use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use antidote::engine::art::{TILES, pen};
use antidote::engine::sprite::{self, Page, SPRITES, Sprite};
use antidote::engine::{video, view};
use cpc464_asm::prelude::Mode;
use cpc464_harness::{Colour, Picture, Result};

use crate::stage::{Game, PROGRAM};

const SIDE: usize = view::PIXELS as usize;

/// The artwork for the image at each address.
static PICTURES: LazyLock<HashMap<usize, cpc464_asm::cpc::Picture>> = LazyLock::new(|| {
    let address = |name: &str| PROGRAM.address(name).expect("it is linked").0.into();
    antidote::rules::images::frames()
        .into_iter()
        .map(|(name, picture)| (address(&name), picture))
        .collect()
});

/// The pen of each pixel of the play area, and how many sprites are among them.
pub struct Intended {
    pens: Vec<u8>,
    pub sprites: usize,
}

fn pens_of(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|&byte| [0, 1].map(|pixel| Mode::Zero.pen(byte, pixel))).collect()
}

impl Intended {
    /// The view's tiles with every sprite on them whole, as things stand.
    pub fn of(game: &Game) -> Result<Self> {
        let (cells, tiles) = (game.bytes(view::CELLS)?, pens_of(&game.bytes(TILES)?));
        let corner = usize::from(game.word(view::CORNER)?);
        let mut pens: Vec<_> = (0..SIDE * SIDE)
            .map(|pixel| {
                let (x, y) = (pixel % SIDE, pixel / SIDE);
                let tile = cells[(corner + y / 8 * 20 + x / 8) % cells.len()];
                tiles[usize::from(tile) * 64 + y % 8 * 8 + x % 8]
            })
            .collect();
        let page = game.bytes(SPRITES)?;
        let mut sprites = 0;
        for &start in &page[Page::ORDER.into()..][..usize::from(sprite::COUNT) + 2] {
            let field = |offset: u16| usize::from(page[usize::from(start) + usize::from(offset)]);
            let (flashes, height) =
                (field(Sprite::HEIGHT) >> sprite::FLASH == 1, field(Sprite::HEIGHT) % 128);
            let address = field(Sprite::IMAGE) + 256 * field(Sprite::IMAGE + 1);
            let Some(picture) = PICTURES.get(&address).filter(|_| height > 0) else { continue };
            sprites += 1;
            assert_eq!(picture.height(), height);
            for (across, down) in (0..8 * height).map(|pixel| (pixel % 8, pixel / 8)) {
                let (x, y) = (2 * field(Sprite::X) + across, field(Sprite::TOP) + down);
                assert!(x < SIDE && y < SIDE, "a sprite is cut off at {x}, {y}");
                if let Some(pen) = picture.pen(across, down).filter(|&pen| pen != pen::FLOOR) {
                    pens[y * SIDE + x] = if flashes { pen::WHITE } else { pen };
                }
            }
        }
        Ok(Self { pens, sprites })
    }

    /// Panics unless the last whole frame shows exactly this.
    pub fn assert_shown(&self, game: &Game, when: &str) -> Result {
        let (palette, shown) = (game.bytes(video::PALETTE)?, game.play_area());
        let colour = |x, y| Colour::ALL[usize::from(palette[usize::from(self.pens[y * SIDE + x])])];
        let intended = Picture::from_fn(SIDE, SIDE, |x, y| colour(x, y).rgb());
        if let Some(difference) = intended.difference(&shown) {
            panic!("{when}: {difference}");
        }
        Ok(())
    }
}

/// Checks that each of `frames` frames shows just what was drawn for it, so that no actor is torn,
/// missing or leaves a trace. `each` is called before each is drawn. Gives each one's sprites.
pub fn watch(
    game: &mut Game,
    frames: u32,
    mut each: impl FnMut(&mut Game, u32),
) -> Result<Vec<usize>> {
    let mut drawn = VecDeque::new();
    let mut sprites = Vec::new();
    for frame in 0..frames + 2 {
        game.run_to(sprite::draw_all)?;
        each(game, frame);
        drawn.push_back(Intended::of(game)?);
        // Drawing starts in one frame, for the next, which is whole during the one after.
        if frame >= 2 {
            let intended = drawn.pop_front().expect("three frames are kept");
            intended.assert_shown(game, &format!("frame {frame}"))?;
            sprites.push(intended.sprites);
        }
    }
    Ok(sprites)
}
