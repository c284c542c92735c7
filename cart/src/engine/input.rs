//! The keyboard and joystick, as eight controls.
//!
//! The interrupt scans the matrix and keeps each press until the main loop takes it, so none is
//! lost to a slow frame.

use cpc464_asm::cpc::keyboard;
use cpc464_asm::prelude::*;

use crate::engine::maths::scale;

/// The bit of [`HELD`] and [`PRESSED`] for up. The first four are also the numbers of directions.
pub const UP: u8 = 0;
/// Right.
pub const RIGHT: u8 = 1;
/// Down.
pub const DOWN: u8 = 2;
/// Left.
pub const LEFT: u8 = 3;
/// Choose in a menu; in play, open the pause menu.
pub const FIRE: u8 = 4;
/// Show the map.
pub const MAP: u8 = 5;
/// Pause.
pub const PAUSE: u8 = 6;
/// Leave a screen.
pub const BACK: u8 = 7;

/// The bits of the four directions.
pub const DIRECTIONS: u8 = 0x0F;
/// What [`KEY_PRESSED`] holds when no key has gone down.
pub const NO_KEY: u8 = 0xFF;

const KEYS_A_LINE: usize = Key::ALL.len() / Key::LINES;

ram! {
    /// The controls that are down.
    pub static HELD: u8;
    /// The controls that have gone down since the last frame.
    pub static PRESSED: u8;
    /// The number of a key that has gone down since the last frame, or [`NO_KEY`].
    pub static KEY_PRESSED: u8;
    /// The keys that were down at the last scan, as set bits.
    static MATRIX: [u8; Key::LINES] where same_page();
    /// Presses that the main loop has yet to take: controls, and a key's number plus one.
    static LATCH: [u8; 2];
}

/// The key for each control but [`BACK`], which the options screen may change.
pub fn bindings(a: &mut Asm) {
    let keys = [Key::Up, Key::Right, Key::Down, Key::Left, Key::Space, Key::M, Key::P];
    a.bytes(keys.map(Key::number));
}

/// The keys that work whatever the bindings, each with its control.
const FIXED: [(Key, u8); 8] = [
    (Key::JoyUp, UP),
    (Key::JoyRight, RIGHT),
    (Key::JoyDown, DOWN),
    (Key::JoyLeft, LEFT),
    (Key::Fire1, FIRE),
    (Key::Fire2, FIRE),
    (Key::Return, FIRE),
    (Key::Esc, BACK),
];

/// The keys of `FIXED`, then a mask of each one's control.
fn fixed_keys(a: &mut Asm) {
    a.bytes(FIXED.map(|(key, _)| key.number()));
    a.bytes(FIXED.map(|(_, control)| 1 << control));
}

/// In place: clears zero if any of `controls` has just been pressed, and gives those in A.
#[track_caller]
pub(crate) fn pressed(a: &mut Asm, controls: u8) {
    a.ld(A, [PRESSED]);
    a.and(controls);
}

/// Hands the presses that the interrupt has kept to this frame.
pub(crate) fn take(a: &mut Asm) {
    a.clobbers(A | DE | HL);
    a.ld(DE, 0);
    a.atomically(|a| {
        a.ld(HL, [LATCH]);
        a.ld([LATCH], DE);
    });
    a.ld(A, L);
    a.ld([PRESSED], A);
    a.ld(A, H);
    a.dec(A);
    a.ld([KEY_PRESSED], A);
    a.ret();
}

/// Reads the matrix, and notes each key that has changed.
pub(crate) fn scan(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(keyboard::scan);
    a.ld(HL, MATRIX);
    a.ld(DE, keyboard::KEYS);
    a.times(B, Key::LINES, |a| {
        a.ld(A, [DE]);
        a.cpl();
        a.cp([HL]);
        a.call_if(NotZero, note_line);
        a.inc(L);
        a.inc(E);
    });
    a.ret();
}

/// The line that is kept at HL now has the keys in A down.
fn note_line(a: &mut Asm) {
    a.takes(A | HL).clobbers(A);
    a.push(BC);
    a.push(DE);
    a.ld(D, A);
    a.xor([HL]);
    a.ld([HL], D);
    a.ld(E, A);
    a.ld(A, L);
    a.sub(low(MATRIX));
    scale(a, KEYS_A_LINE);
    a.ld(B, A);
    a.repeat_until(Zero, |a| {
        a.bound(1..=KEYS_A_LINE as u32);
        a.srl(E);
        a.call_if(Carry, note_key);
        a.srl(D);
        a.inc(B);
        a.ld(A, E);
        a.or(A);
    });
    a.pop(DE);
    a.pop(BC);
    a.ret();
}

/// Key B has gone down if bit 0 of D is set, and otherwise up.
fn note_key(a: &mut Asm) {
    a.takes(B | D).clobbers(A);
    a.push(BC);
    a.push(HL);
    a.ld(A, B);
    a.call(control_of);
    a.ld(HL, HELD);
    a.bit(0, D);
    a.when(Zero, |a| {
        a.ld(A, C);
        a.cpl();
        a.and([HL]);
        a.ld([HL], A);
    })
    .otherwise(|a| {
        a.inc(A);
        a.ld([LATCH + 1], A);
        a.ld(A, C);
        a.or([HL]);
        a.ld([HL], A);
        a.ld(A, [LATCH]);
        a.or(C);
        a.ld([LATCH], A);
    });
    a.pop(HL);
    a.pop(BC);
    a.ret();
}

/// Gives in C the mask of key A's control, or 0. A binding overrides a fixed meaning.
fn control_of(a: &mut Asm) {
    a.takes(A).returns(C).clobbers(B | HL);
    a.ld(HL, bindings);
    a.ld(C, 1);
    a.times(B, BACK, |a| {
        a.cp([HL]);
        a.ret_if(Zero);
        a.inc(HL);
        a.sla(C);
    });
    a.ld(HL, fixed_keys);
    a.ld(BC, FIXED.len());
    a.bound(1..=FIXED.len() as u32);
    a.cpir();
    a.ret_if(NotZero);
    a.ld(C, FIXED.len() - 1);
    a.add(HL, BC);
    a.ld(C, [HL]);
    a.ret();
}
