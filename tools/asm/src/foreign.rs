//! Binaries from other assemblers and compilers.

use std::ops::RangeInclusive;
use std::rc::Rc;

use cpc464_media::File;
use cpc464_media::symbols::{self, Definition};

use crate::error::debug_as_display;
use crate::prelude::*;

/// Code or data that was built elsewhere, for a fixed address. It is linked there if anything
/// refers to it, and its symbols join the program's as `name.symbol`.
///
/// ```
/// use cpc464_asm::{Foreign, prelude::*};
///
/// interface! { const DOUBLE { takes: A, returns: A } }
///
/// // add a,a : ret
/// let library = Foreign::new("maths", &[0x87, 0xC9], 0x8000)?.with_symbols("double EQU 8000H")?;
/// let double = library.routine("double", DOUBLE)?.time_us(4..=4);
/// let program = assemble(move |a| {
///     a.returns(A).budget_us(20);
///     a.ld(A, 21);
///     a.jp(&double);
/// })?;
/// assert_eq!(program.address("maths.double"), Some(Addr(0x8000)));
/// # Ok::<(), cpc464_asm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Foreign {
    name: String,
    start: Addr,
    bytes: Rc<[u8]>,
    symbols: Rc<[Definition]>,
    variables: Vec<RangeInclusive<u16>>,
    region: Region,
}

/// An entry of a [`Foreign`] binary, with what it is declared to do and cost. All that is taken on
/// trust, and callers are checked against it. It is reached through a `jp`, which adds 3 µs.
#[derive(Clone, Debug)]
pub struct ForeignRoutine {
    name: String,
    target: Expr,
    interface: Interface,
    time: Option<RangeInclusive<u64>>,
    stack: u16,
}

/// Why a foreign binary cannot be used.
#[derive(thiserror::Error)]
#[error("`{name}`: {problem}")]
pub struct ForeignError {
    /// The binary's name.
    pub name: String,
    /// What is wrong.
    pub problem: String,
}

debug_as_display!(ForeignError);

/// The time of `jp`.
const JUMP_US: u64 = 3;
/// What a routine is taken to push, unless it is declared.
const USUAL_STACK: u16 = 32;

impl Foreign {
    /// The binary `file`, which was built to lie at `address`. An AMSDOS header is taken off, and
    /// must agree.
    pub fn new(name: &str, file: &[u8], address: u16) -> Result<Self, ForeignError> {
        let error = |problem| ForeignError { name: name.into(), problem };
        let (start, mut bytes) = (Addr(address), file.to_vec());
        if File::has_header(file) {
            let file = File::read(file).map_err(|cause| error(cause.to_string()))?;
            if file.load != start {
                return Err(error(format!("its header loads it at {}, not {start}", file.load)));
            }
            bytes = file.data;
        }
        if bytes.is_empty() || start.index() + bytes.len() > 0x1_0000 {
            return Err(error(format!("{} bytes cannot lie at {start}", bytes.len())));
        }
        let (bytes, symbols) = (bytes.into(), Rc::from([]));
        Ok(Self {
            name: name.into(),
            start,
            bytes,
            symbols,
            variables: vec![],
            region: Region::CODE,
        })
    }

    /// Reads its symbol file, in any format of [`cpc464_media::symbols`].
    pub fn with_symbols(self, text: &str) -> Result<Self, ForeignError> {
        match symbols::read(text) {
            Ok(symbols) => Ok(Self { symbols: symbols.into(), ..self }),
            Err(error @ symbols::Error::Line { number, .. }) => {
                Err(self.error(format!("line {number} of its symbol file: {error}")))
            }
            Err(error) => Err(self.error(error.to_string())),
        }
    }

    /// Keeps the rest of the program out of memory that it uses beyond its own bytes.
    pub fn with_variables(mut self, addresses: RangeInclusive<u16>) -> Self {
        self.variables.push(addresses);
        self
    }

