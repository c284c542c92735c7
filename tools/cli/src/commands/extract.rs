//! `cpc464 extract`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cpc464_harness::output::{self, Content, Pending};
use cpc464_harness::{files, open};
use cpc464_media::{Error, File, Kind, Medium, MediumKind, Name, basic};

use crate::{failure, paths, terminal};

/// Copy a file out of a disc, tape or snapshot
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cpc464 extract game.dsk loader.bin
  cpc464 extract game.dsk loader.bas --text -o -
  cpc464 extract game.cdt --all -o files
  cpc464 extract game.sna RAM -o memory.bin")]
pub struct Args {
    /// A .dsk, .cdt, .wav, .sna, AMSDOS binary, or a .zip of one
    file: PathBuf,
    /// The file as `cpc464 ls` shows it, in any letter case; a snapshot has one, RAM
    #[arg(required_unless_present = "all", allow_hyphen_values = true)]
    name: Option<String>,
    /// Copy every file
    #[arg(long, conflicts_with = "name")]
    all: bool,
    /// The file or folder to write to, or - for standard output [default: the current folder]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Keep the AMSDOS header, which holds the load and entry addresses
    #[arg(long)]
    header: bool,
    /// Write BASIC as the text that LIST shows, even if it is protected
    #[arg(long, conflicts_with = "header")]
    text: bool,
    /// Replace files that have the same name, whatever they hold
    #[arg(long)]
    force: bool,
}

/// A file's name, and its contents or why they cannot be had.
type Listed = (Name, Result<File, Error>);

pub fn run(args: Args) -> Result<()> {
    let source = paths::shown(&args.file);
    let mut listed = Vec::new();
    for image in open::software(&args.file)?.images {
        let kind = if matches!(image.medium, Medium::Tape(_)) {
            MediumKind::Tape
        } else {
            MediumKind::Disc
        };
        // A set's further discs need not have a directory.
        let files = list(image.medium)
            .or_else(|error| if listed.is_empty() { Err(error) } else { Ok(Vec::new()) });
        let files = files.with_context(|| source.clone())?.into_iter();
        listed
            .extend(files.map(|(name, file)| (name, file.and_then(|it| args.converted(it, kind)))));
    }
    let output = args.output.as_deref().unwrap_or(Path::new("."));
    let Some(name) = args.name.as_deref().map(Name::from) else {
        ensure!(output != "-", "--all writes to a folder, not to standard output");
        ensure!(!listed.is_empty(), "{source} holds no files");
        return args.save_all(listed, output);
    };
    let Some((_, file)) = name.find(&listed, |(name, _)| name) else {
        bail!("{source} has no file named {name}; `cpc464 ls` lists what it has");
    };
    let file = file.clone().with_context(|| source.to_string())?;
    if output == "-" {
        terminal::print(args.contents(&file))
    } else if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
        args.save_all(vec![(name, Ok(file))], output)
    } else {
        let content = (!args.force).then(|| Content::of(&args.contents(&file)));
        paths::check_outputs([(output, content)], [&args.file])?;
        args.save(&file, output)
    }
}

/// Every file, the readable ones first, since tapes repeat a file in case of a bad copy.
fn list(medium: Medium) -> Result<Vec<Listed>, Error> {
    let named = |file: Result<File, Error>| match &file {
        Ok(File { name, .. }) | Err(Error::Unreadable { name, .. }) => (name.clone(), file),
        Err(_) => (Name::default(), file),
    };
    let mut files: Vec<Listed> = match medium {
        Medium::Disc(disc) => {
            let entries = disc.directory()?.entries;
            entries
                .iter()
                .map(|entry| named(disc.read_file(entry).map(File::without_padding)))
                .collect()
        }
        Medium::Tape(tape) => tape.files().map(named).collect(),
        Medium::Snapshot(snapshot) => vec![named(Ok(File::ascii("RAM", snapshot.ram)))],
        Medium::Binary(file) => vec![named(Ok(file))],
    };
    files.sort_by_key(|(_, file)| file.is_err());
    Ok(files)
}

/// A safe name for each file, with `~2` and so on after any that an earlier one has.
fn host_names(files: &[&File]) -> impl Iterator<Item = String> {
    let mut copies = HashMap::new();
    files.iter().map(move |file| {
        let name = file.name.to_host();
        // Some hosts do not tell letter cases apart.
        let copy = *copies.entry(name.to_ascii_uppercase()).and_modify(|n| *n += 1).or_insert(1);
        if copy == 1 { name } else { format!("{name}~{copy}") }
    })
}

impl Args {
    /// `file`, as a listing if that is asked for and it is BASIC.
    fn converted(&self, file: File, source: MediumKind) -> Result<File, Error> {
        if !self.text || file.kind != Kind::Basic {
            return Ok(file);
        }
        Ok(File { name: file.name.clone(), ..File::ascii("", basic::to_listing(&file, source)?) })
    }

    fn contents(&self, file: &File) -> Vec<u8> {
        if self.header { file.write() } else { file.data.clone() }
    }

    /// Saves each readable file under its own name, having first made sure that all can be.
    fn save_all(&self, listed: Vec<Listed>, folder: &Path) -> Result<()> {
        let readable: Vec<_> = listed.iter().filter_map(|(_, file)| file.as_ref().ok()).collect();
        let paths: Vec<_> = host_names(&readable).map(|name| folder.join(name)).collect();
        readable.iter().zip(&paths).try_for_each(|(file, path)| self.check_free(file, path))?;
        output::create_folder(folder)?;
        paths::check_outputs(paths.iter().map(|path| (path, None)), [&self.file])?;
        readable.iter().zip(&paths).try_for_each(|(file, path)| self.save(file, path))?;

        let faults = listed.into_iter().map(|(_, file)| file.map(drop));
        failure::join(faults.map(|fault| fault.with_context(|| self.file.display().to_string())))
    }

    /// Refuses a name from a medium if the folder has something there that must not be replaced.
    fn check_free(&self, file: &File, path: &Path) -> Result<()> {
        let Ok(there) = path.symlink_metadata() else { return Ok(()) };
        let is_repeat =
            there.is_file() && files::read(path).is_ok_and(|old| old == self.contents(file));
        let path = paths::shown(path);
        // Writing through a link would let the name reach outside the folder.
        ensure!(
            there.is_file(),
            "{path} exists and is not a plain file; name another place with -o"
        );
        ensure!(
            self.force || is_repeat,
            "{path} exists; pass --force to replace it, or -o to name another place"
        );
        Ok(())
    }

    fn save(&self, file: &File, path: &Path) -> Result<()> {
        let contents = self.contents(file);
        Pending::create(path)?.commit_bytes(&contents)?;
        let addresses = match file.kind {
            Kind::Binary => format!(", loads at {}, entry {}", file.load, file.entry),
            _ => String::new(),
        };
        terminal::tell(format!("wrote {} ({} bytes{addresses})", path.display(), contents.len()));
        Ok(())
    }
}
