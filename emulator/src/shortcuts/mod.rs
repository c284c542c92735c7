//! Ways to reach the state that stepping would, sooner. None knows any particular program.
//!
//! Each leaves the last pass of what it skips to iz80, which so still produces every flag.

mod blocks;
mod counters;
mod loops;
#[cfg(test)]
mod tests;

pub(crate) use self::loops::Patience;
