//! How the bots play. The game's balance is judged by them, so they must not be tuned to it.

use antidote::engine::art::tile;
use antidote::level::species;
use antidote::rules::actor::action;
use antidote::rules::{flask, hero, items, potions, side_effect};

use crate::danger::{hears, watches};
use crate::map::{Cell, Memory, ahead, distance, in_view, step};
use crate::sight::{Body, Foe, Glimpse};
use crate::{REACTION_FRAMES, Style};

/// A bot stands to meet an attacker that is this many steps away.
const GUARD_DISTANCE: i32 = 3;
/// It goes after a foe that attacks from afar, or stalks an unwary one, from this many steps away.
const HUNT_DISTANCE: i32 = 10;
/// The longest way that it considers.
const FAR: usize = 2000;

/// What to do next.
#[derive(Clone, Copy)]
pub enum Order {
    Go(usize),
    /// Stand for a moment.
    Wait,
    /// Stand, for a foe to come or a danger to pass.
    Guard,
    Throw,
    Drink(usize),
    Choose(usize),
}

/// All that a bot has to go on.
pub struct Scene<'a> {
    pub style: Style,
    pub body: &'a Body,
    pub seen: &'a Glimpse,
    pub memory: &'a Memory,
    /// The cells that are about to be hit, for a bot that dodges.
    pub hazards: Vec<Cell>,
    /// Where a foe with a potion was last seen.
    pub robber: Option<Cell>,
    /// Whether it has yet to tire of waiting, and of hunting.
    pub patient: bool,
    pub eager: bool,
    /// Whether it goes round trouble, which it stops doing if that leads it in circles.
    pub wary: bool,
    /// Whether it has seen what its last throw did.
    pub may_throw: bool,
}

