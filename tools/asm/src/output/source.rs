//! Plain source for other assemblers.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use cpc464_isa::{Form, Opcode, Operand, Reg8};

use super::listing::comment;
use super::{Line, Program, Symbol};

/// Words that pasmo reserves, besides the mnemonics.
const RESERVED: &str = "a af b bc c d de e h hl i ix ixh ixl iy iyh iyl l r sp nz z nc po pe p m \
    db defb defl defm defs defw defined ds dw else end endif endm endp eq equ exitm ge gt high if \
    incbin include irp le local low lt macro mod ne not nul org proc public rept shl shr";

impl Program {
    /// Source that pasmo assembles to exactly the [`image`](Self::image). Forms that pasmo lacks,
    /// and code that runs at another address than it loads, are `db` with their text as a comment.
    pub fn source(&self) -> String {
        let loaded = self.loaded(None);
        let in_place: HashSet<_> = loaded
            .iter()
            .filter(|(at, line)| *at == line.address)
            .map(|(_, line)| (line.region, line.address))
            .collect();
        let names = Names::new(&self.symbols);
        let mut text = String::new();
        let mut labels = BTreeMap::<_, Vec<&Symbol>>::new();
        for symbol in &self.symbols {
            if in_place.contains(&(symbol.region, symbol.address)) {
                labels.entry(symbol.address).or_default().push(symbol);
            } else {
                _ = writeln!(text, "{:<31} equ {}", names.safe(&symbol.name), symbol.address);
            }
        }
        let mut next = None;
        for (address, line) in loaded {
            if next != Some(address) {
                _ = writeln!(text, "\n        org {address}");
            }
            for symbol in labels.remove(&address).unwrap_or_default() {
                _ = writeln!(text, "{}{}:", comment(symbol), names.safe(&symbol.name));
            }
            let known = line.instruction().is_none_or(|instruction| pasmo_has(instruction.form()));
            _ = if known && address == line.address {
                writeln!(text, "        {}", names.statement(line))
            } else {
                writeln!(text, "        {:<24} ; {}", Line::as_data(&line.bytes), line.text)
            };
            next = Some(address + line.bytes.len() as u16);
        }
        text
    }
}

/// The symbols that an assembler would take for its own words.
struct Names<'a>(HashSet<&'a str>);

impl<'a> Names<'a> {
    fn new(symbols: &'a [Symbol]) -> Self {
        let mnemonics = Opcode::all().map(|opcode| opcode.form().mnemonic.to_string());
        let reserved: HashSet<_> = mnemonics.chain(RESERVED.split(' ').map(Into::into)).collect();
        let names = symbols.iter().map(|symbol| symbol.name.as_str());
        Self(names.filter(|name| reserved.contains(&name.to_lowercase())).collect())
    }

    fn safe(&self, name: &str) -> String {
        if self.0.contains(name) { format!("{name}_") } else { name.into() }
    }

    /// The line's text, with the symbol in its address operand made safe.
    fn statement(&self, line: &Line) -> String {
        let Some((verb, operands)) = line.text.split_once(' ') else { return line.text.clone() };
        let form = line.instruction().map(|instruction| instruction.form());
        let operand = |(index, text): (usize, &str)| {
            let is_value = form.is_none_or(|form| form.operands()[index].size() > 0);
            let name = text.trim_start_matches('(').split(['+', '-', ')']).next().unwrap_or(text);
            let is_index =
                form.is_some_and(|form| matches!(form.operands()[index], Operand::Indexed(_)));
            if is_value && !is_index {
                text.replacen(name, &self.safe(name), 1)
            } else {
                text.into()
            }
        };
        let operands: Vec<_> = operands.split(',').enumerate().map(operand).collect();
        format!("{verb} {}", operands.join(","))
    }
}

/// Pasmo lacks `in f,(c)`, `out (c),0` and the indexed bit operations that also load a register.
fn pasmo_has(form: Form) -> bool {
    let copies = Opcode::encode(form).is_some_and(|opcode| opcode.prefix.code_is_last())
        && matches!(form.operands(), [.., Operand::Reg8(_)]);
    !copies
        && !matches!(
            form.operands(),
            [Operand::Reg8(Reg8::F), _] | [Operand::PortC, Operand::Number(_)]
        )
}
