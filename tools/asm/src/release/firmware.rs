//! What a program needs of the firmware, and leaving that in working order.

use std::ops::RangeInclusive;

use super::ReleaseError;
use crate::cpc::firmware::{CAS_CATALOG, CAS_IN_OPEN, KL_FIND_COMMAND, KL_INIT_BACK};
use crate::prelude::*;
use crate::{Segment, SymbolKind};

/// The jumpblocks.
const ENTRIES: RangeInclusive<u16> = 0xB900..=0xBDFF;
/// The firmware's variables, jumpblocks and stack.
const FIRMWARE_RAM: RangeInclusive<u16> = 0xB100..=0xBFFF;
/// Where the disc ROM's variables go, when it is started just below those.
const DISC_RAM: RangeInclusive<u16> = 0xAC00..=0xB0FF;
/// Holds the address of the disc ROM's variables, the first of which is the drive in use.
const DRIVE_POINTER: u16 = 0xBE7D;
const DISC_ROM: u8 = 7;

/// The top of the firmware's stack, which must be under neither ROM.
pub(super) const STACK: u16 = *FIRMWARE_RAM.end() + 1;

/// How much must still work when a program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Nothing,
    Firmware,
    /// The disc ROM too, which `RUN"` shuts down.
    Files,
}

impl Need {
    /// Going by the entries that `program` calls or jumps to.
    pub fn of(program: &Program) -> Self {
        let is_own =
            |address: Addr| program.symbols().any(|it| (address - it.address.0).0 < it.size.max(1));
        let files = CAS_IN_OPEN.address..=CAS_CATALOG.address;
        let need = |entry| {
            let uses_files = files.contains(&entry) || entry == KL_FIND_COMMAND.address;
            if uses_files { Self::Files } else { Self::Firmware }
        };
        let targets = program.lines().iter().filter_map(|line| line.instruction()?.target());
        let entries = targets.filter(|&target| ENTRIES.contains(&target.0) && !is_own(target));
        entries.map(need).max().unwrap_or(Self::Nothing)
    }
}

/// What of the firmware's memory a program takes.
#[derive(Clone, Debug)]
pub(super) struct Footprint {
    image: RangeInclusive<u16>,
    /// One of its variables that lies among the disc ROM's.
    variable: Option<Addr>,
}

impl Footprint {
    pub fn of(program: &Program, Segment { address, bytes }: &Segment) -> Self {
        let is_in_main = |region| program.region(region).is_some_and(|it| it.bank.is_none());
        let variables = program.symbols().filter(|it| it.kind == SymbolKind::Variable);
        let mut variables = variables.filter(|it| is_in_main(it.region) && it.size > 0);
        let variable = variables
            .find_map(|it| first_shared(&(it.address.0..=it.address.0 + (it.size - 1)), &DISC_RAM));
        Self { image: address.0..=address.0 + (bytes.len() - 1) as u16, variable }
    }

    /// Refuses a program that lies over what it needs. Its variables may lie over the firmware,
    /// since it may have finished with that before it uses them.
    pub fn check(&self, need: Need) -> Result<(), ReleaseError> {
        let over = |ram: &RangeInclusive<u16>, at: Option<Addr>| {
            at.map_or(Ok(()), |at| {
                Err(ReleaseError::OverFirmware { at, limit: Addr(*ram.start()) })
            })
        };
        if need >= Need::Files {
            over(&DISC_RAM, first_shared(&self.image, &DISC_RAM).or(self.variable))?;
        }
        if need >= Need::Firmware {
            over(&FIRMWARE_RAM, first_shared(&self.image, &FIRMWARE_RAM))?;
        }
        Ok(())
    }
}

fn first_shared(one: &RangeInclusive<u16>, other: &RangeInclusive<u16>) -> Option<Addr> {
    let first = *one.start().max(other.start());
    (first <= *one.end().min(other.end())).then_some(Addr(first))
}

/// In place: does `body`, which may overwrite the disc ROM's old variables, and then starts that
/// ROM again on the drive that was in use.
pub(super) fn restart_disc_after(a: &mut Asm, body: impl FnOnce(&mut Asm)) {
    a.ld(HL, [DRIVE_POINTER]);
    a.ld(A, [HL]);
    a.saving(AF, |a| {
        body(a);
        a.ld(C, DISC_ROM);
        a.ld(DE, 0x0040);
        a.ld(HL, *DISC_RAM.end());
        a.call(KL_INIT_BACK);
    });
    a.ld(HL, [DRIVE_POINTER]);
    a.ld([HL], A);
}
