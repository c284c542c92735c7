//! Which file on a disc starts it. Discs came with that written on their label, so this is a guess.

use std::fmt;

use cpc464_media::disc::Entry;
use cpc464_media::{Disc, File, Kind, Name};
use cpc464_spec::Addr;

use crate::{Error, Result};

/// The sector that `|CPM` loads from track 0 and runs.
const BOOT_SECTOR: u8 = 0x41;
/// Names that say "start here", the surest first.
const USUAL_NAMES: [&str; 8] = ["DISC", "DISK", "RUNME", "MENU", "START", "DISCO", "GO", "RUN"];
/// The extensions that `RUN"` supplies, in the order in which it tries them.
const USUAL_EXTENSIONS: [&str; 3] = ["", "BAS", "BIN"];
/// The most names that a message lists.
const MOST_LISTED: usize = 12;

/// How a disc is started.
pub enum Choice {
    File {
        name: Name,
        /// Whether the free firmware would start it unasked.
        obvious: bool,
        /// Other files that might have been the one.
        rivals: Vec<Name>,
    },
    /// The boot sector.
    Boot,
    /// No way was found, so the disc is listed.
    Nothing,
}

impl Choice {
    pub fn new(disc: &Disc, asked: Option<&str>) -> Result<Self> {
        if asked.is_some_and(|name| name.trim().eq_ignore_ascii_case("|CPM")) {
            return Ok(Self::Boot);
        }
        let entries = disc.directory().map(|directory| directory.entries);
        let mut entries = if asked.is_some() { entries? } else { entries.unwrap_or_default() };
        entries.retain(|entry| entry.user == 0);
        let (name, rivals) = match asked {
            Some(asked) => {
                let asked = Name::from(asked.trim());
                let entry = asked.find(&entries, |entry| &entry.name).ok_or_else(|| {
                    let names = entries.iter().map(|entry| entry.name.clone());
                    not_found(cpc464_media::Error::NoSuchFile(asked.clone()), names)
                })?;
                typed(&entry.name)?;
                (entry.name.clone(), Vec::new())
            }
            None => match guess(disc, &entries) {
                Some(guess) => guess,
                None => return Ok(if boots(disc) { Self::Boot } else { Self::Nothing }),
            },
        };
        let default = Name::from("DISC").find(&entries, |entry| &entry.name);
        let obvious = default.is_some_and(|entry| entry.name == name && has_usual_extension(&name))
            || entries.len() == 1 && disc.read_file(&entries[0])?.kind != Kind::Ascii;
        Ok(Self::File { name, obvious, rivals })
    }

    /// What a user would type.
    pub fn command(&self) -> String {
        match self {
            Self::File { name, .. } => {
                format!("RUN\"{}\n", String::from_utf8_lossy(name.as_bytes()))
            }
            Self::Boot => "|CPM\n".into(),
            Self::Nothing => "CAT\n".into(),
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { name, rivals, .. } if rivals.is_empty() => {
                write!(f, "starting {name} from the disc")
            }
            Self::File { name, rivals, .. } => {
                let rivals = list(rivals.iter().cloned());
                write!(f, "starting {name} from the disc (--start picks another: {rivals})")
            }
            Self::Boot => f.write_str("booting the disc with |CPM"),
            Self::Nothing => {
                f.write_str("nothing on the disc can be started, so it is only listed")
            }
        }
    }
}

