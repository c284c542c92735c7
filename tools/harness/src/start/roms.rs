//! Reading ROM images, as they are found in the wild.

use std::fs;
use std::path::Path;

use cpc464::Rom;
use cpc464_media::{File, Medium};

use super::program::read_up_to;
use crate::{Error, Result, files};

const ROM_BYTES: usize = 0x4000;
const HALT: u8 = 0x76;
/// More than any ROM file, so that the size can be told.
const MOST_READ: u64 = 1 << 20;

/// Reads the 32K of operating system and BASIC, or 16K of a lower ROM that needs no BASIC.
pub fn read_firmware(path: impl AsRef<Path>) -> Result<Rom> {
    read(path.as_ref(), |mut bytes| {
        if is_expansion(&bytes) {
            return Err(Error::invalid("this is a disc or expansion ROM, not firmware"));
        }
        if bytes.len() == ROM_BYTES {
            if starts_basic(&bytes) {
                return Err(Error::invalid(
                    "this is only the operating system; join it and then BASIC into one 32K file",
                ));
            }
            bytes.resize(2 * ROM_BYTES, 0xFF);
        }
        Rom::firmware(&bytes).map_err(Error::invalid)
    })
}

/// Reads a disc ROM or another upper ROM, of up to 16K.
pub fn read_rom(path: impl AsRef<Path>) -> Result<Rom> {
    read(path.as_ref(), |bytes| Rom::expansion(&bytes).map_err(Error::invalid))
}

fn read(path: &Path, fit: impl FnOnce(Vec<u8>) -> Result<Rom>) -> Result<Rom> {
    let mut bytes = fs::File::open(path)
        .and_then(|file| read_up_to(file, MOST_READ))
        .map_err(|cause| files::unreadable(path, cause))?;
    // A ROM that has been on a CPC disc keeps the header that it had there.
    if let Ok(file) = File::read(&bytes) {
        bytes = file.data;
    }
    let rom = match Medium::identify(&bytes) {
        Some(found) => Err(Error::invalid(format!("this is {found}, not a ROM"))),
        None => fit(bytes),
    };
    rom.map_err(|error| error.at(path.display()))
}

/// An upper ROM begins with its type and version, the address of its names, and a jump.
fn is_expansion(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0..=2, _, _, _, _, 0xC0..=0xFF, 0xC3, ..] | [0x80, _, _, _, _, 0xC0..=0xFF, ..]
    )
}

/// Whether a lower ROM is a firmware, which sets up a jumpblock and then needs BASIC.
fn starts_basic(lower: &[u8]) -> bool {
    let config = cpc464::Config::default().with_firmware(&[lower, &[HALT; ROM_BYTES]].concat());
    config.is_ok_and(|config| super::firmware::has_jumpblock(&super::firmware::booted(&config)))
}
