//! How long instructions take on a CPC.
//!
//! The Gate Array lets one bus cycle finish in each microsecond. So an instruction takes a
//! microsecond for each of its bytes, one for each memory access, and a few for work inside the
//! CPU that spills into the next microsecond. Rounding up T-states gives other, wrong, figures.

use crate::Mnemonic::*;
use crate::{Form, Opcode, Operand, Prefix, Reg8, Reg16};

/// An instruction's CPC microseconds, prefixes included. Bytes keep the emulator's tables small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The time if a condition fails, on the last pass of a repeat, or always.
    pub us: u8,
    /// The time if a condition holds or the instruction repeats. Otherwise the same as `us`.
    pub us_taken: u8,
    /// For port access, the whole microseconds before the one in which it takes effect.
    pub io_after: Option<u8>,
    /// If it writes memory, the whole microseconds before the one of its first write. A second
    /// write follows in the next.
    pub write_after: Option<u8>,
    /// Whether it ends so early in its last microsecond that an interrupt costs one less.
    pub quick_interrupt: bool,
    /// The same, if the condition holds or the instruction repeats.
    pub quick_interrupt_taken: bool,
    /// Opcode fetches, each of which advances R.
    pub fetches: u8,
}

impl Opcode {
    /// The instruction's CPC time.
    pub const fn timing(self) -> Timing {
        let form = self.form();
        let size = self.size();
        let (extra, extra_taken) = beyond_fetching(&form);
        let (quick_interrupt, quick_interrupt_taken) = ends_early(&form);
        let one_fetch = matches!(self.prefix, Prefix::None) || self.is_lone_prefix();
        Timing {
            us: size + extra,
            us_taken: size + extra_taken,
            io_after: match (form.mnemonic, form.operands()) {
                (Outi | Outd | Otir | Otdr, _) => Some(size + 2),
                (Ini | Ind | Inir | Indr, _) | (In, [_, Operand::PortC]) => Some(size + 1),
                (In | Out, _) => Some(size),
                _ => None,
            },
            write_after: match after_first_write(&form) {
                Some(after) => Some(size + extra_taken - after - 1),
                None => None,
            },
            quick_interrupt,
            quick_interrupt_taken,
            fetches: if one_fetch { 1 } else { 2 },
        }
    }
}

/// Microseconds spent after the instruction's own bytes: not taken, and taken.
const fn beyond_fetching(form: &Form) -> (u8, u8) {
    use Operand::{At, AtWord, Condition, PortC};
    let always = match (form.mnemonic, form.operands()) {
        (Jr, [Condition(_), _]) => return (0, 1),
        (Call, [Condition(_), _]) => return (0, 2),
        (Ret, [Condition(_)]) => return (1, 3),
        (Djnz, _) => return (1, 2),
        (Cpir | Cpdr, _) => return (2, 4),
        (Ldir | Lddr | Inir | Indr | Otir | Otdr, _) => return (3, 4),
        (Jp, _) => 0,
        (Ex, [At(_), _]) => 5,
        (Push | Rst | Rld | Rrd | Ldi | Ldd | Ini | Ind | Outi | Outd, _) => 3,
        (Call | Ret | Reti | Retn | Pop | Cpi | Cpd, _)
        | (In, [_, PortC])
        | (Out, [PortC, _])
        | (Add | Adc | Sbc, [Operand::Reg16(_), _])
        | (Ld, [Operand::Reg16(_), AtWord] | [AtWord, Operand::Reg16(_)]) => 2,
        (Jr | In | Out, _) => 1,
        _ if is_long_register_move(form) => 1,
        (Ld | Add | Adc | Sub | Sbc | And | Xor | Or | Cp | Bit, operands) => memory(operands, 1),
        (_, operands) => memory(operands, 2),
    };
    (always, always)
}

