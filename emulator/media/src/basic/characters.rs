//! The CPC's 256 characters in Unicode.
//!
//! A code stands for the Latin-1 character of that number, which makes &A3 `£` as on a CPC. Where
//! that would not show, the code is offset: control codes become the control pictures from U+2400,
//! and &7F to &A0 become U+017F to U+01A0.

const CONTROL_PICTURES: u32 = 0x2400;
const UNPRINTABLE: u32 = 0x0100;

pub fn to_unicode(code: u8) -> char {
    let offset = match code {
        ..b' ' => CONTROL_PICTURES,
        0x7F..=0xA0 => UNPRINTABLE,
        _ => 0,
    };
    char::from_u32(offset + u32::from(code)).expect("none of these is a surrogate")
}

/// The reverse of [`to_unicode`]. It also undoes what word processors and web pages do to a
/// listing.
pub fn from_unicode(character: char) -> Option<u8> {
    Some(match character {
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' => b' ',
        '“' | '”' => b'"',
        '‘' | '’' => b'\'',
        '\u{2010}'..='\u{2014}' | '−' => b'-',
        '↑' => b'^',
        ..='\u{1FF}' | '\u{2400}'..='\u{241F}' => {
            let code = character as u8;
            if character > 'ÿ' && to_unicode(code) != character {
                return None;
            }
            code
        }
        _ => return None,
    })
}
