//! The assembler as a user meets it: bytes, times, layouts and messages.

mod contracts;
mod idioms;
mod linking;
mod operands;
mod output;
mod pictures;
mod structure;
mod timing;
mod tricks;

use cpc464_asm::Proof;
use cpc464_asm::prelude::*;

/// The build's messages, each after the Rust statement that it points at.
fn messages(result: Result<Program, BuildError>) -> String {
    let statement = |file: &str, line: u32| {
        let source =
            std::fs::read_to_string(format!("{}/../../{file}", env!("CARGO_MANIFEST_DIR")));
        source.unwrap().lines().nth(line as usize - 1).unwrap().trim().to_owned()
    };
    let mistakes = result.map(drop).expect_err("the build should fail").0;
    let described = mistakes.iter().map(|mistake| {
        let Some(site) = mistake.site else { return mistake.message.clone() };
        // A message may name a second line, whose number would change with every edit here.
        let message = match mistake.message.rsplit_once(" at ") {
            Some((text, place))
                if let Ok(line) = place.rsplit([' ', ':']).next().unwrap().parse() =>
            {
                format!("{text} at «{}»", statement(site.file(), line))
            }
            _ => mistake.message.clone(),
        };
        format!("«{}» {message}", statement(site.file(), site.line()))
    });
    described.collect::<Vec<_>>().join("\n")
}

fn mistakes(entry: impl Fn(&mut Asm) + 'static) -> String {
    messages(assemble(entry))
}

fn proof(entry: impl Fn(&mut Asm) + 'static) -> Proof {
    assemble(entry).unwrap().symbols().next().unwrap().proof().unwrap().clone()
}

/// The instructions of a program, joined by colons.
fn text(entry: impl Fn(&mut Asm) + 'static) -> String {
    let program = Linker::new().link_item(generated("f", entry)).unwrap();
    program.lines().iter().map(|line| &*line.text).collect::<Vec<_>>().join(" : ")
}

/// The [`text`] of a fragment that keeps no contract.
fn code(body: impl Fn(&mut Asm) + 'static) -> String {
    text(move |a| body(a.unchecked("only the text matters")))
}
