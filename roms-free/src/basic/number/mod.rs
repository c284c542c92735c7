//! Numbers.

pub mod arithmetic;
pub mod format;
pub mod maths;
pub mod parse;
pub mod real;

cpc464_asm::ram! {
    /// The power of ten that the number being read or written has yet to be multiplied by.
    static SCALE: i8;
}
