//! Breakpoints and watchpoints. Only the kinds that are set cost any time.

use std::fmt;
use std::ops::ControlFlow;

use cpc464::{Cpc, Event, EventKind, Interests, Observer};
use cpc464_spec::{Addr, Micros, parse_number};

use crate::probes::{Probe, stop_if};
use crate::script::{Expectation, Words, expectation};
use crate::{Error, Place, Result, Rig, Site, files};

pub(super) type Parser = fn(&mut Words, &Rig) -> Result<Point>;

#[derive(Clone, Debug)]
pub(super) struct Point {
    pub kind: Kind,
    text: String,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Break(Site, Option<Expectation>),
    Memory(Access, Addr, u32),
    Port {
        reads: bool,
        writes: bool,
        port: u16,
        mask: u16,
    },
    /// So long after the start of VSYNC.
    Beam(Micros),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    Change,
}

impl Point {
    pub fn parse_break(words: &mut Words, rig: &Rig) -> Result<Self> {
        let site = words.expression()?.locate(rig.names())?;
        let text =
            format!("break at {} {}", rig.names().describe(site), files::printable(words.rest()));
        let condition = words.eat("if").then(|| expectation(words)).transpose()?;
        Ok(Self { kind: Kind::Break(site, condition), text })
    }

    pub fn parse_watch(words: &mut Words, rig: &Rig) -> Result<Self> {
        const ACCESSES: [(&str, Access); 3] =
            [("read", Access::Read), ("change", Access::Change), ("write", Access::Write)];
        for (other, parse) in [("port", Self::parse_port as Parser), ("beam", Self::parse_beam)] {
            if words.eat_keyword(other) {
                return parse(words, rig);
            }
        }
        let named = ACCESSES.into_iter().find(|(name, _)| words.eat_keyword(name));
        let (verb, access) = named.unwrap_or(ACCESSES[2]);
        let place = words.expression()?;
        let address = rig.address(&place)?;
        let size = place.size(rig.names()).unwrap_or(1);
        let size = super::count(words, size.into())?;
        let last =
            if size > 1 { format!(" to {}", address + (size - 1) as u16) } else { String::new() };
        let text = format!("{verb} of {}{last}", rig.names().describe(Site::ram(address)));
        Ok(Self { kind: Kind::Memory(access, address, size), text })
    }

    pub fn parse_port(words: &mut Words, rig: &Rig) -> Result<Self> {
        let (reads, writes, verb) = match () {
            () if words.eat("in") => (true, false, "in from"),
            () if words.eat("out") => (false, true, "out to"),
            () => (true, true, "access to"),
        };
        // Chips are chosen by the high byte, and so a port is often written as that alone.
        let port = match rig.address(words.expression()?)?.0 {
            high @ ..0x100 => high << 8,
            port => port,
        };
        let mask = if words.is_empty() { 0xFF00 } else { rig.address(words.expression()?)?.0 };
        let text = format!("{verb} port &{port:04X}, mask &{mask:04X}");
        Ok(Self { kind: Kind::Port { reads, writes, port, mask }, text })
    }

    pub fn parse_beam(words: &mut Words, _: &Rig) -> Result<Self> {
        let line: u64 = parse_number(&files::printable(words.word()))?;
        let micros = if words.is_empty() { Micros::ZERO } else { words.micros()? };
        if line >= Micros::FRAME.0 / Micros::LINE.0 || micros >= Micros::LINE {
            return Err(Error::invalid("a frame has lines 0 to 311, and a line 0 to 63 µs"));
        }
        Ok(Self {
            kind: Kind::Beam(Micros::LINE * line + micros),
            text: format!("beam at line {line}, {micros}"),
        })
    }

    pub fn condition(&self) -> Option<&Expectation> {
        if let Kind::Break(_, condition) = &self.kind { condition.as_ref() } else { None }
    }

