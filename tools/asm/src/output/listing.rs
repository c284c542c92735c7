//! The listing: every line with its address, bytes, time and Rust source.

use std::fmt::Write;

use super::{Line, Program, Symbol};

/// How many of a line's bytes are shown; a row of data has them all in its text.
const SHOWN: usize = 4;

impl Program {
    /// Each instruction as `address bytes µs text ; file:line`, under its routine's name, contract
    /// and costs. Two times are those of a condition that fails and of one that holds.
    pub fn listing(&self) -> String {
        let mut text = String::new();
        for used in self.regions() {
            let in_region = |symbol: &&Symbol| symbol.region == used.region;
            let mut symbols = self.symbols.iter().filter(in_region).peekable();
            for line in self.lines().iter().filter(|line| line.region == used.region) {
                while let Some(symbol) = symbols.next_if(|symbol| symbol.address <= line.address) {
                    if symbol.address == line.address {
                        text += &heading(symbol);
                    }
                }
                text += &row(line);
            }
        }
        text.trim_start().into()
    }
}

/// What is known of an item, as comment lines; nothing for a place within one.
pub(super) fn comment(symbol: &Symbol) -> String {
    if !symbol.is_item() {
        return String::new();
    }
    let mut text = format!("\n; {}: {}\n", one_line(&symbol.path), symbol.costs());
    if let Some(proof) = symbol.proof() {
        _ = writeln!(text, "; {}", proof.contract);
        text.extend(proof.unchecked.map(|reason| format!("; unchecked: {}\n", one_line(reason))));
    }
    text
}

/// `text` as a comment can hold it. The name of a generated item may be any text.
pub(super) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn heading(symbol: &Symbol) -> String {
    format!("{}{}:\n", comment(symbol), symbol.name)
}

fn row(line: &Line) -> String {
    let bytes: String = line.bytes.iter().take(SHOWN).map(|byte| format!("{byte:02X}")).collect();
    let time = match line.instruction().map(|instruction| instruction.opcode().timing()) {
        Some(timing) if timing.us != timing.us_taken => {
            format!("{}/{}", timing.us, timing.us_taken)
        }
        Some(timing) => timing.us.to_string(),
        None => String::new(),
    };
    let Line { address, text, site, .. } = line;
    format!(
        "{:04X}  {bytes:<8}  {time:>3}  {text:<32} ; {}:{}\n",
        address.0,
        site.file(),
        site.line()
    )
}
