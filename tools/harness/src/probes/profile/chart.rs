//! The worst frame as a picture: what was on screen, and beside each line, what ran under it.

use std::cmp::Reverse;

use cpc464::Frame;
use cpc464_spec::Micros;

use super::{Profile, WorstFrame};
use crate::probes::ledger::Owner;
use crate::text::firmware_matrices;
use crate::{Picture, Rgb};

const LINE: usize = Micros::LINE.0 as usize;

/// Picture rows for a scan line, and picture columns for a microsecond.
const TALL: usize = 2;
const WIDE: usize = 3;

/// Where each part starts, from the left: line numbers, screen, timeline, legend.
const SCREEN: usize = 32;
const TIMELINE: usize = SCREEN + Frame::WIDTH + 8;
const LEGEND: usize = TIMELINE + LINE * WIDE + 40;
const NAME_LENGTH: usize = 30;
const WIDTH: usize = LEGEND + 16 + (NAME_LENGTH + 10) * 8;

/// Picture rows for a name in the legend.
const ROW: usize = 14;
/// Scan lines from one line number to the next: half the time between interrupts.
const NUMBERED_EVERY: usize = 26;

const BACKGROUND: Rgb = [0x14, 0x14, 0x1A];
const WAITING: Rgb = [0x2A, 0x2A, 0x33];
const OTHERS: Rgb = [0x8A, 0x8A, 0x8A];
const TEXT: Rgb = [0xE8, 0xE8, 0xE8];

/// Colours that can be told apart, for the routines that take most.
const COLOURS: [u32; 16] = [
    0x4C9BE8, 0xF58B2E, 0x55C15A, 0xE8504F, 0xB07CE8, 0xF2D53C, 0x3FD4CF, 0xF78FC6, 0xA8703F,
    0xB9E86B, 0x2F55C8, 0xFFD2A6, 0x1F8060, 0xB3246B, 0xC6D6FF, 0x8A8A1F,
];

struct Canvas(Vec<Rgb>);

impl Canvas {
    fn fill(&mut self, x: usize, y: usize, width: usize, height: usize, colour: Rgb) {
        for row in self.0.chunks_mut(WIDTH).skip(y).take(height) {
            row[x..x + width].fill(colour);
        }
    }

    fn print(&mut self, x: usize, y: usize, text: &str) {
        for (column, character) in text.chars().enumerate() {
            let shown = if matches!(character, ' '..='~') { character } else { '?' };
            let glyph =
                &firmware_matrices(cpc464_images::FIRMWARE)[8 * (shown as usize - ' ' as usize)..];
            for pixel in (0..64).filter(|pixel| glyph[pixel / 8] & 0x80 >> (pixel % 8) != 0) {
                self.fill(x + 8 * column + pixel % 8, y + pixel / 8, 1, 1, TEXT);
            }
        }
    }
}

/// A routine that has a colour of its own.
struct Leader {
    owner: Owner,
    own: Micros,
    colour: Rgb,
}

impl Profile {
    /// The worst frame, from one VSYNC to the next. On the left is its picture. Beside each scan
    /// line are its 64 µs, each in the colour of the routine that ran then.
    pub fn chart(&self) -> Option<Picture> {
        let worst = self.worst.as_ref()?;
        let height = worst.lines.max(Frame::FIRST_LINE + Frame::HEIGHT) * TALL;
        let mut canvas = Canvas(vec![BACKGROUND; WIDTH * height]);
        let (owners, leaders) = (self.owner_of_each_microsecond(worst), self.leaders(worst));
        draw_screen(&mut canvas, worst);
        draw_timeline(&mut canvas, &owners, &leaders);
        self.draw_legend(&mut canvas, height, &owners, &leaders);
        Some(Picture::from_fn(WIDTH, height, |x, y| canvas.0[y * WIDTH + x]))
    }

    fn owner_of_each_microsecond(&self, frame: &WorstFrame) -> Vec<Owner> {
        // The spans end at the flyback, even if the profile began in the middle of the frame.
        let mut owners = vec![Owner::Waiting; frame.lines * LINE];
        let spans = frame.spans.iter().rev();
        let backwards = spans.flat_map(|&(node, time)| {
            std::iter::repeat_n(self.ledger.tree.owner(node), time.0 as usize)
        });
        owners.iter_mut().rev().zip(backwards).for_each(|(slot, owner)| *slot = owner);
        owners
    }

    fn leaders(&self, frame: &WorstFrame) -> Vec<Leader> {
        let costs = self.ledger.tree.costs(frame.spans.iter().copied());
        let mut own: Vec<_> = costs.iter().map(|(&owner, cost)| (owner, cost.own)).collect();
        own.retain(|&(owner, own)| owner != Owner::Waiting && own > Micros::ZERO);
        own.sort_by_key(|&(_, own)| Reverse(own));
        let coloured = own.into_iter().zip(COLOURS.map(crate::picture::rgb));
        coloured.map(|((owner, own), colour)| Leader { owner, own, colour }).collect()
    }

    /// Each name stands as near as there is room to the middle of its routine's time.
    fn draw_legend(
        &self,
        canvas: &mut Canvas,
        height: usize,
        owners: &[Owner],
        leaders: &[Leader],
    ) {
        let mut labels: Vec<_> = leaders
            .iter()
            .filter_map(|leader| {
                let mut times = (0..owners.len()).filter(|&time| owners[time] == leader.owner);
                Some((times.nth(leader.own.0 as usize / 2)? / LINE * TALL, leader))
            })
            .collect();
        labels.sort_by_key(|&(middle, leader)| (middle, leader.owner));
        let mut free = 0;
        for (index, &(middle, &Leader { owner, own, colour })) in labels.iter().enumerate() {
            let y = middle.min(height - ROW * (labels.len() - index)).max(free);
            free = y + ROW;
            let (left, run) = (TIMELINE + LINE * WIDE, LEGEND - TIMELINE - LINE * WIDE);
            let lead = |step: usize| (middle * (run - step) + (y + 4) * step) / run;
            for step in 0..run {
                let (from, to) = (lead(step), lead(step + 1));
                canvas.fill(left + step, from.min(to), 1, from.abs_diff(to).max(1), colour);
            }
            canvas.fill(LEGEND, y, 10, 8, colour);
            let label = format!("{:5} us {:.NAME_LENGTH$}", own.0, self.ledger.name(owner));
            canvas.print(LEGEND + 16, y, &label);
        }
    }
}

fn draw_screen(canvas: &mut Canvas, frame: &WorstFrame) {
    for (index, &pixel) in Picture::from(&frame.picture()).pixels().iter().enumerate() {
        let (x, line) = (index % Frame::WIDTH, Frame::FIRST_LINE + index / Frame::WIDTH);
        canvas.fill(SCREEN + x, line * TALL, 1, TALL, pixel);
    }
    for line in (0..frame.lines).step_by(NUMBERED_EVERY) {
        canvas.print(0, line * TALL, &format!("{line:3}"));
        canvas.fill(SCREEN - 6, line * TALL, 6, 1, TEXT);
    }
}

fn draw_timeline(canvas: &mut Canvas, owners: &[Owner], leaders: &[Leader]) {
    for (time, &owner) in owners.iter().enumerate() {
        let colour = match leaders.iter().find(|leader| leader.owner == owner) {
            Some(leader) => leader.colour,
            None if owner == Owner::Waiting => WAITING,
            None => OTHERS,
        };
        canvas.fill(TIMELINE + time % LINE * WIDE, time / LINE * TALL, WIDE, TALL, colour);
    }
}
