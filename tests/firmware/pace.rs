//! BASIC's pace, which games depend on, beside a 464's.
//!
//! Each line of `pace.txt` is a count, and a statement to time that often.

use super::records::{Model, folder, record};
use super::*;

/// Our time over Amstrad's. Faster is wrong too.
const ALLOWED: std::ops::RangeInclusive<f64> = 0.8..=1.25;
/// The program counts its loops here.
const PROGRESS: Addr = Addr(30_001);

const SET_UP: &str = r#"10 MODE 1:MEMORY 29999:a=0:a%=0:b=12.345:c=3.21:b%=123:c%=7
20 b$="hello world":DIM v%(20),w(9,9):DEF FNf(x)=x+1
8999 END
9000 RETURN
9010 DATA 12,1.5,abc
"#;

/// The milliseconds that each line's loop takes, and its statement. The lines of the others make
/// the program a long one.
fn times(config: &Config) -> Result<String> {
    let lines = std::fs::read_to_string(folder().join("pace.txt")).unwrap();
    let loops: Vec<_> = lines.lines().map(|line| line.split_once(' ').unwrap()).collect();
    let mut source = String::from(SET_UP);
    for ((count, statement), nth) in loops.iter().zip(1..) {
        let line = 100 * nth;
        source += &format!("{line} POKE {},{nth}:FOR i%=1 TO {count}\n", PROGRESS.0);
        source += &format!("{} {statement}\n{} NEXT\n", line + 1, line + 2);
    }
    source += &format!("8998 POKE {},{}", PROGRESS.0, loops.len() + 1);
    let mut rig = running(config, &source)?;
    rig.within(Micros::seconds(30)).run_until_byte(PROGRESS, 1)?;
    let mut times = String::new();
    for ((_, statement), next) in loops.iter().zip(2..) {
        let start = rig.now();
        rig.run_until_byte(PROGRESS, next)?;
        times += &format!("{} {statement}\n", (rig.now() - start).0 / 1000);
    }
    Ok(times)
}

#[test]
fn statements_take_about_as_long_as_they_do_on_a_464() -> Result {
    fn split(line: &str) -> (f64, &str) {
        line.split_once(' ').map(|(time, statement)| (time.parse().unwrap(), statement)).unwrap()
    }
    let (theirs, ours) = (record("pace.txt", Model::Cpc464, times)?, times(&free_config())?);
    assert_eq!(ours.lines().count(), theirs.lines().count());
    let mut outside = Vec::new();
    for ((theirs, statement), (ours, _)) in theirs.lines().map(split).zip(ours.lines().map(split)) {
        println!("{:.2} {statement}", ours / theirs);
        if !ALLOWED.contains(&(ours / theirs)) {
            outside.push(statement);
        }
    }
    assert_eq!(outside, [""; 0]);
    Ok(())
}

/// A 464 takes 6.6 s.
#[test]
fn a_jump_to_the_end_of_a_long_program_is_not_slow() -> Result {
    let padding: String = (101..=400).map(|line| format!("{line} REM\n")).collect();
    let source = "10 DEFINT a-z:t!=TIME\n20 FOR i=1 TO 1000:GOSUB 9000:NEXT
        30 PRINT (TIME-t!)/300:END\n9000 x=x+1:IF x>50 THEN x=0\n9010 y=(x*2+i) AND 255:RETURN";
    let printed = output(&mut running(&free_config(), &format!("{padding}{source}"))?)?;
    let seconds: f64 = printed.trim().parse().unwrap();
    assert!(ALLOWED.contains(&(seconds / 6.6)), "{seconds} s");
    Ok(())
}
