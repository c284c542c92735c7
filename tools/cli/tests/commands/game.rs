//! `play` and `export`.

use crate::support::Folder;

/// A script for `play` that starts a game.
pub const ENTER_FIRST_CAVE: &str = "wait 20\npress Space\nwait for play::update\nwait 10";

#[test]
fn a_seed_fixes_the_run() {
    let folder = Folder::with("start", ENTER_FIRST_CAVE);
    let first_cave = |seed| {
        folder.run(&format!("play --seed {seed} --script start --screenshot cave.png"), 0);
        folder.read("cave.png")
    };
    let seven = first_cave(7);
    assert!(seven == first_cave(7) && seven != first_cave(8));
}

#[test]
fn the_exported_disc_starts_under_the_exported_roms() {
    let folder = Folder::with("title", "wait for title_update");
    folder.run("export new/dist", 0);
    for extension in ["dsk", "cdt", "wav", "sna", "bin", "asm", "lst", "sym"] {
        assert!(!folder.read(&format!("new/dist/antidote.{extension}")).is_empty());
    }
    let run = "run @antidote.dsk --symbols @antidote.sym --firmware @firmware.rom \
               --disc-rom @disc.rom --script title";
    folder.run(&run.replace('@', "new/dist/"), 0);
}
