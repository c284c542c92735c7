//! The PPI and the PSG, which must punish each shortcut as the real chips do.

use cpc464::{Config, Key};
use cpc464_asm::cpc::ports::*;
use cpc464_asm::cpc::psg::{KEYBOARD, MIXER};
use cpc464_asm::prelude::*;

use crate::programs::*;

type Outs = Vec<(u16, u8)>;

fn select(register: u8) -> Outs {
    vec![(PPI_A, register), (PPI_C, PSG_SELECT), (PPI_C, PSG_IDLE)]
}

fn write(register: u8, value: u8) -> Outs {
    [select(register), vec![(PPI_A, value), (PPI_C, PSG_WRITE), (PPI_C, PSG_IDLE)]].concat()
}

fn scan(line: u8) -> Outs {
    vec![(PPI_CONTROL, PORT_A_IN), (PPI_C, PSG_READ | line)]
}

fn program(outs: &[Outs], then: fn(&mut Asm)) -> cpc464::Cpc {
    let outs = outs.concat();
    machine(&Config::default(), move |a| {
        outs.iter().for_each(|&(port, value)| send(a, port, value));
        then(a);
    })
}

/// The PSG's registers after some OUTs.
fn registers(outs: &[Outs]) -> [u8; 16] {
    after_frames(program(outs, |_| {}), 1).psg().registers()
}

/// What port A reads after some OUTs, with Space and the joystick's fire button held.
fn port_a(outs: &[Outs]) -> u8 {
    let mut cpc = program(outs, |a| input(a, PPI_A));
    cpc.set_key(Key::Space, true);
    cpc.set_key(Key::Fire1, true);
    results(cpc)[0]
}

#[test]
fn keys_and_the_joystick_read_low() {
    let line = |line| port_a(&[select(KEYBOARD), scan(line)]);
    assert_eq!([4, 5, 9, 10].map(line), [0xFF, 0x7F, 0xEF, 0xFF]);
}

#[test]
fn keys_cannot_be_read_until_port_a_is_an_input_and_the_psg_drives_it() {
    assert_eq!(port_a(&[select(KEYBOARD), vec![(PPI_C, PSG_READ | 5)]]), KEYBOARD);
    assert_eq!(port_a(&[select(KEYBOARD), vec![(PPI_CONTROL, PORT_A_IN), (PPI_C, 5)]]), 0xFF);
}

#[test]
fn bit_6_of_the_mixer_makes_every_key_seem_down() {
    assert_eq!(port_a(&[write(MIXER, 0x7F), select(KEYBOARD), scan(4)]), 0);
}

#[test]
fn port_a_changed_too_early_goes_into_the_psg() {
    let selecting =
        vec![(PPI_A, 0), (PPI_C, PSG_SELECT), (PPI_A, 2), (PPI_C, 0), (PPI_C, PSG_WRITE)];
    assert_eq!(registers(&[selecting])[..3], [0, 0, 2]);
    let writing = vec![(PPI_A, 0x55), (PPI_C, PSG_WRITE), (PPI_A, 0x66)];
    assert_eq!(registers(&[select(0), writing])[0], 0x66);
}

#[test]
fn going_straight_from_select_to_write_stores_the_register_number() {
    assert_eq!(registers(&[vec![(PPI_A, 4), (PPI_C, PSG_SELECT), (PPI_C, PSG_WRITE)]])[4], 4);
}

#[test]
fn register_numbers_do_not_wrap() {
    assert_eq!(registers(&[write(0, 0x11), write(16, 0x22)])[0], 0x11);
}

#[test]
fn setting_directions_clears_the_ports_and_stops_the_tape() {
    let motor = |outs| after_frames(program(&[outs], |_| {}), 1).deck().motor();
    let set_bit_4 = (PPI_CONTROL, 4 << 1 | 1);
    assert!(motor(vec![set_bit_4]));
    assert!(!motor(vec![set_bit_4, (PPI_CONTROL, PORT_A_OUT)]));
}

#[test]
fn a_tone_written_through_the_ppi_is_heard_at_its_pitch() {
    let mut cpc = program(&[write(4, 142), write(MIXER, 0x3B), write(10, 15)], |_| {});
    cpc.set_sample_rate(Some(48_000));
    cpc.run_for(cpc464::Micros::seconds(1));
    let samples = cpc.take_samples();
    let rises = samples.windows(2).filter(|pair| pair[0][1] < 4000 && pair[1][1] >= 4000).count();
    assert!(rises.abs_diff(440) <= 2 && samples.iter().all(|sample| sample[0] == 0), "{rises}");
}
