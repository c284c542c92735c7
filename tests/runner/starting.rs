//! Choosing what to start, and starting it.

use cpc464::{Config, Drive};
use cpc464_harness::{Addr, Micros, Result, Rig, free_config};
use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Medium, Snapshot, Tape};
use cpc464_runner::start::candidates;
use cpc464_runner::{Outcome, Start, Warning};

use super::{binary, listing};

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
            "high" => File::binary(name, Addr(0xA7F8), Addr(0xA7F8), [0xC9]),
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
        ("GAME.BAS:basic LOADER.BAS:basic", "LOADER.BAS"),
        ("A.BAS:basic CARGADOR.BAS:listing", "CARGADOR.BAS"),
        ("EDITOR.BAS:basic SPACE.BIN:code", "SPACE.BIN"),
        ("A.BIN:code DISC.BAS:listing", "DISC.BAS"),
        ("LOADER.BIN:high LOADER.ADM:code GAME.BAS:basic", "GAME.BAS"),
    ] {
        assert_eq!(
            candidates(&disc(files), "discs/Space Race (1985).dsk")[0],
            start.into(),
            "{files}"
        );
    }
    for files in ["boot", "PIP.COM:text BANKMAN.BAS:basic boot", "PART.SDS:code boot"] {
        assert_eq!(chosen(disc(files)), Start::Boot, "{files}");
    }
    assert_eq!(chosen(disc("LEVELS.BIN:data")), Start::Catalogue);
    assert_eq!(chosen(Disc::default()), Start::Catalogue);
}

fn chosen(medium: impl Into<Medium>) -> Start {
    Rig::start(&free_config(), medium.into(), None).unwrap().1.start
}

#[test]
fn a_file_that_fails_on_a_spare_machine_is_passed_over() {
    let crashes = File { name: "A.BIN".into(), ..binary(|a| a.jp(0)) };
    let (ends, fails) = (listing("B", "10 END"), listing("C", "10 NEXT"));
    let (works, last) = (listing("DD", "10 GOTO 10"), listing("EEE", "10 GOTO 10"));
    let passed_over = vec![
        ("A.BIN".into(), Outcome::Reset),
        ("B".into(), Outcome::Prompt),
        ("C".into(), Outcome::Error("Unexpected NEXT in 10".into())),
    ];
    let files = [crashes, ends, fails, works, last];
    assert_eq!(
        chosen(super::disc(&files)),
        Start::File { name: "DD".into(), passed_over, rivals: vec!["EEE".into()] }
    );
    // If none works, one that only ends is better than one that crashes.
    assert_eq!(chosen(super::disc(&files[..3])).command().unwrap(), "RUN\"B");
}

#[test]
fn a_file_that_is_asked_for_is_started_or_the_others_are_named() {
    let medium = Medium::from(disc("A.BAS:basic B.BIN:code C.SCR:data"));
    let start =
        |name| Rig::start(&free_config(), &medium, Some(name)).map(|it| it.1.start.to_string());
    assert_eq!(start("b").unwrap(), "starting B.BIN from the disc");
    assert_eq!(start("").unwrap(), "starting at the prompt");
    assert_eq!(
        start("D").unwrap_err().to_string(),
        "there is no file named D; the files are A.BAS, B.BIN, C.SCR"
    );
}

#[test]
fn a_disc_of_each_format_starts() -> Result {
    for format in [Format::Data, Format::System, Format::Ibm] {
        let disc = cpc464_tests::disc_of(format, &[marker("DISC.BIN", 0x4000, 1)]);
        assert_eq!(started(&free_config(), &disc.into(), None)?, 1, "{format}");
    }
    Ok(())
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
    assert_eq!(report.warnings, []);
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

    let (rig, _) = Rig::start(&free_config(), Medium::from(marker("X", 0x4000, 1)), None)?;
    assert!(rig.cpc().fdc().write_protected(Drive::A), "its disc is not kept");
    Ok(())
}

#[test]
fn a_snapshot_that_leads_into_another_firmware_says_which() -> Result {
    let config = Config::default().with_firmware(&[0x76; 0x8000]).unwrap();
    let warnings = |snapshot: &Snapshot| {
        Rig::start(&config, Medium::from(snapshot.clone()), None).map(|it| it.1.warnings)
    };
    let mut snapshot = Snapshot::default();
    assert_eq!(warnings(&snapshot)?, []);
    snapshot.ram[0x38..0x3B].copy_from_slice(&[0xC3, 0x41, 0xB9]);
    assert_eq!(
        warnings(&snapshot)?,
        [Warning::OtherFirmware("Amstrad's CPC 664 or 6128 firmware")]
    );
    Ok(())
}

#[test]
fn a_snapshot_carries_the_free_roms_and_no_others() -> Result {
    let carried = |config: &Config| -> Result<Vec<_>> {
        Ok(Rig::boot_with(config, cpc464_runner::Software::default())?
            .runner()
            .snapshot()
            .roms
            .into_keys()
            .collect())
    };
    use cpc464::RomSlot::{Lower, Upper};
    let with_own = free_config().with_rom(5, &[1; 9]).unwrap();
    assert_eq!(carried(&with_own)?, [Lower, Upper(0), Upper(7)]);
    assert_eq!(carried(&with_own.with_firmware(&[0x76; 0x8000]).unwrap())?, [Upper(7)]);
    Ok(())
}
