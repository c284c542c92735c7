//! Opening and closing files, and `SAVE`.

use super::editing::list_lines;
use super::streams::{FILE_STREAM, STREAM, WRITTEN};
use crate::basic::data::memory::*;
use crate::basic::data::strings::{descriptor, take_string};
use crate::basic::data::variables::name;
use crate::basic::expression::expression;
use crate::basic::fault::raise_from_disc;
use crate::basic::prelude::*;
use crate::basic::program::{PROGRAM, forget_shortcuts};

record! { struct Saved { TYPE: u8, ADDRESS: u16, LENGTH: u16, ENTRY: u16 } }

ram! {
    static SAVED: Saved;
}

/// Stops unless a file call has given carry.
pub fn check_file(a: &mut Asm) {
    a.takes(A | Carry | Zero).keeps(F).ret_if(Carry);
    a.jp_if(NotZero, Fault::FileNotOpen);
    a.fall_into(break_off);
}

/// Stops at Esc, or at the disc ROM's error A. The files are given up, so that no part of one is
/// kept as whole.
fn break_off(a: &mut Asm) {
    a.takes(A).never_returns().saving(AF, |a| a.call(abandon_files));
    a.ld(B, A);
    a.ld(A, Fault::Broken as u8);
    a.jp(raise_from_disc);
}

/// Gives up any open file, as each statement that takes a whole one does first.
pub fn abandon_files(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).call(CAS_IN_ABANDON);
    a.call(CAS_OUT_ABANDON);
    a.ld(A, INPUT_FILE | OUTPUT_FILE);
    a.jp(release_buffers);
}

/// Gives the buffers for file A in DE, and the value as its name: B characters at HL. A `!` first is
/// dropped, and silences the tape's prompts.
fn prepare_file(a: &mut Asm) {
    a.takes(A).returns(B | DE | HL).clobbers(A | C).saving(AF, |a| a.call(descriptor));
    a.call(claim_buffers);
    a.call(take_string);
    a.ld(A, B);
    a.or(A);
    a.when(NotZero, |a| a.ld(A, [HL]));
    a.cp('!');
    a.when(Zero, |a| {
        a.inc(HL);
        a.dec(B);
    })
    .otherwise(|a| a.xor(A));
    a.jp(CAS_NOISY);
}

fn check_opened(a: &mut Asm) {
    a.takes(A | Carry | Zero).ret_if(Carry);
    a.jp_if(Zero, break_off);
    a.jp(Fault::FileOpen);
}

/// Opens the file that the value names, and gives its type, address and length.
pub fn open_input(a: &mut Asm) {
    parser(a).returns(A | BC | DE).ld(A, INPUT_FILE);
    a.call(prepare_file);
    a.call(CAS_IN_OPEN);
    a.jp(check_opened);
}

pub fn openin(a: &mut Asm) {
    parser(a).call(expression);
    a.call(open_input);
    a.and(FILE_KIND);
    a.cp(ASCII & FILE_KIND);
    a.ret_if(Zero);
    a.call(closein);
    a.jp(Fault::FileType);
}

pub fn openout(a: &mut Asm) {
    parser(a).call(expression);
    a.fall_into(open_output);
}

fn open_output(a: &mut Asm) {
    parser(a).set_byte(WRITTEN + 1, 0);
    a.ld(A, OUTPUT_FILE);
    a.call(prepare_file);
    a.ld(A, D);
    a.add(A, high(BLOCK));
    a.ld(D, A);
    a.call(CAS_OUT_OPEN);
    a.jp(check_opened);
}

pub fn closein(a: &mut Asm) {
    parser(a).call(CAS_IN_CLOSE);
    a.ld(A, INPUT_FILE);
    a.jp(release_buffers);
}

/// It is no error if no file is open.
pub fn close_output(a: &mut Asm) {
    parser(a).call(CAS_OUT_CLOSE);
    a.when(NoCarry, |a| a.jp_if(Zero, break_off));
    a.ld(A, OUTPUT_FILE);
    a.jp(release_buffers);
}

pub fn cat(a: &mut Asm) {
    parser(a).call(abandon_files);
    a.xor(A);
    a.call(claim_buffers);
    a.call(CAS_CATALOG);
    a.jp(abandon_files);
}

/// `SAVE name`, `SAVE name,A`, `SAVE name,P` or `SAVE name,B,address,length[,entry]`
pub fn save(a: &mut Asm) {
    parser(a).call(abandon_files);
    a.call(expression);
    // All is read before the file is opened, so that a mistake leaves the old one.
    with_right(a, |a| a.call(what_to_save));
    a.call(expect_end);
    a.call(swap_operands);
    a.call(open_output);
    a.call(forget_shortcuts);
    a.ld(A, [SAVED + Saved::TYPE]);
    a.cp(ASCII);
    a.when(Zero, |a| {
        a.set_byte(STREAM, FILE_STREAM);
        a.ld(BC, 0);
        a.ld(DE, u16::MAX);
        a.ld(HL, [NEXT]);
        a.saving(HL, |a| a.call(list_lines));
        a.ld([NEXT], HL);
    })
    .otherwise(|a| {
        a.ld(HL, [SAVED + Saved::ADDRESS]);
        a.ld(DE, [SAVED + Saved::LENGTH]);
        a.ld(BC, [SAVED + Saved::ENTRY]);
        a.call(CAS_OUT_DIRECT);
        a.call(check_file);
    });
    a.jp(close_output);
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
    a.call(name);
    a.ld(A, [DE]);
    a.xor(0x80);
    a.call(upper_case);
    a.ld(HL, SAVED + Saved::TYPE);
    for (letter, kind) in [('A', ASCII), ('P', PROTECTED_FILE)] {
        a.ld([HL], kind);
        a.cp(letter);
        a.ret_if(Zero);
    }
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
