//! Least and greatest times, budgets and padding.

use std::ops::RangeInclusive;

use cpc464_asm::prelude::*;
use insta::assert_snapshot;

use crate::{code, mistakes, proof, text};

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

#[test]
fn a_counted_loop_must_keep_its_counter() {
    fn nested(a: &mut Asm) {
        a.clobbers(B);
        a.times(B, 3, |a| a.times(B, 4, Asm::nop));
        a.ret();
    }
    fn copying(a: &mut Asm) {
        a.takes(C | DE | HL).clobbers(BC | DE | HL);
        a.count_down(C, |a| {
            a.ld(B, 0);
            a.bound(1..=9);
            a.ldir();
        });
        a.ret();
    }
    assert_snapshot!([mistakes(nested), mistakes(copying)].join("\n"), @r"
    «a.times(B, 3, |a| a.times(B, 4, Asm::nop));» in `nested`: this loop counts in B, which its body changes: save it, or state the passes with `bound`
    «a.count_down(C, |a| {» in `copying`: this loop counts in C, which its body changes: save it, or state the passes with `bound`
    ");
}

#[test]
fn a_counter_may_be_saved_or_its_loop_given_a_bound() {
    assert_eq!(time(|a| a.times(B, 2, |a| a.saving(BC, |a| a.times(B, 1, |_| {})))), "36 µs");
    let sends = |a: &mut Asm| {
        a.times(B, 2, |a| {
            a.bound(2..=2);
            a.inc(B);
            a.outi();
        });
    };
    assert_eq!(time(sends), "24 µs");
}

#[test]
fn the_count_of_a_loop_that_never_repeats_does_not_bound_another() {
    let once = |a: &mut Asm| {
        a.repeat_until(Zero, |a| a.block(|a, end| a.times(B, 3, |a| a.jump(end))));
    };
    assert_eq!(time(once), "at least 10 µs");
}

#[test]
fn a_counted_loop_that_ends_in_a_crash_returns_only_early() {
    fn crash(a: &mut Asm) {
        a.never_returns().forever(Asm::nop);
    }
    let search = |a: &mut Asm| {
        a.times(B, 10, |a| a.ret_if(Zero));
        a.jp(crash);
    };
    assert_eq!(time(search), "6-60 µs");
}

#[test]
fn a_loop_with_two_ways_in_claims_no_time_that_it_can_beat() {
    let tangled = |a: &mut Asm| {
        let (top, middle, detour) = (a.label("top"), a.label("middle"), a.label("detour"));
        a.jump_if(Carry, detour);
        a.place(middle);
        a.nop();
        a.place(top);
        a.ret_if(Zero);
        a.jump(middle);
        a.place(detour);
        a.call(slow);
        a.cp(A);
        a.jump(top);
    };
    assert_eq!(time(tangled), "at least 7 µs");
}

#[test]
fn an_external_is_not_timed_as_a_linked_routine_that_shares_its_contract() {
    external! { const PRINT at 0xBB5A { takes: A } }
    let print = |a: &mut Asm| {
        a.needs(PRINT.interface.pointer(quick));
        a.call(PRINT);
    };
    assert_eq!(time(print), "at least 8 µs");
}

#[test]
fn a_pointer_to_code_in_a_variable_has_no_greatest_time() {
    interface! { const ANY {} }
    ram! { static BUILT: [u8; 8]; }
    let call = |a: &mut Asm| {
        a.needs(generated("table", |a| a.pointers(ANY, &[&BUILT, &quick])));
        a.call_indirect(HL, ANY);
    };
    assert_eq!(time(call), "at least 9 µs");
}

#[test]
fn a_path_that_leaves_a_span_and_comes_back_counts_in_it() {
    fn f(a: &mut Asm) {
        a.takes(Zero);
        let (aside, back) = (a.label("aside"), a.label("back"));
        a.exactly_us(64, |a| {
            a.jp_if(Zero, aside);
            a.place(back);
        });
        a.ret();
        a.place(aside);
        a.jp(back);
    }
    assert_snapshot!(mistakes(f), @"«a.exactly_us(64, |a| {» this span cannot be padded to 64 µs: it takes 3 to 6 µs");
}

#[test]
fn a_path_that_leaves_a_span_for_good_does_not_count_in_it() {
    let lines = |a: &mut Asm| {
        a.repeat(|a, lp| {
            a.exactly_us(20, |a| {
                a.jp_if(Carry, lp.again);
                a.times(B, 2, |a| a.jp_if(Zero, lp.done));
            });
        });
        a.ret();
    };
    assert_eq!(code(lines).matches("nop").count(), 2);
}

#[test]
fn a_time_that_cannot_be_meant_is_refused() {
    fn f(a: &mut Asm) {
        a.delay_us(B, 4);
        a.delay_us(B, 1029);
        a.bound(RangeInclusive::new(5, 2));
    }
    fn table(a: &mut Asm) {
        a.budget_us(10).db(0);
    }
    assert_snapshot!([mistakes(f), mistakes(table)].join("\n"), @r"
    «a.delay_us(B, 4);» `delay_us` passes 5 to 1028 µs, not 4
    «a.delay_us(B, 1029);» `delay_us` passes 5 to 1028 µs, not 1029
    «a.bound(RangeInclusive::new(5, 2));» no number of passes is in 5..=2
    «a.budget_us(10).db(0);» `table` has a budget, but does not start with an instruction
    ");
}

#[test]
fn a_seldom_call_is_counted_only_as_often_as_it_is_made() {
    fn slow(a: &mut Asm) {
        a.clobbers(C).delay_us(C, 97);
        a.ret();
    }
    let time = proof(|a| {
        a.takes(Zero).clobbers(BC);
        a.times(B, 10, |a| {
            a.assume_set(Zero);
            a.call_seldom(Zero, slow, 2);
        });
        a.ret();
    });
    // A call that is made takes 2 µs more than one that is not.
    assert_eq!(time.time.unwrap().to_string(), format!("74-{} µs", 74 + 2 * 102));
}
