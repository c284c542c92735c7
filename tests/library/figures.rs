//! The table in docs/library.md is made here, from the build.

use std::{env, fs};

use cpc464_asm::cpc::frame::Timetable;
use cpc464_asm::cpc::panel::Panel;
use cpc464_asm::cpc::tilemap::{Tile, TileMap};
use cpc464_asm::cpc::*;
use cpc464_asm::prelude::*;

use crate::bench::entry_proof;
use crate::boxes::{peer_box, peer_sprite};
use crate::drawing::ghost;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/library.md");
const HEAD: &str = "| Routine | Contract | Bytes | µs | CPCtelera, µs |\n|---|---|--:|--:|--:|\n";

/// Each routine's name, and the worst case that CPCtelera documents for its own, called from C.
fn routines() -> Vec<(&'static str, Item, Option<u64>)> {
    macro_rules! rows {
        ($($routine:expr $(=> $peer:expr)?),*) => {
            vec![$((stringify!($routine), $routine.item(), None$(.or(Some($peer)))?)),*]
        };
    }
    let mut rows = rows![
        blit::tile_4x8 => 195, sprite::masked(4, 8) => 757,
        boxes::sprite(4, 16) => peer_sprite(4, 16), boxes::solid(4, 16) => peer_box(4, 16),
        boxes::grab(4, 16), boxes::draw, boxes::fill,
        buffers::locate => 53, buffers::fill, buffers::flip,
        view::paint_unscrolled => 19 + (35 + 189 * 20) * 20, view::paint_all,
        view::put, view::touch, view::tile_at, view::screen_address,
        tilemap::load, tilemap::cell, tilemap::set, tilemap::show, tilemap::scroll, tilemap::slide_to, tilemap::to_view,
        tilemap::class_at(&[]),
        scene::reset, scene::place, scene::animate, scene::hide, scene::touching, scene::follow_scroll,
        scene::draw_one, scene::draw,
        text::print_char => 888, text::print, text::print_number, text::to_digits, text::erase,
        text::copy,
        music::tick, music::play_tune, music::play_effect,
        frame::install, frame::await_frame, palette::load, palette::set_pen, palette::send,
        palette::brighten, controls::scan, controls::take, controls::bind,
        maths::multiply, maths::multiply_word, maths::divide, maths::divide_words, table::word_at,
        bits::get => 32, bits::set => 40, bits::clear => 40,
        random::byte => 20, random::wide, random::roll, random::roll_below,
        keyboard::scan => 170, keyboard::scan_to, keyboard::is_down, keyboard::first_down,
        video::wait_vsync, video::set_ink, video::set_palette, video::set_crtc,
        video::set_start => 15 + 15, video::standard_crtc, video::fill_screen, video::locate => 53,
        psg::write, psg::write_all, psg::silence, zx0::unpack
    ];
    let compiled = sprite::compiled("ghost", &ghost(), Mode::Zero);
    rows.insert(2, ("sprite::compiled(…)", compiled, Some(757)));
    rows
}

/// The default settings, a play area of 20 rows, and the least of assets.
fn linker() -> Linker {
    let picture = Picture::from_fn(8, 8, |_, _| None);
    let tiles = vec![Tile { picture: picture.clone(), class: String::new() }];
    let map = TileMap { width: 40, cells: vec![0; 1600], tiles, objects: Vec::new() };
    let timetable = Timetable::new().with_panel(Panel::new(5), &picture, Mode::Zero);
    machine::linker(0x1000).with(timetable).with(map.tileset(Mode::Zero)).with(map)
}

fn row(name: &str, routine: Item, peer: Option<u64>) -> String {
    let program = linker().link_item(routine).unwrap();
    let proof = entry_proof(&program);
    let time = proof.time.unwrap();
    if let Some(peer) = peer {
        assert!(time.most.is_some_and(|most| most <= Micros(peer)), "{name} takes {time}");
    }
    let bytes: usize = program.segments().iter().map(|segment| segment.bytes.len()).sum();
    let (contract, time) = (proof.contract.to_string().replace(" |", ","), time.to_string());
    let (time, peer) =
        (time.trim_end_matches(" µs"), peer.map_or(String::new(), |us| us.to_string()));
    format!("| `{name}` | {contract} | {bytes} | {time} | {peer} |\n")
}

/// `INSTA_UPDATE=always` rewrites the table, as it does snapshots.
#[test]
fn the_manual_has_the_figures_of_this_build_and_none_is_slower_than_cpctelera() {
    let rows: String =
        routines().into_iter().map(|(name, item, peer)| row(name, item, peer)).collect();
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (before, rest) = page.split_once(HEAD).expect("the table's heading");
    let (documented, after) = rest.split_at(rest.find("\n\n").expect("text after the table") + 1);
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(PAGE, [before, HEAD, &rows, after].concat()).unwrap();
    } else {
        assert_eq!(
            documented, rows,
            "docs/library.md is out of date: INSTA_UPDATE=always mends it"
        );
    }
}
