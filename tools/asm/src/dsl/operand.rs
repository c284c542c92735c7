//! Operands: their kinds for the compiler, and their contents for the encoder.

use std::marker::PhantomData;

use cpc464_isa::{self as isa, Reg8, Reg16};

use super::expr::{Expr, Value};
use super::registers::{B, BC, Indexed};

/// The kind of any [`Value`].
pub struct Number;

/// The kind of an operand in brackets: memory or a port.
pub struct At<Kind>(PhantomData<Kind>);

/// An operand's contents.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Argument {
    /// Its form, taking any number to be a word.
    pub(crate) operand: isa::Operand,
    pub(crate) value: Option<Expr>,
}

impl Argument {
    pub(crate) fn bare(operand: isa::Operand) -> Self {
        Self { operand, value: None }
    }

    pub(crate) fn with(operand: isa::Operand, value: impl Value) -> Self {
        Self { operand, value: Some(value.expr()) }
    }

    fn in_brackets(self) -> Self {
        match self.operand {
            isa::Operand::Reg8(Reg8::C) => Self::bare(isa::Operand::PortC),
            isa::Operand::Reg16(register) => Self::bare(isa::Operand::At(register)),
            isa::Operand::Word => Self { operand: isa::Operand::AtWord, ..self },
            _ => self,
        }
    }
}

/// Something that an instruction can act on: a register, a [`Value`], or either in `[brackets]`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a Z80 operand")]
pub trait Operand {
    /// Decides which instructions accept it.
    type Kind;
    #[doc(hidden)]
    fn argument(self) -> Argument;
}

#[diagnostic::do_not_recommend]
impl<V: Value> Operand for V {
    type Kind = Number;
    fn argument(self) -> Argument {
        Argument::with(isa::Operand::Word, self)
    }
}

impl<T: Operand> Operand for [T; 1] {
    type Kind = At<T::Kind>;
    fn argument(self) -> Argument {
        let [inside] = self;
        inside.argument().in_brackets()
    }
}

impl Operand for Indexed {
    type Kind = Self;
    fn argument(self) -> Argument {
        Argument::with(isa::Operand::Indexed(self.register), self.displacement)
    }
}

/// A register chosen while the program is built goes wherever `B` does. If the Z80 lacks the
/// resulting instruction, the link fails.
impl Operand for Reg8 {
    type Kind = B;
    fn argument(self) -> Argument {
        Argument::bare(isa::Operand::Reg8(self))
    }
}

/// A pair chosen while the program is built goes wherever `BC` does.
impl Operand for Reg16 {
    type Kind = BC;
    fn argument(self) -> Argument {
        Argument::bare(isa::Operand::Reg16(self))
    }
}
