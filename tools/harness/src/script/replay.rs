//! A script that is a recording: whether it runs on the machine that it holds.

use cpc464_runner::{Image, Recording};

use super::{News, Script, Step};
use crate::{Result, Rig};

#[derive(Clone, Debug, Default)]
pub(super) struct Replay {
    recording: Option<Recording>,
    /// The checksum of its disc when it ended.
    saved: Option<u32>,
    /// Whether it has any step that a recording does not.
    is_edited: bool,
    pub is_first_release: bool,
    keeps_machine: bool,
}

impl Replay {
    pub fn note(&mut self, step: &Step, is_first: bool) -> Result {
        match step {
            Step::Version(version) => self.is_first_release = is_first && *version == 1,
            Step::Machine(text) if self.recording.is_none() => {
                self.recording = Some(Recording::read(text)?)
            }
            Step::Saved(checksum) => self.saved = Some(*checksum),
            Step::WaitFrames(_) | Step::Hold(_) | Step::Release(_) | Step::Poke(..) => {}
            Step::Reset | Step::Rewind | Step::Swap(_) | Step::Insert(_) => {}
            _ => self.is_edited = true,
        }
        Ok(())
    }

    /// Gives `rig` the recorded machine, and says whether it did.
    ///
    /// A recording that has been made into a test must not pass on the strength of an old build. So
    /// that has its own machine only if the program is the same but for what it saved then.
    pub fn begin(&self, rig: &mut Rig, tell: &mut impl FnMut(News)) -> Result<bool> {
        let Some(recording) = &self.recording else { return Ok(false) };
        let present = rig.runner().program().map(Image::checksum);
        let is_same = present.is_none() || present == recording.program() || present == self.saved;
        let restores = !self.keeps_machine && (is_same || !self.is_edited);
        if !is_same {
            tell(if restores { News::RecordedBuild } else { News::PresentBuild });
        }
        if restores {
            recording.restore(rig.runner_mut())?;
        }
        Ok(restores)
    }
}

impl Script {
    /// The machine that it holds, if it began as a recording.
    pub fn recording(&self) -> Option<&Recording> {
        self.replay.recording.as_ref()
    }

    /// Makes a recording leave the rig's machine in place, and only give it the input.
    pub fn keeping_machine(mut self) -> Self {
        self.replay.keeps_machine = true;
        self
    }

    /// Whether it is a recording, with no step added to it.
    pub fn is_recording(&self) -> bool {
        !self.replay.is_edited && (self.replay.recording.is_some() || self.replay.is_first_release)
    }

    /// Whether it is a recording made by release 0.1. That holds no machine, and repeats its run
    /// under [that release's ROMs](cpc464_runner::firmware::first_release).
    pub fn is_first_release(&self) -> bool {
        self.is_recording() && self.replay.is_first_release
    }
}
