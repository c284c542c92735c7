//! Painting a whole view, with tiles compiled into code.
//!
//! The LDI blit would take 78 ms. So each level's commonest tiles are turned into runs of
//! `ld (hl),r`, with its four commonest bytes in B, C, D and E. They snake through a tile's lines
//! in Gray-code order, so that one `set` or `res` reaches the next.
//!
//! The main registers hold those bytes and the screen address. The shadow DE walks the ring of
//! cells and the shadow HL points into a page of entries, one a tile.

use std::collections::HashMap;

use cpc464_asm::cpc::blit::{self, TILE_SIZE, TILE_WIDTH};
use cpc464_asm::cpc::opcodes;
use cpc464_asm::prelude::*;

use super::paint::find_tile;
use super::{CORNER, SIZE, place_of, scroll_to, to_screen, wrap};
use crate::level::{LEVEL, Level};
use crate::maths::{rotate_down, scale};
use crate::{art, level, lines};

/// Follows the last cell. It leads to the last tile's entry, but with a carry that ends the
/// painting.
const END: u8 = 127;
const ENTRY_BYTES: u8 = 4;
const CODE_BYTES: usize = 3072;
/// No tile's code is longer: two bytes to store each of its own, its moves, and `next_tile`.
const LONGEST: usize = 2 * TILE_SIZE + 40 + 16;

/// The opcodes that it writes. Those for C, D and E follow `LD_HL_B`, and each bit adds 8 to a
/// `set` or a `res`.
const EXX: u8 = 0xD9;
const LD_HL_B: u8 = 0x70;
const LD_HL_N: u8 = 0x36;
const INC_L: u8 = 0x2C;
const DEC_L: u8 = 0x2D;
const BIT_PREFIX: u8 = 0xCB;
const SET_0_H: u8 = 0xC4;
const RES_0_H: u8 = 0x84;

ram! {
    /// For each tile, `exx` and a jump to what paints it.
    static ENTRIES: [u8; 256] where aligned(256);
    static CODE: [u8; CODE_BYTES];
    /// The bytes for B, C, D and E.
    static COMMON: [u8; 4] where same_page();
}

/// Each kind of level's commonest bytes, counting its first tiles most.
fn common_bytes(a: &mut Asm) {
    for kind in 0..level::KINDS {
        let mut weights = HashMap::<u8, usize>::new();
        for (rank, tile) in art::Scenery::of(kind).terrain.iter().enumerate() {
            for byte in tile.bytes(Mode::Zero) {
                *weights.entry(byte).or_default() += 1000 / (rank + 3);
            }
        }
        let mut bytes: Vec<_> = weights.into_iter().collect();
        bytes.sort_by_key(|&(byte, weight)| (std::cmp::Reverse(weight), byte));
        a.bytes(bytes[..4].iter().map(|&(byte, _)| byte).collect::<Vec<_>>());
    }
}

/// For each byte in the order of painting: its place in the tile, then the instruction that moves
/// on from it. The last move is back to the top line.
fn route(a: &mut Asm) {
    for (index, line) in lines::ORDER.into_iter().enumerate() {
        let forwards = index % 2 == 0;
        for step in 0..TILE_WIDTH {
            a.db(line * TILE_WIDTH + if forwards { step } else { TILE_WIDTH - 1 - step });
            if step < TILE_WIDTH - 1 {
                a.db(if forwards { INC_L } else { DEC_L });
            }
        }
        let (bit, set) = lines::step(index);
        a.bytes([BIT_PREFIX, (if set { SET_0_H } else { RES_0_H }) + 8 * bit]);
    }
}

/// Compiles as many of the level's first tiles as there is room for.
pub(crate) fn compile_tiles(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL | IX | IY);
    a.ld(A, [LEVEL + Level::KIND]);
    scale(a, COMMON.size());
    a.ld(E, A);
    a.ld(D, 0);
    a.ld(HL, common_bytes);
    a.add(HL, DE);
    a.ld(DE, COMMON);
    a.ld(BC, COMMON.size());
    a.ldir();
    a.ld(IX, ENTRIES);
    a.ld(DE, CODE);
    a.repeat_until(Carry, |a| {
        a.ld([IX + 0], EXX);
        a.ld([IX + 1], opcodes::JP);
        a.ld(HL, CODE + (CODE_BYTES - LONGEST));
        a.subtract_pair(DE);
        a.when(Carry, |a| {
            a.ld([IX + 2], low(blit_one));
            a.ld([IX + 3], high(blit_one));
        })
        .otherwise(|a| {
            a.ld([IX + 2], E);
            a.ld([IX + 3], D);
            a.call(compile_one);
        });
        a.ld(A, IXL);
        a.add(A, ENTRY_BYTES);
        a.ld(IXL, A);
    });
    a.ret();
}

