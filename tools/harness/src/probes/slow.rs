//! Where the time of a slow frame went.

use std::ops::Range;

use cpc464_spec::Micros;

use super::ledger::Ledger;

/// The most time that is accounted for, of work that goes on and on.
const LONGEST: Micros = Micros::frames(25);

/// The work that an assertion blames for its first failure.
#[derive(Clone, Debug, Default)]
pub(super) enum SlowWork {
    #[default]
    NoneYet,
    /// It ends at [`Micros::NEVER`] while it is under way.
    Found(Range<Micros>),
    /// Its account, which no longer needs the ledger.
    Told(String),
}

impl SlowWork {
    /// Blames the work from `start`, unless some is blamed already.
    pub fn blame(&mut self, start: Micros, end: Option<Micros>) {
        if let Self::NoneYet = self {
            *self = Self::Found(start..end.unwrap_or(Micros::NEVER));
        }
    }

    /// Notes that any work that was under way has ended.
    #[inline]
    pub fn end(&mut self, at: Micros) {
        if let Self::Found(times) = self {
            times.end = times.end.min(at);
        }
    }

    /// Lets the ledger drop what cannot be needed, if no later blame will start before `from`.
    pub fn tidy(&mut self, ledger: &mut Ledger, from: Micros, now: Micros) {
        match self {
            Self::NoneYet => ledger.forget_before(from.max(now.saturating_sub(LONGEST))),
            Self::Found(times) if times.end > now && now - times.start < LONGEST => {}
            Self::Found(_) => *self = Self::Told(self.account(ledger)),
            Self::Told(_) => ledger.forget_before(now),
        }
    }

    pub fn is_told(&self) -> bool {
        matches!(self, Self::Told(_))
    }

    /// A further line for a message, or nothing.
    pub fn account(&self, ledger: &Ledger) -> String {
        match self {
            Self::NoneYet => String::new(),
            Self::Told(account) => account.clone(),
            Self::Found(times) => match ledger.costliest(times.clone()) {
                (Micros::ZERO, _) => String::new(),
                (work, routines) => format!(
                    "\n    {work} of work from {:.3} s after power-on: {routines}",
                    times.start.as_seconds()
                ),
            },
        }
    }
}
