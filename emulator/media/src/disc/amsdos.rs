//! AMSDOS's file system, which is CP/M's: a directory of 16K extents made of 1K blocks.

use std::collections::BTreeMap;
use std::fmt;

use super::{Disc, Sector, Track, USUAL_CYLINDERS};
use crate::file::{END_OF_TEXT, RECORD};
use crate::reader::put;
use crate::{Error, File, Name};

const SIZE_CODE: u8 = 2;
const SECTOR: usize = 512;
const BLOCK: usize = 1024;
const EXTENT: usize = 16 * BLOCK;
const DIRECTORY_BLOCKS: [u8; 2] = [0, 1];
/// What formatting leaves in a sector, and so the user number of a free directory slot.
const EMPTY: u8 = 0xE5;

// Offsets in a directory slot.
const SLOT_BYTES: usize = 32;
const USER: usize = 0;
const NAME: usize = 1;
const READ_ONLY: usize = 9;
const HIDDEN: usize = 10;
const EXTENT_NUMBER: usize = 12;
const RECORDS: usize = 15;
const BLOCKS: usize = 16;
/// The bit of a name's character that holds an attribute.
const ATTRIBUTE: u8 = 0x80;
const USERS: u8 = 16;

/// One of the three layouts that AMSDOS knows. It tells them apart by their sector numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Sectors &C1 to &C9: 178K for files.
    Data,
    /// Sectors &41 to &49, with two tracks kept for CP/M: 169K for files.
    System,
    /// Sectors 1 to 8, with one track kept: 154K for files.
    Ibm,
}

impl Format {
    /// The first sector's number, the sectors on a track and the reserved tracks.
    const fn layout(self) -> (u8, usize, usize) {
        match self {
            Self::Data => (0xC1, 9, 0),
            Self::System => (0x41, 9, 2),
            Self::Ibm => (0x01, 8, 1),
        }
    }

    fn blocks(self) -> u8 {
        let (_, per_track, reserved) = self.layout();
        ((usize::from(USUAL_CYLINDERS) - reserved) * per_track * SECTOR / BLOCK) as u8
    }

    /// The cylinder and number of each of a block's two sectors.
    fn sectors_of(self, block: u8) -> [(u8, u8); 2] {
        let (first, per_track, reserved) = self.layout();
        [0, 1].map(|half| {
            let index = 2 * usize::from(block) + half;
            ((reserved + index / per_track) as u8, first + (index % per_track) as u8)
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Data => "DATA",
            Self::System => "SYSTEM",
            Self::Ibm => "IBM",
        })
    }
}

/// What a disc's directory lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directory {
    /// The disc's format.
    pub format: Format,
    /// The files, by user and then name.
    pub entries: Vec<Entry>,
    free_blocks: Vec<u8>,
    free_slots: Vec<usize>,
}

/// A file as the directory lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Its user number, which is 0 unless it was saved after `|USER`.
    pub user: u8,
    /// Its name.
    pub name: Name,
    /// Whether it may not be erased.
    pub read_only: bool,
    /// Whether `CAT` leaves it out.
    pub hidden: bool,
    format: Format,
    /// Its directory slots, by extent number.
    extents: BTreeMap<u8, [u8; SLOT_BYTES]>,
}

impl Entry {
    /// The bytes that it takes, header included: a whole number of 128-byte records.
    pub fn size(&self) -> usize {
        self.extents.values().map(|slot| extent_bytes(slot)).sum()
    }
}

/// Copy protection may give a sector of another size the same number.
fn is_sector(sector: &Sector, record: u8) -> bool {
    sector.id.record == record && sector.id.size_code == SIZE_CODE
}

fn extent_bytes(slot: &[u8]) -> usize {
    let blocks = slot[BLOCKS..].iter().take_while(|&&block| block != 0).count();
    (usize::from(slot[RECORDS]) * RECORD).min(blocks * BLOCK)
}

impl Directory {
    /// The room that is left for files.
    pub fn free_bytes(&self) -> usize {
        self.free_blocks.len() * BLOCK
    }

    /// The entry that a name asks for; see [`Name::find`]. Lower user numbers come first.
    pub fn find(&self, name: &str) -> Result<&Entry, Error> {
        let name = Name::from(name);
        name.find(&self.entries, |entry| &entry.name).ok_or(Error::NoSuchFile(name))
    }
}

