//! Idioms and small routines that all three ROMs use. Each links its own copy.

use cpc464_asm::prelude::*;

use crate::signature::{NOTICE_AT, NOTICE_MARK};
use cpc464_asm::cpc::firmware::{KL_LDDR, KL_LDIR, RAM_LAM, TXT_OUTPUT};

/// The restarts that take their target from the word after them.
pub const LOW_JUMP: u8 = 0x08;
pub const FAR_CALL: u8 = 0x18;
/// Entries among the restarts that take their target from a register.
pub const JUMP_TO_DE: u16 = 0x0016;

/// Opcodes, for code that is built in RAM.
pub const JP: u8 = 0xC3;
pub const CALL: u8 = 0xCD;
pub const RET: u8 = 0xC9;
pub const fn rst_opcode(restart: u8) -> u8 {
    0xC7 | restart
}

/// The ROM selection that stands for a routine in RAM, with both ROMs disabled.
pub const IN_RAM: u8 = 0xFF;

/// A file's buffer, and the most that a tape block holds.
pub const BLOCK: u16 = 2048;

record! {
    /// What precedes a file on disc, and each of its blocks on tape.
    pub struct Header {
        NAME: [u8; 16],
        BLOCK: u8,
        IS_LAST: u8,
        TYPE: u8,
        BLOCK_LENGTH: u16,
        ADDRESS: u16,
        IS_FIRST: u8,
        LENGTH: u16,
        ENTRY: u16,
        SPARE: [u8; 36],
    }
}

/// File types. Bit 0 marks a protected file, and these bits tell BASIC, which is zero, from the rest.
pub const FILE_KIND: u8 = 0x0E;
pub const BINARY: u8 = 2;
pub const ASCII: u8 = 0x16;

/// The character that the Esc key gives.
pub const ESCAPE: u8 = 0xFC;

record! {
    /// An event block, as the kernel documents it.
    pub struct Event { NEXT: u16, COUNT: i8, CLASS: u8, ROUTINE: u16, ROM: u8 }
    /// A block on the list that counts fiftieths of a second.
    pub struct Ticker { NEXT: u16, COUNT: u16, RELOAD: u16, EVENT: Event }
}

/// Bits of an event's class.
pub const NEAR: u8 = 0x01;
pub const EXPRESS: u8 = 0x40;
pub const ASYNCHRONOUS: u8 = 0x80;

/// Idioms of two or three instructions.
pub trait Idioms {
    /// Copies one pair to another.
    fn copy(&mut self, to: impl Into<Reg16>, from: impl Into<Reg16>);
    /// Sets Z if a pair is zero. Changes A.
    fn test(&mut self, pair: impl Into<Reg16>);
    /// Reads the word at HL, leaving HL at its high byte.
    fn fetch(&mut self, pair: impl Into<Reg16>);
    /// Writes a word at HL, leaving HL at its high byte.
    fn store(&mut self, pair: impl Into<Reg16>);
    /// Subtracts a pair from HL.
    fn subtract(&mut self, pair: impl Into<Reg16>);
    /// Sets a byte of memory. Changes A.
    fn set_byte(&mut self, address: impl Value, value: impl Value);
    /// Runs `body` between pushing and popping `pairs`.
    fn saving(&mut self, pairs: impl Into<Regs>, body: impl FnOnce(&mut Asm));
    /// Runs `body` with interrupts disabled, then enables them.
    fn atomically(&mut self, body: impl FnOnce(&mut Asm));
    /// Copies a whole table. Changes BC, DE and HL.
    fn copy_table(&mut self, to: impl Value, table: impl Routine + Value + Copy);
    /// Prints this text.
    fn say(&mut self, text: &str);
}

fn halves(pair: impl Into<Reg16>) -> (Reg8, Reg8) {
    match pair.into() {
        Reg16::Bc => (Reg8::B, Reg8::C),
        Reg16::De => (Reg8::D, Reg8::E),
        _ => (Reg8::H, Reg8::L),
    }
}

