//! Starting the game, setting scenes in it, and reading its actors.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use antidote::engine::{input, interrupt, screen, view};
use antidote::level::map::{self, FEATURE_ROWS, MAPS, NEXT_ROW, SIDE};
use antidote::level::{self, LEVEL, Level, bonus, sector, species, thing};
use antidote::rules::actor::{ACTORS, Actor, SLOTS, action};
use antidote::rules::enemy::senses;
use antidote::rules::{fire, flask, ground, hero, run};
use antidote::screens::play;
use cpc464::Config;
use cpc464_asm::Program;
use cpc464_harness::{Addr, Key, Picture, Result, Rig};

/// A cell, as x and y.
pub type Cell = (u8, u8);

/// The hero's slot.
pub const HERO: u16 = 0;
/// The first depth of each kind of level.
pub const CAVE: u8 = 1;
pub const MINE: u8 = 3;
pub const RUINS: u8 = 4;

/// The game, freshly linked, which tells more of its symbols than the built image does.
pub static PROGRAM: LazyLock<Program> =
    LazyLock::new(|| antidote::link().unwrap_or_else(|error| panic!("{error}")));

/// A machine that is running the game.
#[derive(Clone)]
pub struct Game(pub Rig);

impl Deref for Game {
    type Target = Rig;
    fn deref(&self) -> &Rig {
        &self.0
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.0
    }
}

impl Game {
    /// At the game's first instruction, on a machine of this kind.
    pub fn power_on(config: &Config) -> Result<Self> {
        let mut rig = Rig::load_with(config, &PROGRAM);
        rig.set_idle("await_frame")?;
        Ok(Self(rig))
    }

    /// At the first frame of the title.
    pub fn title() -> Self {
        static TITLE: LazyLock<Game> = LazyLock::new(|| {
            let mut game = Game::power_on(&Config::default()).unwrap();
            game.run_to("title::update").unwrap();
            game
        });
        TITLE.clone()
    }

    /// Starts the run of this seed from the title.
    pub fn start(mut self, seed: u16) -> Result<Self> {
        self.write_word("SEED_CHOICE", seed)?;
        self.press(Key::Space)?;
        self.settle()?;
        Ok(self)
    }

    /// At the start of the first cave of seed 1.
    pub fn cave() -> Self {
        static CAVE: LazyLock<Game> = LazyLock::new(|| Game::title().start(1).unwrap());
        CAVE.clone()
    }

    /// Runs until the play screen has been entered and has faded in.
    pub fn settle(&mut self) -> Result {
        self.run_to(play::update)?;
        self.run_frames(4)
    }

    /// Runs to a set point in the cycles of animation, which all repeat within 64 frames.
    pub fn run_to_phase(&mut self, phase: u8) -> Result {
        while self.byte(interrupt::FRAME)? % 64 != phase {
            self.run_frames(1)?;
        }
        Ok(())
    }

    /// Runs until the screen has faded in and any message is typed, and on to the same picture each
    /// time.
    pub fn still(&mut self) -> Result<&Rig> {
        self.run_frames(60)?;
        self.run_to_phase(20)?;
        Ok(self)
    }

    /// Runs `frames` frames, and gives what `observe` sees after each.
    pub fn record<T>(&mut self, frames: u32, mut observe: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut after_frame = |_| {
            self.run_to(play::update).unwrap();
            observe(self)
        };
        (0..frames).map(&mut after_frame).collect()
    }

    /// The cells that an actor passes through in `frames` frames, with the hero making a noise.
    pub fn trail(&mut self, slot: u16, frames: u32) -> Vec<Cell> {
        let mut cells = vec![self.cell(slot)];
        cells.extend(self.record(frames, |game| {
            game.make_noise();
            game.cell(slot)
        }));
        cells.dedup();
        cells
    }

    /// Makes the hero as loud as a step does, without moving.
    pub fn make_noise(&mut self) {
        self.write_byte((hero::TIMERS, hero::NOISE), hero::NOISE_FRAMES - 1).unwrap();
    }

    /// Taps each key in turn.
    pub fn tap(&mut self, keys: &[Key]) -> Result {
        keys.iter().try_for_each(|&key| self.press(key))
    }