impl Disc {
    /// An empty disc of 40 tracks, laid out as Amstrad's formatter does it.
    pub fn formatted(format: Format) -> Self {
        let (first, per_track, _) = format.layout();
        // Every second sector follows on, which gives AMSDOS time to ask for it.
        let interleave = |place: u8| match format {
            Format::Ibm => place,
            _ => place / 2 + place % 2 * 5,
        };
        let track = |cylinder| {
            let id = |place| [cylinder, 0, first + interleave(place), SIZE_CODE].into();
            let sector = |place| Sector::new(id(place), vec![EMPTY; SECTOR]);
            let sectors = (0..per_track as u8).map(sector).collect();
            let gap = if format == Format::Ibm { 0x50 } else { 0x52 };
            Track { sectors, size_code: SIZE_CODE, gap, filler: EMPTY, ..Track::default() }.into()
        };
        Self {
            tracks: (0..USUAL_CYLINDERS).map(track).collect::<Vec<_>>().into(),
            ..Self::default()
        }
    }

    /// Reads the directory.
    pub fn directory(&self) -> Result<Directory, Error> {
        let (format, slots) = self.directory_slots()?;
        let mut files = BTreeMap::new();
        let mut free_blocks: Vec<u8> = (DIRECTORY_BLOCKS.len() as u8..format.blocks()).collect();
        let mut free_slots = Vec::new();
        for (index, slot) in slots.as_chunks::<SLOT_BYTES>().0.iter().enumerate() {
            let user = slot[USER];
            if user == EMPTY {
                free_slots.push(index);
                continue;
            }
            free_blocks.retain(|block| !slot[BLOCKS..].contains(block));
            // Higher numbers are labels and date stamps. Zeros were never a directory.
            if user < USERS && *slot != [0; SLOT_BYTES] {
                let name = Name::from_fields(&slot[NAME..]);
                let entry = files.entry((user, name.clone())).or_insert(Entry {
                    user,
                    name,
                    read_only: slot[READ_ONLY] & ATTRIBUTE != 0,
                    hidden: slot[HIDDEN] & ATTRIBUTE != 0,
                    format,
                    extents: BTreeMap::new(),
                });
                entry.extents.entry(slot[EXTENT_NUMBER]).or_insert(*slot);
            }
        }
        Ok(Directory { format, entries: files.into_values().collect(), free_blocks, free_slots })
    }

    /// Reads the file that a name asks for; see [`Name::find`].
    pub fn file(&self, name: &str) -> Result<File, Error> {
        self.read_file(self.directory()?.find(name)?)
    }

    /// Reads a listed file. One with no header is [`Kind::Ascii`](crate::Kind::Ascii), padding
    /// and all; one whose header counts more than is stored ends where its records do.
    pub fn read_file(&self, entry: &Entry) -> Result<File, Error> {
        let bytes = self.read_records(entry)?;
        let file = File::read_lenient(&bytes).map_or_else(|| File::ascii("", bytes), |read| read.0);
        Ok(File { name: entry.name.clone(), ..file })
    }

    /// A listed file's records as they are on the disc, header and padding included.
    pub fn read_records(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        let unreadable = |cause| Error::Unreadable { name: entry.name.clone(), cause };
        let mut bytes = Vec::new();
        for (expected, (&number, slot)) in entry.extents.iter().enumerate() {
            if usize::from(number) != expected {
                return Err(unreadable(format!("the directory lacks its extent {expected}")));
            }
            let end = bytes.len() + extent_bytes(slot);
            let places = slot[BLOCKS..].iter().flat_map(|&block| entry.format.sectors_of(block));
            for (cylinder, record) in places.take(extent_bytes(slot).div_ceil(SECTOR)) {
                bytes.extend(self.sector_data(cylinder, record).ok_or_else(|| {
                    unreadable(format!("sector &{record:02X} of track {cylinder} is missing"))
                })?);
            }
            bytes.truncate(end);
        }
        Ok(bytes)
    }

