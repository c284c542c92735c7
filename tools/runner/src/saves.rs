//! A program's saves, file by file: what replacing a medium would lose, and moving them to a new
//! build.

use cpc464_media::{Disc, Medium, Name};

/// The files on `old` that are not on `new`. Backups that AMSDOS makes for itself do not count.
/// There is no answer if `old` is not made of files, or is another kind of medium.
pub fn files_lost(old: &Medium, new: &Medium) -> Option<Vec<Name>> {
    let names = |medium: &Medium| -> Option<Vec<(u8, Name)>> {
        match medium {
            Medium::Disc(disc) => Some(
                disc.directory().ok()?.entries.into_iter().map(|it| (it.user, it.name)).collect(),
            ),
            Medium::Tape(tape) => Some(tape.files().flatten().map(|file| (0, file.name)).collect()),
            _ => None,
        }
    };
    (std::mem::discriminant(old) == std::mem::discriminant(new)).then_some(())?;
    let kept = names(new).unwrap_or_default();
    let lost = names(old)?.into_iter().filter(|file| !kept.contains(file)).map(|(_, name)| name);
    Some(lost.filter(|name| !matches!(name.extension(), b"BAK" | b"$$$")).collect())
}

/// Whether `saved` may be `old` after a program has saved on it: whether they share a file, if `old`
/// has any.
pub fn is_same_title(old: &Disc, saved: &Disc) -> bool {
    let (old, blank) = (old.clone().into(), Disc::default().into());
    let (all, lost) = (files_lost(&old, &blank), files_lost(&old, &saved.clone().into()));
    all.zip(lost).is_none_or(|(all, lost)| all.is_empty() || lost.len() < all.len())
}

/// `new` with the files that turned `old` into `saved`. There is none if those were not files, or
/// do not fit.
pub fn carry_over(old: &Disc, saved: &Disc, new: &Disc) -> Option<Disc> {
    if old == new {
        return Some(saved.clone());
    }
    let (before, mut disc) = (old.directory().ok()?.entries, new.clone());
    let mut has_changed = false;
    for entry in saved.directory().ok()?.entries {
        let is_same_file =
            |it: &&cpc464_media::disc::Entry| it.user == entry.user && it.name == entry.name;
        let records = saved.read_records(&entry).ok();
        if before.iter().find(is_same_file).is_some_and(|it| old.read_records(it).ok() == records) {
            continue;
        }
        (entry.user == 0).then_some(())?;
        if let Some(outdated) = disc.directory().ok()?.entries.iter().find(is_same_file) {
            disc.remove_file(outdated).ok()?;
        }
        disc.add_file(&saved.read_file(&entry).ok()?).ok()?;
        has_changed = true;
    }
    (has_changed || old == saved).then_some(disc)
}

#[cfg(test)]
mod tests {
    use cpc464_media::{File, Format};

    use super::*;

    fn disc(files: &[(&str, u8)]) -> Disc {
        let mut disc = Disc::formatted(Format::Data);
        files.iter().for_each(|&(name, byte)| disc.add_file(&File::basic(name, [byte])).unwrap());
        disc
    }

    #[test]
    fn a_new_build_gets_what_was_saved_on_the_old_one() {
        let old = disc(&[("GAME", 1), ("SCORES", 1)]);
        let saved = disc(&[("GAME", 1), ("SCORES", 2), ("SLOT", 3)]);
        let merged = carry_over(&old, &saved, &disc(&[("GAME", 9), ("SCORES", 1)])).unwrap();
        assert_eq!(
            ["GAME", "SCORES", "SLOT"].map(|it| merged.file(it).unwrap().data[0]),
            [9, 2, 3]
        );
    }

    #[test]
    fn a_save_that_is_no_file_cannot_be_carried_over() {
        let old = disc(&[("GAME", 1)]);
        let mut saved = old.clone();
        saved.track_mut(39, 0).unwrap().sectors[0].data[0] = 7;
        assert_eq!(carry_over(&old, &saved, &disc(&[("GAME", 2)])), None);
        assert_eq!(carry_over(&old, &saved, &old), Some(saved));
    }

    #[test]
    fn only_other_files_are_lost() {
        let old = disc(&[("GAME", 1), ("GAME.BAK", 1), ("NOTES", 1)]).into();
        assert_eq!(files_lost(&old, &disc(&[("GAME", 2)]).into()), Some(vec!["NOTES".into()]));
    }
}
