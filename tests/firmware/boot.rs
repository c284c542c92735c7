//! From power-on to a running program.

use cpc464::RamFill;

use super::*;

/// A machine whose RAM starts as noise, as a real one's does.
fn switched_on(medium: Medium) -> Rig {
    Rig::boot_with(&Config { fill: RamFill::Noise(464), ..free_config() }, medium).unwrap()
}

fn with_disc(disc: Disc) -> Rig {
    switched_on(Medium::Disc(disc))
}

fn with_tape(tape: Tape) -> Rig {
    switched_on(Medium::Tape(tape))
}

/// Runs to the file's first instruction, checks that all of it is there, and gives the time.
fn starts(rig: &mut Rig, file: &File) -> Result<Micros> {
    rig.within(Micros::seconds(120)).run_to(file.entry)?;
    assert!(rig.read(file.load, file.data.len())? == file.data, "the file differs in memory");
    Ok(rig.now())
}

#[test]
fn a_disc_starts_its_disc_file_in_either_format() -> Result {
    let file = payload("DISC.BIN", 40_000);
    for format in [Format::Data, Format::System] {
        let files = [payload("OTHER.BIN", 3000), file.clone()];
        let took = starts(&mut with_disc(disc_of(format, &files)), &file)?;
        assert!(took < Micros::seconds(9), "40,000 bytes from a {format:?} disc took {took}");
    }
    Ok(())
}

#[test]
fn a_tape_starts_at_either_speed() -> Result {
    let file = payload("GAME", 4500);
    for baud in [Baud::SLOW, Baud::FAST] {
        starts(&mut with_tape(tape_of(baud, std::slice::from_ref(&file))), &file)?;
    }
    Ok(())
}

#[test]
fn a_program_that_returns_is_not_started_again() -> Result {
    let file = File::binary("DISC", PAYLOAD, PAYLOAD, [0xC9]);
    let mut rig = with_disc(disc_of(Format::Data, std::slice::from_ref(&file)));
    starts(&mut rig, &file)?;
    rig.allow_reset().within(Micros::seconds(1)).run_until_text("Ready").map(drop)
}

#[test]
fn escape_leaves_the_wait_for_a_tape() -> Result {
    let mut rig = at_prompt(disc_of(Format::Data, &[]))?;
    rig.type_text("|tape:run\"!\n")?;
    rig.press(Key::Esc)?;
    rig.run_until_text("Broken").map(drop)
}

#[test]
fn a_program_starts_on_a_machine_as_good_as_new() -> Result {
    let file = payload("DISC", 100);
    let files = std::slice::from_ref(&file);
    for mut rig in [with_disc(disc_of(Format::Data, files)), with_tape(tape_of(Baud::FAST, files))]
    {
        starts(&mut rig, &file)?;
        let cpu = rig.cpc().registers();
        assert_eq!((cpu.sp, cpu.de, cpu.hl, cpu.bc), (0xBFFA, 0x0040, 0xABFF, 0xB0FF));
        assert_eq!((cpu.im, cpu.iff1), (1, true));
        assert_eq!(cpu.bc_alt, 0x7F8D);
        let snapshot = rig.cpc().snapshot();
        assert_eq!((snapshot.gate_array.rmr & 0x0F, snapshot.psg.registers[7]), (0x0D, 0x3F));
        assert!(!snapshot.disc_motor && !rig.cpc().deck().motor());
        assert!(rig.read(0xC000, 0x4000)?.iter().all(|&byte| byte == 0));
        assert_eq!(rig.byte(0xBC77)?, 0xCF, "the file calls go to tape again");
    }
    Ok(())
}
