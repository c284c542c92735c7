//! What a headless run does with what a program saves.

use std::fs;

use cpc464_media::Tape;

use crate::support::Folder;
use crate::support::programs::{notepad, notepad_disc, notes_on};

/// A folder with the notepad's disc, and a script that saves and expects this `outcome`.
pub fn folder(outcome: &str) -> Folder {
    let folder = Folder::with("a.dsk", notepad_disc());
    let steps = format!("wait for text \"Note:\"\ntype \"hi\\n\"\nwait for text \"{outcome}\"");
    folder.write("save", steps);
    folder
}

#[test]
fn the_input_is_untouched_and_the_option_that_keeps_the_disc_is_named() {
    let folder = folder("Note:hi+");
    assert!(folder.run("run a.dsk --script save", 0).contains("--save-disc"));
    assert!(folder.read("a.dsk") == notepad_disc());

    folder.run("run a.dsk --script save --save-disc b.dsk", 0);
    assert!(folder.read("a.dsk") == notepad_disc());
    assert_eq!(notes_on(&folder.read("b.dsk")).unwrap(), "hi");
}

#[test]
fn an_unchanged_disc_is_neither_mentioned_nor_rewritten() {
    let folder = folder("");
    let modified = || fs::metadata(folder.path("a.dsk")).unwrap().modified().unwrap();
    let before = modified();
    assert!(!folder.run("run a.dsk --headless --frames 200", 0).contains("--save-disc"));
    folder.run("run a.dsk --headless --frames 200 --save-disc a.dsk", 0);
    assert_eq!(modified(), before);
}

#[test]
fn a_read_only_image_is_a_write_protected_disc() {
    let folder = folder("protected");
    folder.protect("a.dsk");
    folder.run("run a.dsk --script save --save-disc b.dsk", 0);
    assert!(folder.read("b.dsk") == notepad_disc());

    // So it is when a script puts it in place of a writable one.
    folder.write("swap", [b"insert a.dsk\n", &folder.read("save")[..]].concat());
    folder.run("run b.dsk --script swap", 0);
}

#[test]
fn what_is_saved_to_tape_becomes_a_new_cdt_or_wav() {
    let folder = folder("Note:hi+");
    folder.write("a.bin", notepad().write());
    let run = "run a.bin --disc-rom none --script save";
    assert!(folder.run(run, 0).contains("--save-tape"));
    folder.run(&format!("{run} --save-tape new.cdt"), 0);
    folder.run(&format!("{run} --save-tape new.WAV"), 0);
    let tapes = [Tape::read(&folder.read("new.cdt")), Tape::read_wav(&folder.read("new.WAV")[..])];
    assert_eq!(tapes.map(|tape| tape.unwrap().file("NOTES").unwrap().data), [b"hi"; 2]);
}
