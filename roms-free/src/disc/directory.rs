//! The file system: numbered sectors, the one that is kept in memory, and the directory.
//!
//! A user who is asked to retry a write may have put in another disc. So no write is repeated as it
//! stands: the disc is checked, and the sector is made afresh.

use super::bios::select_format;
use super::controller::{READ, READ_ID, RESULTS, Results, WRITE};
use super::name::{STEM, TYPE, name_file};
use super::prelude::*;
use super::retry::{operate, operate_once};

pub const ENTRIES: u8 = 64;
pub const BLOCKS_PER_ENTRY: usize = 16;
/// The blocks that the directory itself fills.
const DIRECTORY_BLOCKS: u8 = 2;
/// The user of an entry that is not in use.
pub const FREE: u8 = 0xE5;

record! {
    /// Up to 16K of a file. The top bits of the type's first two letters make it read-only and
    /// hide it.
    pub struct Entry {
        USER: u8,
        STEM: [u8; 8],
        TYPE: [u8; 3],
        EXTENT: u8,
        UNUSED: u16,
        RECORDS: u8,
        BLOCKS: [u8; BLOCKS_PER_ENTRY],
    }
}

ram! {
    /// The map that [`map_blocks`] is making.
    static MAP: u16;
    /// The checksum that [`fingerprint`] is making.
    static SUM: u16;
}

/// Learns the format of the disc that the workspace's name is on, which may be a new one.
pub fn log_in(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL);
    forget_sector(a);
    a.ld(E, [IY + Workspace::NAME + Name::DRIVE]);
    a.saving(IX, |a| {
        a.call(format_of);
        a.ld(A, [IX + Format::IS_FIXED]);
        a.or(A);
        a.when(Zero, |a| {
            a.ld(D, A);
            a.ld(A, READ_ID);
            a.assume_set(C | HL);
            a.call(operate);
            a.jp_if(NoCarry, fail);
            a.ld(A, [RESULTS + Results::SECTOR]);
            a.call(select_format);
        });
    });
    a.ret();
}

/// Reads sector BC of the file system on drive E to HL.
pub fn read_to(a: &mut Asm) {
    a.takes(BC | E | HL | IY).clobbers(A);
    a.repeat_until(Carry, |a| {
        a.ld(A, READ);
        a.call(transfer);
    });
    a.ret();
}

/// Writes the buffer as sector BC of drive E. Gives no carry if the user asks to retry.
pub fn write_buffer(a: &mut Asm) {
    a.takes(BC | E | IY).returns(Carry).clobbers(A | HL);
    point_at(a, Workspace::BUFFER);
    a.ld(A, WRITE);
    a.fall_into(transfer);
}

/// Carries out command A on sector BC of drive E and the memory at HL, as [`operate_once`] does.
fn transfer(a: &mut Asm) {
    a.takes(A | BC | E | HL | IY).returns(Carry).clobbers(A);
    a.saving(BC | DE | IX, |a| {
        a.call(format_of);
        a.saving(AF | HL, |a| {
            a.copy_pair(HL, BC);
            a.saving(DE, |a| {
                a.ld(E, [IX + Format::SECTORS]);
                a.ld(D, 0);
                a.call(divide_words);
                a.ld(A, E);
            });
            a.add(A, [IX + Format::FIRST_SECTOR]);
            a.ld(C, A);
            a.ld(A, L);
            a.add(A, [IX + Format::RESERVED_TRACKS]);
            a.ld(D, A);
        });
        a.call(operate_once);
    });
    a.ret_if(Carry);
    a.ret_if(Zero);
    a.jp(fail);
}

/// Brings sector BC of drive E into the buffer, unless it is there, and gives the buffer.
pub fn fetch_sector(a: &mut Asm) {
    a.takes(BC | E | IY).returns(HL).clobbers(A);
    a.load_pair(HL, [IY + Workspace::CACHED]);
    a.ld(A, [IY + Workspace::CACHED_DRIVE]);
    a.xor(E);
    a.when(Zero, |a| a.sbc(HL, BC));
    point_at(a, Workspace::BUFFER);
    a.ret_if(Zero);
    forget_sector(a);
    a.call(read_to);
    a.store_pair([IY + Workspace::CACHED], BC);
    a.ld([IY + Workspace::CACHED_DRIVE], E);
    a.ret();
}