/// The whole microseconds that follow an instruction's first write, if it is taken or repeats.
const fn after_first_write(form: &Form) -> Option<u8> {
    use Operand::{At, AtWord};
    Some(match (form.mnemonic, form.operands()) {
        (Ex, [At(_), _]) | (Ldir | Lddr, _) => 2,
        (Push | Call | Rst | Ldi | Ldd | Inir | Indr, _) | (Ld, [AtWord, Operand::Reg16(_)]) => 1,
        (Ini | Ind | Rld | Rrd, _) => 0,
        (Ld, [to, _]) if to.is_memory() => 0,
        (Inc | Dec | Set | Res | Rlc | Rrc | Rl | Rr | Sla | Sra | Sll | Srl, operands)
            if memory(operands, 1) > 0 =>
        {
            0
        }
        _ => return None,
    })
}

/// The cost of so many accesses to an 8-bit memory operand, if there is one.
const fn memory(operands: &[Operand], accesses: u8) -> u8 {
    match operands {
        [Operand::Indexed(_), ..] => accesses + 1,
        [first, ..] if first.is_memory() => accesses,
        [_, rest @ ..] => memory(rest, accesses),
        [] => 0,
    }
}

/// Register work that stretches the opcode fetch by one or two T-states.
const fn is_long_register_move(form: &Form) -> bool {
    const SP: Operand = Operand::Reg16(Reg16::Sp);
    matches!(
        (form.mnemonic, form.operands()),
        (Inc | Dec, [Operand::Reg16(_)])
            | (Ld, [SP, Operand::Reg16(_)])
            | (Ld, [Operand::Reg8(Reg8::I | Reg8::R), _] | [_, Operand::Reg8(Reg8::I | Reg8::R)])
    )
}

/// Whether it ends two or three T-states before the microsecond does: not taken, and taken.
const fn ends_early(form: &Form) -> (bool, bool) {
    match (form.mnemonic, form.operands()) {
        (Ret, [_]) => (true, false),
        (Cpir | Cpdr, _) => (false, true),
        (Ldi | Ldd | Ldir | Lddr, _) | (Ex, [Operand::At(_), _]) => (true, true),
        _ => (is_long_register_move(form), is_long_register_move(form)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(first: u8, second: u8) -> Timing {
        Opcode::decode([first, second, 0, 0]).timing()
    }

    #[test]
    fn each_machine_cycle_is_delayed_by_itself() {
        let codes = [(0xC5, 0), (0xFF, 0), (0x22, 0), (0xED, 0x49), (0xED, 0xA0), (0xE3, 0)];
        assert_eq!(codes.map(|(first, second)| timing(first, second).us), [4, 4, 5, 4, 5, 6]);
    }

    #[test]
    fn port_access_lands_on_the_measured_microsecond() {
        let codes = [(0xD3, 0), (0xED, 0x49), (0xED, 0xA3), (0xDB, 0), (0xED, 0x78), (0xED, 0xA2)];
        let landing = codes.map(|(first, second)| timing(first, second).io_after.unwrap() + 1);
        assert_eq!(landing, [3, 3, 5, 3, 4, 4]);
    }

    #[test]
    fn a_first_write_lands_on_the_measured_microsecond() {
        // ld (hl),a; ld (nn),hl; push de; call z; ldi; ldir; ex (sp),hl; inc (ix+d); ini; inir
        let codes = [
            (0x77, 0),
            (0x22, 0),
            (0xD5, 0),
            (0xCC, 0),
            (0xED, 0xA0),
            (0xED, 0xB0),
            (0xE3, 0),
            (0xDD, 0x34),
            (0xED, 0xA2),
            (0xED, 0xB2),
        ];
        let landing = codes.map(|(first, second)| timing(first, second).write_after.unwrap() + 1);
        assert_eq!(landing, [2, 4, 3, 4, 4, 4, 4, 6, 5, 5]);
        assert_eq!(timing(0xCB, 0x46).write_after, None);
    }

    #[test]
    fn a_return_hastens_an_interrupt_only_when_not_taken() {
        let ret_z = timing(0xC8, 0);
        assert_eq!((ret_z.us, ret_z.quick_interrupt), (2, true));
        assert_eq!((ret_z.us_taken, ret_z.quick_interrupt_taken), (4, false));
    }

    #[test]
    fn a_lone_prefix_is_one_fetch() {
        let lone = timing(0xDD, 0xFD);
        assert_eq!((lone.us, lone.fetches), (1, 1));
    }
}
