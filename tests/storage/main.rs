//! The disc drive, the tape deck and starting programs from them.
