//! The assembler's proofs, its `cpc` library and its loaders, run in the emulator.

mod arithmetic;
mod bench;
mod chips;
mod drawing;
mod figures;
mod proofs;
mod release;
mod release_needs;
mod tutorial;
