//! What is recorded of each frame, and of all of them together.

use cpc464_spec::Micros;

/// One frame, from the start of a VSYNC to the start of the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FrameTiming {
    /// How long it lasted: 19,968 µs if it is standard.
    pub length: Micros,
    /// When the Gate Array raised each interrupt, from the frame's start.
    pub interrupts: Vec<Micros>,
    /// The longest spell of work that ended in it, with the interrupts that fell in that spell.
    pub work: Micros,
    /// When the program last began to wait, from the frame's start.
    pub work_ends: Option<Micros>,
    /// Whether the program missed the VSYNC that starts it.
    pub missed: bool,
}

impl FrameTiming {
    /// Its length in whole lines of 64 µs.
    pub fn lines(&self) -> u64 {
        line(self.length)
    }

    /// The line of each interrupt, counting from the start of VSYNC.
    pub fn interrupt_lines(&self) -> Vec<u64> {
        self.interrupts.iter().copied().map(line).collect()
    }

    /// Its row of the trace.
    pub(crate) fn row(&self) -> String {
        let lines: Vec<_> = self.interrupt_lines().iter().map(u64::to_string).collect();
        let (work, ends) = match self.work_ends {
            Some(at) => (self.work.0.to_string(), line(at).to_string()),
            None => ("-".into(), "-".into()),
        };
        let missed = if self.missed { "  missed VSYNC" } else { "" };
        let (length, count, lines) = (self.length.0, self.lines(), lines.join(" "));
        format!("{length:>6}  {count:>5}  {lines:<24}  {work:>7}  {ends:>12}{missed}")
    }
}

fn line(time: Micros) -> u64 {
    time.0 / Micros::LINE.0
}
