//! The memory between the program and `HIMEM`, and the file buffers above it.
//!
//! Its pointers are where a 464 has them, since programs read them.

use super::strings::{collect_garbage, mark_strings, sweep_strings};
use crate::basic::prelude::*;

/// The two file buffers: for input, then for output.
const BUFFERS: u16 = 2 * BLOCK;

ram! {
    pub static HIMEM: u16 where at(0xAE7B);
    /// The highest that `HIMEM` may be.
    pub static MEMORY_TOP: u16 where at(0xAE7D);
    pub static BEFORE_PROGRAM: u16 where at(0xAE81);
    pub static PROGRAM_END: u16 where at(0xAE83);
    pub static VARIABLES: u16 where at(0xAE85);
    pub static ARRAYS: u16 where at(0xAE87);
    pub static ARRAYS_END: u16 where at(0xAE89);
    /// The lowest byte of the strings.
    pub static STRINGS: u16;
    /// The buffers, or zero while there are none.
    static BUFFER: u16;
    /// A bit for each file that is open.
    static OPEN_FILES: u8;
}

/// How many of the pointers, from [`ARRAYS_END`] back, lie above each kind of thing.
pub const ARRAY_POINTERS: u8 = 1;
pub const VARIABLE_POINTERS: u8 = 2;
pub const PROGRAM_POINTERS: u8 = 4;

/// The bits of [`OPEN_FILES`].
pub const INPUT_FILE: u8 = 1;
pub const OUTPUT_FILE: u8 = 2;

/// Gives the size of the free memory in HL, and its start in DE.
pub fn free_memory(a: &mut Asm) {
    a.returns(DE | HL).ld(HL, [STRINGS]);
    a.ld(DE, [ARRAYS_END]);
    a.subtract_pair(DE);
    a.ret();
}

/// Gives carry if BC bytes are not free, even once the strings are packed.
pub fn lacks_room(a: &mut Asm) {
    a.takes(BC).returns(Carry).clobbers(A);
    a.saving(DE | HL, |a| {
        a.call(free_memory);
        a.subtract_pair(BC);
        a.when(Carry, |a| {
            a.saving(BC, |a| a.call(collect_garbage));
            a.call(free_memory);
            a.subtract_pair(BC);
        });
    });
    a.ret();
}

/// Inserts BC zeros at DE, below A of the pointers.
pub fn open_gap(a: &mut Asm) {
    a.takes(A | BC | DE).clobbers(A | HL);
    a.ld(L, A);
    a.call(lacks_room);
    a.jp_if(Carry, Fault::MemoryFull);
    a.ld(A, L);
    a.saving(BC | DE, |a| {
        a.saving(BC | DE, |a| a.call(shift));
        a.copy_pair(HL, DE);
        a.ld([HL], 0);
        a.inc(DE);
        a.dec(BC);
        a.test_pair(BC);
        a.when(NotZero, |a| a.ldir());
    });
    a.ret();
}

/// Removes the BC bytes at DE, below A of the pointers.
pub fn close_gap(a: &mut Asm) {
    a.takes(A | BC | DE).clobbers(A | BC | DE | HL);
    a.ex(DE, HL);
    a.add(HL, BC);
    a.ex(DE, HL);
    a.ld(HL, 0);
    a.subtract_pair(BC);
    a.copy_pair(BC, HL);
    a.fall_into(shift);
}

/// Moves all from DE on by BC, and the last A pointers with it.
fn shift(a: &mut Asm) {
    a.takes(A | BC | DE).clobbers(A | BC | DE | HL);
    a.saving(AF | BC, |a| {
        a.ld(HL, [ARRAYS_END]);
        a.subtract_pair(DE);
        a.push(HL);
        a.copy_pair(HL, BC);
        a.add(HL, DE);
        a.ex(DE, HL);
        a.pop(BC);
        a.call(move_bytes);
    });
    a.ld(HL, ARRAYS_END);
    a.count_down(A, |a| {
        a.load_pair(DE, [HL]);
        a.ex(DE, HL);
        a.add(HL, BC);
        a.ex(DE, HL);
        a.ld([HL], D);
        a.dec(HL);
        a.ld([HL], E);
        a.dec(HL);
        a.dec(HL);
    });
    a.ret();
}

