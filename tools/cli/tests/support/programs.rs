//! Programs that give the command something to show, play and save.

use cpc464_asm::cpc::firmware::{
    CAS_NOISY, CAS_OUT_CLOSE, CAS_OUT_DIRECT, CAS_OUT_OPEN, KL_ROM_WALK, KM_WAIT_CHAR, TXT_OUTPUT,
};
use cpc464_asm::cpc::{ports, psg, video};
use cpc464_asm::prelude::*;
use cpc464_media::{Disc, File, Format, Snapshot};
use cpc464_tests::disc_of;

fn binary(name: &str, entry: impl Fn(&mut Asm) + 'static) -> File {
    assemble(entry).unwrap().binary(name)
}

/// A snapshot that needs no firmware: it sets the border to `border`, sounds 440 Hz on the left,
/// and keeps changing a byte of the screen.
pub fn beacon(border: Colour) -> Vec<u8> {
    let file = binary("BEACON", move |a| {
        a.never_returns();
        a.ld(A, ports::BORDER);
        a.ld(E, ports::ink(border));
        a.call(video::set_ink);
        for (register, value) in [(psg::TONE, 142), (psg::MIXER, 0x3E), (psg::VOLUME, 15)] {
            a.ld(A, register);
            a.ld(E, value);
            a.call(psg::write);
        }
        a.ld(HL, 0xC000);
        a.forever(|a| {
            a.inc([HL]);
            a.nop(); // Seven microseconds do not divide a frame.
        });
    });
    Snapshot::running(&file).unwrap().write()
}

/// Where [`notepad`] keeps what has been typed.
pub const TYPED: u16 = 0x8000;
const SAVED_AS: &str = "NOTES";

/// Shows `Note:`, and then what is typed. Each Return saves all the text as `NOTES`, and shows a
/// `+` if that worked or a `-` if not.
pub fn notepad() -> File {
    binary("DISC", |a| {
        a.never_returns();
        // Starting a program switches the disc ROM off.
        a.ld(DE, 0x0040);
        a.ld(HL, 0xB0FF);
        a.call(KL_ROM_WALK);
        a.ld(A, 1);
        a.call(CAS_NOISY);
        for character in "Note:".chars() {
            a.ld(A, character);
            a.call(TXT_OUTPUT);
        }
        a.ld(HL, TYPED);
        a.forever(|a| {
            a.call(KM_WAIT_CHAR);
            a.cp('\r');
            a.when(Zero, |a| {
                a.push(HL);
                a.call(save);
                a.pop(HL);
                a.ld(A, '+');
                a.when(NoCarry, |a| a.ld(A, '-'));
            })
            .otherwise(|a| {
                a.ld([HL], A);
                a.inc(L);
            });
            a.call(TXT_OUTPUT);
        });
    })
}

/// Saves the L bytes that have been typed, and sets Carry if it could.
fn save(a: &mut Asm) {
    a.takes(L).returns(Carry).clobbers(A | BC | DE | HL | IX);
    a.ld(H, 0);
    a.push(HL);
    a.ld(B, SAVED_AS.len() as u8);
    a.ld(HL, file_name);
    a.ld(DE, 0x7000);
    a.call(CAS_OUT_OPEN);
    a.pop(DE);
    a.ret_if(NoCarry);
    a.ld(HL, TYPED);
    a.ld(BC, 0);
    a.ld(A, 2); // Binary.
    a.call(CAS_OUT_DIRECT);
    a.ret_if(NoCarry);
    a.jp(CAS_OUT_CLOSE);
}

fn file_name(a: &mut Asm) {
    a.bytes(SAVED_AS);
}

/// A disc that starts [`notepad`].
pub fn notepad_disc() -> Vec<u8> {
    disc_of(Format::Data, &[notepad()]).write()
}

/// What [`notepad`] has saved on a disc, if anything.
pub fn notes_on(image: &[u8]) -> Option<String> {
    let file = Disc::read(image).expect("the image is whole").file(SAVED_AS).ok()?;
    String::from_utf8(file.data).ok()
}
