//! Flasks: carrying, choosing, drinking and throwing.

use std::collections::BTreeSet;

use antidote::engine::art::tile;
use antidote::engine::input::RIGHT;
use antidote::rules::actor::{ACTORS, Actor, action};
use antidote::rules::enemy::wounds;
use antidote::rules::flask::{self, brew};
use antidote::rules::{combat, fire, hero, run};
use cpc464_harness::Key::{Fire1, JoyLeft, JoyRight, JoyUp, Right};
use cpc464_harness::{Result, assert_frame};

use crate::monitor;
use crate::stage::{Game, HERO, room};

#[test]
fn the_flasks_mean_something_else_each_run() -> Result {
    let mut game = Game::cave();
    let mut deals = BTreeSet::new();
    for seed in 1..=300 {
        game.write_word("SEED_CHOICE", seed)?;
        game.call(run::begin).run()?;
        let deal = game.bytes(flask::BREWS)?;
        assert_eq!(BTreeSet::from_iter(&deal).len(), 4);
        deals.insert(deal);
    }
    assert_eq!(deals.len(), 24);
    Ok(())
}

#[test]
fn picking_one_up_does_nothing_but_fill_the_belt() -> Result {
    let mut game = Game::scene("@0123333")?;
    let strength = |game: &Game| game.read((ACTORS, Actor::HEALTH), 5);
    let before = strength(&game)?;
    game.walk(&[Right; 7])?;
    assert_eq!(game.bytes(flask::BELT)?, [1, 1, 1, flask::MOST_CARRIED]);
    assert_eq!((strength(&game)?, game.bytes(flask::KNOWN)?), (before, vec![0; 4]));
    assert_eq!(game.tile((7, 0)), tile::FLASK + 3, "the one too many is left");
    Ok(())
}

#[test]
fn holding_fire_stops_the_world_and_lets_a_joystick_choose_and_drink() -> Result {
    let mut game = Game::cave().with_chase("S........@", 1)?;
    game.write(flask::BELT, &[1, 0, 2, 1])?;
    game.hold(Fire1).run_frames(16)?;
    let frozen = game.bytes(ACTORS)?;
    for (key, chosen) in [(JoyRight, 2), (JoyRight, 3), (JoyRight, 0), (JoyLeft, 3), (JoyLeft, 2)] {
        game.press(key)?;
        assert_eq!(game.byte(flask::CHOSEN)?, chosen);
    }
    assert_eq!(game.bytes(ACTORS)?, frozen);
    game.press(JoyUp)?;
    game.release(Fire1).run_frames(10)?;
    assert_eq!(
        (game.bytes(flask::BELT)?, game.bytes(flask::KNOWN)?),
        (vec![1, 0, 1, 1], vec![0, 0, 1, 0])
    );
    assert_eq!(game.cell(HERO), (9, 0));
    Ok(())
}

#[test]
fn drinking_heals_strengthens_and_hardens_until_the_stairs() -> Result {
    let mut game = Game::scene("@[/")?;
    game.walk(&[Right, Right])?;
    game.set(HERO, Actor::HEALTH, 10);
    let strength =
        |game: &Game| [Actor::LEAST_DAMAGE, Actor::ARMOUR].map(|field| game.get(HERO, field));
    let [damage, armour] = strength(&game);
    [brew::HEALING, brew::MIGHT, brew::STONE].into_iter().try_for_each(|brew| game.drink(brew))?;
    assert_eq!(game.health(HERO), 10 + flask::HEALS);
    assert_eq!(strength(&game), [damage + flask::MIGHT_DAMAGE, armour + flask::STONE_ARMOUR]);
    assert_eq!(strength(&game.at_depth(2)?), [damage, armour]);
    Ok(())
}

#[test]
fn drinking_acid_costs_armour_and_hides_the_hero() -> Result {
    let mut game = Game::cave().with_chase("Z....@", 1)?;
    let slinger = game.enemy();
    game.hold_still(slinger, RIGHT);
    game.drink(brew::ACID)?;
    assert_eq!(game.get(HERO, Actor::ARMOUR), flask::ACID_ARMOUR.wrapping_neg());
    game.until(10, |game| game.get(slinger, Actor::ALERT) == 0);
    assert!(game.until(300, |game| game.get(slinger, Actor::ALERT) > 0) > 230);
    Ok(())
}

