//! Checks against programs and data that we did not write. `make conformance` runs them.
