//! When the 300 Hz interrupt comes, and when the CPU sees it and VSYNC.

use cpc464::{Config, Cpc, CrtcKind, Micros, Mode, Run, Stop};
use cpc464_asm::cpc::ports::{GATE_ARRAY, PPI_B, RESET_INTERRUPT, rmr};
use cpc464_asm::prelude::*;

use crate::programs::*;

/// Where the beam is as each handler is entered, from the second frame's line 0 to its end.
fn entries(mut cpc: Cpc) -> Vec<(u16, u8)> {
    cpc.run(Run::until(Micros::FRAME));
    std::iter::from_fn(|| {
        let stop = cpc.run(Run::until(Micros::frames(2)).or_breakpoints(&[Addr(0x38)]));
        (stop != Stop::Time).then(|| position(&cpc))
    })
    .collect()
}

fn lines(cpc: Cpc) -> Vec<u16> {
    entries(cpc).into_iter().map(|(line, _)| line).collect()
}

fn take_interrupts(a: &mut Asm) {
    a.ei();
    a.forever(|a| a.halt());
}

#[test]
fn six_come_52_lines_apart_and_reach_the_handler_6_us_after_hsync() {
    let expected = [34, 86, 138, 190, 242, 294].map(|line| (line, 2));
    assert_eq!(entries(machine(&Config::default(), take_interrupts)), expected);
}

#[test]
fn type_4_interrupts_a_microsecond_later() {
    assert_eq!(entries(machine(&with_crtc(CrtcKind::Type4), take_interrupts))[0], (34, 3));
}

#[test]
fn the_acknowledge_reaches_r52_sooner_after_an_instruction_that_ends_early() {
    // R52 goes from 31 to 32 at column 60 of line 65, unless the acknowledge then clears bit 5.
    let second_interrupt = |end_column, last: fn(&mut Asm)| {
        lines(machine(&Config::default(), move |a| {
            Timeline::new(a).at((65, end_column), 3, 0, |a| {
                a.ei();
                last(a);
                a.forever(|a| a.halt());
            });
        }))[1]
    };
    let [normal, early]: [fn(&mut Asm); 2] = [|a| a.ld(A, 0), |a| a.inc(DE)];
    assert_eq!([58, 59].map(|column| second_interrupt(column, normal)), [86, 118]);
    assert_eq!([59, 60].map(|column| second_interrupt(column, early)), [86, 118]);
}

#[test]
fn an_instruction_that_ends_early_misses_an_interrupt_in_its_last_microsecond() {
    let is_taken_after = |kind: CrtcKind, last: fn(&mut Asm)| {
        let raised = (33, if kind == CrtcKind::Type4 { 61 } else { 60 });
        let mut cpc = timed(kind, move |time| {
            time.at((0, 0), 0, 10, Asm::ei).at(raised, 1, 2, last).a.inc(L);
        });
        cpc.run(Run::until(Micros::FRAME + Micros::LINE));
        cpc.run(Run::until(Micros::frames(2)).or_breakpoints(&[Addr(0x38)]));
        cpc.registers().hl == 0
    };
    assert!(is_taken_after(CrtcKind::Type0, |a| a.ld(A, 0)));
    assert!(!is_taken_after(CrtcKind::Type0, |a| a.dec(DE)));
    assert!(is_taken_after(CrtcKind::Type4, |a| a.dec(DE)));
}

#[test]
fn one_held_off_for_32_lines_delays_the_rest_until_vsync() {
    let enabled_on = |line| {
        lines(machine(&Config::default(), move |a| {
            Timeline::new(a).at((line, 10), 0, 0, take_interrupts);
        }))
    };
    assert_eq!(enabled_on(34 + 31), [65, 86, 138, 190, 242, 294]);
    // The last count reaches only 20 by VSYNC, so the resync raises nothing.
    assert_eq!(enabled_on(34 + 32), [66, 118, 170, 222, 294]);
}

#[test]
fn the_reset_bit_drops_a_waiting_interrupt_and_restarts_the_count() {
    let cpc = machine(&Config::default(), |a| {
        Timeline::new(a).out((100, 10), GATE_ARRAY, rmr(Mode::One) | RESET_INTERRUPT);
        take_interrupts(a);
    });
    assert_eq!(lines(cpc), [152, 204, 242, 294]);
}

#[test]
fn without_hsync_there_are_none_except_on_types_2_and_4() {
    let count = |kind| {
        let cpc = machine(&with_crtc(kind), |a| {
            set_crtc(a, &[(3, 0x80)]);
            take_interrupts(a);
        });
        entries(cpc).len()
    };
    assert_eq!(CrtcKind::ALL.map(count), [0, 0, 6, 6]);
}

/// Found by the property tests.
#[test]
fn a_line_that_misses_r0_still_has_its_hsync() {
    let mut cpc = machine(&Config::default(), |a| {
        Timeline::new(a).crtc((10, 62), 0, 55);
        take_interrupts(a);
    });
    let written = Micros::FRAME + Micros(10 * 64 + 62);
    cpc.run(Run::until(written + Micros::LINE));
    cpc.run(Run::until(Micros::frames(2)).or_breakpoints(&[Addr(0x38)]));
    // The column wraps and reaches R2; 22 short lines follow; then HSYNC and the acknowledge.
    assert_eq!(cpc.now() - written, Micros(256 - 62 + 46 + 22 * 56 + 14 + 6));
}

/// Found by Kevin Thacker's `cpu.bin`.
#[test]
fn reading_i_loses_its_flag_on_only_two_of_its_three_microseconds() {
    let flag_when_started_at = |column| {
        let cpc = machine(&Config::default(), move |a| {
            // EI lets in the interrupt that has waited since line 293.
            Timeline::new(a).at((0, 0), 0, 10, Asm::ei).at((33, column), 0, 3, |a| a.ld(A, I));
            a.push(AF);
            a.pop(BC);
            a.ld(A, C);
            keep(a);
        });
        results(cpc)[0] & 0x04 != 0
    };
    assert_eq!([57, 58, 59, 60, 61].map(flag_when_started_at), [true, true, false, false, true]);
}

#[test]
fn vsync_is_read_on_the_last_microsecond_of_in() {
    let vsync_at = |moment| {
        results(machine(&Config::default(), move |a| _ = Timeline::new(a).input(moment, PPI_B)))[0]
    };
    assert_eq!([(239, 63), (240, 0), (247, 63), (248, 0)].map(vsync_at), [0x5E, 0x5F, 0x5F, 0x5E]);
}
