//! What starting a program needs to know about the firmware, learnt by trying it on a spare
//! machine.

use std::collections::HashMap;

use cpc464::{Config, Cpc};
use cpc464_media::Snapshot;
use cpc464_spec::{Addr, Key, Micros};

use crate::inspect::JP;
use crate::{Result, Rig};

/// How long Shift is held to keep the free firmware from starting a file itself.
const FREE_HOLD: Micros = Micros::frames(10);
/// When each firmware has set up its jumpblock and reads the keyboard.
const FREE_PROMPT: Micros = Micros::frames(15);
const AMSTRAD_PROMPT: Micros = Micros::frames(50);

const KM_GET_TRANSLATE: Addr = Addr(0xBB2A);
const KM_GET_SHIFT: Addr = Addr(0xBB30);
/// The keyboard, text, graphics and screen entries, which neither programs nor ROMs often patch.
const JUMPBLOCK: std::ops::Range<usize> = 0xBB00..0xBC65;
/// The instruction that each of Amstrad's entries begins with.
const RST_8: u8 = 0xCF;
const INTERRUPT: usize = 0x0038;
/// Where the jump there leads under Amstrad's firmwares.
const HANDLER_OF_464: Addr = Addr(0xB939);
const HANDLER_OF_6128: Addr = Addr(0xB941);

pub enum Firmware {
    Free,
    /// Amstrad's or one like it. For each character, the one that a British keyboard has there.
    Prompting(HashMap<char, char>),
    /// None, or something else in its socket, such as a diagnostic ROM.
    Silent,
}

pub fn is_free(config: &Config) -> bool {
    config.firmware.as_ref().is_some_and(|rom| cpc464_roms_free::is_free(rom.bytes()))
}

/// A machine with no media that has had time to start.
pub fn booted(config: &Config) -> Cpc {
    let mut cpc = Cpc::new(config);
    cpc.run_for(if is_free(config) { FREE_PROMPT } else { AMSTRAD_PROMPT });
    cpc
}

pub fn has_jumpblock(cpc: &Cpc) -> bool {
    [KM_GET_TRANSLATE, KM_GET_SHIFT].iter().all(|&entry| matches!(cpc.peek(entry), RST_8 | JP))
}

impl Firmware {
    pub fn of(config: &Config) -> Self {
        if is_free(config) {
            return Self::Free;
        }
        Self::layout(Rig::new(booted(config))).map_or(Self::Silent, Self::Prompting)
    }

    /// Asks the firmware what each key gives, since French, Spanish and Danish ROMs differ.
    fn layout(mut rig: Rig) -> Option<HashMap<char, char>> {
        if !has_jumpblock(rig.cpc()) {
            return None;
        }
        rig.set_limit(Micros::FRAME);
        // The calls use the stack that they find, which must not be in the middle of an interrupt.
        rig.run_until("the firmware to be idle", |rig| Ok(rig.cpc().registers().iff1)).ok()?;
        let ask = |british: char| {
            let (key, shifted) = Key::for_char(british)?;
            let entry = if shifted { KM_GET_SHIFT } else { KM_GET_TRANSLATE };
            let given = rig.call(entry).a(key.number()).run().ok()?.a;
            Some((char::from(given), british))
        };
        (' '..='|').filter(|&c| Key::for_char(c).is_some()).map(ask).collect()
    }

    pub fn is_free(&self) -> bool {
        matches!(self, Self::Free)
    }

    /// Queues `text` for when the prompt appears, and gives the time when it has been typed.
    pub fn type_at_prompt(&self, rig: &mut Rig, text: &str) -> Result<Option<Micros>> {
        // Ctrl+Enter types RUN" in capitals, and some tapes take their key from it on the screen.
        let text = text.to_ascii_uppercase();
        match self {
            Self::Free => {
                rig.schedule_key(Micros::ZERO, Key::Shift, true);
                rig.schedule_key(FREE_HOLD, Key::Shift, false);
                rig.schedule_text(FREE_PROMPT, &text).map(Some)
            }
            Self::Prompting(layout) => {
                let text: String = text.chars().map(|c| *layout.get(&c).unwrap_or(&c)).collect();
                rig.schedule_text(AMSTRAD_PROMPT, &text).map(Some)
            }
            Self::Silent => Ok(None),
        }
    }
}

/// The firmware that a snapshot's interrupts lead to, if that is not the one fitted.
pub fn missing_for(snapshot: &Snapshot, config: &Config) -> Option<&'static str> {
    let ram = &snapshot.ram;
    let [JP, low, high @ 0xB1..=0xBF] = *ram.get(INTERRUPT..)?.first_chunk()? else { return None };
    let theirs = ram.get(JUMPBLOCK).filter(|_| snapshot.cpu.im == 1)?;
    let entries = theirs.chunks(3).filter(|entry| matches!(entry[0], RST_8 | JP)).count();
    let fitted = booted(config);
    let ours = fitted.ram()[JUMPBLOCK].chunks(3);
    let shared = theirs.chunks(3).zip(ours).filter(|(theirs, ours)| theirs == ours).count();
    // A program that has written over the jumpblock still needs the ROM for its interrupts.
    let overwritten = entries < JUMPBLOCK.len() / 6;
    let same_handler = fitted.ram()[INTERRUPT..][..3] == ram[INTERRUPT..][..3];
    if same_handler && (overwritten || shared > entries / 2) {
        return None;
    }
    match Addr(u16::from_le_bytes([low, high])) {
        HANDLER_OF_464 => Some("Amstrad's CPC 464 firmware"),
        HANDLER_OF_6128 => Some("Amstrad's CPC 664 or 6128 firmware"),
        _ => (!overwritten).then_some("another firmware"),
    }
}
