use cpc464_asm::prelude::*;

fn f(a: &mut Asm) {
    a.ld(DE, HL);
    a.ld(B, [DE]);
    a.ld(H, IXL);
    a.sbc(IX, DE);
    a.push(A);
    a.jr_if(Minus, f);
}

fn main() {}
