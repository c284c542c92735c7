//! What happens in a run. The rules change the view and its sprites, and leave the rest of the
//! picture to the screens, which read [`news`].
//!
//! Only what must show at once happens before a frame's sprites are drawn: [`hero::update`]. All
//! else is [`world::update`], which comes after.

pub mod actor;
pub mod combat;
pub mod discovery;
pub mod enemy;
pub mod fire;
pub mod flask;
pub mod ground;
pub mod hero;
pub mod images;
pub mod items;
pub mod looks;
pub mod missile;
pub mod news;
pub mod potions;
pub mod run;
pub mod side_effect;
pub mod sight;
pub mod world;
