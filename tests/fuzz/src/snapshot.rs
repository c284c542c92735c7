//! SNA snapshots, and the machines that they make.

use cpc464::{Config, Cpc};
use cpc464_media::Snapshot;

use crate::{Target, accepted, samples};

/// The input is an SNA file.
pub const SNA: Target = Target {
    name: "sna",
    seeds,
    words: b"MEM0|MEM1|MEM8|LOWR|RM00|RM07|SYMB|REMU|label |\xE5\0|\xE5\xFF",
    property,
};

fn seeds() -> Vec<Vec<u8>> {
    let plain = |version| [samples::sna_header(version, 1), vec![0x18; 1024]].concat();
    let ours = Snapshot { ram: vec![0; 1024], ..Snapshot::default() };
    let chunk =
        |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
    let from_rasm = [
        samples::compressed_snapshot(),
        chunk(b"LOWR", &[0xE5, 0x80, 0x18].repeat(128)),
        chunk(b"RM07", &[0xE5, 0x80, 0xC9].repeat(128)),
        chunk(b"SYMB", b"\x04MAIN\0\0\0\0\0\0\x40\x00"),
        chunk(b"REMU", b"label MAIN 16384 1;"),
    ];
    vec![plain(1), plain(2), ours.write(), samples::compressed_snapshot(), from_rasm.concat()]
}

fn property(input: &[u8]) {
    let Some(snapshot) = accepted(Snapshot::read(input)) else { return };
    let written = snapshot.write();
    let copy = Snapshot::read(&written).expect("our own snapshot is refused");
    // Older versions lack some of the CRTC's fields, which the copy has as zeros. Symbols are
    // written with only their names and addresses.
    let (crtc, symbols) = (snapshot.crtc, snapshot.symbols.clone());
    assert!(Snapshot { crtc, symbols, ..copy.clone() } == snapshot);
    assert!(copy.write() == written);

    let mut cpc = Cpc::from_snapshot(&Config::default().suiting(&snapshot), &snapshot);
    cpc.run_frame();
    cpc.frame();
    cpc.snapshot();
}
