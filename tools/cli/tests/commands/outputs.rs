//! Screenshots, GIFs and WAVs.

use std::fs::File;

use cpc464_harness::Picture;
use cpc464_spec::{Colour, Micros};

use crate::support::Folder;

#[test]
fn a_screenshot_has_the_border_and_the_monitor_asked_for() {
    let folder = Folder::with_beacon();
    let shot = |options| {
        folder.run(&format!("run a.sna --headless --frames 3 --screenshot a.png {options}"), 0);
        Picture::open(folder.path("a.png")).unwrap()
    };
    let (full, cropped) = (shot(""), shot("--border none"));
    assert_eq!((full.width(), full.height(), full.colour(0, 0)), (768, 272, Colour::Orange));
    let orange = |it: &Picture| it.pixels().iter().filter(|&&p| p == Colour::Orange.rgb()).count();
    assert_eq!((orange(&full), orange(&cropped)), (768 * 272 - 640 * 200, 0));
    let [red, green, blue] = shot("--monitor green").pixel(0, 0);
    assert!(green > 3 * red.max(blue));
}

#[test]
fn a_wav_has_the_run_s_length_pitch_and_sides() {
    let folder = Folder::with_beacon();
    folder.run("run a.sna --headless --frames 60 --skip 10 --wav a.wav", 0);
    let mut wav = hound::WavReader::open(folder.path("a.wav")).unwrap();
    let samples: Vec<i16> = wav.samples().map(Result::unwrap).collect();
    let sound = samples.as_chunks::<2>().0;
    let expected = Micros::frames(50).as_seconds() * f64::from(wav.spec().sample_rate);
    assert!((sound.len() as f64 - expected).abs() < 2.0, "{} samples", sound.len());

    let mean = sound.iter().map(|[left, _]| i64::from(*left)).sum::<i64>() / sound.len() as i64;
    let high: Vec<_> = sound.iter().map(|[left, _]| i64::from(*left) > mean).collect();
    let cycles = high.windows(2).filter(|pair| *pair == [false, true]).count();
    assert!((439..=440).contains(&cycles), "{cycles} cycles");
    assert!(sound.iter().all(|[_, right]| *right == 0));
}

#[test]
fn a_gif_has_the_run_s_length_and_stores_only_what_changes() {
    let folder = Folder::with_beacon();
    folder.run("run a.sna --headless --frames 52 --skip 2 --gif a.gif", 0);
    let mut gif = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height()), (768, 544));
    let next = || gif.next_frame_info().unwrap().map(|frame| (frame.delay, frame.height));
    let (delays, heights): (Vec<_>, Vec<_>) = std::iter::from_fn(next).unzip();
    assert_eq!(delays.iter().sum::<u16>(), 100);
    assert!(heights.len() > 40 && heights[1..].iter().all(|&height| height == 2), "{heights:?}");
}
