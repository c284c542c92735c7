//! The keyboard and joystick, as up to eight controls, whose keys can be changed.
//!
//! [`scan`], usually in the interrupt, keeps each press until the main loop calls [`take`], so none
//! is lost to a slow frame.

use super::keyboard;
use super::maths::scale;
use crate::Setting;
use crate::prelude::*;

/// The bit of [`HELD`] and [`PRESSED`] for up. The first four are also the numbers of directions.
pub const UP: u8 = 0;
/// Right.
pub const RIGHT: u8 = 1;
/// Down.
pub const DOWN: u8 = 2;
/// Left.
pub const LEFT: u8 = 3;
/// Fire. The three controls above it are the program's to name.
pub const FIRE: u8 = 4;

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

/// Which keys work which controls. By default the cursor keys and the space bar are bound, and
/// the joystick is fixed.
#[derive(Clone, Debug)]
pub struct Controls {
    bound: Vec<Key>,
    fixed: Vec<(Key, u8)>,
}

impl Setting for Controls {}

impl Default for Controls {
    fn default() -> Self {
        Self::new([Key::Up, Key::Right, Key::Down, Key::Left, Key::Space])
    }
}

impl Controls {
    /// The first key of each control, from [`UP`] on, which [`bind`] can change. The joystick
    /// works the directions and [`FIRE`] too.
    pub fn new(keys: impl IntoIterator<Item = Key>) -> Self {
        let joystick = [
            (Key::JoyUp, UP),
            (Key::JoyRight, RIGHT),
            (Key::JoyDown, DOWN),
            (Key::JoyLeft, LEFT),
            (Key::Fire1, FIRE),
            (Key::Fire2, FIRE),
        ];
        Self { bound: keys.into_iter().collect(), fixed: joystick.into() }
    }

    /// Makes `key` work `control` as well, unless it is bound to another.
    pub fn with_fixed(mut self, key: Key, control: u8) -> Self {
        self.fixed.push((key, control));
        self
    }
}

/// The [`Key::number`] that is bound to each control.
pub fn bindings(a: &mut Asm) {
    let keys = &a.setting::<Controls>().bound;
    if !(1..=8).contains(&keys.len()) {
        a.fail(format!("`Controls` binds 1 to 8 keys, not {}", keys.len()));
    }
    a.bytes(keys.iter().map(|key| key.number()).collect::<Vec<_>>());
}

/// The keys that work whatever the bindings, then a mask of each one's control.
fn fixed_keys(a: &mut Asm) {
    let fixed = &a.setting::<Controls>().fixed;
    fixed.iter().for_each(|(key, _)| a.db(key.number()));
    fixed.iter().for_each(|&(_, control)| a.db(1.expr() << control));
}

/// Binds key C to control A. A control that had that key gets this one's old key, so that each
/// keeps a key of its own.
pub fn bind(a: &mut Asm) {
    a.takes(A | C).clobbers(A | B | DE | HL);
    a.ld(DE, bindings);
    a.ld(L, A);
    a.ld(H, 0);
    a.add(HL, DE);
    a.times(B, bytes_in(bindings), |a| {
        a.ld(A, [DE]);
        a.cp(C);
        a.when(Zero, |a| {
            a.ld(A, [HL]);
            a.ld([DE], A);
        });
        a.inc(DE);
    });
    a.ld([HL], C);
    // The key went down as one control and will come up as another.
    a.xor(A);
    a.ld([HELD], A);
    a.ret();
}

/// In place: clears zero if any of `controls`, a mask, is down, and gives those in A.
#[track_caller]
pub fn held(a: &mut Asm, controls: u8) {
    a.ld(A, [HELD]);
    a.and(controls);
}

/// In place: clears zero if any of `controls`, a mask, has just been pressed, and gives those in A.
#[track_caller]
pub fn pressed(a: &mut Asm, controls: u8) {
    a.ld(A, [PRESSED]);
    a.and(controls);
}

/// Hands the presses that the interrupt has kept to this frame.
pub fn take(a: &mut Asm) {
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
pub fn scan(a: &mut Asm) {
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
    a.times(B, bytes_in(bindings), |a| {
        a.cp([HL]);
        a.ret_if(Zero);
        a.inc(HL);
        a.sla(C);
    });
    let fixed = a.setting::<Controls>().fixed.len();
    a.ld(HL, fixed_keys);
    a.ld(BC, fixed);
    a.bound(1..=fixed as u32);
    a.cpir();
    a.ret_if(NotZero);
    a.ld(C, fixed - 1);
    a.add(HL, BC);
    a.ld(C, [HL]);
    a.ret();
}
