//! Names for addresses, from the assembler DSL or from another tool's symbol file.

mod dsl;
mod formats;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use cpc464_media::Snapshot;
use cpc464_spec::Addr;

use crate::{Error, Result, files};

/// How far past a label of unknown size an address is still named after it.
const REACH: u16 = 0x400;

/// How many meanings of an ambiguous name a message lists.
const MOST_CANDIDATES: usize = 8;

/// A name for an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// As its source spells it.
    pub name: String,
    /// Its whole Rust path, if it comes from the assembler DSL. That finds it too.
    pub path: Option<String>,
    /// Where it is.
    pub address: Addr,
    /// How much it names.
    pub extent: Extent,
}

impl Symbol {
    /// A name for an address, and no more.
    pub fn label(name: impl Into<String>, address: Addr) -> Self {
        Self { name: name.into(), path: None, address, extent: Extent::Unknown }
    }

    fn spellings(&self) -> impl Iterator<Item = &str> {
        [self.name.as_str()].into_iter().chain(self.path.as_deref())
    }
}

/// How much a [`Symbol`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// A routine or variable of so many bytes.
    Bytes(u16),
    /// A label, whose file gives no size.
    Unknown,
    /// Nothing: it is a constant, so no address is shown under its name.
    Constant,
}

/// A program's symbols, and the source line of each instruction where that is known.
///
/// A name is found as written, else without its module path (`X` for `hero::X`) or SDCC's
/// underscore (`main` for `_main`), else in any letter case.
///
/// ```
/// # use cpc464_harness::{Addr, Symbols};
/// let symbols = Symbols::parse("DEF _main 0x4517\nDEF _lives 0x6000")?;
/// assert_eq!(symbols.get("main")?.address, Addr(0x4517));
/// assert_eq!(symbols.name(Addr(0x451A)).as_deref(), Some("_main+3"));
/// # cpc464_harness::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    all: Vec<Symbol>,
    /// Indices into `all`, by [`key`].
    by_key: HashMap<String, Vec<usize>>,
    /// The symbol that each address is shown as.
    by_address: BTreeMap<Addr, usize>,
    /// The sized symbols that are not within others.
    holders: BTreeMap<Addr, usize>,
    sources: BTreeMap<Addr, Arc<str>>,
}

/// What every spelling of a name has in common.
fn key(name: &str) -> String {
    name.rsplit([':', '.']).next().unwrap_or(name).trim_start_matches('_').to_lowercase()
}

