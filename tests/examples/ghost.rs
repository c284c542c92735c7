//! A ghost glides across the screen.

use cpc464_asm::cpc::{Picture, ports, sprite, video};
use cpc464_asm::{Release, prelude::*};

const GHOST: &str = "
    00 00111100 00
    00 01111110 00
    00 11211211 00
    00 11111111 00
    00 11111111 00
    00 10100101 00";

ram! { static COLUMN: u8; }

fn start(a: &mut Asm) {
    a.never_returns();
    a.di();
    a.ld(SP, 0xC000);
    ports::send(a, ports::GATE_ARRAY, ports::rmr(Mode::Zero));
    a.ld(HL, palette);
    a.call(video::set_palette);
    a.xor(A);
    a.ld([COLUMN], A);
    a.call(video::fill_screen);
    a.forever(|a| {
        a.call(video::wait_vsync);
        a.call(glide);
    });
}

fn palette(a: &mut Asm) {
    video::palette(a, &[Colour::Blue, Colour::BrightWhite, Colour::Black], Colour::Black);
}

/// Draws the ghost a byte further right, until the edge. Its margin of pen 0 rubs out its trail.
fn glide(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).budget_us(500);
    a.ld(A, [COLUMN]);
    a.cp(74);
    a.ret_if(Zero);
    a.inc(A);
    a.ld([COLUMN], A);
    a.ld(D, 96);
    a.ld(E, A);
    a.call(video::locate);
    a.ex(DE, HL);
    a.jp(sprite::compiled("ghost", &Picture::from_grid(GHOST).unwrap(), Mode::Zero));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let release = Release::new("GHOST", &assemble(start)?)?;
    std::fs::write("ghost.dsk", release.disc()?.write())?;
    std::fs::write("ghost.cdt", release.tape()?.write())?;
    Ok(())
}

#[test]
fn the_ghost_glides_a_byte_a_frame() -> cpc464_harness::Result {
    let mut rig = cpc464_harness::Rig::load(&assemble(start)?);
    rig.run_until_byte(COLUMN, 10)?;
    rig.run_to_vsync()?;
    rig.run_frames(20)?;
    assert_eq!(rig.byte(COLUMN)?, 30);
    cpc464_harness::assert_frame!("ghost", rig);
    Ok(())
}
