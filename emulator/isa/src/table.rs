//! The instruction set, by the fields of the code byte: `xx yyy zzz`, where `yyy` is `pp q`.

use crate::Mnemonic::*;
use crate::Operand::{At, AtWord, Byte, Indexed, Number, PortByte, PortC, Relative, Word};
use crate::{Condition, Form, Mnemonic, Opcode, Operand, Prefix, Reg8, Reg16};

const A: Operand = Operand::Reg8(Reg8::A);
const AF: Operand = Operand::Reg16(Reg16::Af);
const DE: Operand = Operand::Reg16(Reg16::De);
const HL: Operand = Operand::Reg16(Reg16::Hl);
const SP: Operand = Operand::Reg16(Reg16::Sp);

/// The register field that stands for memory.
const MEMORY: usize = 6;

pub(crate) const fn form(opcode: Opcode) -> Form {
    let code = opcode.code as usize;
    let (x, y, z) = (code >> 6, code >> 3 & 7, code & 7);
    match opcode.prefix {
        Prefix::None => main_page(x, y, z, Reg16::Hl),
        Prefix::Dd => main_page(x, y, z, Reg16::Ix),
        Prefix::Fd => main_page(x, y, z, Reg16::Iy),
        Prefix::Cb => bit_page(x, y, z, Reg16::Hl),
        Prefix::DdCb => bit_page(x, y, z, Reg16::Ix),
        Prefix::FdCb => bit_page(x, y, z, Reg16::Iy),
        Prefix::Ed => extended_page(x, y, z),
    }
}

/// An 8-bit operand, where the prefix makes `index` stand for HL.
const fn register(field: usize, index: Reg16) -> Operand {
    Operand::Reg8(match (field, index) {
        (0, _) => Reg8::B,
        (1, _) => Reg8::C,
        (2, _) => Reg8::D,
        (3, _) => Reg8::E,
        (4, Reg16::Ix) => Reg8::Ixh,
        (4, Reg16::Iy) => Reg8::Iyh,
        (4, _) => Reg8::H,
        (5, Reg16::Ix) => Reg8::Ixl,
        (5, Reg16::Iy) => Reg8::Iyl,
        (5, _) => Reg8::L,
        (MEMORY, Reg16::Hl) => return At(index),
        (MEMORY, _) => return Indexed(index),
        _ => Reg8::A,
    })
}

/// An 8-bit operand that no prefix changes.
const fn plain(field: usize) -> Operand {
    register(field, Reg16::Hl)
}

const fn pair(field: usize, index: Reg16, last: Reg16) -> Operand {
    Operand::Reg16([Reg16::Bc, Reg16::De, index, last][field])
}

const fn condition(field: usize) -> Operand {
    Operand::Condition(Condition::ALL[field])
}

const fn bare(mnemonic: Mnemonic) -> Form {
    Form::new(mnemonic, &[])
}

const fn arithmetic(field: usize, operand: Operand) -> Form {
    match [Add, Adc, Sub, Sbc, And, Xor, Or, Cp][field] {
        mnemonic @ (Add | Adc | Sbc) => Form::new(mnemonic, &[A, operand]),
        mnemonic => Form::new(mnemonic, &[operand]),
    }
}

/// A load into `register` if `q` is 1, a store from it if 0.
const fn transfer(q: usize, memory: Operand, register: Operand) -> Form {
    Form::new(Ld, &if q == 0 { [memory, register] } else { [register, memory] })
}

