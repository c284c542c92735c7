//! The assembler and the decoder against pasmo, the published timings and the single-step cases.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::process::Command;

use cpc464_asm::prelude::*;
use cpc464_images::antidote;
use cpc464_isa::{Flow, Instruction, Opcode, Prefix};
use serde_json::Value as Json;

use crate::outside::read_shared;

fn pasmo(source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.asm"), folder.path().join("out.bin"));
    fs::write(&input, source).unwrap();
    let run = Command::new("pasmo").arg("--bin").args([&input, &output]).output();
    let run = run.expect("pasmo should be installed");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    fs::read(output).unwrap()
}

/// Instructions, each as the builder encodes it and as its Rust call reads in plain assembler.
#[derive(Default)]
struct Forms(Vec<(Vec<u8>, String)>);

impl Forms {
    fn add(&mut self, text: &str, build: fn(&mut Asm)) {
        let program = assemble(move |a| build(a.unchecked("a lone instruction"))).unwrap();
        let text =
            text.replace("_if ", " ").replace("in_ ", "in ").replace('[', "(").replace(']', ")");
        let names = [("NotZero", "nz"), ("Zero", "z"), ("NoCarry", "nc"), ("Carry", "c")];
        let more = [("ParityOdd", "po"), ("ParityEven", "pe"), ("Plus", "p"), ("Minus", "m")];
        let text =
            names.iter().chain(&more).fold(text, |text, (ours, theirs)| text.replace(ours, theirs));
        self.0.push((program.image().bytes, text));
    }
}

/// Adds each method with each operand of the first list and of the second.
macro_rules! forms {
    ($forms:ident: $([$($method:ident)+] $lists:tt;)+) => {$($(forms!(@method $forms $method $lists);)+)+};
    (@method $forms:ident $method:ident {}) => {
        $forms.add(stringify!($method), |a| a.$method())
    };
    (@method $forms:ident $method:ident {[$($only:expr),+]}) => {
        $($forms.add(concat!(stringify!($method), " ", stringify!($only)), |a| a.$method($only));)+
    };
    (@method $forms:ident $method:ident {[$($first:expr),+] $seconds:tt}) => {
        $(forms!(@pairs $forms $method $first, $seconds);)+
    };
    (@pairs $forms:ident $method:ident $first:expr, [$($second:expr),+]) => {$(
        let text = concat!(stringify!($method), " ", stringify!($first), ",", stringify!($second));
        $forms.add(text, |a| a.$method($first, $second));
    )+};
}

fn forms_that_pasmo_has() -> Forms {
    let mut all = Forms::default();
    forms! { all:
        [nop halt di ei exx ret reti retn daa cpl neg scf ccf rlca rrca rla rra rld rrd] {};
        [ldi ldd ldir lddr cpi cpd cpir cpdr ini ind inir indr outi outd otir otdr] {};
        [ld] {[A, B, C, D, E, H, L] [A, B, C, D, E, H, L, 0xA5, [HL], [IX + 5], [IY - 128]]};
        [ld] {[[HL], [IX - 1], [IY + 127]] [A, B, C, D, E, H, L, 0xA5]};
        [ld] {[A, B, C, D, E] [IXH, IXL, IYH, IYL]};
        [ld] {[IXH, IXL] [A, B, C, D, E, IXH, IXL, 0xA5]};
        [ld] {[IYH, IYL] [A, B, C, D, E, IYH, IYL, 0xA5]};
        [ld] {[A] [[BC], [DE], [0x1234], I, R]};
        [ld] {[[BC], [DE], I, R] [A]};
        [ld] {[BC, DE, HL, SP, IX, IY] [0x1234, [0x1234]]};
        [ld] {[[0x1234]] [A, BC, DE, HL, SP, IX, IY]};
        [ld] {[SP] [HL, IX, IY]};
        [sub and or xor cp] {[A, B, C, D, E, H, L, IXH, IXL, IYH, IYL, 0xA5, [HL], [IX + 5], [IY - 5]]};
        [add adc sbc] {[A] [A, B, C, D, E, H, L, IXH, IXL, IYH, IYL, 0xA5, [HL], [IX + 5], [IY - 5]]};
        [add adc sbc] {[HL] [BC, DE, HL, SP]};
        [add] {[IX] [BC, DE, IX, SP]};
        [add] {[IY] [BC, DE, IY, SP]};
        [inc dec] {[A, B, C, D, E, H, L, IXH, IXL, IYH, IYL, [HL], [IX + 5], [IY - 5]]};
        [inc dec] {[BC, DE, HL, SP, IX, IY]};
        [rlc rrc rl rr sla sra sll srl] {[A, B, C, D, E, H, L, [HL], [IX + 5], [IY - 5]]};
        [bit set res] {[0, 1, 2, 3, 4, 5, 6, 7] [A, B, C, D, E, H, L, [HL], [IX + 5], [IY - 5]]};
        [push pop] {[AF, BC, DE, HL, IX, IY]};
        [ex] {[DE] [HL]};
        [ex] {[[SP]] [HL, IX, IY]};
        [in_] {[A, B, C, D, E, H, L] [[C]]};
        [in_] {[A] [[0xA5]]};
        [out] {[[C]] [A, B, C, D, E, H, L]};
        [out] {[[0xA5]] [A]};
        [im] {[0, 1, 2]};
        [rst] {[0, 8, 16, 24, 32, 40, 48, 56]};
        [jp] {[0x1234, [HL], [IX], [IY]]};
        [call] {[0x1234]};
        [jp_if call_if] {[NotZero, Zero, NoCarry, Carry, ParityOdd, ParityEven, Plus, Minus] [0x1234]};
        [ret_if] {[NotZero, Zero, NoCarry, Carry, ParityOdd, ParityEven, Plus, Minus]};
    }
    all.add("ex af,af'", |a| a.ex_af());
    all.add("jr $-126", |a| a.jr(0x4000 - 126));
    all.add("djnz $+129", |a| a.djnz(0x4000 + 129));
    all.add("jr nz,$", |a| a.jr_if(NotZero, 0x4000));
    all.add("jr z,$", |a| a.jr_if(Zero, 0x4000));
    all.add("jr nc,$", |a| a.jr_if(NoCarry, 0x4000));
    all.add("jr c,$", |a| a.jr_if(Carry, 0x4000));
    all
}

