//! The DSK and extended DSK formats.

use std::sync::Arc;

use super::{Disc, Sector, Track, USUAL_CYLINDERS, sector_bytes};
use crate::Error;
use crate::limits::{self, DISC_TRACKS};
use crate::medium::wrong_format;
use crate::reader::{Reader, put, word_at};

const STANDARD: &[u8] = b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n";
const EXTENDED: &[u8] = b"EXTENDED CPC DSK File\r\nDisk-Info\r\n";
const TRACK_INFO: &[u8] = b"Track-Info\r\n";
/// A trailer that gives each sector's place on its track.
const OFFSET_INFO: &[u8] = b"Offset-Info\r\n\0\0";

/// Headers and tracks are whole pages.
const PAGE: usize = 0x100;
const LONGEST_TRACK: usize = 0xFF * PAGE;

// Offsets in the disc header.
const CREATOR: usize = 0x22;
const CYLINDERS: usize = 0x30;
const SIDES: usize = 0x31;
const TRACK_SIZE: usize = 0x32;
const TRACK_SIZES: usize = 0x34;

// Offsets in a track header.
const TRACK_FIELDS: usize = 0x10;
const SECTOR_LIST: usize = 0x18;
const SECTOR_ENTRY_BYTES: usize = 8;

/// Tools differ in what follows the first eight letters.
pub(crate) fn is_dsk(bytes: &[u8]) -> bool {
    bytes.starts_with(&STANDARD[..8]) || bytes.starts_with(&EXTENDED[..8])
}

/// A list of over 29 sectors runs on into further pages.
fn track_header_bytes(sectors: usize) -> usize {
    (SECTOR_LIST + sectors * SECTOR_ENTRY_BYTES).next_multiple_of(PAGE)
}

impl Disc {
    /// Reads a DSK or extended DSK image.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if !is_dsk(bytes) {
            return Err(wrong_format(bytes, "a DSK disc image"));
        }
        limits::check_image(bytes)?;
        let mut rest = Reader(bytes);
        let header = rest.take(PAGE).ok_or(Error::Truncated("its header".into()))?;
        let extended = header[0] == EXTENDED[0];
        // Some tools keep flags in the top bit.
        let sides = usize::from(header[SIDES] & 0x7F).max(1);
        if sides > 2 {
            return Err(Error::Damaged(format!("it claims {sides} sides")));
        }
        let count = usize::from(header[CYLINDERS]) * sides;
        limits::ensure(count <= DISC_TRACKS, || format!("{DISC_TRACKS} tracks for a disc"))?;

        let mut tracks = Vec::with_capacity(count);
        for index in 0..count {
            let cylinder = index / sides;
            let size = match extended {
                true => usize::from(header[TRACK_SIZES + index]) * PAGE,
                false => usize::from(word_at(header, TRACK_SIZE)),
            };
            // Images often count spare tracks past the fortieth that they do not hold.
            let absent = size == 0 || rest.0.is_empty() && cylinder >= USUAL_CYLINDERS.into();
            let track = match absent {
                true => Track::default(),
                false => read_track(&mut rest, size, extended, cylinder)?,
            };
            tracks.push(track);
        }
        if extended {
            read_offsets(&mut rest, &mut tracks);
        }
        Ok(Self {
            tracks: Arc::new(tracks.into_iter().map(Arc::new).collect()),
            double_sided: sides == 2,
            extended,
            trailer: rest.0.into(),
        })
    }

    /// The disc as a file. It is a standard DSK unless it was read from an extended one, or now
    /// holds something that only an extended one can. Even that holds no more of a track than 255
    /// sectors and 65,280 bytes, which is ten times what fits on a real one.
    pub fn write(&self) -> Vec<u8> {
        let extended = self.extended || !self.is_regular();
        let mut image = vec![0; PAGE];
        put(&mut image, 0, if extended { EXTENDED } else { STANDARD });
        put(&mut image, CREATOR, b"cpc464");
        image[CYLINDERS] = self.cylinders();
        image[SIDES] = self.sides();
        for (index, (cylinder, side, track)) in self.tracks().take(DISC_TRACKS).enumerate() {
            let block = write_track(track, cylinder, side, extended);
            match extended {
                true => image[TRACK_SIZES + index] = (block.len() / PAGE) as u8,
                false => put(&mut image, TRACK_SIZE, (block.len() as u16).to_le_bytes()),
            }
            image.extend(block);
        }
        // A trailer that only looks like a table must not be taken for one.
        let misleads = extended && self.trailer.starts_with(OFFSET_INFO);
        if misleads || self.tracks.iter().any(|track| has_offsets(track)) {
            image.extend(OFFSET_INFO);
            for track in self.tracks.iter() {
                let words =
                    [track.length].into_iter().chain(track.sectors.iter().map(|s| s.offset));
                image.extend(words.flat_map(u16::to_le_bytes));
            }
        }
        image.extend_from_slice(&self.trailer);
        image
    }

    /// Whether a standard image can hold it: all tracks are alike, with their sectors in the usual
    /// places, and each sector is one reading of the size that its track gives.
    fn is_regular(&self) -> bool {
        let shape = |track: &Track| (track.sectors.len(), track.size_code);
        self.tracks.iter().all(|track| {
            let size = sector_bytes(track.size_code);
            let is_plain = |it: &Sector| it.data.len() == size && it.readings() == 1;
            shape(track) == shape(&self.tracks[0])
                && !track.sectors.is_empty()
                && track_header_bytes(track.sectors.len()) == PAGE
                && track.sectors.iter().all(is_plain)
                && !has_offsets(track)
        })
    }
}

