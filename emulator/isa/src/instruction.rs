//! An instruction at an address: its values, its target and its text.

use std::fmt;

use cpc464_spec::Addr;

use crate::{Flow, Form, Opcode, Operand};

/// A decoded instruction. It prints as source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    address: Addr,
    bytes: [u8; 4],
}

impl Instruction {
    /// The instruction that `bytes` start with, placed at `address`.
    pub const fn decode(address: Addr, bytes: [u8; 4]) -> Self {
        Self { address, bytes }
    }

    /// The instruction at `address` in the memory that `peek` reads.
    pub fn read(address: Addr, mut peek: impl FnMut(Addr) -> u8) -> Self {
        Self::decode(address, [0, 1, 2, 3].map(|offset| peek(address + offset)))
    }

    /// Where it is.
    pub const fn address(&self) -> Addr {
        self.address
    }

    /// Its opcode, which knows its size and time.
    pub const fn opcode(&self) -> Opcode {
        Opcode::decode(self.bytes)
    }

    /// Its form, which knows its effects and flow.
    pub const fn form(&self) -> Form {
        self.opcode().form()
    }

    /// Its one to four bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.opcode().size().into()]
    }

    /// The address of the following instruction.
    pub fn next(&self) -> Addr {
        self.address + u16::from(self.opcode().size())
    }

    /// Where a jump, call or restart leads, if the instruction itself says.
    pub fn target(&self) -> Option<Addr> {
        let form = self.form();
        match (form.flow(), form.operands()) {
            (Flow::Call, &[Operand::Number(restart)]) => Some(Addr(restart.into())),
            (Flow::Jump | Flow::Call, &[.., operand]) => Some(self.address_in(operand)),
            _ => None,
        }
    }

    /// Its text, with each address that `name` knows replaced by that name.
    pub fn text(&self, name: impl Fn(Addr) -> Option<String>) -> String {
        self.form().text(|operand| match operand {
            Operand::Indexed(_) => format!("{:+}", self.bytes[2].cast_signed()),
            Operand::Byte | Operand::PortByte => format!("&{:02X}", self.last_byte()),
            _ => {
                let address = self.address_in(operand);
                name(address).unwrap_or_else(|| address.to_string())
            }
        })
    }

    fn last_byte(&self) -> u8 {
        self.bytes[self.bytes().len() - 1]
    }

    /// The value of a relative or 16-bit operand.
    fn address_in(&self, operand: Operand) -> Addr {
        if operand == Operand::Relative {
            return self.next() + i16::from(self.last_byte().cast_signed()).cast_unsigned();
        }
        let at = self.opcode().values_offset();
        Addr(u16::from_le_bytes([self.bytes[at], self.bytes[at + 1]]))
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text(|_| None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_4000(bytes: [u8; 4]) -> Instruction {
        Instruction::decode(Addr(0x4000), bytes)
    }

    #[test]
    fn values_are_found_wherever_the_page_puts_them() {
        assert_eq!(at_4000([0xDD, 0x36, 0x05, 0xAB]).to_string(), "ld (ix+5),&AB");
        assert_eq!(at_4000([0xFD, 0xCB, 0x80, 0xC7]).to_string(), "set 0,(iy-128),a");
        assert_eq!(at_4000([0xED, 0x5B, 0x34, 0x12]).to_string(), "ld de,(&1234)");
    }

    #[test]
    fn targets_are_absolute_and_take_names() {
        let jump = at_4000([0x20, 0xFE, 0, 0]);
        assert_eq!(jump.target(), Some(Addr(0x4000)));
        assert_eq!(jump.text(|_| Some("again".into())), "jr nz,again");
        assert_eq!(at_4000([0xEF, 0, 0, 0]).target(), Some(Addr(0x28)));
        assert_eq!(at_4000([0xE9, 0, 0, 0]).target(), None);
    }
}
