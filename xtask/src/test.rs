//! `cargo xtask test`.

use anyhow::ensure;

use crate::tools::{self, Python, cargo, works};

#[derive(clap::Args)]
pub struct Args {
    /// Fail, instead of skipping their tests, if Python or Chromium is missing
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let has_browser = works(&std::env::var("CHROMIUM").unwrap_or("chromium".into()), &["--version"]);
    let has_python = Python::find().is_some();
    ensure!(!args.all || has_browser && has_python, "--all needs chromium and Python 3.10 or later on PATH");

    let mut rust = cargo("test --workspace --exclude textem-py --exclude xtask");
    tools::run(if has_browser { rust.args(["--", "--include-ignored"]) } else { &mut rust })?;
    if has_python {
        tools::run(Python::set_up(&[])?.command().args(["-m", "pytest", "--quiet"]))?;
    } else {
        eprintln!("Skipped the Python tests: they need Python 3.10 or later, with venv.");
    }
    if !has_browser {
        eprintln!("Skipped the browser tests: they need chromium on PATH.");
    }
    Ok(())
}
