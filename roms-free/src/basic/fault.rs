//! Errors: raising them, trapping them and reporting them.

use super::prelude::*;
use super::program::line_number_at;
use super::prompt::{edit_program_line, fresh_line, ready};
use super::run::{STATEMENT, run_from};
use super::text::scan::skip_statement;

macro_rules! faults {
    ($($name:ident $message:literal,)*) => {
        /// Locomotive BASIC's errors, in the order of their numbers. Each is also a routine to jump
        /// to.
        #[derive(Clone, Copy, Debug)]
        pub enum Fault { $($name,)* }
        const MESSAGES: &[&str] = &[$($message,)*];
    };
}

faults! {
    Unknown "Unknown error",
    UnexpectedNext "Unexpected NEXT",
    Syntax "Syntax error",
    UnexpectedReturn "Unexpected RETURN",
    DataExhausted "DATA exhausted",
    ImproperArgument "Improper argument",
    Overflow "Overflow",
    MemoryFull "Memory full",
    NoSuchLine "Line does not exist",
    Subscript "Subscript out of range",
    Redimensioned "Array already dimensioned",
    DivisionByZero "Division by zero",
    InvalidDirect "Invalid direct command",
    TypeMismatch "Type mismatch",
    StringSpaceFull "String space full",
    StringTooLong "String too long",
    TooComplex "String expression too complex",
    CannotContinue "Cannot CONTinue",
    UnknownFunction "Unknown user function",
    ResumeMissing "RESUME missing",
    UnexpectedResume "Unexpected RESUME",
    DirectCommand "Direct command found",
    OperandMissing "Operand missing",
    LineTooLong "Line too long",
    EndOfFile "EOF met",
    FileType "File type error",
    NextMissing "NEXT missing",
    FileOpen "File already open",
    UnknownCommand "Unknown command",
    WendMissing "WEND missing",
    UnexpectedWend "Unexpected WEND",
    FileNotOpen "File not open",
    Broken "Broken",
    Break "Break",
}

/// What several messages share. Each is kept after them, and a control code stands for it.
const PHRASES: [&str; 12] = [
    "Unexpected ",
    " missing",
    " error",
    " command",
    "String ",
    "File ",
    "already ",
    "too long",
    "Unknown",
    "RESUME",
    " full",
    "not ",
];

impl Value for Fault {
    fn expr(self) -> Expr {
        let routine = generated(format!("fault_{self:?}"), move |a| {
            a.never_returns().unchecked("the error's number follows the call");
            a.call(raise_inline);
            a.db(self as u8);
        });
        routine.expr()
    }
}

ram! {
    /// The line that `ON ERROR GOTO` named, or zero.
    pub static HANDLER: u16;
    pub static IS_HANDLING: bool;
    /// The last error, its statement and the number of its line, and what the disc ROM said.
    pub static ERROR_NUMBER: u8;
    static ERROR_STATEMENT: u16;
    pub static ERROR_LINE: u16;
    pub static DISC_ERROR: u8;
}

fn messages(a: &mut Asm) {
    let shorten = |text: String, (phrase, code): (&str, u8)| {
        text.replace(phrase, &char::from(code).to_string())
    };
    for &message in MESSAGES {
        a.bytes(command_name(PHRASES.into_iter().zip(0..).fold(message.into(), shorten)));
    }
    PHRASES.into_iter().for_each(|phrase| a.bytes(command_name(phrase)));
}

fn print_message(a: &mut Asm) {
    a.takes(A).clobbers(A | B | HL);
    a.ld(HL, messages);
    a.ld(B, A);
    a.or(A);
    a.when(NotZero, |a| a.count_down(B, |a| a.call(super::text::scan::skip_name)));
    a.repeat_while(Zero, |a| {
        a.ld(A, [HL]);
        a.and(0x7F);
        a.cp(' ');
        a.when(Carry, |a| {
            a.add(A, MESSAGES.len());
            a.saving(HL, |a| a.call(print_message));
        })
        .otherwise(|a| a.call(TXT_OUTPUT));
        a.bit(7, [HL]);
        a.inc(HL);
    });
    a.ret();
}

fn raise_inline(a: &mut Asm) {
    a.never_returns().takes_inline_data().pop(HL);
    a.ld(A, [HL]);
    a.fall_into(raise);
}

/// Raises error A.
fn raise(a: &mut Asm) {
    a.takes(A).never_returns().ld(B, 0);
    a.fall_into(raise_from_disc);
}

