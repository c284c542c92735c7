//! The kernel: restarts, ROM switching, the interrupt, events and commands.

pub mod commands;
pub mod events;
pub mod interrupt;
pub mod paging;

use super::prelude::*;
use super::start::power_on;
use paging::*;

/// Where the user's restart is, and where it leaves the ROM state that it found.
pub const USER_RESTART: u16 = 0x0030;
const USER_ROM_STATE: u16 = 0x002B;
/// Where a program hooks the interrupts of expansion hardware.
const EXTERNAL_INTERRUPT: u16 = 0x003B;

/// The first 64 bytes, which are the same in ROM and RAM but for the user's restart.
pub fn restarts(a: &mut Asm) {
    a.at(0).never_returns().unchecked("a table of entry points");
    send(a, GATE_ARRAY, LOWER_ROM_ON);
    a.jp(power_on);

    a.jp(low_jump);
    a.jp(label_in(low_jump, "to_hl"));
    a.push(BC);
    a.ret();

    a.jp(label_in(far_call, "side"));
    a.jp(label_in(far_call, "side_to_hl"));
    a.push(DE);
    a.ret();

    a.jp(far_call);
    a.jp(label_in(far_call, "to_hl"));
    a.jp([HL]);
    a.nop();

    a.jp(ram_lam);
    a.jp(label_in(far_call, "through_hl"));
    a.bytes([0; 2]);

    a.jp(firm_jump);
    a.bytes([0; 5]);

    a.jp(user_restart);
    a.bytes([0; 5]);

    a.jp(interrupt::interrupt_of_464);
    a.ret();
    a.bytes([0; 4]);
}
