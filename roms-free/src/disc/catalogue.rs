//! Listing a disc.

use super::directory::*;
use super::name::{STEM, TYPE, parse, print_name};
use super::prelude::*;

/// The columns that each file takes.
const COLUMN: u8 = 20;

record! {
    /// The sorted list that is left in the caller's buffer, where menus read it. A zero ends it.
    struct Listed { MARK: u8, NAME: [u8; 11], KILOBYTES: u16 }
}

ram! {
    static LIST: u16;
    static FILES: u8;
}

/// Takes the B bytes at HL as the pattern to list, or any name if there are none.
fn begin(a: &mut Asm) {
    a.takes(B | HL | IY).clobbers(A | BC | DE | HL | IX);
    a.call(parse);
    a.ld(A, [IY + Workspace::NAME + Name::STEM]);
    a.cp(' ');
    a.when(Zero, |a| {
        point_at(a, Workspace::NAME + Name::STEM);
        a.times(B, STEM + TYPE, |a| {
            a.ld([HL], '?');
            a.inc(HL);
        });
    });
    a.call(log_in);
    a.ld(E, [IY + Workspace::NAME + Name::DRIVE]);
    a.call(name_drive);
    a.say("user");
    a.ld(A, [IY + Workspace::NAME + Name::USER]);
    a.call(print_padded);
    a.say("\n\n");
    point_at(a, Workspace::COUNTED_BLOCKS);
    a.jp(map_blocks);
}

/// Prints A in three columns.
fn print_padded(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL);
    for limit in [100, 10] {
        a.cp(limit);
        a.when(Carry, |a| a.say(" "));
    }
    a.ld(L, A);
    a.ld(H, 0);
    a.jp(print_decimal);
}

fn print_free_space(a: &mut Asm) {
    a.takes(IY).returns(Carry | Zero).clobbers(A | BC | DE | HL | IX);
    point_at(a, Workspace::COUNTED_BLOCKS);
    a.ld(E, [IY + Workspace::NAME + Name::DRIVE]);
    a.ld(BC, pair(0xFF, 0));
    a.repeat_while(Carry, |a| {
        a.inc(B);
        a.call(next_free);
    });
    a.say("\n");
    a.ld(A, B);
    a.call(print_padded);
    a.say("K free\n\n");
    a.jp(succeed);
}

/// Runs `body` for each entry that fits the pattern and is not hidden.
fn each_visible_entry(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    each_entry(a, |a| {
        a.call(is_named);
        a.when(Zero, |a| a.bit(7, [IX + Entry::TYPE + 1]));
        a.when(Zero, body);
    });
}

/// `|DIR`: lists the files that fit the B bytes at HL, in the directory's order.
pub fn list_unsorted(a: &mut Asm) {
    a.takes(B | HL | IY).clobbers(A | BC | DE | HL | IX);
    a.call(begin);
    each_visible_entry(a, |a| {
        a.ld(A, [IX + Entry::EXTENT]);
        a.or(A);
        a.when(Zero, |a| {
            a.call(start_column);
            a.copy_pair(HL, IX);
            a.inc(HL);
            a.call(print_name);
        });
    });
    a.call(TXT_GET_CURSOR);
    a.dec(H);
    a.when(NotZero, |a| a.say("\n"));
    a.jp(print_free_space);
}

/// Moves on from one name of `|DIR` to the next, unless this is the first.
fn start_column(a: &mut Asm) {
    a.clobbers(A | HL).call(TXT_GET_CURSOR);
    a.dec(H);
    a.ret_if(Zero);
    a.say("        ");
    a.ret();
}

pub fn catalog(a: &mut Asm) {
    may_fail(a.implements(CAS_CATALOG));
    a.ld([LIST], DE);
    a.xor(A);
    a.ld([FILES], A);
    a.ld([DE], A);
    a.ld(B, A);
    a.assume_set(HL);
    a.call(begin);
    each_visible_entry(a, |a| a.call(add_entry));
    a.call(print_columns);
    a.jp(print_free_space);
}

/// File A of the list.
fn listed(a: &mut Asm) {
    a.takes(A).returns(HL).clobbers(A);
    a.saving(DE, |a| {
        a.ld(E, A);
        a.ld(D, 0);
        a.ld(HL, [LIST]);
        a.times(A, Listed::SIZE, |a| a.add(HL, DE));
    });
    a.ret();
}

