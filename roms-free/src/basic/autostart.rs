//! Choosing what to run after a reset.
//!
//! It asks the disc ROM only for documented sector commands, so it works with Amstrad's too.

use super::prelude::*;
use crate::disc::{
    DATA, ENTRIES, Entry, NOT_READY, READ_SECTOR, SET_MESSAGE, SET_RETRY_COUNT, SYSTEM,
};

/// Memory is empty at this point, so the directory can go anywhere.
const DIRECTORY: u16 = 0x4000;
/// The track and first sector of the directory on a DATA disc and on a SYSTEM disc.
const DIRECTORY_PLACES: [(u8, u8); 2] = [(0, DATA), (2, SYSTEM)];
/// The bit of a sector command's error that means an empty drive.
const NOT_READY_BIT: u8 = NOT_READY.ilog2() as u8;

ram! {
    static COMMAND_NAME: [u8; 4];
    static FAR_ADDRESS: Far;
    /// The chosen file's name, with its dot.
    static CHOSEN: [u8; 12];
}

/// Gives carry and the B-byte name at HL of the file to run, with the file calls going to where it
/// is. Gives no carry for a disc on which nothing stands out.
pub fn choose(a: &mut Asm) {
    a.returns(Carry).may_return(B | HL).clobbers(A | C | DE | IX);
    a.ld(B, SET_MESSAGE);
    a.call(find_command);
    a.jp_if(NoCarry, choose_tape);
    // A wrong guess at the format is no reason to try again, nor to ask the user.
    a.ld(DE, pair(0xFF, 2));
    a.call(swap_settings);
    a.saving(DE, |a| a.call(read_directory));
    a.saving(AF, |a| a.call(swap_settings));
    a.jp_if(Carry, choose_file);
    a.bit(NOT_READY_BIT, A);
    a.ret_if(Zero);

    a.copy_table(COMMAND_NAME, tape_command);
    a.call(find_named);
    a.ld(A, 0);
    a.assume_set(C | DE | HL);
    a.call_if(Carry, call_command);
    a.fall_into(choose_tape);
}

fn tape_command(a: &mut Asm) {
    a.bytes(command_name("TAPE"));
}

/// An empty name stands for the tape's first file.
fn choose_tape(a: &mut Asm) {
    a.returns(Carry | B | HL).clobbers(A);
    a.say("Play the tape, or press Esc.\n");
    a.ld(B, 0);
    a.ld(HL, CHOSEN);
    a.scf();
    a.ret();
}

/// Makes command B the one that [`call_command`] calls, and gives carry if there is one.
fn find_command(a: &mut Asm) {
    a.takes(B).returns(Carry).clobbers(A | BC | HL);
    a.ld(A, B);
    a.ld([COMMAND_NAME], A);
    a.fall_into(find_named);
}

fn find_named(a: &mut Asm) {
    a.returns(Carry).clobbers(A | BC | HL);
    a.ld(HL, COMMAND_NAME);
    a.saving(DE, |a| a.call(KL_FIND_COMMAND));
    a.ld([FAR_ADDRESS], HL);
    a.ld(A, C);
    a.ld([FAR_ADDRESS + Far::ROM], A);
    a.ret();
}

fn call_command(a: &mut Asm) {
    interface! {
        const COMMAND { takes: A | C | DE | HL, returns: A | Carry, clobbers: HL }
    }
    a.takes(A | C | DE | HL).returns(A | Carry).clobbers(HL);
    a.rst(COMMAND.at(FAR_CALL));
    a.dw(FAR_ADDRESS);
    a.ret();
}

/// Swaps D with the disc ROM's message setting, and E with its count of tries.
fn swap_settings(a: &mut Asm) {
    a.takes(DE).returns(DE).clobbers(A | BC | HL);
    for (command, setting) in [(SET_MESSAGE, Reg8::D), (SET_RETRY_COUNT, Reg8::E)] {
        a.ld(B, command);
        a.call(find_command);
        a.ld(A, setting);
        a.assume_set(C | HL);
        a.call(call_command);
        a.ld(setting, A);
    }
    a.ret();
}

/// Gives carry, or the last error in A.
fn read_directory(a: &mut Asm) {
    a.returns(A | Carry).clobbers(BC | DE | HL);
    a.ld(B, READ_SECTOR);
    a.call(find_command);
    for (track, sector) in DIRECTORY_PLACES {
        a.ld(DE, pair(track, 0));
        a.ld(C, sector);
        a.call(read_four_sectors);
        a.ret_if(Carry);
        a.bit(NOT_READY_BIT, A);
        a.ret_if(NotZero);
    }
    a.ret();
}

fn read_four_sectors(a: &mut Asm) {
    a.takes(C | DE).returns(A | Carry).clobbers(BC | HL);
    a.ld(HL, DIRECTORY);
    a.xor(A);
    a.times(B, 4, |a| {
        a.saving(HL, |a| a.call(call_command));
        a.ret_if(NoCarry);
        a.inc(H);
        a.inc(H);
        a.inc(C);
    });
    a.ret();
}

/// The names to look for, in turn, with `?` for any letter. One must fit a single file.
fn patterns(a: &mut Asm) {
    for pattern in ["DISC       ", "DISC    BAS", "DISC    BIN", "????????BIN", "????????BAS"] {
        a.bytes(pattern);
    }
    a.bytes("???????????\0");
}

fn choose_file(a: &mut Asm) {
    a.returns(Carry).may_return(B | HL).clobbers(A | C | DE | IX);
    a.ld(DE, patterns);
    a.repeat(|a, search| {
        a.ld(A, [DE]);
        a.or(A);
        a.ret_if(Zero);
        a.ld(IX, DIRECTORY);
        a.ld(C, 0);
        a.times(B, ENTRIES, |a| {
            a.saving(BC | DE, |a| a.call(try_entry));
            a.when(Zero, |a| a.inc(C));
            a.saving(DE, |a| {
                a.ld(DE, Entry::SIZE);
                a.add(IX, DE);
            });
        });
        a.dec(C);
        a.jump_if(Zero, search.done);
        a.ld(HL, CHOSEN.size() - 1);
        a.add(HL, DE);
        a.ex(DE, HL);
    });
    a.ld(HL, CHOSEN);
    a.ld(B, CHOSEN.size());
    a.scf();
    a.ret();
}

/// If the entry at IX begins a file of user 0 that fits the pattern at DE, notes its name and
/// gives Z.
fn try_entry(a: &mut Asm) {
    a.takes(DE | IX).returns(Zero).clobbers(A | BC | DE | HL);
    a.ld(A, [IX + Entry::USER]);
    a.or([IX + Entry::EXTENT]);
    a.ret_if(NotZero);
    a.copy_pair(HL, IX);
    a.inc(HL);
    a.ld(B, CHOSEN.size() - 1);
    a.saving(HL, |a| a.call(fits));
    a.ret_if(NotZero);
    a.ld(DE, CHOSEN);
    a.ld(BC, 8);
    a.ldir();
    a.ld(A, '.');
    a.ld([DE], A);
    a.inc(DE);
    a.ld(C, 3);
    a.ldir();
    a.ret();
}
