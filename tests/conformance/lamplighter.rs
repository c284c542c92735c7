//! The library's own game in MAME, under the free firmware.

#[path = "../examples/lamplighter/game.rs"]
mod game;

use cpc464::Frame;
use cpc464_asm::TapeSpeed;
use cpc464_harness::{Colour, Key, Result, Rig};
use cpc464_images::{DISC_ROM, FIRMWARE};

use crate::outside::{Mame, as_mame_shows};

/// The jumps over the chimney and the gap: the frames for which fire is down, and then up.
const HOPS: [(u32, u32); 2] = [(20, 28), (20, 40)];

/// MAME must come to the same screen and lamps as we do, and show the same picture there.
fn play(mame: Mame, loading_frames: u32) -> Result {
    let (program, _) = game::build()?;
    let mut rig = Rig::load(&program);
    let at = |name| program.address(name).expect("the game has it");
    let right =
        format!("m.ioport.ports[':kbrow.{}']:field({})", Key::Right.line(), Key::Right.mask());
    let mut mame = mame
        .wait_for(at("HERO"), &[44, 0], loading_frames)
        .wait(100)
        .lua(&format!("{right}:set_value(1)"));
    rig.run_frames(120)?;
    rig.hold(Key::Right);
    for (down, up) in HOPS {
        mame = mame.press(Key::Space, down).wait(up);
        rig.hold(Key::Space).run_frames(down.into())?;
        rig.release(Key::Space).run_frames(up.into())?;
    }
    let mame = mame.wait_for(at("ORIGIN"), &[1], 100).lua(&format!("{right}:set_value(0)"));
    let capture = mame.wait(60).capture().run().remove(0);
    rig.run_until_byte("ORIGIN", 1)?;
    rig.release(Key::Right).run_frames(60)?;
    for (name, value) in [("ORIGIN", 20), ("LAMPS", 1), ("TUMBLES", 0), ("MISSED_FRAMES", 0)] {
        assert_eq!([capture.ram[at(name).index()], rig.byte(name)?], [value; 2], "{name}");
    }
    // The cat and the flames need not be at the same step.
    let ours: Vec<Colour> =
        rig.cpc_mut().frame().colours().into_iter().map(as_mame_shows).collect();
    let wrong = ours.iter().zip(&capture.colours).filter(|(ours, theirs)| ours != theirs).count();
    assert!(wrong < Frame::WIDTH * Frame::HEIGHT / 100, "{wrong} pixels differ");
    Ok(())
}

#[test]
#[ignore = "outside check: make conformance"]
fn its_disc_plays_in_mame() -> Result {
    play(Mame::new(FIRMWARE).disc(DISC_ROM, &game::build()?.1.disc()?.write()), 1_000)
}

#[test]
#[ignore = "outside check: make conformance"]
fn its_quickest_tape_plays_in_mame() -> Result {
    let tape = game::build()?.1.with_tape_speed(TapeSpeed::Quick).tape()?;
    play(Mame::new(FIRMWARE).tape(&tape.write()), 3_000)
}
