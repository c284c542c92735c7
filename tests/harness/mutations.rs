//! Damaged scripts, commands and symbol files get a clean message or a result, never a panic.

use cpc464_harness::{Addr, Error, Monitor, Script, Symbols};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const SYMBOL_FILES: [&str; 4] = [
    "start\t\tEQU 04000H\ndraw\t\tEQU 04123H\n",
    "START #4000 B0 L\nWIDTH #50 B0 A\n0:4123 DRAW\n",
    "DEF s__CODE 0x4000\nDEF _main 0x4517\nLOAD obj/game.ihx\n",
    "ASxxxx Linker V03.00\n_CODE 00004000 0000176A = 5994. bytes\n  00004000  _main  main\n",
];

const COMMANDS: [&str; 12] = [
    "break draw+1 if register A == 1",
    "watch change FRAMES 2",
    "port out &7F00 &C000",
    "beam 100 20",
    "delete 1",
    "list draw 3",
    "memory &FFF8 16",
    "print BAT_X-1",
    "poke word &FFFF 1, 2",
    "set HL=draw PC=#4000",
    "back 2",
    "expect word -1 >= %101",
];

const SCRAPS: [&str; 24] = [
    "",
    " ",
    "\n",
    "\r",
    "\0",
    "\x1b",
    "\"",
    "“",
    "\\",
    "#",
    "&",
    "=",
    "+",
    "-",
    ",",
    ":",
    "::",
    ".",
    "é",
    "µ",
    "\u{feff}",
    "0",
    "65536",
    "99999999999999999999",
];

/// One of `samples`, with up to four short stretches replaced by awkward scraps.
fn damaged(samples: Vec<&'static str>) -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..4usize, select(&SCRAPS[..])), 1..=4);
    (select(samples), edits).prop_map(|(sample, edits)| {
        let mut text: Vec<char> = sample.chars().collect();
        for (at, length, scrap) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..(at + length).min(text.len()), scrap.chars());
        }
        text.into_iter().collect()
    })
}

fn is_clean(error: &Error) -> bool {
    !error.to_string().contains(|it: char| it.is_control() && it != '\n')
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(464),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scripts(text in damaged(crate::scripts::EVERY_STEP.lines().collect())) {
        if let Err(error) = Script::parse(&text) {
            prop_assert!(error.to_string().starts_with("script") && is_clean(&error), "{error}");
        }
    }

    #[test]
    fn symbol_files(text in damaged(SYMBOL_FILES.into())) {
        match Symbols::parse(&text) {
            Err(error) => prop_assert!(error.to_string().starts_with("symbols") && is_clean(&error), "{error}"),
            Ok(symbols) => for symbol in symbols.iter() {
                prop_assert!(!symbol.name.contains(char::is_control));
                let is_lost = matches!(symbols.get(&symbol.name), Err(Error::UnknownSymbol { .. }));
                prop_assert!(!is_lost, "{symbol:?}");
                symbols.name(symbol.address + 1).or(symbols.name(Addr(0xFFFF)));
            },
        }
    }

    #[test]
    fn commands(text in damaged(COMMANDS.into())) {
        match Monitor::new(crate::bat::rig()).execute(&text) {
            Err(error) => prop_assert!(is_clean(&error), "{error}"),
            Ok(answer) => prop_assert!(!answer.contains(['\x1b', '\0', '\r']), "{answer:?}"),
        }
    }
}
