//! Nothing that a program saves in the window is lost.

use std::fs;

use cpc464::Drive;
use cpc464_media::{File, Format, Tape};
use cpc464_tests::disc_of;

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
    let in_drive = rig.cpc().disc(Drive::A).unwrap().write();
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

#[test]
#[ignore = "outside check: make conformance"]
fn the_next_day_goes_on_from_a_copy_and_a_new_build_keeps_its_saves() {
    let arguments = "run a.dsk --save-disc saves.dsk";
    let mut desktop = open(Folder::with("a.dsk", notepad_disc()), arguments);
    save(&desktop, "one", "saves.dsk", "one");
    desktop.close();
    assert!(desktop.folder.read("a.dsk") == notepad_disc());

    let build = disc_of(Format::Data, &[notepad(), File::basic("NEW", [0])]);
    for input in [notepad_disc(), build.write()] {
        desktop.folder.write("a.dsk", &input);
        desktop.reopen(arguments);
        let rig = desktop.wait_for_text("Note:");
        let in_drive = rig.cpc().disc(Drive::A).unwrap();
        assert_eq!(notes_on(&in_drive.write()).unwrap(), "one");
        assert_eq!(in_drive.file("NEW").is_ok(), input != notepad_disc());
        assert!(desktop.close().contains("Going on from what was saved in saves.dsk"));
    }
    desktop.folder.write("other.dsk", disc_of(Format::Data, &[File::basic("OTHER", [0])]).write());
    assert!(
        desktop.folder.run("run a.dsk --save-disc other.dsk", 2).contains("it holds another disc")
    );
}

#[test]
#[ignore = "outside check: make conformance"]
fn saves_that_could_not_go_to_their_own_file_are_there_the_next_day_and_then_do() {
    let mut desktop = open(Folder::with("a.dsk", notepad_disc()), "run a.dsk");
    // Even for root, this refuses the write as a read-only folder does for others.
    let writable = fs::metadata(desktop.folder.path("a.dsk")).unwrap().permissions();
    desktop.folder.protect("a.dsk");
    save(&desktop, "one", "discs/a-001.dsk", "one");
    desktop.close();
    fs::set_permissions(desktop.folder.path("a.dsk"), writable).unwrap();

    desktop.reopen("run a.dsk");
    let rig = desktop.wait_for_text("Note:");
    assert_eq!(notes_on(&rig.cpc().disc(Drive::A).unwrap().write()).unwrap(), "one");
    save(&desktop, "two", "a.dsk", "two");
    desktop.close();
    assert_eq!(desktop.folder.path("links").read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_quick_load_on_another_day_puts_its_own_disc_back() {
    let folder = Folder::with("a.dsk", notepad_disc());
    folder.write("b.dsk", notepad_disc());
    let mut desktop = open(folder, "run a.dsk b.dsk");
    desktop.xdotool("key F8 q");
    desktop.wait_for_text("Note:q");
    desktop.xdotool("key F5");
    desktop.screenshot(); // Once this is taken, the quick save has been made.
    desktop.close();

    desktop.reopen("run a.dsk b.dsk");
    desktop.xdotool("key F9");
    desktop.screenshot();
    save(&desktop, "s", "b.dsk", "qs");
    assert!(desktop.folder.read("a.dsk") == notepad_disc());
}

#[test]
#[ignore = "outside check: make conformance"]
fn each_program_on_a_disc_has_its_own_quick_save() {
    let files = ["ONE", "TWO"].map(|name| File { name: name.into(), ..notepad() });
    let mut desktop =
        open(Folder::with("a.dsk", disc_of(Format::Data, &files).write()), "run a.dsk --start one");
    desktop.xdotool("key F5");
    desktop.screenshot();
    desktop.close();
    desktop.reopen("run a.dsk --start two");
    desktop.xdotool("key F9");
    desktop.screenshot();
    assert!(desktop.close().contains("There is no quick save of a.dsk yet"));
}

#[test]
#[ignore = "outside check: make conformance"]
fn recordings_survive_a_kill_and_replay_on_the_disc_as_it_was() {
    let name = "a\"\\\x1b.dsk";
    let folder = Folder::with(name, notepad_disc());
    let mut desktop =
        open(folder, &format!("run {name} --record run.txt --gif run.gif --wav run.wav"));
    assert_eq!(desktop.title(), "a\"\\\\u{1b}.dsk - cpc464");
    save(&desktop, "hi", name, "hi");
    let frames = desktop.wait_for_text("hi+").cpc().frames();
    desktop.wait("a second to pass", |rig| rig.cpc().frames() > frames + 50);
    desktop.kill();

    let folder = &desktop.folder;
    assert!(
        !folder.path("").read_dir().unwrap().any(|it| it
            .unwrap()
            .file_name()
            .as_encoded_bytes()
            .starts_with(b".cpc"))
    );
    let mut gif = gif::Decoder::new(fs::File::open(folder.path("run.gif")).unwrap()).unwrap();
    let ticks = std::iter::from_fn(|| gif.next_frame_info().unwrap().map(|it| u64::from(it.delay)));
    assert!(ticks.sum::<u64>() > 2 * frames);
    assert!(
        u64::from(hound::WavReader::open(folder.path("run.wav")).unwrap().duration())
            > 880 * frames
    );
    folder.write("run.txt", [folder.read("run.txt"), b"expect text \"Note:hi+\"".into()].concat());
    assert!(!folder.run(&format!("run {name} --script run.txt"), 0).contains("has changed"));
}
