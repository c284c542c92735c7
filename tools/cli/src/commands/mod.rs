//! The subcommands, a module each: its `Args`, and a `run` that takes them.

mod completions;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Completions(args) => completions::run(args),
        }
    }
}
