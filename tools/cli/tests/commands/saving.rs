//! What a headless run does with what a program saves.

use std::fs;

use cpc464_media::{File, Format, Tape};

use crate::support::Folder;
use crate::support::programs::{notepad, notepad_disc, notes_on};

fn steps(outcome: &str) -> String {
    format!("wait for text \"Note:\"\ntype \"hi\\n\"\nwait for text \"{outcome}\"")
}

/// A folder with the notepad's disc, and a script that saves and expects this `outcome`.
pub fn folder(outcome: &str) -> Folder {
    let folder = Folder::with("a.dsk", notepad_disc());
    folder.write("save", steps(outcome));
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
fn a_read_only_image_is_a_write_protected_disc_unless_a_copy_is_asked_for() {
    let folder = folder("protected");
    folder.protect("a.dsk");
    folder.run("run a.dsk --script save", 0);
    // So it is when a script puts it in place of a writable one.
    folder.write("b.dsk", notepad_disc());
    folder.write("swap", [b"insert a.dsk\n", &folder.read("save")[..]].concat());
    folder.run("run b.dsk --script swap", 0);

    folder.write("save", steps("Note:hi+"));
    folder.write("a.zip", cpc464_tests::zip_of(&[("a.dsk", &notepad_disc())]));
    for (input, copy) in [("a.dsk", "c.dsk"), ("a.zip", "d.dsk")] {
        folder.run(&format!("run {input} --script save --save-disc {copy}"), 0);
        assert_eq!(notes_on(&folder.read(copy)).unwrap(), "hi");
    }
}

#[test]
fn a_disc_stays_itself_through_swaps() {
    let other = cpc464_tests::disc_of(Format::Data, &[File::basic("B", [0])]).write();
    for (swaps, output) in [
        ("insert b.dsk", "a.dsk"),
        ("insert b.dsk", "out.dsk"),
        ("insert b.dsk\nwait 10\ninsert ./A.DSK", "out.dsk"),
        ("swap 2\nwait 10\nswap 1", "out.dsk"),
    ] {
        let folder = Folder::with("a.dsk", notepad_disc());
        folder.write("b.dsk", &other);
        folder.write("steps", format!("{}\n{swaps}\nwait 10", steps("Note:hi+")));
        folder.run(&format!("run a.dsk b.dsk --script steps --save-disc {output}"), 0);
        assert_eq!(notes_on(&folder.read(output)).unwrap(), "hi", "{swaps}");
        assert!(folder.read("b.dsk") == other);
    }
}

#[test]
fn a_run_can_be_repeated_but_does_not_replace_a_disc_that_has_other_files() {
    let folder = folder("Note:hi+");
    (0..2).for_each(|_| _ = folder.run("run a.dsk --script save --save-disc b.dsk", 0));
    let said = folder.run("run a.dsk --headless --frames 1 --save-disc b.dsk", 2);
    assert!(said.contains("it holds NOTES.BIN, which would be lost"), "{said}");
    assert_eq!(notes_on(&folder.read("b.dsk")).unwrap(), "hi");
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
