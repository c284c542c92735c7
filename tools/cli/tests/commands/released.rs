//! What users stored with release 0.1 still opens. The samples in `stored` were made by that release,
//! and are never renewed.

use cpc464_harness::{Key, Rig};
use cpc464_media::{File, Format, Medium, Snapshot};
use cpc464_runner::{Player, keys::Stroke};
use cpc464_spec::Addr;
use cpc464_tests::disc_of;

use crate::support::Folder;

/// Shows each key, and stores it from &8000 with the low word of the time at which it came.
fn clock_disc() -> Medium {
    let code = b"\xDD\x21\x00\x80\xCD\x06\xBB\xDD\x77\x00\xCD\x5A\xBB\xCD\x0D\xBD\
        \xDD\x75\x01\xDD\x74\x02\x11\x03\x00\xDD\x19\x18\xE7";
    disc_of(Format::Data, &[File::binary("CLOCK.BIN", Addr(0x4000), Addr(0x4000), *code)]).into()
}

/// What it had stored when the recording ended.
const KEYS_AND_TIMES: &[u8] = b"a\x5D\x04b\x05\x05c\x31\x06";

#[test]
fn a_snapshot_resumes_inside_basic_or_a_firmware_call_and_then_carries_its_roms() {
    let folder = Folder::with("basic.sna", include_bytes!("../stored/in-basic-0.1.sna"));
    folder.write("call.sna", include_bytes!("../stored/in-firmware-call-0.1.sna"));
    folder.write("sum", "wait for text \"SUM 4501500\"");
    folder.write("echo", "type \"hello\"\nexpect text \"hello\"");
    for (name, script) in [("basic", "sum"), ("call", "echo")] {
        folder.run(&format!("run {name}.sna --script {script}"), 0);
        folder.run(&format!("run {name}.sna --headless --frames 2 --save-sna new.sna"), 0);
        assert_eq!(Snapshot::read(&folder.read("new.sna")).unwrap().roms.len(), 3);
        folder.run(&format!("run new.sna --script {script}"), 0);
    }
}

#[test]
fn a_recording_repeats_its_run_to_the_interrupt() {
    let folder = Folder::with("keys.txt", include_bytes!("../stored/recording-v1.txt"));
    folder.write("clock.dsk", clock_disc().write());
    folder.run("run clock.dsk --script keys.txt --save-sna end.sna", 0);
    assert!(
        Snapshot::read(&folder.read("end.sna")).unwrap().ram[0x8000..].starts_with(KEYS_AND_TIMES)
    );
}

#[test]
fn a_recording_of_that_release_s_game_is_not_played_to_this_one() {
    let folder = Folder::with("run.txt", include_bytes!("../stored/play-v1.txt"));
    assert!(folder.run("play --script run.txt", 2).contains("the Antidote of release 0.1"));
}

#[test]
fn a_quick_save_goes_on_with_the_disc_that_is_most_like_its_own() {
    let mut rig = Rig::boot(clock_disc()).unwrap();
    rig.insert(Medium::from(disc_of(Format::Data, &[]))).unwrap();
    let mut player = Player::new(rig.runner().clone());
    player.quick_load(include_bytes!("../stored/quick-save-v1.state")).unwrap();
    assert_eq!(player.runner().shelf().in_drive(), Some(0));
    player.stroke(Stroke::Typed('z'));
    (0..10).for_each(|_| player.step(|_| ()));
    let rig = Rig::on(player.runner().clone());
    assert_eq!((rig.screen_text().as_str(), rig.cpc().is_key_down(Key::Z)), ("abz", false));
}
