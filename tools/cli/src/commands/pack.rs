//! `cpc464 pack`

use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cpc464_harness::start::{DISC_LOADS, TAPE_LOADS, read_firmware};
use cpc464_harness::{Rig, Symbols, free_config};
use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Kind, Medium, Name, Snapshot, Tape};
use cpc464_spec::{Addr, Micros};

use super::extract::is_same_file;
use crate::output;

/// Put a program on a disc or a tape, or in a snapshot
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cpc464 pack game.bin --load 0x4000 -o game.dsk
  cpc464 pack game.bin --load 0x4000 --entry main --symbols game.sym -o game.cdt -o game.wav")]
pub struct Args {
    /// The program's bytes, with or without an AMSDOS header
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
    /// Another file for the disc or tape, stored as it is; may be repeated
    #[arg(long, value_name = "FILE")]
    add: Vec<PathBuf>,
    /// The tape's speed
    #[arg(long, default_value_t = Baud::FAST.0, value_parser = clap::value_parser!(u16).range(700..=2500))]
    baud: u16,
    /// A symbol file, so that addresses can be given by name
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// The firmware that a snapshot is taken under [default: the free one]
    #[arg(long, value_name = "FILE")]
    firmware: Option<PathBuf>,
    /// Take the snapshot with no firmware in RAM, and interrupts off
    #[arg(long, conflicts_with = "firmware")]
    bare: bool,
    /// Write a disc or tape even if the program loads over what is loading it
    #[arg(long)]
    force: bool,
}

/// All of a DATA disc, which is more than the 64K that a program can be.
const LARGEST_FILE: u64 = 178 * 1024;

pub fn run(args: Args) -> Result<()> {
    let program = args.program().with_context(|| args.bin.display().to_string())?;
    let others =
        args.add.iter().map(|path| read_file(path).with_context(|| path.display().to_string()));
    let others = others.collect::<Result<Vec<_>>>()?;
    // Everything is made before anything is written, so that a mistake changes no file.
    let images = args.output.iter().map(|path| {
        let mut inputs = args.add.iter().chain([&args.bin]);
        ensure!(!inputs.any(|input| is_same_file(input, path)), "it is also an input");
        args.image(path, &program, &others)
    });
    let images = images
        .zip(&args.output)
        .map(|(image, path)| image.with_context(|| format!("cannot make {}", path.display())));
    for (image, path) in images.collect::<Result<Vec<_>>>()?.iter().zip(&args.output) {
        output::write(path, image)?;
        eprintln!("wrote {}", path.display());
    }
    Ok(())
}

/// Reads a file, and names it as nearly as AMSDOS allows after its path.
fn read_file(path: &Path) -> Result<File> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_FILE, "it is larger than a disc");
    let file = if File::has_header(&bytes) { File::read(&bytes)? } else { File::ascii("", bytes) };
    let part = |part: Option<&std::ffi::OsStr>, length| -> String {
        let text = part.unwrap_or_default().to_string_lossy().to_ascii_uppercase();
        text.bytes()
            .filter(|&b| Name::allows(b) && b != b'"')
            .take(length)
            .map(char::from)
            .collect()
    };
    let stem = Some(part(path.file_stem(), 8)).filter(|stem| !stem.is_empty());
    let name = format!("{}.{}", stem.as_deref().unwrap_or("PROGRAM"), part(path.extension(), 3));
    Ok(File { name: name.trim_end_matches('.').into(), ..file })
}

impl Args {
    fn program(&self) -> Result<File> {
        let mut rig = Rig::new(cpc464::Cpc::new(&cpc464::Config::default()));
        if let Some(path) = &self.symbols {
            rig.add_symbols(Symbols::open(path)?);
        }
        let address = |text: &Option<String>| text.as_deref().map(|it| rig.address(it)).transpose();
        let (load, entry) = (address(&self.load)?, address(&self.entry)?);

        let mut file = read_file(&self.bin)?;
        ensure!(!file.data.is_empty(), "it is empty");
        if file.kind == Kind::Ascii {
            if let Some(found) = Medium::identify(&file.data) {
                ensure!(self.force, "this is {found}, not a Z80 program; --force packs it anyway");
            }
            ensure!(load.is_some(), "it has no AMSDOS header, so say where it loads with --load");
            file.kind = Kind::Binary;
        }
        let in_header = Some(file.entry)
            .filter(|&entry| entry != Addr(0) && load.is_none_or(|load| load == file.load));
        file.load = load.unwrap_or(file.load);
        let extension = if file.kind == Kind::Basic { "BAS" } else { "BIN" };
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

    fn image(&self, path: &Path, program: &File, others: &[File]) -> Result<Vec<u8>> {
        let mut files = [program].into_iter().chain(others);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "dsk" => {
                self.check_fit(program, DISC_LOADS, "disc")?;
                let mut disc = Disc::formatted(Format::Data);
                files.try_for_each(|file| disc.add_file(file))?;
                Ok(disc.write())
            }
            "cdt" | "wav" => {
                self.check_fit(program, TAPE_LOADS, "tape")?;
                let mut tape = Tape::default();
                files.try_for_each(|file| tape.add_file(file, Baud(self.baud)))?;
                Ok(if extension == "wav" { tape.write_wav() } else { tape.write() })
            }
            "sna" => {
                ensure!(others.is_empty(), "a snapshot has no room for --add");
                Ok(self.snapshot(program)?.write())
            }
            _ => bail!("its name must end in .dsk, .cdt, .wav or .sna"),
        }
    }

    fn check_fit(&self, program: &File, room: Range<usize>, medium: &str) -> Result<()> {
        ensure!(
            self.force || fits(program, &room),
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
        if let Some(path) = &self.firmware {
            config.firmware = Some(read_firmware(path)?);
        }
        config.expansion_roms.clear();
        // Only the entry goes through the tape, as a loop that waits for the rest.
        const WAIT: [u8; 2] = [0x18, 0xFE];
        let at = Addr(program.entry.0.clamp(0x0040, 0xB0FE));
        let (mut rig, _) = Rig::start(&config, &File::binary("", at, at, WAIT).into(), None)?;
        let entered = |rig: &Rig| Ok(rig.cpc().pc() == at && rig.cpc().peek(at) == WAIT[0]);
        rig.within(Micros::seconds(30)).run_until("the firmware to start a program", entered)?;
        rig.cpc_mut().load(at, &[0; WAIT.len()]);
        rig.cpc_mut().load(program.load, &program.data);
        let mut snapshot = rig.cpc().snapshot();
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
