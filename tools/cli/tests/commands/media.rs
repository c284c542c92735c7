//! `ls`, `extract` and `pack`.

use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Snapshot};
use cpc464_spec::Addr;
use cpc464_tests::{disc_of, tape_of};

use crate::support::Folder;

/// `ld a,'!' : call TXT_OUTPUT : ld (&9000),a : jr $`, after a byte that is not its entry.
const PROGRAM: &[u8] = b"\xC7\x3E!\xCD\x5A\xBB\x32\x00\x90\x18\xFE";

#[test]
fn a_packed_program_runs_from_every_medium_and_comes_back_out() {
    let folder = Folder::with("game.bin", PROGRAM);
    folder.write("game.sym", "main EQU 04001H\n");
    folder.write("check", "wait 900\nexpect 0x9000 == 0x21\n");
    let pack = "pack game.bin --load &4000 --entry main --symbols game.sym";
    folder.run(&format!("{pack} -o g.dsk -o g.CDT -o g.wav -o g.sna"), 0);

    for image in ["g.dsk", "g.CDT", "g.wav", "g.sna"] {
        let said = folder.run(&format!("run {image} --headless --script check"), 0);
        assert!(!said.contains("warning"), "{said}");
    }
    for image in ["g.dsk", "g.CDT", "g.wav"] {
        folder.run(&format!("extract {image} game -o copy"), 0);
        assert_eq!(folder.read("copy"), PROGRAM);
    }
    folder.run("extract g.sna ram -o copy", 0);
    assert!(folder.read("copy")[0x4000..].starts_with(PROGRAM));

    // A header carries the addresses, and the same input gives the same bytes.
    folder.run("extract g.dsk game --header -o headed", 0);
    folder.run("run headed --headless --script check", 0);
    folder.run("pack headed --name game.bin -o again.dsk", 0);
    assert!(folder.read("again.dsk") == folder.read("g.dsk"));
}

#[test]
fn pack_refuses_what_would_not_run_and_then_writes_nothing() {
    let folder = Folder::with("game.bin", PROGRAM);
    for (arguments, cause) in [
        ("-o x.dsk", "say where it loads with --load"),
        ("--load 0xFFFC -o x.sna", "run past &FFFF"),
        ("--load 0x4000 --entry 0x3FFF -o x.dsk", "the entry &3FFF is outside"),
        ("--load 0xA700 -o x.cdt -o x.dsk", "from disc can load only &0040-&A6FF"),
        ("--load 0x4000 -o x.dsk -o x.tap", "must end in .dsk"),
        ("--load 0x4000 -o x.dsk -o none/x.cdt", "cannot write none/x.cdt"),
        ("--load start -o x.dsk", "--load: no symbol is named"),
        ("--load 0x4000 --name far.too.long -o x.dsk", "up to 8 letters"),
    ] {
        let said = folder.run(&format!("pack game.bin {arguments}"), 2);
        assert!(said.contains(cause), "{said}");
    }
    assert!(!["x.dsk", "x.cdt", "x.sna"].iter().any(|name| folder.path(name).exists()));

    // A snapshot can hold it, by leaving the firmware out.
    folder.run("pack game.bin --load 0xB800 -o x.sna", 0);
    let snapshot = Snapshot::read(&folder.read("x.sna")).unwrap();
    assert_eq!((snapshot.cpu.pc, snapshot.cpu.iff1), (0xB800, false));
}

#[test]
fn ls_describes_each_medium() {
    let files = [
        File::basic("DISC.BAS", [0; 30]),
        File::binary("GAME.BIN", Addr(0x4000), Addr(0x4001), vec![0; 3000]),
    ];
    let tape = tape_of(Baud::FAST, &files);
    let mut protected = Disc::formatted(Format::System);
    protected.track_mut(2, 0).unwrap().sectors.clear();
    protected.track_mut(0, 0).unwrap().sectors[0].data[0] = 0xC3;
    protected.track_mut(0, 0).unwrap().sectors[1].data.extend([0; 512]);

    let listing = |bytes: Vec<u8>| Folder::with("x", bytes).run("ls x", 0);
    let images = [
        disc_of(Format::Data, &files).write(),
        protected.write(),
        tape.write(),
        Snapshot::default().write(),
    ];
    insta::assert_snapshot!(images.map(listing).join("\n"));
}

#[test]
fn a_name_from_a_disc_stays_out_of_the_terminal_and_inside_the_folder() {
    let mut disc = disc_of(
        Format::Data,
        &["A", "B", "-C"].map(|name| File::ascii(name, format!("{name}\r\n"))),
    );
    let slots = &mut disc.track_mut(0, 0).unwrap().sectors[0].data;
    slots[1..9].copy_from_slice(b"../\x1B[2JX");
    slots[33..41].copy_from_slice(b"../\x07[2JX");
    let folder = Folder::with("x.dsk", disc.write());

    assert!(folder.run("ls x.dsk", 0).contains(r"../\x1B[2JX"));
    assert!(!folder.run("extract x.dsk --all -o out", 0).contains('\x1B'));
    let files = ["_.___2JX", "_.___2JX~2", "_C"].map(|name| folder.read(&format!("out/{name}")));
    assert_eq!(files, [&b"B\r\n"[..], b"A\r\n", b"-C\r\n"]);
    assert_eq!(folder.run(r"extract x.dsk ../\x1B[2JX -o -", 0), "A\r\n");
    assert_eq!(folder.run("extract x.dsk -c -o -", 0), "-C\r\n");
}