/// Each indexed operation with a copy to `register`, and the same without the copy.
fn copying_forms(a: &mut Asm, register: Reg8) {
    macro_rules! pairs {
        ($memory:expr; $($copying:ident $plain:ident $($bit:ident)?),+) => {$(
            a.$copying($($bit,)? $memory, register);
            a.$plain($($bit,)? $memory);
        )+};
    }
    for memory in [IX + 0, IY + 0] {
        pairs!([memory.clone()]; rlc_to rlc, rrc_to rrc, rl_to rl, rr_to rr);
        pairs!([memory.clone()]; sla_to sla, sra_to sra, sll_to sll, srl_to srl);
        for bit in 0..8 {
            pairs!([memory.clone()]; set_to set bit, res_to res bit);
        }
    }
}

fn instructions(build: impl Fn(&mut Asm) + 'static) -> Vec<Instruction> {
    let program = assemble(move |a| build(a.unchecked("lone instructions"))).unwrap();
    program.lines().iter().filter_map(|line| line.instruction()).collect()
}

/// The single-step cases, each with the instruction that it runs.
fn cases() -> Vec<(Instruction, Json)> {
    let file = |page| read_shared(&format!("z80-single-step/{page}.json"));
    let read = |page| serde_json::from_slice::<Vec<Json>>(&file(page)).unwrap();
    let decode = |case: Json| {
        let start = Addr(number(&case["initial"]["pc"]));
        (Instruction::read(start, |address| byte_at(&case["initial"], address)), case)
    };
    ["base", "cb", "ed", "dd", "fd", "ddcb", "fdcb"]
        .into_iter()
        .flat_map(read)
        .map(decode)
        .collect()
}

fn number(json: &Json) -> u16 {
    json.as_u64().unwrap() as u16
}

fn byte_at(state: &Json, address: Addr) -> u8 {
    let cell = state["ram"].as_array().unwrap().iter().find(|cell| number(&cell[0]) == address.0);
    cell.map_or(0, |cell| number(&cell[1]) as u8)
}

/// The registers and flags that differ after a case.
fn changed(case: &Json) -> Regs {
    let bytes = [("a", A::REGS), ("b", B::REGS), ("c", C::REGS), ("d", D::REGS), ("e", E::REGS)];
    let bytes = bytes.into_iter().chain([("h", H::REGS), ("l", L::REGS)]);
    let parts = [
        ("ix", 0xFF00, Regs::IXH),
        ("ix", 0x00FF, Regs::IXL),
        ("iy", 0xFF00, Regs::IYH),
        ("iy", 0x00FF, Regs::IYL),
        ("f", 0x01, Regs::CARRY),
        ("f", 0x04, Regs::PARITY),
        ("f", 0x12, Regs::HALF_CARRY),
        ("f", 0x40, Regs::ZERO),
        ("f", 0x80, Regs::SIGN),
    ];
    let differs = |name: &str, mask| {
        (number(&case["initial"][name]) ^ number(&case["final"][name])) & mask != 0
    };
    let all = bytes.map(|(name, one)| (name, 0xFF, one)).chain(parts);
    all.filter(|&(name, mask, _)| differs(name, mask)).fold(Regs::NONE, |all, (.., one)| all | one)
}

