//! Reading files, and listing them.

use super::*;

ram! {
    static STATE: u8 where at(0xB802);
    static BUFFER: u16 where at(0xB803);
    /// The next byte in the buffer, and how many are left there.
    static NEXT: u16 where at(0xB805);
    static UNREAD: u16;
    /// The file's header. Its block number is that of the last block read, and 0 before the first.
    static HEADER: Header where at(0xB807);
    /// The header last heard, whichever file's it was.
    static HEARD: Header where at(0xB88C);
}

fn press_play(a: &mut Asm) {
    a.bytes("Press PLAY\0");
}

fn found(a: &mut Asm) {
    a.bytes("Found \0");
}

fn loading(a: &mut Asm) {
    a.bytes("Loading \0");
}

pub fn cas_in_open(a: &mut Asm) {
    a.implements(CAS_IN_OPEN);
    a.ld(A, [STATE]);
    a.or(A);
    a.jp_if(NotZero, wrong_state);
    a.ld([BUFFER], DE);
    a.ld(DE, HEADER);
    a.call(name_header);
    a.ld(HL, press_play);
    a.call(prompt);
    a.jp_if(Zero, escaped);
    a.call(fill_buffer);
    a.ret_if(NoCarry);
    a.set_byte(STATE, OPENED);
    a.ld(HL, HEADER);
    a.ld(DE, [HEADER + Header::ADDRESS]);
    a.ld(BC, [HEADER + Header::LENGTH]);
    a.ld(A, [HEADER + Header::TYPE]);
    a.jp(succeed);
}

pub fn cas_in_close(a: &mut Asm) {
    a.implements(CAS_IN_CLOSE);
    a.ld(A, [STATE]);
    a.or(A);
    a.jp_if(Zero, wrong_state);
    a.call(end_messages);
    a.call(cas_in_abandon);
    a.jp(succeed);
}

pub fn cas_in_abandon(a: &mut Asm) {
    a.implements(CAS_IN_ABANDON);
    a.set_byte(STATE, CLOSED);
    a.ret();
}

pub fn cas_in_direct(a: &mut Asm) {
    a.implements(CAS_IN_DIRECT);
    a.ld(A, [STATE]);
    a.cp(OPENED);
    a.jp_if(NotZero, wrong_state);
    a.set_byte(STATE, FINISHED);
    a.saving(HL, |a| {
        a.ex(DE, HL);
        a.ld(HL, [BUFFER]);
        a.ld(BC, [HEADER + Header::BLOCK_LENGTH]);
        a.call(move_bytes);
    });
    with_motor(a, |a| a.call(read_the_rest));
    a.ld(HL, [HEADER + Header::ENTRY]);
    a.ret();
}

/// Reads the blocks after the one at HL to the memory after it, without stopping between them.
fn read_the_rest(a: &mut Asm) {
    a.takes(HL).returns(Carry | Zero).may_return(A).clobbers(BC | DE | HL | IX);
    a.forever(|a| {
        a.ld(A, [HEADER + Header::IS_LAST]);
        a.or(A);
        a.jp_if(NotZero, succeed);
        a.ld(DE, [HEADER + Header::BLOCK_LENGTH]);
        a.add(HL, DE);
        a.saving(HL, |a| a.call(read_block));
        a.ret_if(NoCarry);
    });
}

/// Runs `body` with the motor on. The reader needs no run-up, as it waits for a steady leader.
fn with_motor(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    a.ld(A, TAPE_MOTOR);
    a.call(switch_motor);
    body(a);
    a.saving(AF, |a| {
        a.xor(A);
        a.call(switch_motor);
    });
}

fn fill_buffer(a: &mut Asm) {
    a.returns(Carry | Zero).may_return(A).clobbers(BC | DE | HL | IX);
    a.ld(HL, [BUFFER]);
    a.ld([NEXT], HL);
    with_motor(a, |a| a.call(read_block));
    a.ld(HL, [HEADER + Header::BLOCK_LENGTH]);
    a.ld([UNREAD], HL);
    a.ret();
}

/// Reads the file's next block to HL, trying until it comes whole or Esc is pressed.
fn read_block(a: &mut Asm) {
    a.takes(HL).returns(Carry | Zero).may_return(A).clobbers(BC | DE | HL | IX);
    a.repeat(|a, attempts| {
        a.saving(HL, |a| a.call(try_block));
        a.jump_if(Carry, attempts.done);
        a.call(report_error);
        a.ret_if(Zero);
    });
    // The first block's header describes the file; later ones describe only themselves.
    a.ld(A, [HEADER + Header::BLOCK]);
    a.or(A);
    a.when(Zero, |a| {
        a.copy_bytes(HEADER, HEARD, Header::SIZE);
    });
    for field in [Header::BLOCK, Header::BLOCK_LENGTH] {
        a.ld(HL, [HEARD + field]);
        a.ld([HEADER + field], HL);
    }
    a.jp(succeed);
}

/// Tells the user of error A, unless it is Esc. Gives Z and no carry for that.
fn report_error(a: &mut Asm) {
    a.takes(A).returns(Carry | Zero);
    a.or(A);
    a.ret_if(Zero);
    a.call(fresh_line);
    a.say("Read error ");
    a.saving(AF, |a| {
        a.add(A, b'a' - LONG_BIT);
        a.call(TXT_OUTPUT);
    });
    a.jp(fresh_line);
}

fn hear_header(a: &mut Asm) {
    a.returns(Carry).may_return(A).clobbers(BC | DE | HL | IX);
    a.ld(HL, HEARD);
    a.ld(DE, Header::SIZE);
    a.ld(A, HEADER_SYNC);
    a.jp(cas_read);
}

