//! The cassette manager: the motor, and what the user is told.
//!
//! A file is a series of blocks, each a header record and then a data record.

mod input;
mod output;
mod read;
mod write;

pub use input::*;
pub use output::*;
pub use read::{cas_check, cas_read};
pub use write::{cas_set_speed, cas_write};

use super::keys::scan::{close_matrix, open_matrix};
use super::keys::{km_read_char, km_test_key, km_wait_key};
use super::prelude::*;
use super::sound::sound_reset;
use super::text::{txt_cur_off, txt_cur_on, txt_get_cursor};

/// The byte that starts each kind of record.
const HEADER_SYNC: u8 = 0x2C;
const DATA_SYNC: u8 = 0x16;
/// A record is made of segments of 256 bytes, each followed by its CRC.
const CRC_POLYNOMIAL: u16 = 0x1021;
const NAME_LENGTH: u16 = Header::BLOCK - Header::NAME;

/// Why a record fails. Zero is for Esc.
const LONG_BIT: u8 = 1;
const BAD_CRC: u8 = 2;
const DIFFERENT: u8 = 3;
const LONG_BLOCK: u8 = 4;

/// The 300ths of a second that the motor is given to reach its speed.
const RUN_UP: u16 = 600;

ram! {
    static QUIET: u8 where at(0xB800);
    /// The bytes of the record that are still to be read or written.
    static REMAINING: u16;
    static SYNC: u8;
    /// Port C as it was before the record.
    static PORT_BEFORE: u8;
}

pub fn cas_initialise(a: &mut Asm) {
    a.implements(CAS_INITIALISE);
    a.call(cas_in_abandon);
    a.call(cas_out_abandon);
    a.ld(HL, SLOW_TAPE.0);
    a.ld(A, SLOW_TAPE.1);
    a.call(cas_set_speed);
    a.xor(A);
    a.fall_into(cas_noisy);
}

pub fn cas_noisy(a: &mut Asm) {
    a.implements(CAS_NOISY);
    a.ld([QUIET], A);
    a.ret();
}

/// Switches the motor as its bit in A says, and gives that bit as it was.
fn switch_motor(a: &mut Asm) {
    a.takes(A).returns(A).keeps(F);
    a.saving(BC | DE, |a| {
        a.saving(AF, |a| {
            a.ld(B, high(PPI_C));
            a.in_(D, [C]);
            a.xor(D);
            a.and(TAPE_MOTOR);
            a.xor(D);
            a.out([C], A);
        });
        a.ld(A, D);
    });
    a.ret();
}

pub fn cas_stop_motor(a: &mut Asm) {
    a.implements(CAS_STOP_MOTOR);
    a.xor(A);
    a.jp(set_motor);
}

pub fn cas_start_motor(a: &mut Asm) {
    a.implements(CAS_START_MOTOR);
    a.ld(A, TAPE_MOTOR);
    a.jp(set_motor);
}

pub fn cas_restore_motor(a: &mut Asm) {
    a.implements(CAS_RESTORE_MOTOR);
    a.fall_into(set_motor);
}

/// [`switch_motor`], waiting for a motor that it starts. Gives no carry if Esc is down.
fn set_motor(a: &mut Asm) {
    a.takes(A).returns(A | Carry);
    a.saving(BC | DE | HL, |a| {
        a.ld(B, A);
        a.call(switch_motor);
        a.ld(D, A);
        a.cpl();
        a.and(B);
        a.and(TAPE_MOTOR);
        a.saving(DE, |a| a.call_if(NotZero, run_up));
        a.ld(A, Key::Esc.number());
        a.call(km_test_key);
        a.when(Zero, |a| a.scf());
        a.ld(A, D);
    });
    a.ret();
}

fn run_up(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(DE, RUN_UP);
    a.repeat_until(Zero, |a| {
        a.halt();
        a.ld(A, Key::Esc.number());
        a.call(km_test_key);
        a.ret_if(NotZero);
        a.dec(DE);
        a.test_pair(DE);
    });
    a.ret();
}

/// Prepares for a record of DE bytes at HL with sync byte A: silence, no interrupts, the motor on,
/// and Esc's line of the keyboard on port A. Gives the address in IX.
fn begin_record(a: &mut Asm) {
    a.takes(A | DE | HL).returns(IX).clobbers(A | BC | DE | HL);
    a.ld([SYNC], A);
    a.ld([REMAINING], DE);
    a.copy_pair(IX, HL);
    a.call(sound_reset);
    a.di();
    a.call(open_matrix);
    a.ld(A, C);
    a.ld([PORT_BEFORE], A);
    send(a, PPI_C, PSG_READ | TAPE_MOTOR | Key::Esc.line());
    a.ret();
}

