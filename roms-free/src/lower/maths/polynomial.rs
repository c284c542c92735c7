//! Polynomials that are worked out as the ROM is built.

use std::f64::consts::PI;

use crate::lower::prelude::*;

/// Makes a table of a polynomial that is close to `function` from `low` to `high`: the number of
/// its terms, then their coefficients from the highest power down.
///
/// It meets the function at Chebyshev's points, which spreads the error evenly.
pub fn fit(a: &mut Asm, terms: u8, (low, high): (f64, f64), function: fn(f64) -> f64) {
    let point = |nth: u8| {
        let angle = PI * (f64::from(nth) + 0.5) / f64::from(terms);
        low + (high - low) * (1.0 + angle.cos()) / 2.0
    };
    let points: Vec<_> = (0..terms).map(point).collect();
    // Newton's divided differences, which are then multiplied out.
    let mut coefficients: Vec<_> = points.iter().copied().map(function).collect();
    let last = points.len() - 1;
    for order in 1..=last {
        for nth in (order..=last).rev() {
            coefficients[nth] =
                (coefficients[nth] - coefficients[nth - 1]) / (points[nth] - points[nth - order]);
        }
    }
    for order in (0..last).rev() {
        for nth in order..last {
            coefficients[nth] -= points[order] * coefficients[nth + 1];
        }
    }
    a.db(terms);
    coefficients.into_iter().rev().for_each(|coefficient| a.bytes(real_bytes(coefficient)));
}
