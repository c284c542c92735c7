//! The measures of balance, from many runs of one bot.

use std::fmt;

use antidote::level::{kind, species};

use crate::Record;

const FRAMES_A_SECOND: f64 = 50.0;

/// The runs of one bot.
pub struct Report(pub Vec<Record>);

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let middle = |index| values.get(index).copied().unwrap_or(f64::NAN);
    (middle(values.len().saturating_sub(1) / 2) + middle(values.len() / 2)) / 2.0
}

impl Report {
    fn total(&self, of: impl Fn(&Record) -> u32) -> f64 {
        self.0.iter().map(|record| f64::from(of(record))).sum()
    }

    /// The median floor of death. A win counts as the floor after the lair.
    pub fn median_floor(&self) -> f64 {
        median(self.0.iter().map(|record| record.depth.into()))
    }

    /// The mean, likewise.
    pub fn mean_floor(&self) -> f64 {
        self.total(|record| record.depth.into()) / self.0.len() as f64
    }

    /// Each source's share of the damage. An ooze has its halves', the Reaper his shade's, and the
    /// bomber all that fire does.
    pub fn damage_shares(&self) -> Vec<(&'static str, f64)> {
        let owner = |source| match source {
            species::OOZELING => species::OOZE,
            species::SHADE => species::REAPER,
            antidote::rules::combat::FIRE => species::BOMBER,
            _ => source,
        };
        let of = |foe| {
            self.total(|record| {
                (0..)
                    .zip(record.damage)
                    .filter(|&(source, _)| owner(source) == foe)
                    .map(|(_, damage)| damage)
                    .sum()
            })
        };
        let all = self.total(|record| record.damage.iter().sum());
        (species::SKELETON..=species::REAPER)
            .map(|foe| (species::NAMES[usize::from(foe)], of(foe) / all))
            .collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wins: Vec<_> = self.0.iter().filter(|record| record.is_win()).collect();
        let minutes = wins.iter().map(|record| f64::from(record.frames) / FRAMES_A_SECOND / 60.0);
        let threat =
            100.0 * self.total(|record| record.threatened) / self.total(|record| record.frames);
        write!(f, "median floor {}, mean {:.2}; ", self.median_floor(), self.mean_floor())?;
        write!(f, "{} wins in {}", wins.len(), self.0.len())?;
        if !wins.is_empty() {
            write!(f, ", in a median {:.1} min", median(minutes))?;
        }
        writeln!(f, "; threatened {threat:.0}% of the time")?;
        let floors = || self.0.iter().flat_map(|record| (1..).zip(&record.floors));
        write!(f, "  by floor, deaths and the median seconds/damage/health left:")?;
        for depth in 1..=floors().map(|(depth, _)| depth).max().unwrap_or(0) {
            let deaths = self.0.iter().filter(|record| record.depth == depth).count();
            let here =
                || floors().filter(move |&(other, _)| other == depth).map(|(_, floor)| floor);
            let seconds = median(here().map(|floor| f64::from(floor.frames) / FRAMES_A_SECOND));
            let damage = median(here().map(|floor| floor.damage.into()));
            let health = median(here().map(|floor| floor.health.into()));
            write!(f, " {deaths} ({seconds:.0}/{damage:.0}/{health:.0})")?;
        }
        write!(f, "\n  damage:")?;
        self.damage_shares()
            .iter()
            .try_for_each(|(name, share)| write!(f, " {name} {:.0}%", 100.0 * share))?;
        write!(f, "\n  median longest lull:")?;
        for (kind, name) in (0..).zip(kind::NAMES) {
            let lulls = floors()
                .filter(|(_, floor)| floor.kind == kind)
                .map(|(_, floor)| f64::from(floor.longest_lull) / FRAMES_A_SECOND);
            if lulls.clone().next().is_some() {
                write!(f, " {name} {:.1} s", median(lulls))?;
            }
        }
        let mut faults =
            self.0.iter().flat_map(|record| record.faults.iter().map(|fault| (record.seed, fault)));
        faults.try_for_each(|(seed, fault)| write!(f, "\n  seed {seed}: {fault}"))
    }
}
