//! Memory, ports, machine code and the keyboard.

use super::display::two_bytes;
use crate::basic::expression::expression;
use crate::basic::memory::{VARIABLES_END, new_string, set_himem};
use crate::basic::number::real::to_word;
use crate::basic::prelude::*;

const MOST_PARAMETERS: u8 = 32;
/// The last byte below BASIC's own variables.
const HIGHEST_HIMEM: u16 = *crate::basic::VARIABLES.start() - 1;

ram! {
    static PARAMETERS: [u16; MOST_PARAMETERS as usize];
    static TARGET: Far;
}

pub fn memory(a: &mut Asm) {
    parser(a).call(word);
    a.ld(DE, [VARIABLES_END]);
    a.call(compare);
    a.jp_if(Carry, Fault::MemoryFull);
    a.ld(DE, HIGHEST_HIMEM + 1);
    a.call(compare);
    a.jp_if(NoCarry, Fault::MemoryFull);
    a.jp(set_himem);
}

pub fn poke(a: &mut Asm) {
    parser(a).call(word);
    a.call(next_byte);
    a.ld([HL], A);
    a.ret();
}

/// Takes a port into BC, and a byte.
fn port_and_byte(a: &mut Asm) {
    parser(a).call(word);
    a.copy_pair(BC, HL);
    a.call(next_byte);
}

pub fn out(a: &mut Asm) {
    port_and_byte(a);
    a.out([C], A);
    a.ret();
}

/// `WAIT port, mask [,inversion]`
pub fn wait(a: &mut Asm) {
    port_and_byte(a);
    a.ld(D, A);
    a.call(comma);
    a.ld(A, 0);
    a.call_if(Zero, byte);
    a.ld(E, A);
    a.repeat_while(Zero, |a| {
        a.in_(A, [C]);
        a.xor(E);
        a.and(D);
    });
    a.ret();
}

/// `|NAME`
pub fn command(a: &mut Asm) {
    parser(a).inc(IY);
    a.copy_pair(HL, IY);
    a.call(skip_name);
    a.call(KL_FIND_COMMAND);
    a.jp_if(NoCarry, Fault::UnknownCommand);
    a.jp(call_with_parameters);
}

pub fn call_code(a: &mut Asm) {
    parser(a).call(word);
    a.ld(C, IN_RAM);
    a.fall_into(call_with_parameters);
}

/// Calls HL in ROM C. A counts the parameters; IX points to the last, which is also in DE.
fn call_with_parameters(a: &mut Asm) {
    parser(a).takes(C | HL);
    a.ld([TARGET], HL);
    a.ld(A, C);
    a.ld([TARGET + Far::ROM], A);
    a.ld(HL, PARAMETERS + PARAMETERS.size());
    a.ld(DE, [TARGET]);
    a.ld(B, MOST_PARAMETERS);
    a.repeat(|a, parameters| {
        a.call(comma);
        a.jump_if(NotZero, parameters.done);
        a.dec(B);
        a.jp_if(Minus, Fault::Syntax);
        a.saving(BC | HL, |a| a.call(parameter));
        a.dec(HL);
        a.ld([HL], D);
        a.dec(HL);
        a.ld([HL], E);
    });
    a.copy_pair(IX, HL);
    a.ld(A, MOST_PARAMETERS);
    a.sub(B);
    a.ld(HL, [TARGET]);
    a.saving(IY, |a| a.call(call_target));
    a.ret();
}

fn call_target(a: &mut Asm) {
    interface! {
        const CALLED { takes: A | DE | IX, clobbers: A | BC | DE | HL | IX | IY }
    }
    a.takes(A | DE | IX).clobbers(CALLED.contract.clobbers).rst(CALLED.at(FAR_CALL));
    a.dw(TARGET);
    a.ret();
}

/// A number, or the address of a string's length and address.
fn parameter(a: &mut Asm) {
    parser(a).returns(DE).call(expression);
    is_of_type(a, STRING);
    a.when(NotZero, |a| {
        a.call(to_word);
        a.ex(DE, HL);
        a.ret();
    });
    a.call(to_string);
    a.saving(BC, |a| {
        a.ld(B, 3);
        a.call(new_string);
    });
    a.ex(DE, HL);
    a.saving(HL, |a| {
        a.ld([HL], B);
        a.inc(HL);
        a.store_pair([HL], DE);
    });
    a.ex(DE, HL);
    a.ret();
}

pub fn di(a: &mut Asm) {
    a.clobbers(HL).jp(KL_EVENT_DISABLE);
}

pub fn ei(a: &mut Asm) {
    a.clobbers(HL).jp(KL_EVENT_ENABLE);
}

/// `KEY token, string` and `KEY DEF key, repeats [,normal [,shifted [,control]]]`
pub fn key(a: &mut Asm) {
    accept(parser(a), token("DEF"));
    a.when(NotZero, |a| {
        a.call(byte);
        a.or(0x80);
        a.saving(AF, |a| {
            expect(a, ',');
            a.call(string);
        });
        a.ld(C, B);
        a.ld(B, A);
        a.call(KM_SET_EXPAND);
        a.ret_if(Carry);
        a.jp(Fault::ImproperArgument);
    });
    a.call(two_bytes);
    a.ld(D, H);
    a.xor(A);
    a.sub(L);
    a.ld(B, A);
    a.ld(A, D);
    a.call(KM_SET_REPEAT);
    for entry in [KM_SET_TRANSLATE, KM_SET_SHIFT, KM_SET_CONTROL] {
        a.call(comma);
        a.ret_if(NotZero);
        a.call(byte);
        a.ld(B, A);
        a.ld(A, D);
        a.call(entry);
    }
    a.ret();
}

pub fn speed(a: &mut Asm) {
    for (keyword, entry) in [("INK", SCR_SET_FLASHING), ("KEY", KM_SET_DELAY)] {
        accept(parser(a), token(keyword));
        a.when(Zero, |a| {
            a.call(two_bytes);
            a.jp(entry);
        });
    }
    expect(a, token("WRITE"));
    a.call(byte);
    below(a, 2);
    a.or(A);
    a.ld(HL, SLOW_TAPE.0);
    a.ld(A, SLOW_TAPE.1);
    a.jp_if(Zero, CAS_SET_SPEED);
    a.ld(HL, FAST_TAPE.0);
    a.ld(A, FAST_TAPE.1);
    a.jp(CAS_SET_SPEED);
}
