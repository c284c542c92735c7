//! The symbols of programs in the assembler DSL: from a link, or from its exported listing.

use cpc464_asm::{Program, Region};
use cpc464_spec::{Addr, parse_number};

use super::{Extent, Symbol, Symbols};
use crate::files;

/// The symbols and source lines of all that runs in RAM.
impl From<&Program> for Symbols {
    fn from(program: &Program) -> Self {
        Self::of_regions(program, false)
    }
}

impl Symbols {
    /// The symbols and source lines of all that `program` has in ROM banks.
    pub fn in_banks_of(program: &Program) -> Self {
        Self::of_regions(program, true)
    }

    fn of_regions(program: &Program, banked: bool) -> Self {
        let wanted =
            |region: Region| program.region(region).is_some_and(|it| it.bank.is_some() == banked);
        let mut symbols = Self::default();
        symbols.extend(program.symbols().filter(|it| wanted(it.region)).map(|it| Symbol {
            name: it.name.clone(),
            path: Some(it.path.clone()),
            address: it.address,
            extent: if it.is_item() { Extent::Bytes(it.size) } else { Extent::Unknown },
        }));
        for line in program.lines().iter().filter(|line| line.is_code && wanted(line.region)) {
            symbols
                .insert_source(line.address, format!("{}:{}", line.site.file(), line.site.line()));
        }
        symbols
    }

    /// The routines, tables and source lines in the text of [`Program::listing`]. Any other text has
    /// none.
    pub(super) fn from_listing(text: &str) -> Self {
        let mut symbols = Self::default();
        let (mut item, mut named) = (None, Vec::new());
        for (_, line) in
            files::numbered_lines(text).filter(|(_, line)| *line == files::printable(line))
        {
            if let Some(found) = item_comment(line) {
                item = Some(found);
            } else if let Some((address, source)) = row(line) {
                symbols.extend(named.drain(..).map(|symbol| Symbol { address, ..symbol }));
                symbols.insert_source(address, source.into());
            } else if let Some(name) = line.strip_suffix(':').filter(|name| !name.contains(' ')) {
                // The other names are labels, which the symbol file has if they matter.
                named.extend(item.take().map(|(path, size): (&str, u16)| Symbol {
                    path: Some(path.into()),
                    extent: Extent::Bytes(size),
                    ..Symbol::label(name, Addr(0))
                }));
            }
        }
        symbols
    }
}

/// `; game::sprite::draw: 37 bytes, 195 µs`
fn item_comment(line: &str) -> Option<(&str, u16)> {
    let (path, costs) = line.strip_prefix("; ")?.rsplit_once(": ")?;
    Some((path, costs.split_once(" bytes")?.0.parse().ok()?))
}

/// `4000  3E01  2  ld a,1  ; src/main.rs:12`
fn row(line: &str) -> Option<(Addr, &str)> {
    let (address, rest) = line.split_once(' ')?;
    let source = rest.rsplit_once("; ")?.1;
    source.rsplit_once(".rs:")?.1.parse::<u32>().ok()?;
    Some((Addr(parse_number(&format!("&{address}")).ok()?), source))
}