impl Idioms for Asm {
    #[track_caller]
    fn copy(&mut self, to: impl Into<Reg16>, from: impl Into<Reg16>) {
        let (to, from) = (to.into(), from.into());
        if [to, from].iter().any(|pair| matches!(pair, Reg16::Ix | Reg16::Iy)) {
            self.push(from);
            self.pop(to);
        } else {
            self.ld(halves(to).0, halves(from).0);
            self.ld(halves(to).1, halves(from).1);
        }
    }

    #[track_caller]
    fn test(&mut self, pair: impl Into<Reg16>) {
        let (high, low) = halves(pair);
        self.ld(A, high);
        self.or(low);
    }

    #[track_caller]
    fn fetch(&mut self, pair: impl Into<Reg16>) {
        let (high, low) = halves(pair);
        let is_hl = high == Reg8::H;
        self.ld(if is_hl { Reg8::A } else { low }, [HL]);
        self.inc(HL);
        self.ld(high, [HL]);
        if is_hl {
            self.ld(L, A);
        }
    }

    #[track_caller]
    fn store(&mut self, pair: impl Into<Reg16>) {
        let (high, low) = halves(pair);
        self.ld([HL], low);
        self.inc(HL);
        self.ld([HL], high);
    }

    #[track_caller]
    fn subtract(&mut self, pair: impl Into<Reg16>) {
        clear_carry(self);
        self.sbc(HL, pair.into());
    }

    #[track_caller]
    fn set_byte(&mut self, address: impl Value, value: impl Value) {
        self.ld(A, value);
        self.ld([address], A);
    }

    #[track_caller]
    fn saving(&mut self, pairs: impl Into<Regs>, body: impl FnOnce(&mut Asm)) {
        use Reg16::*;
        let wanted = pairs.into();
        let pairs =
            [Af, Bc, De, Hl, Ix, Iy].into_iter().filter(|&pair| wanted.contains(pair.into()));
        for pair in pairs.clone() {
            self.push(pair);
        }
        body(self);
        for pair in pairs.rev() {
            self.pop(pair);
        }
    }

    #[track_caller]
    fn atomically(&mut self, body: impl FnOnce(&mut Asm)) {
        self.di();
        body(self);
        self.ei();
    }

    #[track_caller]
    fn copy_table(&mut self, to: impl Value, table: impl Routine + Value + Copy) {
        self.ld(HL, table);
        self.ld(DE, to);
        self.ld(BC, bytes_in(table));
        self.ldir();
    }

    #[track_caller]
    fn say(&mut self, text: &str) {
        self.call(print_inline);
        self.bytes(text.replace('\n', "\r\n") + "\0");
    }
}

/// Clears carry and keeps A, which need not be set.
#[track_caller]
pub fn clear_carry(a: &mut Asm) {
    a.scf();
    a.ccf();
}

/// A name as command tables hold it: with bit 7 set in its last letter.
pub fn command_name(name: impl AsRef<[u8]>) -> Vec<u8> {
    let mut name = name.as_ref().to_vec();
    *name.last_mut().expect("a name has a letter") |= 0x80;
    name
}

/// Compares HL with DE, as `cp` would.
pub fn compare(a: &mut Asm) {
    a.takes(DE | HL).returns(Carry | Zero);
    a.saving(HL, |a| a.subtract(DE));
    a.ret();
}

/// Adds A to HL.
pub fn index(a: &mut Asm) {
    a.takes(A | HL).returns(HL).clobbers(A);
    a.add(A, L);
    a.ld(L, A);
    a.ret_if(NoCarry);
    a.inc(H);
    a.ret();
}