impl Scene<'_> {
    pub fn choose(&self) -> Order {
        let Style { fights, throws, .. } = self.style;
        if !fights {
            return self.travel();
        }
        let alert_within = |steps| {
            self.seen
                .foes
                .iter()
                .any(|foe| foe.alert && distance(foe.cell, self.body.cell) <= steps)
        };
        let order = self
            .strike_first()
            .or_else(|| self.dodge())
            .or_else(|| self.heal().filter(|_| !alert_within(2) || self.seen.health < 25))
            .or_else(|| throws.then(|| self.throw()).flatten())
            .or_else(|| self.strike())
            .or_else(|| self.guard())
            // It sees where its flask has burst before it walks that way.
            .or_else(|| (!self.may_throw).then_some(Order::Wait))
            .or_else(|| self.hunt())
            .or_else(|| {
                (!alert_within(12))
                    .then(|| self.tipple().or_else(|| self.arm().filter(|_| throws)))
                    .flatten()
            });
        order.unwrap_or_else(|| self.travel())
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.memory.is_floor(cell)
            && !self.hazards.contains(&cell)
            && self.seen.foes.iter().all(|foe| foe.cell != cell)
    }

    /// Whether a foe can be struck where it is.
    fn is_exposed(&self, foe: &Foe) -> bool {
        !foe.hanging || self.memory.is_floor(foe.cell)
    }

    /// A step, unless that is into harm, or it is better taken on tiptoe after a rest.
    pub fn go(&self, direction: usize) -> Order {
        let next = step(self.body.cell, direction);
        let is_chased = self
            .seen
            .foes
            .iter()
            .any(|foe| foe.alert && !foe.hanging && foe.action != action::STUN);
        let is_heard = !self.body.side_effects[usize::from(side_effect::CAT_FEET)]
            && self.seen.foes.iter().any(|foe| hears(foe, next, self.seen.depth));
        if self.hazards.contains(&next) && self.patient {
            Order::Guard
        } else if self.style.sneaks && is_heard && !is_chased && !self.body.rested {
            Order::Wait
        } else {
            Order::Go(direction)
        }
    }

    /// Steps off a cell that is about to be hit, to the one with fewest foes near.
    fn dodge(&self) -> Option<Order> {
        let here = self.body.cell;
        if !self.hazards.contains(&here) {
            return None;
        }
        let toll = |cell| {
            let near = self
                .seen
                .foes
                .iter()
                .filter(|foe| {
                    foe.closes_in()
                        && foe.action != action::WIND_UP
                        && distance(foe.cell, cell) <= 1
                })
                .count();
            let burns = self.memory.tile(cell) == tile::FLAME;
            (in_view(self.seen.origin, cell) && self.seen.foes.iter().all(|foe| foe.cell != cell))
                .then_some(near.min(1) + 3 * usize::from(burns))
        };
        self.memory.route(here, 0, 8, toll, |cell| !self.hazards.contains(&cell)).map(Order::Go)
    }

    /// Gets a blow in, if every attack that it can see leaves time to step away afterwards.
    fn strike_first(&self) -> Option<Order> {
        let is_slow = |foe: &Foe| {
            foe.action != action::CHARGE
                && (foe.action != action::WIND_UP
                    || foe.frames_left
                        > (REACTION_FRAMES as i32 + i32::from(hero::STRIKE_FRAMES))
                            + 8 * (foe.reach() - 1)
                            + 2)
        };
        let has_time = self.body.recovered
            && self.seen.slimes.is_empty()
            && self.seen.foes.iter().all(is_slow);
        self.strike().filter(|_| {
            has_time
                && self.hazards.contains(&self.body.cell)
                && !self
                    .memory
                    .objects
                    .iter()
                    .any(|&(_, tile)| matches!(tile, tile::BOMB | tile::LIT_KEG | tile::FLAME))
        })
    }

    fn strike(&self) -> Option<Order> {
        let reach = 1 + i32::from(self.body.side_effects[usize::from(side_effect::LONG_ARM)]);
        let target = |way: usize| {
            let is_at = |foe: &&Foe| matches!(ahead(self.body.cell, way, foe.cell), (along @ 1.., 0) if along == 1 || along <= reach && self.memory.is_floor(step(self.body.cell, way)));
            let worth_it = |foe: &&Foe| {
                self.is_exposed(foe) && !(self.style.dodges && foe.species == species::SHADE)
            };
            self.seen.foes.iter().filter(worth_it).find(is_at).map(|foe| (way, foe))
        };
        let (way, _) = (0..4)
            .filter_map(target)
            .max_by_key(|(_, foe)| (foe.action == action::STUN, foe.alert))?;
        Some(if self.body.recovered { Order::Go(way) } else { Order::Wait })
    }

    fn guard(&self) -> Option<Order> {
        let is_coming = |foe: &Foe| {
            let is_busy = matches!(foe.action, action::STUN | action::STRIKE)
                || self.style.dodges && foe.action == action::WIND_UP;
            let is_reaper = matches!(foe.species, species::REAPER | species::SHADE);
            foe.closes_in()
                && !is_reaper
                && !is_busy
                && distance(foe.cell, self.body.cell) <= GUARD_DISTANCE
        };
        (self.patient && self.seen.foes.iter().any(is_coming)).then_some(Order::Guard)
    }

    /// Goes for a foe that is attacking from afar, is open to a blow, or has not noticed.
    fn hunt(&self) -> Option<Order> {
        let here = self.body.cell;
        let is_prey = |foe: &&Foe| {
            let is_near = self.eager && distance(foe.cell, here) <= HUNT_DISTANCE;
            let is_wanted = match foe.alert {
                true => {
                    !foe.hanging
                        && (!foe.closes_in() || distance(foe.cell, here) <= GUARD_DISTANCE + 1)
                }
                false => self.style.sneaks && !self.body.lifting,
            };
            foe.laden
                || is_near
                    && is_wanted
                    && foe.species != species::SHADE
                    && self.memory.is_floor(foe.cell)
        };
        let prey: Vec<_> = self.seen.foes.iter().filter(is_prey).collect();
        let any_alert = prey.iter().any(|foe| foe.alert);
        let is_goal = |cell| prey.iter().any(|foe| foe.cell == cell && (foe.alert || !any_alert));
        let most = if prey.iter().any(|foe| foe.laden) { FAR } else { 40 };
        let toll = |cell| {
            in_view(self.seen.origin, cell).then(|| if is_goal(cell) { 0 } else { self.toll(cell) })
        };
        let route =
            (!prey.is_empty()).then(|| self.memory.route(here, 0, most, toll, is_goal))??;
        Some(self.go(route))
    }

    /// What a careful bot would go out of its way to avoid on a cell, in steps.
    fn toll(&self, cell: Cell) -> usize {
        if !in_view(self.seen.origin, cell) {
            return 0;
        }
        let tile = self.memory.tile(cell);
        let is_gas = (tile::GAS..tile::CORPSE).contains(&tile);
        let is_watched = !is_gas && self.seen.foes.iter().any(|foe| watches(foe, cell));
        let is_wet = (tile::WATER..tile::OBJECTS).contains(&tile);
        let by_shade = self
            .seen
            .foes
            .iter()
            .any(|foe| foe.species == species::SHADE && distance(foe.cell, cell) <= 2);
        8 * usize::from(self.hazards.contains(&cell))
            + 4 * usize::from(self.style.dodges && by_shade)
            + usize::from(self.style.sneaks)
                * (4 * usize::from(is_watched) + 3 * usize::from(is_wet))
    }

    fn wants(&self, tile: u8) -> bool {
        match tile {
            tile::STAIRS_SHUT | tile::STAIRS_OPEN => self.seen.potions == potions::NEEDED,
            tile::POTION | tile::KEY..tile::LOCK => true,
            _ if !self.style.fights => false,
            tile::ARMOUR | tile::SWORD => true,
            tile::HEART => self.seen.health + items::HEART_HEALS <= hero::FULL_HEALTH,
            tile::FLASK..tile::HEART => {
                self.body.belt[usize::from(tile - tile::FLASK)] < flask::MOST_CARRIED
            }
            _ => false,
        }
    }

    /// Walks to the nearest thing worth having, or else to the nearest unseen view.
    fn travel(&self) -> Order {
        let (here, keys) = (self.body.cell, self.seen.keys);
        let on_potion = self.memory.objects.contains(&(here, tile::POTION));
        if self.body.lifting || on_potion && !self.body.rested {
            return Order::Wait;
        }
        let wanted = self.memory.objects.iter().filter(|&&(_, tile)| self.wants(tile));
        let goals: Vec<_> = wanted.map(|&(cell, _)| cell).chain(self.robber).collect();
        let route = |is_goal: &dyn Fn(Cell) -> bool| {
            self.memory.route(
                here,
                keys,
                FAR,
                |cell| Some(if self.wary { self.toll(cell) } else { 0 }),
                is_goal,
            )
        };
        let found = (!goals.is_empty()).then(|| route(&|cell| goals.contains(&cell))).flatten();
        let found = found.or_else(|| route(&|cell| self.memory.is_wall(cell).is_none()));
        // It stands on what it wants, and must step off to take it.
        let aside = || {
            (0..4).find(|&way| goals.contains(&here) && !on_potion && self.is_free(step(here, way)))
        };
        found.or_else(aside).map_or(Order::Wait, |way| self.go(way))
    }
}
