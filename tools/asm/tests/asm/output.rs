//! The listing, the map, the symbols and the plain source.

use cpc464_asm::prelude::*;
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