    /// Taps each key in turn, and waits for its step to end.
    pub fn walk(&mut self, keys: &[Key]) -> Result {
        keys.iter().try_for_each(|&key| {
            self.press(key)?;
            self.run_frames(12)
        })
    }

    /// Presses keys, giving each the time to change the screen.
    pub fn choose(&mut self, keys: &[Key]) -> Result {
        keys.iter().try_for_each(|&key| {
            self.press(key)?;
            self.run_to("await_frame").map(drop)
        })
    }

    /// The tile on show at a cell.
    pub fn tile(&mut self, (x, y): Cell) -> u8 {
        self.call(view::tile_at).d(y).e(x).run().unwrap().a
    }

    /// The top left cell of each of the level's views.
    pub fn views(&self) -> Result<Vec<Cell>> {
        let edges = (0..self.byte((LEVEL, Level::SIDE))?).step_by(view::SIZE.into());
        Ok(edges.clone().flat_map(|y| edges.clone().map(move |x| (x, y))).collect())
    }

    /// The slot of the enemy on a cell.
    pub fn enemy_at(&self, cell: Cell) -> u16 {
        self.enemies().into_iter().find(|&slot| self.cell(slot) == cell).expect("an enemy is there")
    }

    /// Goes straight to a generated level.
    pub fn at_depth(mut self, depth: u8) -> Result<Self> {
        self.run_to(play::update)?;
        let seed = self.word(run::SEED)?;
        self.call(level::begin_level).hl(seed).a(depth).run()?;
        self.call(run::descend).run()?;
        self.run_to(play::enter)?;
        self.settle()?;
        Ok(self)
    }

    /// The first frame of a level of depth 1 that has `rows` at its top left, and rock elsewhere.
    ///
    /// `#` wall, `.` floor, `@` hero, `S` skeleton, `B` bat, `Z` slinger, `!` potion, `>` stairs,
    /// `[` armour, `0`-`3` flasks, `h` heart, `/` sword, `$` gold, `k` key, `+` its lock, `%`
    /// secret, `R` ram, `M` bomber, `T` thief, `O` ooze, `W` witch, `D` the Reaper, `&` keg, `,` bones,
    /// `~` water, `*` gas. The flasks hold healing, might, stone and acid, and the picture is
    /// [steady](Self::steady).
    pub fn scene(rows: &str) -> Result<Self> {
        Self::cave().with_scene(rows, 1)
    }

    /// A scene whose skeletons never stumble, and do not stroll before they notice the hero.
    pub fn with_chase(self, rows: &str, depth: u8) -> Result<Self> {
        let mut game = self.with_scene(rows, depth)?;
        for slot in game.enemies() {
            game.set(slot, Actor::POISE, u8::MAX);
            game.set(slot, Actor::ALERT, senses::MEMORY);
        }
        Ok(game)
    }

    /// As [`Game::scene`], in this game and at this depth.
    pub fn with_scene(mut self, rows: &str, depth: u8) -> Result<Self> {
        self.run_to(play::update)?;
        let mut maps = self.bytes(MAPS)?;
        for page in maps.chunks_mut(256) {
            page[NEXT_ROW.into()..].fill(0xFF);
        }
        let mut record = vec![0; Level::SIZE.into()];
        let mut things = vec![[thing::NONE; 4]];
        for (y, row) in (0u8..).zip(rows.split_whitespace()) {
            for (x, symbol) in (0u8..).zip(row.chars()) {
                if "~*".contains(symbol) {
                    let (offset, mask) = map::place_of(x, NEXT_ROW + FEATURE_ROWS + y);
                    maps[offset] &= !mask;
                    let style =
                        sector::number(x / sector::SIDE, y / sector::SIDE) | 1 << sector::STYLE_BIT;
                    record[usize::from(Level::SECTORS) + usize::from(style)] =
                        u8::from(symbol == '*') << sector::GAS_BIT;
                }
                if !"#+%&".contains(symbol) {
                    let (offset, mask) = map::place_of(x, NEXT_ROW + y);
                    maps[offset] &= !mask;
                }
                if symbol == '@' {
                    record[Level::START.into()..][..2].copy_from_slice(&[x, y]);
                }
                things.extend(thing_of(symbol).map(|(kind, argument)| [kind, x, y, argument]));
            }
        }
        // Every level has stairs.
        things.push([thing::STAIRS, SIDE - 1, SIDE - 1, 0]);
        record[..4 * things.len()].copy_from_slice(things.as_flattened());
        record[usize::from(Level::THING_COUNT)] = things.len() as u8;
        record[usize::from(Level::DEPTH)] = depth;
        record[usize::from(Level::SIDE)] = SIDE;
        record[usize::from(Level::KIND)] =
            if rows.contains('D') { level::kind::LAIR } else { level::kind::CAVE };
        self = self.steady()?;
        self.write(flask::BREWS, &[0, 1, 2, 3])?;
        self.write_byte(level::BUILDING, 0)?;
        self.write("record::NEXT", &record)?;
        self.write(MAPS, &maps)?;
        self.call(run::descend).run()?;
        self.run_to(play::enter)?;
        self.run_to(play::update)?;
        Ok(self)
    }

