//! Values that may be known only once the program is linked.

use std::ops;
use std::rc::Rc;

use cpc464_spec::Addr;

use super::asm::Asm;
use super::contract::{External, Interface};
use super::control::MOST_PASSES;
use super::item::{Item, Routine};
use super::region::{Measure, Region};
use super::variable::PatchName;

/// A place within a routine; see [`Asm::label`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub(crate) owner: usize,
    pub(crate) index: usize,
}

/// A number or an address. `+ - * / & | << >>` combine it with any [`Value`].
#[derive(Clone, Debug, PartialEq)]
pub struct Expr(pub(crate) Term);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Number(i64),
    Item(Item),
    SizeOf(Item),
    Label(Label),
    LabelIn(Item, &'static str),
    Region(Region, Measure),
    /// The address of a self-modified operand.
    Patch(PatchName),
    /// That operand itself, with its first value.
    PatchSite(PatchName, Rc<Expr>),
    /// A jump or call target that keeps this contract.
    Via(Interface, Rc<Expr>),
    /// The address of a routine, which must keep this contract.
    Pointer(Interface, Item),
    External(External),
    Binary(Operator, Rc<[Expr; 2]>),
    /// A value that fails the build if it is past this limit.
    Within(Limit, Rc<Expr>),
}

/// The numbers that a use allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Byte,
    Word,
    Displacement,
    Distance,
    Count,
}

impl Limit {
    /// `number`, or why it is not allowed. A byte or a word may be signed or not.
    pub fn check(self, number: i64) -> Result<i64, String> {
        let (allowed, fault) = match self {
            Self::Byte => (-0x80..=0xFF, "does not fit in a byte"),
            Self::Word => (-0x8000..=0xFFFF, "does not fit in a word"),
            Self::Displacement => (-0x80..=0x7F, "is too far from an index register"),
            Self::Distance => {
                (-0x80..=0x7F, "bytes is too far for a relative jump: use `jump` or `jp`")
            }
            Self::Count => (1..=MOST_PASSES.cast_signed(), "is not a count from 1 to 256"),
        };
        if allowed.contains(&number) { Ok(number) } else { Err(format!("{number} {fault}")) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    BitAnd,
    BitOr,
    Shl,
    Shr,
}

impl Operator {
    fn apply(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right),
            Self::Div => left.checked_div(right),
            Self::BitAnd => Some(left & right),
            Self::BitOr => Some(left | right),
            Self::Shl => left.checked_shl(right.try_into().ok()?),
            Self::Shr => left.checked_shr(right.try_into().ok()?),
        }
    }
}

impl From<Term> for Expr {
    fn from(term: Term) -> Self {
        Self(term)
    }
}

impl Expr {
    pub(crate) fn within(self, limit: Limit) -> Self {
        Term::Within(limit, Rc::new(self)).into()
    }

    /// Calls `visit` on this and on each term within it.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&Term)) {
        visit(&self.0);
        match &self.0 {
            Term::PatchSite(_, inner) | Term::Via(_, inner) | Term::Within(_, inner) => {
                inner.walk(visit)
            }
            Term::Binary(_, sides) => sides.iter().for_each(|side| side.walk(visit)),
            _ => {}
        }
    }

    /// The value, given those of the terms that name something.
    pub(crate) fn evaluate(
        &self,
        look_up: &impl Fn(&Term) -> Result<i64, String>,
    ) -> Result<i64, String> {
        match &self.0 {
            Term::Number(number) => Ok(*number),
            Term::PatchSite(_, inner) | Term::Via(_, inner) => inner.evaluate(look_up),
            Term::External(external) => Ok(external.address.0.into()),
            Term::Within(limit, inner) => limit.check(inner.evaluate(look_up)?),
            Term::Binary(operator, sides) => {
                let (left, right) = (sides[0].evaluate(look_up)?, sides[1].evaluate(look_up)?);
                operator
                    .apply(left, right)
                    .ok_or_else(|| format!("{operator:?} of {left} and {right} has no value"))
            }
            named => look_up(named),
        }
    }

    /// The self-modified operand that this value is, if it is one.
    pub(crate) fn patch_site(&self) -> Option<PatchName> {
        match &self.0 {
            Term::PatchSite(name, _) => Some(*name),
            Term::Via(_, inner) => inner.patch_site(),
            _ => None,
        }
    }

    /// The item whose address this value is, at least until the program rewrites it.
    pub(crate) fn first_item(&self) -> Option<&Item> {
        match &self.0 {
            Term::Item(item) => Some(item),
            Term::PatchSite(_, inner) => inner.first_item(),
            _ => None,
        }
    }
}

