//! A test for each way in which iz80 is corrected.

use cpc464_spec::Micros;
use cpc464_spec::Registers;
use cpc464_spec::flag::*;

use super::BareZ80;

const START: u16 = 0x2800;

/// A CPU about to run `code`, with registers as `set` leaves them.
fn cpu(code: &[u8], set: impl FnOnce(&mut Registers)) -> BareZ80 {
    let mut z80 = BareZ80::default();
    let mut registers = Registers { pc: START, sp: 0x8000, im: 1, ..Registers::default() };
    set(&mut registers);
    z80.set_registers(registers);
    z80.memory_mut()[START.into()..][..code.len()].copy_from_slice(code);
    z80
}

fn after(code: &[u8], set: impl FnOnce(&mut Registers)) -> Registers {
    let mut z80 = cpu(code, set);
    z80.step();
    z80.registers()
}

fn enable(registers: &mut Registers) {
    (registers.iff1, registers.iff2) = (true, true);
}

#[test]
fn block_output_lowers_b_first_and_block_input_last() {
    for (codes, port) in [([0xA3, 0xAB, 0xB3, 0xBB], 0xBD12), ([0xA2, 0xAA, 0xB2, 0xBA], 0xBE12)] {
        for code in codes {
            let mut z80 = cpu(&[0xED, code], |r| r.bc = 0xBE12);
            z80.step();
            assert_eq!((z80.take_port_log()[0].port, z80.registers().bc), (port, 0xBD12));
        }
    }
}

#[test]
fn r_counts_fetches_in_seven_bits() {
    assert_eq!(after(&[0x00], |r| r.r = 0x7F).r, 0x00);
    assert_eq!(after(&[0xDD, 0xCB, 0, 0x06], |r| r.r = 0xFF).r, 0x81);
    assert_eq!(after(&[0xED, 0x5F], |r| r.r = 0x90).af >> 8, 0x92);
    assert_eq!(after(&[0xED, 0x4F], |r| r.af = 0xC500).r, 0xC5);
}

#[test]
fn interrupts_are_taken_in_every_mode() {
    for (im, us, handler) in [(0, 5, 0x0038), (1, 5, 0x0038), (2, 7, 0x1234)] {
        let mut z80 = cpu(&[], |r| (r.im, r.i, r.iff1, r.iff2) = (im, 0x40, true, true));
        z80.memory_mut()[0x40FF..][..2].copy_from_slice(&[0x34, 0x12]);
        assert_eq!(z80.interrupt(), Some(Micros(us)));
        let r = z80.registers();
        // PC rests on the handler: its first instruction has not run.
        assert_eq!((r.pc, r.sp, r.r, r.iff1, r.iff2), (handler, 0x7FFE, 1, false, false));
        assert_eq!(z80.memory_mut()[0x7FFE..][..2], START.to_le_bytes());
    }
}

#[test]
fn an_instruction_that_ends_early_shortens_the_acknowledge() {
    let mut z80 = cpu(&[0x23], enable);
    z80.step();
    assert_eq!(z80.interrupt(), Some(Micros(4)));
}

#[test]
fn no_interrupt_follows_ei_or_a_lone_prefix() {
    for code in [[0xFB, 0x00, 0x00], [0xDD, 0xFD, 0x00]] {
        let mut z80 = cpu(&code, enable);
        assert_eq!((z80.step(), z80.interrupt()), (Micros(1), None));
        z80.step();
        assert!(z80.interrupt().is_some());
    }
}

#[test]
fn halt_outlasts_an_interrupt_that_is_disabled() {
    let mut z80 = cpu(&[0x76, 0x3C], |_| {});
    z80.step();
    assert_eq!((z80.interrupt(), z80.step()), (None, Micros(1)));
    let r = z80.registers();
    assert_eq!((r.pc, r.af, r.r), (START + 1, 0, 2));
}

#[test]
fn reading_i_sets_every_flag_but_carry() {
    let flags = |i, f: u8| after(&[0xED, 0x57], |r| (r.i, r.af) = (i, f.into())).af as u8;
    assert_eq!(flags(0, 0xFF), ZERO | CARRY);
    assert_eq!(flags(0xA8, ZERO), SIGN | UNDOCUMENTED);
}

#[test]
fn an_interrupt_straight_after_reading_i_hides_iff2() {
    let mut z80 = cpu(&[0xED, 0x57], enable);
    z80.step();
    assert_eq!(z80.registers().af as u8 & PARITY, PARITY);
    z80.interrupt();
    assert_eq!(z80.registers().af as u8 & PARITY, 0);
}

#[test]
fn indexed_bit_tests_memory_whatever_register_it_names() {
    let r = after(&[0xDD, 0xCB, 0, 0x40], |r| r.bc = 0xFF00);
    assert_eq!(r.af as u8 & ZERO, ZERO);
}

#[test]
fn indexed_results_are_copied_to_the_true_h_and_l() {
    let r = after(&[0xFD, 0xCB, 0, 0xFC], |r| r.iy = 0x1000);
    assert_eq!((r.hl, r.iy), (0x8000, 0x1000));
    let r = after(&[0xDD, 0xCB, 0, 0x35], |r| r.ix = 0x1000);
    assert_eq!((r.hl, r.ix), (0x0001, 0x1000));
}

#[test]
fn reti_restores_iff1() {
    assert!(after(&[0xED, 0x4D], |r| r.iff2 = true).iff1);
}

#[test]
fn a_repeating_block_instruction_shows_pc_in_its_flags() {
    let flags = |count| after(&[0xED, 0xB0], |r| r.bc = count).af as u8;
    assert_eq!([flags(2), flags(1)], [UNDOCUMENTED | PARITY, 0]);
}

#[test]
fn time_is_the_cpcs_whether_or_not_a_branch_is_taken() {
    let time = |code: &[u8], af, bc| cpu(code, |r| (r.af, r.bc) = (af, bc)).step().0;
    assert_eq!([time(&[0x28, 0], 0, 0), time(&[0x28, 0], ZERO.into(), 0)], [2, 3]);
    assert_eq!([time(&[0x10, 0], 0, 0x0100), time(&[0x10, 0], 0, 0x0200)], [3, 4]);
    assert_eq!([time(&[0xF0], SIGN.into(), 0), time(&[0xF0], 0, 0)], [2, 4]);
    assert_eq!([time(&[0xED, 0xB0], 0, 1), time(&[0xED, 0xB0], 0, 2)], [5, 6]);
    assert_eq!([time(&[0xDD, 0xCB, 0, 0x46], 0, 0), time(&[0xDD, 0xCB, 0, 0xC6], 0, 0)], [6, 7]);
}
