//! Antidote and the free CPC firmware, ready built.
