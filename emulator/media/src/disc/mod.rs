//! Discs: tracks of sectors, the DSK formats that store them, and AMSDOS's files.

mod amsdos;
mod dsk;

use std::fmt;
use std::sync::Arc;

pub use amsdos::{Directory, Entry, Format};
use cpc464_spec::fdc::{st1, st2};
pub(crate) use dsk::is_dsk;
use serde::{Deserialize, Serialize};

use crate::limits;

/// The cylinders on a disc that Amstrad's formatter has made.
const USUAL_CYLINDERS: u8 = 40;

/// A disc. Clones share their tracks until one is written to.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disc {
    /// By cylinder, the sides alternating.
    tracks: Arc<Vec<Arc<Track>>>,
    double_sided: bool,
    /// Whether it came as an extended DSK, and so goes back as one.
    extended: bool,
    /// What followed the last track in the file, after any table of offsets.
    trailer: Arc<[u8]>,
}

/// One side of one cylinder. With no sectors it is unformatted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Track {
    /// In the order in which they pass the head.
    pub sectors: Vec<Sector>,
    /// The size code that it was formatted with.
    pub size_code: u8,
    /// The bytes of gap after each sector.
    pub gap: u8,
    /// The byte that formatting filled its sectors with.
    pub filler: u8,
    /// The data rate that an extended DSK gives, or 0.
    pub data_rate: u8,
    /// The recording mode that an extended DSK gives: 1 for FM, 2 for MFM, or 0.
    pub recording_mode: u8,
    /// The bytes in one turn, if an extended DSK's table of offsets gives that, or 0.
    pub length: u16,
}

/// The four bytes that name a sector. They need not tell the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SectorId {
    /// C: the cylinder.
    pub cylinder: u8,
    /// H: the head.
    pub head: u8,
    /// R: the sector's number.
    pub record: u8,
    /// N: the size code; see [`sector_bytes`].
    pub size_code: u8,
}

/// A sector, with the faults that the controller found when the image was made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sector {
    /// Its name.
    pub id: SectorId,
    /// The controller's status register 1 after reading it.
    pub st1: u8,
    /// The controller's status register 2 after reading it.
    pub st2: u8,
    /// What is stored: less than its size, its size and some gap, or several readings of it.
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    /// The bytes from the index hole to its ID's address mark, if the image gives that, or 0.
    pub offset: u16,
}

/// The bytes in a sector of this size code. The controller treats codes over 8 as 8.
pub fn sector_bytes(size_code: u8) -> usize {
    128 << size_code.min(8)
}

impl From<[u8; 4]> for SectorId {
    fn from([cylinder, head, record, size_code]: [u8; 4]) -> Self {
        Self { cylinder, head, record, size_code }
    }
}

impl From<SectorId> for [u8; 4] {
    fn from(id: SectorId) -> Self {
        [id.cylinder, id.head, id.record, id.size_code]
    }
}

impl Sector {
    /// A sound sector.
    pub fn new(id: SectorId, data: Vec<u8>) -> Self {
        Self { id, st1: 0, st2: 0, data, offset: 0 }
    }

    /// How many readings are stored. A weak sector, which never reads the same twice, has several.
    pub fn readings(&self) -> usize {
        let size = sector_bytes(self.id.size_code);
        if self.data.len().is_multiple_of(size) { (self.data.len() / size).max(1) } else { 1 }
    }

    /// The bytes that the `nth` reading gives.
    pub fn reading(&self, nth: usize) -> &[u8] {
        let size = self.data.len() / self.readings();
        &self.data[nth % self.readings() * size..][..size]
    }

    /// Whether its ID fails its CRC.
    pub fn has_id_error(&self) -> bool {
        self.st1 & st1::CRC_ERROR != 0 && !self.has_data_error()
    }

    /// Whether its data fails its CRC.
    pub fn has_data_error(&self) -> bool {
        self.st2 & st2::DATA_CRC_ERROR != 0
    }

    /// Whether its data carries the "deleted" mark.
    pub fn is_deleted(&self) -> bool {
        self.st2 & st2::CONTROL_MARK != 0
    }

    /// Whether no data follows its ID.
    pub fn lacks_data(&self) -> bool {
        self.st2 & st2::MISSING_DATA_MARK != 0
    }
}

impl Track {
    /// The first sector with this number.
    pub fn sector(&self, record: u8) -> Option<&Sector> {
        self.sectors.iter().find(|sector| sector.id.record == record)
    }
}

impl Disc {
    /// 1 or 2.
    pub fn sides(&self) -> u8 {
        1 + u8::from(self.double_sided)
    }

    /// How many cylinders the image has, formatted or not.
    pub fn cylinders(&self) -> u8 {
        (self.tracks.len() / usize::from(self.sides())) as u8
    }

    fn index(&self, cylinder: u8, side: u8) -> Option<usize> {
        (side < self.sides())
            .then(|| usize::from(cylinder) * usize::from(self.sides()) + usize::from(side))
    }

    /// A track, if the image goes that far.
    pub fn track(&self, cylinder: u8, side: u8) -> Option<&Track> {
        self.tracks.get(self.index(cylinder, side)?).map(Arc::as_ref)
    }

    /// A track to change. The image grows to hold it, up to [`limits::DISC_TRACKS`].
    pub fn track_mut(&mut self, cylinder: u8, side: u8) -> Option<&mut Track> {
        let index = self.index(cylinder, side).filter(|&index| index < limits::DISC_TRACKS)?;
        let needed = (index + 1).next_multiple_of(self.sides().into());
        let tracks = Arc::make_mut(&mut self.tracks);
        tracks.resize_with(needed.max(tracks.len()), Arc::default);
        Some(Arc::make_mut(&mut tracks[index]))
    }

    /// Every track, with its cylinder and side.
    pub fn tracks(&self) -> impl Iterator<Item = (u8, u8, &Track)> {
        let sides = usize::from(self.sides());
        let tracks = self.tracks.iter().enumerate();
        tracks.map(move |(index, track)| ((index / sides) as u8, (index % sides) as u8, &**track))
    }
}

impl fmt::Debug for Disc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Disc")
            .field("cylinders", &self.cylinders())
            .field("sides", &self.sides())
            .finish_non_exhaustive()
    }
}
