//! Which operands each mnemonic accepts: one trait a mnemonic, and one impl an instruction.

pub use super::operand::{At, Number};
use super::registers::*;

/// Declares a trait, the compiler's message when it is missing, and rows of the operands that have
/// it. A row of two lists stands for each operand of the first with each of the second.
macro_rules! legal {
    ($name:ident $(<$second:ident>)?, $message:literal, $note:literal; $($firsts:tt $(, $seconds:tt)?;)+) => {
        #[doc = $note]
        #[diagnostic::on_unimplemented(message = $message, label = "not an instruction", note = $note)]
        pub trait $name $(<$second>)? {}
        $(legal!(@row $name $firsts $($seconds)?);)+
    };
    (@row $name:ident [$($first:ty),+]) => {
        $(#[diagnostic::do_not_recommend] impl $name for $first {})+
    };
    (@row $name:ident [$($first:ty),+] $seconds:tt) => {
        $(legal!(@pairs $name $first, $seconds);)+
    };
    (@pairs $name:ident $first:ty, [$($second:ty),+]) => {
        $(#[diagnostic::do_not_recommend] impl $name<$second> for $first {})+
    };
}

legal! {
    Ld<Source>, "the Z80 has no `ld` with these operands",
    "`ld` moves bytes between registers, (HL) and (IX+d); other memory goes through A or a pair; \
     a pair is copied a half at a time";
    [A, B, C, D, E, H, L], [A, B, C, D, E, H, L, Number, At<HL>, At<Indexed>];
    [At<HL>, At<Indexed>], [A, B, C, D, E, H, L, Number];
    [A, B, C, D, E], [IXH, IXL, IYH, IYL];
    [IXH, IXL], [A, B, C, D, E, IXH, IXL, Number];
    [IYH, IYL], [A, B, C, D, E, IYH, IYL, Number];
    [A], [At<BC>, At<DE>, At<Number>, I, R];
    [At<BC>, At<DE>, At<Number>, I, R], [A];
    [BC, DE, HL, SP, IX, IY], [Number, At<Number>];
    [At<Number>], [BC, DE, HL, SP, IX, IY];
    [SP], [HL, IX, IY];
}

legal! {
    Arithmetic, "the Z80 cannot combine A with this operand",
    "`sub`, `and`, `or`, `xor` and `cp` take an 8-bit register, a number, (HL) or (IX+d)";
    [A, B, C, D, E, H, L, IXH, IXL, IYH, IYL, Number, At<HL>, At<Indexed>];
}

legal! {
    Add<Source>, "the Z80 has no `add` with these operands",
    "`add` adds a byte to A, or BC, DE, SP or the register itself to HL, IX or IY";
    [A], [A, B, C, D, E, H, L, IXH, IXL, IYH, IYL, Number, At<HL>, At<Indexed>];
    [HL], [BC, DE, HL, SP];
    [IX], [BC, DE, IX, SP];
    [IY], [BC, DE, IY, SP];
}

legal! {
    WithCarry<Source>, "the Z80 has no `adc` or `sbc` with these operands",
    "`adc` and `sbc` work on A with a byte, or on HL with BC, DE, HL or SP";
    [A], [A, B, C, D, E, H, L, IXH, IXL, IYH, IYL, Number, At<HL>, At<Indexed>];
    [HL], [BC, DE, HL, SP];
}

legal! {
    Step, "the Z80 has no `inc` or `dec` of this operand",
    "`inc` and `dec` take a register, a pair, (HL) or (IX+d)";
    [A, B, C, D, E, H, L, IXH, IXL, IYH, IYL, At<HL>, At<Indexed>, BC, DE, HL, SP, IX, IY];
}

legal! {
    Bits, "the Z80 cannot shift, rotate, test or set the bits of this operand",
    "these take A, B, C, D, E, H, L, (HL) or (IX+d)";
    [A, B, C, D, E, H, L, At<HL>, At<Indexed>];
}

legal! {
    Plain, "the Z80 cannot copy a result to this operand",
    "an indexed shift, `set` or `res` can copy its result to A, B, C, D, E, H or L";
    [A, B, C, D, E, H, L];
}

legal! {
    Word, "a pair cannot be moved a byte at a time through this operand",
    "`load_pair` and `store_pair` take (HL) or (IX+d); `ld` moves a pair to or from (nn)";
    [At<HL>, At<Indexed>];
}

legal! {
    Stack, "the Z80 has no `push` or `pop` of this operand",
    "the stack takes AF, BC, DE, HL, IX and IY";
    [AF, BC, DE, HL, IX, IY];
}

legal! {
    Ex<Other>, "the Z80 has no `ex` of these operands",
    "there are `ex(DE, HL)`, `ex([SP], HL)` with IX or IY for HL, and `ex_af()`";
    [DE], [HL];
    [At<SP>], [HL, IX, IY];
}

legal! {
    In<Port>, "the Z80 has no `in` with these operands",
    "`in` reads port (C) into an 8-bit register, or port (n) into A";
    [A, B, C, D, E, H, L, F], [At<C>];
    [A], [At<Number>];
}

legal! {
    Out<Source>, "the Z80 has no `out` with these operands",
    "`out` sends an 8-bit register to port (C), or A to port (n); `out_zero()` is `out (c),0`";
    [At<C>], [A, B, C, D, E, H, L];
    [At<Number>], [A];
}

legal! {
    Pointer, "the Z80 cannot jump to the address in this register",
    "there are `jp (hl)`, `jp (ix)` and `jp (iy)`";
    [HL, IX, IY];
}

legal! {
    Jp, "the Z80 has no `jp` to this operand",
    "`jp` takes an address, or (HL), (IX) or (IY)";
    [Number, At<HL>, At<IX>, At<IY>];
}

legal! {
    JrCondition, "the Z80 has no `jr` on this condition",
    "`jr` tests only Zero and Carry; `jp_if` and `jump_if` take any condition";
    [Zero, NotZero, Carry, NoCarry];
}