#[test]
fn extract_replaces_no_file_that_it_was_not_told_to() {
    let folder =
        Folder::with("x.dsk", disc_of(Format::Data, &[File::ascii("NOTES", "new")]).write());
    folder.write("NOTES", "old");
    assert!(folder.run("extract x.dsk notes", 2).contains("pass --force"));
    assert!(folder.run("extract x.dsk notes -o x.dsk", 2).contains("it is also an input"));
    assert!(folder.run("extract x.dsk other", 2).contains("has no file named other"));
    assert_eq!(folder.read("NOTES"), b"old");
    folder.run("extract x.dsk notes --force", 0);
    assert_eq!(folder.read("NOTES"), b"new");
}

#[cfg(unix)]
#[test]
fn extract_follows_no_link_out_of_the_folder() {
    let folder =
        Folder::with("x.dsk", disc_of(Format::Data, &[File::ascii("NOTES", "new")]).write());
    folder.write("outside", "old");
    std::fs::create_dir(folder.path("out")).unwrap();
    std::os::unix::fs::symlink("../outside", folder.path("out/NOTES")).unwrap();
    assert!(folder.run("extract x.dsk --all --force -o out", 2).contains("not a plain file"));
    assert_eq!(folder.read("outside"), b"old");
}

#[test]
fn a_listing_runs_and_packs_as_editors_save_it() {
    let folder = Folder::with("check", "wait for text \"HELLO OK\" within 20 s");
    folder.write("hello.bas", "\u{feff}10 rem\n20\u{a0}print \"HELLO OK\"");
    folder.run("run hello.bas --script check", 0);
    folder.run("pack hello.bas -o a.dsk -o a.cdt", 0);
    folder.run("run a.dsk --script check", 0);
    folder.run("run a.cdt --script check", 0);
    assert_eq!(
        folder.run("extract a.dsk hello.bas -o -", 0),
        "10 rem\r\n20 print \"HELLO OK\"\r\n"
    );
}

#[test]
fn intel_hex_has_its_own_addresses_and_is_entered_at_main() {
    // rst 0 : _main: ld a,42 : ld (&9000),a : jr $
    let folder = Folder::with("game.ihx", ":08400000C73E2A32009018FEB1\n:00000001FF\n");
    folder.write("game.noi", "DEF _main 0x4001\n");
    folder.write("check", "wait for &9000 == 42");
    folder.run("run game.ihx --symbols game.noi --script check", 0);
    for entry in ["", "--entry main"] {
        folder.run(&format!("pack game.ihx --symbols game.noi {entry} -o a.dsk"), 0);
        folder.run("run a.dsk --script check", 0);
    }
}

#[test]
fn a_zip_or_a_list_is_a_set_of_discs() {
    let [a, b] = ["A", "B"]
        .map(|name| disc_of(Format::Data, &[File::ascii(name, "10 CAT:GOTO 10\r\n")]).write());
    let folder = Folder::with(
        "set.zip",
        cpc464_tests::zip_of(&[("game (side B).dsk", &b), ("game.dsk", &a)]),
    );
    folder.write("a.dsk", a);
    folder.write("b.dsk", b);
    folder.write("set.m3u", "a.dsk\nb.dsk\n");
    folder.write("swap", "wait for text \"A . 1K\"\nswap 2\nwait for text \"B . 1K\"");
    for set in ["set.zip", "set.m3u"] {
        assert_eq!(folder.run(&format!("ls {set}"), 0).matches(".dsk: disc, 40 tracks").count(), 2);
        folder.run(&format!("run {set} --script swap"), 0);
    }
}

#[test]
fn a_snapshot_brings_its_roms_and_its_symbols() {
    use cpc464_media::snapshot::RomSlot;
    // Pages in upper ROM 3, and copies its first byte to &9000.
    let code = b"\x01\x03\xDF\xED\x49\x01\x85\x7F\xED\x49\x3A\x00\xC0\x32\x00\x90\x18\xFE";
    let mut snapshot =
        Snapshot::running(&File::binary("", Addr(0x4000), Addr(0x4000), *code)).unwrap();
    snapshot.roms.insert(RomSlot::Upper(3), vec![42; 0x4000]);
    let symbols = b"label ANSWER 36864 0;";
    let chunk = [b"REMU", &(symbols.len() as u32).to_le_bytes(), &symbols[..]].concat();
    let folder = Folder::with("a.sna", [snapshot.write(), chunk].concat());
    folder.write("check", "wait 1\nexpect answer == 42");
    folder.run("run a.sna --script check --save-sna b.sna", 0);
    assert!(folder.run("ls b.sna", 0).contains("upper 3"));
}
