//! Screen bytes shown half-updated.

use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig, Tearing};

use crate::bat::{self, BAT, LOAD};

#[test]
fn a_sprite_redrawn_before_the_beam_comes_is_whole() -> Result {
    let mut rig = bat::running(150);
    rig.hold(Key::Right).tearing(10)?.expect_none()
}

#[test]
fn a_sprite_that_is_erased_as_the_beam_passes_flickers() -> Result {
    let tearing = bat::running(200).tearing(5)?;
    assert_eq!(tearing.torn_bytes(), 4 * 8);
    let error = tearing.expect_none().unwrap_err().to_string();
    assert!(
        error.contains("frame 2 showed &C3C0 between two of its values, written by &40"),
        "{error}"
    );
    assert!(error.contains(" draw+"), "{error}");
    Ok(())
}

#[test]
fn so_does_one_that_moves_clear_of_where_it_was() -> Result {
    let error = bat::running(200).hold(Key::Right).tearing(5)?.expect_none().unwrap_err();
    assert!(error.to_string().contains("old, beside a new byte"), "{error}");
    Ok(())
}

/// Recolours the bat once a frame, with one write to each byte, faster than the beam.
fn recolour(a: &mut Asm) {
    a.never_returns();
    a.ld(IXL, 0);
    a.forever(|a| {
        a.call(bat::wait_vsync);
        a.call(bat::waste);
        a.inc(IXL);
        a.ld(A, IXL);
        a.call(bat::draw);
    });
}

#[test]
fn drawing_that_overtakes_the_beam_tears_exactly_when_the_picture_shows_it() -> Result {
    let start = Rig::load(&assemble(recolour)?);
    let mut torn_loads = Vec::new();
    for load in 160..180 {
        let mut rig = start.clone();
        rig.write_word(LOAD, load)?;
        rig.run_frames(2)?;
        let torn = rig.tearing(1)?.torn_bytes();

        let bat = rig.picture().crop(64, 36 + 96, 8, 8);
        let looks_torn = (1..8).any(|y| bat.crop(0, y, 8, 1) != bat.crop(0, 0, 8, 1));
        assert_eq!(torn, usize::from(looks_torn), "with a load of {load}");
        torn_loads.extend(looks_torn.then_some(load));
    }
    assert!(torn_loads.len() >= 4, "{torn_loads:?}");
    Ok(())
}

#[test]
fn drawing_on_a_hidden_page_never_tears() -> Result {
    let mut rig = bat::running(200);
    let mut snapshot = rig.cpc().snapshot();
    snapshot.crtc.registers[12] = 0x20;
    rig.cpc_mut().load_snapshot(&snapshot);
    rig.run_frames(2)?;
    rig.tearing(5)?.expect_none()?;
    rig.run_to(bat::wait_vsync)?;
    assert_eq!(rig.byte(BAT)?, 0xFF);
    Ok(())
}

#[test]
fn a_program_that_never_waits_is_judged_however_short_the_watch() -> Result {
    fn flat_out(a: &mut Asm) {
        a.never_returns();
        a.forever(|a| a.call(bat::update));
    }
    let mut rig = Rig::load(&assemble(flat_out)?);
    rig.write_word(LOAD, 2)?;
    let tearing = rig.watch(Tearing::new(&rig), |rig| rig.press(Key::Right))?;
    assert!(tearing.expect_none().is_err());
    Ok(())
}

#[test]
fn the_way_to_the_idle_routine_is_watched_too() -> Result {
    let mut rig = bat::running(200);
    rig.set_idle(bat::wait_vsync)?;
    rig.run_to(bat::update)?;
    assert_eq!(rig.tearing(0)?.torn_bytes(), 8);
    Ok(())
}
