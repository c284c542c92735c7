//! Pictures: frames as pixels and as PNG, and how two of them differ.

use std::fmt;
use std::io::Cursor;
use std::path::Path;

use cpc464::Frame;
use cpc464_spec::Colour;

use crate::{Error, Result, files};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A colour given as `0xRRGGBB`.
#[inline]
pub(crate) fn rgb(packed: u32) -> Rgb {
    let [_, red, green, blue] = packed.to_be_bytes();
    [red, green, blue]
}

/// The longest side of a picture that will be decoded.
const MAX_SIDE: u32 = 4096;

/// A rectangle of pixels: a frame, a part of one, or a stored PNG.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

impl Picture {
    /// A picture whose pixel at each `(x, y)` is what `pixel` returns.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut pixel: impl FnMut(usize, usize) -> Rgb,
    ) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            for x in 0..width {
                pixels.push(pixel(x, y));
            }
        }
        Self { width, height, pixels }
    }

    /// Reads a PNG file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_png(&files::read(path)?).map_err(|error| error.at(path.display()))
    }

    /// Decodes a PNG of any colour type. Transparency is ignored.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let damaged = |cause| Error::invalid(format!("not a readable PNG: {cause}"));
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        if width.max(height) > MAX_SIDE {
            return Err(Error::invalid(format!(
                "the picture is {width}x{height}, and the limit is {MAX_SIDE} a side"
            )));
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let samples = &samples[..frame.buffer_size()];
        let pixels = match frame.color_type.samples() {
            3 => samples.as_chunks().0.to_vec(),
            4 => samples.as_chunks().0.iter().map(|&[rgb @ .., _]: &[u8; 4]| rgb).collect(),
            grey => samples.chunks_exact(grey).map(|pixel| [pixel[0]; 3]).collect(),
        };
        Ok(Self { width: frame.width as usize, height: frame.height as usize, pixels })
    }

    /// Writes a PNG file, making its folder if need be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        files::write(path.as_ref(), &*self.to_png())
    }

    /// Encodes a PNG, with a palette if there are few enough colours.
    ///
    /// # Panics
    /// If the picture has no pixels.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        let indexed = self.indexed();
        let samples = if let Some((palette, indices)) = &indexed {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.as_flattened());
            encoder.set_filter(png::Filter::NoFilter);
            indices
        } else {
            encoder.set_color(png::ColorType::Rgb);
            self.pixels.as_flattened()
        };
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(samples))
            .expect("a picture with pixels can be encoded in memory");
        bytes
    }

    fn indexed(&self) -> Option<(Vec<Rgb>, Vec<u8>)> {
        let mut palette = Vec::new();
        let mut indices = Vec::with_capacity(self.pixels.len());
        // Lines are often doubled, or all border.
        for lines in self.rows().collect::<Vec<_>>().chunk_by(PartialEq::eq) {
            let start = indices.len();
            for run in lines[0].chunk_by(Rgb::eq) {
                let index =
                    palette.iter().position(|&known| known == run[0]).unwrap_or_else(|| {
                        palette.push(run[0]);
                        palette.len() - 1
                    });
                indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
            }
            (1..lines.len()).for_each(|_| indices.extend_from_within(start..start + self.width));
        }
        Some((palette, indices))
    }

    fn rows(&self) -> impl Iterator<Item = &[Rgb]> {
        self.pixels.chunks(self.width.max(1))
    }

    /// Pixels across.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[Rgb] {
        &self.pixels
    }

    /// One pixel.
    ///
    /// # Panics
    /// If it lies outside the picture.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Rgb {
        assert!(x < self.width, "x is {x} in a picture {} wide", self.width);
        self.pixels[y * self.width + x]
    }

    /// One pixel as a CPC colour.
    ///
    /// # Panics
    /// If it lies outside the picture or is not one of the 27.
    pub fn colour(&self, x: usize, y: usize) -> Colour {
        let pixel = self.pixel(x, y);
        Colour::ALL.into_iter().find(|colour| colour.rgb() == pixel).expect("a CPC colour")
    }

    /// The part of this picture whose top left corner is `(x, y)`.
    ///
    /// # Panics
    /// If it does not lie within the picture.
    pub fn crop(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        Self::from_fn(width, height, |across, down| self.pixel(x + across, y + down))
    }

    /// This picture with each pixel repeated. `scaled(1, 2)` gives a frame its true shape.
    pub fn scaled(&self, across: usize, down: usize) -> Self {
        let (width, height) = (self.width * across, self.height * down);
        let (mut pixels, mut widened) = (Vec::with_capacity(width * height), Vec::new());
        for mut row in self.rows() {
            if across != 1 {
                widened.clear();
                widened.extend(row.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, across)));
                row = &widened;
            }
            (0..down).for_each(|_| pixels.extend_from_slice(row));
        }
        Self { width, height, pixels }
    }

    /// How `actual` differs from this picture, if it does.
    pub fn difference(&self, actual: &Self) -> Option<Difference> {
        const MARK: Rgb = [0xFF, 0x20, 0x20];
        if self == actual {
            return None;
        }
        let get = |picture: &Self, x, y| {
            (x < picture.width && y < picture.height).then(|| picture.pixel(x, y))
        };
        let (width, height) = (self.width.max(actual.width), self.height.max(actual.height));
        let (mut count, mut from, mut to) = (0, (width, height), (0, 0));
        let picture =
            Self::from_fn(width, height, |x, y| match (get(self, x, y), get(actual, x, y)) {
                (Some(expected), Some(actual)) if expected == actual => {
                    [expected.iter().map(|gun| gun / 8).sum(); 3]
                }
                _ => {
                    count += 1;
                    from = (from.0.min(x), from.1.min(y));
                    to = (to.0.max(x), to.1.max(y));
                    MARK
                }
            });
        Some(Difference { count, from, to, picture })
    }
}

