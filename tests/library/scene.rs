//! Sprites over a scrolling map, against pictures made in Rust.

use cpc464_asm::cpc::frame::{self, Timetable};
use cpc464_asm::cpc::panel::Panel;
use cpc464_asm::cpc::scene::{self, FLASH, MIRRORED, Sprite, Sprites, slot};
use cpc464_asm::cpc::tilemap::{self, Tile, TileMap};
use cpc464_asm::cpc::video::{SCREEN, SCREEN_SIZE};
use cpc464_asm::cpc::{Picture, controls, machine, view};
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};
use cpc464_tests::noise;

use crate::bench::{assert_same, shown, speckled};
use crate::screens::start;

const SIDE: usize = 40;

fn map(mode: Mode) -> TileMap {
    let tile = |seed| Tile {
        picture: speckled(4 * mode.pixels_per_byte(), 8, mode, seed),
        class: String::new(),
    };
    let cells = noise(SIDE * SIDE).iter().map(|byte| byte % 50).collect();
    TileMap { width: SIDE, cells, tiles: (0..50).map(tile).collect(), objects: Vec::new() }
}

/// The view of `map` from this cell.
fn scenery(map: &TileMap, (left, top): (usize, usize), rows: usize) -> Picture {
    let width = map.tiles[0].picture.width();
    Picture::from_fn(20 * width, 8 * rows, |x, y| {
        let tile = map.cells[(top + y / 8) * map.width + left + x / width];
        map.tiles[usize::from(tile)].picture.pen(x % width, y % 8)
    })
}

ram! {
    /// A direction plus one, for the next frame.
    static SCROLL: u8;
}

/// The test places sprites when this is reached.
fn think(a: &mut Asm) {
    a.ret();
}

fn game(a: &mut Asm) {
    start(a);
    a.call(tilemap::load);
    // The end of the ring is in view.
    a.ld(HL, 400);
    a.ld([view::CORNER], HL);
    a.ld(DE, 0);
    a.call(tilemap::show);
    a.call(scene::reset);
    a.call(frame::resume);
    a.forever(|a| {
        a.call(think);
        a.call(frame::await_frame);
        a.ld(A, [SCROLL]);
        a.sub(1);
        a.when(NoCarry, |a| {
            a.call(tilemap::scroll);
            a.call_if(Carry, scene::follow_scroll);
        });
        a.call(scene::draw);
    });
}

fn rig(mode: Mode, sprites: Sprites, timetable: Timetable, items: &[Item]) -> Result<Rig> {
    let map = map(mode);
    let linker =
        machine::linker(0x2000).with(mode).with(sprites).with(timetable).with(map.tileset(mode));
    let linker = linker
        .with(map)
        .also(scene::place)
        .also(scene::animate)
        .also(tilemap::set)
        .also(scene::touching);
    let mut rig = Rig::load(&items.iter().cloned().fold(linker, Linker::also).link(game)?);
    rig.run_to(think)?;
    Ok(rig)
}

fn next_frame(rig: &mut Rig) -> Result {
    rig.run_to(frame::await_frame)?;
    rig.run_to(think).map(drop)
}

