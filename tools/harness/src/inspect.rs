//! Looking at a machine's code and RAM without disturbing it.

use cpc464::Cpc;
use cpc464_isa::Instruction;
use cpc464_spec::Addr;

/// The instruction that the CPU would find at `address`.
pub(crate) fn instruction(cpc: &Cpc, address: Addr) -> Instruction {
    Instruction::read(address, |at| cpc.peek(at))
}

/// The byte of RAM at `address`, whether or not a ROM covers it.
pub(crate) fn ram_byte(cpc: &Cpc, address: Addr) -> u8 {
    cpc.ram()[cpc.ram_offset(address)]
}

/// The address that is stored in RAM at `slot`.
pub(crate) fn pointer(cpc: &Cpc, slot: Addr) -> Addr {
    Addr(u16::from_le_bytes([slot, slot + 1].map(|at| ram_byte(cpc, at))))
}
