//! The assembler's `cpc` library, run in the emulator.
