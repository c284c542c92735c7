//! The workloads, here and in MAME.
