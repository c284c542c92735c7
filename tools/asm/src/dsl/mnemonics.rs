//! The instruction set. Each method records exactly one Z80 instruction.

use cpc464_isa::{self as isa, Condition, Mnemonic, Reg8, Reg16};

use super::asm::Asm;
use super::expr::Value;
use super::legal;
use super::operand::{Argument, Operand};
use super::registers::Indexed;

pub(crate) fn condition(condition: impl Into<Condition>) -> Argument {
    Argument::bare(isa::Operand::Condition(condition.into()))
}

fn number(number: u8) -> Argument {
    Argument::bare(isa::Operand::Number(number))
}

macro_rules! no_operand {
    ($($method:ident $mnemonic:ident),*) => {$(
        #[doc = concat!("`", stringify!($method), "`")]
        #[track_caller]
        pub fn $method(&mut self) {
            self.emit(Mnemonic::$mnemonic, Vec::new());
        }
    )*};
}

macro_rules! one_operand {
    ($legal:ident: $($method:ident $mnemonic:ident),*) => {$(
        #[doc = concat!("`", stringify!($method), " operand`")]
        #[track_caller]
        pub fn $method<T: Operand<Kind: legal::$legal>>(&mut self, operand: T) {
            self.emit(Mnemonic::$mnemonic, vec![operand.argument()]);
        }
    )*};
}

macro_rules! two_operands {
    ($($legal:ident: $method:ident $mnemonic:ident),*) => {$(
        #[doc = concat!("`", stringify!($method), " first,second`")]
        #[track_caller]
        pub fn $method<T: Operand, U: Operand>(&mut self, first: T, second: U)
        where
            T::Kind: legal::$legal<U::Kind>,
        {
            self.emit(Mnemonic::$mnemonic, vec![first.argument(), second.argument()]);
        }
    )*};
}

macro_rules! one_bit {
    ($($method:ident $mnemonic:ident),*) => {$(
        #[doc = concat!("`", stringify!($method), " bit,operand`")]
        #[track_caller]
        pub fn $method<T: Operand<Kind: legal::Bits>>(&mut self, bit: u8, operand: T) {
            self.emit(Mnemonic::$mnemonic, vec![number(bit), operand.argument()]);
        }
    )*};
}

macro_rules! copying {
    ($($method:ident $mnemonic:ident $($bit:ident)?),*) => {$(
        #[doc = concat!("Undocumented: ", stringify!($mnemonic), " on memory, with the result also in a register.")]
        #[track_caller]
        pub fn $method<T>(&mut self, $($bit: u8,)? memory: [Indexed; 1], copy: T)
        where
            T: Operand<Kind: legal::Plain>,
        {
            let arguments = vec![$(number($bit),)? memory.argument(), copy.argument()];
            self.emit(Mnemonic::$mnemonic, arguments);
        }
    )*};
}

/// # Instructions
///
/// Operands are in the Z80's order, with `[brackets]` for its parentheses. A condition turns
/// `jp`, `jr`, `call` and `ret` into `jp_if` and so on.
impl Asm {
    no_operand!(nop Nop, halt Halt, di Di, ei Ei, exx Exx, ret Ret, reti Reti, retn Retn);
    no_operand!(daa Daa, cpl Cpl, neg Neg, scf Scf, ccf Ccf);
    no_operand!(rlca Rlca, rrca Rrca, rla Rla, rra Rra, rld Rld, rrd Rrd);
    no_operand!(ldi Ldi, ldd Ldd, ldir Ldir, lddr Lddr, cpi Cpi, cpd Cpd, cpir Cpir, cpdr Cpdr);
    no_operand!(ini Ini, ind Ind, inir Inir, indr Indr, outi Outi, outd Outd, otir Otir, otdr Otdr);

    one_operand!(Arithmetic: sub Sub, and And, or Or, xor Xor, cp Cp);
    one_operand!(Step: inc Inc, dec Dec);
    one_operand!(Bits: rlc Rlc, rrc Rrc, rl Rl, rr Rr, sla Sla, sra Sra, sll Sll, srl Srl);
    one_operand!(Stack: push Push, pop Pop);
    one_operand!(Jp: jp Jp);

    two_operands!(Ld: ld Ld, Add: add Add, WithCarry: adc Adc, WithCarry: sbc Sbc);
    two_operands!(Ex: ex Ex, In: in_ In, Out: out Out);

    one_bit!(bit Bit, set Set, res Res);

    copying!(rlc_to Rlc, rrc_to Rrc, rl_to Rl, rr_to Rr, sla_to Sla, sra_to Sra, sll_to Sll);
    copying!(srl_to Srl, set_to Set bit, res_to Res bit);

    /// `ex af,af'`
    #[track_caller]
    pub fn ex_af(&mut self) {
        self.emit(Mnemonic::Ex, vec![Reg16::Af.argument(), Argument::bare(isa::Operand::ShadowAf)]);
    }

    /// Undocumented: `out (c),0`
    #[track_caller]
    pub fn out_zero(&mut self) {
        self.emit(Mnemonic::Out, vec![[Reg8::C].argument(), number(0)]);
    }

    /// `im mode`
    #[track_caller]
    pub fn im(&mut self, mode: u8) {
        self.emit(Mnemonic::Im, vec![number(mode)]);
    }

    /// `jp condition,target`
    #[track_caller]
    pub fn jp_if(&mut self, test: impl Into<Condition>, target: impl Value) {
        self.emit(Mnemonic::Jp, vec![condition(test), target.argument()]);
    }

    /// `jr target`. The build fails if it is out of reach; [`jump`](Self::jump) adapts.
    #[track_caller]
    pub fn jr(&mut self, target: impl Value) {
        self.emit(Mnemonic::Jr, vec![target.argument()]);
    }

    /// `jr condition,target`
    #[track_caller]
    pub fn jr_if(&mut self, test: impl Into<Condition> + legal::JrCondition, target: impl Value) {
        self.emit(Mnemonic::Jr, vec![condition(test), target.argument()]);
    }

    /// `djnz target`
    #[track_caller]
    pub fn djnz(&mut self, target: impl Value) {
        self.emit(Mnemonic::Djnz, vec![target.argument()]);
    }

    /// `call target`. Data that directly follows is for the target to read and step over; see
    /// [`takes_inline_data`](Self::takes_inline_data).
    #[track_caller]
    pub fn call(&mut self, target: impl Value) {
        self.emit(Mnemonic::Call, vec![target.argument()]);
    }

    /// `call condition,target`
    #[track_caller]
    pub fn call_if(&mut self, test: impl Into<Condition>, target: impl Value) {
        self.emit(Mnemonic::Call, vec![condition(test), target.argument()]);
    }

    /// `ret condition`
    #[track_caller]
    pub fn ret_if(&mut self, test: impl Into<Condition>) {
        self.emit(Mnemonic::Ret, vec![condition(test)]);
    }

    /// `rst target`, which must be at one of the eight restart addresses.
    #[track_caller]
    pub fn rst(&mut self, target: impl Value) {
        self.emit(Mnemonic::Rst, vec![Argument::with(isa::Operand::Number(0), target)]);
    }
}
