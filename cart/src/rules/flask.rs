//! Flasks. Which colour does what is drawn afresh for each run, and is learnt by drinking one or by
//! watching a skeleton do so.

use cpc464_asm::prelude::*;

use crate::engine::art::pen;
use crate::engine::maths::roll_below;
use crate::engine::message::text;
use crate::engine::sound::{self, effect};
use crate::engine::table::{point_at, word_from};
use crate::engine::{message, view};
use crate::level::Thing;
use crate::rules::actor::{Actor, load_cell};
use crate::rules::news;
use crate::rules::{combat, items};

/// The number of colours, and of brews.
pub const COLOURS: u8 = pen::DYES.len() as u8;

/// What a flask does.
pub mod brew {
    /// Restores all health.
    pub const HEALING: u8 = 0;
    /// Adds to the damage of every blow.
    pub const MIGHT: u8 = 1;
    /// Adds a piece of armour.
    pub const STONE: u8 = 2;
    /// Eats all armour away, and more.
    pub const ACID: u8 = 3;
}

/// The damage that might adds.
pub const MIGHT_DAMAGE: u8 = 2;
/// How far below nothing acid takes armour.
pub const CORROSION: i8 = 10;

ram! {
    /// The brew of each colour.
    pub static BREWS: [u8; COLOURS as usize] where same_page();
    /// A bit for each colour that is known.
    pub static KNOWN: u8;
    /// The cell of a flask in the view, which skeletons go for; or 0.
    pub static IN_VIEW: u16;
}

interface! {
    /// What a brew does to the actor at IX.
    const EFFECT { takes: IX, clobbers: A | HL }
}

/// Deals the brews to the colours, by the inside-out Fisher-Yates shuffle, and forgets them.
pub(crate) fn shuffle(a: &mut Asm) {
    a.clobbers(A | C | DE | HL);
    a.xor(A);
    a.ld([KNOWN], A);
    a.ld(C, A);
    a.ld(DE, BREWS);
    a.ld(H, D);
    a.repeat_until(Zero, |a| {
        a.ld(A, C);
        a.inc(A);
        a.call(roll_below);
        a.add(A, low(BREWS));
        a.ld(L, A);
        a.ld(A, [HL]);
        a.ld([DE], A);
        a.ld([HL], C);
        a.inc(E);
        a.inc(C);
        a.ld(A, C);
        a.cp(COLOURS);
    });
    a.ret();
}

/// Gives in A the brew of colour B, and clears zero if it is known.
pub(crate) fn identify(a: &mut Asm) {
    a.takes(B).returns(A | Zero).clobbers(B | HL);
    a.ld(A, B);
    point_at(a, BREWS);
    a.call(items::bit_of);
    a.ld(B, A);
    a.ld(A, [KNOWN]);
    a.and(B);
    a.ld(A, [HL]);
    a.ret();
}

/// Gives in HL what the player knows of the flask of colour A.
pub(crate) fn describe(a: &mut Asm) {
    a.takes(A).returns(HL).clobbers(A | B);
    a.ld(B, A);
    a.call(identify);
    a.when(Zero, |a| a.ld(A, COLOURS));
    word_from(a, names);
    a.ret();
}

fn names(a: &mut Asm) {
    a.same_page().words(["healing", "might", "stone skin", "acid", "unknown"].map(text));
}

/// Notes the bonus at IY, if it is a flask in the view.
pub(crate) fn note(a: &mut Asm) {
    a.takes(IY).clobbers(A | DE | HL);
    a.ld(A, [IY + Thing::ARG]);
    a.cp(COLOURS);
    a.ret_if(NoCarry);
    Thing::load_cell(a, IY);
    a.call(view::tile_at);
    a.ret_if(NoCarry);
    a.ld([IN_VIEW], DE);
    a.ret();
}

/// The hero, at IX, drinks the flask at IY, of colour B, unless it is known to be acid.
pub(crate) fn hero_drinks(a: &mut Asm) {
    a.takes(B | IX | IY).clobbers(A | BC | DE | HL);
    a.call(identify);
    a.when(NotZero, |a| {
        a.cp(brew::ACID);
        a.ld(HL, text("You know better than to drink acid"));
        a.jp_if(Zero, message::show);
    });
    a.ld(HL, text("You drink a flask of "));
    a.jp(drink);
}

/// The skeleton at IX drinks the flask in view, if it stands on it.
pub(crate) fn skeleton_drinks(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IY);
    load_cell(a);
    a.ld(HL, [IN_VIEW]);
    a.xor(A);
    a.sbc(HL, DE);
    a.ret_if(NotZero);
    a.ld([IN_VIEW], HL);
    a.call(items::find);
    a.ret_if(NoCarry);
    a.ld(HL, text("The skeleton drinks "));
    a.fall_into(drink);
}

/// The actor at IX drinks the flask at IY, whose brew ends the message at HL and is now known.
fn drink(a: &mut Asm) {
    a.takes(HL | IX | IY).clobbers(A | BC | DE | HL);
    a.call(message::show);
    a.call(items::remove);
    a.ld(HL, [IN_VIEW]);
    a.xor(A);
    a.sbc(HL, DE);
    a.when(Zero, |a| a.ld([IN_VIEW], HL));
    a.ld(A, effect::DRINK);
    a.call(sound::play_effect);
    a.ld(B, [IY + Thing::ARG]);
    a.call(items::bit_of);
    a.ld(HL, KNOWN);
    a.or([HL]);
    a.ld([HL], A);
    a.ld(A, [IY + Thing::ARG]);
    a.call(describe);
    a.ld([message::ENDING], HL);
    a.ld(B, [IY + Thing::ARG]);
    a.call(identify);
    word_from(a, effects);
    a.jp_indirect(HL, EFFECT);
}

fn effects(a: &mut Asm) {
    a.same_page().pointers(EFFECT, &[&healing, &might, &items::harden, &acid]);
}

fn healing(a: &mut Asm) {
    a.implements(EFFECT);
    a.ld(A, u8::MAX);
    a.jp(items::heal);
}

fn might(a: &mut Asm) {
    a.implements(EFFECT);
    a.ld(A, MIGHT_DAMAGE);
    a.jp(items::strengthen);
}

fn acid(a: &mut Asm) {
    a.implements(EFFECT);
    a.ld(A, [IX + Actor::ARMOUR]);
    a.or(A);
    a.when(Plus, |a| a.xor(A));
    a.sub(CORROSION);
    a.cp(combat::LEAST_ARMOUR);
    a.when(Carry, |a| a.ld(A, combat::LEAST_ARMOUR));
    a.ld([IX + Actor::ARMOUR], A);
    news::mark(a, news::ARMOUR);
    a.ret();
}