/// Writes back the sector that [`fetch_sector`] last gave. Gives no carry if it has to be fetched
/// and changed again, because the user asked to retry.
pub fn write_back(a: &mut Asm) {
    a.takes(IY).returns(Carry).clobbers(A | DE | HL | IX);
    a.saving(BC, |a| {
        a.load_pair(BC, [IY + Workspace::CACHED]);
        a.ld(E, [IY + Workspace::CACHED_DRIVE]);
        a.call(write_buffer);
    });
    a.ret_if(Carry);
    a.saving(BC, |a| a.call(check_disc));
    clear_carry(a);
    a.ret();
}

/// The file system's number for half C of block A, where only the lowest bit of C counts.
pub fn sector_of_block(a: &mut Asm) {
    a.takes(A | C).returns(BC).clobbers(A);
    a.srl(C);
    a.rla();
    a.ld(C, A);
    a.ld(B, 0);
    a.rl(B);
    a.ret();
}

/// Entry B of the directory on the named drive.
fn entry(a: &mut Asm) {
    a.takes(B | IY).returns(HL | IX).clobbers(A | BC | DE);
    a.ld(L, B);
    a.ld(H, 0);
    a.times(B, Entry::SIZE.ilog2(), |a| a.add(HL, HL));
    a.ld(C, H);
    a.srl(C);
    a.ld(A, H);
    a.and(high(SECTOR - 1));
    a.ld(H, A);
    a.push(HL);
    a.ld(E, [IY + Workspace::NAME + Name::DRIVE]);
    a.call(fetch_sector);
    a.pop(DE);
    a.add(HL, DE);
    a.copy_pair(IX, HL);
    a.ret();
}

/// Runs `body` with HL and IX at each entry of the directory. C is kept for `body` to count in.
pub fn each_entry(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    a.ld(B, 0);
    a.repeat_while(Carry, |a| {
        a.saving(BC, |a| a.call(entry));
        a.push(BC);
        body(a);
        a.pop(AF);
        a.ld(B, A);
        a.inc(B);
        a.cp(ENTRIES - 1);
    });
}

/// As [`each_entry`], but an entry is read again for as long as `body` gives no carry, as
/// [`write_back`] may.
pub fn change_entries(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    a.ld(B, 0);
    a.repeat_while(Carry, |a| {
        a.repeat_until(Carry, |a| {
            a.saving(BC, |a| a.call(entry));
            a.push(BC);
            body(a);
            a.pop(DE);
            a.ld(B, D);
        });
        a.ld(A, B);
        a.inc(B);
        a.cp(ENTRIES - 1);
    });
}

/// A checksum that tells the named drive's disc from others. It leaves out the entries' users and
/// names, so that erasing and renaming do not change it.
fn fingerprint(a: &mut Asm) {
    a.takes(IY).returns(DE).clobbers(A | BC | HL | IX);
    a.ld(E, [IY + Workspace::NAME + Name::DRIVE]);
    a.call(format_of);
    a.ld(L, [IX + Format::FIRST_SECTOR]);
    a.ld(H, 0);
    a.ld([SUM], HL);
    each_entry(a, |a| {
        a.ld(HL, [SUM]);
        a.times(B, Entry::SIZE - Entry::EXTENT, |a| {
            // Times three, which loses no bit, and plus the byte.
            a.copy_pair(DE, HL);
            a.add(HL, HL);
            a.add(HL, DE);
            a.ld(A, [IX + Entry::EXTENT]);
            a.inc(IX);
            a.call(index);
        });
        a.ld([SUM], HL);
    });
    a.ld(DE, [SUM]);
    a.ret();
}

/// Takes the named drive's disc as the one whose directory is to change.
pub fn note_disc(a: &mut Asm) {
    a.takes(IY).returns(DE).clobbers(A | BC | HL | IX);
    a.call(fingerprint);
    a.store_pair([IY + Workspace::FINGERPRINT], DE);
    a.ret();
}

/// Fails unless the named drive still has the disc that was noted.
pub fn check_disc(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.call(log_in);
    a.call(fingerprint);
    a.load_pair(HL, [IY + Workspace::FINGERPRINT]);
    a.call(compare);
    a.ret_if(Zero);
    a.ld(E, [IY + Workspace::NAME + Name::DRIVE]);
    a.call(name_drive);
    fail_saying(a, "disc changed", DISC_CHANGED);
}