/// Writes at DE the code for the tile whose entry is at IX, and moves DE past it.
fn compile_one(a: &mut Asm) {
    a.takes(DE | IX).returns(DE).clobbers(A | BC | HL | IY);
    a.ld(A, IXL);
    rotate_down(a, ENTRY_BYTES);
    find_tile(a);
    a.ld(B, H);
    a.ld(A, L);
    a.ld(IYL, A);
    a.ld(HL, route);
    a.times(IYH, TILE_SIZE, |a| {
        a.ld(A, IYL);
        a.or([HL]);
        a.inc(HL);
        a.ld(C, A);
        a.ld(A, [BC]);
        a.call(compile_store);
        a.ld(A, [HL]);
        a.ld(C, TILE_SIZE);
        a.ldi();
        a.cp(BIT_PREFIX);
        a.when(Zero, |a| a.ldi());
    });
    a.ld(HL, next_tile);
    a.ld(BC, bytes_in(next_tile));
    a.ldir();
    a.ret();
}

/// Writes at DE an instruction that stores the byte in A, and moves DE past it.
fn compile_store(a: &mut Asm) {
    a.takes(A | DE).returns(DE).clobbers(A | C);
    a.push(HL);
    a.ld(HL, COMMON);
    a.ld(C, LD_HL_B);
    a.block(|a, found| {
        for _ in 0..COMMON.size() {
            a.cp([HL]);
            a.jump_if(Zero, found);
            a.inc(L);
            a.inc(C);
        }
        a.ld(C, A);
        a.ld(A, LD_HL_N);
        a.ld([DE], A);
        a.inc(DE);
    });
    a.ld(A, C);
    a.ld([DE], A);
    a.inc(DE);
    a.pop(HL);
    a.ret();
}

/// Paints the whole view, without its sprites, and scrolls the screen to it.
pub fn paint_all(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL).unchecked("threaded code, in both sets of registers");
    a.ld(HL, [CORNER]);
    a.call(scroll_to);
    a.ld(DE, pair(SIZE, 0));
    a.call(place_of);
    a.ld([HL], END);
    a.ld(DE, 0);
    a.call(place_of);
    a.push(HL);
    a.exx();
    a.pop(DE);
    a.ld(H, high(ENTRIES));
    a.exx();
    to_screen(a);
    for (index, register) in [Reg8::B, Reg8::C, Reg8::D, Reg8::E].into_iter().enumerate() {
        a.ld(A, [COMMON + index]);
        a.ld(register, A);
    }
    // The tiles return here at the end of each page of the screen.
    a.forever(|a| {
        a.call(label_in(next_tile, "dispatch"));
        a.ld(A, H);
        a.inc(A);
        lines::to_top(a);
        a.ld(H, A);
        a.exx();
        rotate_down(a, TILE_WIDTH);
        a.ld(D, A);
        a.ex(DE, HL);
        wrap(a);
        a.ex(DE, HL);
        a.exx();
    });
}

/// The end of every tile's code, which goes on to the next cell's.
fn next_tile(a: &mut Asm) {
    a.unchecked("threaded code, in both sets of registers");
    a.ld(A, L);
    a.add(A, TILE_WIDTH);
    a.ld(L, A);
    a.ret_if(Carry);
    a.here("dispatch");
    a.exx();
    a.ld(A, [DE]);
    a.inc(E);
    scale(a, ENTRY_BYTES);
    a.ld(L, A);
    a.jp([HL]);
}

/// Paints a tile that was not compiled. A is its entry's offset.
fn blit_one(a: &mut Asm) {
    a.unchecked("threaded code, in both sets of registers");
    a.jp_if(Carry, finish);
    a.saving(BC | DE | HL, |a| {
        a.ex(DE, HL);
        rotate_down(a, ENTRY_BYTES);
        find_tile(a);
        a.call(blit::tile_4x8);
    });
    a.jp(next_tile);
}

/// Returns from [`paint_all`].
fn finish(a: &mut Asm) {
    a.unchecked("drops the return to the loop over pages");
    a.pop(HL);
    a.ret();
}
