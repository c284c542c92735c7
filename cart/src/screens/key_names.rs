//! What the keys are called.

use cpc464_asm::prelude::*;

use crate::engine::table::text_at;
use crate::engine::text;

/// The character on a key, or its name. The joystick's switches and Esc, whose meanings are fixed,
/// have none.
fn name(key: Key) -> String {
    use Key::*;
    match (key, key.legend()) {
        (Esc | JoyUp | JoyDown | JoyLeft | JoyRight | Fire1 | Fire2 | Fire3, _) => String::new(),
        (Control, _) => "Ctrl".into(),
        (CapsLock, _) => "Caps".into(),
        (FDot, _) => "F.".into(),
        (Space, _) | (_, None) => key.name().into(),
        (_, Some((character, _))) => character.to_uppercase().collect(),
    }
}

fn names(a: &mut Asm) {
    a.bytes(Key::ALL.map(|key| text::encode(&name(key))).concat());
}

/// Returns in HL the name of key A.
pub(crate) fn of_key(a: &mut Asm) {
    a.takes(A).returns(HL).clobbers(A);
    a.ld(HL, names);
    a.jp(text_at);
}
