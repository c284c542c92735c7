//! Sprite sheets: pictures that are a grid of frames.

use cpc464_spec::Colour;

use super::{Picture, PictureError};

/// A picture cut into frames of one size, with an animation to a row.
#[derive(Clone, Debug)]
pub struct SpriteSheet {
    rows: Vec<Vec<Picture>>,
}

impl SpriteSheet {
    /// Reads a PNG as [`Picture::from_png`] does, and cuts it into frames of this width and height.
    pub fn from_png(
        png: &[u8],
        palette: &[Colour],
        frame: (usize, usize),
    ) -> Result<Self, PictureError> {
        Self::new(&Picture::from_png(png, palette)?, frame, 0)
    }

    /// Cuts `picture` into frames of this width and height, with `gap` pixels between them and
    /// perhaps all round. They must fill it exactly.
    pub fn new(
        picture: &Picture,
        (width, height): (usize, usize),
        gap: usize,
    ) -> Result<Self, PictureError> {
        let size = (picture.width(), picture.height());
        let count = |length: usize, frame: usize, margin: usize| {
            let (room, pitch) = ((length + gap).checked_sub(2 * margin)?, frame + gap);
            (frame > 0 && room > 0 && room.is_multiple_of(pitch)).then(|| room / pitch)
        };
        let grid =
            |margin| Some((margin, count(size.0, width, margin)?, count(size.1, height, margin)?));
        let (margin, columns, rows) = (grid(0).or_else(|| grid(gap)))
            .ok_or(PictureError::NoGrid { size, frame: (width, height) })?;
        let frame = |x, y| {
            picture.crop(margin + x * (width + gap), margin + y * (height + gap), width, height)
        };
        let row = |y| {
            let mut frames: Vec<_> = (0..columns).map(|x| frame(x, y)).collect();
            while frames.pop_if(|last| last.is_clear()).is_some() {}
            frames
        };
        Ok(Self { rows: (0..rows).map(row).collect() })
    }

    /// The frames of a row, counted from 0, without the clear ones at its end. There are none past
    /// the last row.
    pub fn row(&self, row: usize) -> &[Picture] {
        self.rows.get(row).map_or(&[], Vec::as_slice)
    }

    /// The frames of every row, in reading order.
    pub fn frames(&self) -> Vec<Picture> {
        self.rows.concat()
    }
}
