//! Symbols from the text of a symbol file.

use cpc464_media::symbols::{self, Definition};

use super::{Extent, Symbol, Symbols};
use crate::{Error, Result, files};

pub(super) fn parse(text: &str, file: &str) -> Result<Symbols> {
    let definitions = symbols::read(text).map_err(|error| match &error {
        symbols::Error::Line { number, text } => {
            Error::invalid(&error).at(format!("{file}:{number}: {}", files::printable(text)))
        }
        _ => Error::invalid(&error).at(file),
    })?;
    let mut symbols = Symbols::default();
    symbols.extend(definitions.into_iter().map(symbol));
    Ok(symbols)
}

pub(super) fn symbol(
    Definition { name, address, size, is_constant, comment }: Definition,
) -> Symbol {
    let extent =
        if is_constant { Extent::Constant } else { size.map_or(Extent::Unknown, Extent::Bytes) };
    super::dsl::annotate(Symbol { extent, ..Symbol::label(name, address) }, &comment)
}

#[cfg(test)]
mod tests {
    use cpc464_spec::Addr;

    use super::*;

    #[test]
    fn an_address_is_named_after_a_label_and_never_a_constant() {
        let symbols = Symbols::parse("DEF s__CODE 0xABC0\nDEF _draw 0xABC0").unwrap();
        assert_eq!(symbols.name(Addr(0xABC1)).unwrap(), "_draw+1");
    }

    #[test]
    fn a_line_that_is_no_symbol_is_named() {
        let error = Symbols::parse("a EQU 1\n  ld a,(hl)\n").unwrap_err().to_string();
        assert!(error.starts_with("symbols:2: ld a,(hl)\n  this is not a symbol"), "{error}");
    }
}
