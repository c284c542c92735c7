//! Pictures as pens: read from PNG or text, cut up, and packed into screen bytes.

use std::io::Cursor;

use cpc464_spec::{Colour, Mode};
use png::Transformations;

use super::video::{BYTES_PER_LINE, LINES, SCREEN, SCREEN_SIZE, screen_address};
use crate::error::debug_as_display;

/// The longest side of a picture, far above any sheet of CPC graphics.
const LONGEST_SIDE: u32 = 4096;

/// Pixels that are each a pen, or `None` where transparent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    width: usize,
    height: usize,
    pens: Vec<Option<u8>>,
}

/// Why a picture cannot be read. Pixels are counted from 0, and text from 1.
#[derive(thiserror::Error)]
#[allow(missing_docs)]
pub enum PictureError {
    /// The file is not a PNG, or is damaged.
    #[error("cannot read the PNG: {0}")]
    Png(#[from] png::DecodingError),
    /// It is past the limit of size.
    #[error("the PNG is {width}×{height}; the limit is {LONGEST_SIDE} a side")]
    TooLarge { width: u32, height: u32 },
    /// A pixel is none of the 27 colours.
    #[error(
        "pixel {x},{y} is #{rgb:06X}, which is no CPC colour: each of red, green and blue must be 00, 80 or FF"
    )]
    NotCpcColour { x: usize, y: usize, rgb: u32 },
    /// A pixel's colour has no pen.
    #[error("pixel {x},{y} is #{rgb:06X} ({colour:?}), which is not in the palette")]
    NotInPalette { x: usize, y: usize, rgb: u32, colour: Colour },
    /// A sheet is not a whole number of frames.
    #[error("the sheet is {}×{}, which frames of {}×{} do not fill", size.0, size.1, frame.0, frame.1)]
    NoGrid { size: (usize, usize), frame: (usize, usize) },
    /// A grid holds something that is not a pixel.
    #[error("row {row} has {character:?}: a pixel is a pen from 0 to F, or . for transparent")]
    NotPen { row: usize, character: char },
    /// A grid's rows differ in length.
    #[error("row {row} has {length} pixels, but the first has {width}")]
    Ragged { row: usize, length: usize, width: usize },
}

debug_as_display!(PictureError);

impl Picture {
    /// The picture whose pixel at x, y is `pen(x, y)`.
    pub fn from_fn(width: usize, height: usize, pen: impl Fn(usize, usize) -> Option<u8>) -> Self {
        let pens = (0..width * height).map(|index| pen(index % width, index / width)).collect();
        Self { width, height, pens }
    }

    /// Reads a PNG of one pixel to a CPC pixel. Each colour becomes its first pen in `palette`, and
    /// a pixel that is more than half transparent is transparent.
    pub fn from_png(png: &[u8], palette: &[Colour]) -> Result<Self, PictureError> {
        Self::from_keyed_png(png, palette, None)
    }

    /// As [`from_png`](Self::from_png), with the red, green and blue of `key` transparent too.
    pub fn from_keyed_png(
        png: &[u8],
        palette: &[Colour],
        key: Option<[u8; 3]>,
    ) -> Result<Self, PictureError> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        if width.max(height) > LONGEST_SIDE {
            return Err(PictureError::TooLarge { width, height });
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let colour_type = reader.next_frame(&mut samples)?.color_type;
        let (width, height) = (width as usize, height as usize);
        let pen = |(index, pixel): (usize, &[u8])| {
            let rgb =
                if let [red, green, blue, _] = *pixel { [red, green, blue] } else { [pixel[0]; 3] };
            let is_clear = pixel[pixel.len() - 1] < 0x80 || Some(rgb) == key;
            if is_clear { Ok(None) } else { find_pen(rgb, palette, index % width, index / width) }
        };
        let pixels = samples.chunks(colour_type.samples()).take(width * height);
        Ok(Self { width, height, pens: pixels.enumerate().map(pen).collect::<Result<_, _>>()? })
    }

