//! Programming at the prompt.

use super::records::{Model, compare_with_amstrad, folder};
use super::*;

/// Types `keys`, in which signs stand for the keys that give no character. `⇧` and `⌃` hold Shift
/// and Control for the next.
fn play(rig: &mut Rig, keys: &str) -> Result {
    let mut held = Vec::new();
    for sign in keys.trim_end().chars() {
        held.push(match sign {
            '⇧' => Key::Shift,
            '⌃' => Key::Control,
            '↵' => Key::Return,
            '⎋' => Key::Esc,
            '⇥' => Key::Tab,
            '⌫' => Key::Del,
            '⌦' => Key::Clr,
            '©' => Key::Copy,
            '←' => Key::Left,
            '→' => Key::Right,
            '↑' => Key::Up,
            '↓' => Key::Down,
            character => {
                rig.type_text(&character.to_string())?;
                continue;
            }
        });
        if !"⇧⌃".contains(sign) {
            rig.press_together(&std::mem::take(&mut held))?;
            rig.run_frames(if sign == '↵' { 30 } else { 5 })?;
        }
    }
    Ok(())
}

#[test]
fn sessions_leave_the_screen_as_they_do_under_locomotive_basic() -> Result {
    let sessions = std::fs::read_to_string(folder().join("sessions.txt")).unwrap();
    compare_with_amstrad("sessions.txt", Model::Cpc6128, |config| {
        let mut fresh = Rig::new(cpc464::Cpc::new(config));
        fresh.run_frames(75)?;
        play(&mut fresh, "mode 2↵")?;
        let mut record = String::new();
        for session in sessions.split("== ").skip(1) {
            let (title, keys) = session.split_once('\n').unwrap();
            let mut rig = fresh.clone();
            play(&mut rig, keys)?;
            record += &format!("== {title}\n{}\n", screen(&rig).trim_end());
        }
        Ok(record)
    })
}
