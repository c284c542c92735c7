//! The execution phase: waiting for sectors to come round, and moving their bytes in time.

use cpc464_media::disc::{Sector, SectorId, Track, sector_bytes};
use cpc464_spec::Micros;
use cpc464_spec::fdc::{msr, st0, st1, st2};
use serde::{Deserialize, Serialize};

use super::command::{Operation, Request, Scan, Select};
use super::drive::Drives;
use super::layout::{self, BYTE, CRC, PREAMBLE, TO_DATA, TO_ID, TO_ID_END, TRACK_BYTES, TURN};
use super::when;

/// From a command's last byte until the chip shows that it is executing. Some loaders count on
/// there being such a delay; its length is a guess.
const SET_UP: Micros = Micros(96);
const ID_BYTES: u8 = 4;
/// A track's recording mode, in an extended image.
const FM: u8 = 1;

/// A command under way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Execution {
    request: Request,
    /// ST0, ST1 and ST2 so far.
    status: [u8; 3],
    uses_dma: bool,
    /// When the main status register first shows the execution phase.
    shown_from: Micros,
    /// The bytes that are on the move, if any are.
    field: Option<Field>,
    /// When the field has passed the head or, with none, when the result is ready.
    until: Micros,
    /// The IDs that Format has been given.
    ids: Vec<SectorId>,
}

/// A sector's data, or for Format its ID, as it passes the head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Field {
    /// The sector's place in its track's list.
    sector: usize,
    /// When the next byte is offered or asked for.
    due: Micros,
    /// What is read from the disc, or what has come from the CPU.
    bytes: Vec<u8>,
    moved: usize,
    length: usize,
}

impl Execution {
    pub fn begin(now: Micros, mut request: Request, drives: &mut Drives) -> Self {
        if request.operation == Operation::ReadId {
            request.id = drives.last_id;
        }
        let mut this = Self {
            request,
            status: [0; 3],
            uses_dma: drives.timing.uses_dma(),
            shown_from: now + SET_UP,
            field: None,
            until: now,
            ids: Vec::new(),
        };
        let drive = request.select.drive();
        let writes =
            matches!(request.operation, Operation::Write { .. } | Operation::Format { .. });
        if !drives.is_ready(now, drive) {
            this.end(now, [st0::ABNORMAL | st0::NOT_READY, 0, 0]);
        } else if writes && drives[drive].protected {
            this.fail(now, st1::NOT_WRITABLE, 0);
        } else {
            let unloaded = now >= drives.loaded_until;
            let now = if unloaded { now + drives.timing.head_load() } else { now };
            match request.operation {
                Operation::Format { .. } => {
                    this.format_next(layout::next_index(now) + layout::bytes(PREAMBLE), drives);
                }
                Operation::ReadTrack => {
                    // It counts sectors in R, from 1 whatever it was given.
                    this.request.id.record = 1;
                    this.search(layout::next_index(now), drives);
                }
                _ => this.search(now, drives),
            }
        }
        this
    }

    fn is_reading(&self) -> bool {
        use Operation::{Read, ReadId, ReadTrack};
        matches!(self.request.operation, Read { .. } | ReadTrack | ReadId)
    }

    /// When the next byte is due, and when it is too late: when the one after it is. The data
    /// sheet promises only 26 of those 32 µs, but published loaders use them all.
    fn window(&self) -> Option<(Micros, Micros)> {
        let field = self.field.as_ref().filter(|field| field.moved < field.length)?;
        Some((field.due, field.due.saturating_add(BYTE)))
    }

    fn wants_byte(&self, now: Micros) -> bool {
        !self.uses_dma && self.window().is_some_and(|(due, _)| due <= now)
    }

    /// Its bits of the main status register.
    pub fn status(&self, now: Micros) -> u8 {
        when(self.wants_byte(now), msr::READY)
            | when(self.is_reading(), msr::TO_CPU)
            | when(!self.uses_dma && now >= self.shown_from, msr::EXECUTING)
    }

    pub fn next_change(&self, now: Micros) -> Micros {
        let next =
            self.window().map_or(self.until, |(due, late)| if now < due { due } else { late });
        if now < self.shown_from { next.min(self.shown_from) } else { next }
    }

