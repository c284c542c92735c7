//! Releases of programs that need more than their own bytes: the firmware, banks and files.

use cpc464::{Config, RamSize};
use cpc464_asm::cpc::firmware::*;
use cpc464_asm::cpc::{Picture, ports};
use cpc464_asm::prelude::*;
use cpc464_asm::{File, Release};
use cpc464_harness::{Result, Rig, free_config};
use cpc464_media::Medium;
use cpc464_tests::noise;

fn media(release: &Release) -> Result<[Medium; 3]> {
    Ok([release.disc()?.into(), release.tape()?.into(), release.slow_tape()?.into()])
}

fn boot(config: &Config, medium: Medium) -> Result<Rig> {
    let mut rig = Rig::boot_with(config, medium)?;
    rig.set_limit(Micros::seconds(200));
    Ok(rig)
}

fn say(a: &mut Asm, text: &str) {
    for character in text.chars() {
        a.ld(A, character);
        a.call(TXT_OUTPUT);
    }
}

#[test]
fn a_program_can_call_the_firmware() -> Result {
    let program = assemble(|a| {
        a.never_returns().halt();
        say(a, "HELLO");
        a.call(KM_WAIT_CHAR);
        say(a, " GOT KEY");
        a.forever(|a| a.nop());
    })?;
    for medium in media(&Release::new("FW", &program)?)? {
        let mut rig = boot(&free_config(), medium)?;
        rig.run_until_text("HELLO")?;
        rig.press(Key::X)?;
        rig.run_until_text("HELLO GOT KEY")?;
    }
    Ok(())
}

ram! {
    static BUFFER: [u8; 2048];
    static LEVEL: [u8; 3000];
}

/// Reads LEVEL.DAT and says so.
fn read_level(a: &mut Asm) {
    a.never_returns();
    a.ld(HL, generated("name", |a| a.bytes("LEVEL.DAT")));
    a.ld(B, 9);
    a.ld(DE, BUFFER);
    a.call(CAS_IN_OPEN);
    a.ld(HL, LEVEL);
    a.call(CAS_IN_DIRECT);
    a.call(CAS_IN_CLOSE);
    say(a, "LEVEL IS IN");
    a.forever(|a| a.nop());
}

#[test]
fn a_program_reads_its_extra_files_from_what_it_came_on() -> Result {
    let program = assemble(read_level)?;
    let level = File::binary("LEVEL.DAT", Addr(0), Addr(0), noise(3000));
    let picture = Picture::from_fn(320, 100, |x, y| Some((y > 50 && x % 2 == 0).into()));
    let release = Release::new("FILES", &program)?.with_file(level);
    for medium in media(&release.with_picture(&picture, Mode::One, &Colour::ALL[..2]))? {
        let mut rig = boot(&free_config(), medium)?;
        rig.add_symbols(&program).run_until_text("LEVEL IS IN")?;
        assert!(rig.bytes(LEVEL)? == noise(3000));
    }
    Ok(())
}

const BANK4: Region = Region::new("bank4");
const BANK7: Region = Region::new("bank7");
const MUSIC: Region = Region::new("music");

ram! { static GOT: [u8; 3]; }

/// Takes a byte from each of three banks. On disc its loader lies where they are paged in.
fn banked() -> Result<Program> {
    let linker = Linker::new()
        .region(Region::CODE, 0x8000..=0x9FFF)
        .region(Region::CODE, 0x0200..=0x3FFF)
        .also(generated("filling", |a| a.at(0x0200).bytes(noise(0x3E00))))
        .also(generated("more_filling", |a| a.at(0x9000).bytes([7; 16])));
    let banks = [(MUSIC, 41), (BANK4, 42), (BANK7, 43)];
    let linker = banks.iter().fold(linker, |linker, it| linker.bank(it.0, 0x4000..=0x7FFF));
    Ok(linker.link(move |a| {
        a.never_returns().di();
        for (index, (bank, byte)) in banks.into_iter().enumerate() {
            let data = generated(format!("in_{bank}"), move |a| a.region(bank).bytes([byte; 1000]));
            ports::send(a, ports::GATE_ARRAY, bank.paging());
            a.ld(A, [addr(data) + 999]);
            a.ld([GOT + index], A);
        }
        a.forever(|a| a.nop());
    })?)
}

