//! What a program tells the library's routines about itself.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::rc::Rc;

use super::asm::Asm;

/// A value that holds for a whole program, such as its font or its music. [`Linker::with`] gives
/// it, and any routine reads it with [`Asm::setting`] while it is built.
///
/// ```
/// # use cpc464_asm::{Setting, prelude::*};
/// #[derive(Default)]
/// struct Lives(u8);
/// impl Setting for Lives {}
///
/// fn lives(a: &mut Asm) {
///     a.db(a.setting::<Lives>().0);
/// }
/// assert_eq!(Linker::new().with(Lives(3)).link(lives)?.image().bytes, [3]);
/// # Ok::<(), BuildError>(())
/// ```
///
/// [`Linker::with`]: crate::Linker::with
pub trait Setting: Default + 'static {}

/// At most one of each type.
#[derive(Clone, Default)]
pub(crate) struct Settings(HashMap<TypeId, Rc<dyn Any>>);

impl Settings {
    pub fn insert<T: Setting>(&mut self, setting: T) {
        self.0.insert(TypeId::of::<T>(), Rc::new(setting));
    }
}

/// # Settings
impl Asm {
    /// The `T` that the linker was given, or else its default.
    pub fn setting<T: Setting>(&self) -> Rc<T> {
        self.given().unwrap_or_default()
    }

    /// The `T` that the linker was given, if it was given one.
    pub fn given<T: Setting>(&self) -> Option<Rc<T>> {
        self.settings.0.get(&TypeId::of::<T>())?.clone().downcast().ok()
    }
}
