//! Least and greatest times, budgets and padding.

use cpc464_asm::prelude::*;
use insta::assert_snapshot;

use crate::{mistakes, proof, text};

/// The time of a routine that may use any register.
fn time(body: impl Fn(&mut Asm) + 'static) -> String {
    let routine = move |a: &mut Asm| {
        body(a.takes(Regs::ALL).clobbers(Regs::ALL));
        a.ret();
    };
    proof(routine).time.map_or("never returns".into(), |time| time.to_string())
}

fn slow(a: &mut Asm) {
    a.push(HL);
    a.pop(HL);
    a.ret();
}

fn quick(a: &mut Asm) {
    a.ret();
}

#[test]
fn branches_give_a_range_that_includes_callees() {
    assert_eq!(time(|a| a.call_if(Zero, slow)), "6-18 µs");
    assert_eq!(time(|a| a.when(Zero, |a| a.nop()).otherwise(|a| a.call(slow))), "9-21 µs");
}

#[test]
fn nested_counted_loops_are_exact() {
    // Inner: 2 + 4 × (1 + 4) - 1 = 21. Outer: 2 + 3 × (21 + 1 + 3) - 1 = 76.
    assert_eq!(time(|a| a.times(C, 3, |a| a.times(B, 4, |a| a.nop()))), "79 µs");
    assert_eq!(time(|a| a.times(B, 256, |_| {})), "1028 µs");
}

#[test]
fn a_second_way_out_may_be_taken_at_once() {
    assert_eq!(time(|a| a.times(B, 10, |a| a.ret_if(Zero))), "6-64 µs");
}

#[test]
fn a_declared_bound_overrides_the_counter() {
    assert_eq!(time(|a| a.count_down(B, |_| {})), "6-1026 µs");
    assert_eq!(time(|a| a.count_down(B, |a| a.bound(2..=5))), "10-22 µs");
}

#[test]
fn a_block_copy_is_timed_from_its_count() {
    let copy = |a: &mut Asm| {
        a.ld(BC, bytes_in(slow));
        a.ldir();
    };
    let bounded = |a: &mut Asm| {
        a.bound(1..=10);
        a.ldir();
    };
    assert_eq!([time(copy), time(bounded)], ["23 µs", "8-62 µs"]);
}

#[test]
fn a_count_that_the_program_rewrites_is_not_trusted() {
    patch! { static COUNT: u8; }
    assert_eq!(time(|a| a.times(B, COUNT.operand(1), |_| {})), "8-1028 µs");
}

#[test]
fn an_indirect_call_counts_every_routine_of_its_interface() {
    interface! { const ANY {} }
    let call = |a: &mut Asm| {
        a.needs(generated("table", |a| a.pointers(ANY, &[&slow, &quick])));
        a.call_indirect(HL, ANY);
    };
    assert_eq!(time(call), "12-19 µs");
}

#[test]
fn a_broken_budget_fails_the_build_and_says_why() {
    fn late(a: &mut Asm) {
        a.budget_us(12);
        a.jp(slow);
    }
    fn unbounded(a: &mut Asm) {
        a.takes(A).clobbers(A).budget_us(100);
        a.repeat_until(Zero, |a| a.dec(A));
        a.ret();
    }
    assert_snapshot!([mistakes(late), mistakes(unbounded)].join("\n"), @r"
    «a.budget_us(12);» `late` has a budget of 12 µs, but can take 13 µs
    «a.takes(A).clobbers(A).budget_us(100);» `unbounded` has a budget of 100 µs, but has no greatest time: a loop has no `bound` at «a.repeat_until(Zero, |a| a.dec(A));»
    ");
}

#[test]
fn a_span_is_padded_to_its_time() {
    let lines = |a: &mut Asm| {
        a.exactly_us(200, |a| a.times(B, 2, |a| a.exactly_us(64, |a| a.call(slow))));
    };
    assert_eq!(time(lines), "203 µs");
    let padded = |a: &mut Asm| {
        a.exactly_us(3, |a| a.di());
        a.ret();
    };
    assert_eq!(text(padded), "di : nop : nop : ret");
}

#[test]
fn every_delay_is_exact() {
    for us in (5..40).chain([1025, 1028]) {
        assert_eq!(time(move |a| a.delay_us(B, us)), format!("{} µs", us + 3));
        assert_eq!(time(move |a| a.prefer_jp().delay_us(E, us)), format!("{} µs", us + 3));
    }
}

#[test]
fn a_span_that_is_too_long_or_uneven_cannot_be_padded() {
    fn f(a: &mut Asm) {
        a.takes(Zero);
        a.exactly_us(64, |a| a.call_if(Zero, slow));
        a.exactly_us(10, |a| a.call(slow));
        a.ret();
    }
    assert_snapshot!(mistakes(f), @r"
    «a.exactly_us(64, |a| a.call_if(Zero, slow));» this span cannot be padded to 64 µs: it takes 3 to 15 µs
    «a.exactly_us(10, |a| a.call(slow));» this span cannot be padded to 10 µs: it takes 15 µs
    ");
}