/// Three tough foes in a group and one apart, all alert and still, with a flask thrown at them.
fn splashed(brew: u8) -> Result<(Game, [u16; 3], u16)> {
    let cells = [(8, 5), (8, 4), (9, 6), (12, 5)];
    let symbols: Vec<_> = cells.iter().map(|&cell| (cell, 'S')).chain([((3, 5), '@')]).collect();
    let mut game = Game::dummies(&room(20, 11, &symbols))?;
    let [one, two, three, apart] = cells.map(|cell| game.enemy_at(cell));
    game.throw(brew)?;
    game.run_frames(18)?;
    assert_eq!(game.byte((flask::KNOWN, u16::from(brew)))?, 1, "a flask is learnt by use");
    assert_eq!(game.health(apart), game.get(apart, Actor::FULL_HEALTH));
    Ok((game, [one, two, three], apart))
}

#[test]
fn thrown_healing_sears_the_dead() -> Result {
    let (game, group, apart) = splashed(brew::HEALING)?;
    assert_eq!(group.map(|foe| game.health(apart) - game.health(foe)), [wounds::BLESSING; 3]);
    Ok(())
}

#[test]
fn thrown_might_bursts_into_flame_which_burns_and_goes_out() -> Result {
    let (mut game, group, apart) = splashed(brew::MIGHT)?;
    assert_eq!(
        [(7, 4), (9, 6), (10, 5)].map(|cell| game.tile(cell) == tile::FLAME),
        [true, true, false]
    );
    monitor::watch(&mut game, 32, |_, _| ())?;
    assert!(
        group.iter().all(|&foe| game.health(apart) - game.health(foe)
            >= fire::BURNING_ROUNDS * fire::BURN_DAMAGE)
    );
    assert!(game.until(60, |game| game.tile((7, 4)) < tile::MIST) > 5);
    Ok(())
}

#[test]
fn thrown_stone_stills_a_group_until_a_triple_blow() -> Result {
    let (mut game, group, _) = splashed(brew::STONE)?;
    game.walk(&[Right; 4])?;
    assert_eq!(group.map(|foe| game.get(foe, Actor::ACTION)), [action::STUN; 3]);
    assert_eq!(game.blow(Right, group[0])?, combat::SNEAK_FACTOR * hero::DAMAGE[0]);
    assert_ne!(game.get(group[0], Actor::ACTION), action::STUN);
    game.until(220, |game| game.get(group[2], Actor::ACTION) != action::STUN);
    Ok(())
}

#[test]
fn thrown_acid_strips_armour() -> Result {
    let (game, group, apart) = splashed(brew::ACID)?;
    for foe in group {
        assert_eq!(game.get(foe, Actor::ARMOUR) as i8, combat::LEAST_ARMOUR);
        assert_eq!(game.health(apart) - game.health(foe), wounds::ACID_DAMAGE);
    }
    Ok(())
}

#[test]
fn thrown_acid_eats_a_wall_but_not_a_lock_or_the_rim() -> Result {
    let mut game = Game::scene("####### .@..##. ....+#.")?;
    game.throw(brew::ACID)?;
    game.run_frames(90)?;
    assert_eq!(
        [(4, 1), (5, 1), (5, 2), (4, 2), (4, 0)].map(|cell| game.is_wall(cell)),
        [false, false, false, true, true]
    );
    monitor::watch(&mut game, 2, |_, _| ()).map(drop)
}

#[test]
fn the_heros_own_flask_spares_the_hero() -> Result {
    let mut game = Game::scene("@#")?;
    game.throw(brew::MIGHT)?;
    game.run_frames(80)?;
    assert_eq!(game.health(HERO), hero::FULL_HEALTH);
    Ok(())
}

#[test]
fn a_skeleton_fetches_a_flask_and_the_player_learns_it() -> Result {
    let mut game = Game::scene("S...2#........@")?;
    let armour = game.get(game.enemy(), Actor::ARMOUR);
    game.run_frames(150)?;
    assert_eq!(game.bytes(flask::KNOWN)?, [0, 0, 1, 0]);
    assert_eq!(game.get(game.enemy(), Actor::ARMOUR), armour + flask::STONE_ARMOUR);
    assert!(game.tile((4, 0)) < tile::MIST);
    Ok(())
}

#[test]
fn the_panel_shows_it_all() -> Result {
    let mut game = Game::dummies("@k$311Z>")?;
    game.set(HERO, Actor::HEALTH, 23);
    game.call("potions::gain").a(3).run()?;
    game.walk(&[Right; 5])?;
    game.drink(brew::ACID)?;
    game.blow(Right, game.enemy())?;
    game.run_frames(50)?;
    assert_frame!("panel", game.display().crop(0, 160, 160, 40).scaled(4, 2));
    Ok(())
}
