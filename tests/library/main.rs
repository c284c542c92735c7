//! The assembler's `cpc` library and loaders, run in the emulator.

mod arithmetic;
mod bench;
mod chips;
mod drawing;
mod figures;
mod release;
mod tutorial;
