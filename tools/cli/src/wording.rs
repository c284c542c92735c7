//! Quantities as listings and the status line show them.

use cpc464_spec::Micros;

/// A number of things: `1 file`, `2 files`.
pub fn count(number: impl Into<usize>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Minutes and seconds, to the nearest: `2:05`.
pub fn clock(time: Micros) -> String {
    let seconds = time.as_seconds().round() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
