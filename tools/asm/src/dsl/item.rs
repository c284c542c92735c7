//! References to the things that get linked: routines, data and variables.

use std::any::{TypeId, type_name};
use std::fmt;
use std::rc::Rc;

use super::asm::Asm;
use super::body::Site;
use super::region::Placement;

/// What makes two references the same item.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Function(TypeId),
    Path(String),
}

/// Where an item's contents come from.
pub(crate) enum Origin {
    Builder(Box<dyn Fn(&mut Asm)>),
    Variable { size: u16, placement: Placement, site: Site },
}

pub(crate) struct Definition {
    pub identity: Identity,
    pub path: String,
    pub origin: Origin,
}

/// A routine, table or variable. It is linked if linked code refers to it.
#[derive(Clone)]
pub struct Item(pub(crate) Rc<Definition>);

impl Item {
    pub(crate) fn named(path: String, origin: Origin) -> Self {
        Self(Rc::new(Definition { identity: Identity::Path(path.clone()), path, origin }))
    }

    /// The item that a function builds, which its type identifies.
    pub(crate) fn function<F: Fn(&mut Asm) + 'static>(build: F) -> Self {
        Self(Rc::new(Definition {
            identity: Identity::Function(TypeId::of::<F>()),
            path: type_name::<F>().into(),
            origin: Origin::Builder(Box::new(build)),
        }))
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.path)
    }
}

/// A routine or table made from values, such as a compiled sprite. Its name identifies it: of
/// several with one name, the first is linked and serves them all.
pub fn generated(name: impl Into<String>, build: impl Fn(&mut Asm) + 'static) -> Item {
    Item::named(name.into(), Origin::Builder(Box::new(build)))
}

/// Something that can be linked: a `fn(&mut Asm)`, a variable, or a [`generated`] item.
///
/// A list of different functions is a `&[&dyn Routine]`.
pub trait Routine {
    /// A reference to it.
    fn item(&self) -> Item;
}

impl<F: Fn(&mut Asm) + Copy + 'static> Routine for F {
    fn item(&self) -> Item {
        const {
            assert!(
                size_of::<F>() == 0,
                "a function pointer or a closure that captures has no identity to link by: \
                 name the function, use `&dyn Routine`, or wrap it in `generated(name, ..)`"
            );
        }
        Item::function(*self)
    }
}

impl Routine for Item {
    fn item(&self) -> Item {
        self.clone()
    }
}
