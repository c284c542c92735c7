//! The font and its routines.

use antidote::engine::art::pen;
use antidote::engine::{text, video};
use cpc464_harness::{Addr, Micros, Result, Rig, assert_frame};

use crate::title;

/// Room for a string, in the part of the screen's last block that is never shown.
const STRING: Addr = Addr(0xFFD0);

fn blank() -> Result<Rig> {
    let mut rig = title()?;
    rig.call(video::clear_full).run()?;
    Ok(rig)
}

fn print(rig: &mut Rig, row: u16, pen: u8, words: &str) -> Result<Micros> {
    rig.write(STRING, &text::encode(words))?;
    let out = rig.call(text::print).hl(STRING).de(text::at(1, row)).c(pen).run()?;
    assert_eq!(out.de, text::at(1 + text::width(words), row));
    Ok(out.time)
}

fn screen(rig: &Rig) -> Result<Vec<u8>> {
    rig.read(Addr(text::at(0, 0)), usize::from(STRING.0 - text::at(0, 0)))
}

#[test]
fn every_glyph_prints_in_the_width_that_the_build_expects() -> Result {
    let mut rig = blank()?;
    print(&mut rig, 0, pen::WHITE, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")?;
    print(&mut rig, 2, pen::LIME, "abcdefghijklmnopqrstuvwxyz")?;
    print(&mut rig, 4, pen::RED, r#"!"'()*+,-./:;=?@[]\ <>^_"#)?;
    assert!(print(&mut rig, 6, pen::ORANGE, "0123456789")? < Micros(10 * 370));
    rig.run_frames(2)?;
    assert_frame!("font", rig.picture().crop(64, 36, 640, 56).scaled(1, 2));
    Ok(())
}

#[test]
fn numbers_print_as_their_digits_and_erase_to_nothing() -> Result {
    let blank = blank()?;
    for (number, digits) in
        [(0, "0"), (7, "007"), (255, "255"), (10_000, "10000"), (65_535, "65535")]
    {
        let (mut as_number, mut as_text) = (blank.clone(), blank.clone());
        let (place, count) = (text::at(1, 3), digits.len() as u8);
        as_number.call(text::print_number).hl(number).b(count).c(pen::BLUE).de(place).run()?;
        print(&mut as_text, 3, pen::BLUE, digits)?;
        assert!(screen(&as_number)? == screen(&as_text)?, "{digits}");
        as_number.call(text::erase).de(place).b(2 * count).run()?;
        assert!(screen(&as_number)? == screen(&blank)?);
    }
    Ok(())
}
