//! The subcommands, a module each: its `Args`, and a `run` that takes them.

mod completions;
mod extract;
mod ls;
mod pack;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Ls(ls::Args),
    Extract(extract::Args),
    Pack(pack::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Ls(args) => ls::run(args),
            Self::Extract(args) => extract::run(args),
            Self::Pack(args) => pack::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
