//! Background ROMs, and the commands that they and programs in RAM offer by name.

use super::paging::WORKSPACES;
use crate::lower::prelude::*;
use crate::lower::start::mc_start_program;

/// The 464 starts background ROMs 1 to 7.
const LAST_BACKGROUND: u8 = 7;
const LONGEST_NAME: usize = 16;

record! {
    /// A link in the chain of command tables. A background ROM's has its number for a table.
    struct Server { NEXT: u16, TABLE: u16 }
}

interface! {
    const ROM_START { takes: DE | HL, returns: DE | HL, clobbers: A | BC }
}

ram! {
    /// The newest [`Server`].
    pub static COMMANDS: u16;
    /// The name being looked for, where no ROM hides it.
    static WANTED: [u8; LONGEST_NAME];
}

pub fn kl_rom_walk(a: &mut Asm) {
    a.implements(KL_ROM_WALK);
    a.times(C, LAST_BACKGROUND, |a| a.call(kl_init_back));
    a.ret();
}

pub fn kl_init_back(a: &mut Asm) {
    a.implements(KL_INIT_BACK);
    a.ld(A, C);
    a.dec(A);
    a.cp(LAST_BACKGROUND);
    a.ret_if(NoCarry);
    a.saving(BC, |a| {
        a.call(KL_ROM_SELECT);
        a.ld(A, [ROM_CLASS]);
        a.and(3);
        a.cp(BACKGROUND);
        a.saving(BC, |a| a.call_if(Zero, start_rom));
        a.call(KL_ROM_DESELECT);
    });
    a.ret();
}

/// Lets the selected ROM take its workspace from below HL, and chains its commands below that.
fn start_rom(a: &mut Asm) {
    a.implements(ROM_START);
    a.call(ROM_START.at(ROM_ENTRY));
    a.saving(DE, |a| {
        a.inc(HL);
        a.ex(DE, HL);
        a.call(KL_CURR_SELECTION);
        a.ld(C, A);
        a.ld(B, 0);
        a.ld(HL, WORKSPACES);
        a.add(HL, BC);
        a.add(HL, BC);
        a.store_pair([HL], DE);
        a.ld(HL, -(Server::SIZE as i16));
        a.add(HL, DE);
        a.call(kl_log_ext);
        a.dec(HL);
    });
    a.ret();
}

/// A program that logs the same block twice would otherwise tie the chain in a loop.
pub fn kl_log_ext(a: &mut Asm) {
    a.implements(KL_LOG_EXT);
    a.saving(AF | HL, |a| {
        a.ld(DE, COMMANDS);
        a.call(super::events::remove_block);
        a.ld(DE, [COMMANDS]);
        a.ld([COMMANDS], HL);
        a.store_pair([HL], DE);
        a.inc(HL);
        a.store_pair([HL], BC);
    });
    a.ret();
}

pub fn kl_find_command(a: &mut Asm) {
    a.implements(KL_FIND_COMMAND);
    a.ld(DE, WANTED);
    a.ld(BC, LONGEST_NAME);
    a.call(KL_LDIR);
    a.ld(HL, [COMMANDS]);
    a.repeat(|a, servers| {
        a.ld(A, H);
        a.or(A);
        a.jump_if(Zero, servers.done);
        a.load_pair(DE, [HL]);
        a.inc(HL);
        a.load_pair(HL, [HL]);
        a.saving(DE, |a| a.call(search_server));
        a.ret_if(Carry);
        a.ex(DE, HL);
    });
    // The name of a foreground ROM starts that ROM.
    a.ld(C, 0);
    a.forever(|a| {
        a.call(KL_PROBE_ROM);
        a.ld(B, A);
        a.and(3);
        a.when(Zero, |a| {
            a.saving(BC, |a| a.call(search_rom));
            a.jp_if(Carry, mc_start_program);
        });
        a.inc(C);
        a.ld(A, C);
        a.xor(16);
        a.ret_if(Zero);
        a.ld(A, B);
        a.xor(ON_BOARD);
        a.when(Zero, |a| {
            a.ld(A, C);
            a.cp(2);
            a.ret_if(NoCarry);
        });
    });
}

/// Looks in the table at HL, or in ROM L if H is zero.
fn search_server(a: &mut Asm) {
    a.takes(HL).returns(Carry).may_return(C | HL).clobbers(A | B | DE);
    a.ld(C, L);
    a.ld(A, H);
    a.or(A);
    a.jp_if(Zero, search_rom);
    a.call(search_table);
    a.ld(C, IN_RAM);
    a.ret();
}

fn search_rom(a: &mut Asm) {
    a.takes(C).returns(Carry | C).may_return(HL).clobbers(A | B | DE);
    a.call(KL_ROM_SELECT);
    a.ld(HL, ROM_COMMANDS);
    a.saving(BC, |a| a.call(search_table));
    a.jp(KL_ROM_DESELECT);
}

/// The table at HL is the address of a list of names, then a jump for each.
fn search_table(a: &mut Asm) {
    a.takes(HL).returns(Carry).may_return(HL).clobbers(A | BC | DE);
    a.load_pair(DE, [HL]);
    a.inc(HL);
    a.forever(|a| {
        a.ld(A, [DE]);
        a.or(A);
        a.ret_if(Zero);
        a.saving(HL, |a| {
            a.ld(HL, WANTED);
            // C gathers the differences.
            a.ld(C, 0);
            a.repeat_until(Carry, |a| {
                a.ld(A, [DE]);
                a.xor([HL]);
                a.or(C);
                a.ld(C, A);
                a.ld(A, [DE]);
                a.inc(DE);
                a.inc(HL);
                a.add(A, A);
            });
        });
        a.ld(A, C);
        a.cp(1);
        a.ret_if(Carry);
        a.ld(BC, JUMP_SIZE);
        a.add(HL, BC);
    });
}
