//! Every keyword of Locomotive BASIC, with its token and the routine that we have for it, if any.

use super::arrays::dim;
use super::fault::lacks_keyword;
use super::functions::*;
use super::number::maths::*;
use super::number::real::to_real;
use super::prelude::*;
use super::statements::*;
use super::strings::*;
use super::variables::{assign, defint, defreal, defstr};

/// The tokens that are not keywords.
pub mod marks {
    pub const COLON: u8 = 0x01;
    /// Variables ending in `%`, `$` and `!`, and with no suffix. Two spare bytes and the name
    /// follow.
    pub const INTEGER_NAME: u8 = 0x02;
    pub const STRING_NAME: u8 = 0x03;
    pub const REAL_NAME: u8 = 0x04;
    pub const PLAIN_NAME: u8 = 0x0D;
    /// The numbers 0 to 10 are tokens; the others follow one.
    pub const DIGIT_0: u8 = 0x0E;
    pub const BYTE: u8 = 0x19;
    pub const WORD: u8 = 0x1A;
    pub const LINE_ADDRESS: u8 = 0x1D;
    pub const LINE_NUMBER: u8 = 0x1E;
    pub const REAL_NUMBER: u8 = 0x1F;
    /// A spare byte and a command's name follow.
    pub const BAR: u8 = b'|';
    pub const FIRST_STATEMENT: u8 = 0x80;
    /// A function's number follows.
    pub const FUNCTION: u8 = 0xFF;
}

type Keyword = (&'static str, Option<&'static dyn Routine>);

pub const STATEMENTS: [Keyword; 98] = [
    ("AFTER", Some(&after)),
    ("AUTO", None),
    ("BORDER", Some(&border)),
    ("CALL", Some(&call_code)),
    ("CAT", Some(&cat)),
    ("CHAIN", None),
    ("CLEAR", Some(&clear)),
    ("CLG", Some(&clg)),
    ("CLOSEIN", Some(&closein)),
    ("CLOSEOUT", Some(&close_output)),
    ("CLS", Some(&cls)),
    ("CONT", None),
    ("DATA", Some(&data)),
    ("DEF", None),
    ("DEFINT", Some(&defint)),
    ("DEFREAL", Some(&defreal)),
    ("DEFSTR", Some(&defstr)),
    ("DEG", Some(&deg)),
    ("DELETE", None),
    ("DIM", Some(&dim)),
    ("DRAW", Some(&draw)),
    ("DRAWR", Some(&drawr)),
    ("EDIT", None),
    ("ELSE", Some(&else_)),
    ("END", Some(&end)),
    ("ENT", Some(&ent)),
    ("ENV", Some(&env)),
    ("ERASE", None),
    ("ERROR", Some(&error)),
    ("EVERY", Some(&every)),
    ("FOR", Some(&for_)),
    ("GOSUB", Some(&gosub)),
    ("GOTO", Some(&goto)),
    ("IF", Some(&if_)),
    ("INK", Some(&ink)),
    ("INPUT", Some(&input)),
    ("KEY", Some(&key)),
    ("LET", Some(&assign)),
    ("LINE", Some(&line_input)),
    ("LIST", None),
    ("LOAD", Some(&load)),
    ("LOCATE", Some(&locate)),
    ("MEMORY", Some(&memory)),
    ("MERGE", None),
    ("MID$", None),
    ("MODE", Some(&mode)),
    ("MOVE", Some(&move_)),
    ("MOVER", Some(&mover)),
    ("NEXT", Some(&next)),
    ("NEW", Some(&new)),
    ("ON", Some(&on)),
    ("ON BREAK", Some(&on_break)),
    ("ON ERROR GOTO 0", Some(&on_error_off)),
    ("ON SQ", None),
    ("OPENIN", Some(&openin)),
    ("OPENOUT", Some(&openout)),
    ("ORIGIN", Some(&origin)),
    ("OUT", Some(&out)),
    ("PAPER", Some(&paper)),
    ("PEN", Some(&pen)),
    ("PLOT", Some(&plot)),
    ("PLOTR", Some(&plotr)),
    ("POKE", Some(&poke)),
    ("PRINT", Some(&print_items)),
    ("'", Some(&rem)),
    ("RAD", Some(&rad)),
    ("RANDOMIZE", Some(&randomize)),
    ("READ", Some(&read)),
    ("RELEASE", Some(&release)),
    ("REM", Some(&rem)),
    ("RENUM", None),
    ("RESTORE", Some(&restore)),
    ("RESUME", Some(&resume)),
    ("RETURN", Some(&return_)),
    ("RUN", Some(&run_program)),
    ("SAVE", Some(&save)),
    ("SOUND", Some(&sound)),
    ("SPEED", Some(&speed)),
    ("STOP", Some(&stop)),
    ("SYMBOL", Some(&symbol)),
    ("TAG", Some(&tag)),
    ("TAGOFF", Some(&tagoff)),
    ("TROFF", None),
    ("TRON", None),
    ("WAIT", Some(&wait)),
    ("WEND", Some(&wend)),
    ("WHILE", Some(&while_)),
    ("WIDTH", None),
    ("WINDOW", Some(&window)),
    ("WRITE", None),
    ("ZONE", Some(&zone)),
    ("DI", Some(&di)),
    ("EI", Some(&ei)),
    ("FILL", None),
    ("GRAPHICS", None),
    ("MASK", None),
    ("FRAME", Some(&frame)),
    ("CURSOR", None),
];

