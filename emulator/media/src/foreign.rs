//! Naming files that cannot be read, by how they begin.

macro_rules! disc {
    ($what:literal) => {
        concat!($what, " (convert it to an extended DSK)")
    };
}

macro_rules! sound {
    ($what:literal) => {
        concat!($what, " (if it is of a tape, convert it to WAV)")
    };
}

/// Signatures, in which `?` stands for any byte.
type Signatures = &'static [(&'static [u8], &'static str)];

const UNSUPPORTED_MEDIA: Signatures = &[
    (b"CAPS\0", disc!("an IPF or CT Raw flux image")),
    (b"HXCPICFE", disc!("an HFE flux image")),
    (b"HXCHFEV3", disc!("an HFE flux image")),
    (b"HXCMFM\0", disc!("an HxC MFM image")),
    (b"A2R?\xFF\n\r\n", disc!("an A2R flux image")),
    (b"IMD ?.", disc!("an ImageDisk image")),
    (b"Compressed Square Wave", "a CSW recording (convert it to CDT or WAV)"),
    (b"PZXT", "a PZX tape image (convert it to CDT or WAV)"),
    (b"Creative Voice File", sound!("a VOC recording")),
    (b"ID3?\0", sound!("an MP3 recording")),
    (b"fLaC", sound!("a FLAC recording")),
    (b"OggS\0", sound!("an Ogg recording")),
    (b"FORM????AIF", sound!("an AIFF recording")),
    (b"\0\0\0?ftyp", sound!("an MP4 recording")),
    (b"RW - SNR", "an SNR recording of a WinAPE session (save a snapshot from it there)"),
    (b"RIFF????AMS!", "a cartridge for the CPC Plus, in CPR format"),
];

const OTHER_FILES: Signatures = &[
    (b"PK\x03\x04", "a zip archive"),
    (b"7z\xBC\xAF", "a 7-Zip archive (unpack it first)"),
    (b"Rar!", "a RAR archive (unpack it first)"),
    (b"\x1F\x8B\x08", "a gzip archive (unpack it first)"),
    (b"\xFD7zXZ", "an xz archive (unpack it first)"),
    (b"BZh?1AY", "a bzip2 archive (unpack it first)"),
    (b"??-lh?-", "an LHA archive (unpack it first)"),
    (b"\x89PNG", "a PNG picture"),
    (b"\x7FELF", "a program for this computer"),
];

/// These are matched in lower case, after any byte order mark and spaces.
const TEXTS: Signatures = &[
    (b"mv - cpc", "a disc image"),
    (b"extended", "a disc image"),
    (b"zxtape!", "a tape image"),
    (b"mv - sna", "a snapshot"),
    (b"<!doctype", "a web page (download the file itself, not the page that shows it)"),
    (b"<html", "a web page (download the file itself, not the page that shows it)"),
    (b"version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the file)"),
];

pub(crate) fn unsupported_medium(bytes: &[u8]) -> Option<&'static str> {
    match *bytes {
        // SCP's signature is short, so its revolutions and its range of tracks must be likely too.
        [b'S', b'C', b'P', _, _, 1..=31, first, last, ..] if first <= last => {
            Some(disc!("an SCP flux image"))
        }
        // With no tag, an MP3 begins with a frame: its sync, layer III, a bit rate and a sample
        // rate.
        [0xFF, 0xFA | 0xFB | 0xF2 | 0xF3 | 0xE2 | 0xE3, rates @ 0x10..0xF0, ..]
            if rates & 0x0C != 0x0C =>
        {
            Some(sound!("an MP3 recording"))
        }
        _ => find(UNSUPPORTED_MEDIA, bytes),
    }
}

pub(crate) fn other_file(bytes: &[u8]) -> Option<&'static str> {
    if bytes.is_empty() {
        return Some("an empty file");
    }
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
    let start = text[..text.len().min(32)].to_ascii_lowercase();
    find(OTHER_FILES, bytes).or_else(|| find(TEXTS, &start))
}

fn find(signatures: Signatures, bytes: &[u8]) -> Option<&'static str> {
    let begins = |signature: &[u8]| {
        bytes.len() >= signature.len()
            && signature.iter().zip(bytes).all(|(&wanted, &byte)| wanted == b'?' || wanted == byte)
    };
    signatures.iter().find(|(signature, _)| begins(signature)).map(|&(_, what)| what)
}
