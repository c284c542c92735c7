//! Proving routines: their contracts, their time and their stack.

mod flow;
mod registers;
mod stack;
mod state;
pub(crate) mod time;

use crate::error::Report;
use crate::link::addresses::Addresses;
use crate::link::gather::{Items, Offer};
use crate::link::names::last_part;
use crate::output::Proof;
use flow::Graph;
use time::Timer;

/// Checks each routine against its own contract, and against the interfaces that it serves.
pub(crate) fn contracts(items: &Items, report: &mut Report) {
    for (item, body) in items.bodies.iter().enumerate() {
        if body.is_checked() {
            registers::check(items, item, &Graph::new(items, item), report);
        }
    }
    for &Offer { interface, item, site } in &items.offers {
        let body = &items.bodies[item];
        let is_table = !body.is_routine() && body.reserved.is_none();
        let shortfall = if is_table && body.unchecked.is_none() {
            Some("it does not start with an instruction".into())
        } else {
            body.contract.shortfall(&interface.contract)
        };
        if let Some(shortfall) = shortfall {
            let (name, interface) = (&items.names[item], last_part(interface.path));
            report.add(
                site,
                format!("`{name}` does not keep the contract of `{interface}`: {shortfall}"),
            );
        }
    }
}

/// Works out each routine's time and stack, and holds them to their budgets.
pub(crate) fn costs(
    items: &Items,
    addresses: &Addresses,
    report: &mut Report,
) -> Vec<Option<Proof>> {
    let evaluate = |value: &_| addresses.evaluate(value).ok();
    let mut timer = Timer::new(items, &evaluate);
    let depths = stack::depths(items);
    let prove = |item: usize| {
        let (body, name) = (&items.bodies[item], &items.names[item]);
        if !body.is_routine() {
            let site = body.time_budget.map(|(_, site)| site);
            if let Some(site) = site.or(body.stack_budget.map(|(_, site)| site)) {
                let fault = "has a budget, but does not start with an instruction";
                report.add(site, format!("`{name}` {fault}"));
            }
            return None;
        }
        let (cost, stack) = (timer.routine(item), depths[item]);
        if let Some((budget, site)) = body.time_budget
            && let Some(fault) = time::over_budget(cost, budget)
        {
            report.add(site, format!("`{name}` has a budget of {budget}, but {fault}"));
        }
        if let Some((budget, site)) = body.stack_budget
            && stack.is_none_or(|depth| depth > budget)
        {
            let fault = stack.map_or("is recursive".into(), |depth| format!("can use {depth}"));
            report.add(
                site,
                format!("`{name}` has a budget of {budget} bytes of stack, but {fault}"),
            );
        }
        let time = cost.map(Into::into);
        Some(Proof { contract: body.contract, unchecked: body.unchecked, time, stack })
    };
    (0..items.bodies.len()).map(prove).collect()
}
