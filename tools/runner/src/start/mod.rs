//! Starting a program as a user would: put the medium in, switch on, and type.
//!
//! Nothing is loaded behind the machine's back, so a program that starts here has been through the
//! firmware and the drive or the deck.

mod choice;
mod report;
mod trial;

use std::ops::Range;
use std::sync::Arc;

pub use choice::candidates;
use cpc464::{Config, Cpc};
use cpc464_media::snapshot::Model;
use cpc464_media::tape::Baud;
use cpc464_media::{Disc, File, Format, Kind, Medium, Name, Snapshot, Tape};
use cpc464_spec::{Addr, Key, Micros};
pub use report::{Report, Start, Warning};

use crate::keys::KeyTable;
use crate::{Error, Image, Result, Runner, Software, firmware, free_config};

/// What a file may occupy when it is loaded from disc: AMSDOS works above it.
pub const DISC_LOADS: Range<usize> = 0x0040..0xA700;
/// What a file may occupy when it is loaded from tape: the firmware works above it.
pub const TAPE_LOADS: Range<usize> = 0x0040..0xB100;
const LONE_NAME: &str = "DISC";
/// How long to wait before answering "Press PLAY then any key", which first throws away whatever
/// was typed ahead.
const ANY_KEY_DELAY: Micros = Micros::frames(10);
/// How long Shift is held to keep the free firmware of release 0.1 from starting a file itself.
const FIRST_RELEASE_HOLD: Micros = Micros::frames(10);

/// The machine to start a program on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// What is fitted.
    pub config: Config,
    /// Whether the RAM expansion is fitted when the program first selects one of its banks.
    pub expands: bool,
}

/// The free ROMs, and as much RAM as the program asks for.
impl Default for Setup {
    fn default() -> Self {
        Self { config: free_config(), expands: true }
    }
}

/// Just this machine.
impl From<Config> for Setup {
    fn from(config: Config) -> Self {
        Self { config, expands: false }
    }
}

impl Runner {
    /// Makes a machine that will start `software` when it is run. No CPC time has passed.
    pub fn start(setup: &Setup, software: &Software) -> Result<(Self, Report)> {
        let mut starter = Starter { setup: setup.clone(), warnings: Vec::new() };
        let (first, asked) = (software.images.first(), software.start.as_deref());
        let (mut runner, start) = match first.map(|image| (image, &image.medium)) {
            None => (starter.switch_on(), Start::Prompt),
            Some((image, _)) if asked == Some("") => {
                (starter.switch_on_with(image)?, Start::Prompt)
            }
            Some((image, Medium::Disc(disc))) => starter.disc(image, disc, asked)?,
            Some((image, Medium::Tape(tape))) => starter.tape(image, tape, asked)?,
            Some(_) if asked.is_some() => return Err(Error::NoFiles),
            Some((_, Medium::Snapshot(snapshot))) => starter.snapshot(snapshot),
            Some((image, Medium::Binary(file))) => starter.lone_file(image, file)?,
        };

        runner.program = first.cloned().map(Arc::new);
        for image in software.images.iter().skip(1) {
            let slot = runner.add(image.clone())?;
            // A snapshot may go on to load from its disc.
            if slot == 0 {
                runner.insert(slot)?;
            }
        }
        starter.warnings.extend(software.left_out.iter().cloned().map(Warning::LeftOut));
        Ok((runner, Report { start, warnings: starter.warnings }))
    }
}

struct Starter {
    setup: Setup,
    warnings: Vec<Warning>,
}

impl Starter {
    fn config(&self) -> &Config {
        &self.setup.config
    }

    fn has_disc_rom(&self) -> bool {
        self.config().expansion_roms.contains_key(&Config::DISC_ROM)
    }

    fn take_charge(&self, cpc: Cpc) -> Runner {
        let mut runner = Runner::new(cpc);
        runner.machine.expands = self.setup.expands;
        runner
    }

    fn switch_on(&self) -> Runner {
        self.take_charge(Cpc::new(self.config()))
    }

