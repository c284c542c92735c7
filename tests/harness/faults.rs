//! Faults planted at random in programs that wait in each usual way, under scripts that are cut
//! into random spans. Every fault is caught, and no sound program fails.

use std::sync::LazyLock;

use cpc464_asm::cpc::firmware::{KL_NEW_FRAME_FLY, KM_WAIT_KEY, MC_WAIT_FLYBACK};
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig, Script};
use cpc464_tests::seeded;
use proptest::prelude::*;
use proptest::sample::select;

use crate::bat::{self, LOAD, TICKS, install};

ram! {
    /// Counts updates down to the one that has the fault.
    static FUSE: u8;
    /// The routine that this update then calls.
    static FAULT: u16;
    /// How many lines a slow update takes.
    static SLOW: u16;
    static FLAG: u8;
    static EVENT: [u8; 9];
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wait {
    Polling,
    PollingInNamedRoutine,
    Halt,
    HaltUnderFirmware,
    Flag,
    Firmware,
    AllInHandler,
    AllInFirmwareEvent,
}

const WAITS: [Wait; 8] = {
    use Wait::*;
    [
        Polling,
        PollingInNamedRoutine,
        Halt,
        HaltUnderFirmware,
        Flag,
        Firmware,
        AllInHandler,
        AllInFirmwareEvent,
    ]
};

const FAULTS: [&str; 8] =
    ["slow", "spin", "halt_for_ever", "lock_up", "await_nothing", "await_key", "scribble", "reset"];

fn update(a: &mut Asm) {
    a.unchecked("it calls whichever fault is planted");
    a.call(bat::waste);
    a.ld(HL, FUSE);
    a.dec([HL]);
    a.ret_if(NotZero);
    a.ld(HL, [FAULT]);
    a.jp([HL]);
}

fn nothing(a: &mut Asm) {
    a.ret();
}

fn slow(a: &mut Asm) {
    a.clobbers(A | B | HL);
    a.ld(HL, [LOAD]);
    a.push(HL);
    a.ld(HL, [SLOW]);
    a.ld([LOAD], HL);
    a.call(bat::waste);
    a.pop(HL);
    a.ld([LOAD], HL);
    a.ret();
}

fn spin(a: &mut Asm) {
    a.never_returns();
    a.forever(|_| {});
}

fn halt_for_ever(a: &mut Asm) {
    a.never_returns();
    a.forever(Asm::halt);
}

fn lock_up(a: &mut Asm) {
    a.never_returns();
    a.di();
    a.jp(halt_for_ever);
}

fn await_nothing(a: &mut Asm) {
    a.never_returns();
    a.forever(|a| a.ld(A, [FAULT]));
}

fn await_key(a: &mut Asm) {
    a.never_returns();
    a.forever(|a| a.call(KM_WAIT_KEY));
}

fn scribble(a: &mut Asm) {
    a.never_returns();
    a.ld(HL, 0xC000);
    a.forever(|a| a.inc([HL]));
}

fn reset(a: &mut Asm) {
    a.never_returns().unchecked("it crashes");
    a.jp(0);
}

/// A handler that calls `each_frame` from the interrupt that comes during VSYNC.
fn handler(a: &mut Asm, each_frame: impl FnOnce(&mut Asm)) {
    a.unchecked("a handler");
    a.push(AF);
    a.push(BC);
    a.push(HL);
    a.ld(HL, TICKS);
    a.inc([HL]);
    a.ld(B, 0xF5);
    a.in_(A, [C]);
    a.rrca();
    a.when(Carry, each_frame);
    a.pop(HL);
    a.pop(BC);
    a.pop(AF);
    a.ei();
    a.ret();
}

fn flagging_handler(a: &mut Asm) {
    handler(a, |a| {
        a.ld(HL, FLAG);
        a.ld([HL], 1);
    });
}

fn working_handler(a: &mut Asm) {
    handler(a, |a| a.call(update));
}

fn main_loop(a: &mut Asm, wait: Wait) {
    let six_halts = |a: &mut Asm| a.times(B, 6, Asm::halt);
    a.forever(|a| {
        match wait {
            Wait::Polling | Wait::PollingInNamedRoutine => a.call(bat::wait_vsync),
            Wait::Halt | Wait::HaltUnderFirmware => six_halts(a),
            Wait::Flag => {
                a.ld(HL, FLAG);
                a.repeat_until(Carry, |a| {
                    a.ld(A, [HL]);
                    a.rrca();
                });
                a.ld([HL], 0);
            }
            Wait::Firmware => a.call(MC_WAIT_FLYBACK),
            Wait::AllInHandler | Wait::AllInFirmwareEvent => return,
        }
        a.call(update);
    });
}

fn program(a: &mut Asm, wait: Wait) {
    a.never_returns().unchecked("it names every fault, to have them linked");
    a.ld(HL, 20);
    a.ld([LOAD], HL);
    let faults: [fn(&mut Asm); 9] = [
        |a| a.ld(HL, slow),
        |a| a.ld(HL, spin),
        |a| a.ld(HL, halt_for_ever),
        |a| a.ld(HL, lock_up),
        |a| a.ld(HL, await_nothing),
        |a| a.ld(HL, await_key),
        |a| a.ld(HL, scribble),
        |a| a.ld(HL, reset),
        |a| a.ld(HL, nothing),
    ];
    faults.into_iter().for_each(|load| load(a));
    a.ld([FAULT], HL);
    match wait {
        Wait::Polling | Wait::PollingInNamedRoutine | Wait::Halt | Wait::Flag => {
            a.di();
            install(a, flagging_handler);
        }
        Wait::AllInHandler => {
            a.di();
            install(a, working_handler);
        }
        Wait::AllInFirmwareEvent => {
            const ASYNCHRONOUS_AND_NEAR: u16 = 0x8100;
            a.ld(HL, EVENT);
            a.ld(BC, ASYNCHRONOUS_AND_NEAR);
            a.ld(DE, update);
            a.call(KL_NEW_FRAME_FLY);
        }
        Wait::HaltUnderFirmware | Wait::Firmware => {}
    }
    main_loop(a, wait);
}

/// The program that waits in this way, loaded by the firmware and under way.
fn running(wait: Wait) -> Rig {
    static RIGS: LazyLock<[Rig; 8]> = LazyLock::new(|| WAITS.map(|wait| boot(wait).unwrap()));
    RIGS[wait as usize].clone()
}

fn boot(wait: Wait) -> Result<Rig> {
    let mut rig = Rig::boot(assemble(move |a: &mut Asm| program(a, wait))?)?;
    rig.run_to(update)?;
    rig.run_frames(3)?;
    if wait == Wait::PollingInNamedRoutine {
        rig.set_idle(bat::wait_vsync)?;
    }
    Ok(rig)
}

/// The lines of work in each update: more than VSYNC lasts, and no more than the wait allows.
fn load(wait: Wait, share: f64) -> u16 {
    let most = match wait {
        Wait::Halt | Wait::HaltUnderFirmware | Wait::AllInHandler | Wait::AllInFirmwareEvent => 30,
        Wait::Firmware => 200,
        _ => 270,
    };
    10 + (share * f64::from(most - 10)) as u16
}

/// A script that watches at least `frames` in all, with steps that take no time between its spans.
fn script(frames: u64, lengths: &[u64]) -> String {
    let mut left = frames;
    let spans = lengths.iter().cycle().map_while(|&length| {
        left = left.checked_sub(1)?.saturating_sub(length);
        Some(format!("expect no missed vsync for {length} frames\n"))
    });
    let between = ["hold Shift\n", "", "release\n", "expect word LOAD > 0\n"].into_iter().cycle();
    spans.zip(between).map(|(span, step)| span + step).collect()
}

/// A script that keeps the assertion on for at least `frames`, while it presses a key and waits.
fn guarded_script(frames: u64, lengths: &[u64]) -> String {
    let waits: String = lengths.iter().map(|length| format!("wait {length}\n")).collect();
    let times = frames.div_ceil(6 + lengths.iter().sum::<u64>());
    format!("guard no missed vsync\nrepeat {times}\npress Shift\n{waits}end")
}

fn run(rig: &mut Rig, script: &str) -> Result {
    Script::parse(script)?.run(rig).map(drop)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_planted_fault_is_caught_and_a_sound_program_passes(
        wait in select(&WAITS[..]),
        fault in select(&FAULTS[..]),
        (share, phase) in (0.0..1.0, 0..19_968u64),
        (fuse, slow_lines) in (3..30u8, 330..1300u16),
        lengths in prop::collection::vec(1..12u64, 1..6),
        is_guarded: bool,
    ) {
        let mut sound = running(wait);
        sound.write_word(LOAD, load(wait, share))?;
        sound.run_frames(2)?;
        sound.run_for(Micros(phase))?;
        let mut faulty = sound.clone();
        faulty.write_byte(FUSE, fuse)?;
        faulty.write_word(FAULT, faulty.address(fault)?.0)?;
        faulty.write_word(SLOW, slow_lines)?;

        // A fault is judged by the VSYNC after it, when the frame which that starts has ended.
        let write = if is_guarded { guarded_script } else { script };
        let script = write(u64::from(fuse) + 4, &lengths);
        run(&mut sound, &script)?;
        let outcome = run(&mut faulty, &script);
        prop_assert!(outcome.is_err_and(|error| error.is_unmet()), "this passed:\n{}", script);
    }
}
