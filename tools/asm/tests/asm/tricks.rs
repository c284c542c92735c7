//! Shadow registers, inline data and jump tables, which are checked once they are declared.

use cpc464_asm::SymbolKind;
use cpc464_asm::prelude::*;
use insta::assert_snapshot;

use crate::{mistakes, proof, text};

fn quiet(a: &mut Asm) {
    a.ret();
}

fn count_in_shadow(a: &mut Asm) {
    a.uses_shadows().exx();
    a.inc(BC);
    a.call(quiet);
    a.exx();
    a.ret();
}

fn skip_a_byte(a: &mut Asm) {
    a.takes_inline_data().ex([SP], HL);
    a.inc(HL);
    a.ex([SP], HL);
    a.ret();
}

#[test]
fn work_in_the_shadow_registers_changes_none_of_the_others() {
    assert_eq!(proof(count_in_shadow).contract.to_string(), "changes only flags");
}

#[test]
fn registers_that_are_left_exchanged_are_changed() {
    fn f(a: &mut Asm) {
        a.uses_shadows().ex_af();
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.uses_shadows().ex_af();» in `f`: A is changed, but the contract neither clobbers nor returns it");
}

#[test]
fn the_shadows_keep_nothing_safe_from_a_callee_that_may_use_them() {
    fn relay(a: &mut Asm) {
        a.jp(count_in_shadow);
    }
    fn f(a: &mut Asm) {
        a.uses_shadows().exx();
        a.call(relay);
        a.exx();
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.exx();» in `f`: BC | DE | HL is changed, but the contract neither clobbers nor returns it");
}

#[test]
fn inline_data_follows_every_call_of_a_routine_that_takes_it() {
    fn relay(a: &mut Asm) {
        a.takes_inline_data().jp(skip_a_byte);
    }
    fn f(a: &mut Asm) {
        a.call(relay);
        a.db(1);
        a.call(skip_a_byte);
        a.jp(skip_a_byte);
    }
    assert_snapshot!(mistakes(f), @r"
    «a.call(skip_a_byte);» in `f`: `skip_a_byte` takes inline data, but gets none
    «a.jp(skip_a_byte);» in `f`: `skip_a_byte` takes inline data, but gets none
    ");
}

#[test]
fn the_return_address_is_put_back_unless_the_routine_never_returns() {
    fn f(a: &mut Asm) {
        a.takes_inline_data().clobbers(HL).pop(HL);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.ret();» in `f`: this returns with no return address");
    let report = |a: &mut Asm| {
        a.never_returns().pop(HL);
        a.forever(|a| a.inc([HL]));
    };
    assert_eq!(proof(report).time, None);
}

#[test]
fn a_jump_table_is_data_that_is_listed_as_code() {
    fn entries(a: &mut Asm) {
        a.jump_table([addr(count_in_shadow), addr(0xBB5A)]);
    }
    fn f(a: &mut Asm) {
        a.nop();
        entries(a);
    }
    assert!(text(entries).starts_with("jp count_in_shadow : jp &BB5A : "));
    let program = assemble(entries).unwrap();
    assert_eq!(program.symbol("entries").unwrap().kind, SymbolKind::Data);
    assert!(program.lines()[0].is_code);
    assert_snapshot!(mistakes(f), @"«a.nop();» in `f`: execution runs off the end: add `ret`, a jump or `fall_into`");
}
