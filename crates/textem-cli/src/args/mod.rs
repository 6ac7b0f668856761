//! Groups of options that several commands share.

mod input;
mod text;
mod vectors;

use std::path::{Path, PathBuf};

use textem_corpus::{Bytes, Job};

pub use input::{InputArgs, ReadArgs};
pub use text::TextArgs;
pub use vectors::VectorArgs;

use crate::Terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Where random choices start; the same seed gives the same result
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Memory to stay within, such as 512M; the rest goes to disk [default: 3/4 of the machine or container]
    #[arg(long, global = true, value_name = "SIZE")]
    pub max_memory: Option<Bytes>,
    /// Print only results, warnings and errors
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

/// Where a fit's model goes.
#[derive(clap::Args)]
pub struct SaveArgs {
    /// The model file to write; without it, the fit is only shown
    #[arg(long, short, value_name = "MODEL")]
    pub output: Option<PathBuf>,
    /// Save the progress of topics or of --method em here; after a crash, the same command goes on from there
    #[arg(long, value_name = "PATH")]
    pub checkpoint: Option<PathBuf>,
}

impl SaveArgs {
    /// Fails before any work if the model could not be saved.
    pub fn check(&self, terminal: &Terminal) -> anyhow::Result<()> {
        self.output.iter().try_for_each(|path| terminal.writes_model(path))?;
        Ok(self.checkpoint.iter().try_for_each(|path| terminal.guard.writes(path))?)
    }

    /// Saves the model, and only then removes the job's checkpoint.
    pub fn save<E: Into<anyhow::Error>>(
        &self,
        (job, terminal): (&Job, &Terminal),
        save: impl FnOnce(&Path) -> Result<(), E>,
    ) -> anyhow::Result<()> {
        job.complete(|| {
            match &self.output {
                Some(path) => save(path).map(|()| terminal.saved(path)).map_err(Into::into)?,
                None => terminal.say("The model was not saved; add -o MODEL to keep it."),
            }
            Ok(())
        })
    }
}
