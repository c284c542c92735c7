//! Runs a folder of SingleStepTests/z80 cases: `make z80-tests DIR=folder`.

mod cases;

use std::process::ExitCode;

fn main() -> ExitCode {
    let folder = std::env::args_os().nth(1).ok_or("name a folder of *.json test cases".into());
    match folder.and_then(|folder| cases::run_folder(folder.as_ref())) {
        Ok(outcome) => {
            println!("{outcome}");
            ExitCode::from(u8::from(!outcome.failures.is_empty()))
        }
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}
