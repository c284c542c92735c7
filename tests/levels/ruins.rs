//! Ruins: regions, keys, locks, secrets and names.

use std::collections::{BTreeSet, HashSet};

use crate::solver::{Level, Thing, neighbours};
use crate::sweep::RUINS_LEVELS;

fn all_ruins() -> impl Iterator<Item = &'static Level> {
    RUINS_LEVELS.iter().flatten()
}

#[test]
fn none_can_be_finished_without_a_key() {
    for ruins in all_ruins() {
        assert!(!ruins.is_finished_by(&ruins.explore(b".%", |_| false)), "{ruins}");
    }
}

#[test]
fn no_key_is_behind_its_own_lock_or_a_secret_and_each_has_a_lock() {
    for ruins in all_ruins() {
        for key in ruins.all("key") {
            let reached = ruins.explore(b".", |other| other.id != key.id);
            assert!(reached.contains(&key.cell()), "{key:?} in {ruins}");
        }
        let ids = |kind| ruins.all(kind).map(|thing| thing.id).collect::<BTreeSet<_>>();
        assert_eq!((ids("key").len(), ids("key")), (4, ids("lock")), "{ruins}");
    }
}

#[test]
fn every_way_from_one_region_to_another_is_locked() {
    for ruins in all_ruins() {
        let locks: HashSet<_> = ruins.all("lock").map(Thing::cell).collect();
        let is_open = |cell| ruins.at(cell) != b'#' && !locks.contains(&cell);
        let region = |cell| ruins.room_at(cell).expect("floor is in a room").region;
        let on_edge = |&(x, y): &(i32, i32)| x % 10 == 0 || y % 10 == 0;
        for cell in ruins.cells().filter(on_edge).filter(|&cell| is_open(cell)) {
            let mut beside = neighbours(cell).into_iter().filter(|&next| is_open(next));
            assert!(beside.all(|next| region(next) == region(cell)), "{cell:?} in {ruins}");
        }
    }
}

#[test]
fn each_of_four_regions_has_rooms_of_its_own_size() {
    let mut greatest = [(0, 0); 4];
    for ruins in all_ruins() {
        for (region, greatest) in (0..).zip(&mut greatest) {
            let rooms: Vec<_> = ruins.rooms.iter().filter(|room| room.region == region).collect();
            assert!(rooms.len() >= 2, "region {region} of {ruins}");
            for room in rooms {
                let span = |of: fn(&(i32, i32)) -> i32| {
                    room.sectors.iter().map(of).collect::<BTreeSet<_>>().len()
                };
                *greatest = (greatest.0.max(span(|s| s.0)), greatest.1.max(span(|s| s.1)));
            }
        }
    }
    assert_eq!(greatest, [(2, 2), (2, 1), (1, 2), (2, 2)]);
}

#[test]
fn doors_make_loops() {
    let has_loop = |ruins: &&Level| {
        let mut doors = HashSet::new();
        for (x, y) in ruins.cells().filter(|(x, y)| x % 10 == 9 || y % 10 == 9) {
            for next in [(x + 1, y), (x, y + 1)] {
                if ruins.at((x, y)) != b'#' && ruins.at(next) != b'#' {
                    let [one, other] = [(x, y), next].map(|c| ruins.room_at(c).unwrap().sectors[0]);
                    doors.extend((one != other).then_some((one.min(other), one.max(other))));
                }
            }
        }
        doors.len() >= ruins.rooms.len()
    };
    let (with_loops, all) = (all_ruins().filter(has_loop).count(), all_ruins().count());
    assert!(with_loops * 100 >= all * 75, "{with_loops} of {all}");
}

#[test]
fn three_bonuses_are_in_vaults_and_one_behind_a_secret_passage() {
    for ruins in all_ruins() {
        let bonuses_in = |noun| {
            let is_in = |bonus: &&Thing| ruins.room_at(bonus.cell()).unwrap().name.ends_with(noun);
            ruins.all("bonus").filter(is_in).collect::<Vec<_>>()
        };
        let (vaults, hideaways) = (bonuses_in("Vault"), bonuses_in("Hideaway"));
        assert_eq!((vaults.len(), hideaways.len()), (3, 1), "{ruins}");
        let (no_keys, no_secrets) =
            (ruins.explore(b".%", |_| false), ruins.explore(b".", |_| true));
        assert!(vaults.iter().all(|bonus| !no_keys.contains(&bonus.cell())), "{ruins}");
        assert!(vaults.iter().all(|bonus| no_secrets.contains(&bonus.cell())), "{ruins}");
        assert!(hideaways.iter().all(|bonus| !no_secrets.contains(&bonus.cell())), "{ruins}");
    }
}

#[test]
fn no_two_rooms_of_a_level_share_a_name() {
    for ruins in all_ruins() {
        let names: HashSet<_> = ruins.rooms.iter().map(|room| &room.name).collect();
        assert_eq!(names.len(), ruins.rooms.len(), "{ruins}");
    }
}
