//! What each idiom becomes.

use cpc464_asm::cpc::opcodes;
use cpc464_asm::prelude::*;
use insta::assert_snapshot;

use crate::{code, mistakes};

#[test]
fn a_body_is_wrapped() {
    assert_snapshot!(code(|a| a.saving(IX | AF | DE, Asm::nop)), @"push af : push de : push ix : nop : pop ix : pop de : pop af");
    assert_snapshot!(code(|a| a.atomically(Asm::nop)), @"di : nop : ei");
}

#[test]
fn pairs_are_copied_tested_and_subtracted() {
    assert_snapshot!(code(|a| a.copy_pair(BC, HL)), @"ld b,h : ld c,l");
    assert_snapshot!(code(|a| a.copy_pair(HL, IY)), @"push iy : pop hl");
    assert_snapshot!(code(|a| a.test_pair(IX)), @"ld a,ixh : or ixl");
    assert_snapshot!(code(|a| a.subtract_pair(DE)), @"or a : sbc hl,de");
    assert_snapshot!(code(|a| a.copy_bytes(1, 2, 3)), @"ld hl,&0002 : ld de,&0001 : ld bc,&0003 : ldir");
}

#[test]
fn words_are_moved_low_byte_first() {
    assert_snapshot!(code(|a| a.load_pair(DE, [HL])), @"ld e,(hl) : inc hl : ld d,(hl)");
    assert_snapshot!(code(|a| a.load_pair(HL, [HL])), @"ld a,(hl) : inc hl : ld h,(hl) : ld l,a");
    assert_snapshot!(code(|a| a.load_pair(HL, [IX - 1])), @"ld l,(ix-1) : ld h,(ix+0)");
    assert_snapshot!(code(|a| a.store_pair([HL], BC)), @"ld (hl),c : inc hl : ld (hl),b");
    assert_snapshot!(code(|a| a.store_pair([IY + 4], HL)), @"ld (iy+4),l : ld (iy+5),h");
}

#[test]
fn an_idiom_refuses_what_it_would_get_wrong() {
    fn f(a: &mut Asm) {
        a.saving(A | HL, Asm::nop);
        a.test_pair(SP);
        a.store_pair([HL], HL);
    }
    assert_snapshot!(mistakes(f), @r"
    «a.saving(A | HL, Asm::nop);» only whole pairs can be saved, not A
    «a.test_pair(SP);» the halves of sp cannot be used one at a time
    «a.store_pair([HL], HL);» HL cannot be stored at HL, which changes between the two bytes
    ");
}

#[test]
fn the_named_opcodes_are_those_that_are_assembled() {
    let program = assemble(|a| {
        a.unchecked("only the bytes matter").jp(0);
        a.call(0);
        a.ret();
        a.rst(0x18);
    });
    let first_bytes: Vec<_> = program.unwrap().lines().iter().map(|line| line.bytes[0]).collect();
    assert_eq!(first_bytes, [opcodes::JP, opcodes::CALL, opcodes::RET, opcodes::rst(0x18)]);
}

#[test]
fn variables_are_set_and_added_to() {
    assert_snapshot!(code(|a| a.store_byte(8, 1)), @"ld a,&01 : ld (&0008),a");
    assert_snapshot!(code(|a| a.store_word(8, -1)), @"ld hl,&FFFF : ld (&0008),hl");
    assert_snapshot!(code(|a| a.add_to_word(8, [6])), @"ld hl,(&0008) : ld de,(&0006) : add hl,de : ld (&0008),hl");
}