/// Three sprites leap about, in every style and over every edge, while the view wanders. Each
/// picture must be exact, and none may cost a frame.
fn check(mode: Mode, sprites: Sprites, timetable: Timetable) -> Result {
    let Sprites { width, tallest, transparent, .. } = sprites;
    let (pixels, rows) = (mode.pixels_per_byte(), usize::from(timetable.rows()));
    let picture = |number: usize| {
        let picture = speckled(
            usize::from(width) * pixels,
            [tallest, tallest.div_ceil(2), 1][number].into(),
            mode,
            number,
        );
        picture.map(|pen| pen.filter(|&pen| pen != transparent))
    };
    let images = [0, 1, 2].map(|number| scene::image(format!("image_{number}"), &picture(number)));
    let (mut rig, map) = (rig(mode, sprites, timetable, &images)?, map(mode));
    let (mut origin, mut dice) = ((0usize, 0usize), noise(2000).into_iter().map(usize::from));
    let mut roll = |sides: usize| dice.next().unwrap() % sides;
    for turn in 0..50 {
        let way = [0, 1, 1, 1, 2, 2, 3][roll(7)];
        let moved = |at: usize, by: isize, last| at.saturating_add_signed(by).min(last);
        origin = (
            moved(origin.0, [0, 1, 0, -1][way], SIDE - 20),
            moved(origin.1, [-1, 0, 1, 0][way], SIDE - rows),
        );
        rig.write_byte(SCROLL, way as u8 + 1)?;
        let mut placed = Vec::new();
        for number in 0..3 {
            let (picture, style) = (picture(number), roll(4) << MIRRORED);
            let edgy = |length: usize, size: usize, roll: &mut dyn FnMut(usize) -> usize| {
                let near = roll(size + 2) as isize - size as isize - 1;
                [near, length as isize + near, roll(length) as isize][roll(3)].max(-32)
            };
            let (x, y) =
                (edgy(80, width.into(), &mut roll), edgy(8 * rows, picture.height(), &mut roll));
            let call =
                rig.call(scene::place).l(slot(number as u8)).a((picture.height() | style) as u8);
            call.bc(format!("image_{number}").as_str())
                .e(x as u8)
                .d(y as u8)
                .with_interrupts()
                .run()?;
            let picture = if style & 1 << MIRRORED != 0 { picture.mirrored() } else { picture };
            let white = picture.map(|pen| pen.and(Some(mode.pens() as u8 - 1)));
            placed.push((x, y, if style & 1 << FLASH != 0 { white } else { picture }, number));
        }
        next_frame(&mut rig)?;
        rig.write_byte(SCROLL, 0)?;
        // A leap may rub out part of another sprite for one frame.
        (0..3).try_for_each(|_| next_frame(&mut rig))?;
        let order = rig.read((scene::SPRITES, scene::Page::ORDER), 16)?;
        placed.sort_by_key(|it| order.iter().position(|&entry| entry == slot(it.3 as u8)));
        let feet = |(_, y, picture, _): &(isize, isize, Picture, usize)| {
            (y + picture.height() as isize).clamp(0, 8 * rows as isize)
        };
        let is_shown = |it: &&(isize, isize, Picture, usize)| {
            rig.byte((scene::SPRITES, u16::from(slot(it.3 as u8)) + Sprite::HEIGHT)).unwrap() != 0
        };
        assert!(placed.iter().filter(is_shown).map(feet).is_sorted(), "lower sprites come later");
        let scenery = scenery(&map, origin, rows);
        let expected = Picture::from_fn(scenery.width(), scenery.height(), |x, y| {
            let pen = |(left, top, picture, _): &(isize, isize, Picture, _)| {
                picture.pen(
                    x.checked_add_signed(-left * pixels as isize)?,
                    y.checked_add_signed(-top)?,
                )
            };
            placed.iter().rev().find_map(pen).or(scenery.pen(x, y))
        });
        assert_same(&shown(&rig, mode), &expected, &format!("turn {turn} of {sprites:?}"));
    }
    assert_eq!(rig.byte(frame::MISSED_FRAMES)?, 0);
    Ok(())
}

fn split(rows: u16) -> Timetable {
    Timetable::new().with_panel(Panel::new(rows), &Picture::from_fn(0, 0, |_, _| None), Mode::Zero)
}

#[test]
fn sprites_are_masked_mirrored_flashed_and_clipped_over_a_scrolling_map() -> Result {
    check(Mode::Zero, Sprites::default(), split(5))
}

#[test]
fn so_they_are_at_other_sizes_in_mode_1_and_on_a_whole_screen() -> Result {
    let usual = Sprites { count: 3, ..Sprites::default() };
    check(Mode::One, Sprites { width: 3, tallest: 21, transparent: 2, ..usual }, Timetable::new())?;
    check(
        Mode::Zero,
        Sprites { width: 1, tallest: 32, count: scene::MOST, transparent: 15, ..usual },
        split(12),
    )?;
    check(Mode::Zero, Sprites { width: 8, tallest: 9, crowd: 1, ..usual }, split(2))
}

