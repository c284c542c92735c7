//! What each structure becomes.

use cpc464_asm::prelude::*;

use crate::code;

#[test]
fn otherwise_is_jumped_over_unless_nothing_reaches_the_jump() {
    let runs_on = code(|a| {
        a.when(Zero, |a| a.di()).otherwise(|a| a.ei());
    });
    assert_eq!(runs_on, "jr nz,f.0 : di : jr f.1 : ei");
    assert_eq!(code(|a| a.when(Carry, |a| a.ret()).otherwise(|a| a.ei())), "jr nc,f.0 : ret : ei");
}

#[test]
fn jp_serves_where_jr_has_no_such_condition_or_is_not_wanted() {
    assert_eq!(code(|a| a.repeat_until(Minus, |a| a.nop())), "nop : jp p,f.0");
    assert_eq!(code(|a| a.prefer_jp().forever(|a| a.nop())), "nop : jp f.0");
}

#[test]
fn a_jump_stretches_at_exactly_the_limit_of_its_reach() {
    let ending = |bytes: usize| {
        let text = code(move |a| a.count_down(B, |a| (0..bytes).for_each(|_| a.nop())));
        text.trim_start_matches("nop : ").to_owned()
    };
    assert_eq!([ending(126), ending(127)], ["djnz f.0", "dec b : jp nz,f.0"]);
}

#[test]
fn one_stretched_jump_can_push_another_out_of_reach() {
    let text = code(|a| {
        let far = a.label("far");
        a.when(Zero, |a| {
            a.jump_if(Carry, far);
            a.bytes([0; 125]);
        });
        a.bytes([0; 10]);
        a.place(far);
    });
    assert!(text.starts_with("jp nz,f.1 : jp c,f.far : db"), "{text}");
}

#[test]
fn a_restart_takes_its_code_from_its_target() {
    fn print(a: &mut Asm) {
        a.at(0x0018).ret();
    }
    let program = Linker::new().region(Region::CODE, 0..=0xFF).link(|a| {
        a.rst(print);
        a.ret();
    });
    assert_eq!(program.unwrap().image().bytes[..2], [0xDF, 0xC9]);
}

#[test]
fn blocks_and_loops_give_labels_at_their_ends() {
    let text = code(|a| {
        a.repeat(|a, lp| {
            a.jump_if(Zero, lp.again);
            a.block(|a, end| a.jump_if(!Carry, end));
            a.jump_if(Minus, lp.done);
        });
    });
    assert_eq!(text, "jr z,f.0 : jr nc,f.2 : jp m,f.1 : jr f.0");
    assert_eq!(code(|a| a.count_down(E, Asm::nop)), "nop : dec e : jr nz,f.0");
}
