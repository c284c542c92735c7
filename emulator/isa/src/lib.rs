//! Z80 instruction decoder with Amstrad CPC timings and register effects.
