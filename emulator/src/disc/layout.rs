//! Where sectors lie on a spinning track.
//!
//! Most images list a track's sectors but not their places, so they are laid out as the Format
//! command would have written them. Distances are in bytes; the index hole passes at time zero.

use cpc464_media::disc::{Sector, SectorId, Track, sector_bytes};
use cpc464_media::tape::crc;
use cpc464_spec::Micros;

/// 250 kbit/s.
pub const BYTE: Micros = Micros(32);
/// What passes in one revolution at 300 rpm.
pub const TRACK_BYTES: usize = 6250;
pub const TURN: Micros = bytes(TRACK_BYTES);

/// From the index hole to the first sector.
pub const PREAMBLE: usize = 146;
/// From a sector's start to its ID: zeros to lock on to, and an address mark.
pub const TO_ID: usize = ZEROS + 4;
/// From a sector's start to the end of its ID's CRC.
pub const TO_ID_END: usize = TO_ID + 4 + CRC;
/// From a sector's start to its data: a gap follows the ID, then zeros and a data mark.
pub const TO_DATA: usize = TO_ID_END + ID_GAP + TO_ID;
pub const CRC: usize = 2;
const ZEROS: usize = 12;
const ID_GAP: usize = 22;
const GAP_BYTE: u8 = 0x4E;
/// From the index hole to the zeros before the index mark.
const TO_INDEX_MARK: usize = 80;

// Address marks, each with the three bytes that lead up to it.
const INDEX_MARK: [u8; 4] = [0xC2, 0xC2, 0xC2, 0xFC];
const ID_MARK: [u8; 4] = [0xA1, 0xA1, 0xA1, 0xFE];
const DATA_MARK: [u8; 4] = [0xA1, 0xA1, 0xA1, 0xFB];
const DELETED_MARK: [u8; 4] = [0xA1, 0xA1, 0xA1, 0xF8];

pub const fn bytes(count: usize) -> Micros {
    Micros(BYTE.0 * count as u64)
}

/// When the index hole next passes, after `now`.
pub fn next_index(now: Micros) -> Micros {
    Micros((now.0 / TURN.0 + 1) * TURN.0)
}

/// The data that a sector really has room for, which its ID may overstate.
pub fn data_bytes(sector: &Sector) -> usize {
    sector.reading(0).len().min(sector_bytes(sector.id.size_code))
}

/// Whether the image says where the track's sectors are.
fn is_measured(track: &Track) -> bool {
    track.sectors.is_sorted_by_key(|sector| sector.offset)
        && track.sectors.iter().all(|sector| (1..track.length).contains(&sector.offset))
}

/// The bytes in a revolution, which depends on the speed of the drive that wrote the track.
pub fn length(track: &Track) -> usize {
    if is_measured(track) { usize::from(track.length).max(1) } else { TRACK_BYTES }
}

/// Where each sector starts. Gaps shrink, and then sectors overlap, to fit one revolution.
pub fn places(track: &Track) -> Vec<usize> {
    if is_measured(track) {
        return track.sectors.iter().map(|s| usize::from(s.offset).saturating_sub(ZEROS)).collect();
    }
    let size = |sector| TO_DATA + data_bytes(sector) + CRC;
    let room = TRACK_BYTES - PREAMBLE;
    let needed: usize = track.sectors.iter().map(size).sum();
    let gap = (room.saturating_sub(needed) / track.sectors.len().max(1)).min(track.gap.into());
    let starts = track
        .sectors
        .iter()
        .scan(0, |next, sector| Some(std::mem::replace(next, *next + size(sector) + gap)));
    starts.map(|start| PREAMBLE + start * room / needed.max(room)).collect()
}

/// The sectors that pass the head from `now` on, each with the time of its start.
pub fn passing(track: &Track, now: Micros) -> impl Iterator<Item = (usize, Micros)> {
    let (places, length) = (places(track), length(track));
    let count = places.len();
    let into_turn = move |sector: usize| bytes(places[sector] * TRACK_BYTES / length);
    let index = next_index(now) - TURN;
    (0..3 * count)
        .map(move |n| (n % count, index + TURN * (n / count) as u64 + into_turn(n % count)))
        // The chip needs only the last of the zeros before an address mark.
        .filter(move |&(_, start)| start + bytes(TO_ID / 2) >= now)
}

/// Whether a sector never reads the same twice.
pub fn is_weak(sector: &Sector) -> bool {
    sector.readings() > 1 || lacks_its_readings(sector)
}

/// Older images store one reading of Speedlock's weak sector, whose second half should vary.
fn lacks_its_readings(sector: &Sector) -> bool {
    let SectorId { cylinder, size_code, .. } = sector.id;
    sector.has_data_error() && (cylinder, size_code, sector.data.len()) == (0, 2, 512)
}

/// `length` bytes from the start of a sector's data. Past what the image stores, the head goes on
/// through the gap and the sectors that follow, which is what some copy protections look at.
pub fn read(track: &Track, sector: usize, reading: usize, length: usize) -> Vec<u8> {
    let stored = track.sectors[sector].reading(reading);
    let mut data = stored[..stored.len().min(length)].to_vec();
    if lacks_its_readings(&track.sectors[sector]) {
        data.iter_mut().skip(256).for_each(|byte| *byte ^= reading as u8);
    }
    if data.len() < length {
        let places = places(track);
        let surface = surface(track, &places);
        let onwards = surface.iter().cycle().skip(places[sector] + TO_DATA + data.len());
        data.extend(onwards.take(length - data.len()));
    }
    data
}

/// Every byte of one revolution.
fn surface(track: &Track, places: &[usize]) -> Vec<u8> {
    let field = |mark: [u8; 4], content: &[u8]| {
        let marked = [&mark, content].concat();
        // The same CRC as the tape's, but not inverted.
        [&[0; ZEROS], marked.as_slice(), &(!crc(&marked)).to_be_bytes()].concat()
    };
    let mut surface = vec![GAP_BYTE; length(track)];
    let mut lay = |at: usize, bytes: &[u8]| {
        surface.iter_mut().skip(at).zip(bytes).for_each(|(place, &byte)| *place = byte);
    };
    lay(TO_INDEX_MARK, &[[0; ZEROS].as_slice(), &INDEX_MARK].concat());
    for (sector, &place) in track.sectors.iter().zip(places) {
        let stored = sector.reading(0);
        let mark = if sector.is_deleted() { DELETED_MARK } else { DATA_MARK };
        lay(place, &field(ID_MARK, &<[u8; 4]>::from(sector.id)));
        lay(place + TO_DATA - TO_ID, &field(mark, &stored[..data_bytes(sector)]));
        lay(place + TO_DATA, stored);
    }
    surface
}
