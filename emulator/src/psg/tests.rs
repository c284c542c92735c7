use std::f64::consts::TAU;

use super::*;

const RATE: u32 = 44_100;

fn playing(writes: &[(u8, u8)]) -> Psg {
    let mut psg = Psg::default();
    psg.set_sample_rate(Micros::ZERO, Some(RATE));
    for &(register, value) in writes {
        psg.select(register);
        psg.write(Micros::ZERO, value);
    }
    psg
}

/// One side of the second half-second, by when the output has settled.
fn listen(writes: &[(u8, u8)], side: usize) -> Vec<f64> {
    let samples = playing(writes).take_samples(Micros::seconds(1));
    assert_eq!(samples.len(), RATE as usize);
    samples[samples.len() / 2..].iter().map(|sample| sample[side].into()).collect()
}

/// The amplitude of one frequency, through a Hann window.
fn amplitude(samples: &[f64], hertz: f64) -> f64 {
    let (mut real, mut imaginary, length) = (0.0, 0.0, samples.len() as f64);
    for (n, sample) in samples.iter().enumerate() {
        let windowed = sample * (1.0 - (TAU * n as f64 / length).cos());
        let (sin, cos) = (TAU * hertz * n as f64 / f64::from(RATE)).sin_cos();
        real += windowed * cos;
        imaginary += windowed * sin;
    }
    2.0 * real.hypot(imaginary) / length
}

#[test]
fn a_tone_is_a_square_wave_at_its_documented_pitch() {
    let left = listen(&[(0, 142), (7, 0x3E), (8, 15)], 0);
    let harmonic = |n: f64| amplitude(&left, n * 62_500.0 / 142.0);
    assert!((harmonic(1.0) / (16_000.0 * 4.0 / TAU) - 1.0).abs() < 0.01);
    assert!((harmonic(1.0) / harmonic(3.0) - 3.0).abs() < 0.03);
    assert!(harmonic(2.0) < 5.0);
}

#[test]
fn a_is_left_c_is_right_and_b_is_half_of_each() {
    for (channel, shares) in [(0, [2, 0]), (1, [1, 1]), (2, [0, 2])] {
        let writes = [(2 * channel, 125), (7, 0x38), (8 + channel, 15)];
        let share = |side| (amplitude(&listen(&writes, side), 500.0) / 5093.0).round() as i32;
        assert_eq!([share(0), share(1)], shares);
    }
}

#[test]
fn harmonics_above_half_the_sample_rate_do_not_fold_back() {
    let left = listen(&[(0, 10), (7, 0x3E), (8, 15)], 0);
    for harmonic in [5.0, 7.0, 9.0] {
        let alias = amplitude(&left, (harmonic * 6250.0 - f64::from(RATE)).abs());
        assert!(alias < amplitude(&left, 6250.0) / 1000.0, "harmonic {harmonic}: {alias}");
    }
}

#[test]
fn repeating_envelopes_have_their_documented_periods() {
    for (shape, hertz) in [(8, 390.625), (12, 390.625), (10, 195.3125), (14, 195.3125)] {
        let left = listen(&[(7, 0x3F), (8, 0x10), (11, 10), (13, shape)], 0);
        assert!(amplitude(&left, hertz) > 3000.0, "shape {shape}");
        assert!(amplitude(&left, hertz / 2.0) < 10.0, "shape {shape}");
    }
}

#[test]
fn single_envelopes_end_loud_or_silent() {
    for shape in [0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 15] {
        let left = listen(&[(0, 125), (7, 0x3E), (8, 0x10), (11, 10), (13, shape)], 0);
        assert_eq!(amplitude(&left, 500.0) > 1.0, matches!(shape, 11 | 13), "shape {shape}");
    }
}

#[test]
fn writing_the_same_shape_restarts_the_envelope() {
    let mut psg = playing(&[(0, 125), (7, 0x3E), (8, 0x10), (11, 100), (13, 0)]);
    assert_eq!(psg.take_samples(Micros::seconds(1)).last(), Some(&[0, 0]));
    psg.write(Micros::seconds(1), 0);
    assert!(psg.take_samples(Micros::millis(1010)).iter().any(|sample| sample[0] > 8000));
}

#[test]
fn noise_is_the_same_however_often_samples_are_taken() {
    let writes = [(0, 77), (6, 3), (7, 0x06), (8, 0x10), (9, 12), (11, 9), (13, 10)];
    let whole = playing(&writes).take_samples(Micros(70_000));
    let mut psg = playing(&writes);
    let pieces: Vec<_> = (1..=10_000).flat_map(|n| psg.take_samples(Micros(7 * n))).collect();
    assert!(whole == pieces && whole.iter().any(|sample| sample[1] > 1000));
}

#[test]
fn registers_read_back_without_the_bits_that_they_lack() {
    let read_back = |register| playing(&[(register, 0xFF)]).read(0xAB);
    assert_eq!([1, 6, 8, 12, 13, 14, 16].map(read_back), [15, 31, 31, 255, 15, 0xAB, 255]);
}
