//! Run over the rooftops and light every lamp. Cats and bats make good springboards.

use cpc464_asm::cpc::controls::{DOWN, FIRE, LEFT, RIGHT, UP};
use cpc464_asm::cpc::scene::{FLASH, MIRRORED, Sprites, slot};
use cpc464_asm::cpc::{frame::Timetable, music::Soundtrack, panel::Panel, tilemap::TileMap, *};
use cpc464_asm::{Error, Release, prelude::Colour::*, prelude::*};

#[rustfmt::skip]
const PENS: [Colour; 16] = [
    Black, Blue, Magenta, Red, BrightCyan, Orange, BrightYellow, PastelYellow,
    Yellow, Pink, White, Cyan, PastelBlue, BrightBlue, BrightRed, BrightWhite,
];
const MAP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lamplighter/assets/town.tmx");
const PANEL: Panel = Panel::new(5);
const GRAVITY: u16 = 0x38;
const FRESH: u8 = 0x3F;
const JUMP: u8 = 1 << FIRE | 1 << UP;
interface! { const STEP { clobbers: A | BC | DE | HL | IX | IY } }
// SPEED is in 256ths of a line. FACING and HURT hold the bits `MIRRORED` and `FLASH`.
record! { struct Hero { X: u16, FRACTION: u8, Y: u8, SPEED: i16, FACING: u8, HURT: u8 } }
ram! {
    static HERO: Hero;
    static AT_LAST_LAMP: Hero;
    /// Ones that run out, a frame each, after he last stood and after a press of the button.
    static GRACE: [u8; 2];
    static SCORE: u16;
    static LAMPS: u16;
    static TUMBLES: u16;
}

pub fn build() -> Result<(Program, Release), Error> {
    let map = TileMap::from_tiled(MAP, Mode::Zero, &PENS)?;
    let (cover, tiles) = (map.picture().crop(0, 0, 160, 160), map.tileset(Mode::Zero));
    let soundtrack = Soundtrack::new(include_str!("assets/sounds.txt"))?
        .with_tune("rounds", include_str!("assets/rounds.txt"))?
        .with_tune("dawn", include_str!("assets/dawn.txt"))?;
    let panel = Picture::from_png(include_bytes!("assets/panel.png"), &PENS)?;
    let frame = Timetable::new().with_panel(PANEL, &panel, Mode::Zero).in_flyback(palette::send);
    let frame = frame.each_frame(music::tick).with_input(controls::scan).with_work_at(3);
    let linker = machine::linker(0x2000).with(frame).with(soundtrack).with(tiles).with(map);
    let program = linker.with(Sprites { transparent: 1, ..Sprites::default() }).link(start)?;
    let release = Release::new("LAMPS", &program)?.with_picture(&cover, Mode::Zero, &PENS);
    Ok((program, release))
}

fn start(a: &mut Asm) {
    machine::take_over(a);
    a.call(frame::install);
    a.call(tilemap::load);
    a.ld(DE, 0);
    a.call(tilemap::show);
    a.call(scene::reset);
    a.store_word(HERO + Hero::X, 44);
    a.copy_bytes(AT_LAST_LAMP, HERO, Hero::SIZE);
    announce(a, "rounds", &PENS, "Light all seven lamps");
    a.repeat_until(Zero, |a| {
        a.call(play);
        a.ld(A, [LAMPS]);
        a.cp(7);
    });
    let day = [&[Black, BrightBlue, Pink], &PENS[3..13], &[SkyBlue], &PENS[14..]].concat();
    announce(a, "dawn", &day, "Dawn!  Down plays again");
    a.repeat_while(Zero, |a| {
        a.call(play);
        controls::pressed(a, 1 << DOWN);
    });
    a.jp(start);
}

/// In place: changes the tune, the colours and the message.
fn announce(a: &mut Asm, tune: &str, pens: &[Colour], message: &str) {
    music::tune(a, tune);
    palette::set(a, pens);
    text::write_centred(a, PANEL.at(0, 24), 12, message);
    a.call(frame::resume);
}