    /// The field, with its next byte counted as moved, if one is due in this direction.
    fn move_byte(&mut self, now: Micros, reading: bool) -> Option<&mut Field> {
        let due = self.wants_byte(now) && reading == self.is_reading();
        let field = self.field.as_mut().filter(|_| due)?;
        field.moved += 1;
        field.due += BYTE;
        Some(field)
    }

    pub fn read(&mut self, now: Micros) -> Option<u8> {
        self.move_byte(now, true).and_then(|field| field.bytes.get(field.moved - 1).copied())
    }

    pub fn write(&mut self, now: Micros, byte: u8) {
        if let Some(field) = self.move_byte(now, false) {
            field.bytes.push(byte);
        }
    }

    /// Ends the command if its drive is no longer ready. A disc coasts to the end of a sector.
    pub fn check_ready(&mut self, now: Micros, drives: &Drives) {
        let drive = self.request.select.drive();
        let coasts =
            drives[drive].disc.is_some() && self.field.as_ref().is_some_and(|f| f.moved > 0);
        if !drives.is_ready(now, drive) && !coasts && self.until > now {
            self.status = [0; 3];
            self.end(now, [st0::READY_CHANGED | st0::NOT_READY, 0, 0]);
        }
    }

    /// Runs up to `now`, and gives the result if the command has ended.
    pub fn catch_up(&mut self, now: Micros, drives: &mut Drives) -> Option<[u8; 7]> {
        loop {
            if let Some((_, late)) = self.window() {
                let field = self.field.as_mut().filter(|_| late <= now)?;
                field.length = field.moved;
                self.status[1] |= st1::OVERRUN;
            }
            if now < self.until {
                return None;
            }
            let Some(field) = self.field.take() else { break };
            self.finish(field, drives);
        }
        drives.last_id = self.request.id;
        drives.loaded_until = self.until + drives.timing.head_unload();
        let ([st0, st1, st2], [c, h, r, n]) = (self.status, self.request.id.into());
        Some([st0 | self.request.select.bits(), st1, st2, c, h, r, n])
    }

    fn end(&mut self, at: Micros, status: [u8; 3]) {
        self.status = std::array::from_fn(|register| self.status[register] | status[register]);
        self.field = None;
        self.until = at;
    }

    fn fail(&mut self, at: Micros, st1: u8, st2: u8) {
        self.end(at, [st0::ABNORMAL, st1, st2]);
    }