    /// What `event` did, if this is a watchpoint that it trips.
    fn tripped_by(&self, event: &EventKind) -> Option<String> {
        let holds = |first: Addr, size, address: Addr| u32::from((address - first.0).0) < size;
        match (&self.kind, event) {
            (&Kind::Memory(Access::Read, first, size), &EventKind::Read { addr, value, .. }) => {
                holds(first, size, addr).then(|| format!("read &{value:02X} from {addr}"))
            }
            (&Kind::Memory(access, first, size), &EventKind::Write { addr, old, new, .. }) => {
                let counts = access == Access::Write || access == Access::Change && old != new;
                (counts && holds(first, size, addr))
                    .then(|| format!("wrote &{new:02X} over &{old:02X} at {addr}"))
            }
            (
                &Kind::Port { reads: true, port: wanted, mask, .. },
                &EventKind::In { port, value },
            ) => ((port ^ wanted) & mask == 0)
                .then(|| format!("read &{value:02X} from port &{port:04X}")),
            (
                &Kind::Port { writes: true, port: wanted, mask, .. },
                &EventKind::Out { port, value },
            ) => ((port ^ wanted) & mask == 0)
                .then(|| format!("sent &{value:02X} to port &{port:04X}")),
            _ => None,
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text.trim_end())
    }
}

/// The points that are set, by number. As a probe, it watches memory and ports.
#[derive(Clone, Debug, Default)]
pub(super) struct Points {
    pub all: Vec<(u32, Point)>,
    added: u32,
    /// The watchpoint that stopped the machine, the instruction, and what that did.
    pub tripped: Option<(u32, Site, String)>,
}

impl Points {
    pub fn add(&mut self, point: Point) -> String {
        self.added += 1;
        let text = format!("{}: {point}", self.added);
        self.all.push((self.added, point));
        text
    }

    pub fn delete(&mut self, words: &mut Words) -> Result<String> {
        if words.eat("all") {
            words.end()?;
            self.all.clear();
        } else if words.is_empty() {
            return Err(words.wanted("a point's number, or `all`"));
        } else {
            let number = super::count(words, 1)?;
            let missing = || Error::invalid(format!("there is no point {number}"));
            self.all.remove(self.all.iter().position(|&(it, _)| it == number).ok_or_else(missing)?);
        }
        Ok(String::new())
    }

    /// Where the breakpoints are.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.all.iter().filter_map(|(_, point)| match point.kind {
            Kind::Break(site, _) => Some(site),
            _ => None,
        })
    }

    /// The first place after `beam` in the frame that has a point.
    pub fn next_beam(&self, beam: Micros) -> Option<Micros> {
        let ahead = self.all.iter().filter_map(|(_, point)| match point.kind {
            Kind::Beam(at) if at > beam => Some(at),
            _ => None,
        });
        ahead.min()
    }

    /// Whether any point needs to see memory or ports.
    pub fn watches(&self) -> bool {
        self.all.iter().any(|(_, point)| matches!(point.kind, Kind::Memory(..) | Kind::Port { .. }))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.all.is_empty() {
            return f.write_str("no points are set");
        }
        self.all.iter().try_for_each(|(number, point)| writeln!(f, "{number}: {point}"))
    }
}

impl Observer for Points {
    fn interests(&self) -> Interests {
        let mut interests = Interests::default();
        for (_, point) in &self.all {
            match point.kind {
                Kind::Memory(Access::Read, ..) => interests.reads = true,
                Kind::Memory(..) => interests.writes = true,
                Kind::Port { .. } => interests.ports = true,
                Kind::Break(..) | Kind::Beam(_) => {}
            }
        }
        interests
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        if self.tripped.is_none() {
            self.tripped = self.all.iter().find_map(|(number, point)| {
                point.tripped_by(&event.kind).map(|deed| (*number, Site::of(cpc, event.pc), deed))
            });
        }
        stop_if(self.tripped.is_some())
    }
}

impl Probe for Points {}