const fn main_page(x: usize, y: usize, z: usize, index: Reg16) -> Form {
    let (p, q) = (y >> 1, y & 1);
    let hl = Operand::Reg16(index);
    match (x, y, z) {
        (0, 1, 0) => Form::new(Ex, &[AF, Operand::ShadowAf]),
        (0, 2, 0) => Form::new(Djnz, &[Relative]),
        (0, 3, 0) => Form::new(Jr, &[Relative]),
        (0, 4.., 0) => Form::new(Jr, &[condition(y - 4), Relative]),
        (0, _, 1) if q == 0 => Form::new(Ld, &[pair(p, index, Reg16::Sp), Word]),
        (0, _, 1) => Form::new(Add, &[hl, pair(p, index, Reg16::Sp)]),
        (0, 0 | 1, 2) => transfer(q, At(Reg16::Bc), A),
        (0, 2 | 3, 2) => transfer(q, At(Reg16::De), A),
        (0, 4 | 5, 2) => transfer(q, AtWord, hl),
        (0, _, 2) => transfer(q, AtWord, A),
        (0, _, 3) => Form::new([Inc, Dec][q], &[pair(p, index, Reg16::Sp)]),
        (0, _, 4) => Form::new(Inc, &[register(y, index)]),
        (0, _, 5) => Form::new(Dec, &[register(y, index)]),
        (0, _, 6) => Form::new(Ld, &[register(y, index), Byte]),
        (0, _, 7) => bare([Rlca, Rrca, Rla, Rra, Daa, Cpl, Scf, Ccf][y]),
        (1, MEMORY, MEMORY) => bare(Halt),
        (1, MEMORY, _) => Form::new(Ld, &[register(y, index), plain(z)]),
        (1, _, MEMORY) => Form::new(Ld, &[plain(y), register(z, index)]),
        (1, _, _) => Form::new(Ld, &[register(y, index), register(z, index)]),
        (2, _, _) => arithmetic(y, register(z, index)),
        (3, _, 0) => Form::new(Ret, &[condition(y)]),
        (3, 1, 1) => bare(Ret),
        (3, 3, 1) => bare(Exx),
        (3, 5, 1) => Form::new(Jp, &[At(index)]),
        (3, 7, 1) => Form::new(Ld, &[SP, hl]),
        (3, _, 1) => Form::new(Pop, &[pair(p, index, Reg16::Af)]),
        (3, _, 2) => Form::new(Jp, &[condition(y), Word]),
        (3, 0, 3) => Form::new(Jp, &[Word]),
        (3, 2, 3) => Form::new(Out, &[PortByte, A]),
        (3, 3, 3) => Form::new(In, &[A, PortByte]),
        (3, 4, 3) => Form::new(Ex, &[At(Reg16::Sp), hl]),
        (3, 5, 3) => Form::new(Ex, &[DE, HL]),
        (3, 6, 3) => bare(Di),
        (3, 7, 3) => bare(Ei),
        (3, _, 4) => Form::new(Call, &[condition(y), Word]),
        (3, 1, 5) => Form::new(Call, &[Word]),
        (3, _, 5) if q == 0 => Form::new(Push, &[pair(p, index, Reg16::Af)]),
        (3, _, 6) => arithmetic(y, Byte),
        (3, _, 7) => Form::new(Rst, &[Number(y as u8 * 8)]),
        // NOP itself, and the prefixes.
        _ => bare(Nop),
    }
}

const fn bit_page(x: usize, y: usize, z: usize, index: Reg16) -> Form {
    let shift = [Rlc, Rrc, Rl, Rr, Sla, Sra, Sll, Srl][y];
    let mnemonic = [shift, Bit, Res, Set][x];
    let bit = Number(y as u8);
    let indexed = !matches!(index, Reg16::Hl);
    let subject = if indexed { Indexed(index) } else { plain(z) };
    // The indexed forms also copy their result to the register that the code names.
    match (x, indexed && z != MEMORY) {
        (0, false) => Form::new(mnemonic, &[subject]),
        (0, true) => Form::new(mnemonic, &[subject, plain(z)]),
        (1, _) | (_, false) => Form::new(mnemonic, &[bit, subject]),
        (_, true) => Form::new(mnemonic, &[bit, subject, plain(z)]),
    }
}

const fn extended_page(x: usize, y: usize, z: usize) -> Form {
    const BLOCK: [[Mnemonic; 4]; 4] = [
        [Ldi, Cpi, Ini, Outi],
        [Ldd, Cpd, Ind, Outd],
        [Ldir, Cpir, Inir, Otir],
        [Lddr, Cpdr, Indr, Otdr],
    ];
    let (pair, q) = (pair(y >> 1, Reg16::Hl, Reg16::Sp), y & 1);
    let special = Operand::Reg8([Reg8::I, Reg8::R][q]);
    match (x, y, z) {
        (1, MEMORY, 0) => Form::new(In, &[Operand::Reg8(Reg8::F), PortC]),
        (1, _, 0) => Form::new(In, &[plain(y), PortC]),
        (1, MEMORY, 1) => Form::new(Out, &[PortC, Number(0)]),
        (1, _, 1) => Form::new(Out, &[PortC, plain(y)]),
        (1, _, 2) => Form::new([Sbc, Adc][q], &[HL, pair]),
        (1, _, 3) => transfer(q, AtWord, pair),
        (1, _, 4) => bare(Neg),
        (1, 1, 5) => bare(Reti),
        (1, _, 5) => bare(Retn),
        (1, _, 6) => Form::new(Im, &[Number([0, 0, 1, 2][y & 3])]),
        (1, 0..4, 7) => transfer(y >> 1, special, A),
        (1, 4, 7) => bare(Rrd),
        (1, 5, 7) => bare(Rld),
        (2, 4.., 0..4) => bare(BLOCK[y - 4][z]),
        _ => bare(Nop),
    }
}
