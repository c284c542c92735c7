//! Closing the output file: its last sectors, its header, and its entries in the directory.

use super::controller::stop_motor;
use super::directory::*;
use super::name::copy_name;
use super::output::*;
use super::prelude::*;

const RECORDS_PER_ENTRY: u16 = 128;
const RECORDS_PER_BLOCK: u8 = 8;

pub fn out_close(a: &mut Asm) {
    may_fail(a.implements(CAS_OUT_CLOSE));
    a.ld(A, [IY + Workspace::OUT_STATE]);
    a.or(A);
    a.jp_if(Zero, wrong_state);
    a.ld([IY + Workspace::OUT_STATE], CLOSED);
    a.cp(OPENED);
    a.jp_if(Zero, succeed);
    a.saving(AF, |a| a.call(note_length));
    a.cp(BY_BYTES);
    a.when(Zero, |a| {
        a.ld(C, END_OF_TEXT);
        a.repeat(|a, padding| {
            a.ld(A, [IY + OFFSET]);
            a.and(RECORD - 1);
            a.jump_if(Zero, padding.done);
            a.call(put);
        });
        a.call(write_gathered);
    })
    .otherwise(|a| {
        // All of the file has been written, so it cannot move to another disc.
        a.ld(HL, 1);
        a.call(claim_disc);
    });
    a.bit(7, [IY + Workspace::OUT_HAS_HEADER]);
    a.call_if(NotZero, write_header);
    a.call(make_way);
    a.call(enter);
    a.call(stop_motor);
    a.jp(succeed);
}

/// Puts the file's length in its header, and its records in the workspace.
fn note_length(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL);
    // The length so far is 256 HL + E.
    a.load_pair(HL, [IY + SECTOR_NUMBER]);
    a.add(HL, HL);
    a.ld(E, [IY + OFFSET]);
    a.ld(A, [IY + OFFSET + 1]);
    a.call(index);
    a.saving(HL, |a| {
        a.ld(A, E);
        a.add(A, A);
        a.adc(HL, HL);
        a.or(A);
        a.when(NotZero, |a| a.inc(HL));
        a.store_pair([IY + Workspace::RECORDS], HL);
    });
    a.ld(A, E);
    a.sub(RECORD);
    a.when(Carry, |a| a.dec(HL));
    a.ex(DE, HL);
    point_at(a, Workspace::OUT_HEADER + DiscHeader::FILE_LENGTH);
    a.ld([HL], A);
    a.inc(HL);
    a.store_pair([HL], DE);
    a.ret();
}

fn write_header(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.repeat_until(Carry, |a| {
        a.ld(HL, 0);
        a.call(locate);
        a.call(fetch_sector);
        a.saving(HL, |a| {
            a.ld(B, RECORD);
            a.call(zero);
        });
        a.saving(HL, |a| {
            a.ex(DE, HL);
            point_at(a, Workspace::OUT_HEADER);
            a.ld(BC, DiscHeader::CHECKSUM);
            a.ldir();
        });
        a.call(sum_header);
        a.store_pair([HL], DE);
        a.call(write_back);
    });
    a.ret();
}

/// Keeps any file of the same name as the only one of type BAK. If there would not be entries
/// enough, it fails with nothing changed.
fn make_way(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.call(find_writable);
    a.jp_if(Zero, check_entries);
    for (offset, letter) in "BAK".chars().enumerate() {
        a.ld([IY + Workspace::NAME + Name::TYPE + offset], letter);
    }
    a.call(find_writable);
    a.call(check_entries);
    a.call(erase);
    copy_name(a, Workspace::OTHER, Workspace::NAME);
    copy_name(a, Workspace::NAME, Workspace::OUT_NAME);
    a.jp(rename);
}

/// Fails unless the free entries, and C more, are enough for the file.
fn check_entries(a: &mut Asm) {
    a.takes(C | IY).clobbers(A | BC | DE | HL | IX);
    each_entry(a, |a| {
        a.ld(A, [HL]);
        a.cp(FREE);
        a.when(Zero, |a| a.inc(C));
    });
    // H becomes the number of the file's last entry.
    a.load_pair(HL, [IY + Workspace::RECORDS]);
    a.test_pair(HL);
    a.when(NotZero, |a| a.dec(HL));
    a.add(HL, HL);
    a.ld(A, H);
    a.cp(C);
    a.ret_if(Carry);
    a.ld(E, [IY + DRIVE]);
    a.call(name_drive);
    fail_saying(a, "directory full", DIRECTORY_FULL);
}

/// Writes the file's entries. C is the last block entered.
fn enter(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.ld(C, 0);
    a.ld([IY + Workspace::EXTENT], C);
    change_entries(a, |a| {
        a.ld(A, [HL]);
        a.cp(FREE);
        a.scf();
        a.call_if(Zero, take_entry);
    });
    a.ret();
}

/// Gives the free entry at HL and IX its share of the records that are left, if any are. With no
/// carry, nothing has been counted and it is to be done again.
fn take_entry(a: &mut Asm) {
    a.takes(C | HL | IX | IY).returns(C | Carry).clobbers(A | B | DE | HL | IX);
    a.load_pair(DE, [IY + Workspace::RECORDS]);
    a.test_pair(DE);
    a.scf();
    a.ret_if(Zero);
    a.push(BC);
    a.call(fill_entry);
    a.saving(HL, |a| a.call(write_back));
    a.when(NoCarry, |a| {
        a.pop(BC);
        a.ret();
    });
    a.pop(AF);
    a.inc([IY + Workspace::EXTENT]);
    a.store_pair([IY + Workspace::RECORDS], HL);
    // The new entry has changed the disc's fingerprint.
    a.test_pair(HL);
    a.saving(BC, |a| a.call_if(NotZero, note_disc));
    a.scf();
    a.ret();
}

/// Makes the entry at HL and IX hold up to DE records, in the blocks after C. Gives the last of
/// those blocks, and the records that are left over.
fn fill_entry(a: &mut Asm) {
    a.takes(C | DE | HL | IX | IY).returns(C | HL).clobbers(A | B | DE | IX);
    a.saving(BC | DE, |a| {
        a.ex(DE, HL);
        point_at(a, Workspace::OUT_NAME + Name::USER);
        a.ld(BC, Entry::EXTENT);
        a.ldir();
        a.ex(DE, HL);
        a.ld(B, Entry::SIZE - Entry::EXTENT);
        a.call(zero);
    });
    a.ld(A, [IY + Workspace::EXTENT]);
    a.ld([IX + Entry::EXTENT], A);
    a.ld(HL, RECORDS_PER_ENTRY);
    a.ex(DE, HL);
    a.call(compare);
    a.when(Carry, |a| a.ld(E, L));
    a.subtract(DE);
    a.ld([IX + Entry::RECORDS], E);
    a.ld(D, E);
    a.saving(HL, |a| {
        a.ld(A, Entry::BLOCKS);
        a.call(field);
        a.repeat(|a, blocks| {
            a.call(next_block);
            a.ld([HL], C);
            a.inc(HL);
            a.ld(A, D);
            a.sub(RECORDS_PER_BLOCK);
            a.ld(D, A);
            a.jump_if(Carry, blocks.done);
            a.jump_if(Zero, blocks.done);
        });
    });
    a.ret();
}
