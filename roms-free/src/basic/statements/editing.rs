//! `LIST`, `DELETE` and `RENUM`.

use super::input::measure_text;
use super::loading::forget_if_protected;
use super::streams::{new_line, optional_stream, put_characters};
use crate::basic::events::serve_events;
use crate::basic::fault::say_line_at;
use crate::basic::prelude::*;
use crate::basic::program::*;
use crate::basic::prompt::{next_row, ready};
use crate::basic::run::forget_places;
use crate::basic::text::list::list_line;

/// What `AUTO` and `RENUM` start from, and step by.
const USUAL_STEP: u16 = 10;

/// Takes `[first][-[last]]`, and gives the first number in BC and the last in DE.
pub fn line_range(a: &mut Asm) {
    a.returns(BC | DE).clobbers(A).ld(DE, 0);
    a.call(optional_line_number);
    a.copy_pair(BC, DE);
    a.when(NoCarry, |a| a.dec(DE));
    accept(a, token("-"));
    a.ret_if(NotZero);
    a.ld(DE, u16::MAX);
    a.jp(optional_line_number);
}

/// `LIST [range][,#stream]`
pub fn list(a: &mut Asm) {
    a.never_returns().call(line_range);
    a.saving(BC | DE, |a| {
        a.call(comma);
        a.call(optional_stream);
        a.call(expect_end);
        a.call(forget_if_protected);
        // No timer's subroutine may come between two lines.
        a.call(KL_EVENT_DISABLE);
    });
    a.call(list_lines);
    a.call(KL_EVENT_ENABLE);
    a.jp(ready);
}

/// Sends the lines from number BC to number DE to the stream. Esc pauses it, and then stops it.
pub fn list_lines(a: &mut Asm) {
    parser(a).takes(BC | DE).push(DE);
    a.copy_pair(DE, BC);
    a.call(seek_line);
    a.repeat(|a, lines| {
        a.call(read_line_header);
        a.jump_if(Zero, lines.done);
        a.ex([SP], HL);
        a.call(compare);
        a.ex([SP], HL);
        a.jump_if(Carry, lines.done);
        a.saving(BC | HL, |a| {
            a.call(list_line);
            a.call(measure_text);
            a.call(list_characters);
            a.call(new_line);
        });
        a.add(HL, BC);
        a.jump_if(Carry, lines.done);
    });
    a.pop(DE);
    a.ret();
}

/// On the screen, control codes are shown and not obeyed.
fn list_characters(a: &mut Asm) {
    const SHOW_NEXT: u8 = 1;
    parser(a).takes(B | HL).ld(A, [super::STREAM]);
    a.cp(super::WINDOWS);
    a.jp_if(NoCarry, put_characters);
    a.count_down(B, |a| {
        a.ld(A, [HL]);
        a.cp(' ');
        a.ld(A, SHOW_NEXT);
        a.call_if(Carry, TXT_OUTPUT);
        a.ld(A, [HL]);
        a.call(TXT_OUTPUT);
        a.inc(HL);
    });
    a.jp(serve_events);
}

pub fn delete(a: &mut Asm) {
    a.never_returns().call(line_range);
    a.call(expect_end);
    a.call(delete_lines);
    a.jp(ready);
}

/// Takes `,step` if that is next, and gives it in DE.
pub fn line_step(a: &mut Asm) {
    a.returns(DE).clobbers(A).call(comma);
    a.fall_into(first_line);
}

/// Takes a line's number into DE, or else gives the usual one.
pub fn first_line(a: &mut Asm) {
    a.returns(DE).clobbers(A).ld(DE, USUAL_STEP);
    a.call(optional_line_number);
    a.test_pair(DE);
    a.jp(check_not_zero);
}

ram! {
    static STEP: u16;
}

/// `RENUM [new][,[old][,step]]`. Each reference becomes an address while the numbers change.
pub fn renum(a: &mut Asm) {
    a.never_returns().call(first_line);
    a.push(DE);
    a.call(comma);
    a.ld(DE, 0);
    a.call(optional_line_number);
    a.saving(DE, |a| {
        a.call(line_step);
        a.ld([STEP], DE);
        a.call(expect_end);
    });
    a.call(seek_line);
    a.pop(DE);
    a.saving(DE | HL, |a| {
        // The new numbers must follow those that stay, and must not run out.
        a.saving(DE | HL, |a| {
            a.push(HL);
            a.call(seek_line);
            a.pop(DE);
            a.call(compare);
            a.jp_if(Carry, Fault::ImproperArgument);
        });
        a.ld(A, false);
        a.call(number_lines);
        a.ld(BC, VISITOR.pointer(resolve));
        a.call(visit_tokens);
    });
    a.ld(A, true);
    a.call(number_lines);
    a.ld(BC, VISITOR.pointer(report_undefined));
    a.call(visit_tokens);
    a.call(forget_places);
    a.jp(ready);
}

/// Counts from DE for each line from HL on, and gives them those numbers if A is set.
fn number_lines(a: &mut Asm) {
    parser(a).takes(A | DE | HL).ld([LEFT], A);
    a.or(A);
    a.forever(|a| {
        a.saving(AF | DE, |a| {
            a.call(read_line_header);
            a.when(Zero, |a| {
                a.pop(DE);
                a.pop(AF);
                a.ret();
            });
        });
        a.jp_if(Carry, Fault::ImproperArgument);
        a.saving(HL, |a| {
            a.inc(HL);
            a.inc(HL);
            a.ld(A, [LEFT]);
            a.or(A);
            a.when(NotZero, |a| a.store_pair([HL], DE));
        });
        a.add(HL, BC);
        a.saving(HL, |a| {
            a.ld(HL, [STEP]);
            a.add(HL, DE);
            a.ex(DE, HL);
        });
    });
}

fn resolve(a: &mut Asm) {
    a.implements(VISITOR).cp(LINE_NUMBER);
    a.ret_if(NotZero);
    a.jp(shorten_reference);
}

/// A reference that is still a number has no line.
fn report_undefined(a: &mut Asm) {
    a.implements(VISITOR).cp(LINE_NUMBER);
    a.ret_if(NotZero);
    a.saving(HL, |a| a.call(referred_number));
    a.say("Undefined line ");
    a.saving(HL, |a| {
        a.ex(DE, HL);
        a.call(print_decimal);
    });
    a.call(say_line_at);
    a.jp(next_row);
}
