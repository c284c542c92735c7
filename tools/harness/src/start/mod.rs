//! Starting a program from its file, as a user would: put the medium in, switch on, and type.
//!
//! Nothing is loaded behind the machine's back, so a program that starts here has been through the
//! firmware and the drive or the deck.
//!
//! ```no_run
//! use cpc464_harness::start::{Program, read_firmware};
//! use cpc464_harness::{Rig, free_config};
//!
//! let mut config = free_config();
//! config.firmware = Some(read_firmware("cpc464.rom")?);
//! let program = Program::open("game.zip")?;
//! let (mut rig, report) = Rig::start(&config, &program.medium, None)?;
//! println!("{}", report.summary);
//! rig.run_frames(1000)?;
//! # Ok::<(), cpc464_harness::Error>(())
//! ```

mod choice;
mod firmware;
mod program;
mod roms;
mod trial;

use choice::Choice;
use cpc464::disc::Drive;
use cpc464::{Config, Cpc};
use cpc464_media::snapshot::Model;
use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Kind, Medium, Name, Snapshot, Tape};
use cpc464_spec::{Addr, Micros};
use firmware::Firmware;
pub use program::Program;
pub use roms::{read_firmware, read_rom};
pub use trial::undocumented_call;

use crate::{Error, Result, Rig};

/// What a file may occupy when it is loaded from disc: AMSDOS works above it.
pub const DISC_LOADS: std::ops::Range<usize> = 0x0040..0xA700;
/// What a file may occupy when it is loaded from tape: the firmware works above it.
pub const TAPE_LOADS: std::ops::Range<usize> = 0x0040..0xB100;

/// How long to wait before answering "Press PLAY then any key", which first throws away whatever
/// was typed ahead.
const ANY_KEY_DELAY: Micros = Micros::frames(10);

/// What [`Rig::start`] decided, in words for the user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// What is being started, such as `starting GAME.BAS from the disc`.
    pub summary: String,
    /// Reasons why it may not run, each with the way out.
    pub warnings: Vec<String>,
}

/// What a user would type to start a disc, such as `RUN"GAME.BAS`, if anything would.
pub fn command_for(disc: &Disc) -> Option<String> {
    let choice =
        Choice::new(disc, None).ok().filter(|choice| !matches!(choice, Choice::Nothing))?;
    Some(choice.command().trim_end().into())
}

impl Rig {
    /// Makes a machine that will start `medium` when it is run. No CPC time has passed.
    ///
    /// `name` is the file to start, where the guess would be wrong, or `|CPM` to boot a disc.
    pub fn start(config: &Config, medium: &Medium, name: Option<&str>) -> Result<(Self, Report)> {
        let mut start = Start { config: config.clone(), report: Report::default() };
        let rig = match (medium, name) {
            (Medium::Disc(disc), _) => start.disc(disc, name)?,
            (Medium::Tape(tape), _) => start.tape(tape, name)?,
            (Medium::Snapshot(snapshot), None) => start.snapshot(snapshot),
            (Medium::Binary(file), None) => start.binary(file)?,
            (_, Some(_)) => {
                return Err(Error::invalid("only a disc or tape has files to choose from"));
            }
        };
        Ok((rig, start.report))
    }
}

struct Start {
    config: Config,
    report: Report,
}

impl Start {
    fn warn(&mut self, warning: impl Into<String>) {
        self.report.warnings.push(warning.into());
    }

    fn has_disc_rom(&self) -> bool {
        self.config.expansion_roms.contains_key(&Config::DISC_ROM)
    }

    /// Queues `keys`, or warns that nothing will read them.
    fn type_in(
        &mut self,
        rig: &mut Rig,
        firmware: &Firmware,
        keys: &str,
    ) -> Result<Option<Micros>> {
        let done = firmware.type_at_prompt(rig, keys)?;
        if done.is_none() {
            self.warn("this firmware shows no prompt, so nothing is typed to start the program");
        }
        Ok(done)
    }

    fn disc(&mut self, disc: &Disc, name: Option<&str>) -> Result<Rig> {
        let choice = Choice::new(disc, name)?;
        let firmware = Firmware::of(&self.config);
        let mut rig = Rig::new(Cpc::new(&self.config));
        rig.cpc_mut().insert_disc(Drive::A, disc.clone());
        if !self.has_disc_rom() {
            self.warn("no disc ROM is fitted, so the firmware cannot read the disc");
        }
        self.report.summary = choice.to_string();
        match choice {
            Choice::File { obvious: true, .. } if firmware.is_free() => return Ok(rig),
            Choice::Boot if firmware.is_free() => {
                self.warn(
                    "a disc that boots may need Amstrad's ROMs: see --firmware and --disc-rom",
                );
            }
            _ => {}
        }
        self.type_in(&mut rig, &firmware, &choice.command())?;
        Ok(rig)
    }

