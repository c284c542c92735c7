//! Our discs, tapes and snapshots in other people's tools, and theirs in ours.

use std::fs;
use std::process::Command;

use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Snapshot, Tape};
use cpc464_spec::{Addr, Colour};
use cpc464_tests::{disc_of, noise, tape_of};
use tempfile::TempDir;

use crate::outside::Mame;

fn program(name: &str, length: usize) -> File {
    File::binary(name, Addr(0x1000), Addr(0x1003), noise(length))
}

/// A folder in which to run a tool.
struct Bench(TempDir);

impl Bench {
    fn with(name: &str, bytes: &[u8]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        Self(folder)
    }

    fn run(&self, line: &str) -> String {
        let mut words = line.split(' ');
        let output = Command::new(words.next().unwrap()).args(words).current_dir(&self.0).output();
        let output = output.unwrap_or_else(|error| panic!("{line}: {error}"));
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
#[ignore = "outside check: make conformance"]
fn cpmtools_check_and_read_our_discs() {
    for (format, name) in [(Format::Data, "cpcdata"), (Format::System, "cpcsys")] {
        let files = [program("LONG.BIN", 40_000), File::ascii("NOTES.TXT", [b'x'; 128])];
        let bench = Bench::with("x.dsk", &disc_of(format, &files).write());
        let options = format!("-f {name} -T dsk,{name} x.dsk");

        assert_eq!(bench.run(&format!("cpmls {options}")), "0:\nlong.bin\nnotes.txt\n");
        assert!(bench.run(&format!("fsck.cpm -n {options}")).contains("4/64 files"));
        for file in files {
            bench.run(&format!("cpmcp {options} 0:{} copy", file.name));
            assert!(bench.read("copy").starts_with(&file.write()), "{}", file.name);
        }
    }
}

#[test]
#[ignore = "outside check: make conformance"]
fn we_read_what_libdsk_formats_and_cpmtools_fill() {
    let file = program("LONG.BIN", 40_000);
    for (kind, name) in [("dsk", "cpcdata"), ("edsk", "cpcdata"), ("edsk", "cpcsys")] {
        let bench = Bench::with("long.bin", &file.write());
        bench.run(&format!("dskform -type {kind} -format {name} x.dsk"));
        bench.run(&format!("cpmcp -f {name} -T {kind},{name} x.dsk long.bin 0:"));
        let mut disc = Disc::read(&bench.read("x.dsk")).unwrap();
        assert_eq!(disc.file("long"), Ok(file.clone()), "{kind} {name}");

        // And they read it again once we have written it back.
        disc.add_file(&program("MORE.BIN", 10)).unwrap();
        let listing = Bench::with("x.dsk", &disc.write())
            .run(&format!("cpmls -f {name} -T {kind},{name} x.dsk"));
        assert_eq!(listing, "0:\nlong.bin\nmore.bin\n");
    }
}

#[test]
#[ignore = "outside check: make conformance"]
fn fuse_lists_our_tape_and_we_hear_its_playing() {
    let file = program("GAME", 3000);
    let tape = tape_of(Baud::FAST, std::slice::from_ref(&file));
    let bench = Bench::with("x.tzx", &tape.write());

    let listing = bench.run("tzxlist x.tzx");
    assert_eq!(listing.matches("Turbo Speed Data").count(), 4);
    let length = format!("duration: 0 min, {:.2} sec", tape.length().as_seconds());
    assert!(listing.contains(&length), "{length} is not in\n{listing}");

    bench.run("tape2wav x.tzx x.wav");
    assert_eq!(Tape::read_wav(bench.read("x.wav").as_slice()).unwrap().file("GAME"), Ok(file));
}

#[test]
#[ignore = "outside check: make conformance"]
fn mame_resumes_our_snapshot_with_every_register() {
    // push af,bc,de,hl,ix,iy : ex af,af' : exx : push af,bc,de,hl : ld a,i : ld (&5000),a : halt
    let code = b"\xF5\xC5\xD5\xE5\xDD\xE5\xFD\xE5\x08\xD9\xF5\xC5\xD5\xE5\xED\x57\x32\x00\x50\x76";
    let mut snapshot =
        Snapshot::running(&File::binary("X", Addr(0x4000), Addr(0x4000), *code)).unwrap();
    let cpu = &mut snapshot.cpu;
    (cpu.af, cpu.bc, cpu.de, cpu.hl, cpu.ix, cpu.iy) =
        (0x1413, 0x1211, 0x100F, 0x0E0D, 0x0C0B, 0x0A09);
    (cpu.af_alt, cpu.bc_alt, cpu.de_alt, cpu.hl_alt) = (0x0807, 0x0605, 0x0403, 0x0201);
    (cpu.sp, cpu.i) = (0x5015, 0x42);
    snapshot.gate_array.inks[16] = Colour::Orange.hardware();

    let [capture] = &Mame::from_snapshot(&snapshot.write()).wait(10).capture().run()[..] else {
        panic!("one capture")
    };
    assert_eq!(capture.ram[0x5000..0x5015], [vec![0x42], (1..=20).collect()].concat());
    assert_eq!(capture.colours[768 * 20 + 20], Colour::Orange);
    assert_eq!(capture.colours[768 * 100 + 400], Colour::Blue);
}
