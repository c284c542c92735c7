//! Finding out, on a spare machine, whether a program relies on the insides of Amstrad's firmware.

use std::collections::HashSet;
use std::ops::ControlFlow;

use cpc464::{Cpc, Event, Interests, Observer};
use cpc464_spec::{Addr, Micros};

use crate::Rig;
use crate::probes::Probe;

/// The longest trial. Loaders and their protection have shown themselves by then.
const LONGEST: Micros = Micros::seconds(90);

/// The address inside the free firmware that a program jumps to in its first `span` of running, if
/// that is no entry. The program then expects Amstrad's code to be there.
///
/// `rig` is as [`Rig::start`] gave it, with no probes. Each instruction is looked at, so this is
/// too slow for every run, and stops after 90 s of CPC time. It finds nothing under other ROMs or
/// in a snapshot.
pub fn undocumented_call(mut rig: Rig, span: Micros) -> Option<Addr> {
    let is_at_power_on = rig.now() == Micros::ZERO && rig.cpc().pc() == Addr(0);
    if !is_at_power_on || !cpc464_roms_free::is_free(rig.cpc().firmware()) {
        return None;
    }
    let allowed = cpc464_roms_free::build().ok()?.entrances().collect();
    rig.attach(RomEntries { allowed, was_inside: true, sp: rig.cpc().sp(), stray: None });
    while rig.now() < span.min(LONGEST) && rig.probe::<RomEntries>()?.stray.is_none() {
        rig.run_frames(1).ok()?;
    }
    rig.probe::<RomEntries>()?.stray
}

/// Watches the CPU pass into the firmware's ROMs.
#[derive(Clone)]
struct RomEntries {
    /// The entrances, and the addresses that the firmware has left on the stack to return to.
    allowed: HashSet<Addr>,
    was_inside: bool,
    sp: Addr,
    stray: Option<Addr>,
}

impl Probe for RomEntries {}

impl Observer for RomEntries {
    fn interests(&self) -> Interests {
        Interests { instructions: true, ..Interests::default() }
    }

    fn event(&mut self, cpc: &Cpc, event: &Event) -> ControlFlow<()> {
        let (pc, sp, is_inside) = (cpc.pc(), cpc.sp(), is_in_firmware(cpc));
        if self.was_inside && sp + 2 == self.sp {
            // A call, a restart with or without a word after it, or an interrupt.
            self.allowed.extend([3, 1, 0].map(|length| event.pc + length));
        } else if is_inside && !self.was_inside && !self.allowed.contains(&pc) {
            self.stray.get_or_insert(pc);
        }
        (self.was_inside, self.sp) = (is_inside, sp);
        ControlFlow::Continue(())
    }
}

/// Whether the next instruction is in the lower ROM, or in the upper one that holds BASIC.
fn is_in_firmware(cpc: &Cpc) -> bool {
    const UPPER_ROM: Addr = Addr(0xC000);
    // Its first byte gives a ROM's class, and only BASIC's has the top bit set.
    cpc.is_rom(cpc.pc()) && (cpc.pc() < UPPER_ROM || cpc.peek(UPPER_ROM) & 0x80 != 0)
}
