//! The spellings of the keywords, and the routine behind each.

use super::data::{arrays, functions::def, memory::memory, variables};
use super::functions::*;
use super::prelude::*;
use super::statements::*;
use super::{events, fault, prompt, run};

/// The group of the spellings that begin with no letter, which follows that of Z.
pub const SYMBOLS: u8 = b'Z' + 1;
pub const STATEMENT_COUNT: usize = 98;

/// Other ways to type a keyword. A space stands for any number of them, or none.
const OTHER_SPELLINGS: [(&str, &str); 8] = [
    ("GO TO", "GOTO"),
    ("GO SUB", "GOSUB"),
    ("?", "PRINT"),
    ("> =", ">="),
    ("= >", ">="),
    ("< =", "<="),
    ("= <", "<="),
    ("< >", "<>"),
];

/// A group for each first letter: its length, then for each keyword the rest of its name and its
/// token, or its number if it is a function. A name comes before any that begins it, and before its
/// other spellings.
pub fn spellings(a: &mut Asm) {
    let others = OTHER_SPELLINGS.map(|(spelling, name)| (spelling, token(name)));
    let mut all: Vec<_> = keywords().chain(functions()).chain(others).collect();
    all.sort_by_key(|(name, _)| std::cmp::Reverse(name.replace(' ', "").len()));
    for letter in b'A'..=SYMBOLS {
        let mut group = Vec::new();
        for (name, token) in &all {
            let rest = match name.as_bytes() {
                [first, rest @ ..] if *first == letter => rest,
                all @ [first, ..] if letter == SYMBOLS && !first.is_ascii_alphabetic() => all,
                _ => continue,
            };
            group.extend(command_name(rest));
            group.push(*token);
        }
        a.db(group.len() + 1);
        a.bytes(group);
    }
}

pub fn statement_routines(a: &mut Asm) {
    for name in &KEYWORDS[..STATEMENT_COUNT] {
        a.dw(statement(name));
    }
}

pub fn function_routines(a: &mut Asm) {
    for (name, _) in functions() {
        a.dw(PARSER.pointer(function(name).item()));
    }
}

fn statement(name: &str) -> Expr {
    let routine: &dyn Routine = match name {
        // These need nothing but the firmware's entry.
        "DI" => return addr(KL_EVENT_DISABLE),
        "EI" => return addr(KL_EVENT_ENABLE),
        "FRAME" => return addr(MC_WAIT_FLYBACK),
        "AFTER" => &events::after,
        "AUTO" => &prompt::auto,
        "BORDER" => &border,
        "CALL" => &call_code,
        "CAT" => &cat,
        "CHAIN" => &chain,
        "CLEAR" => &run::clear,
        "CLG" => &clg,
        "CLOSEIN" => &closein,
        "CLOSEOUT" => &close_output,
        "CLS" => &cls,
        "CONT" => &run::cont,
        "CURSOR" => &cursor,
        "DATA" => &data,
        "DEF" => &def,
        "DEFINT" => &variables::defint,
        "DEFREAL" => &variables::defreal,
        "DEFSTR" => &variables::defstr,
        "DEG" => &deg,
        "DELETE" => &delete,
        "DIM" => &arrays::dim,
        "DRAW" => &draw,
        "DRAWR" => &drawr,
        "EDIT" => &prompt::edit,
        "ELSE" => &else_,
        "END" => &run::end,
        "ENT" => &ent,
        "ENV" => &env,
        "ERASE" => &arrays::erase,
        "ERROR" => &fault::error,
        "EVERY" => &events::every,
        "FILL" => &fill,
        "FOR" => &for_,
        "GOSUB" => &gosub,
        "GOTO" => &goto,
        "GRAPHICS" => &graphics,
        "IF" => &if_,
        "INK" => &ink,
        "INPUT" => &input,
        "KEY" => &key,
        "LET" => &variables::assign,
        "LINE" => &line_input,
        "LIST" => &list,
        "LOAD" => &load,
        "LOCATE" => &locate,
        "MASK" => &mask,
        "MEMORY" => &memory,
        "MERGE" => &merge,
        "MID$" => &replace_middle,
        "MODE" => &mode,
        "MOVE" => &move_,
        "MOVER" => &mover,
        "NEW" => &new,
        "NEXT" => &next,
        "ON" => &on,
        "ON BREAK" => &events::on_break,
        "ON ERROR GOTO 0" => &fault::on_error_off,
        "ON SQ" => &events::on_sq,
        "OPENIN" => &openin,
        "OPENOUT" => &openout,
        "ORIGIN" => &origin,
        "OUT" => &out,
        "PAPER" => &paper,
        "PEN" => &pen,
        "PLOT" => &plot,
        "PLOTR" => &plotr,
        "POKE" => &poke,
        "PRINT" => &print_items,
        "RAD" => &rad,
        "RANDOMIZE" => &randomize,
        "READ" => &read,
        "RELEASE" => &release,
        "REM" | "'" => &rem,
        "RENUM" => &renum,
        "RESTORE" => &restore,
        "RESUME" => &fault::resume,
        "RETURN" => &return_,
        "RUN" => &run_command,
        "SAVE" => &save,
        "SOUND" => &sound,
        "SPEED" => &speed,
        "STOP" => &run::stop,
        "SYMBOL" => &symbol,
        "TAG" => &tag,
        "TAGOFF" => &tagoff,
        "TROFF" => &run::troff,
        "TRON" => &run::tron,
        "WAIT" => &wait,
        "WEND" => &wend,
        "WHILE" => &while_,
        "WIDTH" => &width,
        "WINDOW" => &window,
        "WRITE" => &write,
        "ZONE" => &zone,
        _ => panic!("{name} has no routine"),
    };
    PARSER.pointer(routine.item())
}

fn function(name: &str) -> &'static dyn Routine {
    match name {
        "ABS" => &abs,
        "ASC" => &asc,
        "ATN" => &atn,
        "BIN$" => &bin_string,
        "CHR$" => &chr_string,
        "CINT" => &cint,
        "COPYCHR$" => &copychr_string,
        "COS" => &cos,
        "CREAL" => &to_real,
        "DEC$" => &dec_string,
        "DERR" => &derr,
        "EOF" => &eof,
        "ERR" => &err,
        "EXP" => &exp,
        "FIX" => &fix,
        "FRE" => &fre,
        "HEX$" => &hex_string,
        "HIMEM" => &himem,
        "INKEY" => &inkey,
        "INKEY$" => &inkey_string,
        "INP" => &inp,
        "INSTR" => &instr,
        "INT" => &int,
        "JOY" => &joy,
        "LEFT$" => &left_string,
        "LEN" => &len,
        "LOG" => &log,
        "LOG10" => &log10,
        "LOWER$" => &lower_string,
        "MAX" => &max,
        "MIN" => &min,
        "PEEK" => &peek_byte,
        "PI" => &pi,
        "POS" => &pos,
        "REMAIN" => &events::remain,
        "RIGHT$" => &right_string,
        "RND" => &rnd,
        "ROUND" => &round,
        "SGN" => &sgn,
        "SIN" => &sin,
        "SPACE$" => &space_string,
        "SQ" => &sq,
        "SQR" => &sqr,
        "STR$" => &str_string,
        "STRING$" => &repeat_string,
        "TAN" => &tan,
        "TEST" => &test,
        "TESTR" => &testr,
        "TIME" => &time,
        "UNT" => &unt,
        "UPPER$" => &upper_string,
        "VAL" => &val,
        "VPOS" => &vpos,
        "XPOS" => &xpos,
        "YPOS" => &ypos,
        _ => panic!("{name} has no routine"),
    }
}
