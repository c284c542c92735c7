//! How long the build takes on 10,000 instructions: `cargo bench -p cpc464-asm`.

use cpc464_asm::prelude::*;

/// Instructions in one [`passage`].
const PASSAGE: usize = 10;

ram! { static TABLE: [u8; 16]; }

fn main() {
    divan::main();
}

/// Assembles, checks, times and places 10,000 instructions, as so many routines.
#[divan::bench(args = [1, 100, 1000], sample_count = 20)]
fn link_10_000_instructions(routines: usize) -> Program {
    let linker = (0..routines).fold(Linker::new(), |linker, number| {
        linker.also(generated(format!("routine_{number}"), move |a| {
            a.clobbers(A | B | HL);
            (0..10_000 / PASSAGE / routines).for_each(|_| passage(a));
            a.ret();
        }))
    });
    linker.link(helper).unwrap()
}

fn passage(a: &mut Asm) {
    a.ld(HL, TABLE);
    a.times(B, TABLE.size(), |a| {
        a.ld(A, [HL]);
        a.or(A);
        a.when(NotZero, |a| {
            a.push(BC);
            a.call(helper);
            a.pop(BC);
        });
        a.inc(HL);
    });
}

fn helper(a: &mut Asm) {
    a.takes(HL).dec([HL]);
    a.ret();
}
