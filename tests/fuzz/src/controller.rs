//! Any use of the disc controller's ports, on any track.

use arbitrary::{Result, Unstructured};
use cpc464::disc::{Drive, Fdc};
use cpc464_media::Disc;
use cpc464_media::disc::{Sector, Track};
use cpc464_spec::Micros;
use cpc464_spec::fdc::msr::*;

use crate::disc::assert_written_whole;
use crate::{Target, noise, samples};

/// The input chooses the sectors of a track, and then a list of [`Action`]s.
pub const CONTROLLER: Target =
    Target { name: "controller", seeds: || noise(100, 300), words: b"", property };

const MOST_ACTIONS: usize = 60;

/// Something that a program, or its user, does.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Sends as many of these bytes as the controller will take for a command.
    Command([u8; 9]),
    /// Serves so many changes of status, giving this byte when one is wanted.
    Serve(u16, u8),
    Wait(Micros),
    Write(u8),
    Read,
    Motor(bool),
    SwapDiscs,
    Reset,
}

/// Mostly a small number, so that commands often name sectors that exist.
fn byte(choices: &mut Unstructured) -> Result<u8> {
    Ok(match choices.int_in_range(0..=11)? {
        0..=7 => 0,
        small @ 8..=9 => small - 7,
        10 => choices.int_in_range(0..=11)?,
        _ => choices.arbitrary()?,
    })
}

fn action(choices: &mut Unstructured) -> Result<Action> {
    const CODES: [u8; 15] = [2, 3, 4, 5, 6, 7, 8, 9, 0x0A, 0x0C, 0x0D, 0x0F, 0x11, 0x19, 0x1D];
    const FLAGS: [u8; 6] = [0x40, 0x40, 0x60, 0xC0, 0xE0, 0x00];
    Ok(match choices.int_in_range(0..=33)? {
        0..=9 => {
            let mut command = [choices.choose(&CODES)? | choices.choose(&FLAGS)?; 9];
            for parameter in &mut command[1..] {
                *parameter = byte(choices)?;
            }
            Action::Command(command)
        }
        10..=24 => Action::Serve(choices.int_in_range(0..=1500)?, byte(choices)?),
        25..=28 => Action::Wait(Micros(choices.int_in_range(0..=900_000)?)),
        29 => Action::Write(choices.arbitrary()?),
        30 => Action::Read,
        31 => Action::Motor(choices.ratio(4, 5)?),
        32 => Action::SwapDiscs,
        _ => Action::Reset,
    })
}

fn sector(choices: &mut Unstructured) -> Result<Sector> {
    const FAULTS: [u8; 7] = [0, 0, 0, 0, 0x01, 0x20, 0x40];
    const LENGTHS: [usize; 7] = [0, 100, 128, 256, 512, 1536, 6144];
    Ok(Sector {
        id: [byte(choices)?, byte(choices)?, byte(choices)?, byte(choices)?].into(),
        st1: *choices.choose(&FAULTS)?,
        st2: *choices.choose(&FAULTS)?,
        data: vec![7; *choices.choose(&LENGTHS)?],
        offset: 0,
    })
}

fn track(choices: &mut Unstructured) -> Result<Track> {
    let count = choices.int_in_range(0..=9)?;
    let sectors = (0..count).map(|_| sector(choices)).collect::<Result<_>>()?;
    let mut track = Track { sectors, gap: choices.arbitrary()?, ..Track::default() };
    if choices.ratio(1, 4)? {
        track.length = choices.arbitrary()?;
        let mut offset = 0;
        for sector in &mut track.sectors {
            offset = choices.int_in_range(offset..=track.length)?;
            sector.offset = offset;
        }
    }
    Ok(track)
}

fn property(input: &[u8]) {
    let mut choices = Unstructured::new(input);
    let mut disc = Disc::default();
    *disc.track_mut(0, 0).unwrap() = track(&mut choices).unwrap_or_default();
    let next = || if choices.is_empty() { None } else { action(&mut choices).ok() };
    let actions: Vec<_> = std::iter::from_fn(next).take(MOST_ACTIONS).collect();

    let mut fdc = Fdc::default();
    fdc.insert(Micros::ZERO, Drive::A, disc);
    fdc.insert(Micros::ZERO, Drive::B, Disc::read(&samples::protected_disc()).unwrap());
    fdc.set_motor(Micros::ZERO, true);
    let [plain, polling] = [false, true].map(|polls| {
        let mut host = Host { polls, ..Host::new(fdc.clone(), Micros::seconds(1)) };
        actions.iter().for_each(|&action| host.perform(action));
        host.seen.push(host.fdc.status(host.now));
        host
    });
    assert!(plain.longest_wait < Micros::seconds(3), "the controller hangs");
    assert!((&plain.seen, &plain.fdc) == (&polling.seen, &polling.fdc), "polling has an effect");
    for drive in [Drive::A, Drive::B] {
        assert_written_whole(plain.fdc.disc(drive).unwrap());
    }
}

/// A program's side of the conversation.
pub struct Host {
    pub fdc: Fdc,
    now: Micros,
    /// Whether it also reads the status when nothing is due, which must change nothing.
    polls: bool,
    /// All that it has read.
    seen: Vec<u8>,
    longest_wait: Micros,
}

impl Host {
    pub fn new(fdc: Fdc, now: Micros) -> Self {
        Self { fdc, now, polls: false, seen: Vec::new(), longest_wait: Micros::ZERO }
    }

    pub fn perform(&mut self, action: Action) {
        let (fdc, now) = (&mut self.fdc, self.now);
        match action {
            Action::Command(bytes) => {
                for (index, byte) in bytes.into_iter().enumerate() {
                    self.now += Micros(10);
                    if index == 0 || fdc.status(self.now) & 0xF0 == READY | BUSY {
                        fdc.write(self.now, byte);
                    }
                }
            }
            Action::Serve(changes, byte) => _ = (0..changes).try_for_each(|_| self.serve(byte)),
            Action::Wait(span) => {
                for tenths in (0..10).filter(|_| self.polls) {
                    fdc.status(now + Micros(span.0 * tenths / 10));
                }
                self.now += span;
            }
            Action::Write(byte) => fdc.write(now, byte),
            Action::Read => self.seen.push(fdc.read(now)),
            Action::Motor(on) => fdc.set_motor(now, on),
            Action::SwapDiscs => {
                let discs = [Drive::B, Drive::A].map(|drive| fdc.eject(now, drive));
                for (drive, disc) in [Drive::A, Drive::B].into_iter().zip(discs) {
                    fdc.insert(now, drive, disc.unwrap_or_default());
                }
            }
            Action::Reset => {
                fdc.reset(now);
                fdc.set_motor(now, true);
            }
        }
    }

    /// Moves a byte, or waits for the status to change. Gives none once there is no point.
    fn serve(&mut self, byte: u8) -> Option<()> {
        let (status, next) = (self.fdc.status(self.now), self.fdc.next_change(self.now));
        let has = |bits| status & bits == bits;
        if has(READY | TO_CPU) {
            self.seen.push(self.fdc.read(self.now));
        } else if has(READY | EXECUTING) {
            self.fdc.write(self.now, byte);
        } else if has(READY) && next == Micros::NEVER {
            return None;
        } else {
            assert!(next > self.now, "time stands still");
            self.longest_wait = self.longest_wait.max(next - self.now);
            if self.longest_wait > Micros::seconds(60) {
                return None;
            }
            assert!(!self.polls || self.fdc.status(next - Micros(1)) == status);
            self.now = next;
        }
        Some(())
    }
}