/// The likeliest file, and its rivals. There is none if the disc is better booted.
fn guess(disc: &Disc, entries: &[Entry]) -> Option<(Name, Vec<Name>)> {
    let typable = entries.iter().filter(|entry| can_be_typed(&entry.name));
    let files = typable.filter_map(|entry| Some((entry.hidden, disc.read_file(entry).ok()?)));
    let mut files: Vec<_> = files.filter(|(_, file)| can_be_run(file)).collect();
    // `RUN"GAME` finds a hidden GAME.BAS before the GAME.BIN that the catalogue shows.
    let shown: Vec<Name> = files.iter().filter(|file| !file.0).map(|f| f.1.name.clone()).collect();
    for (hidden, File { name, .. }) in &mut files {
        *hidden &= !has_usual_extension(name) || !shown.iter().any(|it| it.stem() == name.stem());
    }
    files.sort_by_key(|(hidden, File { name, kind, .. })| {
        (
            *kind == Kind::Ascii,
            !is_sure(name),
            *hidden,
            rank(name.stem(), &USUAL_NAMES),
            // Demos put a dash in front of the one to run, so that it heads the catalogue.
            !name.as_bytes().starts_with(b"-"),
            rank(name.extension(), &USUAL_EXTENSIONS),
            *kind == Kind::Binary,
            name.stem().len(),
        )
    });
    let ((_, best), rest) = files.split_first()?;

    let is_for_cpm = |entry: &Entry| matches!(entry.name.extension(), b"COM" | b"EMS");
    if boots(disc) && (!has_usual_extension(&best.name) || entries.iter().any(is_for_cpm)) {
        return None;
    }
    let rivals = rest.iter().filter(|(hidden, file)| {
        !is_sure(&best.name) && !hidden && has_usual_extension(&file.name)
    });
    Some((best.name.clone(), rivals.map(|(_, file)| file.name.clone()).collect()))
}

fn is_sure(name: &Name) -> bool {
    matches!(name.stem(), b"DISC" | b"DISK")
}

/// Where `part` of a name comes among the `usual` ones, or after them all.
fn rank(part: &[u8], usual: &[&str]) -> usize {
    usual.iter().take_while(|usual| usual.as_bytes() != part).count()
}

fn has_usual_extension(name: &Name) -> bool {
    USUAL_EXTENSIONS.iter().any(|usual| usual.as_bytes() == name.extension())
}

/// AMSDOS puts what is typed in upper case, so a name with a small letter cannot be reached.
fn can_be_typed(name: &Name) -> bool {
    name.is_valid_on_disc()
        && !name.as_bytes().iter().any(|&byte| byte == b'"' || byte.is_ascii_lowercase())
}

fn can_be_run(file: &File) -> bool {
    match file.kind {
        Kind::Basic => true,
        Kind::Binary => file.entry != Addr(0),
        Kind::Ascii => matches!(file.name.extension(), b"" | b"BAS") && is_listing(&file.data),
        Kind::Other(_) => false,
    }
}

/// A listing begins with a line number and then a keyword, a variable or a remark.
fn is_listing(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let first = text[digits..].iter().find(|&&byte| byte != b' ');
    digits > 0 && first.is_some_and(|first| first.is_ascii_alphabetic() || b"'|?:".contains(first))
}

/// Whether there is a boot sector with something in it.
fn boots(disc: &Disc) -> bool {
    let sector = disc.track(0, 0).and_then(|track| track.sector(BOOT_SECTOR));
    sector.is_some_and(|sector| sector.data.iter().any(|&byte| byte != sector.data[0]))
}

/// A name as it is typed between quotes.
pub fn typed(name: &Name) -> Result<String> {
    let on_a_key =
        |&byte: &u8| matches!(byte, b' '..=b'~' if byte != b'"').then(|| char::from(byte));
    let text: Option<String> = name.as_bytes().iter().map(on_a_key).collect();
    text.ok_or_else(|| Error::invalid(format!("{name} cannot be typed after RUN\"")))
}

/// Adds the names that there are to the error for one that there is not.
pub fn not_found(error: cpc464_media::Error, names: impl Iterator<Item = Name>) -> Error {
    match list(names) {
        names if names.is_empty() => error.into(),
        names => Error::invalid(format!("{error}; the files are {names}")),
    }
}

fn list(names: impl Iterator<Item = Name>) -> String {
    let mut names: Vec<String> = names.take(MOST_LISTED + 1).map(|name| name.to_string()).collect();
    if let Some(one_too_many) = names.get_mut(MOST_LISTED) {
        *one_too_many = "…".into();
    }
    names.join(", ")
}
