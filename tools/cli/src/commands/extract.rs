//! `cpc464 extract`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cpc464_harness::output;
use cpc464_harness::start::Program;
use cpc464_media::{Error, File, Kind, Medium, Name};

use crate::{failure, paths, terminal};

/// Copy a file out of a disc, tape or snapshot
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cpc464 extract game.dsk loader.bin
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
    /// Replace files in the folder that have the same name
    #[arg(long)]
    force: bool,
}

/// A file's name, and its contents or why they cannot be had.
type Listed = (Name, Result<File, Error>);

pub fn run(args: Args) -> Result<()> {
    let source = args.file.display();
    let listed = list(Program::open(&args.file)?.medium).with_context(|| source.to_string())?;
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
        paths::check_outputs([output], [&args.file])?;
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
            entries.iter().map(|entry| named(disc.read_file(entry).map(without_padding))).collect()
        }
        Medium::Tape(tape) => tape.files().map(named).collect(),
        Medium::Snapshot(snapshot) => vec![named(Ok(File::ascii("RAM", snapshot.ram)))],
        Medium::Binary(file) => vec![named(Ok(file))],
    };
    files.sort_by_key(|(_, file)| file.is_err());
    Ok(files)
}

/// Cuts text at the Ctrl-Z in its last record. Other data with no header has no known end.
fn without_padding(mut file: File) -> File {
    const RECORD: usize = 128;
    const CTRL_Z: u8 = 0x1A;
    let is_text = |byte: &&u8| byte.is_ascii_whitespace() || !byte.is_ascii_control();
    let text = file.data.iter().take_while(is_text).count();
    if file.kind == Kind::Ascii
        && file.data.get(text) == Some(&CTRL_Z)
        && file.data.len() - text <= RECORD
    {
        file.data.truncate(text);
    }
    file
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
    fn contents(&self, file: &File) -> Vec<u8> {
        if self.header { file.write() } else { file.data.clone() }
    }

    /// Saves each readable file under its own name, having first made sure that all can be.
    fn save_all(&self, listed: Vec<Listed>, folder: &Path) -> Result<()> {
        let readable: Vec<_> = listed.iter().filter_map(|(_, file)| file.as_ref().ok()).collect();
        let paths: Vec<_> = host_names(&readable).map(|name| folder.join(name)).collect();
        paths.iter().try_for_each(|path| self.check_free(path))?;
        output::create_folder(folder)?;
        paths::check_outputs(&paths, [&self.file])?;
        readable.iter().zip(&paths).try_for_each(|(file, path)| self.save(file, path))?;

        let faults = listed.into_iter().map(|(_, file)| file.map(drop));
        failure::join(faults.map(|fault| fault.with_context(|| self.file.display().to_string())))
    }

    /// Refuses a name from a medium if the folder has something there that must not be replaced.
    fn check_free(&self, path: &Path) -> Result<()> {
        let Ok(there) = path.symlink_metadata() else { return Ok(()) };
        let path = path.display();
        // Writing through a link would let the name reach outside the folder.
        ensure!(
            there.is_file(),
            "{path} exists and is not a plain file; name another place with -o"
        );
        ensure!(
            self.force,
            "{path} exists; pass --force to replace it, or -o to name another place"
        );
        Ok(())
    }

    fn save(&self, file: &File, path: &Path) -> Result<()> {
        let contents = self.contents(file);
        output::write(path, &contents)?;
        let addresses = match file.kind {
            Kind::Binary => format!(", loads at {}, entry {}", file.load, file.entry),
            _ => String::new(),
        };
        terminal::tell(format!("wrote {} ({} bytes{addresses})", path.display(), contents.len()));
        Ok(())
    }
}
