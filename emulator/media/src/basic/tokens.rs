//! How Locomotive BASIC 1.0 and 1.1 store a line. The free firmware is built from these tables too.
//!
//! A line is its length and its number, each a word, then tokens, then a zero. A length of zero
//! ends the program.

/// Between two statements. One also goes before `ELSE` and `'`.
pub const COLON: u8 = 0x01;
/// A variable whose name ends in `%`. Two spare bytes follow, then the name, with bit 7 set in its
/// last letter.
pub const INTEGER_NAME: u8 = 0x02;
/// Likewise for `$`.
pub const STRING_NAME: u8 = 0x03;
/// Likewise for `!`.
pub const REAL_NAME: u8 = 0x04;
/// Likewise with no suffix. Once it has run, the two tokens before this one may stand for it.
pub const PLAIN_NAME: u8 = 0x0D;
/// The number 0. The next ten tokens are 1 to 10.
pub const DIGIT_0: u8 = 0x0E;
/// A byte follows.
pub const BYTE: u8 = 0x19;
/// A word follows, which was written in decimal.
pub const WORD: u8 = 0x1A;
/// Likewise, in binary.
pub const BINARY_WORD: u8 = 0x1B;
/// Likewise, in hexadecimal.
pub const HEX_WORD: u8 = 0x1C;
/// A [`LINE_NUMBER`] that has been looked up: the address of the byte before that line follows.
pub const LINE_ADDRESS: u8 = 0x1D;
/// A line's number follows.
pub const LINE_NUMBER: u8 = 0x1E;
/// A real follows: a 32-bit fraction whose leading one gives its place to the sign, then the
/// exponent plus 128.
pub const REAL_NUMBER: u8 = 0x1F;
/// A spare byte and a command's name follow.
pub const BAR: u8 = b'|';
/// The token of the first of the [`KEYWORDS`].
pub const FIRST_KEYWORD: u8 = 0x80;
/// A function's number follows.
pub const FUNCTION: u8 = 0xFF;

/// The statements, other words and operators, in the order of their tokens. Three are unused.
#[rustfmt::skip]
pub const KEYWORDS: [&str; 127] = [
    "AFTER", "AUTO", "BORDER", "CALL", "CAT", "CHAIN", "CLEAR", "CLG",
    "CLOSEIN", "CLOSEOUT", "CLS", "CONT", "DATA", "DEF", "DEFINT", "DEFREAL",
    "DEFSTR", "DEG", "DELETE", "DIM", "DRAW", "DRAWR", "EDIT", "ELSE",
    "END", "ENT", "ENV", "ERASE", "ERROR", "EVERY", "FOR", "GOSUB",
    "GOTO", "IF", "INK", "INPUT", "KEY", "LET", "LINE", "LIST",
    "LOAD", "LOCATE", "MEMORY", "MERGE", "MID$", "MODE", "MOVE", "MOVER",
    "NEXT", "NEW", "ON", "ON BREAK", "ON ERROR GOTO 0", "ON SQ", "OPENIN", "OPENOUT",
    "ORIGIN", "OUT", "PAPER", "PEN", "PLOT", "PLOTR", "POKE", "PRINT",
    "'", "RAD", "RANDOMIZE", "READ", "RELEASE", "REM", "RENUM", "RESTORE",
    "RESUME", "RETURN", "RUN", "SAVE", "SOUND", "SPEED", "STOP", "SYMBOL",
    "TAG", "TAGOFF", "TROFF", "TRON", "WAIT", "WEND", "WHILE", "WIDTH",
    "WINDOW", "WRITE", "ZONE", "DI", "EI", "FILL", "GRAPHICS", "MASK",
    "FRAME", "CURSOR", "", "ERL", "FN", "SPC", "STEP", "SWAP",
    "", "", "TAB", "THEN", "TO", "USING", ">", "=",
    ">=", "<", "<>", "<=", "+", "-", "*", "/",
    "^", "\\", "AND", "MOD", "OR", "XOR", "NOT",
];

/// The functions, in three runs, each with the number of its first: those of one argument, those
/// that need none, and the rest.
#[rustfmt::skip]
pub const FUNCTIONS: [(u8, &[&str]); 3] = [
    (0x00, &[
        "ABS", "ASC", "ATN", "CHR$", "CINT", "COS", "CREAL", "EXP", "FIX", "FRE",
        "INKEY", "INP", "INT", "JOY", "LEN", "LOG", "LOG10", "LOWER$", "PEEK", "REMAIN",
        "SGN", "SIN", "SPACE$", "SQ", "SQR", "STR$", "TAN", "UNT", "UPPER$", "VAL",
    ]),
    (0x40, &["EOF", "ERR", "HIMEM", "INKEY$", "PI", "RND", "TIME", "XPOS", "YPOS", "DERR"]),
    (0x71, &[
        "BIN$", "DEC$", "HEX$", "INSTR", "LEFT$", "MAX", "MIN", "POS",
        "RIGHT$", "ROUND", "STRING$", "TEST", "TESTR", "COPYCHR$", "VPOS",
    ]),
];

/// Each keyword and operator, with its token.
pub fn keywords() -> impl Iterator<Item = (&'static str, u8)> {
    KEYWORDS.into_iter().zip(FIRST_KEYWORD..FUNCTION).filter(|(name, _)| !name.is_empty())
}

/// Each function, with its number.
pub fn functions() -> impl Iterator<Item = (&'static str, u8)> {
    FUNCTIONS.into_iter().flat_map(|(first, names)| names.iter().copied().zip(first..))
}

/// The token of a keyword or an operator.
///
/// # Panics
///
/// If there is none of that name.
#[track_caller]
pub fn token(name: &str) -> u8 {
    keywords().find(|&(known, _)| known == name).expect("no such keyword").1
}