#[test]
fn a_view_that_scrolls_every_frame_is_whole_in_every_frame() -> Result {
    let dot = speckled(8, 16, Mode::Zero, 0).map(|pen| pen.filter(|&pen| pen != 0));
    for (timetable, rows) in [(split(5), 20), (Timetable::new(), 25)] {
        let mut rig = rig(Mode::Zero, Sprites::default(), timetable, &[scene::image("dot", &dot)])?;
        rig.call(scene::place).l(0).a(16).bc("dot").e(38).d(90).run()?;
        let mut origin = (0, 0);
        for way in [controls::RIGHT, controls::DOWN, controls::LEFT, controls::UP] {
            for _ in 0..6 {
                rig.write_byte(SCROLL, way + 1)?;
                rig.run_to(frame::await_frame)?;
                let step = |at: usize, by| at.saturating_add_signed(by);
                origin = (
                    step(origin.0, [0, 1, 0, -1][usize::from(way)]),
                    step(origin.1, [-1, 0, 1, 0][usize::from(way)]),
                );
                let expected = scenery(&map(Mode::Zero), origin, rows).overlaid(&dot, 76, 90);
                rig.run_to(think)?;
                let mut later = rig.clone();
                later.run_until_byte(frame::TICK, 3)?;
                later.run_to_vsync()?;
                assert_same(
                    &shown(&later, Mode::Zero),
                    &expected,
                    &format!("{rows} rows, at {origin:?}"),
                );
            }
        }
        assert_eq!(rig.byte(frame::MISSED_FRAMES)?, 0);
    }
    Ok(())
}

#[test]
fn every_tile_that_is_set_gets_painted_however_many_there_are() -> Result {
    let (mut rig, mut map) = (rig(Mode::Zero, Sprites::default(), split(5), &[])?, map(Mode::Zero));
    for number in 0..60u8 {
        let (x, y) = (number % 25, number / 3);
        rig.call(tilemap::set).e(x).d(y).a(number % 50).with_interrupts().run()?;
        map.cells[usize::from(y) * SIDE + usize::from(x)] = number % 50;
    }
    rig.run_frames(u64::from(view::MOST_TOUCHED) + 3)?;
    assert_same(&shown(&rig, Mode::Zero), &scenery(&map, (0, 0), 20), "in the end");
    assert_eq!(rig.bytes("map_cells")?, map.cells);
    Ok(())
}

#[test]
fn an_animation_loops_and_starts_afresh_when_it_replaces_another() -> Result {
    let pictures = [0, 1, 2].map(|seed| speckled(8, 8, Mode::Zero, seed));
    let items =
        [scene::animation("run", &pictures, 2), scene::animation("fall", &pictures[..2], 1)];
    let mut rig = rig(Mode::Zero, Sprites::default(), split(5), &items)?;
    for image in "run_0 run_0 run_1 run_1 run_2 run_2 run_0 fall_0 fall_1 fall_0 run_0 run_0 run_1"
        .split(' ')
    {
        let animation = &image[..image.len() - 2];
        rig.call(scene::animate).l(slot(1)).a(1 << MIRRORED).bc(animation).de(0x1010).run()?;
        let field = |field| (scene::SPRITES, Sprite::SIZE + field);
        assert_eq!(Addr(rig.word(field(Sprite::IMAGE))?), rig.address(image)?, "{image}");
        assert_eq!(rig.byte(field(Sprite::HEIGHT))?, 8 | 1 << MIRRORED);
    }
    Ok(())
}

#[test]
fn the_quick_painter_paints_what_the_usual_one_does() -> Result {
    let map = map(Mode::Zero);
    let linker = machine::linker(0x2000).with(map.tileset(Mode::Zero)).with(map.clone());
    let mut rig =
        Rig::load(&linker.also(tilemap::load).also(tilemap::fill).link(view::paint_unscrolled)?);
    rig.call(tilemap::load).run()?;
    rig.call(tilemap::fill).b(25).c(20).de(0).run()?;
    rig.call(view::paint_unscrolled).run()?;
    assert!(rig.read(SCREEN, SCREEN_SIZE.into())? == scenery(&map, (0, 0), 25).screen(Mode::Zero));
    Ok(())
}

#[test]
fn what_does_not_suit_the_scene_fails_the_build() {
    let fault = |linker: Linker, item: Item| linker.link_item(item).unwrap_err().to_string();
    let wide = scene::image("wide", &speckled(10, 8, Mode::Zero, 0));
    assert!(fault(Linker::new(), wide).ends_with("`wide` is 10×8, and `Sprites` allows 8×16"));
    let crowded = Linker::new().with(Sprites { count: 14, ..Sprites::default() });
    assert!(
        fault(crowded, scene::reset.item()).ends_with("`Sprites::count` is from 1 to 13, not 14")
    );
    assert!(fault(Linker::new(), view::paint.item()).contains("give the linker a `Tileset`"));
    assert!(fault(Linker::new(), tilemap::load.item()).contains("give the linker a `TileMap`"));
    let other_mode = Linker::new().with(map(Mode::One).tileset(Mode::One));
    assert!(fault(other_mode, view::paint.item()).ends_with("give the linker `Mode::One`"));
    let small = Linker::new().with(TileMap { width: 10, ..map(Mode::Zero) });
    assert!(fault(small, tilemap::load.item()).contains("is 10×160, not from 20×25"));
}

