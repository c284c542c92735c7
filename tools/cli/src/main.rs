//! The `cpc464` command.

fn main() {}
