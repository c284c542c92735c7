//! Pictures from PNG and from text.

use cpc464_asm::cpc::Picture;
use cpc464_asm::prelude::*;
use insta::assert_snapshot;
use png::{BitDepth, ColorType};

const PALETTE: [Colour; 3] = [Colour::Black, Colour::Orange, Colour::BrightWhite];

/// A PNG of two pixels side by side.
fn png(colour: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[0xFF, 0xFF, 0xFF, 0, 0, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn every_way_of_saving_a_png_gives_the_same_pens() {
    let black_and_white = [
        png(ColorType::Rgb, BitDepth::Eight, &[0, 0, 0, 255, 255, 255]),
        png(ColorType::Rgb, BitDepth::Sixteen, &[[0; 6], [255; 6]].concat()),
        png(ColorType::Rgba, BitDepth::Eight, &[0, 2, 1, 255, 0xF3, 0xF3, 0xF0, 255]),
        png(ColorType::Grayscale, BitDepth::One, &[0b0100_0000]),
        png(ColorType::Indexed, BitDepth::Four, &[0x10]),
    ];
    for png in black_and_white {
        assert_eq!(Picture::from_png(&png, &PALETTE).unwrap(), Picture::from_grid("02").unwrap());
    }
    let cut_out = png(ColorType::Rgba, BitDepth::Eight, &[9, 99, 200, 0, 255, 0x7F, 0, 255]);
    assert_eq!(Picture::from_png(&cut_out, &PALETTE).unwrap(), Picture::from_grid(".1").unwrap());
}

#[test]
fn a_wrong_colour_is_named_with_its_place() {
    let error = |rgb: [u8; 3]| {
        let png = png(ColorType::Rgb, BitDepth::Eight, &[[0; 3], rgb].concat());
        Picture::from_png(&png, &PALETTE).unwrap_err()
    };
    assert_snapshot!(error([0, 0x80, 0xFF]), @"pixel 1,0 is #0080FF (SkyBlue), which is not in the palette");
    assert_snapshot!(error([0x40, 0, 0]), @"pixel 1,0 is #400000, which is no CPC colour: each of red, green and blue must be 00, 80 or FF");
    assert!(Picture::from_png(b"GIF89a..", &PALETTE).is_err());
}

#[test]
fn a_grid_reads_the_same_however_it_was_typed() {
    let clean = Picture::from_grid("A.\n1F").unwrap();
    assert_eq!(Picture::from_grid("\u{FEFF}\r\n  a .\r\n\t1 f \r\n\r\n").unwrap(), clean);
    assert_eq!(Picture::from_grid("A.\r1F\r").unwrap(), clean);
    assert_snapshot!(Picture::from_grid("A.\n1").unwrap_err(), @"row 2 has 1 pixels, but the first has 2");
    assert_snapshot!(Picture::from_grid("A#").unwrap_err(), @"row 1 has '#': a pixel is a pen from 0 to F, or . for transparent");
}

#[test]
fn masks_keep_the_transparent_pixels() {
    let picture = Picture::from_grid("1. .F").unwrap();
    assert_eq!(picture.masked_bytes(Mode::Zero), [0x55, 0x80, 0xAA, 0x55]);
    assert_eq!(picture.mirrored().bytes(Mode::Zero), [0xAA, 0x40]);
    assert_eq!(picture.cells(2, 1)[1], Picture::from_grid(".F").unwrap());
    assert_eq!(Picture::from_grid("1\n2").unwrap().flipped().bytes(Mode::One), [0x08, 0x80]);
}