/// The tokens after the statements, of which two and the first are unused.
const OTHERS: [&str; 29] = [
    "", "ERL", "FN", "SPC", "STEP", "SWAP", "", "", "TAB", "THEN", "TO", "USING", ">", "=", ">=",
    "<", "<>", "<=", "+", "-", "*", "/", "^", "\\", "AND", "MOD", "OR", "XOR", "NOT",
];
const OTHERS_LACKING: [&str; 2] = ["FN", "USING"];
const OTHER_SPELLINGS: [(&str, &str); 3] = [("?", "PRINT"), ("=>", ">="), ("=<", "<=")];

/// Functions of one argument, which is evaluated for them. They count from 0.
const UNARY: [Keyword; 30] = [
    ("ABS", Some(&abs)),
    ("ASC", Some(&asc)),
    ("ATN", None),
    ("CHR$", Some(&chr_string)),
    ("CINT", Some(&cint)),
    ("COS", Some(&cos)),
    ("CREAL", Some(&to_real)),
    ("EXP", None),
    ("FIX", Some(&fix)),
    ("FRE", Some(&fre)),
    ("INKEY", Some(&inkey)),
    ("INP", Some(&inp)),
    ("INT", Some(&int)),
    ("JOY", Some(&joy)),
    ("LEN", Some(&len)),
    ("LOG", None),
    ("LOG10", None),
    ("LOWER$", Some(&lower_string)),
    ("PEEK", Some(&peek_byte)),
    ("REMAIN", Some(&remain)),
    ("SGN", Some(&sgn)),
    ("SIN", Some(&sin)),
    ("SPACE$", Some(&space_string)),
    ("SQ", Some(&sq)),
    ("SQR", Some(&sqr)),
    ("STR$", Some(&str_string)),
    ("TAN", None),
    ("UNT", Some(&unt)),
    ("UPPER$", Some(&upper_string)),
    ("VAL", Some(&val)),
];

/// Functions that read their own arguments, if they have any.
pub const FIRST_BARE: u8 = 0x40;
const BARE: [Keyword; 10] = [
    ("EOF", Some(&eof)),
    ("ERR", Some(&err)),
    ("HIMEM", Some(&himem)),
    ("INKEY$", Some(&inkey_string)),
    ("PI", Some(&pi)),
    ("RND", Some(&rnd)),
    ("TIME", Some(&time)),
    ("XPOS", Some(&xpos)),
    ("YPOS", Some(&ypos)),
    ("DERR", None),
];
const FIRST_COMPLEX: u8 = 0x71;
const COMPLEX: [Keyword; 15] = [
    ("BIN$", Some(&bin_string)),
    ("DEC$", None),
    ("HEX$", Some(&hex_string)),
    ("INSTR", Some(&instr)),
    ("LEFT$", Some(&left_string)),
    ("MAX", Some(&max)),
    ("MIN", Some(&min)),
    ("POS", Some(&pos)),
    ("RIGHT$", Some(&right_string)),
    ("ROUND", None),
    ("STRING$", Some(&repeat_string)),
    ("TEST", Some(&test)),
    ("TESTR", Some(&testr)),
    ("COPYCHR$", None),
    ("VPOS", Some(&vpos)),
];

fn tokens() -> impl Iterator<Item = (&'static str, u8)> {
    let names = STATEMENTS.into_iter().map(|(name, _)| name).chain(OTHERS);
    names.zip(FIRST_STATEMENT..FUNCTION).filter(|(name, _)| !name.is_empty())
}

fn functions() -> impl Iterator<Item = (Keyword, u8)> {
    let bare = BARE.into_iter().zip(FIRST_BARE..);
    UNARY.into_iter().zip(0..).chain(bare).chain(COMPLEX.into_iter().zip(FIRST_COMPLEX..))
}

/// The token of a keyword or an operator.
#[track_caller]
pub fn token(name: &str) -> u8 {
    tokens().find(|&(known, _)| known == name).expect("no such keyword").1
}

/// Each keyword of Locomotive BASIC, and whether the free firmware has it.
pub fn keywords() -> Vec<(&'static str, bool)> {
    let with_routines = STATEMENTS.into_iter().chain(functions().map(|(keyword, _)| keyword));
    // `MID$` is a function, with a statement's token.
    let with_routines =
        with_routines.map(|(name, routine)| (name, routine.is_some() || name == "MID$"));
    let others = OTHERS.into_iter().map(|name| (name, !OTHERS_LACKING.contains(&name)));
    let mut all: Vec<_> = with_routines
        .chain(others)
        .filter(|(name, _)| name.starts_with(char::is_alphabetic))
        .collect();
    all.sort_unstable();
    all
}

/// Each name, then [`FUNCTION`] or zero, then its token. A name comes before any that begins it.
pub fn spellings(a: &mut Asm) {
    let others = OTHER_SPELLINGS.map(|(spelling, name)| (spelling, token(name)));
    let mut all: Vec<_> = tokens().chain(others).map(|(name, token)| (name, [0, token])).collect();
    all.extend(functions().map(|((name, _), number)| (name, [FUNCTION, number])));
    all.sort_by_key(|(name, _)| (!name.starts_with(char::is_alphabetic), usize::MAX - name.len()));
    for (name, tokens) in all {
        a.bytes(command_name(name));
        a.bytes(tokens);
    }
    a.db(0);
}

pub fn statement_routines(a: &mut Asm) {
    a.pointers(PARSER, &STATEMENTS.map(|(_, routine)| routine.unwrap_or(&lacks_keyword)));
}

/// A routine for each of the 128 numbers that a function can have.
pub fn function_routines(a: &mut Asm) {
    let mut routines: [&dyn Routine; 128] = [&lacks_keyword; 128];
    for ((_, routine), number) in functions() {
        routines[usize::from(number)] = routine.unwrap_or(&lacks_keyword);
    }
    a.pointers(PARSER, &routines);
}
