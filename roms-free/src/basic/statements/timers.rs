//! `AFTER` and `EVERY`: the kernel's tickers, whose events call a line between two statements.

use crate::basic::prelude::*;
use crate::basic::run::find_line;
use crate::basic::strings::value_to_byte;

const TIMER_COUNT: u8 = 4;

record! {
    struct Timer { TICKER: Ticker, LINE: u16 }
}

ram! {
    static TIMERS: [Timer; TIMER_COUNT as usize];
}

/// Timer A.
fn timer(a: &mut Asm) {
    a.takes(A).returns(HL);
    below(a, TIMER_COUNT);
    a.saving(AF | BC, |a| {
        a.ld(HL, TIMERS - Timer::SIZE);
        a.ld(BC, Timer::SIZE);
        a.inc(A);
        a.count_down(A, |a| a.add(HL, BC));
    });
    a.ret();
}

/// Stops timer A, and gives the fiftieths that it had left.
fn stop_timer(a: &mut Asm) {
    a.takes(A).returns(HL).clobbers(A | BC | DE);
    a.call(timer);
    a.saving(HL, |a| {
        a.ld(DE, Ticker::EVENT);
        a.add(HL, DE);
        a.call(KL_DEL_SYNCHRONOUS);
    });
    a.call(KL_DEL_TICKER);
    a.ex(DE, HL);
    a.ret_if(Carry);
    a.ld(HL, 0);
    a.ret();
}

/// Also leaves the priority of any timer's subroutine that has not returned.
pub fn stop_timers(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.times(B, TIMER_COUNT, |a| {
        a.ld(A, B);
        a.dec(A);
        a.saving(BC, |a| a.call(stop_timer));
    });
    a.jp(KL_SYNC_RESET);
}

pub fn remain(a: &mut Asm) {
    parser(a).call(value_to_byte);
    a.call(stop_timer);
    a.jp(set_integer);
}

pub fn after(a: &mut Asm) {
    parser(a).call(integer);
    a.ld(BC, 0);
    a.jp(start_timer);
}

pub fn every(a: &mut Asm) {
    parser(a).call(integer);
    a.copy_pair(BC, HL);
    a.fall_into(start_timer);
}

/// Takes `[,timer] GOSUB line`, to be called after HL fiftieths and then after each BC.
fn start_timer(a: &mut Asm) {
    parser(a).takes(BC | HL);
    a.ex(DE, HL);
    a.saving(BC | DE, |a| {
        a.call(comma);
        a.ld(A, 0);
        a.call_if(Zero, byte);
        a.saving(AF, |a| {
            a.call(stop_timer);
            expect(a, token("GOSUB"));
            a.call(find_line);
        });
        a.ex(DE, HL);
        a.call(timer);
        a.saving(HL, |a| {
            a.saving(DE, |a| {
                // A timer with a higher number has a higher priority.
                a.inc(A);
                a.add(A, A);
                a.ld(B, A);
                a.call(KL_CURR_SELECTION);
                a.ld(C, A);
                a.ld(DE, Ticker::EVENT);
                a.add(HL, DE);
                a.ld(DE, timer_routine);
                a.call(KL_INIT_EVENT);
            });
            a.store_pair([HL], DE);
        });
    });
    a.jp(KL_ADD_TICKER);
}

/// It has nothing to do but mark the event as a timer's.
fn timer_routine(a: &mut Asm) {
    a.ret();
}

/// The line that the event at HL calls, or zero if it is not a timer's.
pub fn timer_line(a: &mut Asm) {
    a.takes(HL).returns(DE).clobbers(A);
    a.saving(HL, |a| {
        a.ld(DE, 0x10000.expr() - TIMERS);
        a.add(HL, DE);
        a.ld(DE, TIMERS.size());
        a.call(compare);
        a.ld(DE, 0);
        a.when(Carry, |a| {
            a.ld(DE, TIMERS + Event::SIZE);
            a.add(HL, DE);
            a.load_pair(DE, [HL]);
        });
    });
    a.ret();
}
