//! `cpc464 pack`

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cpc464_harness::output::Content;
use cpc464_harness::{Rig, files, free_config};
use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Kind, Medium, Name, Snapshot, Tape, basic};
use cpc464_runner::Software;
use cpc464_runner::start::{DISC_LOADS, TAPE_LOADS};
use cpc464_spec::{Addr, Micros};

use crate::launch::{RomChoice, SymbolFiles};
use crate::{paths, terminal};

/// Put a program on a disc or a tape, or in a snapshot
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cpc464 pack game.bin --load 0x4000 -o game.dsk
  cpc464 pack game.ihx --symbols game.noi -o game.dsk
  cpc464 pack game.bin --load 0x4000 --entry main --symbols game.sym -o game.cdt -o game.wav")]
pub struct Args {
    /// The program: its bytes, with or without an AMSDOS header; Intel HEX; or a BASIC listing
    bin: PathBuf,
    /// Where it loads [default: what its header says]
    #[arg(long, value_name = "ADDR")]
    load: Option<String>,
    /// Where it starts [default: what its header says, or else where it loads]
    #[arg(long, value_name = "ADDR")]
    entry: Option<String>,
    /// A .dsk, .cdt, .wav or .sna to write; may be repeated
    #[arg(short, long, value_name = "OUT", required = true)]
    output: Vec<PathBuf>,
    /// Its name on the disc or tape [default: from BIN's]
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// Another file for the disc or tape, stored as it is unless it is a .bas listing; may be repeated
    #[arg(long, value_name = "FILE")]
    add: Vec<PathBuf>,
    /// The tape's speed
    #[arg(long, default_value_t = Baud::FAST.0, value_parser = clap::value_parser!(u16).range(700..=2500))]
    baud: u16,
    #[command(flatten)]
    symbols: SymbolFiles,
    /// The firmware that a snapshot is taken under, or `free` [default: free]
    #[arg(long, value_name = "FILE")]
    firmware: Option<RomChoice>,
    /// Take the snapshot with no firmware in RAM, and interrupts off
    #[arg(long, conflicts_with = "firmware")]
    bare: bool,
    /// Write a disc or tape even if the program loads over what is loading it, or the output holds other files
    #[arg(long)]
    force: bool,
}

/// All of a DATA disc, which is more than the 64K that a program can be.
const LARGEST_FILE: usize = 178 * 1024;
/// How long a firmware is given to start a program of two bytes from tape.
const LOADING_LIMIT: Micros = Micros::seconds(30);

pub fn run(args: Args) -> Result<()> {
    let program = args.program()?;
    let others = args.add.iter().map(|path| read_file(path, false)).collect::<Result<Vec<_>>>()?;
    // Everything is made and checked before anything is written, so that a mistake changes no file.
    let make = |path: &PathBuf| {
        let image = args.image(path, &program, &others);
        image.with_context(|| format!("cannot make {}", path.display()))
    };
    let images = args.output.iter().map(make).collect::<Result<Vec<_>>>()?;
    let content = |image: &Medium| match image {
        _ if args.force => None,
        Medium::Disc(_) => Some(Content::Disc),
        Medium::Tape(_) => Some(Content::Tape),
        _ => Some(Content::Snapshot),
    };
    let firmware = args.firmware.clone().and_then(RomChoice::into_file);
    let inputs = args.symbols.files().into_iter().chain(firmware).chain(args.add.clone());
    paths::check_outputs(
        args.output.iter().zip(images.iter().map(content)),
        inputs.chain([args.bin.clone()]),
    )?;
    for (image, path) in images.iter().zip(&args.output).filter(|_| !args.force) {
        paths::check_files_kept(path, image, "name another file, or pass --force")?;
    }
    for (image, path) in images.iter().zip(&args.output) {
        paths::write_medium(path, image)?;
        terminal::tell(format!("wrote {}", paths::shown(path)));
    }
    Ok(())
}

/// Reads a file, with or without an AMSDOS header, and names it after its path. Intel HEX becomes a
/// binary, and a listing gets the line ends and characters that a CPC reads.
fn read_file(path: &Path, is_program: bool) -> Result<File> {
    let (bytes, name) = (files::read(path)?, name_after(path));
    // Other text that begins with a number is data.
    let is_source = is_program || matches!(name.extension(), b"BAS" | b"IHX" | b"HEX");
    let file = match File::has_header(&bytes) || is_source && Software::is_text_program(&bytes) {
        true => {
            match Software::read("", &bytes).with_context(|| paths::shown(path))?.images.pop() {
                Some(cpc464_runner::Image { medium: Medium::Binary(file), .. }) => file,
                _ => File::ascii("", bytes),
            }
        }
        false => File::ascii("", bytes),
    };
    ensure!(file.data.len() <= LARGEST_FILE, "{} is larger than a disc", paths::shown(path));
    Ok(File { name, ..file })
}

/// The name of `path`, as nearly as AMSDOS allows.
fn name_after(path: &Path) -> Name {
    let part = |part: Option<&OsStr>, length| -> String {
        let text = part.unwrap_or_default().to_string_lossy().to_ascii_uppercase();
        let allowed = text.bytes().filter(|&byte| Name::allows(byte) && byte != b'"');
        allowed.take(length).map(char::from).collect()
    };
    let stem = Some(part(path.file_stem(), 8)).filter(|stem| !stem.is_empty());
    let name = format!("{}.{}", stem.as_deref().unwrap_or("PROGRAM"), part(path.extension(), 3));
    name.trim_end_matches('.').into()
}

