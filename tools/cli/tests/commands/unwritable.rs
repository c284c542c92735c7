//! Outputs that cannot be written, or must not be.

use crate::support::Folder;
use crate::support::programs::notepad_disc;

#[test]
fn an_output_that_cannot_be_made_stops_the_run_before_it_starts() {
    let options = ["screenshot", "gif", "wav", "save-sna", "save-disc", "save-tape"];
    let runs = options.map(|option| format!("run --headless --{option}"));
    for command in runs.iter().map(String::as_str).chain(["profile --png", "profile --folded"]) {
        let endless = format!("{command} none/out a.sna --frames 99999999999");
        assert!(Folder::with_beacon().run(&endless, 2).contains("cannot write none/out"));
    }
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::with_beacon();
    let snapshot = folder.read("a.sna");
    folder.write("steps", "wait 1");
    for (arguments, cause) in [
        ("run a.sna --script steps --wav ./a.sna", "also an input"),
        ("run a.sna --script steps --save-disc a.sna", "also an input"),
        ("run a.sna --script steps --screenshot steps", "also an input"),
        ("run a.sna --record a.sna", "also an input"),
        ("profile a.sna --folded a.sna", "also an input"),
        ("run a.sna --script steps --gif out --wav ./out", "two outputs"),
    ] {
        let said = folder.run(arguments, 2);
        assert!(said.contains(cause), "{arguments}: {said}");
    }
    assert!(folder.read("a.sna") == snapshot);

    folder.run("run a.sna --script steps --save-sna a.sna", 0);
    assert!(folder.read("a.sna") != snapshot);
}

#[test]
fn a_failed_script_does_not_hide_a_failed_output() {
    let folder = Folder::with("a.dsk", notepad_disc());
    folder.write("unmet", "poke &9000 0\nexpect &9000 == 1");
    let said = folder.run("run a.dsk --script unmet --save-tape new.cdt", 1);
    assert!(said.contains("cannot write new.cdt") && said.contains("unmet:2"), "{said}");
}

#[cfg(target_os = "linux")]
mod full {
    use std::fs::File;

    use super::*;
    use crate::support::printed;

    /// A device that takes no bytes.
    fn device() -> File {
        File::options().write(true).open("/dev/full").unwrap()
    }

    /// Runs `cpc464` where no file may grow, which fails a write just as a full disk does.
    fn run_with_no_room(folder: &Folder, arguments: &str) -> String {
        let mut shell = folder.isolate("sh");
        let limited = r#"trap '' XFSZ; ulimit -f 0; exec "$@""#;
        shell.args(["-c", limited, "sh", env!("CARGO_BIN_EXE_cpc464")]);
        printed(shell.args(arguments.split(' ')).output().unwrap(), 2)
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_whole_and_nothing_else() {
        let folder = crate::saving::folder("Note:hi+");
        folder.run("extract a.dsk disc --header -o a.bin", 0);
        let run = |option| format!("run a.dsk --headless --frames 10 --{option} antidote.dsk");
        let others = [
            "run a.bin --disc-rom none --script save --save-tape antidote.dsk",
            "profile a.dsk --skip 1 --frames 1 --png antidote.dsk",
            "profile a.dsk --skip 1 --frames 1 --folded antidote.dsk",
            "level --png antidote.dsk",
            "extract a.dsk disc -o antidote.dsk",
            "pack a.bin -o antidote.dsk",
            "export .",
        ];
        // All write to the name that `export` starts with.
        folder.write("antidote.dsk", "old");
        let runs = ["screenshot", "gif", "wav", "save-sna", "save-disc"].map(run);
        for arguments in runs.iter().map(String::as_str).chain(others) {
            let said = run_with_no_room(&folder, arguments);
            assert!(said.contains("antidote.dsk: File too large"), "{arguments}: {said}");
            assert_eq!(folder.read("antidote.dsk"), b"old");
            assert_eq!(folder.path("").read_dir().unwrap().count(), 4);
        }
    }

    #[test]
    fn a_run_that_a_recording_cuts_short_saves_no_disc() {
        let folder = Folder::with("a.dsk", notepad_disc());
        folder
            .run("run a.dsk --headless --frames 99999999999 --wav /dev/full --save-disc b.dsk", 2);
        assert!(!folder.path("b.dsk").exists());
    }

    #[test]
    fn a_result_that_cannot_be_printed_is_an_error() {
        let folder = Folder::with("a.bin", "no line end");
        folder.run("pack a.bin --load 0x4000 -o a.dsk", 0);
        for arguments in [
            "extract a.dsk a -o -",
            "ls a.dsk",
            "bench --frames 1",
            "profile --frames 1",
            "level",
            "completions bash",
        ] {
            let said = printed(folder.command(arguments).stdout(device()).output().unwrap(), 2);
            assert!(said.contains("cannot write to standard output"), "{arguments}: {said}");
        }
    }

    #[test]
    fn messages_that_cannot_be_printed_stop_nothing() {
        let folder = Folder::with_beacon();
        let mut command = folder.command("run a.sna --headless --frames 1 --save-sna b.sna");
        printed(command.stderr(device()).output().unwrap(), 0);
        assert!(folder.path("b.sna").exists());
    }

    #[test]
    fn a_disc_can_be_saved_to_a_pipe() {
        let folder = Folder::with("a.dsk", notepad_disc());
        let mut command = folder.command("run a.dsk --headless --frames 1 --save-disc /dev/stdout");
        assert!(command.output().unwrap().stdout == notepad_disc());
    }
}
