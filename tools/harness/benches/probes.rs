//! What each probe costs the host, as a multiple of a plain run of the same frames:
//!
//! ```sh
//! cargo bench -p cpc464-harness --bench probes -- FILE…
//! ```
//!
//! A snapshot is measured from where it stands, and a disc or a tape from a minute after power-on.
//! `CPC464_FIRMWARE` and `CPC464_DISC_ROM` name other ROMs.
//!
//! Each time is the least CPU time of several runs, and the runs take turns, so that other load on
//! the machine does not tell.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use cpc464::{Config, Micros, RamSize};
use cpc464_harness::{Addr, Result, Rig, StackGuard, UpdateRate, WriteGuard, free_config};
use cpu_time::ThreadTime;

const RUNS: usize = 5;
const FRAMES: u64 = 300;
const LOADING_FRAMES: u64 = 3000;

type Case = (&'static str, fn(&mut Rig) -> Result);

/// The verdicts are left unasked, since most programs fail some.
const CASES: [Case; 10] = [
    ("plain", |rig| rig.run_frames(FRAMES)),
    ("stable", |rig| rig.stability(FRAMES - 1).map(drop)),
    ("vsync", |rig| rig.timing(FRAMES - 1).map(drop)),
    ("update", |rig| rig.update_rate(UpdateRate::new(rig, 1..=8), FRAMES).map(drop)),
    ("tearing", |rig| rig.tearing(FRAMES).map(drop)),
    ("worst", |rig| rig.time_routine(Addr(0x38), FRAMES).map(drop)),
    ("writes", |rig| {
        rig.attach(WriteGuard::allowing([Addr(0)..=Addr(0xFFFE)]));
        run_through_faults(rig)
    }),
    ("stack", |rig| {
        rig.attach(StackGuard::new(Addr(rig.cpc().sp().0.saturating_sub(0x100))..=rig.cpc().sp()));
        run_through_faults(rig)
    }),
    ("profile", |rig| rig.profile(FRAMES - 1).map(drop)),
    // This one is given a machine that has been checked since power-on.
    ("hardware", |rig| rig.run_frames(FRAMES)),
];

fn run_through_faults(rig: &mut Rig) -> Result {
    let end = rig.cpc().frames() + FRAMES;
    while rig.run_frames(end.saturating_sub(rig.cpc().frames())).is_err() {}
    Ok(())
}

/// Prints a row, and returns each case's time over the first's.
fn measure(name: &str, rig: Rig, ready: impl Fn(&mut Rig) -> Result) -> Result<Vec<f64>> {
    let (mut plain, mut checked) = (rig.clone(), rig);
    ready(&mut plain)?;
    ready(checked.check_hardware())?;
    let mut least = [Duration::MAX; CASES.len()];
    for _ in 0..RUNS {
        for ((case, run), least) in CASES.iter().zip(&mut least) {
            let mut copy = if *case == "hardware" { checked.clone() } else { plain.clone() };
            let (began, start) = (copy.now(), ThreadTime::now());
            run(&mut copy)?;
            // A case that counts VSYNCs runs for longer if the program leaves some out.
            let frames = (copy.now() - began).0 as f64 / Micros::FRAME.0 as f64;
            *least = start.elapsed().div_f64(frames).min(*least);
        }
    }
    let ratios: Vec<_> = least[1..].iter().map(|time| time.div_duration_f64(least[0])).collect();
    print_row(name, &format!("{:.1?}", least[0]), &ratios);
    Ok(ratios)
}

fn print_row(name: &str, plain: &str, ratios: &[f64]) {
    let ratios: String = ratios.iter().map(|ratio| format!("{ratio:9.2}")).collect();
    println!("{name:24.24}{plain:>9}{ratios}");
}

fn config() -> Result<Config, Box<dyn Error>> {
    let mut config = Config { ram: RamSize::K128, ..free_config() };
    if let Some(path) = std::env::var_os("CPC464_FIRMWARE") {
        config = config.with_firmware(&std::fs::read(path)?)?;
    }
    if let Some(path) = std::env::var_os("CPC464_DISC_ROM") {
        config = config.with_rom(Config::DISC_ROM, &std::fs::read(path)?)?;
    }
    Ok(config)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:24}{}", "", CASES.map(|(name, _)| format!("{name:>9}")).concat());
    let mut rows = Vec::new();
    for file in std::env::args().skip(1).filter(|it| !it.starts_with("--")) {
        let name = Path::new(&file).file_name().unwrap_or_default().to_string_lossy();
        let frames = if name.to_lowercase().ends_with(".sna") { 1 } else { LOADING_FRAMES };
        rows.push(measure(&name, Rig::boot_with(&config()?, &file)?, |rig| {
            rig.run_frames(frames)
        })?);
    }
    if rows.is_empty() {
        println!("Give some snapshots, discs or tapes after `--`.");
        return Ok(());
    }
    let mean = |case: usize| rows.iter().map(|row| row[case].ln()).sum::<f64>() / rows.len() as f64;
    let means: Vec<_> = (0..CASES.len() - 1).map(|case| mean(case).exp()).collect();
    print_row("geometric mean", "", &means);
    Ok(())
}
