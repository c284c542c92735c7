//! Tables and other data.

use cpc464_isa::Mnemonic;

use super::asm::Asm;
use super::body::{Lead, Op};
use super::contract::Interface;
use super::expr::Value;
use super::item::Routine;
use super::operand::Operand;

/// # Data
impl Asm {
    /// One byte.
    #[track_caller]
    pub fn db(&mut self, value: impl Value) {
        self.push_op(Op::Byte(value.expr()));
    }

    /// One word, low byte first.
    #[track_caller]
    pub fn dw(&mut self, value: impl Value) {
        self.push_op(Op::Word(value.expr()));
    }

    /// These bytes, or this text.
    #[track_caller]
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.push_op(Op::Bytes(bytes.as_ref().to_vec()));
    }

    /// A word for each value.
    #[track_caller]
    pub fn words(&mut self, values: impl IntoIterator<Item: Value>) {
        for value in values {
            self.dw(value);
        }
    }

    /// The addresses of `routines`, each of which must keep the contract of `interface`.
    #[track_caller]
    pub fn pointers(&mut self, interface: Interface, routines: &[&dyn Routine]) {
        self.words(routines.iter().map(|routine| interface.pointer(routine.item())));
    }

    /// A `jp` to each target: entry points, which count as data and have no contract together.
    #[track_caller]
    pub fn jump_table(&mut self, targets: impl IntoIterator<Item: Value>) {
        for target in targets {
            self.emit_leading(Mnemonic::Jp, vec![target.argument()], Lead::Listed);
        }
    }
}
