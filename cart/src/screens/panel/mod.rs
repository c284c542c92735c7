//! The panel's contents. A field is marked when it changes, and one is redrawn each frame, while
//! the beam is elsewhere.

pub mod chart;

use cpc464_asm::cpc::blit::{TILE_HEIGHT, TILE_SIZE, TILE_WIDTH};
use cpc464_asm::prelude::*;

use crate::engine::art::{panel as layout, pen, tile};
use crate::engine::memory::panel_at;
use crate::engine::table::word_from;
use crate::engine::{lines, message, screen, text, view};
use crate::rules::actor::Actor;
use crate::rules::news::{MAP, STALE};
use crate::rules::{hero, run};

/// The bar turns orange at this health, and red at half of it.
const LOW_HEALTH: u8 = hero::FULL_HEALTH / 2;
const HEALTH_A_BYTE: u8 = hero::FULL_HEALTH / layout::HEALTH_SIZE.0 as u8;

interface! {
    /// Draws a field.
    const FIELD { clobbers: A | BC | DE | HL | IX }
}

fn at((x, y): (u16, u16)) -> u16 {
    panel_at(x, y)
}

/// Draws every field at once.
pub(crate) fn draw_all(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(A, (2 << MAP) - 1);
    a.ld([STALE], A);
    a.repeat_until(Zero, |a| {
        a.call(draw_stale);
        a.ld(A, [STALE]);
        a.or(A);
    });
    a.ret();
}

/// Does a frame's work on the panel.
pub(crate) fn update(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.call(screen::let_panel_pass);
    a.fall_into(draw_stale);
}

/// Draws the most urgent field that is out of date, or else goes on with the message.
fn draw_stale(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX);
    a.ld(HL, STALE);
    a.ld(A, [HL]);
    a.or(A);
    a.jp_if(Zero, message::update);
    a.ld(B, A);
    a.dec(A);
    a.and(B);
    a.ld([HL], A);
    a.ld(A, -1);
    a.repeat_until(Carry, |a| {
        a.inc(A);
        a.srl(B);
    });
    word_from(a, fields);
    a.jp_indirect(HL, FIELD);
}

fn fields(a: &mut Asm) {
    a.same_page();
    a.pointers(FIELD, &[&health, &armour, &potions, &keys, &score, &depth, &chart::draw]);
}

/// A pixel for every two points, rounded up so that only the dead have none.
fn health(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(A, [hero::field(Actor::HEALTH)]);
    a.ld(E, A);
    a.ld(C, pen::solid(pen::LIME));
    for (most, pen) in [(LOW_HEALTH, pen::ORANGE), (LOW_HEALTH / 2, pen::RED)] {
        a.cp(most + 1);
        a.when(Carry, |a| a.ld(C, pen::solid(pen)));
    }
    a.ld(HL, at(layout::HEALTH));
    a.times(B, layout::HEALTH_SIZE.0, |a| {
        a.ld(A, E);
        a.sub(HEALTH_A_BYTE);
        a.ld(D, C);
        a.when(Carry, |a| {
            a.ld(A, E);
            a.cp(HEALTH_A_BYTE / 2 + 1);
            a.when(Carry, |a| {
                a.neg();
                a.sbc(A, A);
                a.and(pen::LEFT_PIXEL);
                a.and(C);
                a.ld(D, A);
            });
            a.xor(A);
        });
        a.ld(E, A);
        for line in 0..layout::HEALTH_SIZE.1 {
            a.ld(H, high(panel_at(layout::HEALTH.0, layout::HEALTH.1 + line)));
            a.ld([HL], D);
        }
        a.inc(L);
    });
    a.ret();
}

/// Red with a minus sign if it is below zero.
fn armour(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(DE, at(layout::ARMOUR));
    a.ld(A, [hero::field(Actor::ARMOUR)]);
    a.ld(L, A);
    a.ld(H, 0);
    a.or(A);
    a.when(Minus, |a| {
        a.neg();
        a.ld(L, A);
        a.ld(A, '-');
        a.ld(C, pen::RED);
        a.call(text::print_char);
    })
    .otherwise(|a| {
        a.ld(B, text::width("-"));
        a.call(text::erase);
        a.ld(C, pen::WHITE);
    });
    a.ld(B, 2);
    a.jp(text::print_number);
}

fn score(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(HL, [run::SCORE]);
    a.ld(DE, at(layout::SCORE));
    a.ld(BC, pair(text::WORD_DIGITS, pen::WHITE));
    a.jp(text::print_number);
}

fn depth(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(HL, [run::DEPTH]);
    a.ld(H, 0);
    a.ld(DE, at(layout::DEPTH));
    a.ld(BC, pair(text::BYTE_DIGITS, pen::WHITE));
    a.jp(text::print_number);
}

fn potions(a: &mut Asm) {
    a.implements(FIELD);
    for (count, slot) in (1..).zip(layout::POTIONS) {
        a.ld(A, [hero::POTIONS]);
        a.add(A, -count);
        a.ld(A, tile::POTION);
        a.ld(DE, at(slot));
        a.call(draw_slot);
    }
    a.ret();
}

fn keys(a: &mut Asm) {
    a.implements(FIELD);
    a.ld(A, [hero::KEYS]);
    for (key, slot) in (tile::KEY..).zip(layout::KEYS) {
        a.rrca();
        a.saving(AF, |a| {
            a.ld(A, key);
            a.ld(DE, at(slot));
            a.call(draw_slot);
        });
    }
    a.ret();
}

/// Each byte, with black for its pixels of floor.
fn without_floor(a: &mut Asm) {
    a.aligned(256);
    let floor = pen::solid(pen::FLOOR);
    for byte in 0..=u8::MAX {
        let pixels = [pen::LEFT_PIXEL, pen::RIGHT_PIXEL].into_iter();
        a.db(byte & pixels.filter(|pixel| (byte ^ floor) & pixel != 0).sum::<u8>());
    }
}

/// With carry, draws tile A at DE with black for its floor. Without, blanks that place.
fn draw_slot(a: &mut Asm) {
    a.takes(Carry | A | DE).clobbers(A | BC | DE | HL);
    a.ld(B, TILE_WIDTH);
    a.jp_if(NoCarry, text::erase);
    view::find_tile(a);
    a.copy_pair(BC, HL);
    a.ld(H, high(without_floor));
    a.repeat_until(Zero, |a| {
        a.bound(TILE_HEIGHT as u32..=TILE_HEIGHT as u32);
        a.saving(DE, |a| {
            for _ in 0..TILE_WIDTH {
                a.ld(A, [BC]);
                a.ld(L, A);
                a.ld(A, [HL]);
                a.ld([DE], A);
                a.inc(DE);
                a.inc(C);
            }
        });
        lines::down(a);
        a.ld(A, C);
        a.and(TILE_SIZE - 1);
    });
    a.ret();
}
