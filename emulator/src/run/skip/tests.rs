//! That the usual loops are skipped at all. The property tests show that skipping is exact.

use cpc464_media::Snapshot;
use cpc464_spec::{Addr, Micros};

use super::Backoff;
use crate::run::traps::RomTrap;
use crate::z80::Core;
use crate::{Config, Cpc, Registers, Run};

/// How far the clock moves in one look at a loop, with 10 ms to the deadline.
fn jump(code: &[u8]) -> u64 {
    jump_with_stack(code, 0xBFFE)
}

fn jump_with_stack(code: &[u8], sp: u16) -> u64 {
    let mut cpc = Cpc::from_snapshot(&Config::default(), &Snapshot::default());
    cpc.load(Addr(0), code);
    cpc.set_registers(Registers { bc: 0xF510, de: 0x00F0, hl: 0x8000, sp, ..cpc.registers() });
    cpc.run(Run::until(Micros::LINE).or_breakpoints(&[Addr(0)]));
    let (start, mut core) = (cpc.now(), Core::start(&cpc.cpu));
    cpc.board.scratch.backoff = Backoff::default();
    cpc.board.scratch.deadline = start + Micros::millis(10);
    cpc.board.look_for_loop(&mut core, &RomTrap::default());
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

/// Pushes two words to the same place, pages the ROMs in and out, and selects a line of keys.
const WAIT_FOR_KEY: [u8; 23] = [
    0xD5, 0xD1, 0xE5, 0xE1, // push de : pop de : push hl : pop hl
    0x01, 0x84, 0x7F, 0xED, 0x49, // ld bc,&7F84 : out (c),c
    0x0E, 0x8C, 0xED, 0x49, // ld c,&8C : out (c),c
    0x01, 0x45, 0xF6, 0xED, 0x49, // ld bc,&F645 : out (c),c
    0xD9, 0xD9, // exx : exx
    0xC3, 0, 0, // jp
];

#[test]
fn a_loop_that_puts_everything_back_is_skipped_unless_the_beam_can_see_it() {
    let with_stack_at = |sp| jump_with_stack(&WAIT_FOR_KEY, sp);
    let (off_screen, between_rows, in_row_5) = (0xBFFE, 0xC7FE, 0xC000 + 5 * 80 + 2);
    assert!(with_stack_at(off_screen) > 9_900);
    assert!(with_stack_at(between_rows) > 9_900);
    assert!((2_400..=5 * 8 * 64).contains(&with_stack_at(in_row_5)));
}

#[test]
fn a_loop_that_works_is_left_to_the_cpu() {
    // The look for a short loop gives up after 3 µs and 8 µs, and that for a long one goes on.
    assert_eq!(jump(&[0x34, 0x18, 0xFD]), 3 + 2 * 6); // inc (hl) : jr, for two tries
    assert_eq!(jump(&[0x86, 0x23, 0x10, 0xFC]), 8 + 66 * 8 + 4); // add a,(hl) : inc hl : djnz
}
