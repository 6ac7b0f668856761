//! `cargo xtask fuzz`: a mutation fuzzer for the stable toolchain. Each target runs in a process of its own, which
//! writes every input to a folder before it tries it, so whatever ends that process leaves its cause behind.

mod encoders;
mod mutate;
mod seeds;
mod targets;
mod tensors;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::ValueEnum;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::tools;
use targets::Target;

const MEMORY_CAP: u64 = 2 << 30;
const TIME_CAP: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    /// The targets [default: all]
    targets: Vec<Target>,
    /// How long to run each
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    /// Where the mutations start
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Run in this process, with inputs in this folder
    #[arg(long, hide = true)]
    inside: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let targets = if args.targets.is_empty() { Target::value_variants() } else { &args.targets };
    if let Some(folder) = &args.inside {
        return fuzz(targets[0], folder, args);
    }
    for target in targets {
        let (name, folder) = (format!("{target:?}").to_lowercase(), tempfile::tempdir_in(tools::target()?)?);
        let mut child = Command::new(std::env::current_exe()?);
        child.args([
            "fuzz",
            &name,
            &format!("--seconds={}", args.seconds),
            &format!("--seed={}", args.seed),
            "--inside",
        ]);
        let survived = child.arg(folder.path()).env("RAYON_NUM_THREADS", "1").status()?.success();
        ensure!(survived, "{name} failed on the newest file in {}", folder.keep().display());
    }
    Ok(())
}

fn fuzz(target: Target, folder: &Path, args: &Args) -> anyhow::Result<()> {
    #[cfg(unix)]
    rlimit::Resource::AS.set(MEMORY_CAP, MEMORY_CAP)?;
    let (beat, heartbeats) = mpsc::channel();
    std::thread::spawn(move || {
        if std::iter::repeat_with(|| heartbeats.recv_timeout(TIME_CAP)).find_map(Result::err)
            == Some(RecvTimeoutError::Timeout)
        {
            eprintln!("an input took over {TIME_CAP:?}");
            std::process::exit(1);
        }
    });
    let (mut rng, mut attempt) = (Pcg64::seed_from_u64(args.seed), target.prepare(folder)?);
    let (started, mut inputs, mut accepted) = (Instant::now(), 0, 0);
    while started.elapsed().as_secs() < args.seconds {
        accepted += u64::from(attempt(&mut rng)?);
        inputs += 1;
        beat.send(())?;
    }
    println!("{target:?}: nothing found in {inputs} inputs, of which {accepted} were accepted");
    Ok(())
}