    fn switch_on_with(&self, image: &Image) -> Result<Runner> {
        let mut runner = self.switch_on();
        let slot = runner.add(image.clone())?;
        runner.insert(slot).map(|()| runner)
    }

    /// The keyboard of a firmware that will show a prompt, or else a warning.
    fn key_table(&mut self) -> Option<KeyTable> {
        let table = self.config().firmware.as_ref().and_then(|rom| KeyTable::of(rom.bytes()));
        self.warnings.extend(table.is_none().then_some(Warning::NoPrompt));
        table
    }

    /// Queues `text` for when the prompt appears, and gives the time when it has been typed.
    fn type_in(&self, runner: &mut Runner, table: &KeyTable, text: &str) -> Result<Micros> {
        // Ctrl+Enter types RUN" in capitals, and some tapes take their key from it on the screen.
        let keys = table.keys(&text.to_ascii_uppercase())?;
        let (typing, from) = (&mut runner.machine.typing, firmware::prompt_time(self.config()));
        if firmware::is_first_release(self.config()) {
            typing.push(Micros::ZERO, Key::Shift, true);
            typing.push(FIRST_RELEASE_HOLD, Key::Shift, false);
        } else if firmware::has_free(self.config()) {
            return Ok(typing.type_quickly(from, &keys));
        }
        Ok(typing.type_evenly(from, &keys))
    }

    fn disc(&mut self, image: &Image, disc: &Disc, asked: Option<&str>) -> Result<(Runner, Start)> {
        let table = self.key_table();
        if !self.has_disc_rom() {
            self.warnings.push(Warning::NoDiscRom);
        }
        let machine_for = |start: &Start| {
            let mut runner = self.switch_on_with(image)?;
            let starts_itself = firmware::is_first_release(self.config())
                && matches!(start, Start::File { name, .. } if choice::first_release_starts(disc, name));
            if let Some(table) = table.as_ref().filter(|_| !starts_itself) {
                let command = start.command().unwrap_or("CAT".into());
                self.type_in(&mut runner, table, &format!("{command}\n"))?;
            }
            Ok(runner)
        };
        let file = |name: &Name| Start::File {
            name: name.clone(),
            passed_over: Vec::new(),
            rivals: Vec::new(),
        };
        let start = match asked.map(str::trim) {
            Some(asked) if asked.eq_ignore_ascii_case("|CPM") => Start::Boot,
            Some(asked) => {
                let others: Vec<_> = choice::entries(disc)?.into_iter().map(|it| it.name).collect();
                let name = Name::from(asked);
                let found = name.find(&others, |it| it).cloned();
                file(typable(&found.ok_or(Error::NoSuchFile { name, others })?)?)
            }
            None => match choice::candidates(disc, &image.name) {
                none if none.is_empty() && choice::boots(disc) => Start::Boot,
                none if none.is_empty() => Start::Catalogue,
                names => trial::choose(names, |name| machine_for(&file(name)))?,
            },
        };
        Ok((machine_for(&start)?, start))
    }

    fn tape(&mut self, image: &Image, tape: &Tape, asked: Option<&str>) -> Result<(Runner, Start)> {
        let find = |name: &str| match tape.file(name) {
            Err(cpc464_media::Error::NoSuchFile(name)) => Err(Error::NoSuchFile {
                name,
                others: tape.files().flatten().map(|it| it.name).collect(),
            }),
            file => Ok(file?.name),
        };
        let asked = asked.map(find).transpose()?;
        let first = asked.clone().or_else(|| tape.first_name());
        self.warnings.extend(first.is_none().then_some(Warning::NoTapeFile));
        // Some tapes need the memory that a disc ROM takes, so the default one is left out.
        if !firmware::has_free(self.config()) {
            self.setup
                .config
                .expansion_roms
                .retain(|_, rom| rom.bytes() != cpc464_images::DISC_ROM);
        }
        let mut runner = self.switch_on_with(image)?;
        let starts_itself = firmware::is_first_release(self.config()) && asked.is_none();
        if let Some(table) = self.key_table().filter(|_| !starts_itself) {
            let select = if self.has_disc_rom() { "|TAPE\n" } else { "" };
            let name = String::from_utf8_lossy(typable(&asked.unwrap_or_default())?.as_bytes())
                .into_owned();
            let done = self.type_in(&mut runner, &table, &format!("{select}RUN\"{name}\n"))?;
            runner.schedule_text(done + ANY_KEY_DELAY, "\n")?;
        }
        Ok((runner, Start::Tape(first)))
    }

