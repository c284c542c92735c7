//! Intel HEX, which SDCC links to.

use cpc464_media::File;
use cpc464_spec::Addr;
use ihex::Record;

use crate::text::numbered_lines;
use crate::{Error, Result};

/// Whether `bytes` begin as a record does: a colon, then a length, an address, a type and a sum.
pub fn is_hex(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let digits = text.strip_prefix(b":").and_then(|rest| rest.get(..10));
    digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
}

/// One binary from the lowest address to the highest, with zeros in the gaps. Its entry is 0 unless
/// a record gives one.
pub fn read(bytes: &[u8]) -> Result<File> {
    let (mut memory, mut entry) = (vec![None; 1 << 16], 0);
    for (number, line) in numbered_lines(&String::from_utf8_lossy(bytes)) {
        let bad = |why: &str| Error::bad_file(format!("line {number} of the Intel HEX {why}"));
        if line.is_empty() {
            continue;
        }
        match Record::from_record_string(line).map_err(|why| bad(&format!("is damaged: {why}")))? {
            Record::Data { offset, value } => {
                let place = memory[offset.into()..].get_mut(..value.len());
                let place = place.ok_or_else(|| bad("runs past &FFFF"))?;
                place.iter_mut().zip(value).for_each(|(to, byte)| *to = Some(byte));
            }
            Record::StartSegmentAddress { cs: 0, ip } => entry = ip,
            Record::StartLinearAddress(address @ ..0x1_0000) => entry = address as u16,
            Record::ExtendedSegmentAddress(0) | Record::ExtendedLinearAddress(0) => {}
            Record::EndOfFile => {
                let first = memory.iter().position(Option::is_some);
                let (first, last) = (first.zip(memory.iter().rposition(Option::is_some)))
                    .ok_or_else(|| bad("ends it before any data"))?;
                let data: Vec<_> = memory[first..=last].iter().map(|it| it.unwrap_or(0)).collect();
                return Ok(File::binary("", Addr(first as u16), Addr(entry), data));
            }
            _ => return Err(bad("has an address past &FFFF")),
        }
    }
    Err(cpc464_media::Error::Truncated("its Intel HEX records".into()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_in_any_order_make_one_binary() {
        let text = ":01400300c9f3\r\n\r\n:024000003E0779\r\n:00000001FF\r\n";
        let expected = File::binary("", Addr(0x4000), Addr(0), [0x3E, 7, 0, 0xC9]);
        assert!(is_hex(text.as_bytes()));
        assert_eq!(read(text.as_bytes()), Ok(expected));
    }

    #[test]
    fn damage_is_named_with_its_line() {
        let error = |text: &str| read(text.as_bytes()).unwrap_err().to_string();
        assert!(error(":024000003E0779\n:024000003E0778").starts_with("line 2 "));
        assert!(error(":02FFFF003E07BB").ends_with("runs past &FFFF"));
        assert!(error(":024000003E0779").contains("cut short"));
    }
}
