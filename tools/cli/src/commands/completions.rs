//! `cpc464 completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::terminal;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cpc464 completions bash > ~/.local/share/bash-completion/completions/cpc464")]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

pub fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "cpc464", &mut script);
    terminal::print(script)
}
