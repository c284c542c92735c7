//! The keys that work the emulator, and the page that lists them.

use cpc464_runner::keys::HostKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Help,
    Pause,
    Step,
    Joystick,
    Pad,
    Border,
    ScanLines,
    QuickSave,
    QuickLoad,
    Paste,
    Rewind,
    RewindTape,
    FastForward,
    Monitor,
    SwapDisc,
    Mute,
    Reset,
    Restart,
    Gif,
    Wav,
    Screenshot,
}

/// A function key's number, with what it does alone and with Shift.
struct Binding(u8, (Action, &'static str), Option<(Action, &'static str)>);

#[rustfmt::skip]
const BINDINGS: [Binding; 12] = {
    use Action::*;
    [
        Binding(1, (Help, "These keys"), Some((Mute, "Sound off or on"))),
        Binding(2, (Pause, "Pause"), Some((Step, "One frame"))),
        Binding(3, (Joystick, "Cursor keys as joystick"), Some((Pad, "Digits as the CPC's pad"))),
        Binding(4, (Border, "Border: full, thin, none"), Some((ScanLines, "Scan lines"))),
        Binding(5, (QuickSave, "Quick save"), Some((Monitor, "Colour or green monitor"))),
        Binding(6, (Rewind, "Rewind, while held"), None),
        Binding(7, (FastForward, "Fast-forward, while held"), None),
        Binding(8, (SwapDisc, "Next disc or tape"), Some((RewindTape, "Rewind the tape"))),
        Binding(9, (QuickLoad, "Quick load"), Some((Paste, "Paste text"))),
        Binding(10, (Restart, "Start the program again"), Some((Reset, "Reset the CPC"))),
        Binding(11, (Gif, "Start or end a GIF"), Some((Wav, "Start or end a WAV"))),
        Binding(12, (Screenshot, "Screenshot"), None),
    ]
};

const CPC_KEYS: [&str; 4] = [
    "Characters type as they are on your keyboard.",
    "DEL: Backspace    CLR: Delete    COPY: Insert or End    ^: Home",
    "f0-f9, dot and the small ENTER: the numeric pad",
    "Joystick: a gamepad; or after F3 the cursor keys, and Tab to fire",
];

impl Action {
    /// What `host` does, if it is one of the emulator's keys.
    pub fn of(host: HostKey, shift: bool) -> Option<Self> {
        let Binding(_, alone, shifted) =
            BINDINGS.iter().find(|binding| HostKey::F(binding.0) == host)?;
        Some(shifted.filter(|_| shift).unwrap_or(*alone).0)
    }

    /// The key that does this without Shift.
    pub fn key(self) -> Option<HostKey> {
        BINDINGS.iter().find(|binding| binding.1.0 == self).map(|binding| HostKey::F(binding.0))
    }
}

/// The lines of the help page, each with whether it is a heading.
pub fn help() -> impl Iterator<Item = (String, bool)> {
    let row = |key: &str, alone: &str, shifted: &str| format!("{key:<6}{alone:<30}{shifted}");
    let bindings = BINDINGS.iter().map(move |Binding(key, (_, alone), shifted)| {
        (row(&format!("F{key}"), alone, shifted.map_or("", |(_, text)| text)), false)
    });
    [(row("Key", "Alone", "With Shift"), true)]
        .into_iter()
        .chain(bindings)
        .chain([(String::new(), false), ("The CPC's keys".into(), true)])
        .chain(CPC_KEYS.map(|line| (line.into(), false)))
}
