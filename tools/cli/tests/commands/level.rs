//! `level`.

use cpc464_harness::Picture;
use serde_json::Value;

use crate::game::ENTER_FIRST_CAVE;
use crate::support::Folder;

fn levels(arguments: &str) -> Vec<Value> {
    let printed = Folder::new().run(&format!("level --json {arguments}"), 0);
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn json_is_a_line_for_each_seed_in_order() {
    let all = levels("--seed 65500 --depth 3 --count 36");
    let seeds: Vec<_> = all.iter().map(|level| level["seed"].as_u64().unwrap()).collect();
    assert_eq!(seeds, Vec::from_iter(65_500..=65_535));
    assert_eq!(levels("--seed 65520 --depth 3"), all[20..=20]);

    let mine = &all[0];
    assert_eq!((&mine["kind"], &mine["depth"]), (&"mine".into(), &3.into()));
    assert!((50_000..500_000).contains(&mine["generation_us"].as_u64().unwrap()));
    assert_eq!(mine["rows"][0], "#".repeat(50));
    assert_eq!(mine["things"][0]["kind"], "hero");
}

#[test]
fn the_text_form_has_a_letter_for_each_thing() {
    insta::assert_snapshot!(
        Folder::new().run("level --seed 7 --depth 4", 0).split_once('\n').unwrap().1
    );
}

#[test]
fn the_picture_is_the_view_that_the_game_shows() {
    let folder = Folder::with("start", ENTER_FIRST_CAVE);
    folder.run("level --seed 7 --png level.png", 0);
    folder.run("play --seed 7 --script start --screenshot play.png", 0);
    let [level, play] =
        ["level.png", "play.png"].map(|name| Picture::open(folder.path(name)).unwrap());
    assert_eq!((level.width(), level.height()), (60 * 16, 60 * 8));

    let hero = &levels("--seed 7")[0]["things"][0];
    let [x, y] = ["x", "y"].map(|axis| hero[axis].as_u64().unwrap() as usize * 8);
    let [left, top] = [x, y].map(|pixels| pixels / 160 * 160);
    let is_same = |&(x, y): &(usize, usize)| {
        level.pixel((left + x) * 2, top + y) == play.pixel(64 + x * 4, 36 + y)
    };
    let mut from_head_to_foot = (0..8 * 12).map(|n| (x - left + n % 8, y - top - 4 + n / 8));
    assert!(from_head_to_foot.all(|pixel| is_same(&pixel)), "the hero differs");
    // All but the other actors, which have moved, and the pens that cycle.
    let same = (0..160 * 160).map(|n| (n % 160, n / 160)).filter(is_same).count();
    assert!(same >= 160 * 160 - 24 * 64, "{same} pixels agree");
}

#[test]
fn numbers_that_the_game_lacks_are_refused() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("--seed 65536", "65535"),
        ("--depth 0", "1..=255"),
        ("--count 0", "1..=65535"),
        ("--seed 65530 --count 7", "the most is --count 6"),
    ] {
        let message = folder.run(&format!("level {arguments}"), 2);
        assert!(message.contains(cause), "{message}");
    }
}
