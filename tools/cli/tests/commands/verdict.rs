//! The exit status says whether the program works, and the message names the way out.

use cpc464_media::{File, Snapshot};
use cpc464_spec::Addr;

use crate::support::Folder;

const PLAIN: &str = "run a --headless --frames 500";

fn with_code(code: &[u8]) -> Folder {
    Folder::with("a", File::binary("A", Addr(0x8000), Addr(0x8000), code).write())
}

#[test]
fn a_reset_is_status_1_and_is_placed_by_its_symbol() {
    let folder = with_code(b"\x00\xC3\x00\x00"); // nop : jp 0
    folder.write("a.sym", "start EQU 08000H\noops EQU 08001H");
    let said = folder.run(&format!("{PLAIN} --symbols a.sym --screenshot a.png"), 1);
    assert!(
        said.contains("reset the machine after") && said.contains("&8001 oops -> &0000"),
        "{said}"
    );
    assert!(folder.path("a.png").exists());

    folder.write("steps", "wait for &8000\nwait 20 s\nwait for &8000");
    let said = folder.run("run a --script steps", 1);
    assert!(said.contains("steps:2") && said.contains("`allow reset`"), "{said}");
    folder.write("commands", "continue 20 s\n");
    let input = std::fs::File::open(folder.path("commands")).unwrap();
    let output = folder.command("debug a").stdin(input).output().unwrap();
    assert!(crate::support::printed(output, 0).contains("reset the machine"));
}

#[test]
fn an_error_is_status_1_even_if_every_step_passes() {
    let folder = Folder::with("a", "10 LOAD\"MISSING.BIN\"\n20 CALL &4000\n");
    folder.write("steps", "wait 500");
    for arguments in [PLAIN, "run a --script steps"] {
        assert!(folder.run(arguments, 1).contains("MISSING.BIN not found"));
    }
}

#[test]
fn a_program_that_simply_ends_is_no_fault() {
    assert!(with_code(b"\x18\xFE").run(PLAIN, 0).contains("a loop that nothing can end"));
    assert!(Folder::with("a", "10 END").run(PLAIN, 0).contains("ended at the prompt"));
    assert_eq!(Folder::new().run("run --headless --frames 500", 0), "");
}

#[test]
fn a_need_for_amstrads_roms_is_status_2_with_or_without_a_script() {
    // A call into the lower ROM, and one into the disc ROM.
    for code in [&b"\xCD\x06\xB9\xCD\x48\x00\x18\xFE"[..], b"\xDF\x03\x80\x34\xD2\x07"] {
        let folder = with_code(code);
        folder.write("steps", "wait for text \"title\"");
        let script = "run a --script steps";
        for arguments in
            [PLAIN, script, "bench a --frames 500"].iter().take(if code[0] == 0xCD { 3 } else { 1 })
        {
            let said = folder.run(arguments, 2);
            assert!(said.contains("needs Amstrad's ROMs") && said.contains("--firmware"), "{said}");
        }
    }
}

#[test]
fn the_expansion_is_fitted_on_demand_except_under_a_script_or_when_ram_is_given() {
    // ld bc,&7FC4 : out (c),c : ld (&4000),bc : ld c,&C0 : out (c),c : jr $
    let folder = with_code(b"\x01\xC4\x7F\xED\x49\xED\x43\x00\x40\x0E\xC0\xED\x49\x18\xFE");
    let ram = |options: &str, told: &str| {
        assert!(folder.run(&format!("{PLAIN} --save-sna a.sna {options}"), 0).contains(told));
        let ram = Snapshot::read(&folder.read("a.sna")).unwrap().ram;
        (ram.len() / 1024, ram[0x4000])
    };
    assert_eq!(ram("", "asked for 128K"), (128, 0));
    assert_eq!(ram("--ram 64", "--ram 128"), (64, 0xC4));
    folder.write("steps", "wait 500\nexpect &4000 == 0");
    assert!(folder.run("run a --script steps", 1).contains("--ram 128"));
    folder.run("run a --script steps --ram 128", 0);
}

#[test]
fn with_no_file_there_is_a_prompt_and_with_a_file_to_save_in_a_blank_disc() {
    let folder = Folder::with(
        "steps",
        "wait 50\ntype \"10 print 6*7\\nrun\\n\"\nwait 20\nexpect text \"42\"",
    );
    folder.run("run --script steps", 0);
    folder.write("steps", "wait 50\ntype \"10 end\\nsave\\\"mine\\n\"\nwait 250");
    folder.run("run --script steps --save-disc new.dsk", 0);
    assert!(folder.run("ls new.dsk", 0).contains("MINE.BAS"));
    assert_eq!(folder.run("extract new.dsk mine --text -o -", 0), "10 END\n");
}
