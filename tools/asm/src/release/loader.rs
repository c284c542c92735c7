//! The loader: show the picture, read the program, unpack it over everything, and start it.
//!
//! | Addresses | While loading | At the end |
//! |---|---|---|
//! | &0100-&8FFF | Packed bytes as they arrive | The program, anywhere up to &BFFF |
//! | &9000-&9FFF | The loader and the firmware's buffer | |
//! | &C000-&FFFF | The picture | The packed program's tail, the unpacker and its stack |

use super::{Part, Release, Screen, files, turbo};
use crate::cpc::firmware::{
    MC_WAIT_FLYBACK, SCR_SET_BORDER, SCR_SET_INK, SCR_SET_MODE, TXT_OUTPUT,
};
use crate::cpc::ports::{self, GATE_ARRAY};
use crate::cpc::{video, zx0};
use crate::prelude::*;

/// Where packed bytes are read to.
pub(super) const PACKED: Addr = Addr(0x0100);
/// The most packed bytes that fit below the loader.
pub(super) const PACKED_ROOM: usize = LOADER as usize - PACKED.index();

const LOADER: u16 = 0x9000;
const LOADER_END: u16 = 0x9FFF;
/// The last step runs from screen memory, since the program may fill all the rest.
const FINISH: Region = Region::new("finish");
const FINISH_START: u16 = 0xFE00;

/// Where the parts come from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Disc,
    Tape,
    Turbo,
}

pub(super) fn build(release: &Release, source: Source) -> Result<Program, BuildError> {
    let release = release.clone();
    Linker::new()
        .region(Region::CODE, LOADER..=LOADER_END)
        .region(FINISH, FINISH_START..=FINISH_START + 0xFF)
        .stored(FINISH, Region::CODE)
        .link(move |a| load(a, &release, source))
}

fn load(a: &mut Asm, release: &Release, source: Source) {
    a.never_returns();
    let read = |a: &mut Asm, part: &Part| {
        match source {
            Source::Disc | Source::Tape => files::read_part(a, part),
            Source::Turbo => turbo::read_part(a, part),
        }
        a.jp_if(NoCarry, fail(source));
    };
    match source {
        Source::Disc => files::select_disc(a),
        Source::Tape => files::hush_tape(a),
        Source::Turbo => {}
    }
    if let Some(screen) = &release.screen {
        read(a, &screen.part);
        show(a, screen);
    }
    read(a, &release.program);

    a.di();
    let mode = release.screen.as_ref().map_or(Mode::One, |screen| screen.mode);
    ports::send(a, GATE_ARRAY, ports::rmr(mode));
    a.ld(E, ports::ink(Colour::Black));
    a.ld(A, ports::BORDER);
    a.repeat_until(Minus, |a| {
        a.call(video::set_ink);
        a.dec(A);
    });
    a.ld(HL, FINISH.stored_at());
    a.ld(DE, FINISH.start());
    a.ld(BC, FINISH.size());
    a.ldir();
    a.jp(finish(release));
}

/// In place: unpacks the picture in the dark, and then lights it.
fn show(a: &mut Asm, screen: &Screen) {
    a.ld(HL, inks("darkness", &[]));
    a.call(set_inks);
    a.ld(A, screen.mode as u8);
    a.call(SCR_SET_MODE);
    a.ld(HL, PACKED);
    a.ld(DE, video::SCREEN);
    a.call(zx0::unpack);
    a.ld(HL, inks("picture_inks", &screen.palette));
    a.call(set_inks);
}

/// A table of the firmware's numbers for 16 colours; black where none is given.
fn inks(name: &str, palette: &[Colour]) -> Item {
    let numbers: [u8; video::PENS] =
        std::array::from_fn(|pen| palette.get(pen).map_or(0, |colour| colour.firmware()));
    generated(name, move |a| a.bytes(numbers))
}

/// Sets the [`inks`] at HL through the firmware, which would otherwise put its own back, and waits
/// until they show.
fn set_inks(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    let set = |a: &mut Asm, entry| {
        a.ld(B, [HL]);
        a.ld(C, B);
        a.push(HL);
        a.call(entry);
        a.pop(HL);
    };
    set(a, SCR_SET_BORDER);
    a.xor(A);
    a.repeat_until(Zero, |a| {
        a.push(AF);
        set(a, SCR_SET_INK);
        a.pop(AF);
        a.inc(HL);
        a.inc(A);
        a.cp(video::PENS);
    });
    a.times(B, 2, |a| {
        a.call(MC_WAIT_FLYBACK);
        a.halt();
        a.halt();
    });
    a.ret();
}

/// Stops with a message that says what to do.
fn fail(source: Source) -> Item {
    let message = match source {
        Source::Disc => "Disc error. Reset and try again.",
        Source::Tape => "Tape error. Reset, rewind and try again.",
        Source::Turbo => "Tape error. Reset, rewind and try again,or use the slow tape.",
    };
    generated("fail", move |a| {
        a.never_returns();
        a.ld(A, Mode::One as u8);
        a.call(SCR_SET_MODE);
        a.ld(HL, inks("message_inks", &[Colour::Black, Colour::BrightWhite]));
        a.call(set_inks);
        a.ld(HL, generated("message", move |a| a.bytes(message)));
        a.times(B, message.len(), |a| {
            a.ld(A, [HL]);
            a.call(TXT_OUTPUT);
            a.inc(HL);
        });
        a.forever(|a| a.halt());
    })
}

/// Moves the packed program up under this routine, far enough ahead that unpacking never
/// overtakes it, then unpacks and starts it.
fn finish(release: &Release) -> Item {
    interface! { const PROGRAM { never_returns } }
    let (length, address, entry) = (release.program.packed.len(), release.address, release.entry);
    generated("finish", move |a| {
        a.region(FINISH).never_returns();
        a.ld(SP, 0);
        a.ld(HL, addr(PACKED) + length - 1);
        a.ld(DE, FINISH_START - 1);
        a.ld(BC, length);
        a.lddr();
        a.ex(DE, HL);
        a.inc(HL);
        a.ld(DE, address);
        a.call(unpack_from_screen);
        a.jp(PROGRAM.at(entry));
    })
}

fn unpack_from_screen(a: &mut Asm) {
    zx0::unpacker(a.region(FINISH), read_number_from_screen);
}

fn read_number_from_screen(a: &mut Asm) {
    zx0::read_number(a.region(FINISH));
}
