//! Writing files.
//!
//! A file takes the disc's free blocks in order, and enters the directory only when it is closed.
//! So one that is abandoned, or that fills the disc, leaves the disc's files as they were.

use super::controller::{WRITE, stop_motor};
use super::directory::*;
use super::name::{TYPE, copy_name, parse_exact};
use super::prelude::*;

const SECTOR_NUMBER: u16 = Workspace::OUT_PLACE + Place::SECTOR;
const OFFSET: u16 = Workspace::OUT_PLACE + Place::OFFSET;
const DRIVE: u16 = Workspace::OUT_NAME + Name::DRIVE;
const RECORDS_PER_ENTRY: u16 = 128;

pub fn out_open(a: &mut Asm) {
    may_fail(a.implements(CAS_OUT_OPEN));
    a.ld(A, [IY + Workspace::OUT_STATE]);
    a.or(A);
    a.jp_if(NotZero, wrong_state);
    a.store_pair([IY + Workspace::OUT_BUFFER], DE);
    a.call(parse_exact);
    copy_name(a, Workspace::OUT_NAME, Workspace::NAME);
    point_at(a, Workspace::OUT_PLACE);
    a.ld(B, Place::SIZE);
    a.call(zero);
    point_at(a, Workspace::NAME + Name::USER);
    a.ex(DE, HL);
    point_at(a, Workspace::OUT_HEADER);
    a.saving(HL, |a| a.call(blank_header));
    a.ld([IY + Workspace::OUT_STATE], OPENED);
    a.jp(succeed);
}

/// Before the first byte: finds the free blocks, and leaves room for a header unless it is text.
fn begin(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.call(supply_type);
    copy_name(a, Workspace::NAME, Workspace::OUT_NAME);
    a.call(log_in);
    point_at(a, Workspace::USED_BLOCKS);
    a.call(map_blocks);
    point_at(a, Workspace::OUT_HEADER + Header::TYPE);
    a.ld(A, [HL]);
    a.xor(ASCII);
    a.and(0x0F);
    a.when(NotZero, |a| a.ld(A, RECORD));
    a.ld([IY + Workspace::OUT_HAS_HEADER], A);
    a.ld([IY + OFFSET], A);
    a.ret();
}

/// A BASIC or binary file whose name has no type is given the usual one.
fn supply_type(a: &mut Asm) {
    fn types(a: &mut Asm) {
        a.bytes("BASBIN");
    }
    a.takes(IY).clobbers(A | BC | DE | HL);
    a.ld(A, [IY + Workspace::OUT_NAME + Name::TYPE]);
    a.cp(' ');
    a.ret_if(NotZero);
    point_at(a, Workspace::OUT_HEADER + Header::TYPE);
    a.ld(A, [HL]);
    a.and(FILE_KIND);
    a.ld(DE, types);
    a.when(NotZero, |a| {
        a.cp(BINARY);
        a.ret_if(NotZero);
        a.ld(DE, addr(types) + TYPE);
    });
    for name in [Workspace::OUT_NAME, Workspace::OUT_HEADER - Name::USER] {
        point_at(a, name + Name::TYPE);
        a.ex(DE, HL);
        a.ld(BC, TYPE);
        a.saving(HL, |a| a.ldir());
        a.ex(DE, HL);
    }
    a.ret();
}

/// The file's next block after block C.
fn next_block(a: &mut Asm) {
    a.takes(C | IY).returns(C | E).clobbers(A | IX);
    a.ld(E, [IY + DRIVE]);
    a.saving(HL, |a| {
        point_at(a, Workspace::USED_BLOCKS);
        a.call(next_free);
    });
    a.ret_if(Carry);
    a.ld([IY + Workspace::OUT_STATE], CLOSED);
    a.call(name_drive);
    fail_saying(a, "disc full", DISC_FULL);
}

/// Turns sector HL of the file into sector BC of drive E.
fn locate(a: &mut Asm) {
    a.takes(HL | IY).returns(BC | E).clobbers(A | IX);
    a.ld(A, H);
    a.rrca();
    a.ld(B, L);
    a.rr(B);
    a.inc(B);
    a.ld(C, 0);
    a.count_down(B, |a| a.call(next_block));
    a.ld(A, C);
    a.ld(C, L);
    a.jp(sector_of_block);
}