impl Symbols {
    /// Reads a symbol file: ours, rasm's, pasmo's, WinAPE's, or SDCC's `.noi` or `.map`.
    ///
    /// If our listing of the same program lies beside it as `.lst`, that gives each instruction's
    /// Rust `file:line`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let symbols = formats::parse(&files::read_text(path)?, &path.to_string_lossy())?;
        Ok(symbols.with_listing(&files::read_text(&path.with_extension("lst")).unwrap_or_default()))
    }

    /// Reads the text of a symbol file.
    pub fn parse(text: &str) -> Result<Self> {
        formats::parse(text, "symbols")
    }

    /// The symbols that an assembler has put in a snapshot.
    pub(crate) fn of_snapshot(snapshot: &Snapshot) -> Self {
        let mut symbols = Self::default();
        symbols.extend(snapshot.symbols.iter().cloned().map(formats::symbol));
        symbols
    }

    /// Adds a symbol.
    pub fn insert(&mut self, symbol: Symbol) {
        let index = self.all.len();
        if symbol.extent != Extent::Constant {
            self.by_address.entry(symbol.address).or_insert(index);
        }
        // What lies within another, as a self-modified operand does, holds nothing.
        if matches!(symbol.extent, Extent::Bytes(1..)) && self.holding(symbol.address).is_none() {
            self.holders.insert(symbol.address, index);
            self.by_address.insert(symbol.address, index);
        }
        for spelling in symbol.spellings() {
            let alike = self.by_key.entry(key(spelling)).or_default();
            if alike.last() != Some(&index) {
                alike.push(index);
            }
        }
        self.all.push(symbol);
    }

    /// Records that the instruction at `address` came from `source`, a `file:line`.
    pub fn insert_source(&mut self, address: Addr, source: &str) {
        self.sources.insert(address, files::printable(source).into());
    }

    /// Adds all of `other`.
    pub fn merge(&mut self, other: Self) {
        if self.all.is_empty() && self.sources.is_empty() {
            *self = other;
            return;
        }
        self.extend(other.all);
        self.sources.extend(other.sources);
    }

    /// Every symbol, in the order added.
    pub fn iter(&self) -> impl Iterator<Item = &Symbol> {
        self.all.iter()
    }

    /// The symbol that `name` means.
    pub fn get(&self, name: &str) -> Result<&Symbol> {
        self.find(name)?.ok_or_else(|| self.unknown(name))
    }

    /// The symbol that `name` means, if any does. It fails only if several do.
    pub(crate) fn find(&self, name: &str) -> Result<Option<&Symbol>> {
        let alike = self.by_key.get(&key(name)).map_or(&[][..], Vec::as_slice);
        let ends_with = |full: &str, tail: &str| {
            full.strip_suffix(tail).is_some_and(|head| head == "_" || head.ends_with([':', '.']))
        };
        let dotted = |name: &str| name.replace("::", ".").to_lowercase();
        let spellings: [&dyn Fn(&str) -> bool; 4] = [
            &|full| full == name,
            &|full| ends_with(full, name),
            &|full| dotted(full) == dotted(name),
            &|full| ends_with(&dotted(full), &dotted(name)),
        ];
        for spelled in spellings {
            let found = alike.iter().map(|&index| &self.all[index]);
            let found = found.filter(|symbol| symbol.spellings().any(spelled));
            let Some(first) = found.clone().next() else { continue };
            if found.clone().all(|symbol| symbol.address == first.address) {
                return Ok(Some(first));
            }
            let candidates = found
                .take(MOST_CANDIDATES)
                .map(|it| format!("{} at {}", it.name, it.address))
                .collect();
            return Err(Error::AmbiguousSymbol { name: name.into(), candidates });
        }
        // A symbol file has `hero_X` for `hero::X`.
        if name.contains("::") { self.find(&name.replace("::", "_")) } else { Ok(None) }
    }

    /// The error for a name that means nothing here.
    pub(crate) fn unknown(&self, name: &str) -> Error {
        Error::UnknownSymbol { name: files::printable(name), advice: self.advice(name) }
    }

    fn exactly(&self, name: &str) -> Option<&Symbol> {
        self.by_key
            .get(&key(name))?
            .iter()
            .map(|&index| &self.all[index])
            .find(|it| it.name == name)
    }

    fn advice(&self, name: &str) -> String {
        if self.all.is_empty() {
            return ", and no symbol file is loaded".into();
        }
        let wanted = key(&files::printable(name));
        self.all
            .iter()
            .map(|symbol| (strsim::damerau_levenshtein(&key(&symbol.name), &wanted), &symbol.name))
            .min()
            .filter(|&(distance, _)| distance <= wanted.len() / 3)
            .map_or_else(String::new, |(_, nearest)| format!(": the nearest is {nearest}"))
    }

    /// The sized routine or variable that holds `address`.
    pub fn holding(&self, address: Addr) -> Option<&Symbol> {
        let symbol = self.below(&self.holders, address)?;
        matches!(symbol.extent, Extent::Bytes(size) if address.0 - symbol.address.0 < size)
            .then_some(symbol)
    }

    /// The symbol that `address` is shown under: the one that holds it, or a label just below.
    pub fn nearest(&self, address: Addr) -> Option<&Symbol> {
        let below = self.below(&self.by_address, address)?;
        let offset = address.0 - below.address.0;
        match below.extent {
            _ if offset == 0 => Some(below),
            Extent::Unknown if offset < REACH => self.holding(address).or(Some(below)),
            _ => self.holding(address),
        }
    }

    fn below(&self, among: &BTreeMap<Addr, usize>, address: Addr) -> Option<&Symbol> {
        among.range(..=address).next_back().map(|(_, &index)| &self.all[index])
    }

    /// `address` as a symbol, with an offset if it needs one: `draw+12`.
    pub fn name(&self, address: Addr) -> Option<String> {
        self.nearest(address).map(|symbol| match address.0 - symbol.address.0 {
            0 => symbol.name.clone(),
            offset => format!("{}+{offset}", symbol.name),
        })
    }

    /// The `file:line` of the instruction at `address`.
    pub fn source(&self, address: Addr) -> Option<&str> {
        self.sources.get(&address).map(|source| &**source)
    }
}

impl Extend<Symbol> for Symbols {
    fn extend<I: IntoIterator<Item = Symbol>>(&mut self, symbols: I) {
        symbols.into_iter().for_each(|symbol| self.insert(symbol));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(symbols: &[(&str, u16, Extent)]) -> Symbols {
        let mut table = Symbols::default();
        table.extend(symbols.iter().map(|&(name, address, extent)| Symbol {
            extent,
            ..Symbol::label(name, Addr(address))
        }));
        table
    }

    #[test]
    fn the_closest_spelling_wins_and_a_tie_is_an_error() {
        let names = ["hero::X", "bat::X", "hero::cell", "hero::CELL", "_main", "DRAW"];
        let symbols: Vec<_> =
            (0..).zip(names).map(|(n, name)| (name, n, Extent::Unknown)).collect();
        let symbols = table(&symbols);
        let find = |name| symbols.get(name).map(|it| it.address.0).map_err(|it| it.to_string());
        assert_eq!(
            ["HERO::x", "hero.X", "cell", "CELL", "MAIN", "draw"].map(find),
            [0, 0, 2, 3, 4, 5].map(Ok)
        );
        assert_eq!(find("X").unwrap_err(), r#""X" could mean hero::X at &0000 or bat::X at &0001"#);
        assert_eq!(find("drwa").unwrap_err(), r#"no symbol is named "drwa": the nearest is DRAW"#);
        assert!(find("ero::X").is_err());
    }

    #[test]
    fn addresses_are_named_only_within_a_symbols_extent() {
        let symbols = table(&[
            ("WIDTH", 0x4001, Extent::Constant),
            ("start", 0x4000, Extent::Unknown),
            ("blit", 0x4000, Extent::Bytes(4)),
            ("label", 0x5000, Extent::Unknown),
        ]);
        let names = [0x4001, 0x4004, 0x5010, 0x6000].map(|address| symbols.name(Addr(address)));
        assert_eq!(names, [Some("blit+1".into()), None, Some("label+16".into()), None]);
    }
}
