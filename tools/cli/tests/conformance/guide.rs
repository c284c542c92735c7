//! `docs/guide.md`, followed to the letter.
//!
//! A block whose title is a file's name is written there, and the `run` lines of a workflow are run.
//! A shell block is run, and must fail with status 1 if its title is `fails`. An `output` block must
//! be in what the shell block before it printed.

use std::path::Path;
use std::{env, fs};

use crate::support::{Folder, printed};

fn shell(folder: &Folder, commands: &str, status: i32) -> String {
    let built = Path::new(env!("CARGO_BIN_EXE_cpc464")).parent().unwrap();
    let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());
    printed(
        folder.isolate("sh").env("PATH", path).args(["-ec", commands]).output().unwrap(),
        status,
    )
}

#[test]
#[ignore = "outside check: make conformance"]
fn the_guide_takes_a_pasmo_program_to_a_passing_workflow() {
    let guide =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/guide.md")).unwrap();
    let (folder, mut last_printed, mut workflow_steps) = (Folder::new(), String::new(), 0);
    for block in guide.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        let (language, title) = heading.split_once(" title=").unwrap_or((heading, ""));
        match (language, title.trim_matches('"')) {
            ("sh", title) => last_printed = shell(&folder, body, (title == "fails").into()),
            (_, "output") => {
                assert!(last_printed.contains(body), "{body}\nis not in\n{last_printed}")
            }
            ("yaml", _) => {
                // A checkout has none of what was built.
                shell(&folder, "rm *.bin *.dsk *.sym", 0);
                for step in body.lines().filter_map(|line| line.trim().strip_prefix("- run: ")) {
                    shell(&folder, step, 0);
                    workflow_steps += 1;
                }
            }
            (_, name) => folder.write(name, body),
        }
    }
    assert_eq!(workflow_steps, 4);
}
