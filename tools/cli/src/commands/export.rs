//! `cpc464 export`

use std::path::PathBuf;

use anyhow::Result;
use cpc464_harness::output;

use crate::terminal;

/// Write Antidote's disc, tapes, snapshot and source, and the free ROMs
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cpc464 export dist

On a CPC, start antidote.dsk with RUN\"DISC, and a tape with RUN\".")]
pub struct Args {
    /// The folder to write to, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    output::create_folder(&args.folder)?;
    for (name, bytes) in cpc464_images::exports() {
        let path = args.folder.join(name);
        output::write(&path, &bytes)?;
        terminal::tell(format!("{:>9} {}", bytes.len(), path.display()));
    }
    Ok(())
}