/// Writes the workspace's buffer as the sector that writing has reached.
fn write_sector(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | E | HL | IX);
    a.load_pair(HL, [IY + SECTOR_NUMBER]);
    a.call(locate);
    point_at(a, Workspace::BUFFER);
    a.ld(A, WRITE);
    a.jp(transfer);
}

/// Copies BC bytes from HL to offset DE of the workspace's buffer, and gives where that is.
fn stage(a: &mut Asm) {
    a.takes(BC | DE | HL | IY).returns(HL).clobbers(DE);
    forget_sector(a);
    a.saving(HL, |a| {
        point_at(a, Workspace::BUFFER);
        a.add(HL, DE);
        a.ex(DE, HL);
    });
    a.saving(BC | DE, |a| a.call(KL_LDIR));
    a.ex(DE, HL);
    a.ret();
}

/// Bytes gather in the caller's buffer, since reading may need the workspace's meanwhile.
fn write_gathered(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.load_pair(HL, [IY + Workspace::OUT_BUFFER]);
    a.ld(DE, 0);
    a.ld(BC, SECTOR);
    a.call(stage);
    a.jp(write_sector);
}

pub fn out_char(a: &mut Asm) {
    a.implements(CAS_OUT_CHAR);
    a.saving(BC | DE | HL, |a| a.call(checked_put));
    a.ret();
}

fn checked_put(a: &mut Asm) {
    may_fail(a.takes(A).returns(Carry | Zero).may_return(A).clobbers(BC | DE | HL | IX));
    a.ld(C, A);
    a.ld(A, [IY + Workspace::OUT_STATE]);
    a.cp(OPENED);
    a.saving(BC, |a| a.call_if(Zero, begin));
    point_at(a, Workspace::OUT_STATE);
    a.call(by_bytes);
    a.jp_if(NotZero, wrong_state);
    a.fall_into(put);
}

/// Adds C to the file.
fn put(a: &mut Asm) {
    a.takes(C | IY).returns(Carry | Zero).clobbers(A | DE | HL | IX);
    turn_sector(a, Workspace::OUT_PLACE, |a| a.saving(BC, |a| a.call(write_gathered)));
    a.load_pair(DE, [IY + OFFSET]);
    a.load_pair(HL, [IY + Workspace::OUT_BUFFER]);
    a.add(HL, DE);
    a.ld([HL], C);
    a.inc(DE);
    a.store_pair([IY + OFFSET], DE);
    a.jp(succeed);
}

/// Until the last sector is written the file counts as closed, so that one that fails on the way
/// can never enter the directory.
pub fn out_direct(a: &mut Asm) {
    may_fail(a.implements(CAS_OUT_DIRECT));
    a.saving(HL, |a| {
        point_at(a, Workspace::OUT_HEADER);
        a.copy_pair(IX, HL);
        a.ld(L, [IY + Workspace::OUT_STATE]);
        a.dec(L);
    });
    a.jp_if(NotZero, wrong_state);
    a.ld([IY + Workspace::OUT_STATE], CLOSED);
    a.ld([IX + Header::TYPE], A);
    for (field, high, low) in [
        (Header::ADDRESS, Reg8::H, Reg8::L),
        (Header::LENGTH, Reg8::D, Reg8::E),
        (Header::ENTRY, Reg8::B, Reg8::C),
    ] {
        a.ld([IX + field], low);
        a.ld([IX + field + 1], high);
    }
    a.ld([IX + Header::IS_FIRST], 0);
    a.saving(DE | HL, |a| a.call(begin));
    a.ex(DE, HL);
    a.repeat(|a, sectors| {
        // HL bytes are left, from DE on.
        a.test_pair(HL);
        a.jump_if(Zero, sectors.done);
        turn_sector(a, Workspace::OUT_PLACE, |_| {});
        a.copy_pair(BC, HL);
        a.saving(DE | HL, |a| {
            a.ex(DE, HL);
            a.call(save_to_sector);
        });
        a.subtract(BC);
        a.ex(DE, HL);
        a.add(HL, BC);
        a.ex(DE, HL);
    });
    a.ld([IY + Workspace::OUT_STATE], FINISHED);
    a.jp(succeed);
}