/// Whatever can stand where a number does: an integer, a character, an address, a label, a
/// variable, a routine or table, or an [`Expr`] of them. A name in quotes is not one:
///
/// ```compile_fail,E0277
/// fn caller(a: &mut cpc464_asm::Asm) {
///     a.call("draw");
/// }
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a number, a label or an address")]
pub trait Value {
    /// This as an expression.
    fn expr(self) -> Expr;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn expr(self) -> Expr {
                Term::Number(self as i64).into()
            }
        }
    )*};
}
numbers!(u8, i8, u16, i16, u32, i32, u64, usize, char, bool);

impl Value for Addr {
    fn expr(self) -> Expr {
        self.0.expr()
    }
}

impl Value for Label {
    fn expr(self) -> Expr {
        Term::Label(self).into()
    }
}

impl Value for Expr {
    fn expr(self) -> Expr {
        self
    }
}

impl Value for &Expr {
    fn expr(self) -> Expr {
        self.clone()
    }
}

impl Value for Item {
    fn expr(self) -> Expr {
        Term::Item(self).into()
    }
}

impl Value for &dyn Routine {
    fn expr(self) -> Expr {
        self.item().expr()
    }
}

#[diagnostic::do_not_recommend]
impl<F: Fn(&mut Asm) + Copy + 'static> Value for F {
    fn expr(self) -> Expr {
        self.item().expr()
    }
}

/// Gives a [`Value`] type the arithmetic operators.
macro_rules! arithmetic {
    ($generics:tt $type:ty) => {
        arithmetic!($generics $type: Add add, Sub sub, Mul mul, Div div);
        arithmetic!($generics $type: BitAnd bitand, BitOr bitor, Shl shl, Shr shr);
    };
    ($generics:tt $type:ty: $($operator:ident $method:ident),*) => {
        $(arithmetic!(@one $generics $type, $operator $method);)*
    };
    (@one [$($generic:ident)?] $type:ty, $operator:ident $method:ident) => {
        impl<V: Value, $($generic)?> ops::$operator<V> for $type {
            type Output = Expr;
            fn $method(self, other: V) -> Expr {
                Term::Binary(Operator::$operator, Rc::new([self.expr(), other.expr()])).into()
            }
        }
    };
}
arithmetic!([] Expr);
arithmetic!([] Label);
arithmetic!([T] super::variable::Var<T>);
arithmetic!([T] super::variable::Patch<T>);

/// The address of a routine or table, to do arithmetic on: `addr(font) + 8`.
pub fn addr(value: impl Value) -> Expr {
    value.expr()
}

/// The low byte of a value.
pub fn low(value: impl Value) -> Expr {
    value.expr() & 0xFF
}

/// The high byte of a value.
pub fn high(value: impl Value) -> Expr {
    (value.expr() >> 8) & 0xFF
}

/// Two bytes as one word: `a.ld(BC, pair(0x7F, 0x8C))`.
pub fn pair(high: impl Value, low: impl Value) -> Expr {
    (high.expr() << 8) | (low.expr().within(Limit::Byte) & 0xFF)
}

/// The length of a routine, table or variable.
pub fn bytes_in(item: impl Routine) -> Expr {
    Term::SizeOf(item.item()).into()
}

/// The address of the one label of this name in another routine or table, which this links.
pub fn label_in(item: impl Routine, label: &'static str) -> Expr {
    Term::LabelIn(item.item(), label).into()
}
