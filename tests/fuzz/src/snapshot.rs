//! SNA snapshots, and the machines that they make.

use cpc464::{Config, Cpc};
use cpc464_media::Snapshot;

use crate::{Target, accepted, samples};

/// The input is an SNA file.
pub const SNA: Target =
    Target { name: "sna", seeds, words: b"MEM0|MEM1|MEM8|\xE5\0|\xE5\xFF", property };

fn seeds() -> Vec<Vec<u8>> {
    let plain = |version| [samples::sna_header(version, 1), vec![0x18; 1024]].concat();
    let ours = Snapshot { ram: vec![0; 1024], ..Snapshot::default() };
    vec![plain(1), plain(2), ours.write(), samples::compressed_snapshot()]
}

fn property(input: &[u8]) {
    let Some(snapshot) = accepted(Snapshot::read(input)) else { return };
    let written = snapshot.write();
    let copy = Snapshot::read(&written).expect("our own snapshot is refused");
    // Older versions lack some of the CRTC's fields, which the copy has as zeros.
    assert!(Snapshot { crtc: snapshot.crtc, ..copy.clone() } == snapshot);
    assert!(copy.write() == written);

    let mut cpc = Cpc::from_snapshot(&Config::default().suiting(&snapshot), &snapshot);
    cpc.run_frame();
    cpc.frame();
    cpc.snapshot();
}