/// Reads the data that [`HEARD`] announces to HL. Only a 2K buffer limits its length.
fn hear_data(a: &mut Asm) {
    a.takes(HL).returns(Carry).may_return(A).clobbers(BC | DE | HL | IX);
    a.ld(DE, [HEARD + Header::BLOCK_LENGTH]);
    a.ld(A, [STATE]);
    a.cp(FINISHED);
    a.when(NotZero, |a| {
        a.saving(HL, |a| {
            a.ld(HL, BLOCK);
            a.subtract(DE);
        });
        a.ccf();
        a.ld(A, LONG_BLOCK);
        a.ret_if(NoCarry);
    });
    a.ld(A, DATA_SYNC);
    a.jp(cas_read);
}

fn try_block(a: &mut Asm) {
    a.takes(HL).returns(Carry).may_return(A).clobbers(BC | DE | HL | IX);
    a.saving(HL, |a| {
        a.repeat(|a, headers| {
            a.call(hear_header);
            a.jump_if(NoCarry, headers.done);
            a.call(is_wanted);
            a.ld(DE, HEARD);
            a.when(Zero, |a| {
                a.ld(HL, loading);
                a.call(show_block);
                a.scf();
                a.jump(headers.done);
            });
            a.saving(AF, |a| {
                a.ld(HL, found);
                a.call(show_block);
                a.call(end_messages);
            });
            a.when(Carry, |a| a.say("Rewind tape\n"));
        });
    });
    a.ret_if(NoCarry);
    a.jp(hear_data);
}

/// Gives Z if [`HEARD`] is the block that comes next, and carry if it is a later one of the file.
fn is_wanted(a: &mut Asm) {
    a.returns(Zero | Carry).clobbers(A | BC | DE | HL);
    a.ld(HL, HEADER);
    a.ld(A, [HEADER + Header::BLOCK]);
    a.or([HL]);
    // Any name will do for the first block of a file that was asked for by none.
    a.when(NotZero, |a| {
        a.ld(DE, HEARD);
        a.times(B, NAME_LENGTH, |a| {
            a.call(next_capital);
            a.ld(C, A);
            a.ld(A, [DE]);
            a.inc(DE);
            a.call(upper_case);
            a.xor(C);
            a.ret_if(NotZero);
        });
    });
    a.ld(A, [HEADER + Header::BLOCK]);
    a.or(A);
    a.when(Zero, |a| {
        a.ld(A, [HEARD + Header::IS_FIRST]);
        a.cp(1);
        a.sbc(A, A);
        a.or(A);
        a.ret();
    });
    a.inc(A);
    a.ld(HL, HEARD + Header::BLOCK);
    a.cp([HL]);
    a.ret();
}

pub fn cas_test_eof(a: &mut Asm) {
    a.implements(CAS_TEST_EOF);
    a.call(cas_in_char);
    a.ret_if(NoCarry);
    a.fall_into(cas_return);
}

pub fn cas_return(a: &mut Asm) {
    a.implements(CAS_RETURN);
    a.saving(HL, |a| {
        a.ld(HL, [NEXT]);
        a.dec(HL);
        a.ld([NEXT], HL);
        a.ld(HL, [UNREAD]);
        a.inc(HL);
        a.ld([UNREAD], HL);
    });
    a.ret();
}

pub fn cas_in_char(a: &mut Asm) {
    a.implements(CAS_IN_CHAR);
    a.saving(BC | DE | HL, |a| a.call(next_byte));
    a.ret();
}

fn next_byte(a: &mut Asm) {
    a.returns(Carry | Zero).may_return(A).clobbers(BC | DE | HL | IX);
    a.ld(HL, STATE);
    a.call(by_bytes);
    a.jp_if(NotZero, wrong_state);
    a.repeat(|a, blocks| {
        a.ld(HL, [UNREAD]);
        a.test_pair(HL);
        a.jump_if(NotZero, blocks.done);
        a.ld(A, [HEADER + Header::IS_LAST]);
        a.or(A);
        a.ld(A, END_OF_FILE);
        a.ret_if(NotZero);
        a.call(fill_buffer);
        a.when(NoCarry, |a| {
            a.set_byte(STATE, FINISHED);
            a.jp(escaped);
        });
    });
    a.dec(HL);
    a.ld([UNREAD], HL);
    a.ld(HL, [NEXT]);
    a.rst(RAM_LAM);
    a.inc(HL);
    a.ld([NEXT], HL);
    a.jp(succeed);
}

/// Lists and checks every block until Esc is pressed.
pub fn cas_catalog(a: &mut Asm) {
    a.implements(CAS_CATALOG);
    a.ld(A, [STATE]);
    a.or(A);
    a.jp_if(NotZero, wrong_state);
    a.ld([QUIET], A);
    a.ld([BUFFER], DE);
    a.ld(HL, press_play);
    a.call(prompt);
    a.jp_if(Zero, escaped);
    with_motor(a, |a| {
        a.repeat_until(Zero, |a| {
            a.call(list_block);
            a.when(Carry, |a| {
                a.say(" Ok\n");
                a.or(1);
            })
            .otherwise(|a| a.call(report_error));
        });
    });
    a.jp(succeed);
}

fn list_block(a: &mut Asm) {
    fn no_word(a: &mut Asm) {
        a.db(0);
    }
    a.returns(Carry | A).clobbers(BC | DE | HL | IX);
    a.call(hear_header);
    a.ret_if(NoCarry);
    a.ld(HL, no_word);
    a.ld(DE, HEARD);
    a.call(show_block);
    a.ld(A, [HEARD + Header::TYPE]);
    a.and(0x0F);
    a.add(A, '$');
    a.call(TXT_OUTPUT);
    a.ld(HL, [BUFFER]);
    a.jp(hear_data);
}
