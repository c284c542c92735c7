//! Jumps and subroutines.

use crate::basic::expression::expression;
use crate::basic::fault::HANDLER;
use crate::basic::frames::*;
use crate::basic::prelude::*;
use crate::basic::program::{find_line, is_line_next};
use crate::basic::run::{STATEMENT, run, statement};
use crate::basic::text::scan::{next_visible, skip_line, skip_spaces, skip_token};

pub fn goto(a: &mut Asm) {
    parser(a).call(find_line);
    a.ld([NEXT], HL);
    a.ret();
}

pub fn gosub(a: &mut Asm) {
    parser(a).call(find_line);
    a.fall_into(call_subroutine);
}

fn call_subroutine(a: &mut Asm) {
    parser(a).takes(HL).ld(DE, 0);
    a.assume_set(C);
    a.fall_into(call_line);
}

/// Calls the line after HL. If DE is an event, that is finished at priority C when the line returns.
pub fn call_line(a: &mut Asm) {
    a.takes(C | DE | HL).clobbers(A | DE);
    a.saving(HL, |a| {
        a.ld(A, SUBROUTINE);
        a.call(open_frame);
        a.ld([HL], C);
    });
    a.ld([NEXT], HL);
    a.ret();
}

pub fn return_(a: &mut Asm) {
    parser(a).ld(DE, 0);
    a.call(find_loop);
    a.ld(A, [HL]);
    a.or(A);
    a.jp_if(Zero, Fault::UnexpectedReturn);
    a.call(go_back);
    a.load_pair(DE, [HL]);
    a.inc(HL);
    a.ld(C, [HL]);
    a.inc(HL);
    a.ld([INNERMOST], HL);
    a.test_pair(DE);
    a.when(NotZero, |a| {
        a.ex(DE, HL);
        a.ld(A, C);
        a.call(KL_DONE_SYNC);
    });
    // An event came before the statement that it goes back to.
    a.call(peek);
    a.ret_if(Carry);
    a.jp(run);
}

pub fn if_(a: &mut Asm) {
    parser(a).call(expression);
    a.call(peek);
    a.cp(token("GOTO"));
    a.when(NotZero, |a| expect(a, token("THEN")));
    a.call(sign);
    a.ld(HL, [NEXT]);
    a.when(Zero, |a| {
        // B counts the ELSEs still to pass.
        a.ld(B, 1);
        a.repeat(|a, tokens| {
            a.call(skip_token);
            a.or(A);
            a.jp_if(Zero, read_from);
            a.cp(token("IF"));
            a.when(Zero, |a| a.inc(B));
            a.cp(token("ELSE"));
            a.jump_if(NotZero, tokens.again);
            a.dec(B);
            a.jump_if(Zero, tokens.done);
        });
        a.call(read_from);
    });
    a.call(is_line_next);
    a.jp_if(Carry, goto);
    a.ld([STATEMENT], HL);
    a.jp(statement);
}

/// Reached only from the end of a `THEN`.
pub fn else_(a: &mut Asm) {
    parser(a).ld(HL, [NEXT]);
    a.repeat_until(Zero, |a| {
        a.call(skip_token);
        a.or(A);
    });
    a.jp(read_from);
}

pub fn rem(a: &mut Asm) {
    parser(a).ld(HL, [NEXT]);
    a.call(skip_line);
    a.jp(read_from);
}

/// `ON ERROR GOTO line`, and `ON number GOTO` or `GOSUB` one of several.
pub fn on(a: &mut Asm) {
    accept(parser(a), token("ERROR"));
    a.when(Zero, |a| {
        expect(a, token("GOTO"));
        a.call(find_line);
        a.ld([HANDLER], HL);
        a.ret();
    });
    a.call(byte);
    a.ld(B, A);
    a.call(peek);
    a.push(AF);
    a.cp(token("GOTO"));
    a.when(NotZero, |a| a.cp(token("GOSUB")));
    a.call(advance_if_expected);
    // The whole list is passed, and DE keeps the place of the line that is chosen.
    a.ld(HL, [NEXT]);
    a.ld(DE, 0);
    a.dec(HL);
    a.repeat_while(Zero, |a| {
        a.call(next_visible);
        a.dec(B);
        a.when(Zero, |a| a.copy_pair(DE, HL));
        a.cp(',');
        a.call_if(NotZero, skip_token);
        a.call(skip_spaces);
        a.cp(',');
    });
    a.ld([NEXT], HL);
    a.pop(BC);
    a.test_pair(DE);
    a.ret_if(Zero);
    a.ld([NEXT], DE);
    a.ld(A, B);
    a.cp(token("GOTO"));
    a.jp_if(Zero, goto);
    a.saving(HL, |a| {
        a.call(find_line);
        a.ex(DE, HL);
    });
    a.ld([NEXT], HL);
    a.ex(DE, HL);
    a.jp(call_subroutine);
}
