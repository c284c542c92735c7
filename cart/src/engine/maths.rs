//! Multiplying, dividing and rolling dice. [`DICE`] is play's; the levels have their own.

pub(crate) use cpc464_asm::cpc::maths::*;
pub(crate) use cpc464_asm::cpc::random::{DICE, roll, roll_below};