    /// Puts a lone file on a disc of its own, or on a tape if it would load over AMSDOS.
    fn lone_file(&mut self, image: &Image, file: &File) -> Result<(Runner, Start)> {
        if file.kind == Kind::Binary && file.entry == Addr(0) && file.load != Addr(0) {
            self.warnings.push(Warning::NoEntry);
        }
        let file = runnable(file);
        // The disc is thrown away at the end, so it must not seem to keep what is saved.
        let carrier = |medium: Medium| Image { read_only: true, ..Image::new(&image.name, medium) };
        let (runner, _) = if self.config().firmware.is_none() {
            self.snapshot(&Snapshot::running(&file)?)
        } else if let Some(disc) = disc_holding(&file).filter(|_| self.has_disc_rom()) {
            self.disc(&carrier(disc.clone().into()), &disc, Some(LONE_NAME))?
        } else {
            let mut tape = Tape::default();
            tape.add_file(&file, Baud::FAST)?;
            self.tape(&carrier(tape.clone().into()), &tape, None)?
        };
        Ok(match file.kind {
            Kind::Binary => (runner, Start::Binary { load: file.load, entry: file.entry }),
            kind => (runner, Start::Basic(kind)),
        })
    }

    fn snapshot(&mut self, snapshot: &Snapshot) -> (Runner, Start) {
        let config = firmware::with_roms_of(snapshot, self.config().clone());
        let fitted = config.ram.bytes();
        if snapshot.ram.iter().skip(fitted).any(|&byte| byte != 0) {
            self.warnings.push(Warning::RamLeftOut(fitted / 1024));
        }
        self.warnings.extend((snapshot.model == Model::Plus).then_some(Warning::Plus));
        let mut runner = self.take_charge(Cpc::from_snapshot(&config, snapshot));
        match firmware::missing_for(snapshot, &config) {
            // Then the verdict says whether the program really needs it.
            Some(missing) if firmware::has_free(&config) => {
                runner.machine.witness.beware_of(missing, &runner.machine.cpc);
            }
            missing => self.warnings.extend(missing.map(Warning::OtherFirmware)),
        }
        (runner, Start::Snapshot(snapshot.ram.len() / 1024))
    }
}

/// A lone file as it is started: under one name, and entered where it loads if it gives no entry.
fn runnable(file: &File) -> File {
    let entry =
        if file.kind == Kind::Binary && file.entry == Addr(0) { file.load } else { file.entry };
    File { name: LONE_NAME.into(), entry, ..file.clone() }
}

/// Whether `file` keeps clear of the memory that AMSDOS works in.
fn loads_from_disc(file: &File) -> bool {
    let (start, end) = (file.load.index(), file.load.index() + file.data.len());
    file.kind != Kind::Binary || end <= DISC_LOADS.end || start >= TAPE_LOADS.end
}

/// A disc that starts a lone file, unless that would load over AMSDOS.
pub(crate) fn disc_holding(file: &File) -> Option<Disc> {
    let mut disc = Disc::formatted(Format::Data);
    (loads_from_disc(file) && disc.add_file(&runnable(file)).is_ok()).then_some(disc)
}

/// `name`, if it can be typed between quotes.
fn typable(name: &Name) -> Result<&Name> {
    let is_on_a_key = |&byte: &u8| matches!(byte, b' '..=b'~' if byte != b'"');
    name.as_bytes()
        .iter()
        .all(is_on_a_key)
        .then_some(name)
        .ok_or_else(|| Error::Untypable(name.clone()))
}
