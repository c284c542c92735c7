//! The shape of an instruction: its mnemonic and the kinds of its operands.

use std::fmt;

/// Declares an enum whose variants print as their lower-case names.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($variant:ident)* }) => {
        $(#[$doc])*
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&format!("{self:?}").to_lowercase())
            }
        }
    };
}

named! {
    /// What an instruction does. Undefined opcodes and wasted prefixes are `Nop`.
    Mnemonic {
        Adc Add And Bit Call Ccf Cp Cpd Cpdr Cpi Cpir Cpl Daa Dec Di Djnz Ei Ex Exx Halt Im In Inc
        Ind Indr Ini Inir Jp Jr Ld Ldd Lddr Ldi Ldir Neg Nop Or Otdr Otir Out Outd Outi Pop Push Res
        Ret Reti Retn Rl Rla Rlc Rlca Rld Rr Rra Rrc Rrca Rrd Rst Sbc Scf Set Sla Sll Sra Srl Sub Xor
    }
}

named! {
    /// An 8-bit register.
    Reg8 { A F B C D E H L I R Ixh Ixl Iyh Iyl }
}

named! {
    /// A 16-bit register.
    Reg16 { Af Bc De Hl Sp Ix Iy }
}

named! {
    /// A test of one flag, in the order of its encoding.
    Condition { Nz Z Nc C Po Pe P M }
}

impl Condition {
    /// Every condition, by encoding.
    pub const ALL: [Self; 8] =
        [Self::Nz, Self::Z, Self::Nc, Self::C, Self::Po, Self::Pe, Self::P, Self::M];

    /// The condition that holds when this one does not.
    pub const fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

/// The kind of an operand. Values that follow the opcode are not part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// `a`
    Reg8(Reg8),
    /// `hl`
    Reg16(Reg16),
    /// `af'`
    ShadowAf,
    /// `(hl)`
    At(Reg16),
    /// `(ix+d)`
    Indexed(Reg16),
    /// `n`
    Byte,
    /// `nn`
    Word,
    /// `(nn)`
    AtWord,
    /// The target of `jr` or `djnz`.
    Relative,
    /// The port `(n)`.
    PortByte,
    /// The port `(c)`, which is all of BC on the address bus.
    PortC,
    /// `nz`
    Condition(Condition),
    /// A number within the opcode: a bit, an interrupt mode or a restart address.
    Number(u8),
}

impl Operand {
    /// How many bytes the operand adds to its instruction.
    pub const fn size(self) -> u8 {
        match self {
            Self::Indexed(_) | Self::Byte | Self::Relative | Self::PortByte => 1,
            Self::Word | Self::AtWord => 2,
            _ => 0,
        }
    }

    /// Whether it names a place in memory.
    pub const fn is_memory(self) -> bool {
        matches!(self, Self::At(_) | Self::Indexed(_) | Self::AtWord)
    }
}

/// A mnemonic with the kinds of its operands, such as `ld (ix+d),n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    /// What it does.
    pub mnemonic: Mnemonic,
    operands: [Operand; 3],
    count: u8,
}

impl Form {
    /// A form of at most three operands. It need not be one that the Z80 has.
    pub const fn new(mnemonic: Mnemonic, operands: &[Operand]) -> Self {
        let mut padded = [Operand::Number(0); 3];
        padded.split_at_mut(operands.len()).0.copy_from_slice(operands);
        Self { mnemonic, operands: padded, count: operands.len() as u8 }
    }

    /// The operands, as they are written.
    pub const fn operands(&self) -> &[Operand] {
        self.operands.split_at(self.count as usize).0
    }

    /// The condition of a conditional jump, call or return.
    pub const fn condition(&self) -> Option<Condition> {
        match self.operands() {
            [Operand::Condition(condition), ..] => Some(*condition),
            _ => None,
        }
    }

    /// Writes the instruction, asking `value` for the text of each value that follows the opcode.
    /// A displacement's text must start with its sign.
    pub fn text(&self, mut value: impl FnMut(Operand) -> String) -> String {
        let mut text = self.mnemonic.to_string();
        for (index, &operand) in self.operands().iter().enumerate() {
            text.push(if index == 0 { ' ' } else { ',' });
            text += &match operand {
                Operand::Reg8(register) => register.to_string(),
                Operand::Reg16(register) => register.to_string(),
                Operand::ShadowAf => "af'".into(),
                Operand::At(register) => format!("({register})"),
                Operand::Indexed(register) => format!("({register}{})", value(operand)),
                Operand::Byte | Operand::Word | Operand::Relative => value(operand),
                Operand::AtWord | Operand::PortByte => format!("({})", value(operand)),
                Operand::PortC => "(c)".into(),
                Operand::Condition(condition) => condition.to_string(),
                Operand::Number(n) if self.mnemonic == Mnemonic::Rst => format!("&{n:02X}"),
                Operand::Number(n) => n.to_string(),
            };
        }
        text
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text(|operand| {
            String::from(match operand {
                Operand::Indexed(_) => "+d",
                Operand::Relative => "e",
                Operand::Word | Operand::AtWord => "nn",
                _ => "n",
            })
        }))
    }
}
