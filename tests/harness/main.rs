//! The test API and the script runner.
