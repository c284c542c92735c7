//! Whether every frame has the standard length, from the video's events alone.

use std::ops::ControlFlow;

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_spec::Micros;

use super::Probe;
use super::assertion::Assertion;
use super::tally::Tally;
use crate::{Error, Result, Rig};

const EXPECTED: &str = "frames of 312 lines (19968 µs)";

/// A frame that has gone on for this long is judged without waiting for its end.
pub(super) const VSYNC_IS_LOST: Micros = Micros::frames(5);

/// The lengths of frames that are not standard.
pub(super) type Lengths = Tally<Micros>;

impl Lengths {
    pub fn add_frame(&mut self, number: u64, length: Micros) {
        self.add(number, (length != Micros::FRAME).then_some(length));
    }

    pub fn expect_stable(&self) -> Result {
        self.expect_none(EXPECTED, |length| {
            format!("had {} lines ({length})", length.0 / Micros::LINE.0)
        })
    }
}

/// The length of each frame, from one VSYNC to the next. It costs the host next to nothing, where
/// [`Timing`](super::Timing) follows every instruction.
///
/// [`Rig::stability`] runs one. To press keys meanwhile, pass a default one to [`Rig::watch`].
#[derive(Clone, Debug, Default)]
pub struct Stability {
    lengths: Lengths,
    /// The number of the frame under way, and when it began.
    frame: u64,
    began: Option<Micros>,
    /// How long it had lasted when the beam last flew back.
    so_far: Micros,
}

impl Stability {
    /// Fails unless every frame lasted for 312 lines of 64 µs.
    pub fn expect_stable(&self) -> Result {
        if !self.lengths.has_fault() && self.so_far > Micros::FRAME {
            let Self { frame, so_far, .. } = self;
            return Err(Error::unmet(EXPECTED, format!("frame {frame} had not ended in {so_far}")));
        }
        self.lengths.expect_stable()
    }
}

impl Observer for Stability {
    fn interests(&self) -> Interests {
        Interests { frames: true, ..Interests::default() }
    }

    fn event(&mut self, _: &Cpc, event: &Event) -> ControlFlow<()> {
        match (event.kind, self.began) {
            (EventKind::Vsync, began) => {
                if let Some(began) = began {
                    self.lengths.add_frame(self.frame, event.at - began);
                }
                (self.frame, self.began) = (self.frame + 1, Some(event.at));
                self.so_far = Micros::ZERO;
            }
            (EventKind::FrameEnd { .. }, Some(began)) => {
                self.so_far = event.at.saturating_sub(began);
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Probe for Stability {}

impl Assertion for Stability {
    fn resume(&mut self, _: &Rig) -> bool {
        (self.lengths, self.frame) = (Lengths::default(), 0);
        true
    }

    fn has_failed(&self) -> bool {
        self.lengths.has_fault() || self.so_far > VSYNC_IS_LOST
    }
}

impl Rig {
    /// Runs to a VSYNC, then measures `frames` whole frames. It takes the same CPC time as
    /// [`Rig::timing`], and like that, goes on from a call of its own that has just ended.
    pub fn stability(&mut self, frames: u64) -> Result<Stability> {
        self.span(
            |_| Ok(Stability::default()),
            |rig| {
                let is_fresh = rig.watcher::<Stability>().began.is_none();
                rig.run_to_idle()?;
                // A program may still be setting up its screen on the way there.
                let probe = rig.watcher::<Stability>();
                if is_fresh && probe.frame <= 2 {
                    *probe = Stability::default();
                }
                (0..=frames).try_for_each(|_| rig.run_to_vsync().map(drop))
            },
        )
    }
}
