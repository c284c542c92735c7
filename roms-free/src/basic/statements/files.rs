//! Loading, running and saving.

use super::file_input::read_program_line;
use crate::basic::fault::lacks;
use crate::basic::memory::*;
use crate::basic::prelude::*;
use crate::basic::prompt::{IS_UNATTENDED, enter_text, ready};
use crate::basic::run::{LINE, clear, find_line, run_line};

const PROTECTED: u8 = 1;

ram! {
    /// Where the binary that is being started loads.
    static LOAD_AT: u16;
}

/// Stops unless a file call has given carry.
pub fn check_file(a: &mut Asm) {
    a.takes(Carry | Zero).keeps(F);
    a.ret_if(Carry);
    a.jp_if(NotZero, Fault::FileNotOpen);
    a.jp(break_off);
}

/// Stops at Esc or a disc error. The files are given up, so that no part of one is kept as whole.
pub fn break_off(a: &mut Asm) {
    a.never_returns().call(abandon_files);
    a.jp(Fault::Broken);
}

/// Drops a `!` from the start of the B-byte name at HL. It silences the tape's prompts.
fn quieten(a: &mut Asm) {
    a.takes(B | HL).returns(B | HL).clobbers(A);
    a.ld(A, B);
    a.or(A);
    a.when(NotZero, |a| a.ld(A, [HL]));
    a.cp('!');
    a.when(Zero, |a| {
        a.inc(HL);
        a.dec(B);
    })
    .otherwise(|a| a.ld(A, [IS_UNATTENDED]));
    a.jp(CAS_NOISY);
}

fn check_opened(a: &mut Asm) {
    a.ret_if(Carry);
    a.jp_if(NotZero, Fault::FileOpen);
    a.jp(Fault::Broken);
}

/// Opens the file with the B-byte name at HL, and gives its kind, address and length.
fn open_input(a: &mut Asm) {
    a.takes(B | HL).returns(A | BC | DE).clobbers(HL | IX);
    a.call(quieten);
    a.ld(DE, [BUFFER]);
    a.call(CAS_IN_OPEN);
    a.when(Carry, |a| {
        a.and(FILE_KIND);
        a.scf();
    });
    check_opened(a);
}

fn open_output(a: &mut Asm) {
    a.takes(B | HL).clobbers(A | BC | DE | HL | IX);
    a.call(quieten);
    a.ld(DE, [BUFFER]);
    a.ld(A, D);
    a.add(A, high(BLOCK));
    a.ld(D, A);
    a.call(CAS_OUT_OPEN);
    check_opened(a);
}

/// Gives up any open file, as each statement that takes a whole one does first.
fn abandon_files(a: &mut Asm) {
    a.clobbers(A);
    a.saving(BC | DE | HL, |a| {
        a.call(CAS_IN_ABANDON);
        a.call(CAS_OUT_ABANDON);
        a.ld(A, INPUT_FILE | OUTPUT_FILE);
        a.call(release_buffers);
    });
    a.ret();
}

pub fn openin(a: &mut Asm) {
    parser(a).call(string);
    a.call(check_buffers);
    a.call(open_input);
    a.ld(A, INPUT_FILE);
    a.jp(claim_buffers);
}

pub fn openout(a: &mut Asm) {
    parser(a).call(string);
    a.call(check_buffers);
    a.call(open_output);
    a.ld(A, OUTPUT_FILE);
    a.jp(claim_buffers);
}

pub fn closein(a: &mut Asm) {
    parser(a).ld(A, INPUT_FILE);
    a.call(release_buffers);
    a.jp(CAS_IN_CLOSE);
}

/// It is no error if no file is open.
pub fn close_output(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX).call(CAS_OUT_CLOSE);
    a.when(NoCarry, |a| a.jp_if(Zero, break_off));
    a.ld(A, OUTPUT_FILE);
    a.jp(release_buffers);
}

pub fn cat(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX).call(abandon_files);
    a.call(check_buffers);
    a.ld(DE, [BUFFER]);
    a.jp(CAS_CATALOG);
}

/// Reads the open file to HL, and closes it.
fn read_whole(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL | IX);
    a.call(CAS_IN_DIRECT);
    a.call(check_file);
    a.jp(CAS_IN_CLOSE);
}

/// Makes the open file, of kind A and length BC, the program. A file that is of the wrong kind, or
/// too long, leaves the old one.
fn load_program(a: &mut Asm) {
    a.takes(A | BC).clobbers(A | BC | DE | HL | IX | IY);
    a.or(A);
    a.jp_if(Zero, load_tokens);
    a.cp(ASCII & FILE_KIND);
    a.jp_if(NotZero, Fault::FileType);
    a.call(forget_program);
    a.repeat(|a, lines| {
        a.call(read_program_line);
        a.jump_if(NoCarry, lines.done);
        a.call(enter_text);
        a.jp_if(NoCarry, Fault::DirectCommand);
    });
    a.jp(CAS_IN_CLOSE);
}

fn forget_program(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).call(erase_program);
    a.ld(HL, 0);
    a.ld([LINE], HL);
    a.jp(clear);
}

