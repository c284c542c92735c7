//! Files on disc and on tape, and the sector commands.

use cpc464_asm::External;

use super::*;

const BUFFER: u16 = 0x9800;

fn open(s: &mut Script, entry: External, name: &str) {
    let call = s.call(entry).b(name.len() as u8).de(BUFFER).pointing(HL, data(format!("{name} ")));
    call.hides(if entry == CAS_OUT_OPEN { A | HL } else { HL.into() });
}

/// Records the fields that follow the name in the header that a file was opened with.
fn header(s: &mut Script, from: u16, length: u16) {
    s.copy_from_hl(from + length);
    s.memory("header", SCRATCH + from, length);
}

fn read_bytes(s: &mut Script, count: usize) {
    for _ in 0..count {
        s.call(CAS_IN_CHAR);
    }
}

/// Calls an entry that leaves nothing of use in A.
fn plain(s: &mut Script, entry: External) -> &mut Call {
    s.call(entry).hides(A)
}

fn samples() -> [File; 3] {
    let protected = File { protected: true, ..File::basic("SECRET.BAS", noise(200)) };
    [
        File::binary("CODE.BIN", Addr(0x1234), Addr(0x1240), noise(2100)),
        File::ascii("TEXT", *b"ab"),
        protected,
    ]
}

/// The same steps serve disc and tape.
fn reading(s: &mut Script) {
    plain(s, CAS_IN_CLOSE);
    read_bytes(s, 1);
    open(s, CAS_IN_OPEN, "code.bin");
    header(s, 0, 16);
    open(s, CAS_IN_OPEN, "text");
    plain(s, CAS_IN_DIRECT).hl(SCRATCH);
    s.memory("first", SCRATCH, 4);
    s.memory("last", SCRATCH + 2096, 4);
    plain(s, CAS_IN_CLOSE);
    open(s, CAS_IN_OPEN, "text");
    plain(s, CAS_TEST_EOF);
    plain(s, CAS_IN_DIRECT).hl(SCRATCH);
    read_bytes(s, 1);
    s.call(CAS_RETURN);
    read_bytes(s, 2);
    plain(s, CAS_TEST_EOF);
    s.call(CAS_IN_ABANDON);
    open(s, CAS_IN_OPEN, "secret.bas");
    plain(s, CAS_IN_DIRECT).hl(SCRATCH);
    s.memory("unscrambled", SCRATCH + 126, 4);
    plain(s, CAS_IN_CLOSE);
}

fn writing(s: &mut Script) {
    // What is hidden from here on is where Amstrad's ROMs depart from their documentation.
    plain(s, CAS_OUT_CHAR).a(1).hides(HL);
    plain(s, CAS_OUT_CLOSE);
    open(s, CAS_OUT_OPEN, "gone");
    open(s, CAS_OUT_OPEN, "again");
    s.call(CAS_OUT_ABANDON);
    open(s, CAS_OUT_OPEN, "saved");
    header(s, 18, 1);
    plain(s, CAS_OUT_DIRECT).a(2).hl(0x9000).de(2048).bc(0x9001).hides(Zero);
    plain(s, CAS_OUT_CLOSE);
    open(s, CAS_OUT_OPEN, "notes.txt");
    s.code(|a| {
        a.ld(HL, 2100);
        a.repeat_until(Zero, |a| {
            a.ld(A, L);
            a.or(0x40);
            a.call(CAS_OUT_CHAR);
            a.dec(HL);
            a.ld(A, H);
            a.or(L);
        });
    });
    plain(s, CAS_OUT_CHAR).a(b'!');
    plain(s, CAS_OUT_DIRECT).a(2).hl(0x9000).de(1).bc(0);
    plain(s, CAS_OUT_CLOSE);
}

fn summary(file: &File) -> String {
    let is_text = file.kind == cpc464_media::Kind::Ascii;
    let sum = file
        .data
        .iter()
        .take_while(|&&byte| !is_text || byte != 0x1A)
        .fold(0_u32, |sum, &byte| sum.wrapping_mul(31) ^ u32::from(byte));
    let File { name, kind, protected, entry, .. } = file;
    format!("{name} {kind} protected={protected} entry={entry} {} bytes {sum:08X}", file.data.len())
}

fn sector_command(number: u16) -> External {
    cpc464_asm::external! {
        const SECTOR_COMMAND at 0 { returns: Carry, clobbers: A | HL }
    }
    External { address: Addr(0xC033 + 3 * (number - 0x81)), ..SECTOR_COMMAND }
}

