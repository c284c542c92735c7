//! Tells when the machine is only waiting for a disc or tape, and so may run at full speed.

use cpc464::Cpc;

/// Frames that a drive counts as busy after a command: a turn and a half of the disc.
const AFTER_COMMAND: u32 = 15;
/// Frames that it counts as busy after its motor starts: the second that AMSDOS waits.
const SPIN_UP: u32 = 55;
/// Frames after a sound during which a busy drive is taken for a program that loads as it plays.
const AFTER_SOUND: u32 = 25;
/// The range of a frame's samples that counts as silence.
const SILENCE: u16 = 128;

#[derive(Default)]
pub struct Loading {
    commands: u64,
    motor: bool,
    /// Frames for which the drive still counts as busy, and the machine as making sound.
    busy: u32,
    sounding: u32,
    tape: bool,
    recorded: u64,
}

impl Loading {
    /// Takes note of a frame and its sound.
    ///
    /// A motor alone says little: a drive spins for seconds after a load, and some games never
    /// stop it.
    pub fn observe(&mut self, cpc: &Cpc, sound: &[[i16; 2]]) {
        let (drive, deck) = (cpc.disc_controller(), cpc.deck());
        self.busy = match drive.motor() {
            false => 0,
            true if !self.motor => SPIN_UP,
            true if drive.commands() != self.commands => AFTER_COMMAND,
            true => self.busy.saturating_sub(1),
        };
        (self.motor, self.commands) = (drive.motor(), drive.commands());

        let differs =
            |[a, b]: [i16; 2], [c, d]: [i16; 2]| a.abs_diff(c).max(b.abs_diff(d)) > SILENCE;
        let audible = sound.iter().any(|&sample| differs(sample, sound[0]));
        self.sounding = if audible { AFTER_SOUND } else { self.sounding.saturating_sub(1) };

        let playing = deck.playing() && deck.position(cpc.now()) < deck.length();
        self.tape = deck.motor() && (playing || deck.recorded_pulses() != self.recorded);
        self.recorded = deck.recorded_pulses();
    }

    pub fn disc_is_busy(&self) -> bool {
        self.busy > 0
    }

    pub fn is_waiting(&self) -> bool {
        self.tape || self.disc_is_busy() && self.sounding == 0
    }
}