/// Raises error A, with the disc ROM's error in B.
pub fn raise_from_disc(a: &mut Asm) {
    a.takes(A | B).never_returns().ld(SP, STACK);
    a.ld([ERROR_NUMBER], A);
    a.ld(A, B);
    a.ld([DISC_ERROR], A);
    a.ld(HL, [STATEMENT]);
    a.ld([ERROR_STATEMENT], HL);
    a.call(line_number_at);
    a.ld([ERROR_LINE], HL);
    a.jp_if(Zero, report);
    a.call(handler);
    a.when(NotZero, |a| {
        a.ld([IS_HANDLING], A);
        a.jp(run_from);
    });
    a.fall_into(report);
}

/// Ends the program at the last error. A line with a syntax error is offered for editing.
fn report(a: &mut Asm) {
    a.never_returns();
    a.set_byte(IS_HANDLING, false);
    a.ld(HL, [ERROR_STATEMENT]);
    a.ld([STATEMENT], HL);
    a.call(super::run::stop_at);
    // The disc ROM has said what is wrong.
    a.ld(A, [DISC_ERROR]);
    a.or(A);
    a.jp_if(NotZero, ready);
    a.ld(A, [ERROR_NUMBER]);
    a.cp(Fault::Break as u8);
    a.when(NoCarry, |a| a.ld(A, Fault::Unknown as u8));
    a.saving(AF, |a| a.call(say_where));
    a.cp(Fault::Syntax as u8);
    a.jp_if(NotZero, ready);
    a.ld(DE, [ERROR_LINE]);
    a.test_pair(DE);
    a.jp_if(Zero, ready);
    a.call(fresh_line);
    a.set_byte(ERROR_NUMBER, 0);
    a.jp(edit_program_line);
}

/// Prints message A, and the current statement's line if it has one.
pub fn say_where(a: &mut Asm) {
    parser(a).takes(A);
    a.saving(AF, |a| a.call(fresh_line));
    a.call(print_message);
    a.ld(HL, [STATEMENT]);
    a.fall_into(say_line_at);
}

/// Says which line has address HL, if any does.
pub fn say_line_at(a: &mut Asm) {
    parser(a).takes(HL).call(line_number_at);
    a.ret_if(Zero);
    a.say(" in ");
    a.jp(print_decimal);
}

/// Gives NZ, with A not zero and the handler in HL, if an error would be trapped.
fn handler(a: &mut Asm) {
    a.returns(A | HL | Zero).ld(HL, [HANDLER]);
    a.ld(A, [IS_HANDLING]);
    a.cp(1);
    a.sbc(A, A);
    a.and(H);
    a.ret();
}

/// Looks at how an entry for reals has ended. After an overflow or a division by zero the program
/// goes on with the largest number, unless it traps errors.
pub fn check_real(a: &mut Asm) {
    a.takes(Carry | Zero | Minus).clobbers(A | B | HL);
    a.ret_if(Carry);
    a.ld(B, Fault::DivisionByZero as u8);
    a.when(NotZero, |a| {
        a.jp_if(Minus, Fault::ImproperArgument);
        a.ld(B, Fault::Overflow as u8);
    });
    a.call(handler);
    a.ld(A, B);
    a.jp_if(NotZero, raise);
    a.call(print_message);
    a.jp(super::prompt::next_row);
}

pub fn error(a: &mut Asm) {
    a.never_returns().call(count);
    a.jp(raise);
}

/// In a handler, it gives up, and the error stops the program after all.
pub fn on_error_off(a: &mut Asm) {
    parser(a).ld(HL, 0);
    a.ld([HANDLER], HL);
    a.ld(A, [IS_HANDLING]);
    a.or(A);
    a.ret_if(Zero);
    a.jp(report);
}

pub fn resume(a: &mut Asm) {
    a.never_returns();
    a.ld(HL, IS_HANDLING);
    a.ld(A, [HL]);
    a.or(A);
    a.jp_if(Zero, Fault::UnexpectedResume);
    a.push(HL);
    a.ld(HL, [ERROR_STATEMENT]);
    a.call(peek);
    a.when(NoCarry, |a| {
        a.cp(token("NEXT"));
        a.when(Zero, |a| a.call(skip_statement)).otherwise(|a| a.call(super::program::find_line));
    });
    a.ex([SP], HL);
    a.ld([HL], false);
    a.pop(HL);
    a.jp(run_from);
}
