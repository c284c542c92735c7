//! A least and a greatest time, and the sums of them.

use std::fmt;

use cpc464_spec::Micros;

use crate::dsl::body::Site;
use crate::output::Time;

/// Why there is no greatest time.
#[derive(Clone, Copy)]
pub(crate) struct Endless {
    pub site: Site,
    pub cause: &'static str,
}

impl fmt::Display for Endless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}:{}", self.cause, self.site.file(), self.site.line())
    }
}

/// A range of microseconds, or of passes through a loop.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub least: u64,
    pub most: Result<u64, Endless>,
}

impl Cost {
    pub const fn exactly(amount: u64) -> Self {
        Self::between(amount, amount)
    }

    pub const fn between(least: u64, most: u64) -> Self {
        Self { least, most: Ok(most) }
    }

    pub const fn at_least(least: u64, site: Site, cause: &'static str) -> Self {
        Self { least, most: Err(Endless { site, cause }) }
    }

    /// This and then `other`.
    pub fn then(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add, u64::saturating_add)
    }

    /// Either this or `other`.
    pub fn or(self, other: Self) -> Self {
        self.combine(other, u64::min, u64::max)
    }

    /// This, once for each of `passes` but the last.
    pub fn repeated(self, passes: Self) -> Self {
        let all_but_one = |time: u64, passes: u64| time.saturating_mul(passes.saturating_sub(1));
        self.combine(passes, all_but_one, all_but_one)
    }

    fn combine(self, other: Self, least: fn(u64, u64) -> u64, most: fn(u64, u64) -> u64) -> Self {
        Self {
            least: least(self.least, other.least),
            most: self.most.and_then(|mine| Ok(most(mine, other.most?))),
        }
    }
}

impl From<Cost> for Time {
    fn from(cost: Cost) -> Self {
        Self { least: Micros(cost.least), most: cost.most.ok().map(Micros) }
    }
}
