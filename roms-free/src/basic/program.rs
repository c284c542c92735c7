//! The program's lines: finding, storing and walking them.

use super::data::memory::{PROGRAM_END, PROGRAM_POINTERS, close_gap, open_gap};
use super::data::strings::detach_strings;
use super::prelude::*;
use super::run::forget_places;
use super::text::scan::skip_token;

/// Where a typed line is tokenised, and where the program begins, after a zero.
pub const TOKENS: u16 = 0x0040;
pub const PROGRAM: u16 = 0x0170;
/// The length and the number that begin a line.
pub const LINE_HEADER: u16 = 4;

interface! {
    /// Looks at token A, which is at HL.
    pub const VISITOR { takes: A | HL, clobbers: A | BC | DE | HL | IX | IY }
}

ram! {
    /// Whether the program has run since it was last changed. Running puts the addresses of lines
    /// and variables in its text.
    pub static HAS_SHORTCUTS: bool;
}

/// Gives carry if HL is in the program, and not in a typed command.
pub fn is_in_program(a: &mut Asm) {
    a.takes(HL).returns(Carry).clobbers(DE).ld(DE, PROGRAM - 1);
    a.call(compare);
    a.ccf();
    a.ret();
}

/// Gives the length of the line at HL in BC and its number in DE, or Z if the program has ended.
pub fn read_line_header(a: &mut Asm) {
    a.takes(HL).returns(BC | DE | Zero).clobbers(A);
    a.saving(HL, |a| {
        a.load_pair(BC, [HL]);
        a.inc(HL);
        a.load_pair(DE, [HL]);
        // A false length may lead past the end.
        a.ld(A, [PROGRAM_END + 1]);
        a.cp(H);
        a.sbc(A, A);
        a.inc(A);
        a.when(NotZero, |a| a.test_pair(BC));
    });
    a.ret();
}

/// Gives the first line whose number is DE or more, and its length in BC. Gives carry if it is DE.
pub fn seek_line(a: &mut Asm) {
    a.takes(DE).returns(BC | HL | Carry).clobbers(A).ld(HL, PROGRAM);
    a.repeat_while(NoCarry, |a| {
        a.load_pair(BC, [HL]);
        a.inc(HL);
        a.ld(A, [HL]);
        a.inc(HL);
        a.sub(E);
        a.when(Zero, |a| {
            a.ld(A, [HL]);
            a.sub(D);
        })
        .otherwise(|a| {
            a.ld(A, [HL]);
            a.sbc(A, D);
            a.when(Zero, |a| a.inc(A));
        });
        for _ in 1..LINE_HEADER {
            a.dec(HL);
        }
        a.when(NoCarry, |a| {
            a.ret_if(NotZero);
            a.test_pair(BC);
            a.neg();
            a.ret();
        });
        a.test_pair(BC);
        a.ret_if(Zero);
        a.add(HL, BC);
    });
    a.jp(Fault::NoSuchLine);
}

/// As [`seek_line`], for a line that must exist.
pub fn existing_line(a: &mut Asm) {
    a.takes(DE).returns(BC | HL).clobbers(A).call(seek_line);
    a.ret_if(Carry);
    a.jp(Fault::NoSuchLine);
}

/// The number of the line that has address HL, or Z and zero if none has.
pub fn line_number_at(a: &mut Asm) {
    a.takes(HL).returns(HL | Zero).clobbers(A | BC | DE).call(is_in_program);
    a.push(HL);
    a.ld(HL, PROGRAM);
    a.block(|a, found| {
        a.when(Carry, |a| {
            a.repeat(|a, lines| {
                a.call(read_line_header);
                a.jump_if(Zero, lines.done);
                a.add(HL, BC);
                a.jump_if(Carry, found);
                a.pop(BC);
                a.push(BC);
                a.saving(HL, |a| {
                    a.scf();
                    a.sbc(HL, BC);
                });
                a.jump_if(NoCarry, found);
            });
        });
        a.ld(DE, 0);
    });
    a.pop(HL);
    a.ex(DE, HL);
    a.test_pair(HL);
    a.ret();
}

/// The number that the token at HL refers to, in either of its forms. Leaves HL at its last byte.
pub fn referred_number(a: &mut Asm) {
    a.takes(HL).returns(DE | HL).clobbers(A);
    a.ld(A, [HL]);
    a.inc(HL);
    a.load_pair(DE, [HL]);
    a.cp(LINE_ADDRESS);
    a.ret_if(NotZero);
    a.saving(HL, |a| {
        a.ld(HL, LINE_HEADER - 1);
        a.add(HL, DE);
        a.load_pair(DE, [HL]);
    });
    a.ret();
}

/// Gives carry if a line's number is next.
pub fn is_line_next(a: &mut Asm) {
    a.returns(Carry).clobbers(A).call(peek);
    a.sub(LINE_ADDRESS);
    a.cp(2);
    a.ret();
}

/// Takes a line's number into DE if one is next, and gives carry if so.
pub fn optional_line_number(a: &mut Asm) {
    a.takes(DE).returns(DE | Carry).clobbers(A).call(is_line_next);
    a.ret_if(NoCarry);
    a.saving(HL, |a| {
        a.ld(HL, [NEXT]);
        a.call(referred_number);
        a.call(read_after);
    });
    a.scf();
    a.ret();
}

/// Takes a line's number, and gives the zero before that line, from which it is run.
pub fn find_line(a: &mut Asm) {
    a.returns(HL).clobbers(A | BC | DE).ld(HL, [NEXT]);
    a.ld(A, [HL]);
    a.cp(LINE_ADDRESS);
    a.when(NotZero, |a| {
        a.cp(LINE_NUMBER);
        a.jp_if(NotZero, Fault::Syntax);
        a.call(shorten_reference);
        a.jp_if(NoCarry, Fault::NoSuchLine);
    });
    a.inc(HL);
    a.load_pair(DE, [HL]);
    a.call(read_after);
    a.ex(DE, HL);
    a.ret();
}

