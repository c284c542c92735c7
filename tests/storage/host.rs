//! A program's side of the conversation with the disc controller, without the Z80.

use cpc464::disc::{Drive, Fdc};
use cpc464_media::disc::Sector;
use cpc464_media::{Disc, Format};
use cpc464_spec::Micros;

pub const READ: u8 = 0x46;
pub const READ_DELETED: u8 = 0x4C;
pub const READ_TRACK: u8 = 0x42;
pub const READ_ID: u8 = 0x4A;
pub const WRITE: u8 = 0x45;
pub const WRITE_DELETED: u8 = 0x49;
pub const FORMAT: u8 = 0x4D;
pub const SKIP: u8 = 0x20;
pub const MULTI_TRACK: u8 = 0x80;
/// ST0, ST1 and ST2 after a transfer with nothing wrong.
pub const GOOD: [u8; 3] = [0x40, 0x80, 0x00];

pub struct Host {
    pub fdc: Fdc,
    pub now: Micros,
    /// How long after each byte of a transfer is due it is moved.
    pub delay: Micros,
}

#[derive(Debug, Default)]
pub struct Reply {
    pub data: Vec<u8>,
    pub result: Vec<u8>,
    pub took: Micros,
}

impl Reply {
    pub fn status(&self) -> [u8; 3] {
        self.result[..3].try_into().unwrap()
    }
}

/// A DATA disc on which each sector is filled with its number plus its track's.
pub fn numbered_disc() -> Disc {
    let mut disc = Disc::formatted(Format::Data);
    for cylinder in 0..40 {
        for sector in &mut disc.track_mut(cylinder, 0).unwrap().sectors {
            sector.data.fill(sector.id.record + cylinder);
        }
    }
    disc
}

impl Host {
    /// A controller whose drive A is up to speed, with nothing left to report.
    pub fn with(disc: Disc) -> Self {
        let mut host = Self { fdc: Fdc::default(), now: Micros::ZERO, delay: Micros::ZERO };
        host.fdc.insert(host.now, Drive::A, disc);
        host.fdc.set_motor(host.now, true);
        host.now = Micros::seconds(1);
        while host.sense_interrupt() != [0x80] {}
        host
    }

    /// The numbered disc, with a change to the sectors of its first track.
    pub fn with_track(change: impl FnOnce(&mut Vec<Sector>)) -> Self {
        let mut disc = numbered_disc();
        change(&mut disc.track_mut(0, 0).unwrap().sectors);
        Self::with(disc)
    }

    pub fn disc(&self) -> &Disc {
        self.fdc.disc(Drive::A).unwrap()
    }

    pub fn send(&mut self, command: &[u8]) {
        for &byte in command {
            if self.fdc.status(self.now) & 0xF0 == 0x10 {
                self.now = self.fdc.next_change(self.now);
            }
            assert_eq!(self.fdc.status(self.now) & 0xE0, 0x80, "{command:02X?} is not wanted");
            self.fdc.write(self.now, byte);
        }
    }

    /// Carries a command through, giving it `supply` for as long as that lasts.
    pub fn command(&mut self, command: &[u8], supply: &[u8]) -> Reply {
        let (start, mut reply, mut supply) = (self.now, Reply::default(), supply.iter());
        self.send(command);
        loop {
            if self.fdc.status(self.now) & 0xA0 == 0xA0 {
                self.now += self.delay;
            }
            match self.fdc.status(self.now) & 0xF0 {
                0x80 => return Reply { took: self.now - start, ..reply },
                0xD0 => reply.result.push(self.fdc.read(self.now)),
                0xF0 => reply.data.push(self.fdc.read(self.now)),
                0xB0 if supply.len() > 0 => self.fdc.write(self.now, *supply.next().unwrap()),
                _ => self.now = self.fdc.next_change(self.now),
            }
        }
    }

    /// Moves the 512-byte sectors `first` to `last` of track 0.
    pub fn transfer(&mut self, code: u8, first: u8, last: u8, supply: &[u8]) -> Reply {
        self.command(&[code, 0, 0, 0, first, 2, last, 0x2A, 0xFF], supply)
    }

    pub fn read(&mut self, record: u8) -> Reply {
        self.transfer(READ, record, record, &[])
    }

    pub fn sense_interrupt(&mut self) -> Vec<u8> {
        self.command(&[0x08], &[]).result
    }

    /// Carries a Seek or Recalibrate through, asking after it every millisecond.
    pub fn seek(&mut self, command: &[u8]) -> Reply {
        self.send(command);
        let start = self.now;
        loop {
            let result = self.sense_interrupt();
            if result[0] & 0x20 != 0 {
                return Reply { data: Vec::new(), result, took: self.now - start };
            }
            self.now += Micros::millis(1);
        }
    }
}
