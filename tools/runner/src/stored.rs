//! A runner as bytes, for quick saves and the head of a recording.
//!
//! After the signature and the version comes deflated MessagePack, with the fields of [`Stored`] by
//! name. They must open in every later release: add a field only with `#[serde(default)]`, and make
//! any other change a new version.

use std::io::{Read, Write};

use cpc464::{Cpc, Drive, StateError};
use cpc464_media::{Disc, Medium};
use cpc464_spec::{Key, Micros};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::machine::Machine;
use crate::{Image, Result, Shelf, Slot};

const SIGNATURE: &[u8] = b"cpc464 runner\n";
const VERSION: u8 = 1;
/// The most that it may expand to.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stored {
    /// As [`Cpc::save_state`] writes it.
    state: ByteBuf,
    expands: bool,
    /// The keys that wait: when, the key's number, and whether it goes down.
    typing: Vec<(u64, u8, bool)>,
    shelf: Vec<StoredSlot>,
    in_drive: Option<usize>,
    latest: Option<usize>,
    /// The checksum of what was started.
    pub program: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredSlot {
    name: String,
    /// A checksum of its source, which may be a path that is no business of whoever gets the file.
    source: Option<u32>,
    read_only: bool,
    /// Its DSK or CDT. A quick save has none, and the disc in the drive is in the state.
    image: Option<ByteBuf>,
}

impl StoredSlot {
    fn of(slot: &Slot, with_image: bool) -> Self {
        let Image { name, source, read_only, medium } = &slot.image;
        let image = || slot.disc().map_or_else(|| medium.write(), Disc::write).into();
        let source = source.as_ref().map(|source| crc32fast::hash(source.as_encoded_bytes()));
        Self { name: name.clone(), source, read_only: *read_only, image: with_image.then(image) }
    }

    /// Which of the discs and tapes on `shelf` this is.
    fn find(&self, shelf: &Shelf) -> Option<usize> {
        let mut slots = shelf.slots().iter().map(|slot| Self::of(slot, false));
        slots.position(|it| {
            it.source == self.source && (it.source.is_some() || it.name == self.name)
        })
    }
}

impl Stored {
    pub fn of(machine: &Machine, with_images: bool) -> Self {
        let Machine { cpc, shelf, typing, expands, .. } = machine;
        let slot =
            |(index, slot)| StoredSlot::of(slot, with_images && Some(index) != shelf.in_drive);
        Self {
            state: cpc.save_state().into(),
            expands: *expands,
            typing: typing.waiting().map(|(at, key, down)| (at.0, key.number(), down)).collect(),
            shelf: shelf.slots().iter().enumerate().map(slot).collect(),
            in_drive: shelf.in_drive,
            latest: shelf.latest,
            program: None,
        }
    }

    pub fn write(&self) -> Vec<u8> {
        let mut bytes = ZlibEncoder::new([SIGNATURE, &[VERSION]].concat(), Compression::fast());
        let fields = rmp_serde::to_vec_named(self).expect("it is plain data");
        bytes.write_all(&fields).and_then(|()| bytes.finish()).expect("it is written to memory")
    }

    pub fn read(bytes: &[u8]) -> Result<Self, StateError> {
        let packed = match bytes.strip_prefix(SIGNATURE) {
            // Release 0.1's quick save is a bare state.
            None => return Ok(Self { state: bytes.to_vec().into(), ..Self::default() }),
            Some([VERSION, packed @ ..]) => packed,
            Some([version, ..]) if *version > VERSION => return Err(StateError::TooNew(*version)),
            Some(_) => return Err(StateError::Damaged),
        };
        let mut fields = Vec::new();
        let unpacked = ZlibDecoder::new(packed).take(MOST_BYTES).read_to_end(&mut fields);
        unpacked.ok().and_then(|_| rmp_serde::from_slice(&fields).ok()).ok_or(StateError::Damaged)
    }

    /// Whether `bytes` are a quick save of release 0.1.
    pub fn is_bare(bytes: &[u8]) -> bool {
        !bytes.starts_with(SIGNATURE)
    }

    /// The machine, with nothing on its shelf.
    pub fn machine(&self) -> Result<Machine, StateError> {
        let mut machine = Machine::new(Cpc::from_state(&self.state)?);
        machine.expands = self.expands;
        for &(at, number, down) in &self.typing {
            let key = Key::ALL.get(usize::from(number)).ok_or(StateError::Damaged)?;
            machine.typing.push(Micros(at), *key, down);
        }
        Ok(machine)
    }

    /// The discs and tapes as they were stored. Each keeps the source of its like on `present`.
    pub fn images(&self, cpc: &Cpc, present: &Shelf) -> Result<Vec<Image>> {
        let image = |slot: &StoredSlot| {
            let medium = match &slot.image {
                Some(bytes) => Medium::read(bytes)?,
                None => cpc.disc(Drive::A).cloned().ok_or(StateError::Damaged)?.into(),
            };
            let source = slot.find(present).and_then(|it| present.slots()[it].image.source.clone());
            Ok(Image { name: slot.name.clone(), source, medium, read_only: slot.read_only })
        };
        self.shelf.iter().map(image).collect()
    }

    /// The machine with the discs and tapes as they were stored.
    pub fn whole_machine(&self, present: &Shelf) -> Result<Machine> {
        let mut machine = self.machine()?;
        for image in self.images(&machine.cpc, present)? {
            machine.shelf.add(image)?;
        }
        let valid = |slot: Option<usize>| slot.filter(|&slot| slot < machine.shelf.slots().len());
        let (in_drive, latest) = (valid(self.in_drive), valid(self.latest));
        machine.shelf.adopt(in_drive, &machine.cpc);
        machine.shelf.latest = latest;
        Ok(machine)
    }

    /// Gives `machine`, which is this one, the discs of `present` as they are now. The one that was
    /// in its drive is there again.
    pub fn hand_over(&self, machine: &mut Machine, present: &Shelf) -> Result {
        let Machine { cpc, shelf, .. } = machine;
        *shelf = present.clone();
        let find = |slot: Option<usize>| self.shelf.get(slot?)?.find(present);
        let in_drive = match cpc.disc(Drive::A) {
            None => None,
            Some(disc) => Some(
                match self.shelf.is_empty() {
                    true => likeliest(disc, present),
                    false => find(self.in_drive),
                }
                .filter(|&slot| present.slots()[slot].disc().is_some())
                .map_or_else(|| shelf.add(Image::new("", disc.clone())), Ok)?,
            ),
        };
        if let Some(slot) = in_drive.map(|slot| &shelf.slots()[slot]) {
            cpc.replace_disc(Drive::A, slot.disc().expect("it is a disc").clone());
            cpc.set_write_protected(Drive::A, slot.image.read_only);
        }
        shelf.adopt(in_drive, cpc);
        shelf.latest = find(self.latest).or(in_drive).or(shelf.latest);
        Ok(())
    }
}

/// The disc on `shelf` that has most tracks in common with `disc`, for a state that does not say.
fn likeliest(disc: &Disc, shelf: &Shelf) -> Option<usize> {
    let likeness = |(index, slot): (usize, &Slot)| {
        let shared = slot.disc()?.tracks().zip(disc.tracks()).filter(|(one, other)| one == other);
        Some((shared.count(), Some(index) == shelf.in_drive, index))
    };
    shelf.slots().iter().enumerate().filter_map(likeness).max().map(|(.., index)| index)
}