    /// Reads rows of pixels, each a hexadecimal pen or `.` for transparent. Spaces and empty lines
    /// are ignored.
    pub fn from_grid(text: &str) -> Result<Self, PictureError> {
        let (mut width, mut height, mut pens) = (0, 0, Vec::new());
        let lines = text.trim_start_matches('\u{FEFF}').split(['\r', '\n']);
        for line in lines.filter(|line| !line.trim().is_empty()) {
            height += 1;
            for character in line.chars().filter(|character| !character.is_whitespace()) {
                pens.push(match character.to_digit(16) {
                    None if character != '.' => {
                        return Err(PictureError::NotPen { row: height, character });
                    }
                    pen => pen.map(|pen| pen as u8),
                });
            }
            if height == 1 {
                width = pens.len();
            } else if pens.len() != width * height {
                let length = pens.len() - width * (height - 1);
                return Err(PictureError::Ragged { row: height, length, width });
            }
        }
        Ok(Self { width, height, pens })
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in lines.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The bytes that a line takes in `mode`.
    pub fn width_in_bytes(&self, mode: Mode) -> usize {
        self.width.div_ceil(mode.pixels_per_byte())
    }

    /// The pen at x, y. All around the picture is transparent.
    pub fn pen(&self, x: usize, y: usize) -> Option<u8> {
        if x < self.width && y < self.height { self.pens[y * self.width + x] } else { None }
    }

    /// Whether every pixel is transparent.
    pub fn is_clear(&self) -> bool {
        self.pens.iter().all(Option::is_none)
    }

    /// With `other` laid over it, from x, y.
    pub fn overlaid(&self, other: &Self, x: usize, y: usize) -> Self {
        let above =
            |across: usize, down: usize| other.pen(across.checked_sub(x)?, down.checked_sub(y)?);
        Self::from_fn(self.width, self.height, |x, y| above(x, y).or(self.pen(x, y)))
    }

    /// The part whose top left pixel is x, y.
    pub fn crop(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        Self::from_fn(width, height, |across, down| self.pen(x + across, y + down))
    }

    /// The cells of a sheet, in reading order.
    pub fn cells(&self, width: usize, height: usize) -> Vec<Self> {
        let row = |y| (0..self.width).step_by(width).map(move |x| self.crop(x, y, width, height));
        (0..self.height).step_by(height).flat_map(row).collect()
    }

    /// Left for right.
    pub fn mirrored(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.pen(self.width - 1 - x, y))
    }

    /// Upside down.
    pub fn flipped(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.pen(x, self.height - 1 - y))
    }

    /// Moved right by so many pixels within the same frame.
    pub fn shifted(&self, pixels: usize) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.pen(x.checked_sub(pixels)?, y))
    }

    /// With each pixel replaced.
    pub fn map(&self, change: impl Fn(Option<u8>) -> Option<u8>) -> Self {
        Self::from_fn(self.width, self.height, |x, y| change(self.pen(x, y)))
    }

    /// The screen bytes in reading order, with pen 0 where it is transparent.
    ///
    /// # Panics
    /// If it uses a pen that `mode` lacks.
    pub fn bytes(&self, mode: Mode) -> Vec<u8> {
        let highest = self.pens.iter().flatten().max().map_or(0, |&pen| usize::from(pen));
        assert!(
            highest < mode.pens(),
            "the picture uses pen {highest}, which mode {} lacks",
            mode as u8
        );
        let (columns, pixels) = (self.width_in_bytes(mode), mode.pixels_per_byte());
        let byte = |index: usize| {
            let pen =
                |pixel| self.pen(index % columns * pixels + pixel, index / columns).unwrap_or(0);
            mode.pack(&(0..pixels).map(pen).collect::<Vec<_>>())
        };
        (0..columns * self.height).map(byte).collect()
    }

    /// [`bytes`](Self::bytes), each after the mask of the screen's bits that it keeps.
    pub fn masked_bytes(&self, mode: Mode) -> Vec<u8> {
        let solid = self.map(|pen| pen.map(|_| mode.pens() as u8 - 1)).bytes(mode);
        solid.into_iter().zip(self.bytes(mode)).flat_map(|(solid, byte)| [!solid, byte]).collect()
    }

    /// The 16K of a standard screen that shows the picture at its top left. What lies beyond the
    /// screen is cut off.
    ///
    /// # Panics
    /// As [`bytes`](Self::bytes) does.
    pub fn screen(&self, mode: Mode) -> Vec<u8> {
        let line = usize::from(BYTES_PER_LINE);
        let bytes = self.crop(0, 0, line * mode.pixels_per_byte(), LINES.into()).bytes(mode);
        let mut screen = vec![0; SCREEN_SIZE.into()];
        for (y, bytes) in (0..LINES).zip(bytes.chunks(line)) {
            screen[(screen_address(0, y) - SCREEN.0).index()..][..line].copy_from_slice(bytes);
        }
        screen
    }
}

/// Paint programs and emulators put a gun's half level anywhere from about &60 to &B4.
fn find_pen(
    rgb: [u8; 3],
    palette: &[Colour],
    x: usize,
    y: usize,
) -> Result<Option<u8>, PictureError> {
    let guns = rgb.map(|level| match level {
        0x00..=0x20 => Some(0),
        0x60..=0xB8 => Some(1),
        0xE0..=0xFF => Some(2),
        _ => None,
    });
    let colour = Colour::ALL.into_iter().find(|colour| colour.guns().map(Some) == guns);
    let rgb = u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]);
    let colour = colour.ok_or(PictureError::NotCpcColour { x, y, rgb })?;
    let pen = palette.iter().position(|&ink| ink == colour);
    pen.map(|pen| Some(pen as u8)).ok_or(PictureError::NotInPalette { x, y, rgb, colour })
}
