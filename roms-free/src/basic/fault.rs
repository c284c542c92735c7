//! Errors, and stopping at something that this BASIC lacks.

use cpc464_asm::cpc::text;

use super::keywords::spellings;
use super::prelude::*;
use super::prompt::{fresh_line, ready};
use super::run::{LINE, Place, STATEMENT, run_line};

/// The errors that we raise, under Locomotive BASIC's numbers. Each is also a routine to jump to.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    UnexpectedNext = 1,
    Syntax = 2,
    UnexpectedReturn = 3,
    DataExhausted = 4,
    ImproperArgument = 5,
    Overflow = 6,
    MemoryFull = 7,
    NoSuchLine = 8,
    Subscript = 9,
    Redimensioned = 10,
    DivisionByZero = 11,
    TypeMismatch = 13,
    StringTooLong = 15,
    UnexpectedResume = 20,
    DirectCommand = 21,
    LineTooLong = 23,
    EndOfFile = 24,
    FileType = 25,
    NextMissing = 26,
    FileOpen = 27,
    UnknownCommand = 28,
    WendMissing = 29,
    UnexpectedWend = 30,
    FileNotOpen = 31,
    Broken = 32,
}

const MESSAGES: [(Fault, &str); 25] = [
    (Fault::UnexpectedNext, "Unexpected NEXT"),
    (Fault::Syntax, "Syntax error"),
    (Fault::UnexpectedReturn, "Unexpected RETURN"),
    (Fault::DataExhausted, "DATA exhausted"),
    (Fault::ImproperArgument, "Improper argument"),
    (Fault::Overflow, "Overflow"),
    (Fault::MemoryFull, "Memory full"),
    (Fault::NoSuchLine, "Line does not exist"),
    (Fault::Subscript, "Subscript out of range"),
    (Fault::Redimensioned, "Array already dimensioned"),
    (Fault::DivisionByZero, "Division by zero"),
    (Fault::TypeMismatch, "Type mismatch"),
    (Fault::StringTooLong, "String too long"),
    (Fault::UnexpectedResume, "Unexpected RESUME"),
    (Fault::DirectCommand, "Direct command found"),
    (Fault::LineTooLong, "Line too long"),
    (Fault::EndOfFile, "EOF met"),
    (Fault::FileType, "File type error"),
    (Fault::NextMissing, "NEXT missing"),
    (Fault::FileOpen, "File already open"),
    (Fault::UnknownCommand, "Unknown command"),
    (Fault::WendMissing, "WEND missing"),
    (Fault::UnexpectedWend, "Unexpected WEND"),
    (Fault::FileNotOpen, "File not open"),
    (Fault::Broken, "Stopped"),
];

impl Value for Fault {
    fn expr(self) -> Expr {
        let routine = generated(format!("fault_{self:?}"), move |a| {
            a.never_returns();
            a.ld(A, self as u8);
            a.jp(raise);
        });
        routine.expr()
    }
}

ram! {
    /// The line that `ON ERROR GOTO` named, or zero.
    pub static HANDLER: u16;
    pub static IS_HANDLING: bool;
    /// The last error, and the statement that raised it.
    pub static ERROR_NUMBER: u8;
    pub static ERROR_PLACE: Place;
}

/// Each message after its number. The last is for every other number.
fn messages(a: &mut Asm) {
    for (fault, text) in MESSAGES {
        a.db(fault as u8);
        a.bytes(format!("{text}\0"));
    }
    a.bytes("\0Unknown error\0");
}

/// Raises error A.
pub fn raise(a: &mut Asm) {
    a.takes(A).never_returns();
    a.ld([ERROR_NUMBER], A);
    a.ld(C, A);
    a.ld(HL, [STATEMENT]);
    a.ld([ERROR_PLACE + Place::TEXT], HL);
    a.ld(HL, [LINE]);
    a.ld([ERROR_PLACE + Place::LINE], HL);
    a.ld(A, [IS_HANDLING]);
    a.or(A);
    a.when(Zero, |a| {
        a.ld(HL, [HANDLER]);
        a.test_pair(HL);
        a.ld([IS_HANDLING], A);
        a.jp_if(NotZero, run_line);
    });
    a.ld(HL, messages);
    a.repeat(|a, search| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.cp(C);
        a.jump_if(Zero, search.done);
        a.or(A);
        a.jump_if(Zero, search.done);
        a.repeat_until(Zero, |a| {
            a.ld(A, [HL]);
            a.inc(HL);
            a.or(A);
        });
    });
    a.fall_into(stop_saying);
}

/// Ends the program with the message at HL, and says in which line.
pub fn stop_saying(a: &mut Asm) {
    a.takes(HL).never_returns();
    a.call(fresh_line);
    a.call(print);
    a.ld(HL, [LINE]);
    a.call(line_number);
    a.when(NotZero, |a| {
        a.say(" in ");
        a.call(print_decimal);
    });
    a.jp(ready);
}

/// The number of the line at HL, or Z and zero for a typed command.
pub fn line_number(a: &mut Asm) {
    a.takes(HL).returns(HL | Zero).clobbers(A);
    a.test_pair(HL);
    a.ret_if(Zero);
    a.inc(HL);
    a.inc(HL);
    a.load_pair(HL, [HL]);
    a.ret();
}

ram! {
    /// The keyword being obeyed: [`FUNCTION`] or zero, then its token.
    pub static KEYWORD: u16;
}

/// Stops at the keyword whose token is A.
pub fn lacks_token(a: &mut Asm) {
    a.takes(A).never_returns();
    a.ld(H, A);
    a.ld(L, 0);
    a.ld([KEYWORD], HL);
    a.fall_into(lacks_keyword);
}

pub fn lacks_keyword(a: &mut Asm) {
    fn introduction(a: &mut Asm) {
        a.bytes("BASIC keyword \0");
    }
    a.never_returns();
    a.ld(IY, spellings);
    a.repeat_until(Zero, |a| {
        a.copy_pair(BC, IY);
        a.ld(A, [BC]);
        a.or(A);
        a.jp_if(Zero, Fault::Syntax);
        a.call(skip_name);
        take(a, E);
        take(a, D);
        a.ld(HL, [KEYWORD]);
        a.call(compare);
    });
    a.ld(HL, introduction);
    a.ld(DE, LACKING);
    a.call(text::copy);
    a.repeat_until(Carry, |a| {
        a.ld(A, [BC]);
        a.and(0x7F);
        a.ld([DE], A);
        a.inc(DE);
        a.ld(A, [BC]);
        a.inc(BC);
        a.add(A, A);
    });
    a.xor(A);
    a.ld([DE], A);
    a.fall_into(stop_for_lack);
}

/// A routine that stops at a form of a keyword that we lack.
pub fn lacks(what: &'static str) -> Item {
    generated(format!("lacks_{what}"), move |a| {
        let name = a.label("name");
        a.never_returns();
        a.ld(HL, name);
        a.ld(DE, LACKING);
        a.call(text::copy);
        a.jp(stop_for_lack);
        a.place(name);
        a.bytes(format!("BASIC {what}\0"));
    })
}

/// The program may have hidden the text, so the screen starts afresh.
fn stop_for_lack(a: &mut Asm) {
    a.never_returns();
    a.call(SCR_INITIALISE);
    a.call(TXT_INITIALISE);
    a.call(report_lack);
    a.jp(ready);
}