    /// Saves a file for user 0, unless there is one of that name. If it fails, the disc is as it
    /// was.
    pub fn add_file(&mut self, file: &File) -> Result<(), Error> {
        file.check_length()?;
        if !file.name.is_valid_on_disc() {
            return Err(file.unstorable("a name on disc is up to 8 letters or digits, a dot and 3"));
        }
        let directory = self.directory()?;
        let fields = file.name.to_fields();
        let stored_name = Name::from_fields(&fields);
        if directory.entries.iter().any(|entry| entry.user == 0 && entry.name == stored_name) {
            return Err(file.unstorable("the disc has a file of that name"));
        }
        let mut bytes = file.write();
        bytes.resize(bytes.len().next_multiple_of(RECORD), END_OF_TEXT);
        let blocks = (directory.free_blocks.get(..bytes.len().div_ceil(BLOCK)))
            .ok_or_else(|| file.unstorable("the disc is full"))?;
        let free_slots = (directory.free_slots.get(..bytes.len().div_ceil(EXTENT).max(1)))
            .ok_or_else(|| file.unstorable("the directory is full"))?;

        let (format, mut slots) = self.directory_slots()?;
        for (number, &index) in free_slots.iter().enumerate() {
            let slot = &mut slots[index * SLOT_BYTES..][..SLOT_BYTES];
            slot.fill(0);
            put(slot, NAME, fields);
            slot[EXTENT_NUMBER] = number as u8;
            slot[RECORDS] = ((bytes.len() - number * EXTENT).min(EXTENT) / RECORD) as u8;
            put(slot, BLOCKS, blocks.chunks(EXTENT / BLOCK).nth(number).unwrap_or_default());
        }
        let mut changed = self.clone();
        (changed.write_blocks(format, blocks, &bytes))
            .and_then(|()| changed.write_blocks(format, &DIRECTORY_BLOCKS, &slots))
            .ok_or_else(|| file.unstorable("the disc's free space is not formatted"))?;
        *self = changed;
        Ok(())
    }

    /// Erases a listed file as AMSDOS does, by freeing its directory slots, even if it is
    /// read-only.
    pub fn remove_file(&mut self, entry: &Entry) -> Result<(), Error> {
        let (format, mut slots) = self.directory_slots()?;
        let its_slots = (slots.as_chunks_mut::<SLOT_BYTES>().0.iter_mut()).filter(|slot| {
            slot[USER] == entry.user && Name::from_fields(&slot[NAME..]) == entry.name
        });
        if its_slots.map(|slot| slot[USER] = EMPTY).count() == 0 {
            return Err(Error::NoSuchFile(entry.name.clone()));
        }
        self.write_blocks(format, &DIRECTORY_BLOCKS, &slots).ok_or(Error::NoDirectory)
    }

    /// The format, which track 0 gives, and the bytes of its directory.
    fn directory_slots(&self) -> Result<(Format, Vec<u8>), Error> {
        let read = |format: Format| {
            let (first, ..) = format.layout();
            // The top two bits of a sector's number tell the formats apart.
            self.track(0, 0)?.sectors.iter().find(|s| s.id.record & 0xC0 == first & 0xC0)?;
            let places = DIRECTORY_BLOCKS.into_iter().flat_map(|block| format.sectors_of(block));
            let sectors = places.map(|(cylinder, record)| self.sector_data(cylinder, record));
            Some((format, sectors.collect::<Option<Vec<_>>>()?.concat()))
        };
        [Format::Data, Format::System, Format::Ibm]
            .into_iter()
            .find_map(read)
            .ok_or(Error::NoDirectory)
    }

    fn sector_data(&self, cylinder: u8, record: u8) -> Option<&[u8]> {
        let sector = self.track(cylinder, 0)?.sectors.iter().find(|s| is_sector(s, record))?;
        sector.data.get(..SECTOR)
    }

    fn write_blocks(&mut self, format: Format, blocks: &[u8], bytes: &[u8]) -> Option<()> {
        let places = blocks.iter().flat_map(|&block| format.sectors_of(block));
        for ((cylinder, record), data) in places.zip(bytes.chunks(SECTOR)) {
            let sectors = &mut self.track_mut(cylinder, 0)?.sectors;
            let sector = sectors.iter_mut().find(|sector| is_sector(sector, record))?;
            put(sector.data.get_mut(..SECTOR)?, 0, data);
            // As in a drive, writing leaves no fault, no deleted mark and no other reading.
            sector.data.truncate(SECTOR);
            (sector.st1, sector.st2) = (0, 0);
        }
        Some(())
    }
}
