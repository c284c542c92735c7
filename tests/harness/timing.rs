//! Missed VSYNCs, unstable frames and the sound log.

use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig, Timing};

use crate::bat::{self, LOAD, TICKS, install, send};

fn missed(timing: &Timing) -> Vec<bool> {
    timing.frames().iter().map(|frame| frame.missed).collect()
}

#[test]
fn a_steady_program_has_standard_frames_and_six_interrupts() -> Result {
    let timing = bat::running(100).timing(4)?;
    timing.expect_no_missed_vsync()?;
    timing.expect_stable()?;
    for frame in timing.frames() {
        assert_eq!(frame.length, Micros(19_968));
        assert_eq!(frame.interrupt_lines(), [1, 53, 105, 157, 209, 261]);
    }
    insta::assert_snapshot!(timing);
    Ok(())
}

#[test]
fn work_of_more_than_a_frame_misses_every_other_vsync() -> Result {
    for named in [false, true] {
        let verdict = |load| -> Result<Timing> {
            let mut rig = bat::running(load);
            if named {
                rig.set_idle(bat::wait_vsync)?;
            }
            rig.timing(6)
        };
        verdict(300)?.expect_no_missed_vsync()?;
        let late = verdict(330)?;
        assert_eq!(missed(&late), [false, true, false, true, false, true], "named: {named}");
        let error = late.expect_no_missed_vsync().unwrap_err().to_string();
        assert!(
            error.contains(
                "3 of 6 frames fail: frame 2 was missed; the longest spell of work took 21"
            ),
            "{error}"
        );
    }
    Ok(())
}

#[test]
fn the_verdict_does_not_depend_on_where_in_the_polling_loop_a_vsync_starts() -> Result {
    for nops in 0..8 {
        let mut rig = Rig::load(&assemble(move |a: &mut Asm| {
            a.never_returns();
            a.forever(|a| {
                a.call(bat::wait_vsync);
                a.call(bat::waste);
                (0..nops).for_each(|_| a.nop());
            });
        })?);
        // With the second load, the work ends during the pulse.
        for (load, misses) in [(300, 0), (315, 8), (330, 8)] {
            rig.write_word(LOAD, load)?;
            rig.run_frames(2)?;
            let count = missed(&rig.timing(16)?).iter().filter(|&&missed| missed).count();
            assert_eq!(count, misses, "{nops} nops and a load of {load}");
        }
    }
    Ok(())
}

#[test]
fn one_late_frame_is_found_while_keys_are_pressed() -> Result {
    let mut rig = bat::running(0);
    let timing = rig.watch(Timing::new(&rig), |rig| {
        rig.press(Key::Right)?;
        rig.run_to(bat::update)?;
        rig.write_word(LOAD, 400)?;
        rig.run_to(bat::wait_vsync)?;
        rig.write_word(LOAD, 0)?;
        rig.run_frames(5)
    })?;
    assert_eq!(missed(&timing).iter().filter(|&&missed| missed).count(), 1, "{timing}");
    Ok(())
}

#[test]
fn waiting_in_halt_or_on_a_flag_is_recognised() -> Result {
    fn frame(a: &mut Asm, wait: impl Fn(&mut Asm)) {
        a.never_returns();
        install(a, bat::tick);
        a.call(bat::wait_vsync);
        a.forever(|a| {
            a.xor(A);
            a.ld([TICKS], A);
            a.call(bat::waste);
            a.repeat_while(Carry, |a| {
                wait(a);
                a.ld(A, [TICKS]);
                a.cp(6);
            });
        });
    }
    for program in [assemble(|a| frame(a, Asm::halt))?, assemble(|a| frame(a, |_| {}))?] {
        let mut rig = Rig::load(&program);
        rig.write_word(LOAD, 60)?;
        rig.run_frames(3)?;
        let timing = rig.timing(5)?;
        timing.expect_no_missed_vsync()?;
        assert!((3840..4000).contains(&timing.worst_work().0), "{timing}");
        rig.write_word(LOAD, 400)?;
        assert!(rig.timing(5)?.expect_no_missed_vsync().is_err());
    }
    Ok(())
}

#[test]
fn a_program_that_has_hung_misses_every_vsync() -> Result {
    for hang in [[0x76, 0x00], [0x18, 0xFE]] {
        let mut rig = Rig::bare();
        rig.write(0, &hang)?;
        assert_eq!(missed(&rig.timing(3)?), [true; 3]);
    }
    Ok(())
}

