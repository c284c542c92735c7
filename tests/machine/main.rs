//! The emulated chips, driven by small Z80 programs.
