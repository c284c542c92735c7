//! What a routine promises its callers.

use std::fmt;
use std::rc::Rc;

use cpc464_isa::Regs;
use cpc464_spec::Addr;

use super::expr::{Expr, Term, Value};
use super::item::Routine;

/// The registers and flags that a routine uses. It preserves every register that is not named,
/// and no flag but those that it `keeps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contract {
    /// What the caller must set.
    pub takes: Regs,
    /// What every return sets.
    pub returns: Regs,
    /// What only some returns set, usually as a flag tells.
    pub may_return: Regs,
    /// What is left holding nothing of use.
    pub clobbers: Regs,
    /// The flags that are preserved.
    pub keeps: Regs,
    /// Whether control never comes back.
    pub never_returns: bool,
}

impl Contract {
    /// Takes nothing, returns nothing and clobbers only flags.
    pub const EMPTY: Self = Self {
        takes: Regs::NONE,
        returns: Regs::NONE,
        may_return: Regs::NONE,
        clobbers: Regs::NONE,
        keeps: Regs::NONE,
        never_returns: false,
    };

    /// What a caller may read afterwards as a result.
    pub fn results(&self) -> Regs {
        self.returns | self.may_return
    }

    /// Everything that may differ afterwards.
    pub fn changes(&self) -> Regs {
        self.results() | self.clobbers | (Regs::FLAGS - self.keeps)
    }

    /// How this falls short of `wanted`, if it cannot be called in its place.
    pub(crate) fn shortfall(&self, wanted: &Self) -> Option<String> {
        if wanted.never_returns && !self.never_returns {
            return Some("it returns".into());
        }
        let passed_through = wanted.takes - self.changes();
        let gaps = [
            ("takes", self.takes - wanted.takes),
            ("changes", self.changes() - wanted.changes()),
            ("does not return", wanted.returns - self.returns - passed_through),
        ];
        let gaps = &gaps[..if self.never_returns { 1 } else { gaps.len() }];
        let (verb, registers) = gaps.iter().find(|(_, registers)| !registers.is_empty())?;
        Some(format!("it {verb} {registers}"))
    }
}

impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clauses = [
            ("takes", self.takes),
            ("returns", self.returns),
            ("may return", self.may_return),
            ("clobbers", self.clobbers),
            ("keeps", self.keeps),
        ];
        let clauses: Vec<_> = clauses
            .iter()
            .filter(|(_, registers)| !registers.is_empty())
            .map(|(verb, registers)| format!("{verb} {registers}"))
            .chain(self.never_returns.then(|| "never returns".into()))
            .collect();
        f.pad(&if clauses.is_empty() { "changes only flags".into() } else { clauses.join("; ") })
    }
}

/// A contract that several routines share, so that one can be called through a pointer. Declared
/// by [`interface!`](crate::interface).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interface {
    /// The constant's path, which identifies it.
    pub path: &'static str,
    /// What each of the routines promises.
    pub contract: Contract,
}

impl Interface {
    /// The address of `routine`, which the build checks against this contract.
    pub fn pointer(self, routine: impl Routine) -> Expr {
        Term::Pointer(self, routine.item()).into()
    }

    /// A target for a call or jump, where the build cannot see what lies there: a vector in RAM,
    /// or a self-modified operand.
    pub fn at(self, address: impl Value) -> Expr {
        Term::Via(self, Rc::new(address.expr())).into()
    }
}

/// A routine outside the program, such as a firmware entry. Declared by
/// [`external!`](crate::external).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct External {
    /// Where it is.
    pub address: Addr,
    /// What it promises.
    pub interface: Interface,
}

impl Value for External {
    fn expr(self) -> Expr {
        Term::External(self).into()
    }
}

impl From<External> for Interface {
    fn from(external: External) -> Self {
        external.interface
    }
}

/// Declares [`Interface`]s. The clauses are the fields of [`Contract`].
///
/// ```
/// # use cpc464_asm::prelude::*;
/// interface! {
///     /// Chooses what the monster at IX does next.
///     pub const STRATEGY { takes: IX, returns: A | Carry, clobbers: BC | HL }
/// }
/// assert_eq!(STRATEGY.contract.to_string(), "takes IX; returns A | Carry; clobbers BC | HL");
/// ```
#[macro_export]
macro_rules! interface {
    (@clause $contract:ident never_returns) => { $contract.never_returns = true; };
    (@clause $contract:ident $clause:ident $($register:ident)+) => {
        $contract.$clause = $crate::Regs::NONE$(.union($crate::registers::$register::REGS))+;
    };
    (@value $name:ident $($clause:ident $(: $($register:ident)|+)?),* $(,)?) => {{
        #[allow(unused_mut)]
        let mut contract = $crate::Contract::EMPTY;
        $($crate::interface!(@clause contract $clause $($($register)+)?);)*
        $crate::Interface { path: concat!(module_path!(), "::", stringify!($name)), contract }
    }};
    ($($(#[$attribute:meta])* $visibility:vis const $name:ident { $($clauses:tt)* })*) => {$(
        $(#[$attribute])*
        $visibility const $name: $crate::Interface = $crate::interface!(@value $name $($clauses)*);
    )*};
}

/// Declares [`External`] routines, with clauses as in [`interface!`](crate::interface).
///
/// ```
/// # use cpc464_asm::prelude::*;
/// external! {
///     /// Prints a character.
///     pub const TXT_OUTPUT at 0xBB5A { takes: A, keeps: F }
/// }
/// assert_eq!(TXT_OUTPUT.address, Addr(0xBB5A));
/// ```
#[macro_export]
macro_rules! external {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis const $name:ident at $address:literal { $($clauses:tt)* }
    )*) => {$(
        $(#[$attribute])*
        $visibility const $name: $crate::External = $crate::External {
            address: $crate::prelude::Addr($address),
            interface: $crate::interface!(@value $name $($clauses)*),
        };
    )*};
}
