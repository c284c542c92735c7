//! The disc ROM's memory, and how its operations fail.

use super::prelude::*;

pub const SECTOR: u16 = 512;
/// The bit of a count's high byte that says that it has reached a whole sector.
pub const SECTOR_BIT: u8 = (SECTOR.ilog2() - 8) as u8;
/// The unit in which the directory counts a file's length, and the length of a file's header.
pub const RECORD: u16 = 128;
/// The file calls that are taken over, from [`CAS_IN_OPEN`] on.
pub const CALLS: usize = 13;
/// Room for the blocks of a disc of 42 tracks.
pub const MOST_BLOCKS: usize = 192;

/// Why an operation fails. The top bit says that the user has been told.
pub const BAD_COMMAND: u8 = 0x90;
pub const EXISTS: u8 = 0x91;
pub const NOT_FOUND: u8 = 0x92;
pub const DIRECTORY_FULL: u8 = 0x93;
pub const DISC_FULL: u8 = 0x94;
pub const DISC_CHANGED: u8 = 0x95;
pub const READ_ONLY: u8 = 0x96;

record! {
    /// A file's name. From `USER` on, it is laid out as in the directory and in a header.
    pub struct Name { DRIVE: u8, USER: u8, STEM: [u8; 8], TYPE: [u8; 3] }

    /// A place in a file.
    pub struct Place { SECTOR: u16, OFFSET: u16 }

    /// The part of a file's header that counts, with what disc files add to a tape's.
    pub struct DiscHeader { COMMON: Header, FILE_LENGTH: [u8; 3], CHECKSUM: u16 }

    /// A disc's format, as CP/M's disc parameter block with Amstrad's extension.
    pub struct Format {
        RECORDS_PER_TRACK: u16,
        BLOCK_SHIFTS: [u8; 3],
        LAST_BLOCK: u16,
        DIRECTORY: [u8; 6],
        RESERVED_TRACKS: u16,
        FIRST_SECTOR: u8,
        SECTORS: u8,
        GAP: u8,
        FORMAT_GAP: u8,
        FILLER: u8,
        SIZE_CODE: u8,
        RECORDS_PER_SECTOR: u8,
        STATE: [u8; 2],
        /// Set by a program to keep the format from being detected.
        IS_FIXED: u8,
    }

    pub struct Workspace {
        DRIVE: u8,
        USER: u8,
        /// The name being worked on, and a second for renaming.
        NAME: Name,
        OTHER: Name,
        /// The sector in `BUFFER`: its number in the file system, and its drive or &FF for none.
        CACHED: u16,
        CACHED_DRIVE: u8,
        /// While a file is being found: how well the best type so far suits.
        RANK: u8,
        /// While one is being found or entered: its records, and the entries made.
        RECORDS: u16,
        EXTENT: u8,

        IN_STATE: u8,
        IN_DRIVE: u8,
        IN_PLACE: Place,
        IN_LEFT: [u8; 3],

        OUT_STATE: u8,
        OUT_NAME: Name,
        OUT_BUFFER: u16,
        OUT_PLACE: Place,
        OUT_HAS_HEADER: u8,
        /// Whether the name that was given has a dot, and so a type, even a blank one.
        OUT_HAS_TYPE: u8,
        /// The fingerprint of the disc that has the output file's blocks.
        OUT_FINGERPRINT: u16,
        /// That of the disc whose directory is being changed.
        FINGERPRINT: u16,

        SPARE_1: [u8; 15],
        IN_HEADER: DiscHeader,
        SPARE_2: [u8; 5],
        OUT_HEADER: DiscHeader,
        /// The far address of each file call, and the tape's entries that they replace.
        FAR_ADDRESSES: [[u8; 3]; CALLS],
        TAPE_ENTRIES: [[u8; 3]; CALLS],
        /// A bit for each block that was in use when the output file was first written to.
        USED_BLOCKS: [u8; 32],
        /// The same, for counting free space meanwhile.
        COUNTED_BLOCKS: [u8; 32],
        SPARE_3: [u8; 30],
        FORMAT_A: Format,
        SPARE_4: [u8; 39],
        FORMAT_B: Format,
        SPARE_5: [u8; 7],
        /// The blocks of the input file.
        IN_BLOCKS: [u8; MOST_BLOCKS],
        BUFFER: [u8; SECTOR as usize],
        SPARE_6: [u8; 80],
    }
}

const _: () = assert!(
    Workspace::IN_HEADER == 0x55
        && Workspace::OUT_HEADER == 0x9F
        && Workspace::FORMAT_A == 0x190
        && Workspace::FORMAT_B == 0x1D0
        && Workspace::BUFFER == 0x2B0
        && Workspace::SIZE == 0x500
);

/// Where a drive's header has the address of its format.
pub const FORMAT_IN_HEADER: u16 = 10;

ram! {
    /// Points to what passes for CP/M's header for drive A, as far as the address of its format.
    pub static DRIVE_HEADER_ADDRESS: u16 where at(0xBE40);
    pub static FORMAT_A_ADDRESS: u16 where at(0xBE42);
    /// Programs find the current drive through this.
    pub static WORKSPACE_ADDRESS: u16 where at(0xBE7D);
    /// Holds a `ret`.
    pub static RETURN: u8 where at(0xBE7F);
    /// The stack pointer that a failure returns on.
    static EXIT: u16;
}

