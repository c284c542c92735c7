//! Events. A kick counts one run of an event's routine; an asynchronous event runs before the
//! interrupt returns, and a synchronous one waits in a queue until the program asks for it.
//!
//! Blocks lie in the central 32K, so a link whose high byte is zero ends a list.

use super::commands::COMMANDS;
use super::interrupt::LISTS;
use super::paging::{FIRST_STATE, FOREGROUND, far_call};
use crate::lower::HIGH;
use crate::lower::prelude::*;

/// A negative count, which no kick changes.
const DISARMED: i8 = -64;
const MOST_KICKS: u8 = 127;
/// The bits of a class that order synchronous events.
const RANK: u8 = EXPRESS | 0x1E;
/// The bit of [`PRIORITY`] that outranks every normal event, and no express one.
const HOLD_BACK_BIT: u8 = 5;

interface! {
    /// What an event calls.
    pub const EVENT_ROUTINE { clobbers: A | BC | DE | HL }
}

ram! {
    /// Asynchronous events that have been kicked and have yet to run.
    pub static PENDING: u16;
    /// The interrupted stack pointer while they run, and otherwise zero.
    static INTERRUPTED: u16;
    static EVENT_STACK: [u8; 144];
    /// Synchronous events, the most urgent first.
    static QUEUE: u16;
    /// The rank of the synchronous event that is running.
    static PRIORITY: u8;
}

/// Follows the list whose first link is at DE, and gives carry and the link to block HL, or else
/// the last link.
fn find_link(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | Carry).clobbers(A);
    a.saving(BC | HL, |a| {
        a.copy_pair(BC, HL);
        a.repeat(|a, search| {
            a.copy_pair(HL, DE);
            a.load_pair(HL, [HL]);
            a.ld(A, H);
            a.or(A);
            a.jump_if(Zero, search.done);
            a.sbc(HL, BC);
            a.scf();
            a.jump_if(Zero, search.done);
            a.add(HL, BC);
            a.ex(DE, HL);
        });
    });
    a.ret();
}

/// Puts block HL after the link at DE.
fn insert(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | DE | HL);
    a.ld(A, [DE]);
    a.ld([HL], A);
    a.ld(A, L);
    a.ld([DE], A);
    a.inc(DE);
    a.ld(A, [DE]);
    a.ex(DE, HL);
    a.ld([HL], D);
    a.inc(DE);
    a.ld([DE], A);
    a.ret();
}

/// Puts block HL at the end of list DE, unless it is on it.
fn append_block(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | DE | HL);
    a.call(find_link);
    a.ret_if(Carry);
    a.jp(insert);
}

/// [`append_block`] from outside the interrupt.
pub fn add_block(a: &mut Asm) {
    a.takes(DE | HL).clobbers(A | DE | HL);
    a.atomically(|a| a.call(append_block));
    a.ret();
}

/// Takes block HL off list DE, and gives carry if it was on it.
pub fn remove_block(a: &mut Asm) {
    a.takes(DE | HL).returns(Carry).clobbers(A | DE);
    a.atomically(|a| {
        a.call(find_link);
        a.when(Carry, |a| {
            a.saving(BC | HL, |a| {
                a.ldi();
                a.ldi();
            });
        });
    });
    a.ret();
}

pub fn kl_init_event(a: &mut Asm) {
    a.implements(KL_INIT_EVENT);
    a.inc(HL);
    a.inc(HL);
    a.ld([HL], 0);
    a.inc(HL);
    a.ld([HL], B);
    a.inc(HL);
    a.store_pair([HL], DE);
    a.inc(HL);
    a.ld([HL], C);
    a.inc(HL);
    a.ret();
}

pub fn kl_disarm_event(a: &mut Asm) {
    a.implements(KL_DISARM_EVENT);
    a.saving(HL, |a| {
        a.inc(HL);
        a.inc(HL);
        a.ld([HL], DISARMED);
    });
    a.ret();
}

/// Interrupt handlers call this too, so it enables interrupts only if they were.
pub fn kl_event(a: &mut Asm) {
    a.implements(KL_EVENT);
    // An interrupt during `ld a,i` makes it say that they are disabled, so it is asked twice.
    a.ld(A, I);
    a.when(ParityOdd, |a| a.ld(A, I));
    a.jp_if(ParityOdd, kick);
    a.atomically(|a| {
        a.call(kick);
        a.call(run_pending);
    });
    a.ret();
}

/// Kicks the event at HL. Interrupts must be disabled.
pub fn kick(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.copy_pair(DE, HL);
    a.inc(HL);
    a.inc(HL);
    a.ld(A, [HL]);
    a.cp(MOST_KICKS);
    a.ret_if(NoCarry);
    a.inc([HL]);
    a.or(A);
    a.ret_if(NotZero);
    a.inc(HL);
    a.ld(A, [HL]);
    a.ex(DE, HL);
    a.add(A, A);
    a.jp_if(NoCarry, enqueue);
    a.jp_if(Minus, run_event);
    a.ld(DE, PENDING);
    a.jp(append_block);
}

/// Runs the pending events with interrupts enabled, on a stack of their own, unless this interrupt
/// came while they were running. Interrupts must be disabled, and are so again afterwards.
pub fn run_pending(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).unchecked("changes stacks");
    a.ld(A, [INTERRUPTED + 1]);
    a.or(A);
    a.ret_if(NotZero);
    a.ld([INTERRUPTED], SP);
    a.ld(SP, EVENT_STACK + EVENT_STACK.size());
    a.repeat(|a, events| {
        a.ld(HL, [PENDING]);
        a.ld(A, H);
        a.or(A);
        a.jump_if(Zero, events.done);
        a.load_pair(DE, [HL]);
        a.dec(HL);
        a.ld([PENDING], DE);
        a.ei();
        a.call(run_event);
        a.di();
    });
    a.ld(SP, [INTERRUPTED]);
    a.ld([INTERRUPTED + 1], A);
    a.ret();
}