/// Divides HL by DE, unsigned, and leaves the remainder in DE.
pub fn divide(a: &mut Asm) {
    a.takes(DE | HL).returns(DE | HL).clobbers(A | BC);
    a.ld(A, H);
    a.ld(C, L);
    a.ld(HL, 0);
    a.times(B, 16, |a| {
        a.sla(C);
        a.rla();
        a.adc(HL, HL);
        a.subtract(DE);
        a.when(Carry, |a| a.add(HL, DE)).otherwise(|a| a.inc(C));
    });
    a.ex(DE, HL);
    a.ld(H, A);
    a.ld(L, C);
    a.ret();
}

/// Sets the B bytes at HL to zero, and moves past them.
pub fn zero(a: &mut Asm) {
    a.takes(B | HL).returns(HL).clobbers(B);
    a.count_down(B, |a| {
        a.ld([HL], 0);
        a.inc(HL);
    });
    a.ret();
}

/// Makes a letter a capital.
pub fn upper_case(a: &mut Asm) {
    a.takes(A).returns(A);
    a.cp('a');
    a.ret_if(Carry);
    a.cp(b'z' + 1);
    a.ret_if(NoCarry);
    a.sub(b'a' - b'A');
    a.ret();
}

/// Reads the next byte of a name that may lie under a ROM, as a capital.
pub fn next_capital(a: &mut Asm) {
    a.takes(HL).returns(A | HL);
    a.rst(RAM_LAM);
    a.inc(HL);
    a.jp(upper_case);
}

/// Prints the text at HL, and moves past the zero that ends it.
pub fn print(a: &mut Asm) {
    a.takes(HL).returns(HL).clobbers(A);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.inc(HL);
        a.or(A);
        a.ret_if(Zero);
        a.call(TXT_OUTPUT);
    });
}

fn print_inline(a: &mut Asm) {
    a.keeps(F).unchecked("returns past the text that follows the call");
    a.ex([SP], HL);
    a.saving(AF, |a| a.call(print));
    a.ex([SP], HL);
    a.ret();
}

/// Prints a character from a file's name, with `?` in place of a control code.
pub fn print_harmless(a: &mut Asm) {
    a.takes(A).clobbers(A);
    a.cp(' ');
    a.when(Carry, |a| a.ld(A, '?'));
    a.jp(TXT_OUTPUT);
}

/// Prints HL in decimal.
pub fn print_decimal(a: &mut Asm) {
    a.takes(HL).clobbers(A | BC | DE | HL);
    a.ld(DE, 10);
    a.call(divide);
    a.push(DE);
    a.test(HL);
    a.call_if(NotZero, print_decimal);
    a.pop(DE);
    a.ld(A, E);
    a.add(A, '0');
    a.jp(TXT_OUTPUT);
}

/// The hexadecimal digit for the low half of A.
pub fn hex_digit(a: &mut Asm) {
    a.takes(A).returns(A);
    a.and(0x0F);
    a.cp(10);
    a.when(NoCarry, |a| a.add(A, b'A' - b'9' - 1));
    a.add(A, '0');
    a.ret();
}

/// Where the name goes in the notice of something that the firmware lacks.
pub const LACKING: u16 = NOTICE_AT + NOTICE_MARK.len() as u16;

/// Copies the text at HL to DE, and leaves DE at the copy's closing zero.
pub fn append(a: &mut Asm) {
    a.takes(DE | HL).returns(DE).clobbers(A | HL);
    a.forever(|a| {
        a.ld(A, [HL]);
        a.ld([DE], A);
        a.or(A);
        a.ret_if(Zero);
        a.inc(HL);
        a.inc(DE);
    });
}

/// Tells the user, and then whatever is running the machine, what is named at [`LACKING`].
pub fn report_lack(a: &mut Asm) {
    fn mark(a: &mut Asm) {
        a.bytes(NOTICE_MARK);
    }
    a.clobbers(A | BC | DE | HL);
    a.say("\nThe free firmware has no\n");
    a.ld(HL, LACKING);
    a.call(print);
    a.say(".\nThis program needs Amstrad's ROMs.\n");
    // The frame that a tool captures on seeing the mark must show the message.
    a.times(B, 18, |a| a.halt());
    a.copy_table(NOTICE_AT, mark);
    a.ret();
}

