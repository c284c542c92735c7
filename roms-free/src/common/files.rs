//! What files have in common on tape and on disc.

use cpc464_asm::prelude::*;

/// A file's buffer, and the most that a tape block holds.
pub const BLOCK: u16 = 2048;

record! {
    /// What precedes a file on disc, and each of its blocks on tape.
    pub struct Header {
        NAME: [u8; 16],
        BLOCK: u8,
        IS_LAST: u8,
        TYPE: u8,
        BLOCK_LENGTH: u16,
        ADDRESS: u16,
        IS_FIRST: u8,
        LENGTH: u16,
        ENTRY: u16,
        SPARE: [u8; 36],
    }
}

/// File types. Bit 0 marks a protected file, and these bits tell BASIC, which is zero, from the
/// rest.
pub const FILE_KIND: u8 = 0x0E;
pub const PROTECTED_FILE: u8 = 1;
pub const BINARY: u8 = 2;
pub const ASCII: u8 = 0x16;

/// The character that ends a text file before the end of its last record.
pub const END_OF_TEXT: u8 = 0x1A;

/// The tape's two usual speeds: half a zero bit and the precompensation, in microseconds.
pub const SLOW_TAPE: (u16, u8) = (333, 25);
pub const FAST_TAPE: (u16, u8) = (167, 50);

/// Why a file operation fails without a word to the user.
pub const WRONG_STATE: u8 = 0x0E;
pub const END_OF_FILE: u8 = 0x0F;

/// What a stream is doing. Reading or writing a file directly excludes doing so by bytes.
pub const CLOSED: u8 = 0;
pub const OPENED: u8 = 1;
pub const BY_BYTES: u8 = 2;
pub const FINISHED: u8 = 3;

/// The exit of a file operation that worked: carry, and not zero. Keeps A.
pub fn succeed(a: &mut Asm) {
    a.returns(Carry | Zero);
    a.saving(BC, |a| {
        a.ld(B, 0);
        a.inc(B);
    });
    a.scf();
    a.ret();
}

/// The exit of a file operation on a stream that is not ready for it.
pub fn wrong_state(a: &mut Asm) {
    a.returns(A | Carry | Zero);
    a.ld(A, WRONG_STATE);
    a.or(A);
    a.ret();
}

/// Makes the stream whose state is at HL one that goes by bytes, and gives Z if it can be.
pub fn by_bytes(a: &mut Asm) {
    a.takes(HL).returns(Zero).clobbers(A);
    a.ld(A, [HL]);
    a.cp(OPENED);
    a.when(Zero, |a| a.ld([HL], BY_BYTES));
    a.ld(A, [HL]);
    a.cp(BY_BYTES);
    a.ret();
}

/// Gives Z if the B bytes at HL fit the pattern at DE, where `?` fits anything, whatever their top
/// bits. A fit leaves both past them.
pub fn fits(a: &mut Asm) {
    a.takes(B | DE | HL).returns(Zero | DE | HL).clobbers(A | B);
    a.count_down(B, |a| {
        a.ld(A, [DE]);
        a.cp('?');
        a.when(NotZero, |a| {
            a.xor([HL]);
            a.and(0x7F);
            a.ret_if(NotZero);
        });
        a.inc(DE);
        a.inc(HL);
    });
    a.ret();
}