    /// Puts it and its variables in `region`, not in [`Region::CODE`].
    pub fn in_region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// The value of a symbol. It is found as written, or else in any letter case and without C's
    /// underscore.
    pub fn symbol(&self, name: &str) -> Result<Expr, ForeignError> {
        let distance = i32::from(self.find(name)?.0) - i32::from(self.start.0);
        // The mask allows for one that lies outside the bytes.
        Ok((addr(self.item()) + distance) & 0xFFFF)
    }

    /// The routine at this symbol, which keeps the contract of `interface`.
    pub fn routine(
        &self,
        name: &str,
        interface: Interface,
    ) -> Result<ForeignRoutine, ForeignError> {
        let address = self.find(name)?;
        if self.offset_of(address).is_none() {
            let (start, last) = (self.start, self.start + (self.bytes.len() - 1) as u16);
            return Err(self.error(format!("{name} is at {address}, outside {start}-{last}")));
        }
        let (target, name) = (self.symbol(name)?, format!("{}::{name}", self.name));
        Ok(ForeignRoutine { name, target, interface, time: None, stack: USUAL_STACK })
    }

    fn find(&self, name: &str) -> Result<Addr, ForeignError> {
        let plain = |name: &str| name.trim_start_matches('_').to_lowercase();
        let is_exact = self.symbols.iter().any(|it| it.name == name);
        let is_it = |it: &&Definition| {
            if is_exact { it.name == name } else { plain(&it.name) == plain(name) }
        };
        let mut found = self.symbols.iter().filter(is_it);
        let first = found.next().ok_or_else(|| self.error(format!("it has no symbol {name:?}")))?;
        match found.find(|other| other.address != first.address) {
            Some(other) => {
                Err(self.error(format!("{name:?} could be {} or {}", first.name, other.name)))
            }
            None => Ok(first.address),
        }
    }

    fn offset_of(&self, address: Addr) -> Option<usize> {
        address.index().checked_sub(self.start.index()).filter(|&it| it < self.bytes.len())
    }

    fn error(&self, problem: String) -> ForeignError {
        ForeignError { name: self.name.clone(), problem }
    }

    fn build(&self, a: &mut Asm) {
        a.region(self.region).at(self.start);
        let places = self.symbols.iter().filter(|it| !it.is_constant);
        let mut labels: Vec<_> =
            places.filter_map(|it| Some((self.offset_of(it.address)?, &it.name))).collect();
        labels.sort();
        let mut done = 0;
        for (offset, name) in labels {
            a.bytes(&self.bytes[done..offset]);
            a.here(name);
            done = offset;
        }
        a.bytes(&self.bytes[done..]);
        for (range, region) in self.variables.iter().map(|it| (it.clone(), self.region)) {
            a.needs(generated(
                format!("{}_variables_{:04x}", self.name, range.start()),
                move |a| {
                    a.reserve(range.len() as u16).region(region).at(*range.start());
                },
            ));
        }
    }
}

/// The binary itself, whose value is its first address.
impl Routine for Foreign {
    fn item(&self) -> Item {
        let this = self.clone();
        generated(self.name.clone(), move |a| this.build(a))
    }
}

impl ForeignRoutine {
    /// Declares its least and greatest time, so that its callers can have budgets.
    pub fn time_us(self, microseconds: RangeInclusive<u64>) -> Self {
        Self { time: Some(microseconds), ..self }
    }

    /// Declares the most bytes that it pushes, in place of 32.
    pub fn stack(self, bytes: u16) -> Self {
        Self { stack: bytes, ..self }
    }
}

impl Routine for ForeignRoutine {
    fn item(&self) -> Item {
        let Self { name, target, interface, time, stack } = self.clone();
        generated(name, move |a| {
            a.unchecked("it was built elsewhere");
            a.body.contract = interface.contract;
            a.body.stated_stack = stack;
            a.body.stated_time =
                time.as_ref().map(|it| it.start() + JUMP_US..=it.end().saturating_add(JUMP_US));
            a.jp(&target);
        })
    }
}

impl Value for &ForeignRoutine {
    fn expr(self) -> Expr {
        self.item().expr()
    }
}