    /// Stops the pens from cycling and the picture from shaking, so that frames can be compared.
    pub fn steady(mut self) -> Result<Self> {
        for routine in ["cycle_pens", "ambience::shake"] {
            self.write_byte(routine, cpc464_asm::cpc::opcodes::RET)?;
        }
        Ok(self)
    }

    /// A scene whose foes are alert, still, unarmoured and hard to kill, and whose hero always does
    /// the least damage.
    pub fn dummies(rows: &str) -> Result<Self> {
        let mut game = Self::cave().with_chase(rows, 1)?;
        for foe in game.enemies() {
            game.hold_still(foe, input::LEFT);
            for (field, value) in [
                (Actor::HEALTH, 200),
                (Actor::FULL_HEALTH, 200),
                (Actor::ARMOUR, 0),
                (Actor::ALERT, 200),
            ] {
                game.set(foe, field, value);
            }
        }
        game.set(HERO, Actor::DAMAGE_SPREAD, 0);
        game.set(HERO, Actor::CRITICAL, 0);
        Ok(game)
    }

    /// Keeps a foe standing and facing one way, until something moves it.
    pub fn hold_still(&mut self, slot: u16, facing: u8) {
        for (field, value) in
            [(Actor::ACTION, action::STAND), (Actor::RATE, 0), (Actor::FACING, facing)]
        {
            self.set(slot, field, value);
        }
    }

    /// Runs until something holds, and gives the frames that it took.
    #[track_caller]
    pub fn until(&mut self, most: u32, mut holds: impl FnMut(&mut Self) -> bool) -> u32 {
        let found = (1..=most).find(|_| {
            self.run_to(play::update).unwrap();
            holds(self)
        });
        found.expect("it never came to pass")
    }

    /// Taps a key as soon as a blow is possible, and gives what that takes from a foe.
    pub fn blow(&mut self, key: Key, foe: u16) -> Result<u8> {
        self.until(30, |game| game.byte((hero::TIMERS, hero::RECOVERY)).unwrap() == 0);
        let before = self.health(foe);
        self.hold(key).run_to(play::update)?;
        self.release(key);
        self.record(2, |_| ());
        Ok(before - self.health(foe))
    }

    fn take_in_hand(&mut self, colour: u8) -> Result {
        self.write_byte((flask::BELT, u16::from(colour)), 1)?;
        self.write_byte(flask::CHOSEN, colour)
    }

    /// Gives the hero a flask, and has it drunk.
    pub fn drink(&mut self, colour: u8) -> Result {
        self.take_in_hand(colour)?;
        self.hold(Key::Space).run_frames(16)?;
        self.press(Key::Up)?;
        self.release(Key::Space).run_frames(2)
    }

    /// Gives the hero a flask, and has it thrown to the right.
    pub fn throw(&mut self, colour: u8) -> Result {
        self.take_in_hand(colour)?;
        self.set(HERO, Actor::FACING, input::RIGHT);
        self.press(Key::Space)
    }

    /// Sets off a burst of this kind.
    pub fn burst(&mut self, (x, y): Cell, kind: u8) -> Result {
        self.run_to(play::update)?;
        self.call(fire::burst).e(x).d(y).c(kind).run().map(drop)
    }

