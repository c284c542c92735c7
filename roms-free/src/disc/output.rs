//! Writing files.
//!
//! A file takes the disc's free blocks in order, and enters the directory only when it is closed.
//! So one that is abandoned, or that fills the disc, leaves the disc's files as they were. It
//! counts as closed while sectors are being written, so one that fails then can never be entered.

use super::directory::*;
use super::name::{TYPE, contains, copy_name, parse_exact};
use super::prelude::*;

pub const SECTOR_NUMBER: u16 = Workspace::OUT_PLACE + Place::SECTOR;
pub const OFFSET: u16 = Workspace::OUT_PLACE + Place::OFFSET;
pub const DRIVE: u16 = Workspace::OUT_NAME + Name::DRIVE;
/// The sectors that gather in the caller's buffer before they are written.
const GATHERED: u8 = (BLOCK / SECTOR) as u8;

pub fn out_open(a: &mut Asm) {
    may_fail(a.implements(CAS_OUT_OPEN));
    a.ld(A, [IY + Workspace::OUT_STATE]);
    a.or(A);
    a.jp_if(NotZero, wrong_state);
    a.store_pair([IY + Workspace::OUT_BUFFER], DE);
    a.ld(C, '.');
    a.call(contains);
    a.rl([IY + Workspace::OUT_HAS_TYPE]);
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

/// Before the first byte: settles the name, and leaves room for a header unless the file is text.
fn begin(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL);
    a.call(supply_type);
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
    a.bit(0, [IY + Workspace::OUT_HAS_TYPE]);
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

/// Before writing from sector HL of the file on. A file that starts there takes whatever disc is in
/// its drive; any other must still have the one that it started on.
pub fn claim_disc(a: &mut Asm) {
    a.takes(HL | IY).clobbers(A | BC | DE | HL | IX);
    a.saving(HL, |a| copy_name(a, Workspace::NAME, Workspace::OUT_NAME));
    a.test_pair(HL);
    a.when(NotZero, |a| {
        a.load_pair(DE, [IY + Workspace::OUT_FINGERPRINT]);
        a.store_pair([IY + Workspace::FINGERPRINT], DE);
        a.jp(check_disc);
    });
    a.call(log_in);
    a.call(note_disc);
    a.store_pair([IY + Workspace::OUT_FINGERPRINT], DE);
    point_at(a, Workspace::USED_BLOCKS);
    a.jp(map_blocks);
}

/// The file's next block after block C.
pub fn next_block(a: &mut Asm) {
    a.takes(C | IY).returns(C | E).clobbers(A | IX);
    a.ld(E, [IY + DRIVE]);
    a.saving(HL, |a| {
        point_at(a, Workspace::USED_BLOCKS);
        a.call(next_free);
    });
    a.ret_if(Carry);
    a.call(name_drive);
    fail_saying(a, "disc full", DISC_FULL);
}

/// Turns sector HL of the file into sector BC of drive E.
pub fn locate(a: &mut Asm) {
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

/// Writes the workspace's buffer as sector HL of the file. Gives no carry if the user asks to
/// retry.
fn write_sector(a: &mut Asm) {
    a.takes(HL | IY).returns(Carry).clobbers(A | BC | E | HL | IX);
    a.call(locate);
    a.jp(write_buffer);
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

/// Where sector A of the file begins in the caller's buffer. Bytes gather there, since reading may
/// need the workspace's meanwhile.
fn gathered_sector(a: &mut Asm) {
    a.takes(A | IY).returns(HL).clobbers(A);
    a.load_pair(HL, [IY + Workspace::OUT_BUFFER]);
    a.and(GATHERED - 1);
    a.add(A, A);
    a.add(A, H);
    a.ld(H, A);
    a.ret();
}

/// Writes the sectors that have gathered, up to the one that writing has reached.
pub fn write_gathered(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.repeat(|a, attempts| {
        a.load_pair(HL, [IY + SECTOR_NUMBER]);
        a.ld(A, L);
        a.and(!(GATHERED - 1));
        a.ld(L, A);
        a.saving(HL, |a| a.call(claim_disc));
        a.forever(|a| {
            a.saving(HL, |a| {
                a.ld(A, L);
                a.call(gathered_sector);
                a.ld(DE, 0);
                a.ld(BC, SECTOR);
                a.call(stage);
            });
            a.saving(HL, |a| a.call(write_sector));
            a.jump_if(NoCarry, attempts.again);
            a.ld(A, L);
            a.cp([IY + SECTOR_NUMBER]);
            a.ret_if(Zero);
            a.inc(L);
        });
    });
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
pub fn put(a: &mut Asm) {
    a.takes(C | IY).returns(Carry | Zero).clobbers(A | DE | HL | IX);
    turn_sector(a, Workspace::OUT_PLACE, |a| {
        a.ld(A, [IY + SECTOR_NUMBER]);
        a.inc(A);
        a.and(GATHERED - 1);
        a.when(Zero, |a| {
            a.ld([IY + Workspace::OUT_STATE], CLOSED);
            a.saving(BC, |a| a.call(write_gathered));
            a.ld([IY + Workspace::OUT_STATE], BY_BYTES);
        });
    });
    a.ld(A, [IY + SECTOR_NUMBER]);
    a.call(gathered_sector);
    a.load_pair(DE, [IY + OFFSET]);
    a.add(HL, DE);
    a.ld([HL], C);
    a.inc(DE);
    a.store_pair([IY + OFFSET], DE);
    a.jp(succeed);
}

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
    a.store_pair([IX + Header::ADDRESS], HL);
    a.store_pair([IX + Header::LENGTH], DE);
    a.store_pair([IX + Header::ENTRY], BC);
    a.ld([IX + Header::IS_FIRST], 0);
    a.saving(DE | HL, |a| {
        a.call(begin);
        a.call(claim_for_sector);
    });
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

fn claim_for_sector(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX);
    a.load_pair(HL, [IY + SECTOR_NUMBER]);
    a.jp(claim_disc);
}

/// Writes as many of the BC bytes at HL as the sector has room for, and gives that number.
fn save_to_sector(a: &mut Asm) {
    a.takes(BC | HL | IY).returns(BC).clobbers(A | DE | HL | IX);
    a.load_pair(DE, [IY + OFFSET]);
    a.call(fit_in_sector);
    a.repeat(|a, attempts| {
        a.saving(BC | DE | HL, |a| a.call(write_part));
        a.jump_if(Carry, attempts.done);
        a.saving(BC | DE | HL, |a| a.call(claim_for_sector));
    });
    a.ex(DE, HL);
    a.add(HL, BC);
    a.store_pair([IY + OFFSET], HL);
    a.ret();
}

/// Writes the sector that writing has reached, with the BC bytes at HL at its offset DE. Gives no
/// carry if the user asks to retry.
fn write_part(a: &mut Asm) {
    a.takes(BC | DE | HL | IY).returns(Carry).clobbers(A | BC | DE | HL | IX);
    // A text file has no length but its records, so the rest of the last one must end it.
    a.bit(SECTOR_BIT, B);
    a.when(Zero, |a| {
        a.saving(BC | DE | HL, |a| {
            point_at(a, Workspace::BUFFER);
            a.ld([HL], END_OF_TEXT);
            a.copy_pair(DE, HL);
            a.inc(DE);
            a.ld(BC, SECTOR - 1);
            a.ldir();
        });
    });
    a.call(stage);
    a.saving(HL, |a| {
        point_at(a, Workspace::OUT_HEADER + Header::TYPE);
        a.ld(A, [HL]);
    });
    a.call(scramble);
    a.load_pair(HL, [IY + SECTOR_NUMBER]);
    a.jp(write_sector);
}

pub fn out_abandon(a: &mut Asm) {
    a.implements(CAS_OUT_ABANDON).assume_set(IY);
    a.ld([IY + Workspace::OUT_STATE], CLOSED);
    a.ret();
}