fn has_offsets(track: &Track) -> bool {
    track.length != 0 || track.sectors.iter().any(|sector| sector.offset != 0)
}

/// Reads the table that may follow the tracks: for each, its length and then its sectors' offsets.
fn read_offsets(rest: &mut Reader, tracks: &mut [Track]) -> Option<()> {
    let words: usize = tracks.iter().map(|track| 1 + track.sectors.len()).sum();
    let mut after = Reader(rest.0.strip_prefix(OFFSET_INFO)?);
    let mut table = Reader(after.take(2 * words)?);
    for track in tracks {
        track.length = table.word()?;
        for sector in &mut track.sectors {
            sector.offset = table.word()?;
        }
    }
    *rest = after;
    Some(())
}

fn read_track(
    rest: &mut Reader,
    size: usize,
    extended: bool,
    cylinder: usize,
) -> Result<Track, Error> {
    let damaged = |fault| Error::Damaged(format!("track {cylinder} {fault}"));
    let block = rest.take(size).ok_or_else(|| Error::Truncated(format!("track {cylinder}")))?;
    if size > LONGEST_TRACK {
        return Err(damaged("is longer than a track can be"));
    }
    if block.len() < PAGE || !block.starts_with(&TRACK_INFO[..10]) {
        // A standard image has no other way to say that a track is unformatted.
        let blank = block.iter().all(|&byte| byte == block[0]);
        return if blank { Ok(Track::default()) } else { Err(damaged("has no header")) };
    }
    let [_, _, data_rate, recording_mode, size_code, count, gap, filler] =
        std::array::from_fn(|field| block[TRACK_FIELDS + field]);
    let (header, mut data) = block
        .split_at_checked(track_header_bytes(count.into()))
        .ok_or_else(|| damaged("lists more sectors than it has room for"))?;

    let (entries, _) = header[SECTOR_LIST..].as_chunks::<SECTOR_ENTRY_BYTES>();
    let read_sector = |&[c, h, r, n, st1, st2, low, high]: &[u8; SECTOR_ENTRY_BYTES]| {
        let stored = match extended {
            true => u16::from_le_bytes([low, high]).into(),
            false => sector_bytes(size_code),
        };
        let (mut bytes, after) = data.split_at(stored.min(data.len()));
        data = after;
        if !extended {
            // A small sector is padded to the track's size; that is not a second reading.
            bytes = &bytes[..bytes.len().min(sector_bytes(n))];
        }
        Sector { id: [c, h, r, n].into(), st1, st2, data: bytes.to_vec(), offset: 0 }
    };
    let sectors = entries[..count.into()].iter().map(read_sector).collect();
    Ok(Track { sectors, size_code, gap, filler, data_rate, recording_mode, length: 0 })
}

fn write_track(track: &Track, cylinder: u8, side: u8, extended: bool) -> Vec<u8> {
    let Track { size_code, gap, filler, data_rate, recording_mode, .. } = *track;
    let sectors = &track.sectors[..track.sectors.len().min(0xFF)];
    if sectors.is_empty() {
        return Vec::new();
    }
    let count = sectors.len() as u8;
    let mut block = vec![0; track_header_bytes(sectors.len())];
    put(&mut block, 0, TRACK_INFO);
    let fields = [cylinder, side, data_rate, recording_mode, size_code, count, gap, filler];
    put(&mut block, TRACK_FIELDS, fields);
    for (index, sector) in sectors.iter().enumerate() {
        let data = &sector.data[..sector.data.len().min(LONGEST_TRACK - block.len())];
        let [c, h, r, n] = sector.id.into();
        let [low, high] = if extended { (data.len() as u16).to_le_bytes() } else { [0; 2] };
        let entry = [c, h, r, n, sector.st1, sector.st2, low, high];
        put(&mut block, SECTOR_LIST + index * SECTOR_ENTRY_BYTES, entry);
        block.extend(data);
    }
    block.resize(block.len().next_multiple_of(PAGE), 0);
    block
}
