//! Zip archives, and the choice of a program from one.

use std::io::{Cursor, Write};

use cpc464_runner::Software;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::samples::{self, program};
use crate::{Target, accepted};

/// The input is a zip archive.
pub const ZIP: Target = Target {
    name: "zip",
    seeds,
    words: b"PK\x01\x02|PK\x03\x04|PK\x05\x06|PK\x06\x06|PK\x06\x07|\x1B",
    property,
};

fn seeds() -> Vec<Vec<u8>> {
    let members = [
        ("a.ihx", b":024000003E0779\n:00000001FF\n".to_vec()),
        ("readme.txt", b"RUN\"A".to_vec()),
        ("a.bin", program("A", 9).write()),
        ("tapes/a.cdt", samples::cdt(&[samples::TURBO])),
    ];
    let archive = |(method, large)| {
        let options = SimpleFileOptions::default().compression_method(method).large_file(large);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &members {
            zip.start_file(name, options).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    [(CompressionMethod::STORE, true), (CompressionMethod::DEFLATE, false)].map(archive).into()
}

fn property(input: &[u8]) {
    if let Some(software) = accepted(Software::read("", input)) {
        assert!(!software.images.is_empty());
    }
}
