//! What probes ask of the steps in a trace.

use cpc464::Step;
use cpc464_spec::port::{Device, PpiPort};

use crate::Site;

/// The instruction that ran.
#[inline(always)]
pub(super) fn site(step: &Step) -> Site {
    Site { address: step.pc, in_rom: step.in_rom }
}

/// Whether the instruction at `site` comes next.
#[inline(always)]
pub(super) fn leads_to(step: &Step, site: Site) -> bool {
    step.next == site.address && step.paging.is_rom(step.next) == site.in_rom
}

/// Whether `port` reaches this port of the PPI.
#[inline]
pub(super) fn is_ppi(port: u16, which: PpiPort) -> bool {
    Device::Ppi.is_selected_by(port) && PpiPort::of(port) == which
}
