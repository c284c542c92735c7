//! Interlace: the parity of frames, the extra line, and which lines a field shows.

use cpc464::Crtc;
use cpc464::CrtcKind::{self, *};

use crate::programs::*;

/// Which of a row's eight blocks of memory is shown.
fn block(crtc: &Crtc) -> u16 {
    crtc.address().0 >> 11 & 7
}

#[test]
fn each_field_is_half_a_line_longer() {
    for kind in CrtcKind::ALL {
        assert_eq!(periods(set_up(kind, &[(8, 1)])), [Some(312.5); 3], "{kind:?}");
    }
    assert_eq!(periods::<3>(set_up(Type1, &[(8, 3)]))[1..], [Some(156.5); 2]);
}

#[test]
fn types_0_and_2_change_parity_only_if_they_reach_r6() {
    let period = |kind| periods::<2>(set_up(kind, &[(6, 50), (8, 1)]))[1];
    assert_eq!(CrtcKind::ALL.map(period), [312.0, 312.5, 312.0, 312.5].map(Some));
}

#[test]
fn the_extra_line_follows_the_vertical_adjust() {
    let line = |kind| on_lines(set_up(kind, &[(5, 2), (8, 1)]), 2..4, counters);
    for kind in [Type0, Type1, Type2] {
        assert_eq!(line(kind), [(39, 2), (0, 0)], "{kind:?}");
    }
    assert_eq!(line(Type4), [(38, 0), (0, 0)]);
}

#[test]
fn an_odd_field_in_video_mode_shows_the_odd_lines() {
    for (kind, last_line) in [(Type0, 6), (Type1, 7), (Type2, 7), (Type4, 6)] {
        // The second frame is odd. It follows the extra line, which is line 0.
        let cpc =
            timed(kind, move |time| _ = time.crtc((-1, 20), 8, 3).crtc((0, 20), 9, last_line));
        let lines = on_lines(cpc, 1..7, |crtc| (block(crtc), crtc.line_address().0 & 0x7FF));
        assert_eq!(lines, [(1, 0), (3, 0), (5, 0), (7, 0), (1, 80), (3, 80)], "{kind:?}");
    }
}

#[test]
fn rows_of_an_odd_height_take_turns_at_the_longer_half() {
    let blocks = |kind, last_line| {
        let cpc =
            timed(kind, move |time| _ = time.crtc((-1, 20), 8, 3).crtc((0, 20), 9, last_line));
        on_lines(cpc, 1..11, block)
    };
    for (kind, last_line) in [(Type0, 7), (Type1, 8), (Type4, 7)] {
        assert_eq!(blocks(kind, last_line), [1, 3, 5, 7, 0, 2, 4, 6, 0, 1], "{kind:?}");
    }
}

#[test]
fn types_0_and_4_delay_vsync_by_a_line_after_a_short_row() {
    let first_line = |kind, last_line| {
        let cpc = timed(kind, move |time| {
            time.crtc((-2, 20), 7, 1).crtc((-1, 20), 8, 3).crtc((0, 20), 9, last_line);
        });
        on_lines(cpc, 1..9, Crtc::in_vsync).iter().position(|&is| is)
    };
    assert_eq!([first_line(Type0, 7), first_line(Type4, 7)], [Some(5); 2]);
    assert_eq!(first_line(Type1, 8), Some(4));
}

#[test]
fn type_0_misses_r9_if_video_mode_starts_past_the_middle_of_a_row() {
    let cpc = timed(Type0, |time| _ = time.crtc((0, 20), 9, 6).crtc((4, 20), 8, 3));
    assert_eq!(on_lines(cpc, 19..21, counters), [(0, 19), (1, 0)]);
}

#[test]
fn video_mode_on_and_off_gives_type_1_the_parity_of_its_line() {
    let period_after_toggle_on = |line| {
        let cpc = timed(Type1, move |time| {
            time.crtc((line, 10), 8, 3).crtc((line, 30), 8, 0).crtc((100, 10), 8, 1);
        });
        periods::<1>(cpc)[0]
    };
    // Only an even frame has its VSYNC in the middle of the line.
    assert_eq!([2, 3].map(period_after_toggle_on), [Some(312.5), Some(312.0)]);
}

#[test]
fn type_2_takes_an_odd_frame_s_first_line_for_the_extra_one() {
    let cpc = timed(Type2, |time| _ = time.crtc((0, 20), 8, 3));
    assert_eq!(on_lines(cpc, 1..3, counters), [(0, 0), (0, 1)]);
}

#[test]
fn type_2_misses_the_end_of_its_frame_if_interlace_ends_on_the_extra_line() {
    let next = |kind| {
        let cpc = timed(kind, |time| _ = time.crtc((-9, 20), 8, 1).crtc((0, 20), 8, 0));
        on_lines(cpc, 1..2, counters)[0]
    };
    assert_eq!(CrtcKind::ALL.map(next), [(0, 0), (0, 0), (39, 1), (0, 0)]);
}
