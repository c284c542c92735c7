//! The symbol files of other tools. Each line shows its own format, so none has to be named.
//!
//! | Tool | A line |
//! |---|---|
//! | Ours, pasmo, `rasm -sp`, sjasmplus | `draw EQU 04000H` |
//! | `rasm -s`, WinAPE | `DRAW #4000 B0 L` |
//! | `rasm -sz` | `0:4000 DRAW` |
//! | SDCC `.noi` | `DEF _draw 0x4000` |
//! | SDCC `.map` | `00004000  _draw  main` |

use cpc464_spec::{Addr, parse_number};

use super::{Extent, Symbol, Symbols};
use crate::{Error, Result, files};

const FORMS: &str = "`name EQU 04000H` (pasmo), `name #4000` (rasm) or `DEF name 0x4000` (SDCC)";

/// The longest name. Tools stay far below it.
const MAX_NAME: usize = 255;

pub(super) fn parse(text: &str, file: &str) -> Result<Symbols> {
    if files::numbered_lines(text).take(3).any(|(_, line)| line.starts_with("ASxxxx Assembler")) {
        let cause = "these are one module's addresses before linking: give the .noi or the .map";
        return Err(Error::invalid(cause).at(file));
    }
    let is_map = files::numbered_lines(text).take(20).any(|(_, line)| is_map_heading(line));
    let mut symbols = Symbols::default();
    for (number, line) in files::numbered_lines(text) {
        if is_map {
            symbols.extend(line.split('|').filter_map(map_entry));
        } else {
            let at =
                |error: Error| error.at(format!("{file}:{number}: {}", files::printable(line)));
            let comment = line.split_once(';').map_or("", |(_, comment)| comment);
            symbols
                .extend(definition(line).map_err(at)?.map(|it| super::dsl::annotate(it, comment)));
        }
    }
    if symbols.all.is_empty() {
        return Err(
            Error::invalid(format!("there are no symbols: lines should read {FORMS}")).at(file)
        );
    }
    Ok(symbols)
}

fn is_map_heading(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    line.starts_with("asxxxx linker") || line.starts_with("hexadecimal  [")
}

/// A linker map is mostly prose and tables of other things, so what is no symbol is passed over.
fn map_entry(cell: &str) -> Option<Symbol> {
    let mut words = cell.split_whitespace().skip_while(|word| word.ends_with(':'));
    let (value, name) = (words.next()?, words.next()?);
    (matches!(value.len(), 4 | 6 | 8) && is_name(name)).then_some(())?;
    symbol(name, hex(value)?, is_linkers_own(name))
}

/// The symbol that a line defines, if it defines one that fits in 16 bits.
fn definition(line: &str) -> Result<Option<Symbol>> {
    if line.starts_with('#') || line.starts_with("//") {
        return Ok(None);
    }
    let code = line.split(';').next().unwrap_or(line).replacen('=', " equ ", 1);
    let words: Vec<_> = code.split_whitespace().collect();
    let is = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
    let (name, value, constant) = match words[..] {
        [] => return Ok(None),
        [name, equ, value] if is(equ.trim_start_matches('.'), "equ") || is(equ, "defl") => {
            (name.trim_end_matches(':'), number(value), false)
        }
        [name, value, ref tags @ ..] if value.starts_with(['#', '&', '$']) && are_tags(tags) => {
            (name, number(value), tags.get(1).is_some_and(|kind| !is(kind, "l")))
        }
        [def, name, value] if is(def, "def") => (name, number(value), is_linkers_own(name)),
        [command, ..] if NOICE_COMMANDS.iter().any(|known| is(command, known)) => return Ok(None),
        [place, name] => (name, place.rsplit(':').next().and_then(hex), false),
        _ => ("", None, false),
    };
    match value {
        Some(value) if is_name(name) => Ok(symbol(name, value, constant)),
        _ => Err(Error::invalid(format!("this is not a symbol: lines should read {FORMS}"))),
    }
}

/// What else SDCC writes in a `.noi` file, most of it with `--debug`.
const NOICE_COMMANDS: [&str; 7] = ["load", "file", "line", "func", "sfunc", "endf", "defs"];

/// What rasm puts after an address: the bank, then the kind of symbol.
fn are_tags(words: &[&str]) -> bool {
    let is_bank = |word: &str| word.strip_prefix(['B', 'b']).and_then(hex).is_some();
    match words {
        [] => true,
        [bank] => is_bank(bank),
        [bank, kind] => is_bank(bank) && kind.len() == 1,
        _ => false,
    }
}

/// SDCC's starts and lengths of areas, and its marks for source lines.
fn is_linkers_own(name: &str) -> bool {
    ["l__", "s__", ".__"].iter().any(|prefix| name.starts_with(prefix)) || name.contains('$')
}

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|first: char| first.is_alphanumeric() || "_.@?".contains(first))
        && name.chars().all(|it| it.is_alphanumeric() || it.is_ascii_graphic())
}

fn symbol(name: &str, value: u64, constant: bool) -> Option<Symbol> {
    let extent = if constant { Extent::Constant } else { Extent::Unknown };
    Some(Symbol { extent, ..Symbol::label(name, Addr(value.try_into().ok()?)) })
}

fn number(text: &str) -> Option<u64> {
    text.strip_suffix(['H', 'h']).map_or_else(|| parse_number(text).ok(), hex)
}

fn hex(digits: &str) -> Option<u64> {
    parse_number(&format!("&{digits}")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tools_line_gives_the_same_symbol() {
        for text in [
            "draw\t\tEQU 0ABC0H",
            "draw: equ 0x0000ABC0 ; sjasmplus",
            "draw=$abc0",
            "DRAW #ABC0 B0 L",
            "DRAW #ABC0 B0",
            "DRAW #ABC0",
            "0:ABC0 DRAW",
            "DEF s__CODE 0xABC0\nDEF _draw 0xABC0\nLOAD obj/game.ihx",
            "\x0cASxxxx Linker V03.00\n_CODE 00004000 00001000 = 4096. bytes\n  0000ABC0  _draw  main",
            "\u{feff}; mine\r\n\r\nWIDE #FFFFFFFF B0 A\r\ndraw EQU 43968\r\n",
        ] {
            let symbols = Symbols::parse(text).unwrap();
            assert_eq!(symbols.get("draw").unwrap().address, Addr(0xABC0), "{text}");
            assert!(
                symbols.name(Addr(0xABC1)).unwrap().to_lowercase().ends_with("draw+1"),
                "{text}"
            );
        }
    }

    #[test]
    fn names_that_look_like_keywords_or_numbers_are_names() {
        let symbols = Symbols::parse("LOAD #10 B0 L\nFACE #20\ndef EQU 030H\nDEF #40 B0").unwrap();
        let address = |name| symbols.get(name).unwrap().address.0;
        assert_eq!(["LOAD", "FACE", "def", "DEF"].map(address), [0x10, 0x20, 0x30, 0x40]);
    }

    #[test]
    fn a_line_that_is_no_symbol_is_named() {
        let error = Symbols::parse("a EQU 1\n  ld a,(hl)\n").unwrap_err().to_string();
        assert!(error.starts_with("symbols:2: ld a,(hl)\n  this is not a symbol"), "{error}");
        let unlinked =
            Symbols::parse("ASxxxx Assembler V02.00\nHexadecimal [16-Bits]").unwrap_err();
        assert!(unlinked.to_string().contains("give the .noi"));
        assert!(Symbols::parse("; nothing").unwrap_err().to_string().contains("no symbols"));
    }
}
