//! The stack of open loops and subroutines.

use super::prelude::*;
use super::run::{LINE, Place, run};

const MOST_FRAMES: usize = 28;

record! {
    /// An open `FOR`, `WHILE` or `GOSUB`.
    pub struct Frame {
        /// That keyword's token.
        KIND: u8,
        /// The address of a `FOR`'s variable, of a `WHILE` itself, or of a timer's event.
        KEY: u16,
        PLACE: Place,
        /// What a timer's subroutine interrupted.
        PRIORITY: u8,
        VARIABLE_TYPE: u8,
        /// How the variable compares with the limit once the loop is over.
        OVERSHOOT: u8,
        STEP: Typed,
        LIMIT: Typed,
    }
}

ram! {
    /// The first is never used, and so ends every search.
    static FRAMES: [Frame; MOST_FRAMES + 1];
    pub static INNERMOST: u16;
}

pub fn forget_frames(a: &mut Asm) {
    a.clobbers(HL);
    a.ld(HL, FRAMES);
    a.ld([INNERMOST], HL);
    a.ret();
}

/// Opens a frame of kind A and key DE, which returns to IY.
pub fn open_frame(a: &mut Asm) {
    a.takes(A | DE | IY).returns(IX).clobbers(DE);
    a.saving(HL, |a| {
        a.saving(DE, |a| {
            a.ld(HL, [INNERMOST]);
            a.ld(DE, FRAMES.element(MOST_FRAMES));
            a.call(compare);
            a.jp_if(NoCarry, Fault::MemoryFull);
            a.ld(DE, Frame::SIZE);
            a.add(HL, DE);
        });
        a.ld([INNERMOST], HL);
        a.copy_pair(IX, HL);
        a.ld([HL], A);
        a.inc(HL);
        a.store_pair([HL], DE);
        a.inc(HL);
        a.copy_pair(DE, IY);
        a.store_pair([HL], DE);
        a.inc(HL);
        a.ld(DE, [LINE]);
        a.store_pair([HL], DE);
    });
    a.ret();
}

/// Gives carry and the innermost frame of kind B whose key is DE, or any if that is zero. Loops
/// are not looked for outside the current subroutine. Frames within the one found are closed.
pub fn find_frame(a: &mut Asm) {
    a.takes(B | DE).returns(Carry).may_return(IX).clobbers(A);
    a.ld(IX, [INNERMOST]);
    a.repeat(|a, frames| {
        a.ld(A, [IX + Frame::KIND]);
        a.cp(B);
        a.when(Zero, |a| {
            a.test_pair(DE);
            a.jump_if(Zero, frames.done);
            a.ld(A, [IX + Frame::KEY]);
            a.cp(E);
            a.ld(A, [IX + Frame::KEY + 1]);
            a.when(Zero, |a| a.cp(D));
            a.jump_if(Zero, frames.done);
            a.ld(A, B);
        });
        a.or(A);
        a.ret_if(Zero);
        a.cp(token("GOSUB"));
        a.ret_if(Zero);
        a.call(outer_frame);
    });
    a.ld([INNERMOST], IX);
    a.scf();
    a.ret();
}

pub fn outer_frame(a: &mut Asm) {
    a.takes(IX).returns(IX);
    a.saving(DE, |a| {
        a.ld(DE, Frame::SIZE.wrapping_neg());
        a.add(IX, DE);
    });
    a.ret();
}

/// Closes the frame at IX, which is the innermost.
pub fn close_frame(a: &mut Asm) {
    a.takes(IX);
    a.saving(IX, |a| {
        a.call(outer_frame);
        a.ld([INNERMOST], IX);
    });
    a.ret();
}

/// Opens a loop of kind B and key DE, in place of one that was left by `GOTO`.
pub fn open_loop(a: &mut Asm) {
    a.takes(B | DE | IY).returns(IX).clobbers(A | DE);
    a.call(find_frame);
    a.call_if(Carry, close_frame);
    a.ld(A, B);
    a.jp(open_frame);
}

pub fn resume_frame(a: &mut Asm) {
    a.takes(IX).never_returns();
    a.ld(A, Frame::PLACE);
    a.call(field);
    a.call(go_to_place);
    a.jp(run);
}

pub fn go_to_place(a: &mut Asm) {
    a.takes(HL).returns(IY).clobbers(A | DE | HL);
    a.load_pair(DE, [HL]);
    a.copy_pair(IY, DE);
    a.inc(HL);
    a.load_pair(HL, [HL]);
    a.ld([LINE], HL);
    a.ret();
}

/// Loads the key of the frame at IX into HL, and the type of its variable into C.
pub fn key_and_type(a: &mut Asm) {
    a.load_pair(HL, [IX + Frame::KEY]);
    a.ld(C, [IX + Frame::VARIABLE_TYPE]);
}