/// Turns the line's number at HL into its address, and gives carry. If there is no such line, gives
/// its number in DE.
pub fn shorten_reference(a: &mut Asm) {
    a.takes(HL).returns(Carry | DE).clobbers(A | BC);
    a.saving(HL, |a| {
        a.call(referred_number);
        a.call(seek_line);
        a.dec(HL);
        a.copy_pair(BC, HL);
    });
    a.ret_if(NoCarry);
    a.ld([HL], LINE_ADDRESS);
    a.saving(HL, |a| {
        a.inc(HL);
        a.store_pair([HL], BC);
    });
    a.ret();
}

/// Calls the [`VISITOR`] at BC for each token that has a number or a name.
pub fn visit_tokens(a: &mut Asm) {
    parser(a).takes(BC).ld(HL, PROGRAM);
    a.forever(|a| {
        a.saving(BC, |a| a.call(read_line_header));
        a.ret_if(Zero);
        a.saving(HL, |a| {
            a.ld(DE, LINE_HEADER);
            a.add(HL, DE);
            a.repeat_until(Zero, |a| {
                a.ld(A, [HL]);
                a.cp(' ');
                a.when(Carry, |a| a.saving(BC | HL, |a| a.call(VISITOR.at(JUMP_TO_BC))));
                a.call(skip_token);
                a.or(A);
            });
            a.ex(DE, HL);
        });
        a.saving(DE, |a| {
            a.load_pair(DE, [HL]);
            a.dec(HL);
            a.add(HL, DE);
        });
        a.ret_if(Carry);
        // A false length leads to no line's end, and may lead into data that must not change.
        a.dec(HL);
        a.ld(A, [HL]);
        a.inc(HL);
        a.or(A);
        a.when(NotZero, |a| a.ex(DE, HL));
    });
}

/// Puts the program's text back as it was before it ran.
pub fn forget_shortcuts(a: &mut Asm) {
    fn forget(a: &mut Asm) {
        a.implements(VISITOR).cp(LINE_ADDRESS);
        a.when(Zero, |a| {
            a.saving(HL, |a| a.call(referred_number));
            a.ld([HL], LINE_NUMBER);
        })
        .otherwise(|a| {
            a.call(super::text::scan::is_name);
            a.ret_if(NoCarry);
            a.ld(DE, 0);
        });
        a.inc(HL);
        a.store_pair([HL], DE);
        a.ret();
    }
    parser(a).ld(BC, VISITOR.pointer(forget));
    a.jp(visit_tokens);
}

/// Makes ready to add or remove lines.
pub fn prepare_to_edit(a: &mut Asm) {
    argument(a).ld(A, [HAS_SHORTCUTS]);
    a.or(A);
    a.ret_if(Zero);
    a.saving(BC | DE | HL, |a| {
        a.call(detach_strings);
        a.call(forget_places);
    });
    a.set_byte(HAS_SHORTCUTS, false);
    a.ret();
}

/// Removes the lines from number BC to number DE.
pub fn delete_lines(a: &mut Asm) {
    parser(a).takes(BC | DE).call(prepare_to_edit);
    a.saving(BC, |a| {
        a.call(seek_line);
        a.when(Carry, |a| a.add(HL, BC));
    });
    a.copy_pair(DE, BC);
    a.saving(HL, |a| {
        a.call(seek_line);
        a.ex(DE, HL);
    });
    a.subtract(DE);
    a.ret_if(Carry);
    a.copy_pair(BC, HL);
    a.fall_into(remove_text);
}

/// Removes BC bytes of the program, at DE.
pub fn remove_text(a: &mut Asm) {
    parser(a).takes(BC | DE).ld(A, PROGRAM_POINTERS);
    a.jp(close_gap);
}

/// Makes room for BC bytes in the program, at DE.
pub fn insert_text(a: &mut Asm) {
    argument(a).takes(BC | DE).clobbers(HL).ld(A, PROGRAM_POINTERS);
    a.jp(open_gap);
}

/// Removes every line, and keeps the variables.
pub fn erase_program(a: &mut Asm) {
    parser(a).call(detach_strings);
    a.ld(DE, PROGRAM);
    a.ld(HL, [PROGRAM_END]);
    a.ld(BC, (PROGRAM + 2).wrapping_neg());
    a.add(HL, BC);
    a.copy_pair(BC, HL);
    a.call(remove_text);
    a.ld(HL, PROGRAM - 1);
    a.ld(B, 3);
    a.call(zero);
    a.jp(forget_places);
}

/// Makes line DE the BC bytes at [`TOKENS`], in place of any that it had.
pub fn store_line(a: &mut Asm) {
    parser(a).takes(BC | DE).call(prepare_to_edit);
    a.push(BC);
    a.push(DE);
    a.call(seek_line);
    a.ex(DE, HL);
    a.saving(DE, |a| a.call_if(Carry, remove_text));
    a.pop(HL);
    a.pop(BC);
    a.saving(BC, |a| {
        for _ in 0..LINE_HEADER {
            a.inc(BC);
        }
        a.saving(HL, |a| a.call(insert_text));
        a.ex(DE, HL);
        a.store_pair([HL], BC);
        a.inc(HL);
        a.store_pair([HL], DE);
    });
    a.inc(HL);
    a.ex(DE, HL);
    a.ld(HL, TOKENS);
    a.ldir();
    a.ret();
}
