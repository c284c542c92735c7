//! Nothing that a program saves in the window is lost.

use std::fs;

use cpc464_media::Tape;

use crate::desktop::{Desktop, until};
use crate::support::Folder;
use crate::support::programs::{notepad, notepad_disc, notes_on};

fn open(folder: Folder, arguments: &str) -> Desktop {
    let desktop = Desktop::open(folder, "us", arguments);
    desktop.wait_for_text("Note:");
    desktop
}

/// Types `text` and saves, and waits until the disc image `file` holds `notes`.
#[track_caller]
fn save(desktop: &Desktop, text: &str, file: &str, notes: &str) {
    desktop.type_text(text);
    desktop.xdotool("key Return");
    let saved = || notes_on(&fs::read(desktop.folder.path(file)).ok()?);
    until(file, || saved().filter(|saved| saved == notes));
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_save_reaches_its_own_disc_and_survives_a_kill() {
    let folder = Folder::with("a.dsk", notepad_disc());
    folder.write("b.dsk", notepad_disc());
    let mut desktop = open(folder, "run a.dsk b.dsk");
    save(&desktop, "one", "a.dsk", "one");
    desktop.wait_for_text("one+");
    desktop.xdotool("key F8");
    save(&desktop, "two", "b.dsk", "onetwo");
    desktop.kill();
    assert_eq!(notes_on(&desktop.folder.read("a.dsk")).unwrap(), "one");
    assert_eq!(notes_on(&desktop.folder.read("b.dsk")).unwrap(), "onetwo");
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_quick_load_takes_the_machine_back_but_not_the_disc() {
    let mut desktop = open(Folder::with("a.dsk", notepad_disc()), "run a.dsk");
    desktop.xdotool("key F5");
    save(&desktop, "kept", "a.dsk", "kept");
    desktop.xdotool("key F9");
    desktop.screenshot(); // Once this is taken, the quick save has been read.
    fs::remove_dir_all(desktop.folder.path("states")).unwrap();
    let rig = desktop.machine();
    assert_eq!(rig.screen_text(), "Note:");
    let in_drive = rig.cpc().disc(cpc464::disc::Drive::A).unwrap().write();
    assert_eq!(notes_on(&in_drive).unwrap(), "kept");
    desktop.close();
    assert_eq!(notes_on(&desktop.folder.read("a.dsk")).unwrap(), "kept");
}

#[test]
#[ignore = "outside check: make conformance"]
fn an_image_that_someone_has_replaced_is_not_overwritten() {
    let mut desktop = open(Folder::with("a.dsk", notepad_disc()), "run a.dsk");
    desktop.folder.write("a.dsk", "a newer build");
    save(&desktop, "mine", "discs/a-001.dsk", "mine");
    assert!(desktop.close().contains("a-001.dsk, because a.dsk has changed"));
    assert_eq!(desktop.folder.read("a.dsk"), b"a newer build");
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_save_to_tape_makes_a_new_tape() {
    let desktop = open(Folder::with("a.bin", notepad().write()), "run a.bin --disc-rom none");
    desktop.xdotool("key h i Return");
    let tape = || Tape::read(&fs::read(desktop.folder.path("tapes/a-001.cdt")).ok()?).ok();
    assert_eq!(until("the tape", || tape()?.file("NOTES").ok()).data, b"hi");
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_recording_that_finds_no_room_fails_the_run_but_the_rest_is_kept() {
    let folder = Folder::with("a.dsk", notepad_disc());
    let mut desktop = open(folder, "run a.dsk --wav /dev/full --record run.txt");
    save(&desktop, "kept", "a.dsk", "kept");
    assert!(desktop.close_with_status(2).contains("cannot write /dev/full"));
    assert!(String::from_utf8(desktop.folder.read("run.txt")).unwrap().contains("hold K"));
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_disc_that_can_be_kept_nowhere_fails_the_run_and_stays_whole() {
    let mut desktop = open(Folder::with("a.dsk", notepad_disc()), "run a.dsk");
    desktop.folder.protect("a.dsk");
    desktop.folder.write("discs", "not a folder");
    desktop.xdotool("key h i Return");
    desktop.wait_for_text("hi+");
    let said = desktop.close_with_status(2);
    assert!(said.contains("The disc is not saved: cannot write a.dsk: it is read-only"), "{said}");
    assert!(desktop.folder.read("a.dsk") == notepad_disc());
}
