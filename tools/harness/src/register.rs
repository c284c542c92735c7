//! Z80 registers by name, as scripts and the monitor spell them.

use std::fmt;
use std::str::FromStr;

use cpc464::Registers;

use crate::{Error, Result, files};

/// A register, half of one or a flag: some bits of a 16-bit field of [`Registers`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Register {
    name: &'static str,
    pair: fn(&mut Registers) -> &mut u16,
    mask: u16,
}

macro_rules! registers {
    ($($pair:ident: $($name:ident $mask:literal),*;)*) => {
        impl Register {
            $($(pub const $name: Self =
                Self { name: stringify!($name), pair: |all| &mut all.$pair, mask: $mask };)*)*
            const ALL: &[Self] = &[$($(Self::$name),*),*];
        }
    };
}

registers! {
    af: AF 0xFFFF, A 0xFF00, F 0x00FF, CARRY 0x0001, ZERO 0x0040;
    bc: BC 0xFFFF, B 0xFF00, C 0x00FF;
    de: DE 0xFFFF, D 0xFF00, E 0x00FF;
    hl: HL 0xFFFF, H 0xFF00, L 0x00FF;
    ix: IX 0xFFFF;
    iy: IY 0xFFFF;
    sp: SP 0xFFFF;
    pc: PC 0xFFFF;
}

impl Register {
    /// The largest value that it holds.
    pub fn max(self) -> u16 {
        self.mask >> self.mask.trailing_zeros()
    }

    pub fn get(self, mut registers: Registers) -> u16 {
        (*(self.pair)(&mut registers) & self.mask) >> self.mask.trailing_zeros()
    }

    pub fn set(self, registers: &mut Registers, value: u16) -> Result {
        if value > self.max() {
            return Err(Error::invalid(format!("{value} does not fit in {self}")));
        }
        let pair = (self.pair)(registers);
        *pair = *pair & !self.mask | value << self.mask.trailing_zeros();
        Ok(())
    }
}

impl PartialEq for Register {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for Register {
    type Err = Error;
    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|it| it.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|it| it.name).collect();
            let name = files::printable(name);
            Error::invalid(format!("{name:?} is not a register: use {}", names.join(", ")))
        })
    }
}

/// The main registers on one line.
pub(crate) fn summary(registers: Registers) -> String {
    use Register as R;
    let pairs = [R::AF, R::BC, R::DE, R::HL, R::IX, R::IY, R::SP];
    pairs.map(|pair| format!("{pair}={:04X}", pair.get(registers))).join(" ")
}
