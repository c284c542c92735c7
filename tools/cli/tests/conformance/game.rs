//! Antidote, played in the window.

use cpc464_harness::{Picture, Rig, Symbols};
use cpc464_spec::Micros;

use crate::desktop::Desktop;
use crate::support::Folder;

fn with_symbols(rig: &Rig) -> Rig {
    let mut rig = rig.clone();
    rig.add_symbols(Symbols::antidote());
    rig
}

fn is_in_play(rig: &Rig) -> bool {
    with_symbols(rig).within(Micros::frames(2)).run_to("play::update").is_ok()
}

/// The hero is the first actor, and an actor begins with its cell.
fn hero(rig: &Rig) -> Vec<u8> {
    with_symbols(rig).read("ACTORS", 2).unwrap()
}

/// Pauses, checks that the window shows what F12 saves, and gives that with the machine.
fn pause(desktop: &Desktop) -> (Picture, Rig) {
    desktop.xdotool("key F2");
    let picture = desktop.screenshot();
    desktop.wait_for_picture((0, 0), &picture);
    (picture, desktop.machine())
}

#[test]
#[ignore = "outside check: make conformance"]
fn a_game_is_started_played_rewound_and_replayed() {
    let mut desktop = Desktop::open(Folder::new(), "us", "play --seed 7 --record run.txt");
    desktop.wait("the title", |rig| rig.cpc().frames() > 30);
    let (title, _) = pause(&desktop);
    desktop.xdotool("key F2 space");
    desktop.wait("the first cave", is_in_play);
    let (cave, start) = pause(&desktop);
    assert_ne!(cave, title);
    assert_eq!(with_symbols(&start).word("run::SEED").unwrap(), 7);

    let is_open = |key: &&str| {
        let mut trial = start.clone();
        trial.hold(key.parse().unwrap()).run_frames(30).unwrap();
        hero(&trial) != hero(&start)
    };
    let way = ["Right", "Left", "Up", "Down"].into_iter().find(is_open).unwrap();
    desktop.xdotool(&format!("key F2 keydown {way}"));
    desktop.wait("the hero to move", |rig| hero(rig) != hero(&start));
    desktop.xdotool(&format!("keyup {way}"));
    assert_ne!(pause(&desktop).0, cave);

    // Back to before the start, and then forward a frame at a time to reach it exactly.
    let mut now = desktop.machine();
    while now.now() > start.now() {
        desktop.xdotool("key --repeat 3 F6");
        now = desktop.machine();
    }
    for _ in now.cpc().frames()..start.cpc().frames() {
        desktop.xdotool("key shift+F2");
    }
    assert_eq!(hero(&desktop.machine()), hero(&start));
    assert_eq!(desktop.screenshot(), cave);
    desktop.wait_for_picture((0, 0), &cave);

    desktop.xdotool(&format!("key F2 keydown {way}"));
    desktop.wait("the hero to move again", |rig| hero(rig) != hero(&start));
    let (end, _) = pause(&desktop);
    desktop.close();
    desktop.folder.run("play --script run.txt --screenshot replay.png", 0);
    assert_eq!(Picture::open(desktop.folder.path("replay.png")).unwrap().scaled(1, 2), end);
}

#[test]
#[ignore = "outside check: make conformance"]
fn with_no_seed_each_window_has_its_own_dice_and_its_recording_replays() {
    let play = || {
        let mut desktop =
            Desktop::open(Folder::new(), "us", "play --record run.txt --save-sna a.sna");
        desktop.wait("the title", |rig| rig.cpc().frames() > 30);
        desktop.xdotool("key space");
        desktop.wait("the first cave", is_in_play);
        desktop.close();
        let folder = &desktop.folder;
        folder.run("play --script run.txt --save-sna b.sna", 0);
        let [played, replayed] =
            ["a.sna", "b.sna"].map(|name| Rig::boot(folder.path(name)).unwrap());
        assert!(played.cpc().ram() == replayed.cpc().ram());
        let script = String::from_utf8(folder.read("run.txt")).unwrap();
        script.lines().find(|line| line.contains("DICE")).unwrap().to_owned()
    };
    assert_ne!(play(), play());
}
