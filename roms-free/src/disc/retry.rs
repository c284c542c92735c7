//! Trying a command again, and asking the user what to do when it still fails.

use super::controller::*;
use super::prelude::*;

/// Carries out command A on the memory at HL, with the format at IX, for as long as the user asks
/// to retry. Gives carry and zero in A, or else an error.
pub fn operate(a: &mut Asm) {
    a.takes(A | C | DE | HL | IX).returns(A | Carry);
    a.repeat(|a, rounds| {
        a.call(operate_once);
        a.jump_if(Carry, rounds.done);
        a.jump_if(NotZero, rounds.done);
        a.ld(A, [COMMAND]);
    });
    a.ret();
}

/// As [`operate`], but gives no carry and Z if the user asks to retry.
pub fn operate_once(a: &mut Asm) {
    a.takes(A | C | DE | HL | IX).returns(A | Carry | Zero);
    a.ld([COMMAND], A);
    a.saving(BC, |a| {
        a.call(persevere);
        a.call_if(NoCarry, consult);
    });
    a.jp_if(Carry, release_motor);
    a.saving(AF | BC | DE | HL, |a| a.call(stop_motor));
    a.ret();
}

/// Tries the command as often as [`TRIES`] says, unless the disc is missing or protected.
fn persevere(a: &mut Asm) {
    a.takes(C | DE | HL | IX).returns(A | Carry | Zero).clobbers(B);
    a.ld(A, [TRIES]);
    a.ld(B, A);
    a.count_down(B, |a| {
        a.saving(BC | HL, |a| a.call(attempt));
        a.ret_if(Carry);
        a.saving(BC, |a| {
            a.ld(C, A);
            // Every fourth try finds the track afresh.
            a.ld(A, B);
            a.and(3);
            a.cp(1);
            a.when(Zero, |a| a.set_byte(HEAD, 0xFF));
            a.ld(A, C);
            a.and(NOT_READY | PROTECTED);
            a.ld(A, C);
        });
        a.ret_if(NotZero);
    });
    a.ret();
}

/// Asks the user about error A. Gives Z to try again, and otherwise the result to return.
fn consult(a: &mut Asm) {
    a.takes(A | E).returns(A | Carry | Zero).clobbers(B);
    a.ld(B, A);
    a.ld(A, [SILENT]);
    a.or(A);
    a.ld(A, B);
    a.ret_if(NotZero);
    a.call(name_drive);
    a.block(|a, told| {
        for (bit, text) in [(NOT_READY, "disc missing"), (PROTECTED, "disc is write protected")] {
            a.bit(bit.trailing_zeros() as u8, B);
            a.when(NotZero, |a| {
                a.say(text);
                a.jump(told);
            });
        }
        a.ld(A, [COMMAND]);
        a.rrca();
        a.when(Carry, |a| a.say("write fail")).otherwise(|a| a.say("read fail"));
    });
    a.say("\n\nRetry, Ignore or Cancel? ");
    a.repeat_while(Carry, |a| a.call(KM_READ_CHAR));
    a.call(TXT_CUR_ON);
    a.repeat(|a, keys| {
        a.call(KM_WAIT_CHAR);
        a.call(upper_case);
        for answer in ['R', 'I', 'C'] {
            a.cp(answer);
            a.jump_if(Zero, keys.done);
        }
    });
    a.call(TXT_CUR_OFF);
    a.call(TXT_OUTPUT);
    a.say("\n");
    a.cp('R');
    a.ret_if(Zero);
    a.sub('I');
    a.jp_if(Zero, succeed);
    a.ld(A, B);
    a.or(0x80);
    a.ret();
}