/// Loads a tokenised program of BC bytes, or leaves none.
fn load_tokens(a: &mut Asm) {
    a.takes(BC).clobbers(A | BC | DE | HL | IX);
    // Some files stop short of the two zeros that end a program.
    a.ld(HL, PROGRAM + 2);
    a.add(HL, BC);
    a.jp_if(Carry, Fault::MemoryFull);
    a.ex(DE, HL);
    a.ld(HL, [STRINGS_TOP]);
    a.call(compare);
    a.jp_if(Carry, Fault::MemoryFull);
    a.saving(DE, |a| {
        a.ld(HL, 0);
        a.ld([LINE], HL);
        a.ld(HL, PROGRAM);
        a.call(CAS_IN_DIRECT);
        a.saving(AF, |a| a.call_if(NoCarry, forget_program));
        a.call(check_file);
        a.call(CAS_IN_CLOSE);
    });
    a.ex(DE, HL);
    a.dec(HL);
    a.dec(HL);
    a.ld(B, 2);
    a.call(zero);
    a.call(end_program_at);
    a.jp(clear);
}

/// `LOAD name [,address]`
pub fn load(a: &mut Asm) {
    parser(a).call(string);
    a.call(abandon_files);
    // Only a tape's first block passes through the buffer.
    a.ld(A, [CAS_IN_OPEN.address]);
    a.cp(rst(LOW_JUMP));
    a.call_if(Zero, check_buffers);
    a.call(open_input);
    a.cp(BINARY);
    a.when(NotZero, |a| {
        a.call(load_program);
        a.jp(ready);
    });
    a.ex(DE, HL);
    a.call(comma);
    a.call_if(Zero, word);
    a.jp(read_whole);
}

/// `RUN`, `RUN line` or `RUN name`
pub fn run_program(a: &mut Asm) {
    parser(a).never_returns().ld(HL, PROGRAM);
    a.call(peek);
    a.when(NoCarry, |a| {
        a.sub(LINE_ADDRESS);
        a.cp(2);
        a.when(NoCarry, |a| {
            a.call(string);
            a.jp(run_file);
        });
        a.call(find_line);
    });
    a.call(abandon_files);
    a.saving(HL, |a| a.call(clear));
    a.jp(run_line);
}

/// Runs the file with the B-byte name at HL.
pub fn run_file(a: &mut Asm) {
    a.takes(B | HL).never_returns();
    a.call(abandon_files);
    a.call(open_input);
    a.cp(BINARY);
    a.when(Zero, |a| {
        a.ld([LOAD_AT], DE);
        a.ld(HL, load_binary);
        a.jp(MC_BOOT_PROGRAM);
    });
    a.call(load_program);
    a.ld(HL, PROGRAM);
    a.jp(run_line);
}

/// The file may load over BASIC's variables, so this uses none once it has begun.
fn load_binary(a: &mut Asm) {
    a.returns(Carry).may_return(HL).clobbers(A | BC | DE | IX);
    a.ld(HL, [LOAD_AT]);
    a.call(CAS_IN_DIRECT);
    a.ret_if(NoCarry);
    a.saving(HL, |a| a.call(CAS_IN_CLOSE));
    a.ret();
}

/// `SAVE name`, `SAVE name,P` or `SAVE name,B,address,length[,entry]`
pub fn save(a: &mut Asm) {
    parser(a).call(string);
    a.saving(BC | HL, |a| a.call(what_to_save));
    a.call(abandon_files);
    a.call(open_output);
    a.ld(HL, [SAVED + Saved::ADDRESS]);
    a.ld(DE, [SAVED + Saved::LENGTH]);
    a.ld(BC, [SAVED + Saved::ENTRY]);
    a.ld(A, [SAVED + Saved::TYPE]);
    a.call(CAS_OUT_DIRECT);
    a.call_if(Carry, CAS_OUT_CLOSE);
    a.jp(check_file);
}

record! {
    struct Saved { TYPE: u8, ADDRESS: u16, LENGTH: u16, ENTRY: u16 }
}

ram! {
    static SAVED: Saved;
}

fn what_to_save(a: &mut Asm) {
    parser(a).ld(HL, SAVED);
    a.ld(B, Saved::SIZE);
    a.call(zero);
    a.ld(HL, [PROGRAM_END]);
    a.ld(DE, PROGRAM);
    a.subtract(DE);
    a.ld([SAVED + Saved::ADDRESS], DE);
    a.ld([SAVED + Saved::LENGTH], HL);
    a.call(comma);
    a.ret_if(NotZero);
    // The letter has been tokenised as a variable.
    a.call(skip_token);
    a.ld(A, [IY - 1]);
    a.and(0x5F);
    a.cp('A');
    a.jp_if(Zero, lacks("SAVE as text"));
    a.ld(HL, SAVED + Saved::TYPE);
    a.ld([HL], PROTECTED);
    a.cp('P');
    a.ret_if(Zero);
    a.cp('B');
    a.jp_if(NotZero, Fault::Syntax);
    a.ld([HL], BINARY);
    for field in [Saved::ADDRESS, Saved::LENGTH] {
        a.call(next_word);
        a.ld([SAVED + field], HL);
    }
    a.call(comma);
    a.ret_if(NotZero);
    a.call(word);
    a.ld([SAVED + Saved::ENTRY], HL);
    a.ret();
}