impl Args {
    /// The program, with its name and addresses.
    fn program(&self) -> Result<File> {
        let mut rig = Rig::bare();
        rig.add_symbols(self.symbols.read()?);
        let address = |text: &Option<String>| text.as_deref().map(|it| rig.address(it)).transpose();
        let load = address(&self.load).context("--load")?;
        let entry = address(&self.entry).context("--entry")?;
        let mut file = read_file(&self.bin, true)?;
        if (file.kind, file.entry) == (Kind::Binary, Addr(0)) {
            file.entry = self.symbols.c_entry()?.unwrap_or(file.entry);
        }
        self.place(file, load, entry).with_context(|| self.bin.display().to_string())
    }

    /// Gives `file` its name, and the addresses asked for in place of its header's.
    fn place(&self, mut file: File, load: Option<Addr>, entry: Option<Addr>) -> Result<File> {
        ensure!(!file.data.is_empty(), "it is empty");
        let is_listing = file.kind == Kind::Ascii && basic::is_listing(&file.data);
        if file.kind == Kind::Ascii && !is_listing {
            if let Some(found) = Medium::identify(&file.data) {
                ensure!(self.force, "this is {found}, not a Z80 program; --force packs it anyway");
            }
            ensure!(load.is_some(), "it has no AMSDOS header, so say where it loads with --load");
            file.kind = Kind::Binary;
        }
        let in_header = Some(file.entry)
            .filter(|&entry| entry != Addr(0) && load.is_none_or(|load| load == file.load));
        file.load = load.unwrap_or(file.load);
        let extension = if file.kind == Kind::Basic || is_listing { "BAS" } else { "BIN" };
        let default = format!("{}.{extension}", String::from_utf8_lossy(file.name.stem()));
        file.name = self.name.as_deref().unwrap_or(&default).into();
        if file.kind == Kind::Binary {
            file.entry = entry.or(in_header).unwrap_or(file.load);
            let (span, size) = (span(&file), file.data.len());
            ensure!(span.end <= 0x1_0000, "{size} bytes at {} run past &FFFF", file.load);
            ensure!(
                self.force || span.contains(&file.entry.index()),
                "the entry {} is outside the program, which takes {}; --force packs it anyway",
                file.entry,
                describe(&span)
            );
        }
        Ok(file)
    }

    fn image(&self, path: &Path, program: &File, others: &[File]) -> Result<Medium> {
        let mut contents = [program].into_iter().chain(others);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "dsk" => {
                self.check_fit(program, DISC_LOADS, "disc")?;
                let mut disc = Disc::formatted(Format::Data);
                contents.try_for_each(|file| disc.add_file(file))?;
                Ok(disc.into())
            }
            "cdt" | "wav" => {
                self.check_fit(program, TAPE_LOADS, "tape")?;
                let mut tape = Tape::default();
                contents.try_for_each(|file| tape.add_file(file, Baud(self.baud)))?;
                Ok(tape.into())
            }
            "sna" => {
                ensure!(others.is_empty(), "a snapshot has no room for --add");
                Ok(self.snapshot(program)?.into())
            }
            _ => bail!("its name must end in .dsk, .cdt, .wav or .sna"),
        }
    }

    fn check_fit(&self, program: &File, room: Range<usize>, medium: &str) -> Result<()> {
        ensure!(
            self.force || program.kind == Kind::Ascii || fits(program, &room),
            "the program takes {}, but RUN\" from {medium} can load only {}; \
             move it, make a .sna, or pass --force",
            describe(&span(program)),
            describe(&room)
        );
        Ok(())
    }

    /// The machine as `RUN"` leaves it at the entry, or a bare one if the firmware has no room.
    fn snapshot(&self, program: &File) -> Result<Snapshot> {
        let bare = Snapshot::running(program)?;
        if self.bare || self.firmware.is_none() && !fits(program, &TAPE_LOADS) {
            return Ok(bare);
        }
        self.check_fit(program, TAPE_LOADS, "tape")?;
        let mut config = free_config();
        if let Some(choice) = &self.firmware {
            choice.fit_as_firmware(&mut config)?;
        }
        config.expansion_roms.clear();
        // To save time the firmware runs a stand-in at the entry, and the program then replaces it.
        const WAIT: [u8; 2] = [0x18, 0xFE]; // jr $
        let at = program.entry.index().clamp(TAPE_LOADS.start, TAPE_LOADS.end - WAIT.len());
        let at = Addr(at as u16);
        let (mut rig, _) = Rig::start(&config, Medium::from(File::binary("", at, at, WAIT)), None)?;
        let entered = |rig: &Rig| Ok(rig.cpc().pc() == at && rig.cpc().peek(at) == WAIT[0]);
        rig.within(LOADING_LIMIT).run_until("the firmware to start a program", entered)?;
        rig.cpc_mut().load(at, &[0; WAIT.len()]);
        rig.cpc_mut().load(program.load, &program.data);
        let mut snapshot = rig.runner().snapshot();
        snapshot.cpu.pc = program.entry.0;
        Ok(snapshot)
    }
}

fn span(file: &File) -> Range<usize> {
    file.load.index()..file.load.index() + file.data.len()
}

fn fits(file: &File, room: &Range<usize>) -> bool {
    room.start <= span(file).start && span(file).end <= room.end
}

fn describe(span: &Range<usize>) -> String {
    format!("&{:04X}-&{:04X}", span.start, span.end - 1)
}
