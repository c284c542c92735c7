//! That the usual loops are skipped at all. The property tests show that skipping is exact.

use cpc464_media::Snapshot;
use cpc464_spec::{Addr, Micros};

use crate::run::NoTraps;
use crate::z80::Core;
use crate::{Config, Cpc, Registers, Run};

/// How far the clock moves in one look at a loop, with 10 ms to the deadline.
fn jump(code: &[u8]) -> u64 {
    let mut cpc = Cpc::from_snapshot(&Config::default(), &Snapshot::default());
    cpc.load(Addr(0), code);
    cpc.set_registers(Registers { bc: 0xF510, de: 0x00F0, hl: 0x8000, ..cpc.registers() });
    cpc.run(Run::until(Micros::LINE).or_breakpoints(&[Addr(0)]));
    let (start, mut core) = (cpc.now(), Core::start(&cpc.cpu));
    cpc.board.scratch.deadline = start + Micros::millis(10);
    cpc.board.look_for_loop(&mut core, &NoTraps);
    (cpc.now() - start).0
}

#[test]
fn polling_is_skipped_to_the_deadline() {
    let vsync = [0xED, 0x78, 0x1F, 0x30, 0xFB]; // in a,(c) : rra : jr nc
    let flag = [0x7E, 0xB7, 0x28, 0xFC]; // ld a,(hl) : or a : jr z
    let through_a_call = [0xCD, 5, 0, 0x18, 0xFB, 0xC9]; // call : jr : ret
    for code in [&vsync[..], &flag, &through_a_call] {
        assert!(jump(code) > 9_980, "{code:02X?}");
    }
}

#[test]
fn counting_is_skipped_nearly_to_its_end() {
    assert_eq!(jump(&[0x10, 0xFE]), (0xF5 - 3) * 4); // djnz
    assert_eq!(jump(&[0x1B, 0x7A, 0xB3, 0x20, 0xFB]), (0xF0 - 3) * 7); // dec de : ld a,d : or e : jr nz
    // inc c : ret z : in a,(c) : and &80 : jr z
    assert_eq!(jump(&[0x0C, 0xC8, 0xED, 0x78, 0xE6, 0x80, 0x28, 0xF8]), (0x100 - 0x10 - 3) * 12);
}

#[test]
fn a_loop_that_works_is_left_to_the_cpu() {
    assert_eq!(jump(&[0x34, 0x18, 0xFD]), 3); // inc (hl) : jr
    assert_eq!(jump(&[0x86, 0x23, 0x10, 0xFC]), 8); // add a,(hl) : inc hl : djnz
}
