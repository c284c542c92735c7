//! What a program keeps in memory.

pub mod arrays;
pub mod functions;
pub mod memory;
pub mod strings;
pub mod variables;
