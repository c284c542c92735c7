//! Antidote's level generators.
