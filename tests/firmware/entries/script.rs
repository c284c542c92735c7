//! Builds the conformance program from a list of steps, runs it, and reads back what it recorded.

use std::fmt::Write;
use std::rc::Rc;

use cpc464_asm::External;
use cpc464_asm::prelude::*;
use cpc464_harness::{Result, Rig};

/// The program notes what it sees from here up. It lies in the central 32K itself, as event blocks
/// must, below the memory that steps may use.
const NOTES: u16 = 0x0100;
const PROGRAM: std::ops::RangeInclusive<u16> = 0x4000..=0x7FFF;
pub const SCRATCH: u16 = 0x8000;

/// The pairs that are set before a call and noted after it, and what they hold unless a step says.
const PAIRS: [(Reg16, u16); 6] = [
    (Reg16::Af, 0xA144),
    (Reg16::Bc, 0xB2C3),
    (Reg16::De, 0xD4E5),
    (Reg16::Hl, 0x9697),
    (Reg16::Ix, 0x9899),
    (Reg16::Iy, 0x9A9B),
];

/// Each register and flag that is recorded: its pair, and its bits there.
const PARTS: [(&str, Regs, usize, u16); 11] = [
    ("A", Regs::A, 0, 0xFF00),
    ("carry", Regs::CARRY, 0, 0x0001),
    ("zero", Regs::ZERO, 0, 0x0040),
    ("B", Regs::B, 1, 0xFF00),
    ("C", Regs::C, 1, 0x00FF),
    ("D", Regs::D, 2, 0xFF00),
    ("E", Regs::E, 2, 0x00FF),
    ("H", Regs::H, 3, 0xFF00),
    ("L", Regs::L, 3, 0x00FF),
    ("IX", Regs::IX, 4, 0xFFFF),
    ("IY", Regs::IY, 5, 0xFFFF),
];

ram! {
    static NEXT_NOTE: u16;
    /// The pairs, as the last call left them.
    pub static AFTER: [u16; PAIRS.len()];
}

type Code = Rc<dyn Fn(&mut Asm)>;
type Helper = Rc<dyn Fn(&mut Rig) -> Result<String>>;

