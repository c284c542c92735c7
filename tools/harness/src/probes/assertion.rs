//! What the timing assertions share: spans that join up, and staying on through other steps.

use std::any::Any;
use std::sync::Arc;

use cpc464_spec::{Micros, Registers};

use super::Probe;
use crate::{Result, Rig};

/// A probe that judges the time for which it is attached.
pub(crate) trait Assertion: Probe + Clone {
    /// Starts a new count where the last one ended, and keeps what is known of the program. Returns
    /// false if `rig` has since been told something that makes that knowledge useless.
    fn resume(&mut self, rig: &Rig) -> bool;

    /// Whether it has found a fault, and running on would add nothing to its account of it.
    fn has_failed(&self) -> bool;

    /// Drops the records that no verdict needs, so that a run of any length fits in memory.
    fn forget(&mut self) {}
}

/// The probe of the last span, and the machine as that left it.
#[derive(Clone)]
pub(crate) struct LastSpan {
    probe: Arc<dyn Any + Send + Sync>,
    ended: (Micros, Registers),
}

impl Rig {
    /// Keeps [`Rig::span`] from going on with a probe that measured something else.
    pub(crate) fn forget_span_unless<P: Assertion>(&mut self, suits: impl FnOnce(&P) -> bool) {
        self.last_span().take_if(|last| !last.probe.downcast_ref().is_some_and(suits));
    }

    /// As [`Rig::watch`] with the probe that `fresh` makes. But if a span of the same kind has just
    /// ended, its probe goes on, so that nothing can fall between the two.
    pub(crate) fn span<P: Assertion, T>(
        &mut self,
        fresh: impl FnOnce(&Self) -> Result<P>,
        steps: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<P> {
        let place = |rig: &Self| (rig.now(), rig.cpc().registers());
        let last = self.last_span().take().filter(|last| last.ended == place(self));
        let last = last.and_then(|last| last.probe.downcast::<P>().ok()).map(Arc::unwrap_or_clone);
        let resumed = last.and_then(|mut probe| probe.resume(self).then_some(probe));
        let probe = self.watch(resumed.map_or_else(|| fresh(self), Ok)?, steps)?;

        let mut kept = probe.clone();
        kept.forget();
        *self.last_span() = Some(LastSpan { probe: Arc::new(kept), ended: place(self) });
        Ok(probe)
    }
}
