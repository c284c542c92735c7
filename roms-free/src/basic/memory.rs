//! The program's lines, and the memory between them and `HIMEM`.

use super::prelude::*;

/// Where a typed line is tokenised, and where the program begins.
pub const TOKENS: u16 = 0x0040;
pub const PROGRAM: u16 = 0x0170;
/// A line is its length and its number, then tokens that end in a zero. A length of zero ends the
/// program.
pub const LINE_HEADER: u16 = 4;
/// The two file buffers: for input, then for output.
const BUFFERS: u16 = 2 * BLOCK;

ram! {
    pub static PROGRAM_END: u16;
    pub static VARIABLES_END: u16;
    pub static HIMEM: u16;
    /// Each statement's strings are made downwards from here, and have reached there.
    pub static STRINGS_TOP: u16;
    pub static STRINGS_BOTTOM: u16;
    pub static BUFFER: u16;
    /// A bit for each file that is open, and so is using the buffers.
    static OPEN_FILES: u8;
    /// Whether `HIMEM` has left the buffers behind.
    static BUFFERS_PINNED: bool;
    /// What `HIMEM` has been lowered by until the files are closed.
    static LENT: u16;
}

/// The bits of [`OPEN_FILES`].
pub const INPUT_FILE: u8 = 1;
pub const OUTPUT_FILE: u8 = 2;

/// Makes HL the last byte that BASIC may use.
///
/// The buffers follow it, unless it is lowered past them while a file is open. Loaders open a dummy
/// file to keep them out of the way of a low `HIMEM`.
pub fn set_himem(a: &mut Asm) {
    a.takes(HL).clobbers(A | DE | HL);
    a.ld([HIMEM], HL);
    a.ld(DE, 0);
    a.ld([LENT], DE);
    a.ld(DE, [BUFFER]);
    a.call(compare);
    a.inc(HL);
    a.call(end_strings_at);
    a.ld(A, [OPEN_FILES]);
    a.ex(DE, HL);
    a.when(Carry, |a| {
        a.ld(HL, BUFFERS_PINNED);
        a.or([HL]);
        a.ld([HL], A);
        a.ret_if(NotZero);
    })
    .otherwise(|a| {
        a.or(A);
        a.set_byte(BUFFERS_PINNED, false);
        a.jp_if(NotZero, end_strings_at);
    });
    a.ex(DE, HL);
    a.ld(DE, BUFFERS.wrapping_neg());
    a.add(HL, DE);
    a.ret_if(NoCarry);
    a.ld(DE, [VARIABLES_END]);
    a.call(compare);
    a.ret_if(Carry);
    a.ld([BUFFER], HL);
    a.ret();
}

fn end_strings_at(a: &mut Asm) {
    a.takes(HL).keeps(F);
    a.ld([STRINGS_TOP], HL);
    a.ld([STRINGS_BOTTOM], HL);
    a.ret();
}

/// Stops if the variables have grown into the buffers.
pub fn check_buffers(a: &mut Asm) {
    a.saving(DE | HL, |a| {
        a.ld(HL, [BUFFER]);
        a.ld(DE, [VARIABLES_END]);
        a.call(compare);
        a.jp_if(Carry, Fault::MemoryFull);
    });
    a.ret();
}

/// Lowers `HIMEM` past the buffers, for the files in A, which stay open.
pub fn claim_buffers(a: &mut Asm) {
    a.takes(A).clobbers(A | DE | HL);
    a.ld(HL, OPEN_FILES);
    a.or([HL]);
    a.ld([HL], A);
    a.ld(HL, [HIMEM]);
    a.ld(DE, [BUFFER]);
    a.subtract(DE);
    a.ret_if(Carry);
    a.inc(HL);
    a.ld([LENT], HL);
    a.ex(DE, HL);
    a.call(end_strings_at);
    a.dec(HL);
    a.ld([HIMEM], HL);
    a.ret();
}

/// Notes that the files in A are closed. After the last, `HIMEM` gets back what it lent.
pub fn release_buffers(a: &mut Asm) {
    a.takes(A).clobbers(A | DE | HL);
    a.ld(HL, OPEN_FILES);
    a.and([HL]);
    a.ret_if(Zero);
    a.xor([HL]);
    a.ld([HL], A);
    a.ret_if(NotZero);
    a.ld(HL, [HIMEM]);
    a.ld(DE, [LENT]);
    a.add(HL, DE);
    a.jp(set_himem);
}

