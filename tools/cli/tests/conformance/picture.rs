//! What the window shows, and reloading.

use cpc464_spec::Colour;

use crate::desktop::Desktop;
use crate::support::Folder;
use crate::support::programs::beacon;

fn open(options: &str) -> Desktop {
    let desktop = Desktop::open(Folder::with_beacon(), "us", &format!("run a.sna {options}"));
    desktop.wait("a few frames", |rig| rig.cpc().frames() > 2);
    desktop
}

#[test]
#[ignore = "outside check: make conformance"]
fn the_picture_keeps_its_shape_in_a_window_of_another() {
    let desktop = open("");
    desktop.xdotool("key F2");
    let picture = desktop.screenshot();
    desktop.wait_for_picture((0, 0), &picture);
    desktop.xdotool("windowsize WINDOW 1168 568");
    desktop.wait_for_picture((200, 0), &picture);

    desktop.xdotool("key F4 F4 windowsize WINDOW 640 824");
    desktop.wait_for_picture((0, 200), &picture.crop(64, 72, 640, 400));
}

#[test]
#[ignore = "outside check: make conformance"]
fn watch_starts_a_new_build_and_outlives_a_broken_one() {
    let mut desktop = open("--watch");
    desktop.folder.write("a.sna", "not yet");
    let broken_at = desktop.machine().cpc().frames();
    desktop.wait("the old build to go on", |rig| rig.cpc().frames() > broken_at + 30);
    desktop.folder.write("a.sna", beacon(Colour::Lime));
    desktop.wait("the new build", |rig| rig.picture().colour(0, 0) == Colour::Lime);
    desktop.close();
}
