//! What the verdict and the history add to a run, and how long choosing a file takes.
//!
//! `cargo bench -p cpc464-runner --bench verdict -- FILE…`

use std::time::Duration;

use cpc464_runner::{Micros, Runner, Setup, Software};
use cpu_time::ProcessTime;

/// Time for a disc to load, before the frames that are timed.
const LOADING: Micros = Micros::seconds(25);
const FRAMES: u32 = 500;
const ROUNDS: u32 = 7;

fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = ProcessTime::now();
    (work(), start.elapsed())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut ratios = Vec::new();
    println!("choosing  bare CPC  runner  file");
    for path in std::env::args().skip(1).filter(|it| !it.starts_with("--")) {
        let software = Software::read(&path, &std::fs::read(&path)?)?;
        let (started, choosing) = time(|| Runner::start(&Setup::default(), &software));
        let (mut runner, _) = started?;
        runner.run_for(LOADING);
        let (mut bare, mut judged) = (Duration::MAX, Duration::MAX);
        for _ in 0..ROUNDS {
            let (mut cpc, mut runner) = (runner.cpc().clone(), runner.clone());
            bare = bare.min(time(|| (0..FRAMES).for_each(|_| _ = cpc.run_frame())).1);
            judged = judged.min(time(|| (0..FRAMES).for_each(|_| runner.run_frame())).1);
        }
        let ratio = judged.as_secs_f64() / bare.as_secs_f64();
        println!(
            "{:5} ms  {:5.1} ms  {ratio:5.3}×  {path}",
            choosing.as_millis(),
            bare.as_secs_f64() * 1e3
        );
        ratios.push(ratio.ln());
    }
    println!("geometric mean {:.3}×", (ratios.iter().sum::<f64>() / ratios.len() as f64).exp());
    Ok(())
}
