//! Fonts, strings and numbers.

use cpc464_asm::Setting;
use cpc464_asm::cpc::text::{self, Font};
use cpc464_asm::cpc::video::{SCREEN, SCREEN_SIZE};
use cpc464_asm::cpc::{Picture, machine};
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

use crate::bench::{Bench, speckled};

/// The screen after `body` has run with this font, or the standard one of this mode.
fn printed(font: impl Setting, body: impl Fn(&mut Asm) + 'static) -> Result<Vec<u8>> {
    let program = Linker::new().with(font).link(move |a| {
        body(a.clobbers(A | BC | DE | HL));
        a.ret();
    })?;
    let mut rig = Rig::load(&program);
    rig.call(program.entry()).run()?;
    rig.read(SCREEN, SCREEN_SIZE.into())
}

#[test]
fn every_glyph_of_a_font_from_a_picture_prints_as_it_was_drawn() -> Result {
    let glyphs = speckled(95 * 8, 8, Mode::Two, 0);
    for mode in [Mode::Zero, Mode::One, Mode::Two] {
        let font = Font::from_picture(&glyphs, 8, mode);
        let pen = mode.pens() as u8 / 2;
        let mut bench = Bench::with(Linker::new().with(font), text::print_char)?;
        for (code, glyph) in (b' '..).zip(glyphs.cells(8, 8)) {
            let out = bench.call(|call| call.a(code).c(pen).de(SCREEN))?;
            let rows =
                (0..8).map(|y| bench.rig.read(SCREEN + y * 0x800, (out.de - SCREEN.0).into()));
            let expected = glyph.map(|lit| lit.map(|lit| lit * pen)).bytes(mode);
            assert_eq!(rows.collect::<Result<Vec<_>>>()?.concat(), expected, "{code} in {mode:?}");
        }
    }
    Ok(())
}

#[test]
fn the_standard_font_looks_the_same_in_every_mode() -> Result {
    let one = Picture::from_grid("0100\n1100\n0100\n0100\n0100\n0100\n1110")?;
    for mode in [Mode::Zero, Mode::One, Mode::Two] {
        let scale = mode.pixels_per_byte() / 2;
        let expected = Picture::from_fn(4 * scale, 7, |x, y| one.pen(x / scale, y));
        let screen = printed(mode, |a| text::write(a, SCREEN, 1, "1"))?;
        assert!(screen == expected.screen(mode), "{mode:?}");
    }
    Ok(())
}

#[test]
fn a_glyph_gains_a_gap_and_may_be_lit_from_above() -> Result {
    let font = Font::parse(&format!(": ~\n{}", "  #..#\n".repeat(8)), Mode::One)?;
    assert_eq!((font.width("~~"), font.width("a")), (Some(4), None));
    let screen = printed(font.with_highlight(2, 3), |a| text::write_centred(a, SCREEN, 2, "~"))?;
    let pen = |x, y| matches!(x, 156 | 159).then_some(if y < 4 { 3 } else { 2 });
    assert!(screen == Picture::from_fn(320, 8, pen).screen(Mode::One));
    Ok(())
}

#[test]
fn a_number_prints_as_its_digits_would() -> Result {
    for (number, digits) in [(0, "0"), (42, "042"), (1234, "34"), (65535, "65535")] {
        let as_number = printed(Font::default(), move |a| {
            a.ld(HL, number);
            a.ld(BC, pair(digits.len(), 5));
            a.ld(DE, text::at(3, 24));
            a.call(text::print_number);
        })?;
        assert!(
            as_number
                == printed(Font::default(), move |a| text::write(a, text::at(3, 24), 5, digits))?
        );
    }
    Ok(())
}

#[test]
fn text_that_cannot_be_shown_fails_the_build() {
    let fault = |words: String| {
        let program = machine::linker(0x4000).link(move |a| {
            machine::take_over(a);
            a.forever(|a| text::write_centred(a, SCREEN, 1, &words));
        });
        program.unwrap_err().to_string()
    };
    assert!(fault("café".into()).ends_with("the font has no 'é', for \"café\""));
    assert!(fault("W".repeat(27)).ends_with("is 81 bytes wide, and a row has 80"));
}
