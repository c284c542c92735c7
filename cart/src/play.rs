//! The play screen.
//!
//! A frame starts as the beam leaves the play area. The hero acts first, so that a key
//! shows in the very next picture. Then the sprites are drawn, racing the beam from the top, and
//! only then do the enemies think, for the frame after.

use cpc464_asm::prelude::*;

use crate::actor::Actor;
use crate::enemy::{self, roster, slime};
use crate::level::{LEVEL, Level};
use crate::screen::{self, STAGE};
use crate::sound::{self, tune};
use crate::table::word_from;
use crate::view::{self, slide};
use crate::{art, hero, input, level, message, panel, run, sprite, video};

ram! {
    /// Whether entering this screen starts the next level, or goes back to this one.
    pub static DESCENDING: bool;
    /// The room that the hero is in.
    static ROOM: u8;
    /// The controls that leave this screen and have been pressed during a slide or now.
    static REQUESTS: u8;
}

/// Goes on to the next level when this frame's work is done.
pub fn descend(a: &mut Asm) {
    a.clobbers(A);
    a.ld(A, true);
    a.ld([DESCENDING], A);
    a.ld(A, screen::PLAY);
    a.jp(screen::go);
}

/// Paints the view and the panel, of the next level if it is time.
pub fn enter(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(A, [DESCENDING]);
    a.or(A);
    a.call_if(NotZero, begin_level);
    a.call(choose_colours);
    a.call(video::show_panel);
    a.call(view::paint_all);
    a.jp(panel::draw_all);
}

/// Makes the next level the one in play, and starts building the one after.
fn begin_level(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.xor(A);
    a.ld([DESCENDING], A);
    a.ld([slide::STAGE], A);
    a.call(level::enter_level);
    a.ld(A, [LEVEL + Level::DEPTH]);
    a.ld([run::DEPTH], A);
    a.inc(A);
    a.when(Zero, |a| a.dec(A));
    a.ld(HL, [run::SEED]);
    a.call(level::begin_level);
    a.ld(A, [LEVEL + Level::KIND]);
    a.add(A, tune::CAVE);
    a.call(sound::play_tune);
    a.ld(A, [LEVEL + Level::KIND]);
    a.call(art::load_scenery);
    a.call(view::compile_tiles);
    a.call(slime::clear);
    a.call(roster::begin_level);
    a.call(sprite::reset);
    a.ld(DE, [LEVEL + Level::START]);
    a.call(hero::begin_level);
    a.call(view::look_at);
    a.call(panel::chart::clear);
    a.call(roster::enter_view);
    a.call(sprite::sort);
    a.ld(A, [run::DEPTH]);
    a.dec(A);
    a.when(NotZero, |a| {
        a.ld(A, [LEVEL + Level::KIND]);
        a.inc(A);
    });
    word_from(a, greetings);
    a.jp(message::show);
}

/// For the first level, then for each kind.
fn greetings(a: &mut Asm) {
    a.same_page();
    a.words(
        [
            "Find the three green potions",
            "Deeper into the caves",
            "An abandoned mine",
            "Ruins, and their doors are locked",
        ]
        .map(message::text),
    );
}

/// The hero has taken a step, perhaps into another room or region.
pub fn notice_surroundings(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(panel::chart::follow_hero);
    a.ld(A, [LEVEL + Level::KIND]);
    a.cp(level::kind::RUINS);
    a.ret_if(NotZero);
    a.ld(DE, [hero::CELL]);
    a.call(level::room_at);
    a.ld(HL, ROOM);
    a.cp([HL]);
    a.ret_if(Zero);
    a.call(level::room_name_at);
    a.call(message::show);
    a.fall_into(choose_colours);
}

/// Notes the hero's room, and shows its region's colours.
fn choose_colours(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(DE, [hero::CELL]);
    a.call(level::room_at);
    a.ld([ROOM], A);
    a.call(level::region_at);
    a.ld(C, A);
    a.ld(A, [LEVEL + Level::KIND]);
    a.call(art::scenery_inks);
    a.call(art::use_inks);
    a.jp(video::show_palette);
}

/// Takes the player's input, and moves the hero.
pub fn update(a: &mut Asm) {
    a.implements(STAGE);
    a.call(hero::queue_presses);
    a.ld(HL, REQUESTS);
    input::pressed(a, !input::DIRECTIONS);
    a.or([HL]);
    a.ld([HL], A);
    a.ld(A, [slide::STAGE]);
    a.or(A);
    a.ret_if(NotZero);
    a.ld(B, [HL]);
    a.ld([HL], A);
    a.ld(A, [hero::field(Actor::HEALTH)]);
    a.or(A);
    a.jp_if(Zero, hero::update);
    a.ld(A, B);
    a.or(A);
    a.jp_if(Zero, hero::update);
    a.ld(A, screen::PAUSE);
    a.bit(input::MAP, B);
    a.when(NotZero, |a| a.ld(A, screen::MAP));
    a.jp(screen::go);
}

/// Draws this frame, and then prepares the next.
pub fn draw(a: &mut Asm) {
    a.implements(STAGE);
    a.ld(A, [slide::STAGE]);
    a.cp(slide::UNDER_WAY);
    a.when(Carry, |a| {
        a.call(sprite::draw_all);
        // A slide that was due is now under way; with none, the stage stays 0.
        a.ld(HL, slide::STAGE);
        a.sla([HL]);
        a.ret_if(NotZero);
        a.call(enemy::update);
        a.call(view::repaint_touched);
        a.call(sprite::sort);
    })
    .otherwise(|a| a.call(slide::run));
    a.jp(panel::update);
}
