//! Sprite sheets from PNG, and maps from Tiled.

use std::fs;

use cpc464_asm::cpc::tilemap::{self, MapError, Object, TileMap};
use cpc464_asm::cpc::{Picture, SpriteSheet};
use cpc464_asm::prelude::*;
use cpc464_harness::Result;

use crate::bench::speckled;

const PALETTE: &[Colour] = Colour::ALL.split_at(16).0;
/// Stands for transparent, as in a paint program that has no alpha.
const KEY: [u8; 3] = [0xFF, 0x01, 0xFE];

fn png(picture: &Picture) -> Vec<u8> {
    let rgb = |x, y| picture.pen(x, y).map_or(KEY, |pen| PALETTE[usize::from(pen)].rgb());
    cpc464_harness::Picture::from_fn(picture.width(), picture.height(), rgb).to_png()
}

/// Two rows of three frames with `gap` between and around them. The last two are clear.
fn sheet((width, height): (usize, usize), gap: usize) -> (Picture, [Picture; 4]) {
    let frames = [0, 1, 2, 3].map(|seed| {
        speckled(width, height, Mode::Zero, seed).map(|pen| pen.filter(|&pen| pen != 9))
    });
    let blank = Picture::from_fn(3 * width + 4 * gap, 2 * height + 3 * gap, |_, _| None);
    let place = |sheet: Picture, (index, frame): (usize, _)| {
        sheet.overlaid(frame, gap + index % 3 * (width + gap), gap + index / 3 * (height + gap))
    };
    (frames.iter().enumerate().fold(blank, place), frames)
}

#[test]
fn a_sheet_is_cut_into_rows_of_frames() -> Result {
    for gap in [0, 2] {
        let (picture, frames) = sheet((8, 12), gap);
        let picture = Picture::from_keyed_png(&png(&picture), PALETTE, Some(KEY))?;
        let inner = picture.crop(gap, gap, picture.width() - 2 * gap, picture.height() - 2 * gap);
        for picture in [picture, inner] {
            let sheet = SpriteSheet::new(&picture, (8, 12), gap)?;
            assert_eq!(
                [sheet.row(0), sheet.row(1), sheet.row(2)],
                [&frames[..3], &frames[3..], &[]]
            );
            assert_eq!(sheet.frames(), frames);
        }
    }
    let misfit = SpriteSheet::from_png(&png(&speckled(20, 16, Mode::Zero, 0)), PALETTE, (8, 8));
    assert_eq!(
        format!("{:?}", misfit.unwrap_err()),
        "the sheet is 20×16, which frames of 8×8 do not fill"
    );
    Ok(())
}

/// Reads a map of two by one tiles with these layers, and a tileset in a folder of its own.
fn read(attributes: &str, side: usize, layers: &str) -> Result<TileMap, MapError> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    fs::create_dir(folder.path().join("art")).unwrap();
    let picture = sheet((side, side), 1).0;
    let (width, height, size) =
        (picture.width(), picture.height(), format!("tilewidth='{side}' tileheight='{side}'"));
    write("art/tiles.png", &png(&picture));
    let tileset = format!(
        "<tileset name='t' {size} spacing='1' margin='1' tilecount='6' columns='3'>\
         <image source='tiles.png' trans='ff01fe' width='{width}' height='{height}'/>\
         <tile id='0' type='solid'/><tile id='2' class='gem'/></tileset>"
    );
    write("art/tiles.tsx", tileset.as_bytes());
    let map = format!(
        "\u{feff}<?xml version='1.0'?>\r\n<map version='1.10' {attributes} width='2' height='1' {size}>\
         <tileset firstgid='1' source='art/tiles.tsx'/>{layers}</map>"
    );
    write("map.tmx", map.as_bytes());
    TileMap::from_tiled(folder.path().join("map.tmx"), Mode::Zero, PALETTE)
}

const USUAL: &str = "orientation='orthogonal'";

fn layer(attributes: &str, [left, right]: [u32; 2]) -> String {
    format!(
        "<layer name='l' width='2' height='1' {attributes}><data encoding='csv'>{left},{right}</data></layer>"
    )
}

#[test]
fn layers_and_flips_become_tiles_with_the_topmost_class() -> Result {
    const MIRRORED: u32 = 0x8000_0000;
    const TURNED_LEFT: u32 = 0x6000_0000;
    for side in [8, 16] {
        let group = format!("<group name='g'>{}</group>", layer("", [2 | MIRRORED, 3]));
        let layers = [layer("", [1, 4 | TURNED_LEFT]), group, layer("visible='0'", [4, 4])];
        let (map, tiles) = (read(USUAL, side, &layers.concat())?, sheet((side, side), 1).1);
        let turned = Picture::from_fn(side, side, |x, y| tiles[3].pen(side - 1 - y, x));
        let parts = [(&tiles[0], 0), (&turned, side), (&tiles[1].mirrored(), 0), (&tiles[2], side)];
        let blank = Picture::from_fn(2 * side, side, |_, _| Some(0));
        assert_eq!(
            map.picture(),
            parts.iter().fold(blank, |all, (part, x)| all.overlaid(part, *x, 0))
        );
        let classes =
            Linker::new().with(map.clone()).link_item(tilemap::classes(&["gem", "solid"]))?;
        let class = |cell: usize| classes.image().bytes[usize::from(map.cells[cell])];
        assert_eq!([class(0), class(map.width - 1)], [2, 1]);
        assert!(Linker::new().with(map).link_item(tilemap::classes(&["soild"])).is_err());
    }
    assert_eq!(read(USUAL, 8, &layer("", [0, 1]))?.cells, [0, 1]);
    assert_eq!(read(USUAL, 8, &layer("", [2, 2]))?.tiles.len(), 2);
    Ok(())
}

#[test]
fn objects_are_placed_by_their_top_left() -> Result {
    let objects = "<objectgroup name='o'><object id='1' name='start' type='hero' x='3.4' y='2'><point/></object>\
                   <object id='2' gid='3' x='8' y='8' width='8' height='8'/></objectgroup>";
    let object = |name: &str, class: &str, x, y, width| Object {
        name: name.into(),
        class: class.into(),
        x,
        y,
        width,
        height: width,
    };
    assert_eq!(
        read(USUAL, 8, objects)?.objects,
        [object("start", "hero", 3, 2, 0), object("", "gem", 8, 0, 8)]
    );
    Ok(())
}

#[test]
fn what_a_map_cannot_hold_is_named() {
    let image =
        "<imagelayer name='sky'><image source='art/tiles.png' width='1' height='1'/></imagelayer>";
    for (map, fault) in [
        (read("orientation='isometric'", 8, ""), "it is isometric, and must be orthogonal"),
        (read("orientation='orthogonal' infinite='1'", 8, ""), "it is infinite"),
        (read(USUAL, 12, ""), "its tiles are 12×12, which is no multiple of 8×8"),
        (read(USUAL, 8, &layer("offsetx='3'", [1, 1])), "layer \"l\" has an offset"),
        (read(USUAL, 8, &layer("", [1, 9])), "tileset \"t\" has no tile 8"),
        (read(USUAL, 8, image), "layer \"sky\" is an image"),
        (read(USUAL, 8, &layer("", [1, 1]).replace(" encoding='csv'", "")), "choose CSV"),
        (read(USUAL, 8, "<layer"), "map.tmx: "),
        (TileMap::from_tiled("gone.tmx", Mode::Zero, PALETTE), "gone.tmx: "),
    ] {
        let message = format!("{:?}", map.unwrap_err());
        assert!(message.contains(fault), "{message}");
    }
}