    /// Puts the sector's water or gas on a cell that is taken by an actor.
    pub fn write_feature(&mut self, (x, y): Cell) -> Result {
        let (offset, mask) = map::place_of(x, FEATURE_ROWS + y);
        let byte = self.byte((MAPS, offset as u16))?;
        self.write_byte((MAPS, offset as u16), byte & !mask)?;
        self.call(ground::look_at).e(x).d(y).run().map(drop)
    }

    /// Chooses the view's tiles afresh, as coming back to it does.
    pub fn come_back(mut self) -> Result<Self> {
        self.run_to(play::update)?;
        let (x, y) = self.cell(HERO);
        self.call(ground::look_at).e(x).d(y).run()?;
        Ok(self)
    }

    pub fn is_wall(&self, (x, y): Cell) -> bool {
        map::has_wall(&self.bytes(MAPS).unwrap(), x, y)
    }

    /// The address of an actor.
    pub fn actor(&self, slot: u16) -> Addr {
        self.address((ACTORS, slot * Actor::SIZE)).unwrap()
    }

    /// A field of an actor.
    pub fn get(&self, slot: u16, field: u16) -> u8 {
        self.byte((ACTORS, slot * Actor::SIZE + field)).unwrap()
    }

    pub fn set(&mut self, slot: u16, field: u16, value: u8) {
        self.write_byte((ACTORS, slot * Actor::SIZE + field), value).unwrap();
    }

    pub fn cell(&self, slot: u16) -> Cell {
        (self.get(slot, Actor::X), self.get(slot, Actor::Y))
    }

    pub fn health(&self, slot: u16) -> u8 {
        self.get(slot, Actor::HEALTH)
    }

    pub fn is_hurt(&self, slot: u16) -> bool {
        self.health(slot) < self.get(slot, Actor::FULL_HEALTH)
    }

    /// The slots that hold an enemy.
    pub fn enemies(&self) -> Vec<u16> {
        (1..SLOTS.into()).filter(|&slot| self.get(slot, Actor::ACTION) != action::NONE).collect()
    }

    /// The slot of the scene's only enemy.
    pub fn enemy(&self) -> u16 {
        let [slot] = self.enemies()[..] else { panic!("{:?} are about", self.enemies()) };
        slot
    }

    pub fn screen(&self) -> u8 {
        self.byte(screen::CURRENT).unwrap()
    }

    /// The pixels above the panel.
    pub fn play_area(&self) -> Picture {
        self.display().crop(0, 0, view::PIXELS.into(), view::PIXELS.into())
    }

    /// The 160 by 200 pixels within the border.
    pub fn display(&self) -> Picture {
        let picture = self.picture();
        Picture::from_fn(160, 200, |x, y| picture.pixel(64 + 4 * x, 36 + y))
    }
}

/// An open floor of this size for [`Game::scene`], with these symbols on it.
pub fn room(width: u8, height: u8, symbols: &[(Cell, char)]) -> String {
    let symbol = |cell| symbols.iter().find(|(at, _)| *at == cell).map_or('.', |&(_, one)| one);
    (0..height).flat_map(|y| (0..width).map(move |x| symbol((x, y))).chain(['\n'])).collect()
}

/// Steps from one to the other over open floor.
pub fn distance(one: Cell, other: Cell) -> u8 {
    one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
}

fn thing_of(symbol: char) -> Option<(u8, u8)> {
    Some(match symbol {
        _ if let Some(index) = "SBZRMTOWD".find(symbol) => {
            (thing::foe(species::SKELETON + index as u8), 0)
        }
        '&' => (thing::KEG, 0),
        ',' => (thing::CORPSE, 0),
        '!' => (thing::POTION, 0),
        '>' => (thing::STAIRS, 0),
        '[' => (thing::ARMOUR, 0),
        '0'..='3' => (thing::BONUS, symbol as u8 - b'0'),
        'h' => (thing::BONUS, bonus::HEART),
        '/' => (thing::BONUS, bonus::SWORD),
        '$' => (thing::BONUS, bonus::GOLD),
        'k' => (thing::KEY, 1),
        '+' => (thing::LOCK, 1),
        '%' => (thing::SECRET, 0),
        _ => return None,
    })
}
