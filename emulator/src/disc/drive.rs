//! The drives: their motor, their heads, and the controller's watch over them.

use std::ops::{Index, IndexMut};

use cpc464_media::Disc;
use cpc464_media::disc::{SectorId, Track};
use cpc464_spec::Micros;
use cpc464_spec::fdc::{st0, st3};
use serde::{Deserialize, Serialize};

use super::command::{Select, Timing};
use super::when;

/// From rest until a drive says that it is ready.
const SPIN_UP: Micros = Micros::millis(400);
/// How long the flywheel keeps a disc fast enough for the drive to be ready as soon as its motor
/// starts again. The Halloween Meeting demo seeks at once after a stop of 354 ms.
const COAST: Micros = Micros::millis(500);
/// How often the idle chip looks at each unit's ready signal.
const POLL: Micros = Micros(2048);
/// How far in a head goes, unless its disc has more cylinders: that of an 80-track drive.
const LAST_CYLINDER: u8 = 83;
/// Recalibrate gives up after so many steps.
const RECALIBRATE_STEPS: u8 = 77;

/// One of the two drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Drive {
    /// The drive that programs start from.
    A,
    /// The second drive.
    B,
}

/// A drive itself: its disc, and where its head really is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mechanism {
    pub disc: Option<Disc>,
    pub protected: bool,
    pub cylinder: u8,
    pub writes: u64,
}

impl Mechanism {
    /// A single-sided disc is in a single-headed drive, which ignores the choice of head.
    fn side(disc: &Disc, select: Select) -> u8 {
        select.head() % disc.sides()
    }

    /// The track under the selected head.
    pub fn track(&self, select: Select) -> Option<&Track> {
        let disc = self.disc.as_ref()?;
        disc.track(self.cylinder, Self::side(disc, select))
    }

    /// The same, to write on.
    pub fn track_mut(&mut self, select: Select) -> Option<&mut Track> {
        let disc = self.disc.as_mut().filter(|_| !self.protected)?;
        self.writes = self.writes.wrapping_add(1);
        disc.track_mut(self.cylinder, Self::side(disc, select))
    }

    fn step(&mut self, inwards: bool) {
        let last = self.disc.as_ref().map_or(0, Disc::cylinders).max(LAST_CYLINDER);
        self.cylinder = self.cylinder.saturating_add_signed(if inwards { 1 } else { -1 }).min(last);
    }
}