    /// The track under the head, if it is recorded in the way that the command asks.
    fn track<'a>(&self, drives: &'a Drives) -> Option<&'a Track> {
        let Request { select, mfm, .. } = self.request;
        drives[select.drive()].track(select).filter(|track| mfm == (track.recording_mode != FM))
    }

    /// Looks for the wanted sector until the index hole has passed twice.
    fn search(&mut self, now: Micros, drives: &mut Drives) {
        let Request { operation, id: wanted, .. } = self.request;
        let give_up = layout::next_index(now) + TURN;
        let Some(track) = self.track(drives).filter(|track| !track.sectors.is_empty()) else {
            return self.fail(give_up, st1::MISSING_MARK, 0);
        };
        let mut misses = 0;
        for (index, start) in layout::passing(track, now).take_while(|&(_, at)| at < give_up) {
            let sector = &track.sectors[index];
            let id_end = start + layout::bytes(TO_ID_END);
            match operation {
                Operation::ReadId if sector.has_id_error() => {}
                Operation::ReadId => {
                    self.request.id = sector.id;
                    return self.end(id_end, [0; 3]);
                }
                Operation::ReadTrack => {
                    self.status[1] |= when(sector.id != wanted, st1::NO_DATA);
                    return self.open(track, index, start, drives.weak_reads);
                }
                _ if sector.id == wanted && sector.has_id_error() => {
                    return self.fail(id_end, st1::CRC_ERROR, 0);
                }
                _ if sector.id == wanted => {
                    return self.open(track, index, start, drives.weak_reads);
                }
                _ if sector.id.record == wanted.record && sector.id.cylinder != wanted.cylinder => {
                    let bad = sector.id.cylinder == 0xFF;
                    misses |= st2::WRONG_CYLINDER | when(bad, st2::BAD_CYLINDER);
                }
                _ => {}
            }
        }
        let no_id = when(operation == Operation::ReadId, st1::MISSING_MARK);
        self.fail(give_up, st1::NO_DATA | no_id, misses);
    }

    /// Whether a sector has the kind of data mark that the command is not for.
    fn has_other_mark(&self, sector: &Sector) -> bool {
        match self.request.operation {
            Operation::Read { deleted } => sector.is_deleted() != deleted,
            Operation::Scan(_) | Operation::ReadTrack => sector.is_deleted(),
            _ => false,
        }
    }

    /// Gets ready to move the data of the sector that starts at `start`.
    fn open(&mut self, track: &Track, index: usize, start: Micros, reading: u32) {
        let (request, sector) = (self.request, &track.sectors[index]);
        let data_start = start + layout::bytes(TO_DATA);
        if sector.lacks_data() && !matches!(request.operation, Operation::Write { .. }) {
            return self.fail(data_start, st1::MISSING_MARK, st2::MISSING_DATA_MARK);
        }
        let size = sector_bytes(request.id.size_code);
        let length = match request.operation {
            _ if request.skip && self.has_other_mark(sector) => 0,
            Operation::Scan(_) => size,
            _ if request.id.size_code != 0 => size,
            // MFM has no 128-byte sectors, and the real chip reads 80 or 40 bytes of one.
            _ if request.mfm && self.is_reading() => 80 >> (request.length & 1),
            _ => size.min(request.length.into()),
        };
        // A byte is offered once it has passed the head, and asked for before it is needed.
        let (due, bytes) = match self.is_reading() {
            true => (data_start + BYTE, layout::read(track, index, reading as usize, length)),
            false => (data_start - BYTE, Vec::new()),
        };
        self.field = Some(Field { sector: index, due, bytes, moved: 0, length });
        self.until = data_start + layout::bytes(size + CRC);
    }

    /// Acts on a field that has passed, and goes on to the next or ends the command.
    fn finish(&mut self, field: Field, drives: &mut Drives) {
        let (now, request) = (self.until, self.request);
        let overran = self.status[1] & st1::OVERRUN != 0;
        if let Operation::Format { .. } = request.operation {
            self.ids.extend(field.bytes.first_chunk().map(|&id| SectorId::from(id)));
            return if overran { self.format(now, drives) } else { self.format_next(now, drives) };
        }
        if let Operation::Write { deleted } = request.operation {
            if let Some(track) = drives[request.select.drive()].track_mut(request.select) {
                overwrite(track, field.sector, field.bytes, deleted);
            }
            return if overran { self.fail(now, 0, 0) } else { self.advance(now, drives) };
        }

        let Some(sector) = self.track(drives).and_then(|track| track.sectors.get(field.sector))
        else {
            return self.fail(now, st1::NO_DATA, 0);
        };
        let (other_mark, weak) = (self.has_other_mark(sector), layout::is_weak(sector));
        self.status[2] |= when(other_mark, st2::CONTROL_MARK);
        if other_mark && request.skip {
            return self.advance(now, drives);
        }
        let bad_crc = sector.has_data_error() || sector.id.size_code != request.id.size_code;
        self.status[1] |= when(bad_crc || sector.has_id_error(), st1::CRC_ERROR);
        self.status[2] |= when(bad_crc, st2::DATA_CRC_ERROR);
        let scanned = match request.operation {
            Operation::Scan(scan) => Some(compare(scan, sector.reading(0), &field.bytes)),
            _ => None,
        };
        drives.weak_reads = drives.weak_reads.wrapping_add(weak.into());
        match scanned {
            _ if overran => self.fail(now, 0, 0),
            _ if request.operation == Operation::ReadTrack => self.advance(now, drives),
            _ if bad_crc => self.fail(now, 0, 0),
            Some(Some(met)) => self.end(now, [0, 0, met]),
            Some(None) if other_mark => self.end(now, [0, 0, st2::SCAN_NOT_MET]),
            _ if other_mark => self.end(now, [0; 3]),
            _ => self.advance(now, drives),
        }
    }

    /// Goes on to the next sector, unless that was the last.
    fn advance(&mut self, now: Micros, drives: &mut Drives) {
        let request = &mut self.request;
        let scanning = matches!(request.operation, Operation::Scan(_));
        if request.id.record != request.last {
            let step = if scanning { request.length } else { 1 };
            request.id.record = request.id.record.wrapping_add(step);
        } else if request.multi_track && request.id.head & 1 == 0 {
            request.select.0 ^= Select::HEAD;
            request.id.head ^= 1;
            request.id.record = 1;
        } else if scanning {
            return self.end(now, [0, 0, st2::SCAN_NOT_MET]);
        } else {
            return self.fail(now, st1::END_OF_CYLINDER, 0);
        }
        self.search(now, drives);
    }

    /// Asks for the ID of the sector that starts now, or ends the track if all are written.
    fn format_next(&mut self, now: Micros, drives: &mut Drives) {
        let Operation::Format { size_code, sectors, gap, .. } = self.request.operation else {
            return;
        };
        if self.ids.len() >= sectors.into() {
            return self.format(now, drives);
        }
        let due = now + layout::bytes(TO_ID - 1);
        self.field =
            Some(Field { sector: 0, due, bytes: Vec::new(), moved: 0, length: ID_BYTES.into() });
        self.until = now + layout::bytes(pitch(size_code, gap));
    }

    /// Lays down the formatted track. The chip writes gap until it sees the index hole, so of
    /// more sectors than fit, only those of the last revolution remain.
    fn format(&mut self, now: Micros, drives: &mut Drives) {
        let Request { operation, select, mfm, .. } = self.request;
        let Operation::Format { size_code, gap, filler, .. } = operation else { return };
        let start_of = |index: usize| PREAMBLE + index * pitch(size_code, gap);
        let last_turn = start_of(self.ids.len()).saturating_sub(gap.into()) / TRACK_BYTES;
        let remaining = (0..self.ids.len()).filter(|&i| start_of(i) >= last_turn * TRACK_BYTES);
        let sector = |index: usize| {
            let id = self.ids[index];
            // A reader goes by the ID's size, and finds no CRC where it expects one.
            let bad = sector_bytes(id.size_code) != sector_bytes(size_code);
            let (st1, st2) = (when(bad, st1::CRC_ERROR), when(bad, st2::DATA_CRC_ERROR));
            Sector { st1, st2, ..Sector::new(id, vec![filler; sector_bytes(size_code)]) }
        };
        let (sectors, recording_mode) = (remaining.map(sector).collect(), when(!mfm, FM));
        if let Some(track) = drives[select.drive()].track_mut(select) {
            *track = Track { sectors, size_code, gap, filler, recording_mode, ..Track::default() };
        }
        // The data sheet gives this ID no meaning. It is what the chip's counters were left at.
        let (cylinder, count) = (drives[select.drive()].cylinder, self.ids.len() as u8);
        self.request.id = [cylinder, ID_BYTES, count, size_code].into();
        let overran = self.status[1] & st1::OVERRUN != 0;
        let index = layout::next_index(now.saturating_sub(layout::bytes(gap.into())));
        self.end(index.max(now), [when(overran, st0::ABNORMAL), 0, 0]);
    }
}