/// Calls the routine of the event at HL once for each kick.
fn run_event(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.repeat_while(Carry, |a| {
        a.saving(HL, |a| a.call(kl_do_sync));
        a.call(count_off);
    });
    a.ret();
}

/// Takes one kick off the event at HL, and gives carry if more remain.
fn count_off(a: &mut Asm) {
    a.takes(HL).returns(Carry).clobbers(A);
    a.saving(HL, |a| {
        a.inc(HL);
        a.inc(HL);
        a.ld(A, [HL]);
        a.dec(A);
        a.cp(MOST_KICKS);
        a.when(Carry, |a| {
            a.dec([HL]);
            a.when(Zero, |a| a.ccf());
        });
    });
    a.ret();
}

/// A near routine is given the address of the block's byte 5 in DE, and a far one that of byte 4
/// in HL, so that each can find data kept after the block.
pub fn kl_do_sync(a: &mut Asm) {
    a.implements(KL_DO_SYNC);
    a.ld(DE, Event::CLASS);
    a.add(HL, DE);
    a.bit(0, [HL]);
    a.inc(HL);
    a.jp_if(Zero, EVENT_ROUTINE.at(label_in(far_call, "through_hl")));
    a.load_pair(DE, [HL]);
    a.ex(DE, HL);
    a.jp_indirect(HL, EVENT_ROUTINE);
}

/// The rank of the event at HL.
fn rank(a: &mut Asm) {
    a.region(HIGH).takes(HL).returns(A);
    a.saving(HL, |a| {
        for _ in 0..Event::CLASS {
            a.inc(HL);
        }
        a.ld(A, [HL]);
    });
    a.and(RANK);
    // The lowest rank still outranks a program that is running no event.
    a.inc(A);
    a.ret();
}

/// Queues the event at HL behind all that are as urgent. Interrupts must be disabled.
fn enqueue(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.ld(DE, QUEUE);
    a.call(find_link);
    a.ret_if(Carry);
    a.call(rank);
    a.ld(C, A);
    a.saving(HL, |a| {
        a.ld(HL, QUEUE);
        a.repeat_until(Carry, |a| {
            a.copy_pair(DE, HL);
            a.load_pair(HL, [HL]);
            a.ld(A, H);
            a.or(A);
            a.call_if(NotZero, rank);
            a.cp(C);
        });
    });
    a.jp(insert);
}

pub fn kl_poll_synchronous(a: &mut Asm) {
    a.region(HIGH).implements(KL_POLL_SYNCHRONOUS);
    a.ld(A, [QUEUE + 1]);
    a.or(A);
    a.ret_if(Zero);
    a.saving(HL, |a| {
        a.ld(HL, [QUEUE]);
        a.call(rank);
        a.ld(L, A);
        a.ld(A, [PRIORITY]);
        a.cp(L);
    });
    a.ret();
}

pub fn kl_next_sync(a: &mut Asm) {
    a.implements(KL_NEXT_SYNC);
    a.atomically(|a| {
        a.call(kl_poll_synchronous);
        a.when(Carry, |a| {
            a.ld(HL, [QUEUE]);
            a.load_pair(DE, [HL]);
            a.dec(HL);
            a.ld([QUEUE], DE);
            a.ld(A, [PRIORITY]);
            a.saving(AF, |a| {
                a.call(rank);
                a.ld([PRIORITY], A);
            });
            a.scf();
        });
    });
    a.ret();
}

pub fn kl_done_sync(a: &mut Asm) {
    a.implements(KL_DONE_SYNC);
    a.ld([PRIORITY], A);
    a.atomically(|a| {
        a.call(count_off);
        a.call_if(Carry, enqueue);
    });
    a.ret();
}

pub fn kl_del_synchronous(a: &mut Asm) {
    a.implements(KL_DEL_SYNCHRONOUS);
    a.call(kl_disarm_event);
    a.ld(DE, QUEUE);
    a.jp(remove_block);
}

pub fn kl_sync_reset(a: &mut Asm) {
    a.implements(KL_SYNC_RESET);
    a.xor(A);
    a.ld([QUEUE + 1], A);
    a.ld([PRIORITY], A);
    a.ret();
}

pub fn kl_event_disable(a: &mut Asm) {
    a.implements(KL_EVENT_DISABLE);
    a.ld(HL, PRIORITY);
    a.set(HOLD_BACK_BIT, [HL]);
    a.ret();
}

pub fn kl_event_enable(a: &mut Asm) {
    a.implements(KL_EVENT_ENABLE);
    a.ld(HL, PRIORITY);
    a.res(HOLD_BACK_BIT, [HL]);
    a.ret();
}

pub fn kl_choke_off(a: &mut Asm) {
    a.implements(KL_CHOKE_OFF);
    a.atomically(|a| {
        a.call(kl_sync_reset);
        a.ld(HL, LISTS);
        a.ld(B, LISTS.size());
        a.call(zero);
        a.ld(HL, 0);
        for list in [PENDING, INTERRUPTED, COMMANDS] {
            a.ld([list], HL);
        }
    });
    a.ld(B, IN_RAM);
    a.ld(DE, [FOREGROUND + Far::ADDRESS]);
    a.ld(A, [FOREGROUND + Far::ROM]);
    a.ld(C, A);
    a.cp(FIRST_STATE);
    a.ret_if(Carry);
    a.ld(C, H);
    a.ex(DE, HL);
    a.ret();
}
