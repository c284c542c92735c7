//! The registers and conditions. Each is a type of its own, so that the compiler can tell which
//! instructions exist.

use std::ops::{Add, BitOr, Not, Sub};

use cpc464_isa::{Condition, Reg8, Reg16, Regs};

use super::expr::{Expr, Value};
use super::operand::{Argument, Operand};

/// Declares a unit type that stands for `$value` in instructions and for `$set` in contracts.
macro_rules! unit {
    ($(#[$doc:meta])* $name:ident, $type:ident::$value:ident, $set:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl $name {
            /// What it stands for in a contract.
            pub const REGS: Regs = Regs::$set;
        }

        impl From<$name> for $type {
            fn from(_: $name) -> Self {
                Self::$value
            }
        }

        impl From<$name> for Regs {
            fn from(_: $name) -> Self {
                $name::REGS
            }
        }

        impl<T: Into<Regs>> BitOr<T> for $name {
            type Output = Regs;
            fn bitor(self, other: T) -> Regs {
                Self::REGS | other
            }
        }
    };
}

macro_rules! registers {
    ($type:ident: $($name:ident $value:ident $set:ident),*) => {$(
        unit!(#[doc = concat!("Register ", stringify!($name), ".")] $name, $type::$value, $set);

        impl Operand for $name {
            type Kind = Self;
            fn argument(self) -> Argument {
                $type::$value.argument()
            }
        }
    )*};
}

registers!(Reg8: A A A, F F FLAGS, B B B, C C C, D D D, E E E, H H H, L L L, I I NONE, R R NONE);
registers!(Reg8: IXH Ixh IXH, IXL Ixl IXL, IYH Iyh IYH, IYL Iyl IYL);
registers!(Reg16: AF Af AF, BC Bc BC, DE De DE, HL Hl HL, SP Sp NONE, IX Ix IX, IY Iy IY);

macro_rules! conditions {
    ($($set:ident: $yes:ident $yes_value:ident, $no:ident $no_value:ident;)*) => {$(
        conditions!(@one $yes $yes_value $set $no);
        conditions!(@one $no $no_value $set $yes);
    )*};
    (@one $name:ident $value:ident $set:ident $inverse:ident) => {
        unit!(
            #[doc = concat!("The condition ", stringify!($value), "; in a contract, its flag.")]
            $name, Condition::$value, $set
        );

        impl Not for $name {
            type Output = $inverse;
            fn not(self) -> $inverse {
                $inverse
            }
        }
    };
}

conditions! {
    ZERO: Zero Z, NotZero Nz;
    CARRY: Carry C, NoCarry Nc;
    PARITY: ParityEven Pe, ParityOdd Po;
    SIGN: Minus M, Plus P;
}

/// An index register and a displacement: the inside of `[IX + 3]`.
#[derive(Clone, Debug)]
pub struct Indexed {
    pub(crate) register: Reg16,
    pub(crate) displacement: Expr,
}

impl<V: Value> Add<V> for Indexed {
    type Output = Self;
    fn add(self, more: V) -> Self {
        Self { displacement: self.displacement + more, ..self }
    }
}

impl<V: Value> Sub<V> for Indexed {
    type Output = Self;
    fn sub(self, less: V) -> Self {
        Self { displacement: self.displacement - less, ..self }
    }
}

macro_rules! index_registers {
    ($($name:ident),*) => {$(
        impl<V: Value> Add<V> for $name {
            type Output = Indexed;
            fn add(self, displacement: V) -> Indexed {
                Indexed { register: self.into(), displacement: displacement.expr() }
            }
        }

        impl<V: Value> Sub<V> for $name {
            type Output = Indexed;
            fn sub(self, displacement: V) -> Indexed {
                self + (0.expr() - displacement)
            }
        }
    )*};
}
index_registers!(IX, IY);
