//! `cpc464 export`

use std::path::PathBuf;

use anyhow::Result;
use cpc464_harness::output::{self, Content, Pending};
use cpc464_media::Medium;

use crate::{paths, terminal};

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
    /// Replace files of these names whatever they hold
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    output::create_folder(&args.folder)?;
    let files: Vec<_> =
        cpc464_images::exports().map(|(name, bytes)| (args.folder.join(name), bytes)).collect();
    for (path, bytes) in files.iter().filter(|_| !args.force) {
        let content = Content::of(bytes);
        output::check(path, content)?;
        // A player may have put other files on the disc.
        if matches!(content, Content::Disc) {
            paths::check_files_kept(path, &Medium::read(bytes)?, "--force replaces it")?;
        }
    }
    for (path, bytes) in files {
        Pending::create(&path)?.commit_bytes(&bytes)?;
        terminal::tell(format!("{:>9} {}", bytes.len(), paths::shown(&path)));
    }
    Ok(())
}
