//! Amstrad CPC discs, tapes and snapshots: DSK, AMSDOS, CDT, SNA and tape audio.
