//! Pieces from which these tests build their programs.

use std::ops::Range;

use cpc464::{Colour, Config, Cpc, Crtc, CrtcKind, Micros, Run, Stop};
use cpc464_asm::cpc::ports::{CRTC_SELECT, CRTC_WRITE, GATE_ARRAY, ink, send};
use cpc464_asm::cpc::video::wait_vsync;
use cpc464_asm::prelude::*;
use cpc464_harness::Rig;

/// Where the standard screen starts in a frame.
pub const LEFT: usize = 64;
pub const TOP: usize = 36;

/// Where [`input`] leaves what it reads.
const RESULTS: Addr = Addr(0x3000);

/// A machine with the standard screen, about to run `body` and then stop.
pub fn machine(config: &Config, body: impl Fn(&mut Asm) + 'static) -> Cpc {
    let main = generated("main", move |a| {
        a.never_returns().unchecked("a test of the hardware");
        a.ld(IX, RESULTS);
        body(a);
        a.di();
        a.forever(|a| a.halt());
    });
    let mut cpc = Rig::load_with(config, &Linker::new().link_item(main).unwrap()).cpc().clone();
    cpc.load(Addr(0x38), &[0xFB, 0xC9]); // ei : ret
    cpc
}

pub fn with_crtc(crtc: CrtcKind) -> Config {
    Config { crtc, ..Config::default() }
}

/// A machine with this CRTC, about to run timed code.
pub fn timed(crtc: CrtcKind, body: impl Fn(&mut Timeline) + 'static) -> Cpc {
    machine(&with_crtc(crtc), move |a| body(&mut Timeline::on(crtc, a)))
}

/// The lines between VSYNCs, from the first one on.
pub fn periods<const N: usize>(mut cpc: Cpc) -> [Option<f64>; N] {
    let mut next = || {
        let start = cpc.now();
        let stop = cpc.run(Run::until(start + Micros::frames(8)).or_vsync());
        (stop == Stop::Vsync).then(|| ((cpc.now() - start).0 as f64 / 32.0).round() / 2.0)
    };
    next();
    std::array::from_fn(|_| next())
}

/// A machine that sets CRTC registers at the top of its first frame.
pub fn set_up(kind: CrtcKind, registers: &'static [(u8, u8)]) -> Cpc {
    machine(&with_crtc(kind), move |a| set_crtc(a, registers))
}

/// What `look` gives in the middle of each of some lines, counted as [`Timeline`] does.
pub fn on_lines<T>(mut cpc: Cpc, lines: Range<i64>, look: impl Fn(&Crtc) -> T) -> Vec<T> {
    let on_line = |line: i64| {
        cpc.run(Run::until(Micros::LINE * (312 + line) as u64 + Micros(20)));
        look(cpc.crtc())
    };
    lines.map(on_line).collect()
}

/// VCC and VLC.
pub fn counters(crtc: &Crtc) -> (u8, u8) {
    (crtc.vcc(), crtc.vlc())
}

/// Runs frames, so that the last whole one is the `count`th.
pub fn after_frames(mut cpc: Cpc, count: usize) -> Cpc {
    (0..count).for_each(|_| _ = cpc.run_frame());
    cpc
}

/// Adds A to the results.
pub fn keep(a: &mut Asm) {
    a.ld([IX + 0], A);
    a.inc(IX);
}

/// Adds what a port gives to the results.
pub fn input(a: &mut Asm, port: u16) {
    a.ld(BC, port);
    a.in_(A, [C]);
    keep(a);
}

/// Runs a program to its end, and returns what it kept.
pub fn results(mut cpc: Cpc) -> Vec<u8> {
    cpc.run_for(Micros::frames(4));
    assert!(cpc.halted() && !cpc.registers().iff1, "the program should have ended");
    cpc.ram()[RESULTS.index()..cpc.registers().ix.into()].to_vec()
}

pub fn set_crtc(a: &mut Asm, registers: &[(u8, u8)]) {
    for &(register, value) in registers {
        send(a, CRTC_SELECT, register);
        send(a, CRTC_WRITE, value);
    }
}

pub fn set_ink(a: &mut Asm, pen: u8, colour: Colour) {
    send(a, GATE_ARRAY, pen);
    send(a, GATE_ARRAY, ink(colour));
}

/// The colours along a line of the frame, and the x at which each starts.
pub fn stripes(cpc: &Cpc, y: usize) -> Vec<(usize, Colour)> {
    let frame = cpc.screenshot();
    let mut stripes: Vec<_> =
        (0..cpc464::Frame::WIDTH).map(|x| (x, frame.colour_at(x, y))).collect();
    stripes.dedup_by_key(|&mut (_, colour)| colour);
    stripes
}

/// Straight-line code that knows where the CRTC is. Line 0 is the top of the second frame.
pub struct Timeline<'a> {
    pub a: &'a mut Asm,
    /// Microseconds from line 0 to the next instruction.
    now: i32,
    /// 1 on type 4, whose interrupt comes, and whose registers are written, that much later.
    late: i32,
}

impl<'a> Timeline<'a> {
    /// Starts from the interrupt within VSYNC, and leaves interrupts off.
    pub fn new(a: &'a mut Asm) -> Self {
        Self::on(CrtcKind::Type0, a)
    }

    /// [`Timeline::new`], for a machine that may have type 4.
    pub fn on(crtc: CrtcKind, a: &'a mut Asm) -> Self {
        let late = (crtc == CrtcKind::Type4).into();
        a.ei();
        a.call(wait_vsync);
        a.halt();
        a.di();
        // HSYNC ends at column 60. Then: seeing INT, the acknowledge, ei, ret and di.
        Self { a, now: (241 - 312) * 64 + 60 + 1 + 5 + 1 + 3 + 1 + late, late }
    }

    /// Emits `code`, which takes `us`, so that `lead` µs into it the CRTC is at a line and column.
    pub fn at(
        &mut self,
        (line, column): (i32, i32),
        lead: i32,
        us: i32,
        code: impl FnOnce(&mut Asm),
    ) -> &mut Self {
        let start = line * 64 + column - lead;
        let mut wait = u16::try_from(start - self.now).expect("a moment still to come");
        while wait >= 5 {
            self.a.delay_us(B, wait.min(1000).into());
            wait -= wait.min(1000);
        }
        (0..wait).for_each(|_| self.a.nop());
        code(self.a);
        self.now = start + us;
        self
    }

    /// An OUT that lands at a line and column.
    pub fn out(&mut self, moment: (i32, i32), port: u16, value: u8) -> &mut Self {
        self.at(moment, 5, 7, |a| send(a, port, value))
    }

    /// A CRTC write that lands at a line and column.
    pub fn crtc(&mut self, moment: (i32, i32), register: u8, value: u8) -> &mut Self {
        self.at(moment, 12 + self.late, 14, |a| set_crtc(a, &[(register, value)]))
    }

    /// An IN that samples at a line and column, and is kept.
    pub fn input(&mut self, moment: (i32, i32), port: u16) -> &mut Self {
        self.at(moment, 6, 15, |a| input(a, port))
    }
}

/// The CRTC's line, counted as in a standard frame, and its column.
pub fn position(cpc: &Cpc) -> (u16, u8) {
    let crtc = cpc.crtc();
    (u16::from(crtc.vcc()) * 8 + u16::from(crtc.vlc()), crtc.hcc())
}