pub fn disc(s: &mut Script) {
    s.title("reading a disc");
    display::own_glyphs(s);
    s.outside(|rig| {
        let mut files = samples().to_vec();
        files.extend(
            ["TWIN.BIN", "TWIN.BAS"]
                .map(|name| payload(name, 7 + name.len() + name.rfind('A').unwrap_or(0))),
        );
        rig.insert(Medium::Disc(disc_of(Format::System, &files))).map(|()| String::new())
    });
    s.call(KL_INIT_BACK).c(7).de(0x40).hl(0xABFF);
    s.memory("workspace", 0xBE7D, 2);
    reading(s);
    for name in ["twin", "0a: twin .bin", "absent", "toolongname", "*.bin", "", "1:twin"] {
        open(s, CAS_IN_OPEN, name);
        s.code(|a| a.call(CAS_IN_ABANDON));
    }
    open(s, CAS_IN_OPEN, "absent");
    s.memory("error", AFTER + 1, 1);
    s.screen();

    s.title("writing a disc");
    writing(s);
    open(s, CAS_OUT_OPEN, "code.bin");
    plain(s, CAS_OUT_DIRECT).a(3).hl(0x9000).de(300).bc(0);
    plain(s, CAS_OUT_CLOSE);
    s.outside(|rig| {
        let disc = disc_in(rig);
        let mut files: Vec<_> = disc
            .directory()?
            .entries
            .iter()
            .map(|entry| summary(&disc.read_file(entry).unwrap()))
            .collect();
        files.sort();
        Ok(files.join("\n"))
    });
    for mode in [1, 2] {
        s.call(SCR_SET_MODE).a(mode);
        plain(s, CAS_CATALOG).de(BUFFER).hides(Carry);
        s.memory("list", BUFFER, 28);
        s.screen();
    }

    s.title("sector commands");
    s.call(KL_ROM_SELECT).c(7).hides(C);
    let in_workspace = |call: &mut Call| {
        call.pointing(IY, 0xA700);
    };
    in_workspace(s.call(sector_command(0x81)).a(0xFF).shows(A).hides(Carry));
    in_workspace(s.call(sector_command(0x89)).a(2).shows(A).hides(Carry));
    in_workspace(s.call(sector_command(0x85)).hl(0x9000).de(0x2000).c(0x43).shows(A | HL));
    in_workspace(s.call(sector_command(0x84)).hl(SCRATCH).de(0x2000).c(0x43).shows(A | HL));
    s.memory("read back", SCRATCH + 508, 4);
    in_workspace(s.call(sector_command(0x84)).hl(SCRATCH).de(0x2000).c(0xC3).shows(A));
    in_workspace(s.call(sector_command(0x87)).de(0x0000).shows(A));
    in_workspace(s.call(sector_command(0x88)).a(0).shows(A));
    let ids: Vec<_> = (0xC1..=0xC9).flat_map(|id| [5, 0, id, 2]).collect();
    in_workspace(s.call(sector_command(0x86)).pointing(HL, data(ids)).de(0x0500).shows(A));
    in_workspace(s.call(sector_command(0x84)).hl(SCRATCH).de(0x0500).c(0xC9).shows(A));
    s.memory("formatted", SCRATCH, 2);
    s.memory("drive A's format", 0xA890, 22);
}

pub fn tape(s: &mut Script) {
    s.title("reading a tape");
    display::own_glyphs(s);
    s.outside(|rig| {
        let mut tape = tape_of(Baud::FAST, &[payload("SKIPPED", 10)]);
        for file in samples() {
            tape.add_file(&file, Baud::FAST)?;
        }
        for _ in 0..4 {
            tape.push(cpc464_media::tape::Block::record(0x33, &noise(300), Baud::FAST, 2500));
        }
        tape.add_file(&payload("LISTED", 10), Baud::FAST)?;
        rig.insert(Medium::Tape(tape)).map(|()| String::new())
    });
    s.call(CAS_INITIALISE);
    s.call(CAS_NOISY).a(1);
    reading(s);
    plain(s, CAS_READ).a(0x33).hl(SCRATCH).de(260);
    s.memory("read", SCRATCH + 256, 6);
    plain(s, CAS_CHECK).a(0x33).hl(SCRATCH).de(260);
    s.call(CAS_CHECK).a(0x33).hl(SCRATCH + 1).de(260).shows(A);
    s.call(CAS_READ).a(0x33).hl(SCRATCH).de(600).shows(A);
    s.outside(|rig| {
        let now = rig.now();
        for (seconds, key) in [(1, Key::Space), (14, Key::Esc)] {
            rig.schedule_key(now + Micros::seconds(seconds), key, true);
            rig.schedule_key(now + Micros::seconds(seconds) + Micros::frames(5), key, false);
        }
        Ok(String::new())
    });
    plain(s, CAS_CATALOG).de(BUFFER).hides(Carry | Zero);
    s.wait(60);
    s.memory("listed block", BUFFER, 10);

    s.title("writing a tape");
    s.call(CAS_NOISY).a(1);
    for entry in [CAS_START_MOTOR, CAS_STOP_MOTOR] {
        plain(s, entry);
        s.outside(|rig| Ok(format!("motor: {}", rig.cpc().deck().motor())));
    }
    s.call(CAS_RESTORE_MOTOR).a(0);
    s.call(CAS_SET_SPEED).hl(167).a(50);
    writing(s);
    plain(s, CAS_WRITE).a(0x33).hl(0x9000).de(3);
    s.outside(|rig| {
        let tape = rig.cpc().deck().recording().unwrap();
        Ok(tape.files().map(|file| summary(&file.unwrap())).collect::<Vec<_>>().join("\n"))
    });
}
