//! Counting the frames that have one kind of fault.

use crate::{Error, Result};

/// How many frames were judged, how many had the fault, and the first of those with its number.
/// Frame 0 is one that lay between this span and the one before.
#[derive(Clone, Debug)]
pub(super) struct Tally<T> {
    frames: u64,
    faults: u64,
    first: Option<(u64, T)>,
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self { frames: 0, faults: 0, first: None }
    }
}

impl<T> Tally<T> {
    pub fn add(&mut self, number: u64, fault: Option<T>) {
        self.frames += 1;
        if let Some(fault) = fault {
            self.faults += 1;
            self.first.get_or_insert((number, fault));
        }
    }

    pub fn has_fault(&self) -> bool {
        self.first.is_some()
    }

    pub fn expect_none(&self, expected: &str, describe: impl Fn(&T) -> String) -> Result {
        let Self { frames, faults, first } = self;
        let actual = match first {
            Some((number, fault)) => {
                let place = if *number == 0 { ", between this span and the last," } else { "" };
                format!(
                    "{faults} of {frames} frames fail: frame {number}{place} {}",
                    describe(fault)
                )
            }
            None if *frames == 0 => "no whole frame to judge".into(),
            None => return Ok(()),
        };
        Err(Error::unmet(expected, actual))
    }
}
