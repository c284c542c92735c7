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
    /// Starts to follow `cpc`, which counts as idle until it does something.
    pub fn of(cpc: &Cpc) -> Self {
        let (drive, recorded) = (cpc.fdc(), cpc.deck().recorded_pulses());
        let (commands, motor) = (drive.commands(), drive.motor());
        Self { commands, motor, busy: 0, sounding: 0, tape: false, recorded }
    }

    /// Starts to follow `cpc`, whose drive counts as busy if its motor runs.
    pub fn busy(cpc: &Cpc) -> Self {
        Self { busy: if cpc.fdc().motor() { SPIN_UP } else { 0 }, ..Self::of(cpc) }
    }

    /// Takes note of a frame and its sound.
    ///
    /// A motor alone says little: a drive spins for seconds after a load, and some games never
    /// stop it.
    pub fn observe(&mut self, cpc: &Cpc, sound: &[[i16; 2]]) {
        let (drive, deck) = (cpc.fdc(), cpc.deck());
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

        let playing = deck.playing() && cpc.tape_position() < deck.length();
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

#[cfg(test)]
mod tests {
    use cpc464::disc::Drive;
    use cpc464::spec::{port, ppi};
    use cpc464::{Config, Micros};
    use cpc464_media::tape::Block;
    use cpc464_media::{Disc, Format, Tape};

    use super::*;

    const QUIET: &[[i16; 2]] = &[[900, 0]; 2];
    const MUSIC: &[[i16; 2]] = &[[900, 0], [-900, 0]];

    /// How many of the next `frames` run at full speed.
    fn hurried(loading: &mut Loading, cpc: &Cpc, sound: &[[i16; 2]], frames: u32) -> u32 {
        let frame = |_| {
            loading.observe(cpc, sound);
            u32::from(loading.is_waiting())
        };
        (0..frames).map(frame).sum()
    }

    #[test]
    fn a_drive_hurries_the_machine_only_while_it_works_in_silence() {
        let mut cpc = Cpc::new(&Config::default());
        let mut loading = Loading::of(&cpc);
        cpc.insert_disc(Drive::A, Disc::formatted(Format::Data));
        cpc.set_halted(true);
        cpc.write_port(port::DISC_MOTOR, 1);
        assert_eq!(hurried(&mut loading, &cpc, QUIET, 500), SPIN_UP);

        for (sound, expected) in [(QUIET, AFTER_COMMAND), (MUSIC, 0)] {
            const RECALIBRATE: [u8; 2] = [0x07, 0];
            for byte in RECALIBRATE {
                cpc.run_for(Micros::millis(1));
                cpc.write_port(port::DISC_DATA, byte);
            }
            assert_eq!(hurried(&mut loading, &cpc, sound, 500), expected);
        }
    }

    #[test]
    fn a_tape_hurries_the_machine_until_it_ends() {
        let mut cpc = Cpc::new(&Config::default());
        let mut loading = Loading::of(&cpc);
        cpc.insert_tape(Tape::from_iter([Block::Pause(100)]));
        assert_eq!(hurried(&mut loading, &cpc, QUIET, 1), 0);
        cpc.write_port(port::PPI_CONTROL, ppi::PORT_A_OUT);
        cpc.write_port(port::PPI_C, ppi::TAPE_MOTOR);
        assert_eq!(hurried(&mut loading, &cpc, MUSIC, 1), 1);
        cpc.wind_tape(Micros::NEVER);
        assert_eq!(hurried(&mut loading, &cpc, QUIET, 1), 0);
    }
}