/// Gives Z if the entry at HL has the user and stem of the workspace's name, with DE and HL then at
/// their types.
pub fn has_stem(a: &mut Asm) {
    a.takes(HL | IY).returns(Zero | DE | HL).clobbers(A | B);
    a.ex(DE, HL);
    point_at(a, Workspace::NAME + Name::USER);
    a.ex(DE, HL);
    a.ld(A, [DE]);
    a.cp([HL]);
    a.ret_if(NotZero);
    a.ld(B, 1 + STEM);
    a.jp(fits);
}

/// Gives Z if the entry at HL has the workspace's name.
pub fn is_named(a: &mut Asm) {
    a.takes(HL | IY).returns(Zero).clobbers(A | B | DE | HL);
    a.call(has_stem);
    a.ret_if(NotZero);
    a.ld(B, TYPE);
    a.jp(fits);
}

/// Counts in C the entries that have the workspace's name, with Z for none. Fails if one is
/// read-only.
pub fn find_writable(a: &mut Asm) {
    a.takes(IY).returns(C | Zero).clobbers(A | B | DE | HL | IX);
    a.ld(C, 0);
    each_entry(a, |a| {
        a.call(is_named);
        a.when(Zero, |a| {
            a.inc(C);
            a.bit(7, [IX + Entry::TYPE]);
            a.jp_if(NotZero, read_only);
        });
    });
    a.inc(C);
    a.dec(C);
    a.ret();
}

fn read_only(a: &mut Asm) {
    a.takes(IY).never_returns();
    a.call(name_file);
    fail_saying(a, " is read only", READ_ONLY);
}

pub fn not_found(a: &mut Asm) {
    a.takes(IY).never_returns();
    a.call(name_file);
    fail_saying(a, " not found", NOT_FOUND);
}

/// Makes `change` to each entry that has the workspace's name, and gives Z if there are none.
fn change_named(a: &mut Asm, change: impl FnOnce(&mut Asm)) {
    a.takes(IY).returns(Zero).clobbers(A | BC | DE | HL | IX);
    a.call(find_writable);
    a.ret_if(Zero);
    change_entries(a, |a| {
        a.call(is_named);
        a.scf();
        a.when(Zero, |a| {
            change(a);
            a.call(write_back);
        });
    });
    a.jp(succeed);
}

/// Erases the named files, and gives Z if there are none.
pub fn erase(a: &mut Asm) {
    change_named(a, |a| a.ld([IX + Entry::USER], FREE));
}

/// Gives the named file the workspace's other name.
pub fn rename(a: &mut Asm) {
    change_named(a, |a| {
        a.copy_pair(DE, IX);
        point_at(a, Workspace::OTHER + Name::USER);
        a.ld(BC, Entry::EXTENT);
        a.ldir();
    });
}

/// Notes which blocks are in use in the 32 bytes at HL.
pub fn map_blocks(a: &mut Asm) {
    a.takes(HL | IY).clobbers(A | BC | DE | HL | IX);
    a.saving(HL, |a| {
        a.ld(B, 32);
        a.call(zero);
    });
    a.ld([HL], (1 << DIRECTORY_BLOCKS) - 1);
    a.ld([MAP], HL);
    each_entry(a, |a| {
        a.ld(A, [HL]);
        a.cp(FREE);
        a.when(NotZero, |a| {
            a.times(B, BLOCKS_PER_ENTRY, |a| {
                a.ld(A, [IX + Entry::BLOCKS]);
                a.inc(IX);
                a.ld(HL, [MAP]);
                a.call(bit_in_map);
                a.or([HL]);
                a.ld([HL], A);
            });
        });
    });
    a.ret();
}

/// Gives carry and the first block after C that the map at HL has free on drive E, if there is one.
pub fn next_free(a: &mut Asm) {
    a.takes(C | E | HL | IY).returns(C | Carry).clobbers(A | IX);
    a.call(format_of);
    a.forever(|a| {
        a.ld(A, C);
        a.cp([IX + Format::LAST_BLOCK]);
        a.ret_if(NoCarry);
        a.inc(C);
        a.ld(A, C);
        a.saving(HL, |a| {
            a.call(bit_in_map);
            a.and([HL]);
        });
        a.scf();
        a.ret_if(Zero);
    });
}
