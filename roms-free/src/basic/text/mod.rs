//! Text and tokens, and the ways between them.

pub mod decimal;
pub mod list;
pub mod numbers;
pub mod scan;
pub mod tokenise;
