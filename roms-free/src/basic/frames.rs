//! The stack of open loops and subroutines. It grows downwards, towards the parameters of `FN`.

use super::data::functions::LOCALS_END;
use super::prelude::*;

record! {
    /// What every frame begins with. Its size tells its kind.
    pub struct Frame {
        SIZE_BYTE: u8,
        /// Where to go back to.
        TEXT: u16,
        /// The end of a loop in the text, or a subroutine's event.
        KEY: u16,
    }
}

/// A subroutine's frame ends in the priority that its event interrupted.
pub const SUBROUTINE: u16 = Frame::SIZE + 1;

ram! {
    /// Its last byte is a zero, which ends every search.
    pub static FRAMES: [u8; 512] where at(0xAE8B);
    pub static INNERMOST: u16;
}

pub fn forget_frames(a: &mut Asm) {
    a.clobbers(HL).ld(HL, FRAMES + FRAMES.size() - 1);
    a.ld([HL], 0);
    a.ld([INNERMOST], HL);
    a.ret();
}

/// Stops unless HL, the lowest frame, is above DE, the end of the parameters.
pub fn check_depth(a: &mut Asm) {
    a.takes(DE | HL).call(compare);
    a.ret_if(NoCarry);
    a.jp(Fault::MemoryFull);
}

/// Opens a frame of A bytes with key DE, which goes back to the next token. Points past the key.
pub fn open_frame(a: &mut Asm) {
    a.takes(A | DE).returns(HL).clobbers(DE);
    a.push(DE);
    a.ld(HL, [INNERMOST]);
    a.ld(E, A);
    a.ld(D, 0);
    a.subtract_pair(DE);
    a.ld(DE, [LOCALS_END]);
    a.call(check_depth);
    a.ld([INNERMOST], HL);
    a.ld([HL], A);
    a.inc(HL);
    a.ld(DE, [NEXT]);
    a.store_pair([HL], DE);
    a.inc(HL);
    a.pop(DE);
    a.store_pair([HL], DE);
    a.inc(HL);
    a.ret();
}

/// Gives carry and the frame of the loop whose key is DE, and closes those within it. It is not
/// looked for outside the current subroutine, whose frame, or the zero, is given if it is not found.
pub fn find_loop(a: &mut Asm) {
    a.takes(DE).returns(HL | Carry).clobbers(A).ld(HL, [INNERMOST]);
    a.repeat(|a, frames| {
        a.ld(A, [HL]);
        a.or(A);
        a.ret_if(Zero);
        a.cp(SUBROUTINE);
        a.ret_if(Zero);
        a.saving(HL, |a| {
            for _ in 0..Frame::KEY {
                a.inc(HL);
            }
            a.load_pair(HL, [HL]);
            a.subtract_pair(DE);
        });
        a.jump_if(Zero, frames.done);
        a.ld(A, [HL]);
        a.call(index);
    });
    a.ld([INNERMOST], HL);
    a.scf();
    a.ret();
}

/// Opens a loop of B bytes with key DE, in place of the same one if a jump has left that.
pub fn open_loop(a: &mut Asm) {
    a.takes(B | DE).returns(HL).clobbers(A | DE).call(find_loop);
    a.call_if(Carry, close_frame);
    a.ld(A, B);
    a.jp(open_frame);
}

/// Closes the frame at HL, and any within it.
pub fn close_frame(a: &mut Asm) {
    a.takes(HL).clobbers(A | HL).ld(A, [HL]);
    a.call(index);
    a.ld([INNERMOST], HL);
    a.ret();
}

/// Goes back to the text of the frame at HL, and points to its key.
pub fn go_back(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(DE).inc(HL);
    a.load_pair(DE, [HL]);
    a.ld([NEXT], DE);
    a.inc(HL);
    a.ret();
}
