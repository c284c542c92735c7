//! Choosing what to start, and starting it.

use cpc464_harness::start::command_for;
use cpc464_harness::{Addr, Rig, free_config};
use cpc464_media::{Disc, File, Format};

/// A disc from words such as `GAME.BIN:code`. A `~` hides the file, and `boot` fills a boot sector.
fn disc(files: &str) -> Disc {
    let format = if files.contains("boot") { Format::System } else { Format::Data };
    let mut disc = Disc::formatted(format);
    let directory = if format == Format::System { 2 } else { 0 };
    for (slot, word) in files.split_whitespace().enumerate() {
        let Some((name, kind)) = word.trim_start_matches('~').split_once(':') else {
            disc.track_mut(0, 0).unwrap().sectors[0].data[0] = 0xC3;
            continue;
        };
        let file = match kind {
            "basic" => File::basic(name, [0, 0]),
            "code" => File::binary(name, Addr(0x4000), Addr(0x4000), [0xC9]),
            "data" => File::binary(name, Addr(0x4000), Addr(0), [0]),
            "listing" => File::ascii(name, "\r\n10 PRINT\r\n"),
            _ => File::ascii(name, "12,34\r\n"),
        };
        disc.add_file(&file).unwrap();
        let slots = &mut disc.track_mut(directory, 0).unwrap().sectors[0].data;
        slots[32 * slot + 10] |= if word.starts_with('~') { 0x80 } else { 0 };
    }
    disc
}

#[test]
fn the_start_file_is_the_one_that_a_user_would_try() {
    for (files, start) in [
        ("APB.BIN:code ~DISC.BIN:code", "DISC.BIN"),
        ("TITLE.SCR:data WUNDER.BAR:code", "WUNDER.BAR"),
        ("~AAAA.BIN:code MANSELL.BIN:code", "MANSELL.BIN"),
        ("~MENU.BAS:basic DEPART.BAS:basic", "DEPART.BAS"),
        ("A.BAS:basic MENU.BAS:basic", "MENU.BAS"),
        ("A.BAS:basic -DEMO.BIN:code", "-DEMO.BIN"),
        ("GAME.BIN:code GAME.BAS:basic GAME2.BAS:basic", "GAME.BAS"),
        ("UBI.BIN:code ~UBI.BAS:code", "UBI.BAS"),
        ("A1:listing ~R.BAS:basic", "R.BAS"),
        ("A1:text ROGUE.BAS:listing", "ROGUE.BAS"),
        ("CATCH.BAS:basic boot", "CATCH.BAS"),
    ] {
        assert_eq!(command_for(&disc(files)), Some(format!("RUN\"{start}")), "{files}");
    }
    for files in ["boot", "PIP.COM:text BANKMAN.BAS:basic boot", "PART.SDS:code boot"] {
        assert_eq!(command_for(&disc(files)).as_deref(), Some("|CPM"), "{files}");
    }
    assert_eq!(command_for(&disc("LEVELS.BIN:data")), None);
    assert_eq!(command_for(&Disc::default()), None);
}

#[test]
fn the_report_names_the_choice_and_its_rivals() {
    let medium = disc("A.BAS:basic B.BIN:code C.SCR:data").into();
    let start = |name| Rig::start(&free_config(), &medium, name).map(|(_, report)| report.summary);
    assert_eq!(start(None).unwrap(), "starting A.BAS from the disc (--start picks another: B.BIN)");
    assert_eq!(start(Some("b")).unwrap(), "starting B.BIN from the disc");
    assert_eq!(
        start(Some("D")).unwrap_err().to_string(),
        "there is no file named D; the files are A.BAS, B.BIN, C.SCR"
    );
}