/// Writes as many of the BC bytes at HL as the sector has room for, and gives that number.
fn save_to_sector(a: &mut Asm) {
    a.takes(BC | HL | IY).returns(BC).clobbers(A | DE | HL | IX);
    a.load_pair(DE, [IY + OFFSET]);
    a.call(fit_in_sector);
    a.saving(HL, |a| {
        a.copy_pair(HL, DE);
        a.add(HL, BC);
        a.store_pair([IY + OFFSET], HL);
    });
    a.call(stage);
    a.saving(BC, |a| {
        a.saving(HL, |a| {
            point_at(a, Workspace::OUT_HEADER + Header::TYPE);
            a.ld(A, [HL]);
        });
        a.call(scramble);
        a.call(write_sector);
    });
    a.ret();
}

pub fn out_abandon(a: &mut Asm) {
    a.implements(CAS_OUT_ABANDON).assume_set(IY);
    a.ld([IY + Workspace::OUT_STATE], CLOSED);
    a.ret();
}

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
    a.jp(write_back);
}

/// Keeps any file of the same name as the only one of type BAK, and sees that there are entries
/// enough.
fn make_way(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    copy_name(a, Workspace::NAME, Workspace::OUT_NAME);
    a.call(find_writable);
    a.when(NotZero, |a| {
        for (offset, letter) in "BAK".chars().enumerate() {
            a.ld([IY + Workspace::NAME + Name::TYPE + offset], letter);
        }
        a.call(erase);
        copy_name(a, Workspace::OTHER, Workspace::NAME);
        copy_name(a, Workspace::NAME, Workspace::OUT_NAME);
    });
    a.ld(C, 0);
    each_entry(a, |a| {
        a.ld(A, [HL]);
        a.cp(FREE);
        a.when(Zero, |a| a.inc(C));
    });
    a.load_pair(HL, [IY + Workspace::RECORDS]);
    a.test_pair(HL);
    a.when(NotZero, |a| a.dec(HL));
    a.add(HL, HL);
    a.ld(A, H);
    a.cp(C);
    a.jp_if(Carry, rename);
    a.ld(E, [IY + DRIVE]);
    a.call(name_drive);
    fail_saying(a, "directory full", DIRECTORY_FULL);
}

/// Writes the file's entries. C is the last block entered.
fn enter(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.ld(C, 0);
    a.ld([IY + Workspace::EXTENT], C);
    each_entry(a, |a| {
        a.ld(A, [HL]);
        a.cp(FREE);
        a.call_if(Zero, fill_entry);
    });
    a.ret();
}

/// Gives the free entry at HL and IX its share of the records that are left, if any are.
fn fill_entry(a: &mut Asm) {
    a.takes(C | HL | IX | IY).returns(C).clobbers(A | B | DE | HL | IX);
    a.load_pair(DE, [IY + Workspace::RECORDS]);
    a.test_pair(DE);
    a.ret_if(Zero);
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
    a.inc([IY + Workspace::EXTENT]);
    a.ld([IX + Entry::EXTENT], A);
    a.ld(HL, RECORDS_PER_ENTRY);
    a.ex(DE, HL);
    a.call(compare);
    a.when(Carry, |a| a.ld(E, L));
    a.subtract(DE);
    a.store_pair([IY + Workspace::RECORDS], HL);
    a.ld([IX + Entry::RECORDS], E);
    a.ld(D, E);
    a.copy_pair(HL, IX);
    a.ld(A, Entry::BLOCKS);
    a.call(index);
    a.repeat(|a, blocks| {
        a.call(next_block);
        a.ld([HL], C);
        a.inc(HL);
        a.ld(A, D);
        a.sub(1024 / RECORD);
        a.ld(D, A);
        a.jump_if(Carry, blocks.done);
        a.jump_if(Zero, blocks.done);
    });
    a.jp(write_back);
}
