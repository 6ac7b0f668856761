//! `cargo xtask test`.

use anyhow::ensure;

use crate::tools::{self, Python, cargo, works};

#[derive(clap::Args)]
pub struct Args {
    /// Fail, instead of skipping their tests, if Python or a browser is missing
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let is_there =
        |(variable, name): (&str, &str)| works(&std::env::var(variable).unwrap_or(name.into()), &["--version"]);
    let has_browser = [("CHROMEDRIVER", "chromedriver"), ("FIREFOX", "firefox-esr")].into_iter().all(is_there);
    let has_python = Python::find().is_some();
    ensure!(
        !args.all || has_browser && has_python,
        "--all needs chromedriver, firefox-esr and Python 3.10 or later on PATH"
    );

    let mut rust = cargo("test --workspace --exclude textem-py --exclude xtask");
    tools::run(if has_browser { rust.args(["--", "--include-ignored"]) } else { &mut rust })?;
    if has_python {
        tools::run(Python::set_up(&[])?.command().args(["-m", "pytest", "--quiet"]))?;
    } else {
        eprintln!("Skipped the Python tests: they need Python 3.10 or later, with venv.");
    }
    if !has_browser {
        eprintln!("Skipped the browser tests: they need chromedriver and firefox-esr on PATH.");
    }
    Ok(())
}
