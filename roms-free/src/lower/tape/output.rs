//! Writing files.

use super::*;

ram! {
    static STATE: u8;
    static BUFFER: u16;
    /// The header of the block to come. Its length counts the bytes in the buffer.
    static HEADER: Header where at(0xB84C);
}

pub fn cas_out_open(a: &mut Asm) {
    a.implements(CAS_OUT_OPEN);
    a.ld(A, [STATE]);
    a.or(A);
    a.jp_if(NotZero, wrong_state);
    a.ld([BUFFER], DE);
    a.ld(DE, HEADER);
    a.call(name_header);
    a.set_byte(HEADER + Header::TYPE, ASCII);
    a.set_byte(HEADER + Header::BLOCK, 1);
    a.set_byte(HEADER + Header::IS_FIRST, 0xFF);
    a.ld(HL, [BUFFER]);
    a.ld([HEADER + Header::ADDRESS], HL);
    a.set_byte(STATE, OPENED);
    a.ld(HL, HEADER);
    a.jp(succeed);
}

pub fn cas_out_close(a: &mut Asm) {
    a.implements(CAS_OUT_CLOSE);
    a.ld(A, [STATE]);
    a.or(A);
    a.jp_if(Zero, wrong_state);
    a.ld(HL, [HEADER + Header::BLOCK_LENGTH]);
    a.test_pair(HL);
    a.when(NotZero, |a| {
        a.set_byte(HEADER + Header::IS_LAST, 0xFF);
        a.call(write_block);
        a.ret_if(NoCarry);
        a.call(end_messages);
    });
    a.call(cas_out_abandon);
    a.jp(succeed);
}

pub fn cas_out_abandon(a: &mut Asm) {
    a.implements(CAS_OUT_ABANDON);
    a.set_byte(STATE, CLOSED);
    a.ret();
}

pub fn cas_out_char(a: &mut Asm) {
    a.implements(CAS_OUT_CHAR);
    a.saving(BC | DE | HL, |a| a.call(put_byte));
    a.ret();
}

fn put_byte(a: &mut Asm) {
    a.takes(A).returns(Carry | Zero).may_return(A).clobbers(BC | DE | HL | IX);
    a.ld(C, A);
    a.ld(HL, STATE);
    a.call(by_bytes);
    a.jp_if(NotZero, wrong_state);
    a.ld(A, [HEADER + Header::BLOCK_LENGTH + 1]);
    a.cp(high(BLOCK));
    a.when(NoCarry, |a| {
        a.saving(BC, |a| a.call(write_block));
        a.ret_if(NoCarry);
    });
    a.ld(DE, [HEADER + Header::BLOCK_LENGTH]);
    a.ld(HL, [BUFFER]);
    a.add(HL, DE);
    a.ld([HL], C);
    a.inc(DE);
    a.ld([HEADER + Header::BLOCK_LENGTH], DE);
    a.jp(succeed);
}

/// The last block is left for [`cas_out_close`].
pub fn cas_out_direct(a: &mut Asm) {
    a.implements(CAS_OUT_DIRECT);
    a.saving(HL, |a| {
        a.ld(L, A);
        a.ld(A, [STATE]);
        a.cp(OPENED);
        a.ld(A, L);
    });
    a.jp_if(NotZero, wrong_state);
    a.ld([HEADER + Header::TYPE], A);
    a.ld([HEADER + Header::LENGTH], DE);
    a.ld([HEADER + Header::ENTRY], BC);
    a.set_byte(STATE, FINISHED);
    a.forever(|a| {
        a.ld([HEADER + Header::ADDRESS], HL);
        a.ld([HEADER + Header::BLOCK_LENGTH], DE);
        a.ld(BC, BLOCK);
        a.add(HL, BC);
        a.ex(DE, HL);
        a.scf();
        a.sbc(HL, BC);
        a.jp_if(Carry, succeed);
        a.inc(HL);
        a.ex(DE, HL);
        a.ld([HEADER + Header::BLOCK_LENGTH], BC);
        a.saving(DE | HL, |a| a.call(write_block));
        a.ret_if(NoCarry);
    });
}

/// Writes the block that the header describes, and leaves it describing an empty next one.
fn write_block(a: &mut Asm) {
    fn press_record(a: &mut Asm) {
        a.bytes("Press REC and PLAY\0");
    }
    fn saving(a: &mut Asm) {
        a.bytes("Saving \0");
    }
    a.returns(Carry | Zero).may_return(A).clobbers(BC | DE | HL | IX);
    a.block(|a, stopped| {
        a.ld(A, [HEADER + Header::IS_FIRST]);
        a.or(A);
        a.when(NotZero, |a| {
            a.ld(HL, press_record);
            a.call(prompt);
            a.jump_if(Zero, stopped);
        });
        a.ld(HL, saving);
        a.ld(DE, HEADER);
        a.call(show_block);
        a.call(cas_start_motor);
        a.ld(HL, HEADER);
        a.ld(DE, Header::SIZE);
        a.ld(A, HEADER_SYNC);
        a.call_if(Carry, cas_write);
        // A reader needs this pause to tell the records apart, and the one after them to stop in.
        a.times(B, 5, |a| a.halt());
        a.ld(HL, [HEADER + Header::ADDRESS]);
        a.ld(DE, [HEADER + Header::BLOCK_LENGTH]);
        a.ld(A, DATA_SYNC);
        a.call_if(Carry, cas_write);
        a.times(B, 150, |a| a.halt());
        a.ld(A, 0);
        a.call(switch_motor);
        a.jump_if(NoCarry, stopped);
        a.ld(HL, HEADER + Header::BLOCK);
        a.inc([HL]);
        a.set_byte(HEADER + Header::IS_FIRST, 0);
        a.ld(HL, 0);
        a.ld([HEADER + Header::BLOCK_LENGTH], HL);
        a.jp(succeed);
    });
    a.set_byte(STATE, FINISHED);
    a.jp(escaped);
}
