//! Trying a disc's files on a spare machine, to pass over those that do not start it.

use cpc464_media::Name;
use cpc464_spec::Micros;

use crate::{Outcome, Result, Runner, Start};

/// How long the drive must be still, with nothing wrong, for a file to have started.
const SETTLED: Micros = Micros::seconds(3);
/// The CPC time that one file is given, and that all are. A second takes a few milliseconds.
const EACH: Micros = Micros::seconds(25);
const ALL: Micros = Micros::seconds(50);
const LOOK: Micros = Micros::frames(10);

/// The first of `candidates` that does not fail. If all do, it is the first that only ends, or else
/// the very first. `start` gives a machine that will run one.
pub fn choose(mut candidates: Vec<Name>, start: impl Fn(&Name) -> Result<Runner>) -> Result<Start> {
    let (mut passed_over, mut left) = (Vec::new(), ALL);
    for name in candidates.iter().filter(|_| candidates.len() > 1) {
        let mut runner = start(name)?;
        let Some(outcome) = failure(&mut runner, EACH.min(left)) else { break };
        passed_over.push((name.clone(), outcome));
        left = left.saturating_sub(runner.now());
    }
    // A file that there was no time left to try is no better than one that failed.
    if passed_over.len() == candidates.len() || left < SETTLED {
        let ended = passed_over.iter().position(|(_, outcome)| *outcome == Outcome::Prompt);
        passed_over.truncate(ended.unwrap_or(0));
    }
    let name = candidates.remove(passed_over.len());
    Ok(Start::File { name, rivals: candidates.split_off(passed_over.len()), passed_over })
}

fn failure(runner: &mut Runner, limit: Micros) -> Option<Outcome> {
    let (mut commands, mut since) = (0, Micros::ZERO);
    while runner.now() < limit && runner.now() - since < SETTLED {
        runner.run_for(LOOK);
        match runner.fault().map(|(outcome, _)| outcome) {
            // It may well be the right file, and then that is what the user needs to hear.
            Some(Outcome::NeedsAmstradRoms(_)) => return None,
            Some(fault) => return Some(fault.clone()),
            None if runner.is_typing() => since = runner.now(),
            None if let Some((wait, _)) = runner.machine.witness.wait(runner.cpc()) => {
                return Some(wait);
            }
            None => {}
        }
        if std::mem::replace(&mut commands, runner.cpc().fdc().commands()) != commands {
            since = runner.now();
        }
    }
    None
}
