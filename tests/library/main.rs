//! The assembler's proofs, its `cpc` library and its loaders, run in the emulator.

mod arithmetic;
mod bench;
mod boxes;
mod chips;
mod drawing;
mod figures;
mod foreign;
mod input;
mod maps;
mod music;
mod proofs;
mod release;
mod release_needs;
mod scene;
mod screens;
mod text;
mod tutorial;