/// Undoes [`begin_record`], keeping the result.
fn end_record(a: &mut Asm) {
    a.clobbers(BC).keeps(F);
    a.saving(AF, |a| {
        a.ld(A, [PORT_BEFORE]);
        a.ld(C, A);
        a.call(close_matrix);
    });
    a.ei();
    a.ret();
}

/// During a record, returns with no carry and zero if Esc is down.
fn return_on_escape(a: &mut Asm) {
    a.ld(A, high(PPI_A));
    a.in_(A, [0xFF]);
    a.and(Key::Esc.mask());
    a.ret_if(Zero);
}

/// Shifts the bit at the top of A into the CRC in HL.
fn shift_crc(a: &mut Asm) {
    a.xor(H);
    a.add(HL, HL);
    a.when(Minus, |a| {
        for (half, bits) in [(Reg8::H, high(CRC_POLYNOMIAL)), (Reg8::L, low(CRC_POLYNOMIAL))] {
            a.ld(A, half);
            a.xor(bits);
            a.ld(half, A);
        }
    });
}

/// Counts off a byte of the record, and gives Z if there was none left.
fn count_byte(a: &mut Asm) {
    a.saving(HL, |a| {
        a.ld(HL, [REMAINING]);
        a.test_pair(HL);
        a.when(NotZero, |a| {
            a.dec(HL);
            a.ld([REMAINING], HL);
        });
    });
}

/// The exit of a file operation that Esc ended.
fn escaped(a: &mut Asm) {
    a.returns(A | Carry | Zero);
    a.xor(A);
    a.ret();
}

/// Clears the header at DE, and gives it the B-byte name at HL, in capitals.
fn name_header(a: &mut Asm) {
    a.takes(B | DE | HL).clobbers(A | BC | DE | HL);
    a.saving(BC | HL, |a| {
        a.copy_pair(HL, DE);
        a.ld(B, Header::SIZE);
        a.call(zero);
    });
    a.inc(B);
    a.times(C, NAME_LENGTH, |a| {
        a.dec(B);
        a.ret_if(Zero);
        a.call(next_capital);
        a.ld([DE], A);
        a.inc(DE);
    });
    a.ret();
}

/// Gives Z if prompts and progress are to be shown.
fn is_noisy(a: &mut Asm) {
    a.ld(A, [QUIET]);
    a.or(A);
}

/// Starts a new line, unless the cursor is at the start of one.
fn fresh_line(a: &mut Asm) {
    a.keeps(F);
    a.saving(AF | HL, |a| {
        a.call(txt_get_cursor);
        a.dec(H);
        a.when(NotZero, |a| a.say("\n"));
    });
    a.ret();
}

/// Shows the request at HL and waits for a key, unless prompts are off. Gives Z if that is Esc.
fn prompt(a: &mut Asm) {
    a.takes(HL).returns(Zero).clobbers(A | HL);
    is_noisy(a);
    a.ret_if(NotZero);
    a.call(fresh_line);
    a.call(print);
    a.say(" then any key: ");
    a.repeat_while(Carry, |a| a.call(km_read_char));
    a.call(txt_cur_on);
    a.call(km_wait_key);
    a.call(txt_cur_off);
    a.call(fresh_line);
    a.cp(ESCAPE);
    a.ret();
}

/// Shows the word at HL and then the block whose header is at DE, over the line's last message.
fn show_block(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | BC | DE | HL);
    is_noisy(a);
    a.ret_if(NotZero);
    a.say("\r");
    a.call(print);
    a.ex(DE, HL);
    a.ld(A, [HL]);
    a.or(A);
    a.when(Zero, |a| a.say("Unnamed file"));
    a.times(B, NAME_LENGTH, |a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.or(A);
        a.call_if(NotZero, print_harmless);
    });
    a.say(" block ");
    a.ld(L, [HL]);
    a.ld(H, 0);
    a.call(print_decimal);
    a.say(" \x12");
    a.ret();
}

/// Ends the line that [`show_block`] used.
fn end_messages(a: &mut Asm) {
    a.keeps(F);
    a.saving(AF, |a| {
        is_noisy(a);
        a.call_if(Zero, fresh_line);
    });
    a.ret();
}