/// `MEMORY address`. Buffers that it takes back are given up.
pub fn memory(a: &mut Asm) {
    parser(a).call(word);
    a.ex(DE, HL);
    a.ld(HL, [MEMORY_TOP]);
    a.call(compare);
    a.jp_if(Carry, Fault::MemoryFull);
    // It may not take back the user's glyphs.
    a.call(TXT_GET_M_TABLE);
    a.when(Carry, |a| {
        a.saving(DE, |a| a.call(is_above_himem));
        a.when(NoCarry, |a| {
            a.dec(HL);
            a.call(compare);
            a.jp_if(Carry, Fault::MemoryFull);
        });
    });
    a.ex(DE, HL);
    a.ld(DE, [BUFFER]);
    a.call(compare);
    a.when(NoCarry, |a| {
        a.ld(A, [OPEN_FILES]);
        a.or(A);
        a.jp_if(NotZero, Fault::MemoryFull);
        a.call(forget_buffers);
    });
    a.fall_into(set_himem);
}

/// Makes HL the last byte that BASIC may use, and moves the strings there.
pub fn set_himem(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.saving(HL, |a| a.call(collect_garbage));
    // BC is the size of the strings.
    a.saving(HL, |a| {
        a.ld(HL, [HIMEM]);
        a.ld(DE, [STRINGS]);
        a.subtract(DE);
        a.inc(HL);
        a.copy_pair(BC, HL);
    });
    a.saving(HL, |a| {
        a.inc(HL);
        a.subtract(BC);
        a.ld(DE, [ARRAYS_END]);
        a.call_if(NoCarry, compare);
        a.jp_if(Carry, Fault::MemoryFull);
        a.saving(BC | HL, |a| a.call(mark_strings));
        a.ex(DE, HL);
        a.ld(HL, [STRINGS]);
        a.ld([STRINGS], DE);
        a.call(move_bytes);
    });
    a.ld([HIMEM], HL);
    a.jp(sweep_strings);
}

/// Moves `HIMEM` by DE, and gives the byte above it.
pub fn move_himem(a: &mut Asm) {
    a.takes(DE).returns(HL).clobbers(A | BC | DE).ld(HL, [HIMEM]);
    a.add(HL, DE);
    // It may not go below zero.
    a.sbc(A, A);
    a.xor(D);
    a.jp_if(Minus, Fault::MemoryFull);
    a.saving(HL, |a| a.call(set_himem));
    a.inc(HL);
    a.ret();
}

/// Gives Z if HL is the byte above `HIMEM`.
pub fn is_above_himem(a: &mut Asm) {
    a.takes(HL).returns(Carry | Zero).clobbers(DE).ld(DE, [HIMEM]);
    a.inc(DE);
    a.jp(compare);
}

/// Gives the buffers for the files in A, which are taken from below `HIMEM` if there are none yet.
pub fn claim_buffers(a: &mut Asm) {
    a.takes(A).returns(DE).clobbers(A | BC | HL);
    a.saving(AF, |a| {
        a.ld(HL, [BUFFER]);
        a.test_pair(HL);
        a.ld(DE, BUFFERS.wrapping_neg());
        a.call_if(Zero, move_himem);
        a.ld([BUFFER], HL);
        a.ex(DE, HL);
    });
    a.ld(HL, OPEN_FILES);
    a.or([HL]);
    a.ld([HL], A);
    a.ret();
}

/// Notes that the files in A are closed. After the last, the buffers go back, unless `HIMEM` has
/// been lowered meanwhile. Loaders do that to keep them out of the way.
pub fn release_buffers(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL).ld(HL, OPEN_FILES);
    a.cpl();
    a.and([HL]);
    a.ld([HL], A);
    a.ret_if(NotZero);
    a.ld(HL, [BUFFER]);
    a.call(is_above_himem);
    a.ret_if(NotZero);
    a.ld(DE, BUFFERS);
    a.call(move_himem);
    a.fall_into(forget_buffers);
}

fn forget_buffers(a: &mut Asm) {
    a.clobbers(DE).ld(DE, 0);
    a.ld([BUFFER], DE);
    a.ret();
}
