//! The picture, and the text in it.

use cpc464::Frame;
use cpc464_spec::Micros;

use super::Rig;
use crate::text::Glance;
use crate::{Error, Font, Picture, Result, text};

/// Where a firmware keeps its 256 glyphs.
pub(crate) const FONT: usize = 0x3800;

impl From<&Frame> for Picture {
    fn from(frame: &Frame) -> Self {
        let pixels = frame.pixels();
        Self::from_fn(Frame::WIDTH, Frame::HEIGHT, |x, y| {
            crate::picture::rgb(pixels[y * Frame::WIDTH + x])
        })
    }
}

impl Font {
    /// The font of a 32K firmware ROM.
    pub fn of_firmware(rom: &[u8]) -> Self {
        Self::from_matrices(rom.get(FONT + 8 * usize::from(b' ')..).unwrap_or_default())
    }
}

impl Rig {
    /// The last picture that the monitor finished: 768 by 272, border included.
    pub fn picture(&self) -> Picture {
        Picture::from(&self.cpc.screenshot())
    }

    /// Lets the rig read text in a program's own font, as well as in the firmware's.
    pub fn add_font(&mut self, font: Font) -> &mut Self {
        self.fonts.push(font);
        self
    }

    /// The text in the last finished picture: a line for each row that has a letter or a digit,
    /// from its first glyph to its last.
    pub fn screen_text(&self) -> String {
        text::read(&self.picture(), &self.all_fonts())
    }

    fn all_fonts(&self) -> Vec<Font> {
        [&[Font::of_firmware(self.cpc.firmware())], &self.fonts[..]].concat()
    }

    /// Whether `text` is on screen, in any letter case and however wide the gaps between its words.
    pub fn shows(&self, text: &str) -> bool {
        Glance::new(text, &self.all_fonts()).may_be_in(&self.cpc.screenshot())
            && text::contains(&self.screen_text(), text)
    }

    /// Fails, with what the screen does say, unless it [shows](Rig::shows) `text`.
    pub fn expect_text(&self, text: &str) -> Result {
        self.expect_text_shown(text, true)
    }

    pub(crate) fn expect_text_shown(&self, text: &str, shown: bool) -> Result {
        if self.shows(text) == shown {
            return Ok(());
        }
        let not = if shown { "" } else { "no " };
        Err(Error::unmet(format!("{not}text {text:?} on screen"), self.quote_screen()))
    }

    /// Runs until the screen [shows](Rig::shows) `text`. Returns the time that took.
    pub fn run_until_text(&mut self, text: &str) -> Result<Micros> {
        let glance = Glance::new(text, &self.all_fonts());
        let mut last_read: Option<Frame> = None;
        let outcome = self.run_until(&format!("text {text:?}"), |rig| {
            let frame = rig.cpc.screenshot();
            if !glance.may_be_in(&frame)
                || last_read.as_ref().is_some_and(|it| it.pixels() == frame.pixels())
            {
                return Ok(false);
            }
            last_read = Some(frame);
            Ok(text::contains(&rig.screen_text(), text))
        });
        outcome.map_err(|mut error| {
            if let Error::TimedOut { cpu, .. } = &mut error {
                *cpu += &format!("\n  {}", self.quote_screen());
            }
            error
        })
    }

    fn quote_screen(&self) -> String {
        match self.screen_text().as_str() {
            "" => "the screen has no text in a known font".into(),
            text => format!("the screen reads:\n    {}", text.replace('\n', "\n    ")),
        }
    }
}