#[test]
fn sprites_touch_when_they_overlap_by_more_than_their_leeway() -> Result {
    let mut rig = rig(Mode::Zero, Sprites::default(), split(5), &[])?;
    rig.call(scene::place).l(slot(2)).a(16).bc(0).e(1).d(50).run()?;
    for (x, y) in (-4..=5i8).flat_map(|x| (40..70).map(move |y| (x, y))) {
        rig.call(scene::place).l(slot(5)).a(8).bc(0).e(x.cast_unsigned()).d(y).run()?;
        let expected = (-1..=3).contains(&x) && (45..64).contains(&y);
        for (h, l) in [(2, 5), (5, 2)] {
            assert_eq!(
                rig.call(scene::touching).h(slot(h)).l(slot(l)).run()?.carry,
                expected,
                "{x}, {y}"
            );
        }
    }
    assert!(!rig.call(scene::touching).h(slot(0)).l(slot(1)).run()?.carry, "both are hidden");
    Ok(())
}

#[test]
fn a_pixel_is_found_on_the_map_and_in_the_view() -> Result {
    for mode in [Mode::Zero, Mode::One] {
        let mut map = map(mode);
        map.tiles.iter_mut().step_by(2).for_each(|tile| tile.class = "even".into());
        let (class_at, pixels) = (tilemap::class_at(&["even"]), mode.pixels_per_byte() as i16);
        let linker = Linker::new().with(map.clone()).also(tilemap::load).also(tilemap::to_view);
        let program = linker.link_item(class_at)?;
        let mut rig = Rig::load(&program);
        rig.call(tilemap::load).run()?;
        rig.write(view::ORIGIN, &[7, 9])?;
        let places = [-3000i16, -1, 0, 39, 40, 100, 295, 296, 319, 320, 639, 640, 2048, 5000];
        for (x, y) in places.into_iter().flat_map(|x| places.map(|y| (x, y))) {
            let out =
                rig.call(program.entry()).hl(x.cast_unsigned()).de(y.cast_unsigned()).run()?;
            let [column, row] =
                [x / (4 * pixels), y / 8].map(|it| it.clamp(0, SIDE as i16 - 1) as u8);
            let tile = map.cells[usize::from(row) * SIDE + usize::from(column)];
            assert_eq!((out.e, out.d, out.a), (column, row, 1 - tile % 2), "{x}, {y}");

            let out =
                rig.call(tilemap::to_view).hl(x.cast_unsigned()).de(y.cast_unsigned()).run()?;
            let [byte, line] = [x.div_euclid(pixels) - 7 * 4, y - 9 * 8];
            if [byte, line].iter().all(|it| (-32..224).contains(it)) {
                assert_eq!((out.e, out.d), (byte as u8, line as u8), "{x}, {y}");
            } else {
                assert_eq!(out.e, 0x80, "{x}, {y}");
            }
        }
    }
    Ok(())
}

#[test]
fn the_view_slides_to_the_screenful_that_holds_a_pixel() -> Result {
    let map = map(Mode::Zero);
    let linker = machine::linker(0x2000).with(map.tileset(Mode::Zero)).with(map);
    let mut rig = Rig::load(&linker.link(tilemap::slide_to)?);
    for (x, y, origin, steps) in
        [(159, 199, [0, 0], 0), (160, 0, [20, 0], 20), (0, 999, [0, 15], 35), (0, 9, [0, 0], 15)]
    {
        for step in 0..=steps {
            assert_eq!(rig.call(tilemap::slide_to).hl(x).de(y).run()?.carry, step < steps);
        }
        assert_eq!(rig.bytes(view::ORIGIN)?, origin);
        // With no timetable, the CRTC is told at once.
        let start = &rig.cpc().snapshot().crtc.registers[12..14];
        assert_eq!(
            u16::from_be_bytes([start[0], start[1]]) % 1024,
            rig.word(view::CORNER)? * 2 % 1024
        );
    }
    Ok(())
}
