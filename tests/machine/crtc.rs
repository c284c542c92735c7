//! The CRTC's counters, and where its types differ.

use cpc464::CrtcKind::{self, *};
use cpc464::{Colour, Config, Cpc, Crtc, Micros, Run};
use cpc464_asm::cpc::ports::{CRTC_SELECT, send};
use cpc464_asm::prelude::*;
use cpc464_spec::port::{CRTC_READ, CRTC_STATUS};

use crate::programs::*;

/// The address of the first byte of each of the second frame's lines.
fn line_addresses(cpc: Cpc) -> Vec<u16> {
    on_lines(cpc, 0..312, |crtc| crtc.line_address().0)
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
            timed(kind, |time| {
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
            let cpc = timed(kind, move |time| _ = time.crtc(moment, 12, 0x20));
            line_addresses(cpc).iter().position(|address| address >> 14 == 2)
        })
    };
    assert_eq!(first_line_moved((-1, 39)), [Some(0); 4]);
    assert_eq!(first_line_moved((-1, 41)), [Some(0), Some(0), None, Some(0)]);
    assert_eq!(first_line_moved((3, 30)), [None, Some(4), None, None]);
}

#[test]
fn each_type_decides_the_last_line_at_its_own_time() {
    let next_line = |(line, column), rows| {
        CrtcKind::ALL.map(|kind| {
            let cpc = timed(kind, move |time| _ = time.crtc((line, column), 4, rows));
            on_lines(cpc, i64::from(line) + 1..i64::from(line) + 2, counters)[0]
        })
    };
    let (top, below) = ((0, 0), (39, 0));
    // Making line 79 the last. Type 2 does not look during HSYNC.
    assert_eq!(next_line((79, 1), 9), [top; 4]);
    assert_eq!(next_line((79, 30), 9), [(10, 0), top, top, top]);
    assert_eq!(next_line((79, 50), 9), [(10, 0), top, (10, 0), top]);
    // Letting line -1 be the last no longer. At character 1, type 0 starts a vertical adjust.
    assert_eq!(next_line((-1, 0), 50), [below; 4]);
    assert_eq!(next_line((-1, 1), 50), [(38, 8), below, top, below]);
    assert_eq!(next_line((-1, 30), 50), [top, below, top, below]);
}

#[test]
fn type_2_has_two_last_lines_running_only_if_hsync_ends_off_the_limits() {
    let lines = |rearm: bool| {
        let cpc = timed(Type2, move |time| {
            time.crtc((-1, 20), 4, 0).crtc((-1, 40), 9, 0);
            if rearm {
                time.crtc((0, 48), 9, 1).crtc((0, 62), 9, 0);
            }
        });
        on_lines(cpc, 0..3, counters)
    };
    assert_eq!(lines(false), [(0, 0), (0, 0), (1, 0)]);
    assert_eq!(lines(true), [(0, 0), (0, 0), (0, 0)]);
}

#[test]
fn only_type_4_ends_a_row_whose_limit_is_below_its_counter() {
    let next = |kind| on_lines(timed(kind, |time| _ = time.crtc((5, 10), 9, 2)), 6..7, counters)[0];
    assert_eq!(CrtcKind::ALL.map(next), [(0, 6), (0, 6), (0, 6), (1, 0)]);
}

#[test]
fn each_type_counts_the_vertical_adjust_in_its_own_way() {
    let tenth = |kind| on_lines(set_up(kind, &[(5, 16)]), 9..10, counters)[0];
    assert_eq!(CrtcKind::ALL.map(tenth), [(39, 9), (40, 1), (40, 1), (38, 9)]);
}

#[test]
fn each_type_ends_an_adjust_whose_limit_is_lowered_to_0_in_its_own_way() {
    let lines_added = |kind| {
        let cpc = timed(kind, |time| _ = time.crtc((-9, 10), 5, 4).crtc((1, 10), 5, 0));
        periods::<1>(cpc)[0].map(|lines| lines - 312.0)
    };
    // Type 1 runs on through row 127 and has its VSYNC before it comes round to R4.
    assert_eq!(CrtcKind::ALL.map(lines_added), [32.0, 89.0 * 8.0, 32.0, 2.0].map(Some));
}

