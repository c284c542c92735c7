//! File names: `[user][drive:]stem[.type]`.

use super::prelude::*;

pub const STEM: u16 = Name::TYPE - Name::STEM;
pub const TYPE: u16 = Name::SIZE - Name::TYPE;

/// Parses the B bytes at HL into the workspace's name, and refuses wild cards.
pub fn parse_exact(a: &mut Asm) {
    a.takes(B | HL | IY).clobbers(A | BC | DE | HL);
    a.call(parse);
    point_at(a, Workspace::NAME + Name::STEM);
    a.ld(BC, STEM + TYPE);
    a.ld(A, '?');
    a.cpir();
    a.jp_if(Zero, bad_command);
    a.ld(A, [IY + Workspace::NAME + Name::STEM]);
    a.cp(' ');
    a.jp_if(Zero, bad_command);
    a.ret();
}

/// Parses the B bytes at HL into the workspace's name. A `*` becomes a run of `?`.
pub fn parse(a: &mut Asm) {
    a.takes(B | HL | IY).clobbers(A | BC | DE | HL);
    a.load_pair(DE, [IY + Workspace::DRIVE]);
    a.ld(C, ':');
    a.call(contains);
    a.call_if(Carry, parse_prefix);
    a.store_pair([IY + Workspace::NAME + Name::DRIVE], DE);
    a.ex(DE, HL);
    point_at(a, Workspace::NAME + Name::STEM);
    a.ex(DE, HL);
    a.ld(C, STEM);
    a.call(parse_field);
    a.ld(C, TYPE);
    a.call(parse_field);
    a.call(next);
    a.jp_if(Carry, bad_command);
    a.ret();
}

/// Gives carry if character C is among the B at HL.
pub fn contains(a: &mut Asm) {
    a.takes(BC | HL).returns(Carry).clobbers(A);
    a.saving(BC | HL, |a| {
        a.repeat(|a, characters| {
            a.call(next);
            a.jump_if(NoCarry, characters.done);
            a.cp(C);
            a.scf();
            a.jump_if(Zero, characters.done);
        });
    });
    a.ret();
}

/// Gives carry and the next of the B characters at HL, if there is one.
fn next(a: &mut Asm) {
    a.takes(B | HL).returns(A | B | HL | Carry);
    a.ld(A, B);
    a.or(A);
    a.ret_if(Zero);
    a.dec(B);
    a.call(next_capital);
    a.and(0x7F);
    a.scf();
    a.ret();
}

/// Takes a user for D and a drive for E from what precedes the colon.
fn parse_prefix(a: &mut Asm) {
    a.takes(B | DE | HL).returns(B | DE | HL).clobbers(A | C);
    a.ld(C, 0);
    a.repeat(|a, characters| {
        a.call(next);
        a.cp(':');
        a.ret_if(Zero);
        a.cp(' ');
        a.jump_if(Zero, characters.again);
        a.sub('A');
        a.when(NoCarry, |a| {
            a.ld(E, A);
            a.cp(2);
            a.jump_if(Carry, characters.again);
        });
        a.add(A, b'A' - b'0');
        a.cp(10);
        a.jp_if(NoCarry, bad_command);
        a.times(D, 10, |a| a.add(A, C));
        a.ld(C, A);
        a.ld(D, A);
        a.cp(16);
        a.jp_if(NoCarry, bad_command);
    });
}

/// Fills the C bytes at DE from the characters up to a dot, padding with spaces.
fn parse_field(a: &mut Asm) {
    a.takes(BC | DE | HL).returns(B | DE | HL).clobbers(A | C);
    let put = |a: &mut Asm| {
        a.ld([DE], A);
        a.inc(DE);
        a.dec(C);
    };
    let pad = |a: &mut Asm, filler: char| {
        a.repeat(|a, padding| {
            a.inc(C);
            a.dec(C);
            a.jump_if(Zero, padding.done);
            a.ld(A, filler);
            put(a);
        });
    };
    a.repeat(|a, characters| {
        a.call(next);
        a.jump_if(NoCarry, characters.done);
        a.cp('.');
        a.jump_if(Zero, characters.done);
        a.cp(' ');
        a.jump_if(Zero, characters.again);
        a.cp('*');
        a.when(Zero, |a| {
            pad(a, '?');
            a.jump(characters.again);
        });
        a.inc(C);
        a.dec(C);
        a.jp_if(Zero, bad_command);
        put(a);
    });
    pad(a, ' ');
    a.ret();
}

/// Prints the stem and type at HL.
pub fn print_name(a: &mut Asm) {
    a.takes(HL).clobbers(A | B | HL);
    a.times(B, STEM + TYPE, |a| {
        a.ld(A, B);
        a.cp(TYPE);
        a.when(Zero, |a| a.say("."));
        a.rst(RAM_LAM);
        a.inc(HL);
        a.and(0x7F);
        a.call(TXT_OUTPUT);
    });
    a.ret();
}

/// Begins a message about the workspace's name.
pub fn name_file(a: &mut Asm) {
    a.takes(IY).clobbers(A | B | HL);
    a.say("\n");
    point_at(a, Workspace::NAME + Name::STEM);
    a.jp(print_name);
}

/// Copies one of the workspace's names to another. Changes BC, DE and HL.
pub fn copy_name(a: &mut Asm, to: u16, from: u16) {
    point_at(a, to);
    a.ex(DE, HL);
    point_at(a, from);
    a.ld(BC, Name::SIZE);
    a.ldir();
}