/// A frame. While the view slides to the hero's screen, he and the numbers wait.
fn play(a: &mut Asm) {
    a.implements(STEP).call(frame::await_frame);
    a.call(controls::take);
    hero_pixel(a, 0, 0);
    a.call(tilemap::slide_to);
    a.push(AF);
    a.call_if(NoCarry, run);
    a.call(show_hero);
    (1..).zip(&a.setting::<TileMap>().objects).for_each(|(number, it)| foe(a, number, it));
    a.call(scene::draw);
    palette::cycle(a, 8, &[BrightYellow, PastelYellow, Orange, BrightWhite], 4);
    a.pop(AF);
    a.ret_if(Carry);
    for (turn, tally, x, digits) in [(0, SCORE, 11, 5), (1, LAMPS, 39, 1), (2, TUMBLES, 64, 3)] {
        a.ld(A, [frame::FRAME]);
        a.and(3);
        a.cp(turn);
        a.ld(HL, [tally]);
        a.when(Zero, |a| text::write_number(a, PANEL.at(x, 8), 7, digits));
    }
    a.ret();
}

/// In place: HL and DE become the pixel that is so far from the top of the hero's hat.
fn hero_pixel(a: &mut Asm, right: i16, down: u8) {
    a.ld(HL, [HERO + Hero::X]);
    (0..right.abs()).for_each(|_| if right < 0 { a.dec(HL) } else { a.inc(HL) });
    a.ld(A, [HERO + Hero::Y]);
    a.add(A, down);
    a.ld(E, A);
    a.ld(D, 0);
}

/// In place: clears Zero if the cell there, which is left in DE, is of one of these classes.
fn feel(a: &mut Asm, right: i16, down: u8, classes: &'static [&str]) {
    hero_pixel(a, right, down);
    a.call(tilemap::class_at(classes));
}

fn run(a: &mut Asm) {
    a.implements(STEP).delay_us(B, 1000); // Work starts early for the slide. Let the beam pass.
    for (control, step) in [(LEFT, -1), (RIGHT, 1)] {
        controls::held(a, 1 << control);
        a.when(NotZero, |a| {
            a.store_byte(HERO + Hero::FACING, u8::from(step < 0) << MIRRORED);
            feel(a, 3 * step, 13, &["wall"]);
            a.when(Zero, |a| a.add_to_word(HERO + Hero::X, step));
        });
    }
    // A press counts for a few frames before he lands, and after he has run off an edge.
    a.ld(HL, GRACE + 1);
    controls::pressed(a, JUMP);
    a.when(NotZero, |a| a.ld([HL], FRESH));
    a.srl([HL]);
    a.ld(A, [HL]);
    a.dec(HL);
    a.srl([HL]);
    a.and([HL]);
    a.when(NotZero, |a| leap(a, "jump"));
    a.fall_into(fall);
}

fn leap(a: &mut Asm, effect: &str) {
    a.store_word(GRACE, 0);
    a.store_word(HERO + Hero::SPEED, -0x438);
    music::effect(a, effect);
}

/// He rises higher while the button is held, and falls at up to four lines a frame.
fn fall(a: &mut Asm) {
    a.implements(STEP).add_to_word(HERO + Hero::SPEED, GRAVITY);
    controls::held(a, JUMP);
    a.when(Zero, |a| a.add_to_word(HERO + Hero::SPEED, GRAVITY));
    a.ld(A, H);
    a.cp(4);
    a.when(Zero, |a| a.store_byte(HERO + Hero::SPEED, 0));
    a.add_to_word(HERO + Hero::FRACTION, [HERO + Hero::SPEED]);
    a.ld(A, H);
    a.cp(240);
    a.when(NoCarry, |a| {
        a.copy_bytes(HERO, AT_LAST_LAMP, Hero::SIZE);
        a.add_to_word(TUMBLES, 1);
        a.ret();
    });
    a.ld(A, [HERO + Hero::HURT]);
    a.or(A);
    a.ret_if(NotZero);
    // He lands only on his way down, and with his feet in the upper half of a cell.
    a.bit(2, H);
    a.when(Zero, |a| a.bit(7, D));
    a.jp_if(NotZero, gather);
    feel(a, -2, 16, &["wall", "ledge"]);
    a.when(Zero, |a| feel(a, 2, 16, &["wall", "ledge"]));
    a.when(NotZero, |a| {
        a.ld(HL, HERO + Hero::Y);
        (0..2).for_each(|bit| a.res(bit, [HL]));
        a.store_word(HERO + Hero::SPEED, 0);
        a.store_byte(GRACE, FRESH);
    });
    a.fall_into(gather);
}

