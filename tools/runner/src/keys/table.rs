//! Which key gives each character. French, Spanish and Danish firmwares differ from the British.

use std::collections::HashMap;

use cpc464::{Config, Cpc, Registers};
use cpc464_spec::{Addr, Key, Micros};

use crate::firmware::{self, KM_GET_SHIFT, KM_GET_TRANSLATE};
use crate::{Error, Result};

/// The key for each character, and whether it needs Shift.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyTable {
    /// What a firmware has said. Without it, the keys give their British legends.
    asked: Option<HashMap<char, (Key, bool)>>,
}

impl KeyTable {
    /// The table of a 32K firmware, learnt by asking it on a spare machine. There is none if it has
    /// no jumpblock, as a diagnostic ROM has not.
    pub fn of(firmware: &[u8]) -> Option<Self> {
        if firmware::is_free(firmware) {
            return Some(Self::default());
        }
        let cpc = firmware::booted(&Config::default().with_firmware(firmware).ok()?)?;
        let mut table = HashMap::new();
        // Where two keys give one character, the unshifted one comes last and so wins.
        for (entry, shifted) in [(KM_GET_SHIFT, true), (KM_GET_TRANSLATE, false)] {
            for key in Key::ALL.into_iter().filter(|key| key.legend().is_some()) {
                table.insert(char::from(ask(cpc.clone(), entry, key)?), (key, shifted));
            }
        }
        Some(Self { asked: Some(table) })
    }

    /// The key that gives `character`, and whether it needs Shift.
    pub fn key(&self, character: char) -> Option<(Key, bool)> {
        let british = Key::for_char(character);
        match &self.asked {
            Some(table) if british.is_none_or(|(key, _)| key.legend().is_some()) => {
                table.get(&character).copied()
            }
            _ => british,
        }
    }

    /// The keys that give `text`, in which `\n` is Return.
    pub fn keys(&self, text: &str) -> Result<Vec<(Key, bool)>> {
        text.chars().map(|it| self.key(it).ok_or(Error::NoKey(it))).collect()
    }
}

/// Calls a firmware `entry` that takes a key's number and gives its character.
fn ask(mut cpc: Cpc, entry: Addr, key: Key) -> Option<u8> {
    const CALLER: Addr = Addr(0x8000);
    let [low, high] = entry.0.to_le_bytes();
    cpc.load(CALLER, &[0xCD, low, high, 0xF3, 0x76]); // call entry : di : halt
    let af = u16::from_be_bytes([key.number(), 0]);
    cpc.set_registers(Registers { pc: CALLER.0, af, ..cpc.registers() });
    cpc.run_for(Micros::millis(5));
    (cpc.pc() == CALLER + 5).then(|| cpc.registers().af.to_be_bytes()[0])
}
