//! Choosing what to start, and starting it.

use cpc464::disc::Drive;
use cpc464::{Config, Cpc};
use cpc464_harness::start::command_for;
use cpc464_harness::{Addr, Micros, Result, Rig, free_config};
use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Medium, Snapshot, Tape};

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

/// Where a [`marker`] leaves its number.
const MARK: u16 = 0x0800;

/// `ld a,number : ld (MARK),a : jr $`
fn marker(name: &str, load: u16, number: u8) -> File {
    File::binary(name, Addr(load), Addr(load), [0x3E, number, 0x32, 0x00, 0x08, 0x18, 0xFE])
}

/// The number of the marker that gets started.
fn started(config: &Config, medium: &Medium, name: Option<&str>) -> Result<u8> {
    let (mut rig, report) = Rig::start(config, medium, name)?;
    assert_eq!(report.warnings, [""; 0]);
    rig.within(Micros::seconds(40)).run_until("a mark", |rig| Ok(rig.byte(MARK)? != 0))?;
    rig.byte(MARK)
}

#[test]
fn the_chosen_file_starts_from_disc_and_tape() -> Result {
    let (mut disc, mut tape) = (Disc::formatted(Format::Data), Tape::default());
    for file in [marker("-FIRST", 0x4000, 1), marker("IT'S+2.BAR", 0x4000, 2)] {
        disc.add_file(&file)?;
        tape.add_file(&file, Baud::FAST)?;
    }
    for medium in [disc.into(), tape.into()] {
        assert_eq!(started(&free_config(), &medium, None)?, 1);
        assert_eq!(started(&free_config(), &medium, Some("it's+2"))?, 2);
    }
    Ok(())
}

#[test]
fn a_lone_binary_starts_wherever_it_loads_and_with_no_firmware_too() -> Result {
    for load in [0x0040, 0xA6F0, 0xA700, 0xB0F0] {
        assert_eq!(started(&free_config(), &marker("X", load, 1).into(), None)?, 1);
    }
    assert_eq!(started(&Config::default(), &marker("X", 0xFF00, 1).into(), None)?, 1);

    let (rig, _) = Rig::start(&free_config(), &marker("X", 0x4000, 1).into(), None)?;
    assert!(rig.cpc().fdc().write_protected(Drive::A), "its disc is not kept");
    Ok(())
}

#[test]
fn a_snapshot_that_leads_into_another_firmware_says_which() -> Result {
    let warnings = |snapshot: &Snapshot| {
        Rig::start(&free_config(), &snapshot.clone().into(), None).map(|start| start.1.warnings)
    };
    let mut cpc = Cpc::new(&free_config());
    cpc.run_for(Micros::seconds(1));
    assert_eq!(warnings(&cpc.snapshot())?, [""; 0]);

    let mut foreign = Snapshot::default();
    assert_eq!(warnings(&foreign)?, [""; 0]);
    foreign.ram[0x38..0x3B].copy_from_slice(&[0xC3, 0x41, 0xB9]);
    assert!(warnings(&foreign)?[0].contains("Amstrad's CPC 664 or 6128 firmware"));
    Ok(())
}