/// Takes any spark that he touches, and lights any lamp.
fn gather(a: &mut Asm) {
    let put = |a: &mut Asm, class| {
        a.ld(A, a.setting::<TileMap>().tile_of(class).expect(class));
        a.saving(DE, |a| a.call(tilemap::set));
        a.inc(E);
    };
    for down in [2, 12] {
        feel(a, 0, down, &["spark"]);
        a.when(NotZero, |a| {
            put(a, "sky");
            music::effect(a, "spark");
            a.add_to_word(SCORE, 10);
        });
    }
    feel(a.implements(STEP), 0, 6, &["lamp"]);
    a.ret_if(Zero);
    a.dec(E);
    ["left halo", "lit", "right halo"].into_iter().for_each(|class| put(a, class));
    a.copy_bytes(AT_LAST_LAMP, HERO, Hero::SIZE);
    music::effect(a, "lamp");
    a.add_to_word(SCORE, 100);
    a.add_to_word(LAMPS, 1);
    a.ret();
}

/// Four strides, standing and jumping. A byte is two pixels, so each pose is there at two places.
fn poses(a: &mut Asm) {
    let sheet = SpriteSheet::from_png(include_bytes!("assets/hero.png"), &PENS, (8, 16)).unwrap();
    let both = sheet.frames().into_iter().flat_map(|pose| [pose.shifted(1), pose]);
    a.words((0..).zip(both).map(|(number, it)| scene::image(format!("hero_{number}"), &it)));
}

fn show_hero(a: &mut Asm) {
    a.implements(STEP).ld(HL, HERO + Hero::X);
    a.ld(A, [HL]);
    a.rrca();
    a.and(6);
    a.ld(B, A);
    controls::held(a, 1 << LEFT | 1 << RIGHT);
    a.when(Zero, |a| a.ld(B, 8));
    a.ld(A, [GRACE]);
    a.cp(FRESH);
    a.when(NotZero, |a| a.ld(B, 10));
    a.ld(A, [HERO + Hero::FACING]);
    maths::rotate_down(a, 1u8 << MIRRORED);
    a.xor([HL]);
    a.and(1);
    a.or(B);
    table::word_from(a, poses);
    a.copy_pair(BC, HL);
    hero_pixel(a, -3, 0);
    a.call(tilemap::to_view);
    a.ld(HL, [HERO + Hero::FACING]);
    a.ld(A, 16);
    [Reg8::L, Reg8::H].into_iter().for_each(|bits| a.or(bits));
    a.ld(L, slot(0));
    a.jp(scene::place);
}

/// In place: shows a foe, which goes to and fro in 64 steps of two frames, and has the hero meet it.
fn foe(a: &mut Asm, number: u8, &tilemap::Object { x, y, ref class, .. }: &tilemap::Object) {
    let sheet = SpriteSheet::from_png(include_bytes!("assets/foes.png"), &PENS, (8, 10)).unwrap();
    let bob = if class == "bat" { [0, 2, 3, 4, 3, 2, 0, -1] } else { [0; 8] };
    let step = move |n: i32| [y + bob[n as usize / 2 % 8], x + n.min(63 - n)];
    let path = move |a: &mut Asm| a.aligned(256).words((0..64).flat_map(step));
    a.ld(A, [frame::FRAME]);
    a.add(A, A);
    a.and(!3u8);
    table::point_at(a, generated(format!("path_{number}"), path));
    a.load_pair(DE, [HL]);
    a.inc(HL);
    a.load_pair(HL, [HL]);
    a.call(tilemap::to_view);
    a.ld(A, [frame::FRAME]);
    a.and(1 << MIRRORED);
    a.ld(BC, scene::animation(class, sheet.row((class == "bat").into()), 5));
    a.ld(L, slot(number));
    a.call(scene::animate);
    a.ld(HL, pair(slot(0), slot(number)));
    a.call(scene::touching);
    a.ld(L, y - 6);
    a.call_if(Carry, meet);
}

/// The hero bounces off a foe if he is above line L, and otherwise tumbles off the screen.
fn meet(a: &mut Asm) {
    a.takes(L).clobbers(A | HL).ld(A, [HERO + Hero::HURT]);
    a.or(A);
    a.ret_if(NotZero);
    a.ld(A, [HERO + Hero::Y]);
    a.cp(L);
    a.when(NoCarry, |a| a.store_byte(HERO + Hero::HURT, 1 << FLASH));
    a.when(Carry, |a| leap(a, "bounce")).otherwise(|a| leap(a, "tumble"));
    a.ret();
}