#[test]
fn a_little_work_between_halts_does_not_excuse_a_late_frame() -> Result {
    fn main(a: &mut Asm) {
        a.never_returns();
        install(a, bat::tick);
        a.forever(|a| {
            a.call(bat::waste);
            for _ in 0..5 {
                a.halt();
                a.call(bat::steer);
            }
        });
    }
    let mut rig = Rig::load(&assemble(main)?);
    rig.write_word(LOAD, 30)?;
    rig.timing(6)?.expect_no_missed_vsync()?;
    rig.write_word(LOAD, 330)?;
    let late = rig.timing(6)?;
    assert!(missed(&late).iter().filter(|&&missed| missed).count() >= 3, "{late}");
    Ok(())
}

#[test]
fn a_handler_that_takes_whole_frames_misses_them() -> Result {
    fn handler(a: &mut Asm) {
        a.unchecked("the main program keeps nothing in registers");
        a.call(bat::waste);
        a.ei();
        a.ret();
    }
    fn main(a: &mut Asm) {
        a.never_returns();
        install(a, handler);
        a.forever(|a| a.halt());
    }
    let mut rig = Rig::load(&assemble(main)?);
    rig.write_word(LOAD, 40)?;
    rig.timing(4)?.expect_no_missed_vsync()?;
    rig.write_word(LOAD, 60_000)?;
    assert_eq!(missed(&rig.timing(4)?), [true; 4]);
    Ok(())
}

#[test]
fn a_stall_on_the_way_to_the_idle_routine_is_not_passed_over() -> Result {
    let stalled = |load| {
        let mut rig = bat::running(load);
        rig.set_idle(bat::wait_vsync)?;
        rig.run_to("waste+3")?;
        rig.write_word(LOAD, 0).map(|()| rig)
    };
    stalled(300)?.timing(5)?.expect_no_missed_vsync()?;
    assert!(stalled(2000)?.timing(5)?.expect_no_missed_vsync().is_err());

    let mut rig = stalled(2000)?;
    let timing = rig.watch(Timing::new(&rig), |rig| rig.run_frames(12))?;
    assert!(timing.expect_no_missed_vsync().is_err());
    Ok(())
}

#[test]
fn a_slow_handler_makes_a_polling_loop_miss_the_pulse() -> Result {
    fn slow(a: &mut Asm) {
        a.unchecked("it need not keep B for this test");
        a.push(BC);
        a.delay_us(B, 1000);
        a.delay_us(B, 1000);
        a.delay_us(B, 1000);
        a.delay_us(B, 300);
        a.pop(BC);
        a.ei();
        a.ret();
    }
    fn main(a: &mut Asm) {
        a.never_returns();
        install(a, slow);
        a.forever(|a| a.call(bat::wait_vsync));
    }
    let mut rig = Rig::load(&assemble(main)?);
    rig.run_frames(3)?;
    assert!(rig.timing(5)?.expect_no_missed_vsync().is_err());
    Ok(())
}

#[test]
fn a_frame_of_other_than_312_lines_is_unstable() -> Result {
    fn one_line_more(a: &mut Asm) {
        a.never_returns();
        send(a, &[0xBC05, 0xBD01]);
        a.forever(|_| {});
    }
    let mut rig = Rig::load(&assemble(one_line_more)?);
    let error = rig.timing(3)?.expect_stable().unwrap_err().to_string();
    assert!(error.ends_with("3 of 3 frames fail: frame 1 had 313 lines (20032 µs)"), "{error}");
    Ok(())
}

#[test]
fn with_no_vsync_at_all_the_trace_times_out() -> Result {
    fn no_vsync(a: &mut Asm) {
        a.never_returns();
        send(a, &[0xBC07, 0xBD7F]);
        a.forever(|_| {});
    }
    let mut rig = Rig::load(&assemble(no_vsync)?);
    rig.set_limit(Micros::frames(5));
    assert!(rig.timing(3).unwrap_err().to_string().contains("for a VSYNC"));
    Ok(())
}

#[test]
fn the_sound_log_reads_as_a_score() -> Result {
    fn tune(a: &mut Asm) {
        a.never_returns();
        let bars: [&[(u16, u16)]; 4] = [
            &[(0, 142), (7, 0b11_1110), (8, 15)],
            &[],
            &[(2, 0xDE), (3, 1), (6, 9), (7, 0b01_1100), (9, 12), (10, 16), (12, 2), (13, 9)],
            &[(8, 0)],
        ];
        for bar in bars {
            for &(register, value) in bar {
                send(a, &[0xF400 | register, 0xF6C0, 0xF600, 0xF400 | value, 0xF680, 0xF600]);
            }
            a.call(bat::wait_vsync);
        }
        a.forever(|_| {});
    }
    let log = Rig::load(&assemble(tune)?).sound_log(6)?;
    assert_eq!(log.writes().len(), 12);
    insta::assert_snapshot!(log);
    Ok(())
}
