//! Reading ROM images, as they are found in the wild.

use cpc464::{Config, Rom};
use cpc464_media::{File, Medium};

use crate::{Error, Result};

const ROM_BYTES: usize = 0x4000;
const HALT: u8 = 0x76;

/// Reads the 32K of operating system and BASIC, or 16K of a lower ROM that needs no BASIC.
pub fn read_firmware(file: &[u8]) -> Result<Rom> {
    let mut bytes = contents(file)?;
    if is_expansion(&bytes) {
        return Err(Error::bad_file("this is a disc or expansion ROM, not firmware"));
    }
    if bytes.len() == ROM_BYTES {
        if starts_basic(&bytes) {
            return Err(Error::bad_file(
                "this is only the operating system; join it and then BASIC into one 32K file",
            ));
        }
        bytes.resize(2 * ROM_BYTES, 0xFF);
    }
    Ok(Rom::firmware(&bytes)?)
}

/// Reads a disc ROM or another upper ROM, of up to 16K.
pub fn read_rom(file: &[u8]) -> Result<Rom> {
    Ok(Rom::expansion(&contents(file)?)?)
}

fn contents(file: &[u8]) -> Result<Vec<u8>> {
    // A ROM that has been on a CPC disc keeps the header that it had there.
    let bytes = File::read(file).map_or_else(|_| file.into(), |file| file.data);
    match Medium::identify(&bytes) {
        Some(found) => Err(Error::bad_file(format!("this is {found}, not a ROM"))),
        None => Ok(bytes),
    }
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
    let config = Config::default().with_firmware(&[lower, &[HALT; ROM_BYTES]].concat());
    config.is_ok_and(|config| super::booted(&config).is_some())
}
