//! How the bot plays. The game's difficulty is judged by it, so it must not be tuned to the game.
//!
//! It strikes what is next to it, and stands to meet what is coming. Otherwise it walks to the
//! nearest thing worth having, throwing slinger or open stairs, or else to the nearest unseen view.
//! It never dodges, sneaks, retreats or looks for secrets.

use std::collections::VecDeque;

use antidote::engine::art::tile;
use antidote::rules::flask::brew;
use antidote::rules::{hero, items};

use super::sight::{CELLS, Enemy, Glimpse, Memory, index};
use crate::stage::{Cell, distance};

/// It stands to meet an attacker that is this many steps away.
const GUARD_DISTANCE: u8 = 3;
/// It goes after a slinger that is throwing from this many steps away.
const HUNT_DISTANCE: u8 = 10;

pub fn step((x, y): Cell, direction: usize) -> Cell {
    let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction];
    (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
}

/// What to do next.
pub enum Order {
    /// Push this way.
    Go(usize),
    /// Wait for an enemy to come.
    Guard,
    /// There is nowhere to go.
    Lost,
}

pub fn choose(here: Cell, seen: &Glimpse, memory: &Memory, patient: bool) -> Order {
    let exposed = |enemy: &&Enemy| enemy.attacking || memory.is_wall(enemy.cell) == Some(false);
    let next_to = |direction| {
        seen.enemies.iter().filter(exposed).any(|enemy| enemy.cell == step(here, direction))
    };
    if let Some(direction) = (0..4).find(|&direction| next_to(direction)) {
        return Order::Go(direction);
    }
    let within = |steps| {
        let enemies = seen.enemies.iter();
        enemies.filter(move |enemy| enemy.attacking && distance(enemy.cell, here) <= steps)
    };
    if patient && within(GUARD_DISTANCE).any(|enemy| !enemy.is_slinger()) {
        return Order::Guard;
    }
    let slingers = within(HUNT_DISTANCE).filter(|enemy| enemy.is_slinger());
    let mut goals = [false; CELLS];
    let wanted =
        memory.objects.iter().filter(|(_, tile)| wants(**tile, seen)).map(|(cell, _)| *cell);
    for cell in wanted.chain(slingers.map(|slinger| slinger.cell)) {
        goals[index(cell).expect("it has been seen")] = true;
    }
    route(here, seen, memory, &goals).map_or(Order::Lost, Order::Go)
}

fn is_stairs(tile: u8) -> bool {
    matches!(tile, tile::STAIRS_SHUT | tile::STAIRS_OPEN)
}

fn wants(tile: u8, seen: &Glimpse) -> bool {
    let is_hurt = seen.health + items::HEART_HEALS <= hero::FULL_HEALTH;
    match tile {
        _ if is_stairs(tile) => seen.potions == items::POTIONS_NEEDED,
        tile::POTION | tile::ARMOUR | tile::SWORD | tile::GOLD | tile::KEY..tile::LOCK => true,
        tile::HEART => is_hurt,
        tile::FLASK..tile::HEART => match seen.brews[usize::from(tile - tile::FLASK)] {
            Some(brew::ACID) => false,
            Some(brew::HEALING) => is_hurt,
            _ => true,
        },
        _ => false,
    }
}

/// The first step of a shortest way to the nearest goal, or failing that to an unseen cell, over
/// floor and through locks whose keys are held.
fn route(here: Cell, seen: &Glimpse, memory: &Memory, goals: &[bool]) -> Option<usize> {
    let opens = |cell| match memory.objects.get(&cell) {
        Some(&lock @ tile::LOCK..tile::SECRET) => seen.keys >> (lock - tile::LOCK) & 1 == 1,
        _ => false,
    };
    let mut reached = [false; CELLS];
    reached[index(here)?] = true;
    let mut unseen = None;
    let mut frontier = VecDeque::from([(here, None)]);
    while let Some((cell, first)) = frontier.pop_front() {
        for direction in 0..4 {
            let (next, first) = (step(cell, direction), first.or(Some(direction)));
            let Some(index) = index(next).filter(|&index| !reached[index]) else { continue };
            reached[index] = true;
            let wall = memory.is_wall(next);
            if wall == Some(true) && !opens(next) {
                continue;
            }
            if goals[index] {
                return first;
            }
            if wall.is_some() {
                frontier.push_back((next, first));
            } else if !goals.contains(&true) {
                return first;
            } else {
                unseen = unseen.or(first);
            }
        }
    }
    unseen
}
