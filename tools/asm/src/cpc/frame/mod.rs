//! A frame's timetable: what each of the six interrupts does, and when the program's own work
//! starts.
//!
//! A program describes that in a [`Timetable`], calls [`install`], and then calls [`await_frame`]
//! once a frame. Its work starts as the beam leaves the play area, so that it can draw ahead of the
//! returning beam. These variables must start at 0.
//!
//! | Tick | Line | The library's part | The program's |
//! |---|---|---|---|
//! | 0 | 241 | | [`in_flyback`](Timetable::in_flyback) |
//! | 1 | 293 | The play area's address | |
//! | 2 | 33 | The upper part's shape and the panel's address; count the frame | [Input](Timetable::with_input), if the work starts early |
//! | 3 | 85 | | [`each_frame`](Timetable::each_frame) |
//! | 4 | 137 | | Input and then work, for a play area of up to 17 rows |
//! | 5 | 189 | The lower part's shape | The same, for a taller one |
//!
//! With a panel the picture is two CRTC frames: the play area, then one that begins with the panel
//! and holds the VSYNC. Each register is written rows away from where it takes effect, which suits
//! every type of CRTC. So code must not hold interrupts off for long, nor touch the CRTC or the
//! PPI.

mod interrupt;
mod waiting;

pub use interrupt::{FRAME, LOWER_START, TICK, UPPER_START, install};
pub use waiting::{
    BACKGROUND, MISSED_FRAMES, START_EARLY, await_frame, idle, let_beam_reach, let_panel_pass,
    resume,
};

use super::panel::Panel;
use super::{Picture, lines};
use crate::Setting;
use crate::prelude::*;

/// The interrupts in a frame.
pub const TICKS: u8 = 6;
/// The tick at which a frame is counted, and its work may start.
pub const EARLY_TICK: u8 = 2;
/// The line of [`EARLY_TICK`].
pub const EARLY_LINE: u8 = 33;
/// The lines from one tick to the next.
pub const TICK_LINES: u8 = 52;

/// The character rows that are shown.
const SHOWN_ROWS: u16 = 25;

/// What a program's interrupts do. Each task may clobber A, BC, DE, HL and IX, and they run in the
/// order given.
#[derive(Clone, Debug)]
pub struct Timetable {
    panel: Option<Panel>,
    strips: Vec<Item>,
    tasks: Vec<(Moment, Item)>,
    background: Option<Item>,
    work_tick: Option<u8>,
    pub(super) stack: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Moment {
    Tick(u8),
    Input,
}

impl Setting for Timetable {}

impl Default for Timetable {
    fn default() -> Self {
        Self {
            panel: None,
            strips: Vec::new(),
            tasks: Vec::new(),
            background: None,
            work_tick: None,
            stack: 64,
        }
    }
}

impl Timetable {
    /// A whole screen, and no tasks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Splits the screen, with `panel` at its foot. The panel starts out showing `picture`.
    ///
    /// # Panics
    /// If the picture uses a pen that `mode` lacks.
    pub fn with_panel(self, panel: Panel, picture: &Picture, mode: Mode) -> Self {
        Self { panel: Some(panel), strips: panel.strips(picture, mode), ..self }
    }

    /// Runs `task` at this tick of each frame.
    ///
    /// # Panics
    /// Unless the tick is from 0 to 5.
    pub fn at_tick(self, tick: u8, task: impl Routine) -> Self {
        assert!(tick < TICKS, "a frame has ticks 0 to 5, not {tick}");
        self.with_task(Moment::Tick(tick), task)
    }

    /// Runs `task` during each VSYNC, which is the time to change colours.
    pub fn in_flyback(self, task: impl Routine) -> Self {
        self.at_tick(0, task)
    }

    /// Runs `task` once a frame, when nothing is racing the beam. That is the time for sound.
    pub fn each_frame(self, task: impl Routine) -> Self {
        self.at_tick(3, task)
    }

    /// Starts each frame's work at this tick, even if the beam is still in the play area, for a
    /// program that knows what it can do meanwhile.
    ///
    /// # Panics
    /// Unless the tick is from 3 to 5.
    pub fn with_work_at(self, tick: u8) -> Self {
        assert!(
            (EARLY_TICK + 1..TICKS).contains(&tick),
            "work starts at tick 3, 4 or 5, not {tick}"
        );
        Self { work_tick: Some(tick), ..self }
    }

    /// Runs `task` once a frame, last thing before its work starts, be that [early](START_EARLY) or
    /// not.
    pub fn with_input(self, task: impl Routine) -> Self {
        self.with_task(Moment::Input, task)
    }

    /// Calls `job`, a [`BACKGROUND`], again and again while the program waits.
    pub fn in_background(self, job: impl Routine) -> Self {
        Self { background: Some(job.item()), ..self }
    }

    /// Allows an interrupt so many bytes of stack, its return address included, in place of 64. The
    /// build holds the tasks to that.
    pub fn with_stack(self, bytes: u16) -> Self {
        Self { stack: bytes, ..self }
    }

    /// The character rows above the panel, or all 25.
    pub fn rows(&self) -> u16 {
        SHOWN_ROWS - self.panel.map_or(0, Panel::rows)
    }

    /// The tick at which a frame's work usually starts.
    pub fn usual_tick(&self) -> u8 {
        self.work_tick.unwrap_or(if self.lines_left_at(4) == 0 { 4 } else { 5 })
    }

    /// The lines of the play area that the beam has yet to draw at a tick from [`EARLY_TICK`] on.
    fn lines_left_at(&self, tick: u8) -> u16 {
        let line = EARLY_LINE + (tick - EARLY_TICK) * TICK_LINES;
        (self.rows() * lines::COUNT as u16).saturating_sub(line.into())
    }

    /// Whether any task runs in the flyback.
    pub(super) fn uses_flyback(&self) -> bool {
        self.tasks(Moment::Tick(0)).next().is_some()
    }

    fn with_task(mut self, moment: Moment, task: impl Routine) -> Self {
        self.tasks.push((moment, task.item()));
        self
    }

    fn tasks(&self, moment: Moment) -> impl Iterator<Item = Item> {
        self.tasks.iter().filter(move |task| task.0 == moment).map(|task| task.1.clone())
    }
}
