//! Which file on a disc starts it. Discs came with that written on their label, so this is a guess.

use cpc464_media::disc::Entry;
use cpc464_media::{Disc, File, Kind, Name};
use cpc464_spec::Addr;

/// The sector that `|CPM` loads from track 0 and runs.
const BOOT_SECTOR: u8 = 0x41;
/// Names that say "start here", the surest first.
#[rustfmt::skip]
const USUAL_NAMES: [&str; 19] = [
    "DISC", "DISK", "RUNME", "MENU", "START", "DISCO", "GO", "RUN", "AUTOEXEC", "BOOT",
    "LOADER", "CARGADOR", "CARGA", "CHARGEUR", "CHARGE", "LANCEUR", "LADER", "INICIO", "LOAD",
];
/// The extensions that `RUN"` supplies, in the order in which it tries them.
const USUAL_EXTENSIONS: [&str; 3] = ["", "BAS", "BIN"];
/// The fewest letters by which a file is taken to be named after its image.
const LEAST_LIKENESS: usize = 3;

/// The files that are worth trying, the likeliest first. There are none if the disc is better
/// booted. `image` is the name of the disc's own file.
pub fn candidates(disc: &Disc, image: &str) -> Vec<Name> {
    let entries = entries(disc).unwrap_or_default();
    let typable = entries.iter().filter(|entry| can_be_typed(&entry.name));
    let files = typable.filter_map(|entry| Some((entry.hidden, disc.read_file(entry).ok()?)));
    let mut files: Vec<_> = files.filter(|(_, file)| can_be_run(file)).collect();
    // `RUN"GAME` finds a hidden GAME.BAS before the GAME.BIN that the catalogue shows.
    let shown: Vec<Name> = files.iter().filter(|file| !file.0).map(|f| f.1.name.clone()).collect();
    for (hidden, File { name, .. }) in &mut files {
        *hidden &= !has_usual_extension(name) || !shown.iter().any(|it| it.stem() == name.stem());
    }
    let title = image.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next());
    let title = letters(title.unwrap_or_default().as_bytes());
    files.sort_by_key(|(hidden, file @ File { name, kind, .. })| {
        let stem = if has_usual_extension(name) { name.stem() } else { b"" };
        let (usual, stem) = (rank(stem, &USUAL_NAMES), letters(stem));
        let is_titled = stem.len() >= LEAST_LIKENESS && title.starts_with(&stem);
        (
            !is_sure(name),
            !super::loads_from_disc(file),
            *kind == Kind::Ascii && usual == USUAL_NAMES.len() && !is_titled,
            *hidden,
            usual,
            // Demos put a dash in front of the one to run, so that it heads the catalogue.
            !name.as_bytes().starts_with(b"-"),
            !has_usual_extension(name),
            !is_titled,
            rank(name.extension(), &USUAL_EXTENSIONS),
            *kind == Kind::Binary,
            name.stem().len(),
        )
    });
    let Some(((_, best), rest)) = files.split_first() else { return Vec::new() };
    let is_for_cpm = |entry: &Entry| matches!(entry.name.extension(), b"COM" | b"EMS");
    if boots(disc) && (!has_usual_extension(&best.name) || entries.iter().any(is_for_cpm)) {
        return Vec::new();
    }
    let is_rival = |(hidden, file): &&(bool, File)| {
        !is_sure(&best.name) && !hidden && has_usual_extension(&file.name)
    };
    let rivals = rest.iter().filter(is_rival).map(|(_, file)| file);
    [best].into_iter().chain(rivals).map(|file| file.name.clone()).collect()
}

/// The files of user 0, which are those that `RUN"` finds.
pub fn entries(disc: &Disc) -> Result<Vec<Entry>, cpc464_media::Error> {
    Ok(disc.directory()?.entries.into_iter().filter(|entry| entry.user == 0).collect())
}

/// Whether the free firmware of release 0.1 starts the file `name` by itself.
pub fn first_release_starts(disc: &Disc, name: &Name) -> bool {
    let entries = entries(disc).unwrap_or_default();
    let default = Name::from("DISC").find(&entries, |entry| &entry.name);
    default.is_some_and(|entry| entry.name == *name && has_usual_extension(name))
        || entries.len() == 1 && disc.read_file(&entries[0]).is_ok_and(|it| it.kind != Kind::Ascii)
}

/// Whether there is a boot sector with something in it.
pub fn boots(disc: &Disc) -> bool {
    let sector = disc.track(0, 0).and_then(|track| track.sector(BOOT_SECTOR));
    sector.is_some_and(|sector| sector.data.iter().any(|&byte| byte != sector.data[0]))
}

fn letters(name: &[u8]) -> Vec<u8> {
    name.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_uppercase).collect()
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

/// Data may begin with a number too, but a listing goes on with a keyword, a variable or a remark.
fn is_listing(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let first = text[digits..].iter().find(|&&byte| byte != b' ');
    digits > 0 && first.is_some_and(|first| first.is_ascii_alphabetic() || b"'|?:".contains(first))
}
