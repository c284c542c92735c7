//! What an instruction reads, what it writes, and where it goes next.

use crate::Mnemonic::*;
use crate::{Form, Operand, Reg8, Reg16, Regs};

/// The registers and flags that an instruction uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Those whose values the results depend on. So `xor a` reads nothing.
    pub reads: Regs,
    /// Those that it may change. So `or a` writes only flags.
    pub writes: Regs,
}

/// Where control goes. A condition, if the form has one, may make it [`Flow::Next`] instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the following instruction.
    Next,
    /// To the address in the instruction: `jp`, `jr`, `djnz`.
    Jump,
    /// To the address in a register: `jp (hl)`.
    JumpIndirect,
    /// To a subroutine: `call`, `rst`.
    Call,
    /// Back to the caller.
    Return,
    /// To itself until a counter runs out: `ldir` and its kin.
    Repeat,
}

impl Operand {
    /// The registers that form its address or port.
    fn address(self) -> Regs {
        match self {
            Self::At(register) | Self::Indexed(register) => register.into(),
            Self::PortC => Regs::BC,
            Self::PortByte => Regs::A,
            _ => Regs::NONE,
        }
    }

    /// The registers or flag that it is.
    pub fn registers(self) -> Regs {
        match self {
            Self::Reg8(register) => register.into(),
            Self::Reg16(register) => register.into(),
            Self::Condition(condition) => condition.into(),
            _ => Regs::NONE,
        }
    }
}

impl Form {
    /// Where control goes.
    pub const fn flow(&self) -> Flow {
        match (self.mnemonic, self.operands()) {
            (Jp, [Operand::At(_)]) => Flow::JumpIndirect,
            (Jp | Jr | Djnz, _) => Flow::Jump,
            (Call | Rst, _) => Flow::Call,
            (Ret | Reti | Retn, _) => Flow::Return,
            (Ldir | Lddr | Cpir | Cpdr | Inir | Indr | Otir | Otdr, _) => Flow::Repeat,
            _ => Flow::Next,
        }
    }

    /// Whether a jump, call or return may go on to the following instruction instead.
    pub const fn is_conditional(&self) -> bool {
        self.condition().is_some() || matches!(self.mnemonic, Djnz)
    }

    /// The registers and flags that it reads and writes.
    pub fn effects(&self) -> Effects {
        let addresses = self.operands().iter().fold(Regs::NONE, |all, one| all | one.address());
        let (reads, writes) = self.data_effects();
        Effects { reads: reads | addresses, writes }
    }

    /// What it reads and writes, apart from the addresses of its operands.
    fn data_effects(&self) -> (Regs, Regs) {
        use Regs as R;
        const A: Operand = Operand::Reg8(Reg8::A);
        const NOT_CARRY: Regs = R::ZERO.union(R::SIGN).union(R::PARITY).union(R::HALF_CARRY);
        const CARRIES: Regs = R::CARRY.union(R::HALF_CARRY);

        let operands = self.operands();
        let nth = |n: usize| operands.get(n).map_or(R::NONE, |operand| operand.registers());
        let (first, second) = (nth(0), nth(1));
        match (self.mnemonic, operands) {
            (Ld, [A, Operand::Reg8(Reg8::I | Reg8::R)]) => (R::NONE, R::A | NOT_CARRY),
            (Ld, _) => (second, first),
            (Push | Jp | Jr | Call | Ret, _) => (first, R::NONE),
            (Pop, _) => (R::NONE, first),
            (Ex, _) => (first | second, first | second),
            (Exx, _) => (R::BC | R::DE | R::HL, R::BC | R::DE | R::HL),
            (Djnz, _) => (R::B, R::B),

            (Xor | Sub, [A]) => (R::NONE, R::AF),
            (Cp, [A]) => (R::NONE, R::FLAGS),
            (And | Or, [A]) => (R::A, R::FLAGS),
            (Sbc, [left, right]) if left == right => (R::CARRY, first | R::FLAGS),
            (Add, [Operand::Reg16(_), _]) => (first | second, first | CARRIES),
            (Add, _) => (first | second, R::AF),
            (Adc | Sbc, _) => (first | second | R::CARRY, first | R::FLAGS),
            (Sub | And | Or | Xor | Neg, _) => (first | R::A, R::AF),
            (Cp, _) => (first | R::A, R::FLAGS),
            (Inc | Dec, [Operand::Reg16(_)]) => (first, first),
            (Inc | Dec, _) => (first, first | NOT_CARRY),
            (Daa, _) => (R::A | CARRIES, R::AF),
            (Cpl, _) => (R::A, R::A | R::HALF_CARRY),
            (Scf, _) => (R::NONE, CARRIES),
            (Ccf, _) => (R::CARRY, CARRIES),

            (Rlca | Rrca, _) => (R::A, R::A | CARRIES),
            (Rla | Rra, _) => (R::A | R::CARRY, R::A | CARRIES),
            (Rlc | Rrc | Sla | Sra | Sll | Srl, _) => (first, first | second | R::FLAGS),
            (Rl | Rr, _) => (first | R::CARRY, first | second | R::FLAGS),
            (Rld | Rrd, _) => (R::A | R::HL, R::A | NOT_CARRY),
            (Bit, _) => (second, NOT_CARRY),
            (Set | Res, _) => (second, second | nth(2)),

            (In, [_, Operand::PortByte]) => (R::NONE, R::A),
            (In, _) => (R::NONE, (first - R::FLAGS) | NOT_CARRY),
            (Out, _) => (second, R::NONE),
            (Ldi | Ldd | Ldir | Lddr, _) => {
                let pointers = R::BC | R::DE | R::HL;
                (pointers, pointers | R::PARITY | R::HALF_CARRY)
            }
            (Cpi | Cpd | Cpir | Cpdr, _) => (R::A | R::BC | R::HL, R::BC | R::HL | NOT_CARRY),
            (Ini | Ind | Inir | Indr | Outi | Outd | Otir | Otdr, _) => {
                (R::BC | R::HL, R::B | R::HL | R::FLAGS)
            }
            (Nop | Halt | Di | Ei | Im | Rst | Reti | Retn, _) => (R::NONE, R::NONE),
        }
    }

    /// Whether it names SP as a destination, as `ld sp,hl` and `inc sp` do.
    pub const fn sets_stack_pointer(&self) -> bool {
        matches!(self.operands(), [Operand::Reg16(Reg16::Sp), ..])
    }
}

#[cfg(test)]
mod tests {
    use crate::Opcode;

    fn effects(bytes: [u8; 4]) -> String {
        let form = Opcode::decode(bytes).form();
        format!("{form}: {} -> {}", form.effects().reads, form.effects().writes)
    }

    #[test]
    fn addresses_are_read_even_by_a_store() {
        assert_eq!(effects([0xDD, 0x74, 0, 0]), "ld (ix+d),h: H | IX -> nothing");
    }

    #[test]
    fn idioms_do_not_depend_on_the_accumulator() {
        assert_eq!(effects([0xAF, 0, 0, 0]), "xor a: nothing -> A | F");
        assert_eq!(effects([0x9F, 0, 0, 0]), "sbc a,a: Carry -> A | F");
    }

    #[test]
    fn an_indexed_shift_also_loads_its_register() {
        assert_eq!(effects([0xFD, 0xCB, 0, 0x14]), "rl (iy+d),h: IY | Carry -> H | F");
    }
}