/// What the controller keeps for each of the four units that it believes it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Unit {
    /// PCN: where the head should be, going by the steps sent.
    cylinder: u8,
    seek: Option<Seek>,
    /// Set from the start of a seek until Sense Interrupt reports its end.
    busy: bool,
    /// The ST0 that waits for Sense Interrupt.
    interrupt: Option<u8>,
    was_ready: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Seek {
    next_step: Micros,
    goal: Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    Cylinder(u8),
    Track0 { steps_left: u8 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motor {
    #[default]
    AtRest,
    /// Running, and up to speed from this time.
    On(Micros),
    /// Slowing down, and at rest from this time.
    Off(Micros),
}

/// Both drives, and all that the controller remembers from one command to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drives {
    mechanisms: [Mechanism; 2],
    units: [Unit; 4],
    motor: Motor,
    pub timing: Timing,
    /// Until when the head stays loaded after the last command.
    pub loaded_until: Micros,
    /// The ID in the last result, which a Read ID that finds none repeats.
    pub last_id: SectorId,
    /// When the chip will have noticed the last change to the motor.
    noticed_at: Micros,
    /// Weak sectors read so far, which picks the next one's reading.
    pub weak_reads: u32,
}

impl Index<Drive> for Drives {
    type Output = Mechanism;
    fn index(&self, drive: Drive) -> &Mechanism {
        &self.mechanisms[drive as usize]
    }
}

impl IndexMut<Drive> for Drives {
    fn index_mut(&mut self, drive: Drive) -> &mut Mechanism {
        &mut self.mechanisms[drive as usize]
    }
}

impl Drives {
    pub fn motor(&self) -> bool {
        matches!(self.motor, Motor::On(_))
    }

    /// A disc that was up to speed coasts, and then loses speed as fast as it gains it. So a short
    /// stop costs no wait, and a longer one a short wait.
    pub fn set_motor(&mut self, now: Micros, on: bool) {
        self.noticed_at = now + POLL;
        let reversed = |at: Micros| now + SPIN_UP.saturating_sub(at.saturating_sub(now));
        self.motor = match (self.motor, on) {
            (Motor::AtRest, true) => Motor::On(now + SPIN_UP),
            (Motor::Off(at), true) => Motor::On(reversed(at)),
            (Motor::On(at), false) if at <= now => Motor::Off(now + COAST + SPIN_UP),
            (Motor::On(at), false) => Motor::Off(reversed(at)),
            (unchanged, _) => unchanged,
        };
    }

    pub fn is_ready(&self, now: Micros, drive: Drive) -> bool {
        self[drive].disc.is_some() && matches!(self.motor, Motor::On(at) if at <= now)
    }

    pub fn reset(&mut self) {
        self.units = Default::default();
        self.timing = Timing::default();
    }

    pub fn place_head(&mut self, drive: Drive, cylinder: u8) {
        self[drive].cylinder = cylinder;
        self.units[drive as usize].cylinder = cylinder;
    }

    /// The low bits of the main status register.
    pub fn seeking(&self) -> u8 {
        self.units.iter().rev().fold(0, |bits, unit| bits << 1 | u8::from(unit.busy))
    }

    /// ST3. With no disc in the way, drive A's sensor sees an open write-protect hole.
    pub fn sense(&self, now: Micros, select: Select) -> u8 {
        let drive = &self[select.drive()];
        let fitted = select.drive() == Drive::A || drive.disc.is_some();
        select.bits()
            | when(fitted && (drive.protected || drive.disc.is_none()), st3::PROTECTED)
            | when(self.is_ready(now, select.drive()), st3::READY)
            | when(fitted && drive.cylinder == 0, st3::TRACK_0)
            | when(drive.disc.as_ref().is_some_and(|disc| disc.sides() == 2), st3::TWO_SIDED)
    }

    /// Starts a Seek, or with no cylinder a Recalibrate.
    pub fn seek(&mut self, now: Micros, select: Select, cylinder: Option<u8>) {
        let goal = cylinder.map_or(Goal::Track0 { steps_left: RECALIBRATE_STEPS }, Goal::Cylinder);
        let unit = &mut self.units[select.unit()];
        unit.seek = Some(Seek { next_step: now, goal });
        unit.cylinder = if cylinder.is_some() { unit.cylinder } else { 0 };
        unit.busy = true;
        unit.interrupt = None;
    }

    /// ST0 and the cylinder of the first unit with something to report.
    pub fn take_interrupt(&mut self) -> Option<[u8; 2]> {
        self.units.iter_mut().find_map(|unit| {
            let status = unit.interrupt.take()?;
            unit.busy = false;
            Some([status, unit.cylinder])
        })
    }

    /// Moves the heads, and notes which drives have become ready or ceased to be.
    pub fn catch_up(&mut self, now: Micros) {
        for number in 0..4 {
            let select = Select(number);
            while let Some(seek) = self.units[select.unit()].seek.filter(|s| s.next_step <= now) {
                self.step(select, seek);
            }
            let ready = self.is_ready(now, select.drive());
            let unit = &mut self.units[select.unit()];
            let noticed = now >= self.noticed_at;
            if noticed && ready != std::mem::replace(&mut unit.was_ready, ready) && !unit.busy {
                unit.interrupt = Some(st0::READY_CHANGED | when(!ready, st0::NOT_READY) | number);
            }
        }
    }

    fn step(&mut self, select: Select, mut seek: Seek) {
        let ready = self.is_ready(seek.next_step, select.drive());
        let unit = &mut self.units[select.unit()];
        let drive = &mut self.mechanisms[select.drive() as usize];
        let ending = match &mut seek.goal {
            _ if !ready => Some(st0::ABNORMAL | st0::NOT_READY),
            Goal::Cylinder(goal) if *goal == unit.cylinder => Some(0),
            Goal::Cylinder(goal) => {
                let inwards = *goal > unit.cylinder;
                unit.cylinder = if inwards { unit.cylinder + 1 } else { unit.cylinder - 1 };
                drive.step(inwards);
                None
            }
            Goal::Track0 { steps_left } => {
                if drive.cylinder == 0 {
                    Some(0)
                } else if *steps_left == 0 {
                    Some(st0::ABNORMAL | st0::EQUIPMENT_CHECK)
                } else {
                    *steps_left -= 1;
                    drive.step(false);
                    None
                }
            }
        };
        seek.next_step += self.timing.step();
        unit.seek = ending.is_none().then_some(seek);
        unit.interrupt = ending.map(|status| status | st0::SEEK_END | select.bits());
    }
}
