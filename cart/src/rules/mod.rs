//! What happens in a run. The rules change the view and its sprites, and leave the rest of the
//! picture to the screens, which read [`news`].

pub mod actor;
pub mod combat;
pub mod enemy;
pub mod flask;
pub mod ground;
pub mod hero;
pub mod images;
pub mod items;
pub mod news;
pub mod run;
pub mod sight;
