//! When a bot drinks a flask, and when it throws one.

use antidote::engine::art::tile;
use antidote::level::species;
use antidote::rules::actor::action;
use antidote::rules::flask::{self, brew};
use antidote::rules::{hero, missile};

use crate::map::{Cell, ahead, distance, step};
use crate::policy::{Order, Scene};
use crate::sight::Foe;

impl Scene<'_> {
    fn carried(&self) -> impl Iterator<Item = usize> {
        (0..4).filter(|&colour| self.body.belt[colour] > 0)
    }

    fn is_healing(&self, colour: usize) -> bool {
        self.seen.brews[colour] == Some(brew::HEALING)
    }

    /// Healing, if none of it would be wasted.
    pub fn heal(&self) -> Option<Order> {
        let is_hurt = self.seen.health + flask::HEALS <= hero::FULL_HEALTH;
        self.carried().find(|&colour| is_hurt && self.is_healing(colour)).map(Order::Drink)
    }

    /// Any flask but acid that is not being kept for a wound. One who throws keeps two of each.
    pub fn tipple(&self) -> Option<Order> {
        let wanted = |&colour: &usize| match self.seen.brews[colour] {
            Some(brew::HEALING | brew::ACID) => false,
            None => !self.style.throws || self.seen.health + flask::HEALS <= hero::FULL_HEALTH,
            _ => !self.style.throws || self.body.belt[colour] == flask::MOST_CARRIED,
        };
        self.carried().find(wanted).map(Order::Drink)
    }

    /// Takes in hand something other than healing, to be ready to throw.
    pub fn arm(&self) -> Option<Order> {
        let weapon = self.carried().find(|&colour| !self.is_healing(colour));
        weapon.filter(|_| self.is_healing(self.body.chosen)).map(Order::Choose)
    }

    /// What a flask that is thrown from `from` would be worth.
    fn worth(&self, from: Cell, direction: usize) -> i32 {
        let is_open = |foe: &&Foe| foe.action != action::STUN && self.memory.is_floor(foe.cell);
        let mut cell = from;
        for _ in 0..missile::RANGE {
            cell = step(cell, direction);
            if !self.memory.is_floor(cell) {
                break;
            }
            if self
                .seen
                .foes
                .iter()
                .any(|foe| matches!(ahead(cell, direction, foe.cell), (0, 0 | 1)))
            {
                let caught = self
                    .seen
                    .foes
                    .iter()
                    .filter(is_open)
                    .filter(|foe| distance(foe.cell, cell) <= 2);
                let worth = |foe: &Foe| match foe.species {
                    species::SHADE => 0,
                    // One that has not noticed is better crept up on.
                    _ if !foe.alert && self.style.sneaks => 0,
                    species::BAT | species::OOZELING => 1,
                    species::SKELETON => 2,
                    _ => 3,
                };
                let by_keg = (0..4).any(|way| self.memory.tile(step(cell, way)) == tile::KEG);
                return caught.map(worth).sum::<i32>()
                    + i32::from(by_keg && distance(cell, from) > 3);
            }
        }
        0
    }

    /// A throw at a group or a hard foe, or a step that turns to face one.
    pub fn throw(&self) -> Option<Order> {
        let (here, chosen) = (self.body.cell, self.body.chosen);
        let spare = self.body.belt[chosen] > 0 && !self.is_healing(chosen);
        let is_gas = |cell| (tile::GAS..tile::CORPSE).contains(&self.memory.tile(cell));
        let may_burn = self.seen.brews[chosen].is_none_or(|brew| brew == brew::MIGHT);
        let is_pressed = self.seen.foes.iter().any(|foe| {
            foe.alert && foe.action != action::STUN && distance(foe.cell, here) <= foe.reach() + 1
        });
        let is_rash = is_pressed || may_burn && (0..4).any(|way| is_gas(step(here, way)));
        let enough =
            if self.carried().map(|colour| self.body.belt[colour]).sum::<u8>() > 4 { 2 } else { 3 };
        if !spare || is_rash || !self.may_throw {
            return None;
        }
        if self.worth(here, self.body.facing) >= enough {
            return Some(Order::Throw);
        }
        let turns = |&way: &usize| {
            self.is_free(step(here, way)) && self.worth(step(here, way), way) >= enough
        };
        (0..4).find(turns).map(|way| self.go(way))
    }
}
