//! Which enemies are about. Those of the view have a slot each, and so do any that are chasing the
//! hero into it if there is room. The rest wait in the level's list of things.

use cpc464_asm::prelude::*;

use super::{skeleton, stand, strategy};
use crate::engine::art::tile;
use crate::engine::maths::{at_most, multiply, roll, scale, scale_hl};
use crate::engine::table::point_at;
use crate::engine::{grid, view};
use crate::level::{self, LEVEL, Level, RANKS, Thing, thing};
use crate::rules::actor::{self, ACTORS, Actor, load_cell, species};
use crate::rules::{flask, hero, items, run};

/// From this depth on, enemies grow no stronger.
pub const GREATEST_THREAT: u8 = 60;

/// The fields of [`Actor`] from `FULL_HEALTH` to `POISE`.
const STATISTICS: usize = (Actor::STRATEGY - Actor::FULL_HEALTH) as usize;

/// Skeleton, bat and slinger.
const SPECIES: usize = 3;

/// Each statistic at depth 1, and the eighths that it gains with each level and each rank.
#[rustfmt::skip]
pub const GROWTH: [[(u8, u8); STATISTICS]; SPECIES] = [
    // health   armour   damage  spread  critical  pace     fury     poise
    [(14, 12), (5, 12), (3, 4), (3, 2), (12, 8), (64, 0), (14, 4), (210, 5)], // skeleton
    [(9, 5),   (0, 0),  (2, 3), (2, 2), (25, 8), (52, 4), (18, 4), (0, 0)],   // bat
    [(12, 10), (0, 8),  (5, 6), (0, 0), (0, 0),  (0, 0),  (9, 3),  (0, 0)],   // slinger
];

ram! {
    /// The statistics on this level, by rank and species.
    static TEMPLATES: [[u8; SPECIES * STATISTICS]; RANKS as usize] where same_page();
}

fn growth(a: &mut Asm) {
    a.bytes(
        GROWTH.as_flattened().iter().flat_map(|&(base, gain)| [base, gain]).collect::<Vec<_>>(),
    );
}

/// Empties every slot, and works out how strong this level's enemies are.
pub(crate) fn begin_level(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    each_enemy_slot(a, actor::remove);
    a.ld(A, [run::DEPTH]);
    a.dec(A);
    at_most(a, GREATEST_THREAT - 1);
    a.ld(C, A);
    a.ld(IY, TEMPLATES);
    a.times(B, RANKS, |a| {
        a.push(BC);
        a.ld(IX, growth);
        a.times(B, SPECIES * STATISTICS, |a| {
            a.saving(BC, |a| {
                a.ld(H, [IX + 1]);
                a.ld(E, C);
                a.call(multiply);
                // From eighths to 256ths, so that H is the whole gain.
                scale_hl(a, 32u8);
                a.ld(A, [IX + 0]);
                a.add(A, H);
                a.ld([IY + 0], A);
                a.inc(IX);
                a.inc(IX);
                a.inc(IY);
            });
        });
        a.pop(BC);
        a.inc(C);
    });
    a.ret();
}

/// In place: calls `routine` with each enemy's slot in IX.
fn each_enemy_slot(a: &mut Asm, routine: impl Value) {
    a.ld(IX, ACTORS.element(1));
    a.repeat_until(Carry, |a| {
        a.call(routine);
        actor::next(a);
    });
}

/// Puts away every enemy but those that are chasing the hero.
pub(crate) fn leave_view(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    each_enemy_slot(a, leave_behind);
    a.ret();
}

/// Only an enemy within the view is remembered where it is. One that has strayed goes back to where
/// it was last remembered, so no view comes to hold more than there are slots.
fn leave_behind(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.ld(A, [IX + Actor::ACTION]);
    a.or(A);
    a.ret_if(Zero);
    a.cp(actor::action::DIE);
    a.jp_if(Zero, bury);
    load_cell(a);
    a.call(view::locate);
    a.call_if(Carry, remember);
    a.ld(A, [IX + Actor::STRATEGY]);
    a.cp(strategy::ENGAGE);
    a.jp_if(NotZero, actor::remove);
    a.ld(A, [IX + Actor::SPECIES]);
    a.cp(species::SLINGER);
    a.jp_if(Zero, actor::remove);
    a.ret();
}

/// Gives in IY the thing of the enemy at IX, and moves it to the enemy's cell, which is in DE.
fn remember(a: &mut Asm) {
    a.takes(IX).returns(DE | IY);
    a.load_pair(DE, [IX + Actor::THING]);
    a.copy_pair(IY, DE);
    load_cell(a);
    a.store_pair([IY + Thing::X], DE);
    a.ret();
}

/// The enemy at IX is dead. It leaves a corpse, unless it fell in a wall.
pub(super) fn bury(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    a.call(remember);
    a.ld([IY + Thing::KIND], thing::NONE);
    a.call(level::is_wall);
    a.when(Zero, |a| {
        a.ld(B, [IX + Actor::SPECIES]);
        a.ld([IY + Thing::KIND], thing::CORPSE);
        a.ld([IY + Thing::ARG], B);
        a.call(items::is_bare);
        a.ld(A, B);
        a.when(Carry, |a| {
            a.add(A, tile::CORPSE);
            a.call(view::touch);
        });
    });
    a.jp(actor::remove);
}