#[test]
fn type_1_follows_the_start_address_again_if_r5_leaves_0_as_a_line_ends() {
    let page_on_line_83 = |kind, column| {
        let cpc = timed(kind, move |time| {
            time.crtc((80, 10), 12, 0x20).crtc((81, column), 5, 1).crtc((82, 30), 5, 0);
        });
        line_addresses(cpc)[83] >> 14
    };
    assert_eq!([62, 63].map(|column| page_on_line_83(Type1, column)), [3, 2]);
    assert_eq!(page_on_line_83(Type0, 63), 3);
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
fn only_types_0_and_4_have_a_vsync_width() {
    let width = |kind| {
        let mut cpc = after_frames(set_up(kind, &[(3, 0x3E)]), 1);
        (0..).find(|_| {
            cpc.run_for(Micros::LINE);
            !cpc.crtc().in_vsync()
        })
    };
    assert_eq!(CrtcKind::ALL.map(width), [2, 15, 15, 2].map(Some));
}

#[test]
fn type_2_loses_a_vsync_that_falls_due_during_hsync() {
    let period = |kind| periods::<1>(set_up(kind, &[(2, 50)]))[0];
    assert_eq!(CrtcKind::ALL.map(period), [Some(312.0), Some(312.0), None, Some(312.0)]);
}

#[test]
fn setting_r7_to_the_present_row_starts_vsync_at_once() {
    let mut cpc = machine(&Config::default(), |a| _ = Timeline::new(a).crtc((83, 20), 7, 10));
    cpc.run(Run::until(Micros::FRAME));
    cpc.run(Run::until(Micros::frames(2)).or_vsync());
    assert_eq!(position(&cpc), (83, 22));
}

#[test]
fn each_type_has_its_own_vsync_when_r7_is_set_to_the_present_row() {
    let lines_of_vsync = |column| {
        CrtcKind::ALL.map(|kind| {
            let cpc = timed(kind, move |time| _ = time.crtc((83, column), 7, 10));
            on_lines(cpc, 84..110, Crtc::in_vsync).into_iter().filter(|&is| is).count()
        })
    };
    assert_eq!(lines_of_vsync(30), [8, 15, 15, 0]);
    assert_eq!(lines_of_vsync(1), [0, 15, 15, 0]);
}

#[test]
fn type_2_stays_in_border_only_if_hsync_covers_the_first_character() {
    let shows = |registers| on_lines(set_up(Type2, registers), -300..-299, Crtc::displaying)[0];
    assert_eq!([shows(&[(2, 50)]), shows(&[(2, 51)]), shows(&[(2, 0)])], [true, false, false]);
}

#[test]
fn type_4_takes_an_out_a_microsecond_later() {
    let rows = |kind| {
        // Each OUT would land on the line's last microsecond on the other types.
        let write = |a: &mut Asm| set_crtc(a, &[(9, 0)]);
        on_lines(timed(kind, move |time| _ = time.at((0, 63), 12, 14, write)), 1..2, counters)[0]
    };
    assert_eq!([Type1, Type4].map(rows), [(1, 0), (0, 1)]);
}

#[test]
fn type_4_shows_its_counters_in_two_status_registers() {
    let status = |register, moment| {
        results(timed(Type4, move |time| {
            time.out((-5, 0), CRTC_SELECT, register).input(moment, CRTC_READ);
        }))[0]
    };
    assert_eq!([10, 31, 46, 63].map(|column| status(10, (9, column))), [0xFE, 0xFC, 0xF6, 0xFF]);
    assert_eq!([(8, 10), (9, 10), (199, 63)].map(|at| status(11, at)), [0xB7, 0x37, 0x95]);
}

#[test]
fn only_types_0_and_4_can_delay_or_turn_off_the_display() {
    let picture_starts = |kind, registers| {
        let mut cpc = set_up(kind, registers);
        cpc.ram_mut()[0xC000..].fill(0xFF);
        stripes(&after_frames(cpc, 2), TOP).get(1).map(|&(x, _)| x)
    };
    assert_eq!(picture_starts(Type0, &[(8, 0x20)]), Some(LEFT + 32));
    assert_eq!(picture_starts(Type0, &[(8, 0x30)]), None);
    assert_eq!(picture_starts(Type4, &[(8, 0x10)]), Some(LEFT + 16));
    assert_eq!(picture_starts(Type1, &[(8, 0x30)]), Some(LEFT));
}

#[test]
fn the_types_are_told_apart_by_reading() {
    let answers = |kind| {
        results(machine(&with_crtc(kind), move |a| {
            set_crtc(a, &[(14, 0xFF)]);
            for register in [12, 14, 31] {
                send(a, CRTC_SELECT, register);
                input(a, CRTC_READ);
            }
            Timeline::on(kind, a).input((199, 10), CRTC_STATUS).input((200, 10), CRTC_STATUS);
        }))
    };
    assert_eq!(answers(Type0), [0x30, 0x3F, 0, 0xFF, 0xFF]);
    assert_eq!(answers(Type1), [0, 0x3F, 0xFF, 0, 0x20]);
    assert_eq!(answers(Type2), [0, 0x3F, 0, 0xFF, 0xFF]);
    assert_eq!(answers(Type4), [0x30, 0x3F, 0, 0, 0]);
}
