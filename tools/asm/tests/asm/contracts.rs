//! Each way of breaking a contract, with its message; and what looks like one but is not.

use cpc464_asm::prelude::*;
use insta::assert_snapshot;

use crate::{mistakes, proof};

interface! { const HANDLER { takes: A, returns: Carry, clobbers: HL } }
external! { const PRINT at 0xBB5A { takes: A, keeps: F } }

fn double(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(B);
    a.ld(B, 0);
    a.add(HL, HL);
    a.ret();
}

#[test]
fn reading_a_register_that_one_path_leaves_unset() {
    fn f(a: &mut Asm) {
        a.takes(Zero | HL).clobbers(B);
        a.when(Zero, |a| a.ld(B, 1));
        a.ld([HL], B);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.ld([HL], B);» in `f`: `ld (hl),b` reads B, which is not set on every path, nor in `takes`");
}

#[test]
fn reading_a_copy_of_an_unset_register() {
    fn f(a: &mut Asm) {
        a.clobbers(A);
        a.ld(A, E);
        a.inc(A);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.inc(A);» in `f`: `inc a` reads A, which comes from E, and that is neither set nor in `takes`");
}

#[test]
fn a_callee_clobbers_the_loop_counter() {
    fn f(a: &mut Asm) {
        a.takes(HL).clobbers(B | HL);
        a.times(B, 3, |a| {
            a.call(double);
        });
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.times(B, 3, |a| {» in `f`: `djnz e` reads B, which `double` clobbered at «a.call(double);»");
}

#[test]
fn carry_and_zero_are_followed_apart() {
    fn f(a: &mut Asm) {
        a.takes(B).clobbers(B);
        a.dec(B);
        a.ret_if(Zero);
        a.ret_if(Carry);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.ret_if(Carry);» in `f`: `ret c` reads Carry, which is not set on every path, nor in `takes`");
}

#[test]
fn or_a_clears_the_carry_whatever_a_holds() {
    fn f(a: &mut Asm) {
        a.or(A);
        a.ret_if(Carry);
        a.ret_if(Zero);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.ret_if(Zero);» in `f`: `ret z` reads Zero, which comes from A, and that is neither set nor in `takes`");
}

#[test]
fn calling_without_an_argument() {
    fn f(a: &mut Asm) {
        a.clobbers(B | HL);
        a.ld(L, 1);
        a.jp(double);
    }
    assert_snapshot!(mistakes(f), @"«a.jp(double);» in `f`: `double` takes H, which is not set on every path, nor in `takes`");
}

#[test]
fn an_undeclared_clobber_and_a_missing_result() {
    fn f(a: &mut Asm) {
        a.takes(HL).returns(HL | A);
        a.call(double);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @r"
    «a.call(double);» in `f`: B is changed, but the contract neither clobbers nor returns it
    «a.ret();» in `f`: the contract returns A, which is not set on every path, nor in `takes`
    ");
}

#[test]
fn a_handler_that_spoils_a_flag() {
    fn f(a: &mut Asm) {
        a.keeps(F);
        a.scf();
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.scf();» in `f`: Carry | the half carry is changed, but the contract neither clobbers nor returns it");
}

#[test]
fn pairs_restored_in_the_wrong_order() {
    fn f(a: &mut Asm) {
        a.push(BC);
        a.push(DE);
        a.pop(BC);
        a.pop(DE);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.pop(BC);» in `f`: BC | DE is changed, but the contract neither clobbers nor returns it");
}

#[test]
fn an_unbalanced_stack() {
    fn early(a: &mut Asm) {
        a.takes(Zero);
        a.push(HL);
        a.ret_if(Zero);
        a.pop(HL);
        a.ret();
    }
    fn growing(a: &mut Asm) {
        a.clobbers(B);
        a.times(B, 2, |a| a.push(HL));
        a.forever(|a| a.nop());
    }
    fn greedy(a: &mut Asm) {
        a.clobbers(HL);
        a.pop(HL);
        a.ret();
    }
    assert_snapshot!([mistakes(early), mistakes(growing), mistakes(greedy)].join("\n"), @r#"
    «a.ret_if(Zero);» in `early`: this returns with 2 bytes still pushed
    «a.times(B, 2, |a| a.push(HL));» in `growing`: paths meet with 0 and 2 bytes on the stack
    «a.pop(HL);» in `greedy`: `pop hl` takes the return address: push first, or declare `unchecked("reason")`
    "#);
}

#[test]
fn falling_off_the_end_or_into_data() {
    fn f(a: &mut Asm) {
        a.nop();
        a.db(0xC9);
    }
    assert_snapshot!(mistakes(f), @"«a.nop();» in `f`: execution runs off the end: add `ret`, a jump or `fall_into`");
}

#[test]
fn tricks_need_a_reason() {
    fn f(a: &mut Asm) {
        a.clobbers(BC | DE | HL);
        a.exx();
        a.ld(SP, HL);
        a.jp(0x1234);
    }
    assert_snapshot!(mistakes(f), @r#"
    «a.exx();» in `f`: `exx` needs `uses_shadows`
    «a.ld(SP, HL);» in `f`: `ld sp,hl` moves the stack: declare `unchecked("reason")`
    «a.jp(0x1234);» in `f`: the target has no contract: use a routine or an interface, or declare `unchecked("reason")`
    "#);
    assert_eq!(proof(|a| f(a.unchecked("a test"))).unchecked, Some("a test"));
}

#[test]
fn a_routine_that_never_returns_must_not() {
    fn f(a: &mut Asm) {
        a.never_returns().ld(SP, 0xC000);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.ret();» in `f`: this returns, despite `never_returns`");
}

#[test]
fn a_table_entry_that_breaks_its_interface() {
    fn good(a: &mut Asm) {
        a.implements(HANDLER);
        a.rrca();
        a.rlca();
        a.ret();
    }
    fn table(a: &mut Asm) {
        a.pointers(HANDLER, &[&good, &double]);
    }
    assert_snapshot!(mistakes(table), @r"
    «a.rlca();» in `good`: A is changed, but the contract neither clobbers nor returns it
    «a.pointers(HANDLER, &[&good, &double]);» `double` does not keep the contract of `HANDLER`: it takes HL
    ");
}

#[test]
fn an_indirect_call_is_held_to_its_interface() {
    fn f(a: &mut Asm) {
        a.takes(A | HL).clobbers(HL);
        a.call_indirect(HL, HANDLER);
        a.ld([HL], A);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.ld([HL], A);» in `f`: `ld (hl),a` reads HL, which `HANDLER` clobbered at «a.call_indirect(HL, HANDLER);»");
}

#[test]
fn saving_and_restoring_is_neither_a_read_nor_a_clobber() {
    let proof = proof(|a| {
        a.takes(DE).returns(DE).keeps(F);
        a.push(AF);
        a.ld(A, B);
        a.ex(DE, HL);
        a.call(double);
        a.ex(DE, HL);
        a.ld(B, A);
        a.pop(AF);
        a.ret();
    });
    assert_eq!(proof.contract.to_string(), "takes DE; returns DE; keeps F");
}

#[test]
fn inline_arguments_are_stepped_over() {
    let proof = proof(|a| {
        a.takes(A);
        a.call(PRINT);
        a.bytes("text");
        a.ret();
    });
    assert_eq!(proof.time.unwrap().to_string(), "at least 8 µs");
}

#[test]
fn stack_depth_counts_the_deepest_callee() {
    fn saves(a: &mut Asm) {
        a.implements(HANDLER);
        a.push(BC);
        a.pop(BC);
        a.scf();
        a.ret();
    }
    fn f(a: &mut Asm) {
        a.takes(A);
        a.push(HL);
        a.ld(HL, HANDLER.pointer(saves));
        a.call_indirect(HL, HANDLER);
        a.pop(HL);
        a.ret();
    }
    fn tight(a: &mut Asm) {
        a.budget_stack(4).takes(A);
        a.jp(f);
    }
    fn recursive(a: &mut Asm) {
        a.budget_stack(100).call(recursive);
        a.ret();
    }
    assert_eq!(proof(f).stack, Some(6));
    assert_snapshot!(mistakes(tight), @"«a.budget_stack(4).takes(A);» `tight` has a budget of 4 bytes of stack, but can use 6");
    assert_snapshot!(mistakes(recursive), @"«a.budget_stack(100).call(recursive);» `recursive` has a budget of 100 bytes of stack, but is recursive");
}

#[test]
fn a_register_that_passes_through_f_changes_with_any_flag() {
    fn f(a: &mut Asm) {
        a.takes(HL).clobbers(A | B);
        a.copy_pair(AF, BC);
        a.bit(0, [HL]);
        a.copy_pair(BC, AF);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.copy_pair(BC, AF);» in `f`: C is changed, but the contract neither clobbers nor returns it");
}

#[test]
fn what_comes_of_counting_down_an_unset_bc_is_unset() {
    fn f(a: &mut Asm) {
        a.takes(B | DE | HL).clobbers(BC | DE | HL);
        a.ldi();
        a.ret_if(ParityOdd);
        a.ld([HL], B);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @r"
    «a.ret_if(ParityOdd);» in `f`: `ret po` reads ParityEven, which comes from C, and that is neither set nor in `takes`
    «a.ld([HL], B);» in `f`: `ld (hl),b` reads B, which comes from C, and that is neither set nor in `takes`
    ");
}

#[test]
fn an_ordinary_routine_returns_into_the_data_after_its_call() {
    fn f(a: &mut Asm) {
        a.takes(HL).clobbers(B | HL);
        a.call(double);
        a.db(7);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.call(double);» in `f`: `double` returns into the data after this call: it does not declare `takes_inline_data`");
}

#[test]
fn a_pointer_must_be_to_a_routine_that_ends_as_its_interface_does() {
    interface! { const ANY {} const FINAL { never_returns } }
    fn returning(a: &mut Asm) {
        a.ret();
    }
    fn text(a: &mut Asm) {
        a.bytes("text");
    }
    fn table(a: &mut Asm) {
        a.dw(FINAL.pointer(returning));
        a.dw(ANY.pointer(text));
    }
    assert_snapshot!(mistakes(table), @r"
    «a.dw(FINAL.pointer(returning));» `returning` does not keep the contract of `FINAL`: it returns
    «a.dw(ANY.pointer(text));» `text` does not keep the contract of `ANY`: it does not start with an instruction
    ");
}

#[test]
fn a_routine_that_is_named_as_a_target_is_held_to_the_interface() {
    patch! { static NEXT: u16; }
    fn f(a: &mut Asm) {
        a.implements(HANDLER);
        a.jp(HANDLER.at(NEXT.operand(double)));
    }
    assert_snapshot!(mistakes(f), @"«a.jp(HANDLER.at(NEXT.operand(double)));» `double` does not keep the contract of `HANDLER`: it takes HL");
}

#[test]
fn a_computed_jump_is_followed_to_each_of_its_labels() {
    fn f(a: &mut Asm) {
        a.takes(HL);
        let cases = [a.label("plain"), a.label("spoiling")];
        a.jp_among(HL, &cases);
        a.place(cases[0]);
        a.ret();
        a.place(cases[1]);
        a.ld(B, 0);
        a.ret();
    }
    fn nowhere(a: &mut Asm) {
        a.takes(HL).jp_among(HL, &[]);
        a.ret();
    }
    assert_snapshot!(mistakes(f), @"«a.ld(B, 0);» in `f`: B is changed, but the contract neither clobbers nor returns it");
    assert_snapshot!(mistakes(nowhere), @"«a.takes(HL).jp_among(HL, &[]);» `jp_among` needs a label to jump to");
}

#[test]
fn results_that_only_some_returns_set_and_values_that_do_not_matter_may_be_read() {
    fn find(a: &mut Asm) {
        a.takes(Zero).may_return(A);
        a.ret_if(Zero);
        a.assume_set(A | Carry);
        a.rra();
        a.ret();
    }
    let proof = proof(|a| {
        a.takes(Zero | HL).clobbers(A);
        a.call(find);
        a.ld([HL], A);
        a.ret();
    });
    assert_eq!(proof.time.unwrap().to_string(), "14-16 µs");
}

#[test]
fn an_indirect_jump_needs_its_pointer_and_the_arguments() {
    fn f(a: &mut Asm) {
        a.returns(Carry).clobbers(HL);
        a.jp_indirect(IX, HANDLER);
    }
    assert_snapshot!(mistakes(f), @r"
    «a.jp_indirect(IX, HANDLER);» in `f`: `jp (ix)` reads IX, which is not set on every path, nor in `takes`
    «a.jp_indirect(IX, HANDLER);» in `f`: `HANDLER` takes A, which is not set on every path, nor in `takes`
    ");
}
