//! Pixels, and changes made while the beam is drawing.

use cpc464::Colour::*;
use cpc464::{Colour, Config, Cpc, Mode};
use cpc464_asm::cpc::ports::{BORDER, GATE_ARRAY, ink, rmr, send};
use cpc464_asm::cpc::video::{SCREEN, screen_address};
use cpc464_asm::prelude::*;

use crate::programs::*;

/// The second frame of a program whose pens have the colours with their numbers, on a white border.
fn drawn(body: impl Fn(&mut Asm) + 'static, screen: u8) -> Cpc {
    let mut cpc = machine(&Config::default(), move |a| {
        set_ink(a, BORDER, BrightWhite);
        (0..16).rev().for_each(|pen| set_ink(a, pen, Colour::ALL[usize::from(pen)]));
        body(a);
    });
    cpc.ram_mut()[SCREEN.index()..].fill(screen);
    after_frames(cpc, 2)
}

#[test]
fn each_mode_takes_its_pens_from_its_own_bits() {
    let pens = |mode| {
        let frame = drawn(move |a| send(a, GATE_ARRAY, rmr(mode)), 0b1010_0110).screenshot();
        let left = LEFT - usize::from(mode == Mode::Two);
        [0, 1, 2, 3, 4, 5, 6, 7].map(|x| frame.colour_at(left + x, TOP).firmware())
    };
    assert_eq!(pens(Mode::Zero), [13, 13, 13, 13, 2, 2, 2, 2]);
    assert_eq!(pens(Mode::One), [1, 1, 2, 2, 3, 3, 0, 0]);
    assert_eq!(pens(Mode::Two), [1, 0, 1, 0, 0, 1, 1, 0]);
    assert_eq!(pens(Mode::Three), [1, 1, 1, 1, 2, 2, 2, 2]);
}

/// Found by the split rasters of Foursome, Sphere and Tire au Flan.
#[test]
fn an_ink_changes_half_a_character_behind_the_crtc() {
    fn colour(a: &mut Asm) {
        a.db(ink(Orange));
    }
    let out_c: fn(&mut Timeline) = |time| _ = time.out((100, 20), GATE_ARRAY, ink(Orange));
    let out_n: fn(&mut Timeline) = |time| {
        time.at((100, 20), 4, 5, |a| {
            // As a port's high byte, this colour selects the Gate Array.
            a.ld(A, ink(Orange));
            a.out([0xFF], A);
        });
    };
    let outi: fn(&mut Timeline) = |time| {
        time.at((100, 20), 9, 10, |a| {
            a.ld(HL, colour);
            a.ld(B, 0x80);
            a.outi();
        });
    };
    for write in [out_c, out_n, outi] {
        let cpc = drawn(move |a| write(&mut Timeline::new(a)), 0);
        let expected =
            [(0, BrightWhite), (LEFT, Black), (LEFT + 20 * 16 - 8, Orange), (704, BrightWhite)];
        assert_eq!(stripes(&cpc, TOP + 100), expected);
    }
}

#[test]
fn the_mode_changes_when_the_monitors_sync_pulse_ends() {
    let first_line_in_mode_2 = |column| {
        let change =
            move |a: &mut Asm| _ = Timeline::new(a).out((100, column), GATE_ARRAY, rmr(Mode::Two));
        let frame = drawn(change, 0xFF).screenshot();
        (0..200).find(|line| frame.colour_at(700, TOP + line) == Blue)
    };
    assert_eq!([10, 51, 52, 63].map(first_line_in_mode_2), [101, 101, 102, 102].map(Some));
}

#[test]
fn a_byte_shows_in_this_frame_only_if_it_is_written_before_its_fetch() {
    let shows = |column| {
        let write = move |a: &mut Asm| {
            Timeline::new(a).at((100, column), 5, 6, |a| {
                a.ld(A, 0xFF);
                a.ld([screen_address(40, 100)], A);
            });
        };
        drawn(write, 0).screenshot().colour_at(LEFT + 20 * 16, TOP + 100) == Red
    };
    assert_eq!([19, 20, 21].map(shows), [true, true, false]);
}

#[test]
fn hsync_within_the_picture_is_black() {
    let cpc = drawn(|a| _ = Timeline::new(a).crtc((99, 62), 2, 10).crtc((100, 30), 2, 46), 0xFF);
    assert_eq!(stripes(&cpc, TOP + 100)[1..4], [(LEFT, Red), (224, Black), (448, Red)]);
}

#[test]
fn mode_2_leads_by_a_pixel_and_its_changes_of_ink_do_not() {
    let cpc = drawn(
        |a| {
            send(a, GATE_ARRAY, rmr(Mode::Two));
            Timeline::new(a).out((100, 20), GATE_ARRAY, ink(Orange));
        },
        0,
    );
    let expected =
        [(0, BrightWhite), (LEFT - 1, Black), (LEFT + 20 * 16 - 8, Orange), (703, BrightWhite)];
    assert_eq!(stripes(&cpc, TOP + 100), expected);
    assert_eq!([cpc, drawn(|_| {}, 0)].map(|it| it.screenshot().screen_left()), [LEFT - 1, LEFT]);
}
