//! The table in docs/library.md is made here, from the build.

use std::{env, fs};

use cpc464_asm::cpc::{bits, blit, keyboard, psg, random, sprite, text, video, zx0};
use cpc464_asm::prelude::*;

use crate::bench::entry_proof;
use crate::drawing::ghost;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/library.md");
const HEAD: &str = "| Routine | Contract | Bytes | µs | CPCtelera, µs |\n|---|---|--:|--:|--:|\n";

/// Each routine's name, and the figure that CPCtelera documents for its own.
fn routines() -> Vec<(&'static str, Item, Option<u64>)> {
    macro_rules! rows {
        ($($routine:expr $(=> $peer:literal)?),*) => {
            vec![$((stringify!($routine), $routine.item(), None$(.or(Some($peer)))?)),*]
        };
    }
    let mut rows = rows![
        blit::tile_4x8 => 195, sprite::masked(4, 8) => 757,
        bits::get => 32, bits::set => 40, bits::clear => 40,
        random::byte => 20, random::wide,
        keyboard::scan => 170, keyboard::scan_to, keyboard::is_down, keyboard::first_down,
        video::wait_vsync, video::set_ink, video::set_palette, video::set_crtc,
        video::standard_crtc, video::fill_screen, video::locate,
        psg::write, psg::write_all, psg::silence, text::copy, zx0::unpack
    ];
    let compiled = sprite::compiled("ghost", &ghost(), Mode::Zero);
    rows.insert(2, ("sprite::compiled(…)", compiled, Some(757)));
    rows
}

fn row(name: &str, routine: Item, peer: Option<u64>) -> String {
    let program = Linker::new().link_item(routine).unwrap();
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
