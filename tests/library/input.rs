//! Controls, and the keys that are bound to them.

use cpc464_asm::cpc::controls::{
    self, Controls, FIRE, HELD, KEY_PRESSED, LEFT, NO_KEY, PRESSED, UP,
};
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

fn rig(controls: Controls) -> Result<Rig> {
    let linker = Linker::new().with(controls).also(controls::take).also(controls::bind);
    Ok(Rig::load(&linker.link(controls::scan)?))
}

/// Scans with just these keys down, and gives the controls that are held.
fn held_by(rig: &mut Rig, keys: &[Key]) -> Result<u8> {
    rig.cpc_mut().release_keys();
    keys.iter().for_each(|&key| _ = rig.hold(key));
    rig.call(controls::scan).run()?;
    rig.byte(HELD)
}

#[test]
fn keys_and_the_joystick_work_the_same_controls() -> Result {
    let mut rig = rig(Controls::default().with_fixed(Key::Esc, 7))?;
    assert_eq!(held_by(&mut rig, &[Key::Left, Key::Space])?, 1 << LEFT | 1 << FIRE);
    assert_eq!(held_by(&mut rig, &[])?, 0);
    assert_eq!(held_by(&mut rig, &[Key::JoyLeft, Key::Fire1])?, 1 << LEFT | 1 << FIRE);
    assert_eq!(held_by(&mut rig, &[Key::Esc, Key::Z])?, 0x80);
    Ok(())
}

#[test]
fn a_press_is_kept_until_it_is_taken_and_no_longer() -> Result {
    let mut rig = rig(Controls::default())?;
    held_by(&mut rig, &[Key::Up])?;
    held_by(&mut rig, &[])?;
    for expected in [(1 << UP, Key::Up.number()), (0, NO_KEY)] {
        rig.call(controls::take).run()?;
        assert_eq!((rig.byte(PRESSED)?, rig.byte(KEY_PRESSED)?), expected);
    }
    Ok(())
}

#[test]
fn binding_a_key_that_is_in_use_swaps_the_two() -> Result {
    let mut rig = rig(Controls::default())?;
    rig.call(controls::bind).a(UP).c(Key::Q.number()).run()?;
    rig.call(controls::bind).a(FIRE).c(Key::Q.number()).run()?;
    for (key, held) in [(Key::Q, 1 << FIRE), (Key::Space, 1 << UP), (Key::Up, 0)] {
        assert_eq!(held_by(&mut rig, &[key])?, held, "{key}");
    }
    Ok(())
}