#[test]
#[ignore = "outside check: make conformance"]
fn every_form_encodes_as_pasmo_or_the_single_step_cases_have_it() {
    let Forms(forms) = forms_that_pasmo_has();
    let source: String = forms.iter().map(|(_, text)| format!(" {text}\n")).collect();
    let theirs = pasmo(&format!(" org 4000h\n{source}"));
    let mut rest = &theirs[..];
    let mut seen = HashSet::new();
    for (ours, text) in &forms {
        assert_eq!(rest.split_off(..ours.len()), Some(&ours[..]), "{text}");
        seen.insert(Instruction::read(Addr(0), |at| *ours.get(at.index()).unwrap_or(&0)).form());
    }

    let mut by_opcode = HashMap::<_, Vec<_>>::new();
    for (instruction, case) in cases() {
        by_opcode.entry(instruction.opcode()).or_default().push((instruction, case));
    }
    for register in [Reg8::A, Reg8::B, Reg8::C, Reg8::D, Reg8::E, Reg8::H, Reg8::L] {
        for [copying, plain] in instructions(move |a| copying_forms(a, register)).as_chunks().0 {
            assert_eq!(copying.opcode().code >> 3, plain.opcode().code >> 3, "{copying}");
            let index = if copying.opcode().prefix == Prefix::DdCb { "ix" } else { "iy" };
            for (instruction, case) in &by_opcode[&copying.opcode()] {
                let displacement = instruction.bytes()[2].cast_signed().into();
                let address = Addr(number(&case["final"][index]).wrapping_add_signed(displacement));
                let copy = number(&case["final"][register.to_string()]);
                assert_eq!(copy, u16::from(byte_at(&case["final"], address)), "{copying}");
            }
            seen.insert(copying.form());
        }
    }
    let (flags_in, zero_out) =
        (instructions(|a| a.in_(F, [C]))[0], instructions(|a| a.out_zero())[0]);
    for (_, case) in &by_opcode[&flags_in.opcode()] {
        assert!(case["ports"][0][2] == "r" && Regs::FLAGS.contains(changed(case)));
    }
    for (_, case) in &by_opcode[&zero_out.opcode()] {
        assert!(case["ports"][0][2] == "w" && case["ports"][0][1] == 0);
    }
    seen.extend([flags_in.form(), zero_out.form()]);

    assert_eq!(
        seen,
        Opcode::all().map(Opcode::form).collect(),
        "the forms above are all there are"
    );
}

#[test]
#[ignore = "outside check: make conformance"]
fn pasmo_assembles_the_exported_game_to_the_same_bytes() {
    assert!(pasmo(antidote::SOURCE) == antidote::BIN);
}

#[test]
#[ignore = "outside check: make conformance"]
fn the_decoder_has_every_published_time() {
    let table = String::from_utf8(read_shared("z80-timing.tsv")).unwrap();
    let decodable: HashSet<_> = Opcode::all().collect();
    let mut checked = HashSet::new();
    for row in table.lines().skip(1) {
        let [page, code, us, us_taken] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let code = u8::from_str_radix(code, 16).unwrap();
        let prefixes: &[_] = match page {
            "none" => &[Prefix::None],
            "CB" => &[Prefix::Cb],
            "ED" => &[Prefix::Ed],
            "DD" => &[Prefix::Dd, Prefix::Fd],
            _ => &[Prefix::DdCb, Prefix::FdCb],
        };
        for opcode in prefixes.iter().map(|&prefix| Opcode { prefix, code }) {
            // A row for a prefix holds only its fetches.
            let timing = opcode.timing();
            let ours = if decodable.contains(&opcode) {
                [timing.us, timing.us_taken]
            } else {
                [timing.fetches; 2]
            };
            assert_eq!(ours.map(|us| us.to_string()), [us, us_taken], "{opcode:?}");
            checked.insert(opcode);
        }
    }
    assert!(checked.is_superset(&decodable));
}

#[test]
#[ignore = "outside check: make conformance"]
fn the_decoder_knows_each_length_and_all_that_is_written() {
    for (instruction, case) in cases() {
        let form = instruction.form();
        assert_eq!(changed(&case) - form.effects().writes, Regs::NONE, "{instruction}");
        let end = Addr(number(&case["final"]["pc"]));
        match form.flow() {
            Flow::Next => assert_eq!(end, instruction.next(), "{instruction}"),
            Flow::Jump | Flow::Call if !form.is_conditional() => {
                assert_eq!(Some(end), instruction.target(), "{instruction}");
            }
            _ => {}
        }
    }
}