#[test]
fn banks_are_loaded_from_every_medium() -> Result {
    let program = banked()?;
    let numbers: Vec<_> = program.ram_banks().into_iter().map(|(number, _)| number).collect();
    assert_eq!(numbers, [5, 4, 7]);
    let config = Config { ram: RamSize::K128, ..free_config() };
    for medium in media(&Release::new("BANKS", &program)?)? {
        let mut rig = boot(&config, medium)?;
        rig.add_symbols(&program).set_limit(Micros::seconds(400));
        rig.run_to(program.entry())?;
        assert!(rig.read(Addr(0x0200), 0x3E00)? == noise(0x3E00));
        rig.run_frames(1)?;
        assert_eq!(rig.bytes(GOT)?, [41, 42, 43]);
    }
    Ok(())
}

#[test]
fn a_rig_loads_banks_too() -> Result {
    let mut rig = Rig::load(&banked()?);
    rig.run_frames(1)?;
    assert_eq!(rig.bytes(GOT)?, [41, 42, 43]);
    Ok(())
}

#[test]
fn a_64k_machine_is_told_that_it_needs_more() -> Result {
    let mut rig = boot(&free_config(), Release::new("BANKS", &banked()?)?.disc()?.into())?;
    rig.run_until_text("This program needs 128K.").map(drop)
}

#[test]
fn nothing_is_left_out_without_an_error() -> Result {
    // This is what `main` prints when it returns the error.
    let refusal = |release: Result<Release, _>| {
        format!("{:?}", release.and_then(|release| release.disc()).unwrap_err())
    };
    let idle = |a: &mut Asm| a.never_returns().forever(|a| a.nop());
    let with_banks = |banks: &[(&'static str, u16)]| {
        let linker = banks.iter().fold(Linker::new(), |linker, &(name, start)| {
            let data = generated(name, move |a| a.region(Region::new(name)).db(1));
            linker.bank(Region::new(name), start..=start + 0x3FFF).also(data)
        });
        refusal(Release::new("X", &linker.link(idle).unwrap()))
    };
    assert!(with_banks(&[("rom", 0xC000)]).starts_with("bank `rom` cannot be loaded"));
    assert!(with_banks(&["a", "b", "c", "d", "e"].map(|it| (it, 0x4000))).starts_with("bank `e`"));
    assert!(with_banks(&[("art4", 0x4000), ("map4", 0x4000)]).starts_with("bank `map4`"));

    let at = |start| Linker::new().region(Region::CODE, start..=0xFFFF);
    let over = refusal(Release::new("X", &at(0xB0FE).link(|a| a.takes(A).jp(TXT_OUTPUT))?));
    assert_eq!(
        over,
        "the program calls the firmware, but takes its memory at &B100: link it below &B100"
    );
    assert!(refusal(Release::new("X", &at(0xA000).link(read_level)?)).ends_with("below &AC00"));

    let plain = Release::new("X", &assemble(idle)?)?;
    let file = |name, size| File::binary(name, Addr(0), Addr(0), vec![0; size]);
    let crowded = ["A", "B", "C", "D"]
        .iter()
        .fold(plain.clone(), |all, name| all.with_file(file(name, 50_000)));
    assert!(refusal(Ok(crowded)).ends_with("the disc is full"));
    assert!(refusal(Ok(plain.clone().with_file(file("X.BIN", 1)))).ends_with("file of that name"));
    let wide = plain.with_picture(&Picture::from_fn(320, 200, |_, _| None), Mode::Zero, &[]);
    assert_eq!(refusal(Ok(wide)), "the picture is 320×200, and the screen in mode 0 is 160×200");
    Ok(())
}
