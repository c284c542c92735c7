//! Random routines keep, in the emulator, whatever the build proves of them.

use cpc464_asm::prelude::*;
use cpc464_harness::Returned;
use cpc464_tests::seeded;
use proptest::prelude::*;
use proptest::sample::select;

use crate::bench::Bench;

const BYTES: [Reg8; 7] = [Reg8::A, Reg8::B, Reg8::C, Reg8::D, Reg8::E, Reg8::H, Reg8::L];
const PAIRS: [Reg16; 4] = [Reg16::Af, Reg16::Bc, Reg16::De, Reg16::Hl];
/// None of them writes to memory.
const INSTRUCTIONS: [fn(&mut Asm); 10] = [
    |a| a.ex(DE, HL),
    |a| a.add(HL, BC),
    |a| a.rla(),
    |a| a.or(A),
    |a| a.bit(3, [HL]),
    |a| a.cpi(),
    |a| a.exx(),
    |a| a.ex_af(),
    |a| a.call(count_in_shadow),
    |a| a.call_if(Carry, count_in_e),
];

#[derive(Clone, Debug)]
enum Statement {
    Instruction(usize),
    Load(Reg8, Reg8),
    Increment(Reg8),
    CopyPair(Reg16, Reg16),
    ReturnIf(Condition),
    /// Jumps to the end of the innermost `Block`, or of the routine.
    LeaveIf(Condition),
    Block(Vec<Statement>),
    Saving(Reg16, Vec<Statement>),
    When(Condition, Vec<Statement>, Vec<Statement>),
    Times(Reg8, u8, Vec<Statement>),
}

fn statements() -> impl Strategy<Value = Vec<Statement>> {
    use Statement::*;
    let (byte, pair, test) = (|| select(&BYTES), || select(&PAIRS), || select(&Condition::ALL));
    let simple = prop_oneof![
        4 => (0..INSTRUCTIONS.len()).prop_map(Instruction),
        2 => (byte(), byte()).prop_map(|(to, from)| Load(to, from)),
        1 => byte().prop_map(Increment),
        2 => (pair(), pair()).prop_map(|(to, from)| CopyPair(to, from)),
        1 => test().prop_map(ReturnIf),
        1 => test().prop_map(LeaveIf),
    ];
    let any = simple.prop_recursive(3, 16, 3, move |inner| {
        let body = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            body().prop_map(Block),
            (pair(), body()).prop_map(|(pair, body)| Saving(pair, body)),
            (test(), body(), body()).prop_map(|(test, one, other)| When(test, one, other)),
            (byte(), 1..5u8, body()).prop_map(|(counter, count, body)| Times(counter, count, body)),
        ]
    });
    prop::collection::vec(any, 1..5)
}

fn count_in_shadow(a: &mut Asm) {
    a.uses_shadows().exx();
    a.inc(DE);
    a.exx();
    a.ret();
}

fn count_in_e(a: &mut Asm) {
    a.takes(E).returns(E | Zero).inc(E);
    a.ret();
}

fn emit(a: &mut Asm, statements: &[Statement], end: Label) {
    use Statement::*;
    for statement in statements {
        match *statement {
            Instruction(index) => INSTRUCTIONS[index](a),
            Load(to, from) => a.ld(to, from),
            Increment(register) => a.inc(register),
            CopyPair(to, from) => a.copy_pair(to, from),
            ReturnIf(test) => a.ret_if(test),
            LeaveIf(test) => a.jump_if(test, end),
            Block(ref body) => a.block(|a, end| emit(a, body, end)),
            Saving(pair, ref body) => a.saving(pair, |a| emit(a, body, end)),
            When(test, ref one, ref other) => {
                a.when(test, |a| emit(a, one, end)).otherwise(|a| emit(a, other, end));
            }
            Times(counter, count, ref body) => a.times(counter, count, |a| emit(a, body, end)),
        }
    }
}

/// `statements` as a routine whose contract preserves `kept` and nothing else.
fn routine(statements: &[Statement], kept: Regs) -> Item {
    let statements = statements.to_vec();
    generated("random", move |a| {
        a.takes(Regs::ALL).clobbers(Regs::ALL - kept).keeps(kept).uses_shadows();
        a.block(|a, end| emit(a, &statements, end));
        a.ret();
    })
}

/// Each register and flag, with its pair's index in [`PAIRS`] and its bits there.
const PLACES: [(Regs, usize, u16); 11] = [
    (Regs::A, 0, 0xFF00),
    (Regs::SIGN, 0, 0x80),
    (Regs::ZERO, 0, 0x40),
    (Regs::PARITY, 0, 0x04),
    (Regs::CARRY, 0, 0x01),
    (Regs::B, 1, 0xFF00),
    (Regs::C, 1, 0x00FF),
    (Regs::D, 2, 0xFF00),
    (Regs::E, 2, 0x00FF),
    (Regs::H, 3, 0xFF00),
    (Regs::L, 3, 0x00FF),
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_routine_that_builds_keeps_its_time_and_its_registers(
        statements in statements(),
        runs in any::<[[u16; 4]; 4]>(),
    ) {
        let builds = |kept| Linker::new().link_item(routine(&statements, kept)).is_ok();
        prop_assume!(builds(Regs::NONE));
        let kept: Vec<_> = PLACES.into_iter().filter(|&(register, ..)| builds(register)).collect();
        let mut bench = Bench::new(routine(&statements, Regs::NONE)).unwrap();
        for before @ [af, bc, de, hl] in runs {
            let [a, f] = af.to_be_bytes();
            let Returned { registers, .. } = bench.call(|call| call.a(a).f(f).bc(bc).de(de).hl(hl)).unwrap();
            let after = [registers.af, registers.bc, registers.de, registers.hl];
            for &(register, pair, bits) in &kept {
                prop_assert_eq!(after[pair] & bits, before[pair] & bits, "{}", register);
            }
        }
    }
}
