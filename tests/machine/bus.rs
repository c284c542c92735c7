//! Port decoding, ROMs and RAM banks.

use cpc464::{Config, Micros, RamSize};
use cpc464_asm::cpc::ports::*;
use cpc464_asm::prelude::*;

use crate::programs::*;

fn keep_byte_at(a: &mut Asm, address: u16) {
    a.ld(A, [Addr(address)]);
    keep(a);
}

fn with_roms() -> Config {
    let firmware = [[0x10; 0x4000], [0x20; 0x4000]].concat();
    Config::default().with_firmware(&firmware).unwrap().with_rom(5, &[0x25; 0x4000]).unwrap()
}

#[test]
fn roms_cover_reads_and_writes_go_beneath() {
    let cpc = machine(&with_roms(), |a| {
        send(a, GATE_ARRAY, RMR);
        a.ld(A, 0x99);
        a.ld([Addr(0x1000)], A);
        a.ld([Addr(0xD000)], A);
        for off in [0, LOWER_ROM_OFF, LOWER_ROM_OFF | UPPER_ROM_OFF] {
            send(a, GATE_ARRAY, RMR | off);
            keep_byte_at(a, 0x1000);
            keep_byte_at(a, 0xD000);
        }
    });
    assert_eq!(results(cpc), [0x10, 0x20, 0x99, 0x20, 0x99, 0x99]);
}

#[test]
fn a_rom_number_with_no_rom_gives_basic() {
    let cpc = machine(&with_roms(), |a| {
        send(a, GATE_ARRAY, RMR);
        for number in [5, 6, 0] {
            send(a, ROM_SELECT, number);
            keep_byte_at(a, 0xC000);
        }
    });
    assert_eq!(results(cpc), [0x25, 0x20, 0x20]);
}

#[test]
fn the_expansion_banks_as_a_6128_does_and_a_bare_464_not_at_all() {
    let blocks = |ram, configuration: u8| {
        let config = Config { ram, ..Config::default() };
        let mut cpc = machine(&config, move |a| send(a, GATE_ARRAY, 0xC0 | configuration));
        while cpc.paging().ram_configuration != configuration && cpc.now() < Micros(100) {
            cpc.step();
        }
        [0, 1, 2, 3].map(|quarter| (cpc.ram_offset(Addr(quarter << 14)) >> 14).to_string()).concat()
    };
    let banked = [0, 1, 2, 3, 4, 5, 6, 7].map(|number| blocks(RamSize::K128, number));
    assert_eq!(banked, ["0123", "0127", "4567", "0327", "0423", "0523", "0623", "0723"]);
    assert_eq!(blocks(RamSize::K64, 2), "0123");
}

#[test]
fn one_out_reaches_every_chip_that_its_address_selects() {
    let mut cpc = machine(&Config::default(), |a| {
        send(a, 0x5400, 0x05); // Gate Array, ROM number and PPI port A
        send(a, 0x3C00, 0x07); // CRTC, and not the Gate Array
    });
    cpc.run_frame();
    let (pen, rom) = (cpc.gate_array().pen(), cpc.paging().upper_rom_number);
    assert_eq!([pen, rom, cpc.ppi().a(), cpc.crtc().selected()], [5, 5, 5, 7]);
}

#[test]
fn an_in_from_the_crtcs_write_port_writes_it() {
    let mut cpc = machine(&Config::default(), |a| {
        send(a, CRTC_SELECT, 13);
        input(a, CRTC_WRITE);
    });
    cpc.run_frame();
    assert_eq!(cpc.crtc().registers()[13], 0xFF);
}

/// Found by the tape of Marmelade, which will not run if it finds a disc controller.
#[test]
fn the_disc_controller_answers_only_when_it_is_fitted() {
    let status = |config| results(machine(&config, |a| input(a, DISC_STATUS)))[0];
    let with_interface = Config::default().with_rom(Config::DISC_ROM, &[0]).unwrap();
    assert_eq!([Config::default(), with_interface].map(status), [0xFF, 0x80]);
}