/// Compares the name in the entry at IX with that of the listed file at HL, as `cp` would.
fn compare_names(a: &mut Asm) {
    a.takes(HL | IX).returns(Carry | Zero).clobbers(A | BC | DE | HL);
    a.copy_pair(DE, IX);
    a.times(B, STEM + TYPE, |a| {
        a.inc(HL);
        a.inc(DE);
        a.rst(RAM_LAM);
        a.and(0x7F);
        a.ld(C, A);
        a.ld(A, [DE]);
        a.and(0x7F);
        a.cp(C);
        a.ret_if(NotZero);
    });
    a.ret();
}

/// Adds the size of the entry at IX to its file, which it puts in the list if need be.
fn add_entry(a: &mut Asm) {
    a.takes(IX).clobbers(A | BC | DE | HL | IX);
    a.ld(HL, [LIST]);
    a.repeat(|a, files| {
        a.rst(RAM_LAM);
        a.cp(1);
        a.saving(HL, |a| a.call_if(NoCarry, compare_names));
        a.jump_if(Zero, files.done);
        a.when(Carry, |a| {
            a.saving(HL, |a| a.call(insert));
            a.jump(files.done);
        });
        a.ld(A, Listed::SIZE);
        a.call(index);
    });
    a.ld(A, Listed::KILOBYTES);
    a.call(index);
    a.rst(RAM_LAM);
    a.times(B, BLOCKS_PER_ENTRY, |a| {
        a.ld(C, [IX + Entry::BLOCKS]);
        a.inc(IX);
        a.inc(C);
        a.dec(C);
        a.when(NotZero, |a| a.inc(A));
    });
    a.ld([HL], A);
    a.ret();
}

/// Makes room in the list at HL for the file of the entry at IX.
fn insert(a: &mut Asm) {
    a.takes(HL | IX).clobbers(A | BC | DE | HL);
    a.saving(HL, |a| {
        a.ex(DE, HL);
        a.ld(HL, FILES);
        a.ld(A, [HL]);
        a.inc([HL]);
        a.call(listed);
        a.subtract(DE);
        a.inc(HL);
        a.copy_pair(BC, HL);
        a.ld(HL, Listed::SIZE);
        a.add(HL, DE);
        a.ex(DE, HL);
        a.call(move_bytes);
    });
    a.ld([HL], 0xFF);
    a.inc(HL);
    a.ex(DE, HL);
    a.copy_pair(HL, IX);
    a.inc(HL);
    a.ld(BC, STEM + TYPE);
    a.ldir();
    a.ex(DE, HL);
    a.store_pair([HL], BC);
    a.ret();
}

/// Prints the list down as many columns as the window has room for.
fn print_columns(a: &mut Asm) {
    a.clobbers(A | BC | DE | HL);
    a.call(TXT_GET_WINDOW);
    a.ld(A, D);
    a.sub(H);
    a.add(A, 4);
    a.ld(L, A);
    a.ld(H, 0);
    a.ld(DE, COLUMN);
    a.call(divide_words);
    a.ld(A, L);
    a.cp(1);
    a.adc(A, 0);
    a.ld(E, A);
    a.ld(A, [FILES]);
    a.or(A);
    a.ret_if(Zero);
    a.dec(A);
    a.ld(L, A);
    a.call(divide_words);
    // There are E rows, and row D is next.
    a.ld(E, L);
    a.inc(E);
    a.repeat_while(Carry, |a| {
        a.ld(A, D);
        a.repeat(|a, columns| {
            a.saving(AF | DE, |a| a.call(print_listed));
            a.add(A, E);
            a.ld(HL, FILES);
            a.cp([HL]);
            a.jump_if(NoCarry, columns.done);
            a.say("   ");
        });
        a.say("\n");
        a.inc(D);
        a.ld(A, D);
        a.cp(E);
    });
    a.ret();
}

fn print_listed(a: &mut Asm) {
    a.takes(A).clobbers(A | BC | DE | HL);
    a.call(listed);
    a.inc(HL);
    a.saving(HL, |a| a.call(print_name));
    a.ld(A, STEM);
    a.call(index);
    a.rst(RAM_LAM);
    a.add(A, A);
    a.when(Carry, |a| a.say("*")).otherwise(|a| a.say(" "));
    a.ld(A, TYPE);
    a.call(index);
    a.rst(RAM_LAM);
    a.call(print_padded);
    a.say("K");
    a.ret();
}
