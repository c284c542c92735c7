//! The keys that work the emulator, and the page that lists them.

use minifb::Key as HostKey;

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

/// A key, with what it does alone and with Shift.
struct Binding(HostKey, (Action, &'static str), Option<(Action, &'static str)>);

#[rustfmt::skip]
const BINDINGS: [Binding; 12] = {
    use Action::*;
    use HostKey::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12};
    [
        Binding(F1, (Help, "These keys"), Some((Mute, "Sound off or on"))),
        Binding(F2, (Pause, "Pause"), Some((Step, "One frame"))),
        Binding(F3, (Joystick, "Cursor keys as joystick"), Some((Pad, "Digits as the CPC's pad"))),
        Binding(F4, (Border, "Border: full, thin, none"), Some((ScanLines, "Scan lines"))),
        Binding(F5, (QuickSave, "Quick save"), Some((Monitor, "Colour or green monitor"))),
        Binding(F6, (Rewind, "Rewind, while held"), None),
        Binding(F7, (FastForward, "Fast-forward, while held"), None),
        Binding(F8, (SwapDisc, "Next disc or tape"), Some((RewindTape, "Rewind the tape"))),
        Binding(F9, (QuickLoad, "Quick load"), None),
        Binding(F10, (Restart, "Start the program again"), Some((Reset, "Reset the CPC"))),
        Binding(F11, (Gif, "Start or end a GIF"), Some((Wav, "Start or end a WAV"))),
        Binding(F12, (Screenshot, "Screenshot"), None),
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
        let host = if host == HostKey::Pause { HostKey::F2 } else { host };
        let Binding(_, alone, shifted) = BINDINGS.iter().find(|binding| binding.0 == host)?;
        Some(shifted.filter(|_| shift).unwrap_or(*alone).0)
    }

    /// The key that does this without Shift.
    pub fn key(self) -> Option<HostKey> {
        BINDINGS.iter().find(|binding| binding.1.0 == self).map(|binding| binding.0)
    }
}

/// The lines of the help page, each with whether it is a heading.
pub fn help() -> impl Iterator<Item = (String, bool)> {
    let row = |key: &str, alone: &str, shifted: &str| format!("{key:<6}{alone:<30}{shifted}");
    let bindings = BINDINGS.iter().map(move |Binding(key, (_, alone), shifted)| {
        (row(&format!("{key:?}"), alone, shifted.map_or("", |(_, text)| text)), false)
    });
    [(row("Key", "Alone", "With Shift"), true)]
        .into_iter()
        .chain(bindings)
        .chain([(String::new(), false), ("The CPC's keys".into(), true)])
        .chain(CPC_KEYS.map(|line| (line.into(), false)))
}
