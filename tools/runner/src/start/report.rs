//! What was decided in starting a program.

use std::fmt;

use cpc464_media::{Kind, Name};
use cpc464_spec::Addr;

use crate::Outcome;
use crate::text::list;

/// What [`Runner::start`](crate::Runner::start) decided.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// What is being started.
    pub start: Start,
    /// Reasons why it may not run.
    pub warnings: Vec<Warning>,
}

/// What is being started.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// Nothing but BASIC.
    #[default]
    Prompt,
    /// A file on a disc.
    File {
        /// The file.
        name: Name,
        /// Likelier files that were tried on a spare machine, and how each failed.
        passed_over: Vec<(Name, Outcome)>,
        /// Other files that might have been the one.
        rivals: Vec<Name>,
    },
    /// A disc's boot sector.
    Boot,
    /// Nothing, since no way to start the disc was found. It is listed.
    Catalogue,
    /// A tape, with the name of its file if the firmware can read one.
    Tape(Option<Name>),
    /// A lone binary.
    Binary {
        /// Where it loads.
        load: Addr,
        /// Where it is entered.
        entry: Addr,
    },
    /// A lone file of BASIC.
    Basic(Kind),
    /// A snapshot of so many kilobytes.
    Snapshot(usize),
}

/// A reason why a program may not run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The firmware shows no prompt to type at.
    NoPrompt,
    /// There is a disc, and no ROM to read it.
    NoDiscRom,
    /// The tape has no file that the firmware reads.
    NoTapeFile,
    /// A binary's header gives no entry.
    NoEntry,
    /// A snapshot uses more RAM than these kilobytes.
    RamLeftOut(usize),
    /// A snapshot is of a CPC Plus.
    Plus,
    /// A snapshot was taken under this firmware, which is not the one fitted.
    OtherFirmware(&'static str),
    /// A member of a set cannot be read.
    LeftOut(crate::Error),
}

impl Start {
    /// What a user would type to start a disc so.
    pub fn command(&self) -> Option<String> {
        match self {
            Self::File { name, .. } => {
                Some(format!("RUN\"{}", String::from_utf8_lossy(name.as_bytes())))
            }
            Self::Boot => Some("|CPM".into()),
            _ => None,
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prompt => f.write_str("starting at the prompt"),
            Self::File { name, passed_over, .. } => {
                write!(f, "starting {name} from the disc")?;
                let failures =
                    passed_over.iter().map(|(name, outcome)| format!("{name} {outcome}"));
                match list(&failures.collect::<Vec<_>>()) {
                    none if none.is_empty() => Ok(()),
                    failures => write!(f, ", since in a trial {failures}"),
                }
            }
            Self::Boot => f.write_str("booting the disc with |CPM"),
            Self::Catalogue => {
                f.write_str("nothing on the disc can be started, so it is only listed")
            }
            Self::Tape(Some(name)) if name.as_bytes().is_empty() => {
                f.write_str("starting the tape")
            }
            Self::Tape(Some(name)) => write!(f, "starting {name} from the tape"),
            Self::Tape(None) => f.write_str("playing the tape"),
            Self::Binary { load, entry } => write!(f, "loading at {load} and starting at {entry}"),
            Self::Basic(Kind::Ascii) => f.write_str("starting the listing"),
            Self::Basic(kind) => write!(f, "starting the {kind} file"),
            Self::Snapshot(kilobytes) => write!(f, "resuming a {kilobytes}K snapshot"),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPrompt => f.write_str(
                "this firmware shows no prompt, so nothing is typed to start the program",
            ),
            Self::NoDiscRom => {
                f.write_str("no disc ROM is fitted, so the firmware cannot read the disc")
            }
            Self::NoTapeFile => {
                f.write_str("the tape has no file that the firmware reads; is it a second side?")
            }
            Self::NoEntry => {
                f.write_str("the file gives no entry, so it is entered where it loads")
            }
            Self::RamLeftOut(fitted) => write!(f, "only {fitted}K of the snapshot's RAM is fitted"),
            Self::Plus => {
                f.write_str("the snapshot is of a CPC Plus, whose extra hardware is not emulated")
            }
            Self::OtherFirmware(firmware) => write!(
                f,
                "the snapshot was taken under {firmware}, which it does not include; unless the \
                 program takes the machine over, it needs that ROM"
            ),
            Self::LeftOut(error) => write!(f, "the set goes without {error}"),
        }
    }
}
