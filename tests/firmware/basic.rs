//! BASIC programs.

use cpc464_media::Kind;
use cpc464_media::basic::tokens;

use super::records::{Model, compare_with_amstrad, folder};
use super::*;

const PROGRAM: Addr = Addr(0x0170);

#[test]
fn programs_print_what_they_do_under_locomotive_basic() -> Result {
    let programs = std::fs::read_to_string(folder().join("programs.bas")).unwrap();
    compare_with_amstrad("basic.txt", Model::Cpc6128, |config| {
        let mut record = String::new();
        for program in programs.split("== ").skip(1) {
            let (title, source) = program.split_once('\n').unwrap();
            let mut rig = running(config, source)?;
            record += &format!("== {title}\n{}", output(&mut rig)?);
            if title == "tokens" {
                let mut line = PROGRAM;
                while let length @ 1.. = rig.word(line)? {
                    record += &format!("{:02X?}\n", rig.read(line, length.into())?);
                    line = line + length;
                }
            }
        }
        Ok(record)
    })
}

#[test]
fn a_text_program_is_read_from_its_first_line_to_its_end_mark() -> Result {
    let longest = format!("10 PRINT 1'{}", "x".repeat(244));
    for (text, expected) in [
        ("20 PRINT 2\r\r10\tPRINT 1\r", " 1\n 2\nReady"),
        ("10 PRINT 1\r\n\x1A20 PRINT 2\r\n", " 1\nReady"),
        (&format!("{longest}\r\n20 PRINT 2\r\n"), " 1\n 2\nReady"),
        (&format!("{longest}20 PRINT 2\r\n"), "Line too long"),
        // As on a CPC, only a return ends a line, and one with no end is dropped.
        ("10 PRINT 1\r\n20 PRINT 2", " 1\nReady"),
        ("10 PRINT 1\n20 PRINT 2\n", "Ready"),
    ] {
        let mut rig = at_prompt(disc_of(Format::Data, &[File::ascii("TEST", text)]))?;
        rig.type_text("mode 2:run\"test\n")?;
        rig.run_until_loaded()?;
        assert!(screen(&rig).starts_with(expected), "{text:?} gave\n{}", screen(&rig));
    }
    Ok(())
}

#[test]
fn no_character_in_data_hides_what_follows() -> Result {
    let source = "10 DATA +-|-+:PRINT 1\n20 IF 0 THEN 20:DATA b|\n30 READ a$,b$,c$:PRINT a$;b$;c$\n40 DATA c";
    assert_eq!(output(&mut running(&free_config(), source)?)?, " 1\n+-|-+b|c\n");
    Ok(())
}

#[test]
fn symbols_are_not_put_over_variables() -> Result {
    let mut rig = running(&free_config(), "10 DIM a(8300):SYMBOL AFTER 0")?;
    assert_eq!(output(&mut rig)?, "Memory full in 10\n");
    Ok(())
}

#[test]
fn a_file_that_cannot_be_the_program_leaves_the_old_one() -> Result {
    let picture = File { kind: Kind::Other(4), ..payload("PICTURE", 100) };
    let files = [picture, File::basic("HUGE", noise(50_000))];
    for (name, reply) in [("picture", "File type error"), ("huge", "Memory full")] {
        let mut rig = at_prompt(disc_of(Format::Data, &files))?;
        rig.type_text(&format!("10 print 6*7\nload\"{name}\n"))?;
        rig.run_until_text(reply)?;
        rig.type_text("run\n")?;
        rig.run_until_text("42")?;
    }
    Ok(())
}

#[test]
fn the_prompt_edits_lines_and_saves_a_protected_program() -> Result {
    let mut rig = at_prompt(disc_of(Format::Data, &[]))?;
    rig.type_text("10 mode 2\n30 print \"gone\"\n20 input n,a$:print n*2;a$x")?;
    rig.press(Key::Del)?;
    rig.type_text("\n30\nsave\"secret\",p\n")?;
    rig.run_until_loaded()?;
    let disc = disc_in(&rig).clone();
    assert!(disc.file("SECRET.BAS")?.protected);

    let mut rig = Rig::boot(Medium::Disc(disc))?;
    rig.run_until_loaded()?;
    rig.type_text("x,y\n21, ok\n")?;
    assert_eq!(output(&mut rig)?, "? x,y\n?Redo from start\n? 21, ok\n 42 ok\n");
    Ok(())
}

#[test]
fn a_loader_whose_line_lengths_lie_still_calls_its_code() -> Result {
    const REM: u8 = 0xC5;
    const CALL_HEX: [u8; 2] = [0x83, 0x1C];
    let code = payload("", 7).data;
    let lines =
        [&[9, 9, 10, 0, REM, b'x', 0, 1, 0, 20, 0][..], &CALL_HEX, &[0x82, 0x01, 0, 0, 0], &code];
    let mut rig =
        Rig::boot(Medium::Disc(disc_of(Format::Data, &[File::basic("DISC.BAS", lines.concat())])))?;
    rig.run_until_byte(DONE, RAN).map(drop)
}

#[test]
fn a_program_that_runs_off_its_end_closes_its_file() -> Result {
    let mut rig = running(&free_config(), "10 OPENOUT \"LOG\":PRINT #9,\"kept\"")?;
    output(&mut rig)?;
    assert!(disc_in(&rig).file("LOG")?.data.starts_with(b"kept\r\n\x1A"));
    Ok(())
}

#[test]
fn escape_breaks_a_program_unless_it_forbids_that() -> Result {
    for (guard, is_broken) in [("REM", true), ("ON BREAK CONT", false), ("CALL &BB48", false)] {
        let mut rig = running(&free_config(), &format!("10 {guard}\n20 PRINT \"on\"\n30 GOTO 30"))?;
        rig.run_until_text("on")?;
        rig.press(Key::Esc)?;
        rig.press(Key::Esc)?;
        rig.run_frames(10)?;
        assert_eq!(rig.shows("Break in 30"), is_broken, "{guard}");
    }
    Ok(())
}

#[test]
fn the_prompt_switches_between_tape_and_disc() -> Result {
    let mut rig = at_prompt(disc_of(Format::Data, &[payload("ONDISC.BIN", 100)]))?;
    rig.insert(Medium::Tape(tape_of(
        Baud::FAST,
        &[payload("FIRST", 100), payload("Second", 100)],
    )))?;
    rig.type_text("|tape:|disc:cat\n")?;
    rig.run_until_text("ONDISC  .BIN   1K")?;
    rig.type_text("|tape\nrun\"second\n")?;
    rig.run_until_text("Press PLAY")?;
    rig.press(Key::Space)?;
    rig.within(Micros::seconds(30)).run_until_text("Found FIRST block 1")?;
    rig.within(Micros::seconds(30)).run_to(PAYLOAD).map(drop)
}

#[test]
fn the_records_have_every_keyword() {
    let read = |name| std::fs::read_to_string(folder().join(name)).unwrap().to_uppercase();
    let text = read("programs.bas") + &read("sessions.txt");
    let is_used = |name: &str| {
        let is_whole = |at: usize| {
            let ends = name == "FN" || !text[at + name.len()..].starts_with(char::is_alphabetic);
            ends && !text[..at].ends_with(char::is_alphabetic)
        };
        text.match_indices(name).any(|(at, _)| is_whole(at))
    };
    let all = tokens::keywords().chain(tokens::functions()).map(|(name, _)| name);
    let words = all.filter(|name| name.starts_with(char::is_alphabetic));
    assert_eq!(words.filter(|name| !is_used(name)).collect::<Vec<_>>(), [""; 0]);
}