impl From<&Frame> for Picture {
    fn from(frame: &Frame) -> Self {
        let pixels = frame.pixels().iter().map(|&pixel| rgb(pixel)).collect();
        Self { width: Frame::WIDTH, height: Frame::HEIGHT, pixels }
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}

/// Where two pictures differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// How many pixels differ, or are in only one of the two.
    pub count: usize,
    /// The top left corner of the smallest rectangle that holds them.
    pub from: (usize, usize),
    /// Its bottom right corner.
    pub to: (usize, usize),
    /// Those pixels in red, on a dim grey copy of the rest.
    pub picture: Picture,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} pixels differ, from {:?} to {:?}", self.count, self.from, self.to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripes() -> Picture {
        Picture::from_fn(54, 4, |x, _| Colour::ALL[x / 2].rgb())
    }

    #[test]
    fn png_keeps_every_pixel_with_or_without_a_palette() {
        let gradient = Picture::from_fn(32, 32, |x, y| [x as u8, y as u8, 7]);
        for picture in [stripes(), gradient] {
            assert_eq!(Picture::from_png(&picture.to_png()).unwrap(), picture);
        }
    }

    #[test]
    fn scaling_repeats_each_pixel() {
        let picture = Picture::from_fn(3, 2, |x, y| [x as u8, y as u8, 0]);
        for (across, down) in [(1, 2), (3, 1)] {
            let repeated = |x, y| picture.pixel(x / across, y / down);
            assert_eq!(
                picture.scaled(across, down),
                Picture::from_fn(3 * across, 2 * down, repeated)
            );
        }
    }

    #[test]
    fn a_cut_png_is_an_error() {
        let png = stripes().to_png();
        for length in 0..png.len() - 20 {
            assert!(Picture::from_png(&png[..length]).is_err(), "{length} bytes");
        }
    }

    #[test]
    fn a_difference_counts_and_bounds_the_changed_pixels() {
        let changed = Picture::from_fn(54, 4, |x, y| match (x, y) {
            (5, 1) | (9, 2) => [1, 2, 3],
            _ => stripes().pixel(x, y),
        });
        let difference = stripes().difference(&changed).unwrap();
        assert_eq!(difference.to_string(), "2 pixels differ, from (5, 1) to (9, 2)");
        assert_eq!(stripes().difference(&stripes().crop(0, 0, 54, 3)).unwrap().count, 54);
        assert_eq!(stripes().difference(&stripes()), None);
    }
}