/// Moves BC bytes of RAM from HL to DE. They may overlap, lie under a ROM, or be none.
pub fn move_bytes(a: &mut Asm) {
    a.takes(BC | DE | HL).clobbers(A | BC | DE | HL);
    a.test(BC);
    a.ret_if(Zero);
    a.call(compare);
    a.jp_if(NoCarry, KL_LDIR);
    a.add(HL, BC);
    a.dec(HL);
    a.ex(DE, HL);
    a.add(HL, BC);
    a.dec(HL);
    a.ex(DE, HL);
    a.jp(KL_LDDR);
}

/// Gives the bits of mask C at HL the values that they have in A.
pub fn merge_bits(a: &mut Asm) {
    a.takes(A | C | HL).clobbers(A);
    a.xor([HL]);
    a.and(C);
    a.xor([HL]);
    a.ld([HL], A);
    a.ret();
}

/// Exchanges the B bytes at HL with those at DE.
pub fn swap_bytes(a: &mut Asm) {
    a.takes(B | DE | HL).clobbers(A | BC | DE | HL);
    a.count_down(B, |a| {
        a.ld(C, [HL]);
        a.ld(A, [DE]);
        a.ld([HL], A);
        a.ld(A, C);
        a.ld([DE], A);
        a.inc(HL);
        a.inc(DE);
    });
    a.ret();
}

/// Why a file operation fails without a word to the user.
pub const WRONG_STATE: u8 = 0x0E;
pub const END_OF_FILE: u8 = 0x0F;

/// What a stream is doing. Reading or writing a file directly excludes doing so by bytes.
pub const CLOSED: u8 = 0;
pub const OPENED: u8 = 1;
pub const BY_BYTES: u8 = 2;
pub const FINISHED: u8 = 3;

/// The exit of a file operation that worked: carry, and not zero. Keeps A.
pub fn succeed(a: &mut Asm) {
    a.returns(Carry | Zero);
    a.saving(BC, |a| {
        a.ld(B, 0);
        a.inc(B);
    });
    a.scf();
    a.ret();
}

/// The exit of a file operation on a stream that is not ready for it.
pub fn wrong_state(a: &mut Asm) {
    a.returns(A | Carry | Zero);
    a.ld(A, WRONG_STATE);
    a.or(A);
    a.ret();
}

/// Makes the stream whose state is at HL one that goes by bytes, and gives Z if it can be.
pub fn by_bytes(a: &mut Asm) {
    a.takes(HL).returns(Zero).clobbers(A);
    a.ld(A, [HL]);
    a.cp(OPENED);
    a.when(Zero, |a| a.ld([HL], BY_BYTES));
    a.ld(A, [HL]);
    a.cp(BY_BYTES);
    a.ret();
}

/// The byte of the map at HL that has bit A, and that bit's mask.
pub fn bit_in_map(a: &mut Asm) {
    a.takes(A | HL).returns(A | HL);
    a.saving(BC, |a| {
        a.ld(B, A);
        for _ in 0..3 {
            a.srl(A);
        }
        a.call(index);
        a.ld(A, B);
        a.and(7);
        a.ld(B, A);
        a.inc(B);
        a.ld(A, 0x80);
        a.count_down(B, |a| a.rlca());
    });
    a.ret();
}

/// Gives Z if the B bytes at HL fit the pattern at DE, where `?` fits anything, whatever their top
/// bits. A fit leaves both past them.
pub fn fits(a: &mut Asm) {
    a.takes(B | DE | HL).returns(Zero | DE | HL).clobbers(A | B);
    a.count_down(B, |a| {
        a.ld(A, [DE]);
        a.cp('?');
        a.when(NotZero, |a| {
            a.xor([HL]);
            a.and(0x7F);
            a.ret_if(NotZero);
        });
        a.inc(DE);
        a.inc(HL);
    });
    a.ret();
}
