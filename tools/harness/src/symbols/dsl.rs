//! The symbols of programs in the assembler DSL: from a link, or from the files that it exports.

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
                .insert_source(line.address, &format!("{}:{}", line.site.file(), line.site.line()));
        }
        symbols
    }

    /// Antidote's symbols and source lines.
    #[cfg(feature = "antidote")]
    pub fn antidote() -> Self {
        use std::sync::LazyLock;

        use cpc464_images::antidote::{LISTING, SYMBOLS};
        static PARSED: LazyLock<Symbols> = LazyLock::new(|| {
            Symbols::parse(SYMBOLS).expect("the build wrote these symbols").with_listing(LISTING)
        });
        PARSED.clone()
    }

    /// Adds the source lines in the text of [`Program::listing`], unless it is of another build.
    pub(super) fn with_listing(mut self, listing: &str) -> Self {
        let (mut sources, mut label) = (Vec::new(), None);
        for (_, line) in files::numbered_lines(listing) {
            let Some((address, source)) = row(line) else {
                label = line.strip_suffix(':');
                continue;
            };
            if label
                .take()
                .and_then(|name| self.exactly(name))
                .is_some_and(|it| it.address != address)
            {
                return self;
            }
            sources.push((address, source));
        }
        sources.into_iter().for_each(|(address, source)| self.insert_source(address, source));
        self
    }
}

/// Adds to `symbol` what a comment of ours says about it: `37 bytes, game::sprite::draw`.
pub(super) fn annotate(mut symbol: Symbol, comment: &str) -> Symbol {
    for note in comment.splitn(2, ", ").map(str::trim) {
        if let Some(size) = note.strip_suffix(" bytes").and_then(|size| size.parse().ok()) {
            symbol.extent = Extent::Bytes(size);
        } else if note.contains("::") {
            symbol.path = Some(files::printable(note));
        }
    }
    symbol
}

/// `4000  3E01  2  ld a,1  ; src/main.rs:12`
fn row(line: &str) -> Option<(Addr, &str)> {
    let (address, rest) = line.split_once(' ')?;
    let source = rest.rsplit_once("; ")?.1;
    source.rsplit_once(".rs:")?.1.parse::<u32>().ok()?;
    Some((Addr(parse_number(&format!("&{address}")).ok()?), source))
}