#[derive(Clone)]
enum Step {
    Title(&'static str),
    Call(Box<Call>),
    Memory(&'static str, Expr, u16),
    Screen,
    Code(Code),
    /// What only the test bench can do or see, such as keys and the sound chip.
    Outside(Helper),
}

#[derive(Clone)]
pub struct Call {
    entry: External,
    pairs: [Expr; PAIRS.len()],
    /// The numbers given, for the record.
    inputs: String,
    shown: Regs,
    hidden: Regs,
}

impl Call {
    fn byte(&mut self, name: &str, pair: usize, mask: u16, value: u8) -> &mut Self {
        write!(self.inputs, " {name}={value:02X}").unwrap();
        let shifted = u16::from(value) << mask.trailing_zeros();
        self.pairs[pair] = self.pairs[pair].clone() & !mask | shifted;
        self
    }

    fn word(&mut self, name: &str, pair: usize, value: i32) -> &mut Self {
        write!(self.inputs, " {name}={:04X}", value as u16).unwrap();
        self.pairs[pair] = (value as u16).expr();
        self
    }

    pub fn a(&mut self, value: u8) -> &mut Self {
        self.byte("A", 0, 0xFF00, value)
    }

    pub fn b(&mut self, value: u8) -> &mut Self {
        self.byte("B", 1, 0xFF00, value)
    }

    pub fn c(&mut self, value: u8) -> &mut Self {
        self.byte("C", 1, 0x00FF, value)
    }

    pub fn bc(&mut self, value: impl Into<i32>) -> &mut Self {
        self.word("BC", 1, value.into())
    }

    pub fn de(&mut self, value: impl Into<i32>) -> &mut Self {
        self.word("DE", 2, value.into())
    }

    pub fn hl(&mut self, value: impl Into<i32>) -> &mut Self {
        self.word("HL", 3, value.into())
    }

    /// Points a pair at part of the program.
    pub fn pointing(&mut self, pair: impl Into<Reg16>, at: impl Value) -> &mut Self {
        let pair = pair.into();
        self.pairs[PAIRS.iter().position(|&(one, _)| one == pair).unwrap()] = at.expr();
        self
    }

    /// Records these results even if carry is clear.
    pub fn shows(&mut self, registers: impl Into<Regs>) -> &mut Self {
        self.shown |= registers.into();
        self
    }

    /// Leaves out results whose value is not documented, such as the firmware's own addresses.
    pub fn hides(&mut self, registers: impl Into<Regs>) -> &mut Self {
        self.hidden |= registers.into();
        self
    }

    /// The results, and any register that should have been kept and was not.
    fn describe(&self, before: &[u16], after: &[u16]) -> String {
        let contract = self.entry.interface.contract;
        let has_carry = after[0] & 1 == 1;
        let results = if has_carry { contract.results() } else { contract.returns };
        let results = (results | self.shown) - self.hidden;
        let name = self.entry.interface.path.rsplit("::").next().unwrap();
        let mut line = format!("{name}{} ->", self.inputs);
        for (name, registers, pair, mask) in PARTS {
            let value = (after[pair] & mask) >> mask.trailing_zeros();
            if results.contains(registers) {
                write!(line, " {name}={value:0width$X}", width = mask.count_ones() as usize / 4)
                    .unwrap();
            } else if !(contract.changes() | self.hidden).contains(registers)
                && (before[pair] ^ after[pair]) & mask != 0
            {
                write!(line, " {name} NOT KEPT").unwrap();
            }
        }
        line
    }
}

#[derive(Clone, Default)]
pub struct Script(Vec<Step>);

impl Script {
    pub fn title(&mut self, title: &'static str) {
        self.0.push(Step::Title(title));
    }

    pub fn call(&mut self, entry: External) -> &mut Call {
        let (pairs, inputs) = (PAIRS.map(|(_, value)| value.expr()), String::new());
        self.0.push(Step::Call(Box::new(Call {
            entry,
            pairs,
            inputs,
            shown: Regs::NONE,
            hidden: Regs::NONE,
        })));
        let Some(Step::Call(call)) = self.0.last_mut() else { unreachable!() };
        call
    }

    pub fn memory(&mut self, name: &'static str, at: impl Value, length: u16) {
        self.0.push(Step::Memory(name, at.expr(), length));
    }

    /// Copies to [`SCRATCH`] the bytes that the last call left HL pointing to.
    pub fn copy_from_hl(&mut self, length: u16) {
        self.code(move |a| {
            a.ld(HL, [AFTER.element(3)]);
            a.ld(DE, SCRATCH);
            a.ld(BC, length);
            a.ldir();
        });
    }

    /// Records a checksum of the screen's memory.
    pub fn screen(&mut self) {
        self.0.push(Step::Screen);
    }

    pub fn code(&mut self, code: impl Fn(&mut Asm) + 'static) {
        self.0.push(Step::Code(Rc::new(code)));
    }

    /// Lets this many interrupts pass.
    pub fn wait(&mut self, interrupts: u16) {
        self.code(move |a| a.times(B, interrupts, |a| a.halt()));
    }

    pub fn outside(&mut self, helper: impl Fn(&mut Rig) -> Result<String> + 'static) {
        self.0.push(Step::Outside(Rc::new(helper)));
    }

    pub fn entries(&self) -> impl Iterator<Item = Addr> {
        self.0.iter().filter_map(|step| match step {
            Step::Call(call) => Some(call.entry.address),
            _ => None,
        })
    }

    pub fn link(&self) -> Result<Program> {
        let script = self.clone();
        let main = generated("conformance", move |a| {
            a.never_returns().unchecked("it tests the contracts that would be relied on");
            a.ld(HL, NOTES);
            a.ld([NEXT_NOTE], HL);
            script.0.iter().for_each(|step| emit(a, step));
            a.call(pause);
        });
        Ok(Linker::new().region(Region::CODE, PROGRAM).link_item(main)?)
    }

    /// Runs the program, which `rig` is about to start, and gives the record.
    pub fn record(&self, rig: &mut Rig) -> Result<String> {
        let mut seen_outside = Vec::new();
        rig.set_limit(Micros::seconds(200));
        for step in &self.0 {
            if let Step::Outside(helper) = step {
                rig.run_to(pause)?;
                rig.run_until_byte(IS_PAUSED, 1)?;
                seen_outside.push(helper(rig)?);
                rig.write_byte(IS_PAUSED, 0)?;
                rig.run_to(unpaused)?;
            }
        }
        rig.run_to(pause)?;
        let (mut record, mut next, mut outside) =
            (String::new(), Addr(NOTES), seen_outside.into_iter());
        let mut note = |length: u16| {
            next = next + length;
            rig.read(next - length, length.into())
        };
        for step in &self.0 {
            let line = match step {
                Step::Title(title) => format!("== {title}"),
                Step::Call(call) => {
                    let bytes = note(2 * AFTER.size())?;
                    let words: Vec<_> =
                        bytes.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).collect();
                    call.describe(&words[..PAIRS.len()], &words[PAIRS.len()..])
                }
                Step::Memory(name, _, length) => format!("{name}: {:02X?}", note(*length)?),
                Step::Screen => format!("screen: {:02X?}", note(4)?),
                Step::Code(_) => String::new(),
                Step::Outside(_) => outside.next().unwrap(),
            };
            if !line.is_empty() {
                writeln!(record, "{line}").unwrap();
            }
        }
        Ok(record)
    }
}

fn emit(a: &mut Asm, step: &Step) {
    match step {
        Step::Title(_) => {}
        Step::Call(call) => {
            a.call(probe);
            a.words(&call.pairs);
            a.dw(call.entry.address);
        }
        Step::Memory(_, at, length) => {
            a.ld(HL, at);
            a.ld(BC, *length);
            a.call(note);
        }
        Step::Screen => a.call(note_screen),
        Step::Code(code) => code(a),
        Step::Outside(_) => a.call(pause),
    }
}

/// Notes the BC bytes at HL.
pub fn note(a: &mut Asm) {
    a.takes(BC | HL).returns(HL).clobbers(BC | DE);
    a.ld(DE, [NEXT_NOTE]);
    a.ldir();
    a.ld([NEXT_NOTE], DE);
    a.ret();
}

/// Notes the pairs that follow the call, calls the entry after them with those, and notes them
/// again.
fn probe(a: &mut Asm) {
    cpc464_asm::patch! { static ENTRY: u16; }
    a.unchecked("takes its arguments from after the call");
    a.pop(HL);
    a.push(HL);
    a.ld(BC, AFTER.size());
    a.call(note);
    a.ld(DE, ENTRY);
    a.ldi();
    a.ldi();
    a.ex([SP], HL);
    for _ in PAIRS {
        a.ld(E, [HL]);
        a.inc(HL);
        a.ld(D, [HL]);
        a.inc(HL);
        a.push(DE);
    }
    for (pair, _) in PAIRS.into_iter().rev() {
        a.pop(pair);
    }
    a.call(ENTRY.operand(0));
    for (pair, _) in PAIRS.into_iter().rev() {
        a.push(pair);
    }
    for index in 0..PAIRS.len() {
        a.pop(HL);
        a.ld([AFTER.element(index)], HL);
    }
    a.ld(HL, AFTER);
    a.ld(BC, AFTER.size());
    a.jp(note);
}

/// Fletcher's checksum: a sum of the bytes, and a sum of those sums.
fn note_screen(a: &mut Asm) {
    a.unchecked("needs no contract");
    a.ld(BC, 0xC000);
    a.ld(DE, 0);
    a.ld(HL, 0);
    a.repeat_until(Zero, |a| {
        a.repeat_until(Zero, |a| {
            a.ld(A, [BC]);
            a.add(A, E);
            a.ld(E, A);
            a.when(Carry, |a| a.inc(D));
            a.add(HL, DE);
            a.inc(C);
        });
        a.inc(B);
    });
    a.ld([AFTER], DE);
    a.ld([AFTER + 2], HL);
    a.ld(HL, AFTER);
    a.ld(BC, 4);
    a.jp(note);
}

ram! {
    static IS_PAUSED: bool;
}

fn pause(a: &mut Asm) {
    a.clobbers(A | HL);
    a.ld(HL, IS_PAUSED);
    a.ld([HL], true);
    a.repeat_while(NotZero, |a| {
        a.ld(A, [HL]);
        a.or(A);
    });
    a.fall_into(unpaused);
}

fn unpaused(a: &mut Asm) {
    a.ret();
}

/// A table of these bytes.
pub fn data(bytes: impl AsRef<[u8]>) -> Item {
    let bytes = bytes.as_ref().to_vec();
    generated(format!("data_{bytes:02X?}"), move |a| a.bytes(&bytes))
}
