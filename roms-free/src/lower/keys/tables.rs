//! What the keys mean until a program says otherwise.

use crate::lower::prelude::*;

/// Values that a key can give other than characters.
pub const FIRST_TOKEN: u8 = 0x80;
pub const BREAK: u8 = 0xEF;
pub const CAPS_LOCK: u8 = 0xFD;
pub const SHIFT_LOCK: u8 = 0xFE;
pub const IGNORE: u8 = 0xFF;

const POUND: u8 = 0xA3;

/// What a key gives alone, with Shift and with Control.
fn meanings(key: Key) -> [u8; 3] {
    use Key::*;
    const PAD: [Key; 11] = [F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, FDot];
    if let Some(token) = PAD.iter().position(|&pad| pad == key) {
        return [FIRST_TOKEN + token as u8; 3];
    }
    if let Some((plain, shifted)) = key.legend() {
        let control = match plain {
            '@'..='^' | 'a'..='z' => plain as u8 & 0x1F,
            '0' => 0x1F,
            '2' => b'~',
            _ => IGNORE,
        };
        return [plain as u8, if shifted == '£' { POUND } else { shifted as u8 }, control];
    }
    let cursor = |code: u8| [code, code + 4, code + 8];
    let joystick = |code: u8| [code, code, IGNORE];
    match key {
        Up => cursor(0xF0),
        Down => cursor(0xF1),
        Left => cursor(0xF2),
        Right => cursor(0xF3),
        Enter => [FIRST_TOKEN + 11, FIRST_TOKEN + 11, FIRST_TOKEN + 12],
        Copy => [0xE0; 3],
        Clr => [0x10; 3],
        Return => [b'\r'; 3],
        Del => [DELETE; 3],
        Esc => [ESCAPE; 3],
        Tab => [b'\t', b'\t', 0xE1],
        CapsLock => [CAPS_LOCK, CAPS_LOCK, SHIFT_LOCK],
        JoyUp => joystick(0x0B),
        JoyDown => joystick(0x0A),
        JoyLeft => joystick(0x08),
        JoyRight => joystick(0x09),
        Fire1 => joystick(b'X'),
        Fire2 => joystick(b'Z'),
        _ => [IGNORE; 3],
    }
}

pub fn translations(a: &mut Asm) {
    for table in 0..3 {
        a.bytes(Key::ALL.map(|key| meanings(key)[table]));
    }
}

/// A bit for each key, as in the matrix.
pub fn repeating_keys(a: &mut Asm) {
    use Key::*;
    let repeats = |key: &&Key| {
        key.legend().is_some()
            || matches!(key, Up | Down | Left | Right | Copy | Clr | Del)
            || matches!(key, JoyUp | JoyDown | JoyLeft | JoyRight)
    };
    for line in Key::ALL.chunks(8) {
        a.db(line.iter().filter(repeats).map(|key| key.mask()).sum::<u8>());
    }
}

/// The numeric pad's expansions, and empty ones for the other tokens.
pub fn expansions(a: &mut Asm) {
    let pad = "0123456789.\r".chars().map(String::from).chain(["RUN\"\r".into()]);
    for text in pad.chain(std::iter::repeat(String::new())).take(super::TOKENS.into()) {
        a.db(text.len());
        a.bytes(text);
    }
}
