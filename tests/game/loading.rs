//! The game from its disc and tapes, under the free firmware.

use cpc464_harness::{Micros, Result, Rig};
use cpc464_images::antidote::{BIN, CDT, DSK, SLOW_CDT};
use cpc464_media::{Medium, Tape};

use crate::stage::{Game, HERO, PROGRAM};

/// Loads the game, checks its bytes, lets a skeleton wound the hero, and gives the time from
/// power-on to the title.
fn load_and_play(medium: Medium) -> Result<Micros> {
    let mut rig = Rig::boot(medium)?;
    rig.add_symbols(&*PROGRAM).set_limit(Micros::seconds(600));
    rig.run_to(PROGRAM.entry())?;
    assert!(rig.read(PROGRAM.image().address, BIN.len())? == BIN, "the game arrived changed");
    rig.run_to("title::update")?;
    let loaded = rig.now();
    println!("power-on to title: {:.1} s", loaded.as_seconds());

    let mut game = Game(rig).start(1)?.with_chase("@.S", 1)?;
    let health = game.health(HERO);
    game.run_frames(250)?;
    assert!(game.health(HERO) < health, "the skeleton never wounded the hero");
    Ok(loaded)
}

fn as_audio(cdt: &[u8]) -> Result<Medium> {
    Ok(Tape::read_wav(&Tape::read(cdt)?.write_wav()[..])?.into())
}

#[test]
fn the_disc_reaches_the_title_within_10_seconds() -> Result {
    assert!(load_and_play(Medium::read(DSK)?)? <= Micros::seconds(10));
    Ok(())
}

#[test]
fn the_tape_and_its_audio_reach_the_title_within_90_seconds() -> Result {
    for tape in [Medium::read(CDT)?, as_audio(CDT)?] {
        assert!(load_and_play(tape)? <= Micros::seconds(90));
    }
    Ok(())
}

#[test]
fn the_slow_tape_and_its_audio_load_the_same_game() -> Result {
    load_and_play(Medium::read(SLOW_CDT)?)?;
    load_and_play(as_audio(SLOW_CDT)?).map(drop)
}