/// Takes BC bytes after the variables, and gives their address.
pub fn allocate(a: &mut Asm) {
    a.takes(BC).returns(HL).clobbers(DE);
    a.ld(HL, [VARIABLES_END]);
    a.saving(HL, |a| {
        a.add(HL, BC);
        a.jp_if(Carry, Fault::MemoryFull);
        a.ld(DE, [STRINGS_BOTTOM]);
        a.ex(DE, HL);
        a.sbc(HL, DE);
        a.jp_if(Carry, Fault::MemoryFull);
        a.ld([VARIABLES_END], DE);
    });
    a.ret();
}

/// Makes the value a string of B characters that lasts for this statement, and gives its address.
pub fn new_string(a: &mut Asm) {
    a.takes(B).returns(DE).clobbers(A);
    a.saving(HL, |a| {
        a.ld(HL, [STRINGS_BOTTOM]);
        a.ld(E, B);
        a.ld(D, 0);
        a.subtract(DE);
        a.ld(DE, [VARIABLES_END]);
        a.call(compare);
        a.jp_if(Carry, Fault::MemoryFull);
        a.ld([STRINGS_BOTTOM], HL);
        a.call(set_string);
        a.ex(DE, HL);
    });
    a.ret();
}

pub fn erase_program(a: &mut Asm) {
    a.clobbers(HL);
    a.ld(HL, 0);
    a.ld([PROGRAM], HL);
    a.ld(HL, PROGRAM + 2);
    a.fall_into(end_program_at);
}

/// The variables must be forgotten after this.
pub fn end_program_at(a: &mut Asm) {
    a.takes(HL);
    a.ld([PROGRAM_END], HL);
    a.ld([VARIABLES_END], HL);
    a.ret();
}

/// Gives the first line whose number is DE or more, and carry if it is DE.
pub fn seek_line(a: &mut Asm) {
    a.takes(DE).returns(HL | Carry).clobbers(A | BC);
    a.ld(HL, PROGRAM);
    a.forever(|a| {
        a.load_pair(BC, [HL]);
        a.dec(HL);
        a.test_pair(BC);
        a.ret_if(Zero);
        a.saving(HL, |a| {
            a.call(super::fault::line_number);
            a.call(compare);
        });
        a.ccf();
        a.when(Carry, |a| {
            a.ret_if(Zero);
            a.ccf();
            a.ret();
        });
        // Some programs give a line a false length, to hide it from LIST.
        a.add(HL, BC);
        a.jp_if(Carry, Fault::NoSuchLine);
    });
}

/// Makes line DE of the program the BC bytes at [`TOKENS`], or deletes it if they are only its end.
pub fn store_line(a: &mut Asm) {
    a.takes(BC | DE).clobbers(A | BC | DE | HL);
    a.saving(BC | DE, |a| {
        a.call(seek_line);
        a.when(Carry, |a| {
            a.load_pair(BC, [HL]);
            a.dec(HL);
            a.saving(HL, |a| {
                a.copy_pair(DE, HL);
                a.add(HL, BC);
                a.call(move_tail);
            });
        });
    });
    a.ld(A, [TOKENS]);
    a.or(A);
    a.ret_if(Zero);
    a.saving(BC | HL, |a| {
        a.saving(DE | HL, |a| {
            a.ld(HL, LINE_HEADER);
            a.add(HL, BC);
            a.copy_pair(BC, HL);
            a.call(allocate);
        });
        a.saving(BC | DE | HL, |a| {
            a.copy_pair(DE, HL);
            a.add(HL, BC);
            a.ex(DE, HL);
            a.call(move_tail);
        });
        a.store_pair([HL], BC);
        a.inc(HL);
        a.store_pair([HL], DE);
    });
    a.ld(DE, LINE_HEADER);
    a.add(HL, DE);
    a.ex(DE, HL);
    a.ld(HL, TOKENS);
    a.ldir();
    a.ret();
}

/// Moves the program from HL on to DE.
fn move_tail(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | DE | HL);
    a.saving(HL, |a| {
        a.copy_pair(BC, HL);
        a.ld(HL, [PROGRAM_END]);
        a.subtract(BC);
        a.copy_pair(BC, HL);
        a.add(HL, DE);
        a.call(end_program_at);
    });
    a.jp(move_bytes);
}