/// Wakes the enemies of the view, and places every actor's sprite.
pub(crate) fn enter_view(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(DE, [hero::CELL]);
    a.call(level::explore_view);

    a.ld(HL, 0);
    a.ld([flask::IN_VIEW], HL);
    a.ld(IY, LEVEL + Level::THINGS);
    a.ld(A, [LEVEL + Level::THING_COUNT]);
    a.ld(B, A);
    a.count_down(B, |a| {
        a.ld(A, [IY + Thing::KIND]);
        a.cp(thing::BONUS);
        a.call_if(Zero, flask::note);
        a.ld(A, [IY + Thing::KIND]);
        a.cp(thing::SKELETON);
        a.when(NoCarry, |a| {
            a.saving(BC | IY, |a| a.call(meet));
        });
        a.ld(DE, Thing::SIZE);
        a.add(IY, DE);
    });
    a.ld(IX, ACTORS);
    a.repeat_until(Carry, |a| {
        a.call(actor::show);
        actor::next(a);
    });
    a.ret();
}

/// If the enemy that is the thing at IY is in the view and not about already, it takes a free slot,
/// or else that of one which is still outside.
fn meet(a: &mut Asm) {
    a.takes(IY).clobbers(A | BC | DE | HL | IX | IY);
    Thing::load_cell(a, IY);
    a.call(view::locate);
    a.ret_if(NoCarry);
    a.ld(BC, 0);
    a.ld(IX, ACTORS.element(1));
    a.repeat_until(Carry, |a| {
        a.ld(A, [IX + Actor::ACTION]);
        a.or(A);
        a.when(Zero, |a| a.ld(C, IXL)).otherwise(|a| {
            a.ld(A, [IX + Actor::THING]);
            a.cp(IYL);
            a.ret_if(Zero);
            load_cell(a);
            a.call(view::locate);
            a.when(NoCarry, |a| a.ld(B, IXL));
        });
        actor::next(a);
    });
    a.ld(A, C);
    a.or(A);
    a.when(Zero, |a| {
        a.or(B);
        a.ret_if(Zero);
    });
    a.ld(IXL, A);
    a.call(find_room);
    a.ret_if(NoCarry);
    a.fall_into(spawn);
}

/// Fills the slot at IX with the enemy that is the thing at IY, on cell DE.
fn spawn(a: &mut Asm) {
    a.takes(DE | IX | IY).clobbers(A | BC | DE | HL | IY);
    a.store_pair([IX + Actor::X], DE);
    a.copy_pair(HL, IY);
    a.store_pair([IX + Actor::THING], HL);
    a.ld(A, [IY + Thing::KIND]);
    a.sub(thing::SKELETON - species::SKELETON);
    a.ld([IX + Actor::SPECIES], A);
    a.dec(A);
    (0..SPECIES).for_each(|_| a.add(A, [IY + Thing::ARG]));
    scale(a, STATISTICS);
    point_at(a, TEMPLATES);
    a.ld(A, [HL]);
    a.ld([IX + Actor::HEALTH], A);
    a.ld(D, IXH);
    a.ld(A, IXL);
    a.add(A, Actor::FULL_HEALTH);
    a.ld(E, A);
    a.ld(BC, STATISTICS);
    a.ldir();
    a.ld([IX + Actor::STRATEGY], strategy::PATROL);
    a.ld([IX + Actor::PERCEIVES], C);
    a.ld([IX + Actor::FLASH], C);
    a.ld([IX + Actor::WAY_BACK], C);
    a.call(roll);
    a.ld([IX + Actor::PARITY], A);
    a.rlca();
    a.rlca();
    a.and(grid::WAYS - 1);
    a.ld([IX + Actor::FACING], A);
    a.call(stand);
    a.ld(A, [IX + Actor::SPECIES]);
    a.cp(species::SKELETON);
    a.jp_if(Zero, skeleton::take_post);
    a.ret();
}

/// Gives in DE the cell of the thing at IY or, if the hero has arrived on that, the floor beside
/// it in the view. Sets carry if there is such a cell.
fn find_room(a: &mut Asm) {
    a.takes(IY).returns(Carry).may_return(DE).clobbers(A | B | HL);
    Thing::load_cell(a, IY);
    a.call(actor::at);
    a.scf();
    a.ret_if(NotZero);
    a.times(B, grid::WAYS, |a| {
        Thing::load_cell(a, IY);
        a.ld(A, B);
        a.dec(A);
        a.call(grid::step);
        a.call(level::is_wall);
        a.when(Zero, |a| {
            a.call(actor::at);
            a.when(NotZero, |a| {
                a.call(view::tile_at);
                a.ret_if(Carry);
            });
        });
    });
    a.xor(A);
    a.ret();
}
