//! How the monitor locks to the syncs, or fails to.

use cpc464::{Colour, Config, Cpc, Frame, Micros, Monitor};

use crate::programs::*;

/// A red screen on a blue border.
fn red(mut cpc: Cpc) -> Cpc {
    cpc.ram_mut()[0xC000..].fill(0xFF);
    cpc
}

fn settled(registers: &'static [(u8, u8)]) -> Cpc {
    after_frames(red(machine(&Config::default(), move |a| set_crtc(a, registers))), 12)
}

fn left_edge(cpc: &Cpc, y: usize) -> Option<usize> {
    stripes(cpc, y).into_iter().find(|&(_, colour)| colour == Colour::BrightRed).map(|(x, _)| x)
}

/// The lines of the frame at which the screen starts.
fn top_edge(cpc: &Cpc) -> Option<usize> {
    let frame = cpc.screenshot();
    (0..Frame::HEIGHT).find(|&y| frame.colour_at(384, y) == Colour::BrightRed)
}

#[test]
fn the_picture_follows_the_syncs() {
    let cpc = settled(&[(2, 44), (7, 32)]);
    assert_eq!((left_edge(&cpc, 100), top_edge(&cpc)), (Some(LEFT + 32), Some(TOP - 16)));
}

#[test]
fn a_shorter_hsync_moves_the_picture_by_half_a_character() {
    let edges = [&[(3, 0x86)], &[(3, 0x85)], &[(3, 0x84)]].map(|it| left_edge(&settled(it), 100));
    assert_eq!(edges, [LEFT, LEFT + 8, LEFT + 16].map(Some));
}

#[test]
fn a_moved_hsync_bends_the_picture_before_it_settles() {
    let cpc = machine(&Config::default(), |a| _ = Timeline::new(a).crtc((100, 0), 2, 44));
    let cpc = after_frames(red(cpc), 2);
    let edges = [100, 103, 106, 130].map(|line| left_edge(&cpc, TOP + line).unwrap());
    assert!(edges.is_sorted_by(|a, b| a < b), "{edges:?}");
    assert_eq!([edges[0], edges[3]], [LEFT, LEFT + 32]);
}

/// Found by the property tests.
#[test]
fn an_hsync_drawn_out_through_r3_pulls_alike_however_the_run_is_divided() {
    let mut whole = machine(&Config::default(), |a| {
        Timeline::new(a).crtc((100, 53), 3, 0x86).crtc((101, 3), 3, 0x81);
    });
    let mut stepped = whole.clone();
    whole.run_for(Micros::FRAME + Micros::LINE * 104);
    while stepped.now() < whole.now() {
        stepped.step();
    }
    assert!(whole == stepped);
}

#[test]
fn frames_of_50_and_60_hz_hold_still() {
    for (registers, lines) in [(&[(4, 31), (5, 6)], 262), (&[(4, 39), (5, 0)], 320)] {
        let mut cpc = settled(registers);
        let before = cpc.screenshot();
        cpc.run_frame();
        assert_eq!((cpc.frame_lines(), cpc.frame()), (lines, &before));
    }
}

#[test]
fn without_vsync_the_picture_rolls() {
    let mut cpc = settled(&[(7, 127)]);
    let mut heights = Vec::new();
    for _ in 0..4 {
        cpc.run_frame();
        assert_eq!(cpc.frame_lines(), 352);
        heights.push(position(&cpc).0);
    }
    assert!(heights.windows(2).all(|pair| (pair[0] + 40) % 312 == pair[1]), "{heights:?}");
}

#[test]
fn a_rolling_picture_locks_again() {
    let cpc = machine(&Config::default(), |a| {
        Timeline::new(a).crtc((0, 0), 7, 127).crtc((3 * 312, 0), 7, 30);
    });
    let cpc = after_frames(red(cpc), 14);
    assert_eq!((cpc.frame_lines(), top_edge(&cpc)), (312, Some(TOP)));
}

#[test]
fn a_crtc_that_has_stopped_counting_still_ends_frames() {
    let cpc = settled(&[(0, 0)]);
    assert_eq!((cpc.frames(), cpc.frame_lines()), (12, 352));
}

#[test]
fn a_green_monitor_shows_the_same_picture_in_green() {
    let mut cpc = settled(&[]);
    let colours = cpc.frame().colours();
    cpc.set_monitor(Monitor::Green);
    let [_, red, green, blue] = cpc.frame().pixels()[TOP * Frame::WIDTH + LEFT].to_be_bytes();
    assert!(green > 2 * red && green > 2 * blue && cpc.frame().colours() == colours);
}
