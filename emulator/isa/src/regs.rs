//! Sets of registers and flags.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::{Condition, Reg8, Reg16};

/// A set of the 8-bit registers and flags that hold a program's data.
///
/// SP, I, R and the shadow registers belong to the program as a whole and are not members.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Regs(u16);

#[allow(missing_docs)]
impl Regs {
    pub const NONE: Self = Self(0);
    pub const A: Self = Self(1);
    pub const B: Self = Self(1 << 1);
    pub const C: Self = Self(1 << 2);
    pub const D: Self = Self(1 << 3);
    pub const E: Self = Self(1 << 4);
    pub const H: Self = Self(1 << 5);
    pub const L: Self = Self(1 << 6);
    pub const IXH: Self = Self(1 << 7);
    pub const IXL: Self = Self(1 << 8);
    pub const IYH: Self = Self(1 << 9);
    pub const IYL: Self = Self(1 << 10);
    pub const CARRY: Self = Self(1 << 11);
    pub const ZERO: Self = Self(1 << 12);
    pub const SIGN: Self = Self(1 << 13);
    pub const PARITY: Self = Self(1 << 14);
    /// The H and N flags, which only DAA reads.
    pub const HALF_CARRY: Self = Self(1 << 15);

    pub const FLAGS: Self = Self(0b11111 << 11);
    pub const AF: Self = Self::A.union(Self::FLAGS);
    pub const BC: Self = Self::B.union(Self::C);
    pub const DE: Self = Self::D.union(Self::E);
    pub const HL: Self = Self::H.union(Self::L);
    pub const IX: Self = Self::IXH.union(Self::IXL);
    pub const IY: Self = Self::IYH.union(Self::IYL);
    pub const ALL: Self = Self(u16::MAX);
}

impl Regs {
    /// How many members [`Regs::ALL`] has.
    pub const COUNT: usize = 16;

    /// The members of either set.
    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every member of `other` is a member of this.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether there are no members.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Each member as a set of its own; the high half of a pair comes before the low.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(|bit| Self(1 << bit)).filter(move |&one| self.contains(one))
    }

    /// The position of the first member among those of [`Regs::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0.trailing_zeros() as usize
    }
}

impl From<Reg8> for Regs {
    #[inline]
    fn from(register: Reg8) -> Self {
        match register {
            Reg8::A => Self::A,
            Reg8::F => Self::FLAGS,
            Reg8::B => Self::B,
            Reg8::C => Self::C,
            Reg8::D => Self::D,
            Reg8::E => Self::E,
            Reg8::H => Self::H,
            Reg8::L => Self::L,
            Reg8::Ixh => Self::IXH,
            Reg8::Ixl => Self::IXL,
            Reg8::Iyh => Self::IYH,
            Reg8::Iyl => Self::IYL,
            Reg8::I | Reg8::R => Self::NONE,
        }
    }
}

impl From<Reg16> for Regs {
    #[inline]
    fn from(register: Reg16) -> Self {
        match register {
            Reg16::Af => Self::AF,
            Reg16::Bc => Self::BC,
            Reg16::De => Self::DE,
            Reg16::Hl => Self::HL,
            Reg16::Ix => Self::IX,
            Reg16::Iy => Self::IY,
            Reg16::Sp => Self::NONE,
        }
    }
}

/// The flag that the condition tests.
impl From<Condition> for Regs {
    #[inline]
    fn from(condition: Condition) -> Self {
        [Self::ZERO, Self::CARRY, Self::PARITY, Self::SIGN][condition as usize / 2]
    }
}

impl<T: Into<Regs>> BitOr<T> for Regs {
    type Output = Self;
    #[inline]
    fn bitor(self, other: T) -> Self {
        self.union(other.into())
    }
}

impl BitOrAssign for Regs {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Regs {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T: Into<Regs>> Sub<T> for Regs {
    type Output = Self;
    #[inline]
    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

/// Lists the members as a contract is written: `A | BC | H | Carry`.
impl fmt::Display for Regs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [(Regs, &str); 22] = [
            (Regs::A, "A"),
            (Regs::BC, "BC"),
            (Regs::B, "B"),
            (Regs::C, "C"),
            (Regs::DE, "DE"),
            (Regs::D, "D"),
            (Regs::E, "E"),
            (Regs::HL, "HL"),
            (Regs::H, "H"),
            (Regs::L, "L"),
            (Regs::IX, "IX"),
            (Regs::IXH, "IXH"),
            (Regs::IXL, "IXL"),
            (Regs::IY, "IY"),
            (Regs::IYH, "IYH"),
            (Regs::IYL, "IYL"),
            (Regs::FLAGS, "F"),
            (Regs::CARRY, "Carry"),
            (Regs::ZERO, "Zero"),
            (Regs::SIGN, "Minus"),
            (Regs::PARITY, "ParityEven"),
            (Regs::HALF_CARRY, "the half carry"),
        ];
        let mut left = *self;
        let mut names = Vec::new();
        for (set, name) in NAMES {
            if left.contains(set) {
                names.push(name);
                left = left - set;
            }
        }
        f.pad(&if names.is_empty() { "nothing".into() } else { names.join(" | ") })
    }
}

impl fmt::Debug for Regs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