/// From one formatted sector's start to the next's.
fn pitch(size_code: u8, gap: u8) -> usize {
    TO_DATA + sector_bytes(size_code) + CRC + usize::from(gap)
}

/// Gives a sector new data. If it never had room for that much, its neighbours are lost.
fn overwrite(track: &mut Track, index: usize, mut data: Vec<u8>, deleted: bool) {
    let (places, revolution) = (layout::places(track), layout::length(track));
    let Some(sector) = track.sectors.get_mut(index) else { return };
    let size = sector_bytes(sector.id.size_code);
    let grows = size > layout::data_bytes(sector);
    data.resize(size, 0);
    (sector.st1, sector.st2, sector.data) = (0, when(deleted, st2::CONTROL_MARK), data);
    if grows {
        let data_start = (places[index] + TO_DATA) % revolution;
        let distance = |place: &usize| (place + revolution - data_start) % revolution;
        let mut spared = places.iter().map(|place| distance(place) >= size + CRC);
        track.sectors.retain(|_| spared.next() == Some(true));
    }
}

/// The ST2 of a scan that this sector satisfies. &FF on either side matches anything.
fn compare(scan: Scan, disc: &[u8], cpu: &[u8]) -> Option<u8> {
    let pairs = disc.iter().zip(cpu).filter(|&(&disc, &cpu)| disc != 0xFF && cpu != 0xFF);
    let mut differences = pairs.map(|(disc, cpu)| disc.cmp(cpu)).filter(|order| order.is_ne());
    match (scan, differences.next()) {
        (_, None) => Some(st2::SCAN_EQUAL),
        (Scan::LowOrEqual, Some(order)) if order.is_lt() => Some(0),
        (Scan::HighOrEqual, Some(order)) if order.is_gt() => Some(0),
        _ => None,
    }
}
