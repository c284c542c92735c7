//! The CRTC's counters, and where its three types part.

use cpc464::CrtcKind::{self, *};
use cpc464::{Colour, Config, Cpc, Micros, Run, Stop};
use cpc464_asm::cpc::ports::{CRTC_SELECT, send};
use cpc464_asm::prelude::*;

use crate::programs::*;

const STATUS: u16 = 0xBE00;
const READ: u16 = 0xBF00;

/// The address of the first byte of each of the second frame's lines.
fn line_addresses(mut cpc: Cpc) -> Vec<u16> {
    let middle_of = |line| Micros::FRAME + Micros::LINE * line + Micros(20);
    let mut address = |line| {
        cpc.run(Run::until(middle_of(line)));
        cpc.crtc().line_address().0
    };
    (0..312).map(&mut address).collect()
}

/// The lines between VSYNCs, from the first one on.
fn periods<const N: usize>(mut cpc: Cpc) -> [Option<f64>; N] {
    let mut next = || {
        let start = cpc.now();
        let stop = cpc.run(Run::until(start + Micros::frames(8)).or_vsync());
        (stop == Stop::Vsync).then(|| ((cpc.now() - start).0 as f64 / 32.0).round() / 2.0)
    };
    next();
    std::array::from_fn(|_| next())
}

fn set_up(kind: CrtcKind, registers: &'static [(u8, u8)]) -> Cpc {
    machine(&with_crtc(kind), move |a| set_crtc(a, registers))
}

#[test]
fn lines_are_800_apart_and_rows_80() {
    for kind in CrtcKind::ALL {
        let expected: Vec<u16> = (0..200).map(|y| 0xC000 + y % 8 * 0x800 + y / 8 * 80).collect();
        assert_eq!(line_addresses(set_up(kind, &[]))[..200], expected);
    }
}

#[test]
fn a_scrolled_line_wraps_within_its_block_unless_the_screen_is_32k() {
    for (start, after_wrap) in
        [(&[(12, 0x23), (13, 0xFF)], 0x8000), (&[(12, 0x2F), (13, 0xFF)], 0xC000)]
    {
        let mut cpc = set_up(Type0, start);
        cpc.poke(Addr(0x87FE), 0xF0);
        cpc.poke(Addr(after_wrap), 0x0F);
        let frame = after_frames(cpc, 2).screenshot();
        let colours = [0, 16].map(|x| frame.colour_at(LEFT + x, TOP));
        assert_eq!(colours, [Colour::BrightYellow, Colour::BrightCyan]);
    }
}

#[test]
fn overscan_leaves_no_border() {
    let mut cpc = set_up(Type0, &[(1, 48), (2, 50), (6, 35), (7, 35)]);
    cpc.ram_mut()[0xC000..].fill(0xFF);
    let colours = after_frames(cpc, 3).frame().colours();
    assert!(colours.iter().all(|&colour| colour == Colour::BrightRed));
}

#[test]
fn a_split_screen_suits_every_type() {
    for kind in CrtcKind::ALL {
        let split = || {
            machine(&with_crtc(kind), |a| {
                let mut time = Timeline::new(a);
                time.crtc((20, 0), 4, 9).crtc((21, 0), 7, 20).crtc((22, 0), 12, 0x20);
                time.crtc((100, 0), 4, 28);
            })
        };
        assert_eq!(line_addresses(split())[79..81], [0xFAD0, 0x8000], "{kind:?}");
        assert_eq!(periods(split()), [Some(312.0)], "{kind:?}");
    }
}

#[test]
fn each_type_takes_the_start_address_at_its_own_time() {
    let first_line_moved = |moment| {
        CrtcKind::ALL.map(|kind| {
            let cpc =
                machine(&with_crtc(kind), move |a| _ = Timeline::new(a).crtc(moment, 12, 0x20));
            line_addresses(cpc).iter().position(|address| address >> 14 == 2)
        })
    };
    assert_eq!(first_line_moved((-1, 39)), [Some(0), Some(0), Some(0)]);
    assert_eq!(first_line_moved((-1, 41)), [Some(0), Some(0), None]);
    assert_eq!(first_line_moved((3, 30)), [None, Some(4), None]);
}

