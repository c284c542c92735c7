//! The kernel's conventions.

use cpc464_asm::prelude::*;

/// The restarts that take their target from the word after them.
pub const LOW_JUMP: u8 = 0x08;
pub const FAR_CALL: u8 = 0x18;
/// Entries among the restarts that take their target from a register.
pub const JUMP_TO_DE: u16 = 0x0016;

/// Opcodes, for code that is built in RAM.
pub const JP: u8 = 0xC3;
pub const CALL: u8 = 0xCD;
pub const RET: u8 = 0xC9;
pub const fn rst_opcode(restart: u8) -> u8 {
    0xC7 | restart
}

/// The top of the stack.
pub const STACK: u16 = 0xC000;

/// The ROM selection that stands for a routine in RAM, with both ROMs disabled.
pub const IN_RAM: u8 = 0xFF;

record! {
    /// An event block, as the kernel documents it.
    pub struct Event { NEXT: u16, COUNT: i8, CLASS: u8, ROUTINE: u16, ROM: u8 }
    /// A block on the list that counts fiftieths of a second.
    pub struct Ticker { NEXT: u16, COUNT: u16, RELOAD: u16, EVENT: Event }
}

/// Bits of an event's class.
pub const NEAR: u8 = 0x01;
pub const EXPRESS: u8 = 0x40;
pub const ASYNCHRONOUS: u8 = 0x80;
