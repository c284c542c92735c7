//! A typed Z80 assembler and linker that checks register contracts and Amstrad CPC timings.
