//! The disc controller, the cassette deck, and starting programs from them.

mod controller;
mod deck;
mod host;
mod loaders;
