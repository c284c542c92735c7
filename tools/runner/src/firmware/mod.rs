//! The firmware that is fitted: the free one, a user's, and what a snapshot was taken under.

mod release;
mod roms;

use std::ops::Range;

use cpc464::{Config, Cpc, RomSlot};
use cpc464_media::Snapshot;
pub use cpc464_media::free_firmware::is_free;
use cpc464_spec::{Addr, Micros};
pub use release::first_release;
pub(crate) use release::{is_first_release, is_free_disc_rom, with_roms_of};
pub use roms::{read_firmware, read_rom};

pub(crate) const KM_GET_TRANSLATE: Addr = Addr(0xBB2A);
pub(crate) const KM_GET_SHIFT: Addr = Addr(0xBB30);
pub(crate) const TXT_OUTPUT: Addr = Addr(0xBB5A);
/// The keyboard, text, graphics and screen entries, which neither programs nor ROMs often patch.
const JUMPBLOCK: Range<usize> = 0xBB00..0xBC65;
/// The instructions that an entry begins with: Amstrad's all have the first.
pub(crate) const RST_8: u8 = 0xCF;
const JP: u8 = 0xC3;
const INTERRUPT: usize = 0x0038;
/// Where the jump there leads under Amstrad's firmwares.
const HANDLER_OF_464: Addr = Addr(0xB939);
const HANDLER_OF_6128: Addr = Addr(0xB941);
/// The restarts, and where a firmware keeps the routines that run with its ROM paged out.
const RESIDENT: [Range<Addr>; 2] = [Addr(0)..Addr(0x40), Addr(0xB100)..Addr(0xBE80)];

/// A 64K CPC 464 with the free firmware and its disc ROM.
pub fn free_config() -> Config {
    Config::default()
        .with_firmware(cpc464_images::FIRMWARE)
        .and_then(|config| config.with_rom(Config::DISC_ROM, cpc464_images::DISC_ROM))
        .expect("the build wrote these ROMs")
}

pub(crate) fn has_free(config: &Config) -> bool {
    config.firmware.as_ref().is_some_and(|rom| is_free(rom.bytes()))
}

/// When the firmware has set up its jumpblock and reads the keyboard.
pub(crate) fn prompt_time(config: &Config) -> Micros {
    Micros::frames(if has_free(config) { 15 } else { 50 })
}

/// A machine with no media that has started and is between interrupts, if it has a jumpblock then.
pub(crate) fn booted(config: &Config) -> Option<Cpc> {
    let mut cpc = Cpc::new(config);
    cpc.run_for(prompt_time(config));
    for _ in 0..Micros::FRAME.0 / Micros::LINE.0 {
        if cpc.registers().iff1 {
            break;
        }
        cpc.run_for(Micros::LINE);
    }
    let is_entry = |&entry: &Addr| matches!(cpc.peek(entry), RST_8 | JP);
    [KM_GET_TRANSLATE, KM_GET_SHIFT].iter().all(is_entry).then_some(cpc)
}

/// Where interrupts go in `ram`, if that is among a firmware's routines.
fn handler(ram: &[u8]) -> Option<Addr> {
    let [JP, low, high] = *ram.get(INTERRUPT..)?.first_chunk()? else { return None };
    Some(Addr(u16::from_le_bytes([low, high]))).filter(|handler| RESIDENT[1].contains(handler))
}

/// Whether the instruction at `address` is a ROM's or part of a firmware in RAM, and so not the
/// program's.
pub fn is_firmware(cpc: &Cpc, address: Addr) -> bool {
    cpc.is_rom(address)
        || RESIDENT.iter().any(|range| range.contains(&address)) && has_jumpblock(cpc.ram())
}

fn has_jumpblock(ram: &[u8]) -> bool {
    let entries = ram.get(JUMPBLOCK).unwrap_or_default().iter().step_by(3);
    entries.filter(|&&it| it == RST_8).count() > JUMPBLOCK.len() / 6
}

/// Whether the firmware in a snapshot's RAM is the one that `config` puts there.
fn is_taken_under(snapshot: &Snapshot, config: &Config) -> bool {
    let (ram, has_jumpblock) = (&snapshot.ram, has_jumpblock(&snapshot.ram));
    let is_in_ram = has_jumpblock || handler(ram).is_some();
    let Some(fitted) = is_in_ram.then(|| booted(config)).flatten() else { return false };
    // A program that has written over the jumpblock still needs the ROM for its interrupts.
    if !has_jumpblock {
        return handler(ram) == handler(fitted.ram());
    }
    let pairs = ram[JUMPBLOCK].chunks(3).zip(fitted.ram()[JUMPBLOCK].chunks(3));
    pairs.filter(|(theirs, ours)| theirs == ours).count() > JUMPBLOCK.len() / 4
}

/// The firmware that a snapshot has in its RAM, if that is neither carried nor fitted.
pub(crate) fn missing_for(snapshot: &Snapshot, config: &Config) -> Option<&'static str> {
    if snapshot.roms.contains_key(&RomSlot::Lower) || is_taken_under(snapshot, config) {
        return None;
    }
    match handler(&snapshot.ram).filter(|_| snapshot.cpu.im == 1) {
        Some(HANDLER_OF_464) => Some("Amstrad's CPC 464 firmware"),
        Some(HANDLER_OF_6128) => Some("Amstrad's CPC 664 or 6128 firmware"),
        _ => has_jumpblock(&snapshot.ram).then_some("another firmware"),
    }
}
