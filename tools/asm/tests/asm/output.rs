//! The listing, the map, the symbols and the plain source.

use cpc464_asm::prelude::*;
use cpc464_media::File;
use insta::assert_snapshot;

ram! { static TOTAL: u16; }

/// Its name is one of the assembler's own words.
fn end(a: &mut Asm) {
    a.bytes([1, 2, 3]);
}

fn sum(a: &mut Asm) {
    a.returns(A).clobbers(B | HL);
    a.ld(HL, addr(end) + 2);
    a.xor(A);
    a.times(B, bytes_in(end), |a| {
        a.add(A, [HL]);
        a.dec(HL);
    });
    a.here("store");
    a.ld([TOTAL + 1], A);
    a.out_zero();
    a.ret();
}

#[test]
fn each_file_describes_the_same_program() {
    let program = assemble(sum).unwrap();
    let files = [program.listing(), program.map(), program.symbol_file(), program.source()];
    assert_snapshot!(files.join("\n----\n").replace('\\', "/"));
}

#[test]
fn a_line_break_in_a_name_stays_within_its_comment() {
    let program = assemble(|a| a.dw(generated("say one\nnop", |a| a.db(0)))).unwrap();
    assert_eq!(program.symbol_file().lines().count(), 2);
    assert!(!program.source().contains("\nnop"));
}

#[test]
fn a_symbol_is_found_by_its_name_or_the_end_of_its_path() {
    let program = assemble(|a| {
        a.words(["cave::step", "mine::step"].map(|name| generated(name, |a| a.db(0))));
    });
    let program = program.unwrap();
    let found = ["mine_step", "mine::step", "step", "ne::step"].map(|name| program.address(name));
    assert_eq!(found, [Some(Addr(0x4005)), Some(Addr(0x4005)), None, None]);
}

#[test]
fn the_file_joins_the_segments_with_zeros() {
    let linker = Linker::new().also(generated("low", |a| a.at(0x4000).bytes([1, 2])));
    let program = linker.link(|a| a.at(0x4004).ret()).unwrap();
    let segments: Vec<_> =
        program.segments().into_iter().map(|run| (run.address.0, run.bytes)).collect();
    assert_eq!(segments, [(0x4000, vec![1, 2]), (0x4004, vec![0xC9])]);
    let expected = File::binary("GAP", Addr(0x4000), Addr(0x4004), vec![1, 2, 0, 0, 0xC9]);
    assert_eq!(program.binary("GAP"), expected);
}
