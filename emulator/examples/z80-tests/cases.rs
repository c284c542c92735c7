//! Runs cases in the format of SingleStepTests/z80 on the emulator's CPU.

use std::error::Error;
use std::path::Path;
use std::{fmt, fs};

use cpc464::Registers;
use cpc464::z80::{BareZ80, PortAccess};
use cpc464_isa::{Mnemonic, Opcode, Operand};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    name: String,
    initial: State,
    r#final: State,
    #[serde(default)]
    ports: Vec<(u16, u8, char)>,
}

#[derive(Deserialize)]
struct State {
    a: u8,
    f: u8,
    b: u8,
    c: u8,
    d: u8,
    e: u8,
    h: u8,
    l: u8,
    af_: u16,
    bc_: u16,
    de_: u16,
    hl_: u16,
    ix: u16,
    iy: u16,
    sp: u16,
    pc: u16,
    i: u8,
    r: u8,
    im: u8,
    iff1: u8,
    iff2: u8,
    /// Whether the last instruction was EI.
    ei: u8,
    ram: Vec<(u16, u8)>,
}

impl State {
    fn registers(&self) -> Registers {
        Registers {
            af: u16::from_be_bytes([self.a, self.f]),
            bc: u16::from_be_bytes([self.b, self.c]),
            de: u16::from_be_bytes([self.d, self.e]),
            hl: u16::from_be_bytes([self.h, self.l]),
            af_alt: self.af_,
            bc_alt: self.bc_,
            de_alt: self.de_,
            hl_alt: self.hl_,
            ix: self.ix,
            iy: self.iy,
            sp: self.sp,
            pc: self.pc,
            i: self.i,
            r: self.r,
            im: self.im,
            iff1: self.iff1 != 0,
            iff2: self.iff2 != 0,
        }
    }
}

/// How a folder of cases went.
#[derive(Default)]
pub struct Outcome {
    /// How many cases matched.
    pub passed: usize,
    /// What was wrong with each of the others.
    pub failures: Vec<String>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 20;
        self.failures.iter().take(SHOWN).try_for_each(|failure| writeln!(f, "{failure}"))?;
        write!(f, "{} passed, {} failed", self.passed, self.failures.len())
    }
}

/// Runs every `*.json` in `folder`.
pub fn run_folder(folder: &Path) -> Result<Outcome, String> {
    let blame = |path: &Path, error: &dyn Error| format!("{}: {error}", path.display());
    let mut files = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>())
        .map_err(|error| blame(folder, &error))?;
    files.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json")));
    files.sort();

    let mut outcome = Outcome::default();
    for path in &files {
        let text = fs::read(path).map_err(|error| blame(path, &error))?;
        let cases: Vec<Case> =
            serde_json::from_slice(&text).map_err(|error| blame(path, &error))?;
        for case in cases {
            match run(&case) {
                Ok(()) => outcome.passed += 1,
                Err(fault) => {
                    outcome.failures.push(format!("{}: {fault}", case.name.escape_debug()))
                }
            }
        }
    }
    if outcome.passed + outcome.failures.len() == 0 {
        return Err(format!("{}: no test cases in any *.json here", folder.display()));
    }
    Ok(outcome)
}

fn run(case: &Case) -> Result<(), String> {
    let mut z80 = BareZ80::default();
    z80.set_registers(case.initial.registers());
    z80.set_input(case.ports.first().map_or(0xFF, |access| access.1));
    store(z80.memory_mut(), &case.initial.ram);
    let mut memory = z80.memory_mut().to_vec();
    let code = [0, 1, 2, 3].map(|n| memory[usize::from(case.initial.pc.wrapping_add(n))]);
    z80.step();

    let (mut actual, expected) = (z80.registers(), case.r#final.registers());
    let excused = excused_flags(Opcode::decode(code));
    actual.af = actual.af & !excused | expected.af & excused;
    if actual != expected {
        return Err(format!("expected {expected:X?}, got {actual:X?}"));
    }
    store(&mut memory, &case.r#final.ram);
    if z80.memory_mut() != memory {
        let wrong = memory.iter().zip(z80.memory_mut()).take_while(|(a, b)| a == b).count();
        return Err(format!("expected &{:02X} at &{wrong:04X}", memory[wrong]));
    }
    let access = |&(port, value, way): &(_, _, char)| PortAccess { port, value, write: way == 'w' };
    let (actual, expected) = (z80.take_port_log(), Vec::from_iter(case.ports.iter().map(access)));
    if actual != expected {
        return Err(format!("expected {expected:X?}, got {actual:X?}"));
    }
    let accepts = case.r#final.iff1 != 0 && case.r#final.ei == 0;
    if z80.interrupt().is_some() != accepts {
        return Err(format!("an interrupt should be {}", if accepts { "taken" } else { "held" }));
    }
    Ok(())
}

fn store(memory: &mut [u8], bytes: &[(u16, u8)]) {
    bytes.iter().for_each(|&(address, value)| memory[usize::from(address)] = value);
}

/// Flags 3 and 5, where they come from internal registers that iz80 does not have.
fn excused_flags(opcode: Opcode) -> u16 {
    let form = opcode.form();
    match (form.mnemonic, form.operands()) {
        (Mnemonic::Scf | Mnemonic::Ccf, _) | (Mnemonic::Bit, [_, Operand::At(_)]) => 0x28,
        _ => 0,
    }
}