#[test]
fn each_type_decides_the_last_line_at_its_own_time() {
    let next_row = |(line, column), rows| {
        CrtcKind::ALL.map(|kind| {
            let mut cpc = machine(&with_crtc(kind), move |a| {
                _ = Timeline::new(a).crtc((line, column), 4, rows)
            });
            cpc.run(Run::until(Micros::LINE * (312 + line + 1) as u64 + Micros(20)));
            cpc.crtc().vcc()
        })
    };
    // Making line 79 the last, and letting line -1 be the last no longer.
    assert_eq!(next_row((79, 1), 9), [0, 0, 0]);
    assert_eq!(next_row((79, 30), 9), [10, 0, 0]);
    assert_eq!(next_row((-1, 1), 50), [39, 39, 0]);
    assert_eq!(next_row((-1, 30), 50), [0, 39, 0]);
}

#[test]
fn a_limit_set_below_its_counter_is_missed() {
    let cpc = machine(&Config::default(), |a| {
        Timeline::new(a).crtc((100, 0), 4, 5).crtc((128 * 8 + 10, 0), 4, 38);
    });
    assert_eq!(periods(cpc), [Some(312.0), Some(128.0 * 8.0), Some(312.0)]);
}

#[test]
fn the_vertical_adjust_adds_lines() {
    for kind in CrtcKind::ALL {
        assert_eq!(periods(set_up(kind, &[(4, 31), (5, 6)])), [Some(262.0); 2]);
        assert_eq!(periods(set_up(kind, &[(5, 31)])), [Some(343.0); 2]);
    }
}

#[test]
fn interlace_adds_half_a_line_to_each_field() {
    for kind in CrtcKind::ALL {
        assert_eq!(periods(set_up(kind, &[(8, 1)])), [Some(312.5); 3], "{kind:?}");
    }
    assert_eq!(periods::<3>(set_up(Type1, &[(8, 3)]))[1..], [Some(156.5); 2]);
}

#[test]
fn only_type_0_has_a_vsync_width() {
    let width = |kind| {
        let mut cpc = after_frames(set_up(kind, &[(3, 0x3E)]), 1);
        (0..).find(|_| {
            cpc.run_for(Micros::LINE);
            !cpc.crtc().in_vsync()
        })
    };
    assert_eq!(CrtcKind::ALL.map(width), [2, 15, 15].map(Some));
}

#[test]
fn type_2_loses_a_vsync_that_falls_due_during_hsync() {
    let period = |kind| periods::<1>(set_up(kind, &[(2, 50)]))[0];
    assert_eq!(CrtcKind::ALL.map(period), [Some(312.0), Some(312.0), None]);
}

#[test]
fn setting_r7_to_the_present_row_starts_vsync_at_once() {
    let mut cpc = machine(&Config::default(), |a| _ = Timeline::new(a).crtc((83, 20), 7, 10));
    cpc.run(Run::until(Micros::FRAME));
    cpc.run(Run::until(Micros::frames(2)).or_vsync());
    assert_eq!(position(&cpc), (83, 22));
}

#[test]
fn only_type_0_can_delay_or_turn_off_the_display() {
    let picture_starts = |kind, registers| {
        let mut cpc = set_up(kind, registers);
        cpc.ram_mut()[0xC000..].fill(0xFF);
        stripes(&after_frames(cpc, 2), TOP).get(1).map(|&(x, _)| x)
    };
    assert_eq!(picture_starts(Type0, &[(8, 0x20)]), Some(LEFT + 32));
    assert_eq!(picture_starts(Type0, &[(8, 0x30)]), None);
    assert_eq!(picture_starts(Type1, &[(8, 0x30)]), Some(LEFT));
}

#[test]
fn the_types_are_told_apart_by_reading() {
    let answers = |kind| {
        results(machine(&with_crtc(kind), |a| {
            set_crtc(a, &[(14, 0xFF)]);
            for register in [12, 14, 31] {
                send(a, CRTC_SELECT, register);
                input(a, READ);
            }
            Timeline::new(a).input((199, 10), STATUS).input((200, 10), STATUS);
        }))
    };
    assert_eq!(answers(Type0), [0x30, 0x3F, 0, 0xFF, 0xFF]);
    assert_eq!(answers(Type1), [0, 0x3F, 0xFF, 0, 0x20]);
    assert_eq!(answers(Type2), [0, 0x3F, 0, 0xFF, 0xFF]);
}
