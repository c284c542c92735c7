//! The program under test: a bat that the right cursor key moves, once a frame. Poking [`LOAD`]
//! makes it late.

use std::sync::LazyLock;

use cpc464_asm::prelude::*;
use cpc464_harness::Rig;

ram! {
    pub static FRAMES: u16;
    pub static TICKS: u8;
    pub static BAT_X: u8;
    /// How many scan lines to waste before drawing.
    pub static LOAD: u16;
}

/// The bat's top line when [`BAT_X`] is 0: row 12, which the beam reaches 168 lines after VSYNC.
pub const BAT: u16 = 0xC000 + 12 * 80;

/// The program, about to start.
pub fn rig() -> Rig {
    static RIG: LazyLock<Rig> = LazyLock::new(|| Rig::load(&assemble(main).unwrap()));
    RIG.clone()
}

/// The program, a few frames in, wasting `load` lines in each.
pub fn running(load: u16) -> Rig {
    let mut rig = rig();
    rig.run_frames(3).unwrap();
    rig.run_to(wait_vsync).unwrap();
    rig.write_word(LOAD, load).unwrap();
    rig
}

pub fn main(a: &mut Asm) {
    a.never_returns();
    a.xor(A);
    for variable in
        [addr(FRAMES), addr(FRAMES) + 1, addr(LOAD), addr(LOAD) + 1, addr(TICKS), addr(BAT_X)]
    {
        a.ld([variable], A);
    }
    install(a, tick);
    a.forever(|a| {
        a.call(wait_vsync);
        a.call(update);
    });
}

pub fn update(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.ld(HL, [FRAMES]);
    a.inc(HL);
    a.ld([FRAMES], HL);
    a.xor(A);
    a.call(draw);
    a.call(steer);
    a.call(waste);
    a.ld(A, 0xFF);
    a.call(draw);
    a.ret();
}

/// Makes `handler` the interrupt handler.
pub fn install(a: &mut Asm, handler: impl Value) {
    const JP: u8 = 0xC3;
    a.ld(A, JP);
    a.ld([0x38], A);
    a.ld(HL, handler);
    a.ld([0x39], HL);
    a.ei();
}

/// Sends the low byte of each word to the port in its high byte.
pub fn send(a: &mut Asm, words: &[u16]) {
    for &word in words {
        a.ld(BC, word);
        a.out([C], C);
    }
}

pub fn tick(a: &mut Asm) {
    a.keeps(F);
    a.push(AF);
    a.ld(A, [TICKS]);
    a.inc(A);
    a.ld([TICKS], A);
    a.pop(AF);
    a.ei();
    a.ret();
}

/// Waits for a VSYNC to start.
pub fn wait_vsync(a: &mut Asm) {
    a.clobbers(A | BC);
    a.ld(BC, 0xF500);
    let sample = |a: &mut Asm| {
        a.in_(A, [C]);
        a.rrca();
    };
    a.repeat_while(Carry, sample);
    a.repeat_until(Carry, sample);
    a.ret();
}

/// Reads line 0 of the keyboard into A.
pub fn scan(a: &mut Asm) {
    a.returns(A).clobbers(BC);
    send(a, &[0xF40E, 0xF6C0, 0xF600, 0xF792, 0xF640]);
    a.ld(B, 0xF4);
    a.in_(A, [C]);
    send(a, &[0xF600, 0xF782]);
    a.ret();
}

pub fn steer(a: &mut Asm) {
    a.clobbers(A | BC | HL);
    a.call(scan);
    a.and(Key::Right.mask());
    a.ret_if(NotZero);
    a.ld(HL, BAT_X);
    a.inc([HL]);
    a.ret();
}

/// Takes 64 µs for each of [`LOAD`].
pub fn waste(a: &mut Asm) {
    a.clobbers(A | B | HL);
    a.ld(HL, [LOAD]);
    a.forever(|a| {
        a.ld(A, H);
        a.or(L);
        a.ret_if(Zero);
        a.dec(HL);
        a.delay_us(B, 55);
    });
}

/// Fills the bat's eight lines with A.
pub fn draw(a: &mut Asm) {
    a.takes(A).clobbers(B | DE | HL);
    a.ld(HL, [BAT_X]);
    a.ld(H, 0);
    a.ld(DE, BAT);
    a.add(HL, DE);
    a.ld(DE, 0x800);
    a.times(B, 8, |a| {
        a.ld([HL], A);
        a.add(HL, DE);
    });
    a.ret();
}