    fn tape(&mut self, tape: &Tape, name: Option<&str>) -> Result<Rig> {
        let file = match name {
            Some(name) => Some(
                tape.file(name)
                    .map_err(|error| {
                        choice::not_found(error, tape.files().flatten().map(|file| file.name))
                    })?
                    .name,
            ),
            None => tape.first_name(),
        };
        self.report.summary = match &file {
            Some(file) if file.as_bytes().is_empty() => "starting the tape".into(),
            Some(file) => format!("starting {file} from the tape"),
            None => "playing the tape".into(),
        };
        if file.is_none() {
            self.warn("the tape has no file that the firmware reads; is it a second side?");
        }

        // Some tapes need the memory that a disc ROM takes, so the default one is left out.
        let free_disc_rom = crate::free_config().expansion_roms.remove(&Config::DISC_ROM);
        if !firmware::is_free(&self.config) {
            self.config.expansion_roms.retain(|_, rom| Some(&*rom) != free_disc_rom.as_ref());
        }
        let firmware = Firmware::of(&self.config);
        let mut rig = Rig::new(Cpc::new(&self.config));
        rig.cpc_mut().insert_tape(tape.clone());
        if firmware.is_free() && name.is_none() {
            return Ok(rig);
        }
        let select = if self.has_disc_rom() { "|TAPE\n" } else { "" };
        let file = file.filter(|_| name.is_some()).unwrap_or_default();
        let command = format!("{select}RUN\"{}\n", choice::typed(&file)?);
        if let Some(done) = self.type_in(&mut rig, &firmware, &command)? {
            rig.schedule_text(done + ANY_KEY_DELAY, "\n")?;
        }
        Ok(rig)
    }

    /// Puts a lone file on a disc of its own, or on a tape if it would load over AMSDOS.
    fn binary(&mut self, file: &File) -> Result<Rig> {
        let mut file = File { name: Name::from("DISC"), ..file.clone() };
        let span = file.load.index()..file.load.index() + file.data.len();
        if file.kind == Kind::Binary && file.entry == Addr(0) && file.load != Addr(0) {
            self.warn("its header gives no entry, so it is entered where it loads");
            file.entry = file.load;
        }
        let rig = if self.config.firmware.is_none() {
            self.snapshot(&Snapshot::running(&file)?)
        } else if self.has_disc_rom()
            && (span.end <= DISC_LOADS.end || span.start >= TAPE_LOADS.end)
        {
            let mut disc = Disc::formatted(Format::Data);
            disc.add_file(&file)?;
            let mut rig = self.disc(&disc, Some("DISC"))?;
            // The disc is thrown away at the end, so it must not seem to keep what is saved.
            rig.cpc_mut().set_write_protected(Drive::A, true);
            rig
        } else {
            let mut tape = Tape::default();
            tape.add_file(&file, Baud::FAST)?;
            self.tape(&tape, None)?
        };
        self.report.summary = match file.kind {
            Kind::Binary => format!("loading at {} and starting at {}", file.load, file.entry),
            kind => format!("starting the {kind} file"),
        };
        Ok(rig)
    }

    fn snapshot(&mut self, snapshot: &Snapshot) -> Rig {
        let (needed, fitted) = (snapshot.ram.len(), self.config.ram.bytes());
        self.report.summary = format!("resuming a {}K snapshot", needed / 1024);
        if snapshot.ram.iter().skip(fitted).any(|&byte| byte != 0) {
            self.warn(format!("only {}K of the snapshot's RAM is fitted", fitted / 1024));
        }
        if snapshot.model == Model::Plus {
            self.warn("the snapshot is of a CPC Plus, whose extra hardware is not emulated");
        }
        if let Some(missing) = firmware::missing_for(snapshot, &self.config) {
            self.warn(format!(
                "the snapshot was taken under {missing}, which a snapshot does not include; \
                 unless the program takes the machine over, it needs that ROM: see --firmware"
            ));
        }
        Rig::new(Cpc::from_snapshot(&self.config, snapshot))
    }
}
