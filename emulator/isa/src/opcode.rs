//! Opcodes: a prefix and a code.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Form, table};

/// The page of the instruction set that a code is looked up in.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefix {
    None,
    Cb,
    Ed,
    Dd,
    Fd,
    /// DD CB, with the displacement before the code.
    DdCb,
    /// FD CB, with the displacement before the code.
    FdCb,
}

impl Prefix {
    /// Every page. `prefix as usize` indexes this.
    pub const ALL: [Self; 7] =
        [Self::None, Self::Cb, Self::Ed, Self::Dd, Self::Fd, Self::DdCb, Self::FdCb];

    /// The bytes that select the page.
    pub const fn bytes(self) -> &'static [u8] {
        match self {
            Self::None => &[],
            Self::Cb => &[0xCB],
            Self::Ed => &[0xED],
            Self::Dd => &[0xDD],
            Self::Fd => &[0xFD],
            Self::DdCb => &[0xDD, 0xCB],
            Self::FdCb => &[0xFD, 0xCB],
        }
    }

    /// Whether the code is the instruction's last byte, after the displacement.
    pub const fn code_is_last(self) -> bool {
        matches!(self, Self::DdCb | Self::FdCb)
    }
}

/// An instruction without its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode {
    /// The page.
    pub prefix: Prefix,
    /// The byte within the page.
    pub code: u8,
}

impl Opcode {
    /// The opcode that `bytes` start with.
    #[inline]
    pub const fn decode(bytes: [u8; 4]) -> Self {
        let (prefix, code) = match bytes {
            [0xDD, 0xCB, _, code] => (Prefix::DdCb, code),
            [0xFD, 0xCB, _, code] => (Prefix::FdCb, code),
            [0xCB, code, ..] => (Prefix::Cb, code),
            [0xED, code, ..] => (Prefix::Ed, code),
            [0xDD, code, ..] => (Prefix::Dd, code),
            [0xFD, code, ..] => (Prefix::Fd, code),
            [code, ..] => (Prefix::None, code),
        };
        Self { prefix, code }
    }

    /// Every opcode that [`Opcode::decode`] can return.
    pub fn all() -> impl Iterator<Item = Self> {
        Prefix::ALL
            .into_iter()
            .flat_map(|prefix| (0..=u8::MAX).map(move |code| Self { prefix, code }))
            .filter(|&opcode| Self::decode(opcode.with_values(&[])) == opcode)
    }

    /// The usual encoding of `form`, or `None` if the Z80 has no such instruction.
    pub fn encode(form: Form) -> Option<Self> {
        static BY_FORM: LazyLock<HashMap<Form, Opcode>> = LazyLock::new(|| {
            let mut by_form = HashMap::new();
            // Shorter pages come first, and the usual code precedes its aliases.
            for opcode in Opcode::all().filter(|opcode| !opcode.is_indexed_bit_alias()) {
                by_form.entry(opcode.form()).or_insert(opcode);
            }
            by_form
        });
        BY_FORM.get(&form).copied()
    }

    /// `bit n,(ix+d)` has eight codes, of which the documented one ends in 6.
    const fn is_indexed_bit_alias(self) -> bool {
        self.prefix.code_is_last() && self.code >> 6 == 1 && self.code & 7 != 6
    }

    /// The instruction's bytes, padded to four, given those of its operands' values in order.
    pub fn with_values(self, values: &[u8]) -> [u8; 4] {
        let mut bytes = [0; 4];
        let prefix = self.prefix.bytes();
        bytes[..prefix.len()].copy_from_slice(prefix);
        bytes[if self.prefix.code_is_last() { 3 } else { prefix.len() }] = self.code;
        bytes[self.values_offset()..][..values.len()].copy_from_slice(values);
        bytes
    }

    /// Where the operands' values start within the instruction.
    pub const fn values_offset(self) -> usize {
        if matches!(self.prefix, Prefix::None) { 1 } else { 2 }
    }

    /// Whether this is a DD or FD that another prefix follows. It is a one-byte instruction that
    /// does nothing, and no interrupt is taken after it.
    pub const fn is_lone_prefix(self) -> bool {
        matches!((self.prefix, self.code), (Prefix::Dd | Prefix::Fd, 0xDD | 0xED | 0xFD))
    }

    /// The mnemonic and the kinds of operand.
    pub const fn form(self) -> Form {
        table::form(self)
    }

    /// The instruction's length in bytes.
    pub const fn size(self) -> u8 {
        if self.is_lone_prefix() {
            return 1;
        }
        let form = self.form();
        let mut size = self.prefix.bytes().len() as u8 + 1;
        let mut operands = form.operands();
        while let [operand, rest @ ..] = operands {
            size += operand.size();
            operands = rest;
        }
        size
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mnemonic, Operand, Reg16};

    #[test]
    fn encoding_undoes_decoding() {
        for opcode in Opcode::all() {
            let usual = Opcode::encode(opcode.form()).unwrap();
            assert_eq!(usual.form(), opcode.form());
            assert!(usual.size() <= opcode.size(), "{opcode:?}");
        }
    }

    #[test]
    fn the_usual_encoding_wins_over_its_aliases() {
        let usual = |bytes| Opcode::encode(Opcode::decode(bytes).form()).unwrap().with_values(&[]);
        assert_eq!(usual([0xED, 0x6B, 0, 0]), [0x2A, 0, 0, 0]);
        assert_eq!(usual([0xED, 0x4C, 0, 0]), [0xED, 0x44, 0, 0]);
        assert_eq!(usual([0xDD, 0xCB, 0, 0x40]), [0xDD, 0xCB, 0, 0x46]);
    }

    #[test]
    fn an_impossible_form_has_no_encoding() {
        let operands = [Operand::Reg16(Reg16::De), Operand::Reg16(Reg16::Hl)];
        assert_eq!(Opcode::encode(Form::new(Mnemonic::Ld, &operands)), None);
    }
}
