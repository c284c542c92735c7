//! `run`: its machine, its settings and its exit statuses.

use cpc464_harness::Picture;
use cpc464_media::Snapshot;
use cpc464_spec::Colour;

use crate::support::programs::beacon;
use crate::support::{Folder, printed};

#[test]
fn a_bad_file_is_named_with_its_cause_and_status_2() {
    let folder = Folder::with("cut.sna", &beacon(Colour::Red)[..1000]);
    folder.write("page.dsk", "<!DOCTYPE html>");
    for (file, cause) in
        [("none.dsk", "cannot read"), ("cut.sna", "cut short"), ("page.dsk", "web")]
    {
        let said = folder.run(&format!("run {file} --headless --frames 1"), 2);
        assert!(said.contains(file) && said.contains(cause), "{said}");
    }
}

#[test]
fn a_run_that_could_not_end_or_be_seen_names_the_way_out() {
    assert!(Folder::with_beacon().run("run a.sna --headless", 2).contains("--frames N"));
    if cfg!(target_os = "linux") {
        assert!(Folder::with_beacon().run("run a.sna", 2).contains("--headless"));
    }
}

#[test]
fn a_failed_expectation_is_status_1_and_still_leaves_its_screenshot() {
    let folder = Folder::with_beacon();
    folder.write("good", "wait 2\nexpect &9000 == 0");
    folder.write("unmet", "wait 2\nexpect &9000 == 1");
    folder.write("nonsense", "wait 2\nexcept &9000 == 1");
    folder.run("run a.sna --script good", 0);
    folder.run("run a.sna --script nonsense", 2);
    assert!(folder.run("run a.sna --script unmet --screenshot a.png", 1).contains("unmet:2"));
    assert_eq!(Picture::open(folder.path("a.png")).unwrap().colour(0, 0), Colour::Orange);
}

#[test]
fn a_snapshot_s_machine_stands_unless_another_is_asked_for() {
    let folder = Folder::with_beacon();
    let machine = |arguments| {
        folder.run(&format!("run {arguments} --headless --frames 1 --save-sna b.sna"), 0);
        let snapshot = Snapshot::read(&folder.read("b.sna")).unwrap();
        (snapshot.crtc.kind, snapshot.ram.len() / 1024)
    };
    assert_eq!(machine("a.sna"), (Some(0), 64));
    assert_eq!(machine("a.sna --crtc 2 --ram 128"), (Some(2), 128));
    assert_eq!(machine("b.sna"), (Some(2), 128));
    assert_eq!(machine("b.sna --crtc 1"), (Some(1), 128));
}

#[test]
fn roms_come_from_the_command_line_then_the_environment_then_the_settings() {
    let folder = Folder::with("settings.toml", "firmware = 'settings.rom'");
    let complaint = |arguments: &str, variable: Option<&str>| {
        let mut command = folder.command(&format!("run --headless --frames 1 {arguments}"));
        command.envs(variable.map(|file| ("CPC464_FIRMWARE", file)));
        printed(command.output().unwrap(), 2)
    };
    assert!(complaint("", None).contains("settings.rom"));
    assert!(complaint("", Some("variable.rom")).contains("variable.rom"));
    assert!(complaint("--firmware option.rom", Some("variable.rom")).contains("option.rom"));
    assert!(complaint("", Some("")).contains("settings.rom"));
    folder.run("run --headless --frames 1 --firmware Free --disc-rom NONE", 0);
}

#[test]
fn control_codes_in_the_settings_do_not_reach_the_terminal() {
    let said =
        Folder::with("settings.toml", "firmware = \x1B[2J").run("run --headless --frames 1", 2);
    assert!(said.contains(r"firmware = \u{1b}[2J"), "{said}");
}

#[test]
fn an_expansion_rom_answers_to_its_number() {
    // ld bc,&DF05 : out (c),c : ld a,(&C010) : ld (&9000),a : halt
    let mut firmware = b"\x01\x05\xDF\xED\x49\x3A\x10\xC0\x32\x00\x90\x76".to_vec();
    firmware.resize(0x8000, 0);
    let folder = Folder::with("os.rom", firmware);
    folder.write("extra.rom", [42; 0x4000]);
    folder.write("check", "wait 1\nexpect &9000 == 42");
    folder.run("run --firmware os.rom --rom 5=extra.rom --script check", 0);
    folder.run("run --firmware os.rom --rom 6=extra.rom --script check", 1);
}

#[test]
fn bench_reports_its_frames() {
    assert!(Folder::with_beacon().run("bench a.sna --frames 20", 0).starts_with("20 frames in "));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::new().run(&format!("completions {shell}"), 0).contains("save-sna"));
    }
}
