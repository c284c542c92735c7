//! Our discs, tapes and snapshots in other tools.
