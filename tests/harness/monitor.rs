//! The debugger's commands.

use cpc464_harness::{Monitor, Result};

use crate::bat;

/// Each command with its answer, less the source lines, which change with every edit of the
/// program.
fn transcript(commands: &str) -> String {
    let mut monitor = Monitor::new(bat::rig());
    let mut text = String::new();
    for command in commands.lines().map(str::trim) {
        let answer = monitor.execute(command).unwrap_or_else(|error| format!("error: {error}"));
        text += &format!("(cpc) {command}\n");
        for line in answer.lines() {
            let (before, after) = line.split_once("tests/harness/bat.rs:").unwrap_or((line, ""));
            let mark = if after.is_empty() { "" } else { "bat.rs" };
            text += &format!(
                "{before}{mark}{}\n",
                after.trim_start_matches(|it: char| it.is_ascii_digit())
            );
        }
    }
    text
}

#[test]
fn breakpoints_and_stepping() {
    insta::assert_snapshot!(transcript(
        "break update if word FRAMES == 2
        continue
        list update 6
        step 4
        next
        step 2
        stack
        finish
        back
        next 2
        until draw
        registers
        delete 1
        delete 1
        continue 3
        call draw A=1
        jump"
    ));
}

#[test]
fn watchpoints() {
    insta::assert_snapshot!(transcript(
        "wait 2
        watch change BAT_X
        press Right
        print BAT_X
        watch read LOAD
        continue
        delete all
        port in &F4
        continue
        delete all
        watch port out &F700
        continue
        delete all
        beam 100 20
        continue
        continue
        points
        memory &C3C0 24
        break draw if NOTHING == 1"
    ));
}

#[test]
fn each_chips_state() {
    insta::assert_snapshot!(transcript("wait for scan+25\ncrtc\nga\nppi\npsg\ndrives\nhelp"));
}

#[test]
fn next_passes_over_an_interrupt_that_comes_just_before_a_di() -> Result {
    let mut rig = bat::running(0);
    rig.write(0x8000, &[0xF3, 0xFB, 0x00, 0x00, 0x18, 0xFA])?; // di : ei : nop : nop : jr
    let mut monitor = Monitor::new(rig);
    monitor.execute("set pc=&8000")?;
    let mut interrupts_at_di = 0;
    for _ in 0..10_000 {
        let (pc, ticks) = (monitor.rig().cpc().pc().0, monitor.rig().byte(bat::TICKS)?);
        monitor.execute("next")?;
        assert!(monitor.rig().cpc().pc().0 >= 0x8000, "{}", monitor.position());
        interrupts_at_di += u32::from(pc == 0x8000 && monitor.rig().byte(bat::TICKS)? != ticks);
    }
    assert_ne!(interrupts_at_di, 0);
    Ok(())
}

#[test]
fn stepping_back_retraces_every_step_through_interrupts_and_halts() -> Result {
    let mut rig = bat::running(0);
    rig.write(0x8000, &[0x76, 0x3C, 0x18, 0xFC])?; // halt : inc a : jr
    for start in ["beam 52 40\ncontinue", "set pc=&8000"] {
        let mut monitor = Monitor::new(rig.clone());
        start.lines().try_for_each(|line| monitor.execute(line).map(drop))?;
        let mut states = Vec::new();
        for _ in 0..40 {
            states.push(monitor.rig().cpc().clone());
            monitor.execute("step")?;
        }
        assert!(states.iter().any(|cpc| cpc.pc().0 == 0x38), "no interrupt came");
        while let Some(state) = states.pop() {
            monitor.execute("back")?;
            assert_eq!(monitor.rig().cpc(), &state, "{} steps in", states.len());
        }
    }
    Ok(())
}

#[test]
fn stepping_back_works_after_a_long_run_and_undoes_a_poke() -> Result {
    let mut monitor = Monitor::new(bat::rig());
    for line in [
        "watch FRAMES",
        "continue",
        "delete all",
        "hold Right",
        "wait for word FRAMES == 60",
        "poke BAT_X 0",
    ] {
        monitor.execute(line)?;
    }
    monitor.execute("back")?;
    assert_eq!((monitor.rig().byte("BAT_X")?, monitor.rig().word("FRAMES")?), (59, 60));
    monitor.execute("back")?;
    assert_eq!(monitor.rig().word("FRAMES")?, 59);
    assert!(Monitor::new(bat::rig()).execute("back")?.starts_with("history goes back no further"));
    Ok(())
}
