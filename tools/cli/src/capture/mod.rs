//! What a run leaves behind: pictures, sound and a snapshot, with or without a window.

mod gif;
mod wav;

use std::path::{Path, PathBuf};

use cpc464::Cpc;
use cpc464_harness::output::{self, Pending};
use cpc464_harness::{Picture, Result};
use cpc464_media::Tape;
use cpc464_spec::Micros;

pub use self::gif::{Gif, Shape};
pub use self::wav::Wav;
use crate::border::Border;

/// Samples a second, where no sound device has a say.
pub const SAMPLE_RATE: u32 = 44_100;

pub const TAPE_IS_FULL: &str = "the new tape is full, so the end of what was saved is missing";

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Outputs {
    /// Save the last frame as a PNG
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Record the picture as an animated GIF
    #[arg(long, value_name = "F.gif")]
    gif: Option<PathBuf>,
    /// Make GIFs half as wide and tall, at 25 frames a second
    #[arg(long)]
    small_gif: bool,
    /// Record the sound, in 16-bit stereo
    #[arg(long, value_name = "F.wav")]
    wav: Option<PathBuf>,
    /// Leave the first N frames out of the GIF and the WAV
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    skip: u64,
    /// How much border the window, screenshots and GIFs show [default: full]
    #[arg(long, ignore_case = true)]
    pub border: Option<Border>,
    /// Save the machine at the end, as a version 3 snapshot
    #[arg(long, value_name = "F.sna")]
    save_sna: Option<PathBuf>,
    /// Keep the disc, with what the program wrote to it, in this file
    #[arg(long, value_name = "F.dsk")]
    pub save_disc: Option<PathBuf>,
    /// Keep what the program saves to tape in this CDT or WAV file
    #[arg(long, value_name = "F.cdt")]
    pub save_tape: Option<PathBuf>,
}

/// The files of a run in progress. They are opened first, so a bad path wastes no run.
pub struct Capture {
    pub gif: Option<Gif>,
    pub wav: Option<Wav>,
    pub shape: Shape,
    skip: u64,
    screenshot: Option<Pending>,
    snapshot: Option<Pending>,
}

impl Capture {
    pub fn start(outputs: &Outputs, border: Border, sample_rate: u32) -> Result<Self> {
        // These are written elsewhere, and only if there is something new to put in them.
        for path in [&outputs.save_disc, &outputs.save_tape].into_iter().flatten() {
            Pending::create(path)?;
        }
        let shape = Shape { border, small: outputs.small_gif };
        Ok(Self {
            gif: outputs.gif.as_deref().map(|path| Gif::create(path, shape)).transpose()?,
            wav: outputs.wav.as_deref().map(|path| Wav::create(path, sample_rate)).transpose()?,
            shape,
            skip: outputs.skip,
            screenshot: outputs.screenshot.as_deref().map(Pending::create).transpose()?,
            snapshot: outputs.save_sna.as_deref().map(Pending::create).transpose()?,
        })
    }

    /// Adds the frame that `cpc` has just finished, which lasted `span` and made `sound`.
    ///
    /// A recording that cannot be written is abandoned.
    pub fn add(&mut self, cpc: &mut Cpc, span: Micros, sound: &[[i16; 2]]) -> Result {
        if self.skip > 0 {
            self.skip -= 1;
            return Ok(());
        }
        if let Some(gif) = &mut self.gif {
            gif.add(cpc.frame().pixels(), span).inspect_err(|_| self.gif = None)?;
        }
        if let Some(wav) = &mut self.wav {
            wav.add(sound).inspect_err(|_| self.wav = None)?;
        }
        Ok(())
    }

    /// Completes every file that can be, and reports the first that cannot.
    pub fn finish(self, cpc: &mut Cpc) -> Result {
        let outcomes = [
            self.screenshot
                .map(|file| file.commit_bytes(&screenshot(cpc, self.shape.border).to_png())),
            self.snapshot.map(|file| file.commit_bytes(&cpc.snapshot().write())),
            self.gif.map(|gif| gif.finish().map(drop)),
            self.wav.map(|wav| wav.finish().map(drop)),
        ];
        outcomes.into_iter().flatten().collect()
    }
}

/// The last frame, with so much of its border.
pub fn screenshot(cpc: &mut Cpc, border: Border) -> Picture {
    let lines: Vec<_> = border.crop(cpc.frame().pixels()).collect();
    let (width, height) = border.size();
    let rgb = |x: usize, y: usize| {
        let [_, rgb @ ..] = lines[y][x].to_be_bytes();
        rgb
    };
    Picture::from_fn(width, height, rgb)
}

/// Writes what the machine has saved to tape: as sound if `path` ends in `.wav`, else as a CDT.
pub fn write_tape(path: &Path, tape: &Tape) -> Result {
    let is_wav = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav"));
    output::write(path, &if is_wav { tape.write_wav() } else { tape.write() })
}
