//! Antidote, a cave roguelike for the Amstrad CPC 464.
