//! The assembler and the decoder against pasmo and the published timings.
