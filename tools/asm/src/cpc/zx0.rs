//! Einar Saukas's ZX0 compression format, version 2: packed by the build, unpacked by the Z80.
//!
//! A stream is runs of literal bytes and copies of earlier output. Lengths and the high part of
//! offsets are Elias gamma codes, in which a "stop" bit comes before each data bit. The bits are
//! gathered into bytes that lie among the literals, where each is first needed.

use ::zx0::Compressor;

use crate::prelude::*;

/// `bytes` packed as tightly as the format allows, in a time that grows with the square of their
/// length. There must be at least one.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    Compressor::new().compress(bytes).output
}

/// As [`pack`], but looking back only 2K: far quicker on large inputs, and about 2% larger.
pub fn pack_quickly(bytes: &[u8]) -> Vec<u8> {
    Compressor::new().quick_mode(true).compress(bytes).output
}

/// Unpacks the stream at HL to DE, and leaves each just past its data.
pub fn unpack(a: &mut Asm) {
    unpacker(a, Direction::Up, read_number);
}

fn read_number(a: &mut Asm) {
    number_reader(a, Direction::Up);
}

/// The way that an unpacker moves through memory, in the stream and in its output alike.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Up,
    Down,
}

impl Direction {
    fn step(self, a: &mut Asm) {
        match self {
            Self::Up => a.inc(HL),
            Self::Down => a.dec(HL),
        }
    }

    fn copy(self, a: &mut Asm) {
        match self {
            Self::Up => a.ldir(),
            Self::Down => a.lddr(),
        }
    }

    /// Points HL at the earlier output that the offset in IX names.
    fn look_back(self, a: &mut Asm) {
        a.copy_pair(HL, IX);
        match self {
            Self::Up => a.add(HL, DE),
            Self::Down => a.saving(DE, |a| {
                a.ex(DE, HL);
                a.subtract_pair(DE);
            }),
        }
    }
}

/// `bytes` packed quickly for [`Direction::Down`], and how far below their place the stream must
/// start if it is to be unpacked over itself.
pub(crate) fn pack_downwards(bytes: &[u8]) -> (Vec<u8>, usize) {
    let reversed: Vec<_> = bytes.iter().rev().copied().collect();
    let packed = Compressor::new().quick_mode(true).compress(&reversed);
    (packed.output.into_iter().rev().collect(), packed.delta)
}

/// In place: the body of an unpacker, given a routine made by [`number_reader`].
///
/// A holds the bits that are yet to be read, followed by a 1 that shows when they run out. IX holds
/// the last offset, negated.
pub(crate) fn unpacker(a: &mut Asm, direction: Direction, read_number: impl Value + Copy) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | BC | IX);
    let (copy, new_offset) = (a.label("copy"), a.label("new_offset"));
    let read_length = |a: &mut Asm| {
        a.ld(BC, 1);
        a.call(read_number);
    };
    a.ld(A, 0x80);
    a.ld(IX, -1);
    let literals = a.here("literals");
    read_length(a);
    direction.copy(a);
    a.add(A, A);
    a.jump_if(Carry, new_offset);
    read_length(a);

    a.place(copy);
    a.push(HL);
    direction.look_back(a);
    direction.copy(a);
    a.pop(HL);
    a.add(A, A);
    a.jump_if(NoCarry, literals);

    // The offset's high part is stored with its data bits inverted, so this reads it negated.
    a.place(new_offset);
    a.ld(C, !1u8);
    a.call(read_number);
    a.inc(C);
    a.ret_if(Zero);
    a.ld(B, C);
    a.ld(C, [HL]);
    direction.step(a);
    a.scf();
    a.rr(B);
    a.rr(C);
    a.ld(IXH, B);
    a.ld(IXL, C);
    // The bit that fell out of the low part is the length's first stop bit.
    a.ld(BC, 1);
    a.when(NoCarry, |a| {
        data_bit(a);
        a.call(read_number);
    });
    a.inc(BC);
    a.jump(copy);
}

/// In place: the body of a routine that shifts the rest of a gamma code into BC.
pub(crate) fn number_reader(a: &mut Asm, direction: Direction) {
    a.takes(A | BC | HL).returns(A | BC | HL);
    a.forever(|a| {
        // Bits come in pairs, so only a stop bit can be the first of a byte.
        a.add(A, A);
        a.when(Zero, |a| {
            a.ld(A, [HL]);
            direction.step(a);
            a.rla();
        });
        a.ret_if(Carry);
        data_bit(a);
    });
}

fn data_bit(a: &mut Asm) {
    a.add(A, A);
    a.rl(C);
    a.rl(B);
}
