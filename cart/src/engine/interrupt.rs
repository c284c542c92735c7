//! What the six interrupts of a frame do, besides holding the split screen.

pub use cpc464_asm::cpc::frame::{EARLY_TICK, FRAME, START_EARLY, TICK, install};
use cpc464_asm::cpc::{frame::Timetable, palette};
use cpc464_asm::prelude::*;

use super::memory::PANEL;
use super::{art, input, sound, video};

/// The bytes that every stack keeps free for an interrupt, its return address included.
pub const STACK_NEEDED: u16 = 34;

/// Sound comes before keys, which takes the beam to the foot of the play area, where the frame's
/// work usually starts.
pub(crate) fn timetable(background: impl Routine) -> Timetable {
    Timetable::new()
        .with_panel(PANEL, &art::panel::picture(), Mode::Zero)
        .in_flyback(video::send_border)
        .in_flyback(palette::send)
        .in_flyback(super::ambience::send_shake)
        .with_work_at(4)
        .at_tick(4, sound::tick)
        .with_input(input::scan)
        .in_background(background)
        .with_stack(STACK_NEEDED)
}
