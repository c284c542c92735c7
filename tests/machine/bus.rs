//! Port decoding, ROMs and RAM banks.

use std::ops::ControlFlow;

use cpc464::{Config, Cpc, Event, EventKind, Interests, Micros, Observer, RamSize, Run, Stop};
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

#[test]
fn the_expansion_can_be_fitted_at_the_out_that_first_needs_it() {
    let mut cpc = machine(&Config::default(), |a| {
        send(a, GATE_ARRAY, MMR);
        a.ld(A, 0x55);
        a.ld([Addr(0xC000)], A);
        send(a, GATE_ARRAY, MMR | 1);
        keep_byte_at(a, 0xC000);
    });
    assert_eq!(results(cpc.clone()), [0x55]);
    assert_eq!(cpc.run(Run::until(Micros::FRAME).or_missing_bank()), Stop::MissingBank);
    let missing = cpc.missing_bank().unwrap();
    assert_eq!((missing.pc + 2, missing.at + Micros(2)), (cpc.pc(), cpc.now()));
    cpc.fit_ram_expansion();
    assert_eq!((cpc.missing_bank(), results(cpc)), (None, vec![0]));
}

struct Writes(Vec<(u64, u16)>);

impl Observer for Writes {
    fn interests(&self) -> Interests {
        Interests { writes: true, ..Interests::default() }
    }

    fn event(&mut self, _: &Cpc, event: &Event) -> ControlFlow<()> {
        if let EventKind::Write { addr, .. } = event.kind {
            self.0.push((event.at.0, addr.0));
        }
        ControlFlow::Continue(())
    }
}

#[test]
fn each_write_of_an_instruction_has_its_own_microsecond() {
    let writes = |code: &[u8]| {
        let mut cpc = Cpc::from_snapshot(&Config::default(), &Default::default());
        cpc.load(Addr(0), code);
        let mut writes = Writes(Vec::new());
        cpc.run(Run::until(Micros(1)).observed_by(&mut writes));
        writes.0
    };
    assert_eq!(writes(&[0xD5]), [(2, 0xBFFF), (3, 0xBFFE)], "push de");
    assert_eq!(writes(&[0x22, 0, 0x80]), [(3, 0x8000), (4, 0x8001)], "ld (nn),hl");
    assert_eq!(writes(&[0xE3]), [(3, 0xC001), (4, 0xC000)], "ex (sp),hl");
    assert_eq!(writes(&[0xED, 0xB0]), [(3, 0)], "ldir");
    assert_eq!(writes(&[0xDD, 0xCB, 0, 0xC6]), [(6, 0)], "set 0,(ix+0)");
}

#[test]
fn the_beam_can_catch_a_push_half_done() {
    // The high byte is written a microsecond before the low one, which is the left of the two.
    let shown = |column| {
        let cpc = machine(&Config::default(), move |a| {
            a.ld(DE, 0xF0F0);
            Timeline::new(a).at((0, column), 5, 7, |a| {
                a.ld(SP, 0xC000 + 2 * 10 + 2);
                a.push(DE);
            });
        });
        let frame = after_frames(cpc, 2).screenshot();
        [0, 8].map(|x| frame.colour_at(LEFT + 160 + x, TOP) != frame.colour_at(LEFT, TOP))
    };
    assert_eq!([9, 10, 11].map(shown), [[true, true], [false, true], [false, false]]);
}
