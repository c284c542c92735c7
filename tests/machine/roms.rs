//! ROMs in snapshots, and the watch on the CPU's way through them.

use std::ops::ControlFlow;

use cpc464::media::Snapshot;
use cpc464::media::snapshot::Model;
use cpc464::{Config, Cpc, Micros, RomCrossing, RomSlot, Run, Stop};
use cpc464_asm::cpc::ports::*;
use cpc464_asm::prelude::*;

use crate::programs::*;

const RET: u8 = 0xC9;

fn with_roms() -> Config {
    Config::default().with_firmware(&[RET; 0x8000]).unwrap().with_rom(7, &[RET, 7]).unwrap()
}

#[test]
fn a_snapshot_carries_the_roms_that_are_asked_for_and_loading_fits_them() {
    let cpc = Cpc::new(&with_roms().with_rom(3, &[3]).unwrap());
    assert!(cpc.snapshot().roms.is_empty());
    let file = cpc.snapshot_carrying(|slot, _| slot != RomSlot::Upper(3)).write();

    let config = Config::default().with_rom(9, &[9]).unwrap();
    let mut loaded = Cpc::from_snapshot(&config, &Snapshot::read(&file).unwrap());
    assert!(loaded.firmware() == cpc.firmware());
    let shown = [7, 9, 3].map(|number| {
        loaded.write_port(ROM_SELECT, number);
        [loaded.peek(Addr(0xC000)), loaded.peek(Addr(0xC001))]
    });
    assert_eq!(shown, [[RET, 7], [9, 0xFF], [RET, RET]]);
}

#[test]
fn a_snapshot_names_the_model_whose_basic_is_fitted() {
    let model = |version| {
        let mut cpc = Cpc::new(&Config::default());
        cpc.fit_rom(RomSlot::Upper(0), &[0x80, 1, version, 0]);
        cpc.snapshot().model
    };
    assert_eq!([0, 1, 2].map(model), [Model::Cpc464, Model::Cpc664, Model::Cpc6128]);
}

fn calling_roms() -> Cpc {
    machine(&with_roms(), |a| {
        send(a, GATE_ARRAY, RMR);
        a.ld(A, 42);
        a.call(Addr(0x0123));
        for number in [7, 5] {
            send(a, ROM_SELECT, number);
            a.call(Addr(0xC000));
        }
    })
}

#[test]
fn a_watcher_sees_each_way_into_a_rom_and_out() {
    let mut seen = Vec::new();
    let mut watcher = |crossing: &RomCrossing| {
        seen.push(*crossing);
        ControlFlow::Continue(())
    };
    calling_roms().run(Run::until(Micros::LINE * 2).watching_roms(&mut watcher));
    let [lower, disc, basic] = [RomSlot::Lower, RomSlot::Upper(7), RomSlot::Upper(0)].map(Some);
    assert!(seen.iter().map(|it| it.to).eq([lower, None, disc, None, basic, None]));
    assert!(seen.iter().map(|it| it.from).eq([None, lower, None, disc, None, basic]));
    assert_eq!((seen[0].pc, seen[0].a, seen[0].stack_top), (Addr(0x0123), 42, seen[1].pc.0));
    assert_eq!(seen[1].at - seen[0].at, Micros(3));
}

#[test]
fn a_watcher_stops_a_slide_of_nops_at_the_rom_s_first_byte() {
    let mut cpc = machine(&with_roms(), |a| {
        send(a, GATE_ARRAY, RMR | UPPER_ROM_OFF);
        a.call(Addr(0xFF00));
    });
    cpc.fit_rom(RomSlot::Lower, &[0; 100]);
    let mut watcher = |_: &RomCrossing| ControlFlow::Break(());
    let stop = cpc.run(Run::until(Micros::FRAME).watching_roms(&mut watcher));
    assert_eq!((stop, cpc.pc()), (Stop::RomWatcher, Addr(0)));
}