/// The address of a field of the workspace, in HL.
#[track_caller]
pub fn point_at(a: &mut Asm, field: u16) {
    a.ld(HL, field);
    a.call(in_workspace);
}

fn in_workspace(a: &mut Asm) {
    a.takes(HL | IY).returns(HL).keeps(F);
    a.saving(AF | DE, |a| {
        a.copy_pair(DE, IY);
        a.add(HL, DE);
    });
    a.ret();
}

/// Notes that the buffer no longer holds a known sector.
#[track_caller]
pub fn forget_sector(a: &mut Asm) {
    a.ld([IY + Workspace::CACHED_DRIVE], 0xFF);
}

/// Begins an operation that may [`fail`] at any depth. It must be the first thing that it does.
/// The far call that reached it has set IY.
#[track_caller]
pub fn may_fail(a: &mut Asm) {
    a.assume_set(IY);
    a.ld([EXIT], SP);
}

/// Leaves the operation, with error A.
pub fn fail(a: &mut Asm) {
    a.takes(A).never_returns().unchecked("returns from an outer routine");
    a.ld(SP, [EXIT]);
    a.cp(A);
    a.ret();
}

/// Prints the end of a message, and leaves the operation with `error`.
#[track_caller]
pub fn fail_saying(a: &mut Asm, text: &str, error: u8) {
    a.say(&format!("{text}\n"));
    a.ld(A, error);
    a.jp(fail);
}

pub fn bad_command(a: &mut Asm) {
    a.never_returns();
    fail_saying(a, "\nBad command", BAD_COMMAND);
}

/// Begins a message about drive E.
pub fn name_drive(a: &mut Asm) {
    a.takes(E).clobbers(A);
    a.say("\nDrive ");
    a.ld(A, E);
    a.and(1);
    a.add(A, 'A');
    a.call(TXT_OUTPUT);
    a.say(": ");
    a.ret();
}

/// The format of drive E.
pub fn format_of(a: &mut Asm) {
    a.takes(E | IY).returns(IX);
    a.saving(HL, |a| {
        a.ld(HL, Workspace::FORMAT_A);
        a.bit(0, E);
        a.when(NotZero, |a| a.ld(HL, Workspace::FORMAT_B));
        a.call(in_workspace);
        a.copy_pair(IX, HL);
    });
    a.ret();
}

fn scrambling_key(a: &mut Asm) {
    a.aligned(256);
    a.bytes(cpc464_media::basic::SCRAMBLING_KEY.as_flattened());
}

/// Scrambles or unscrambles the BC bytes at HL, which begin a record, if file type A is protected.
pub fn scramble(a: &mut Asm) {
    a.takes(A | BC | HL).clobbers(A | BC | DE | HL);
    a.rrca();
    a.ret_if(NoCarry);
    a.ld(DE, scrambling_key);
    a.forever(|a| {
        a.test_pair(BC);
        a.ret_if(Zero);
        a.rst(RAM_LAM);
        a.ex(DE, HL);
        a.xor([HL]);
        a.ex(DE, HL);
        a.ld([HL], A);
        a.inc(HL);
        a.dec(BC);
        a.inc(E);
        a.res(7, E);
    });
}

/// Adds up the header at HL into DE, and leaves HL at its checksum.
pub fn sum_header(a: &mut Asm) {
    a.takes(HL).returns(DE | HL).clobbers(A | B);
    a.ld(DE, 0);
    a.times(B, DiscHeader::CHECKSUM, |a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.ex(DE, HL);
        a.call(index);
        a.ex(DE, HL);
    });
    a.ret();
}

/// Makes the header at HL that of a text file with the user and name at DE.
pub fn blank_header(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | DE | HL);
    a.saving(HL, |a| {
        a.ld(B, DiscHeader::SIZE);
        a.call(zero);
    });
    a.saving(HL, |a| {
        a.ex(DE, HL);
        a.ld(BC, Name::SIZE - Name::USER);
        a.ldir();
    });
    a.ld(A, Header::TYPE);
    a.call(index);
    a.ld([HL], ASCII);
    a.ld(A, Header::IS_FIRST - Header::TYPE);
    a.call(index);
    a.ld([HL], 0xFF);
    a.ret();
}

/// The lesser of BC and the bytes in a sector after offset DE, in BC.
pub fn fit_in_sector(a: &mut Asm) {
    a.takes(BC | DE).returns(BC);
    a.saving(HL, |a| {
        a.ld(HL, SECTOR);
        a.subtract(DE);
        a.sbc(HL, BC);
        a.when(Carry, |a| {
            a.add(HL, BC);
            a.copy_pair(BC, HL);
        });
    });
    a.ret();
}

/// Moves the [`Place`] at `place` to the start of the next sector, if it is at the end of one.
pub fn turn_sector(a: &mut Asm, place: u16, before_turning: impl FnOnce(&mut Asm)) {
    a.bit(SECTOR_BIT, [IY + place + Place::OFFSET + 1]);
    a.when(NotZero, |a| {
        before_turning(a);
        a.ld([IY + place + Place::OFFSET + 1], 0);
        a.inc([IY + place + Place::SECTOR]);
        a.when(Zero, |a| a.inc([IY + place + Place::SECTOR + 1]));
    });
}
