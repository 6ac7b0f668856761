//! `cargo xtask bench`.

mod cases;
mod commands;
mod crates;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

use crate::tools::{self, Python, cargo};
use cases::Case;

const ONE_TEXT: &str = "the baba of dada and gaga was in a kaka, with baba and lala on it";

#[derive(clap::Args)]
pub struct Args {
    /// Corpora to use in place of generated ones, each with its number of topics
    #[arg(value_name = "FILE:K")]
    files: Vec<String>,
    /// A folder of corpora, laid out as docs/benchmarks.md says
    #[arg(long, value_name = "DIR", conflicts_with = "files")]
    data: Option<PathBuf>,
    /// The sizes of the generated corpora
    #[arg(long, value_delimiter = ',', default_value = "100,10000")]
    documents: Vec<usize>,
    /// The groups of jobs to time
    #[arg(long, value_delimiter = ',', default_value = "corpus,nb,lda")]
    jobs: Vec<String>,
    /// Keep these timings as the baseline for later runs
    #[arg(long)]
    save: bool,
    /// Leave out the kernels
    #[arg(long)]
    no_kernels: bool,
    /// Also time Python and the peers, and print the tables for the docs. With --data, race the fits' quality instead.
    #[arg(long)]
    peers: bool,
}

/// One job's seconds.
#[derive(Default, Serialize)]
struct Timing {
    job: &'static str,
    command: f64,
    peak_megabytes: u64,
    library: Option<f64>,
}

#[derive(Serialize)]
struct Timings<'a> {
    case: &'a Case,
    groups: Vec<&'a String>,
    jobs: Vec<Timing>,
}

impl Timings<'_> {
    fn wants(&self, job: &str) -> bool {
        self.groups.iter().any(|group| job.starts_with(*group))
    }

    fn of(&mut self, job: &'static str) -> &mut Timing {
        match self.jobs.iter().position(|timing| timing.job == job) {
            Some(place) => &mut self.jobs[place],
            None => self.jobs.push_mut(Timing { job, ..Timing::default() }),
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    tools::run(&mut cargo("build --quiet --release --package textem-cli"))?;
    let folder = tools::target()?.join("bench");
    fs::create_dir_all(&folder)?;
    let python = args.peers.then(|| Python::set_up(&["--requirement", "bench/requirements.txt"])).transpose()?;
    let cases = match (args.data.as_deref().map(Path::canonicalize).transpose()?, &python) {
        (Some(data), Some(python)) => return tools::run(python.command().arg("bench/public_tables.py").arg(data)),
        (Some(data), None) => cases::found(&data)?,
        (None, _) if args.files.is_empty() => cases::generated(&args.documents, &folder)?,
        (None, _) => args.files.iter().map(|file| Case::given(file)).collect::<Result<_, _>>()?,
    };
    if !args.no_kernels && !args.peers {
        let compare = if args.save { "--save-baseline" } else { "--baseline-lenient" };
        tools::run(&mut cargo(&format!("bench --quiet --package xtask --bench kernels -- --noplot {compare} saved")))?;
    }

    let groups = |case: &Case| args.jobs.iter().filter(|&group| case.has_labels || group != "nb").collect();
    let mut all: Vec<_> = cases.iter().map(|case| Timings { case, groups: groups(case), jobs: Vec::new() }).collect();
    // A child's peak memory starts from this process's, so all commands run before that grows.
    all.iter_mut().try_for_each(|timings| commands::time(timings.case, &folder, timings))?;
    all.iter_mut().try_for_each(|timings| crates::time(timings.case, &folder, timings))?;
    print(&all, &folder.join("baseline.json"), args.save)?;
    let timings = folder.join("timings.json");
    fs::write(&timings, serde_json::to_vec(&all)?)?;
    python.map_or(Ok(()), |python| tools::run(python.command().arg("bench/race_jobs.py").arg(timings)))
}

fn print(all: &[Timings<'_>], baseline_file: &Path, save: bool) -> anyhow::Result<()> {
    let mut baseline: BTreeMap<String, f64> =
        fs::read(baseline_file).map_or(Ok(BTreeMap::new()), |json| serde_json::from_slice(&json))?;
    println!("| Corpus | Job | Crate, s | Command, s | Peak MB | Against baseline |\n{}|", "| --- ".repeat(6));
    for Timings { case: Case { name, .. }, jobs, .. } in all {
        for Timing { job, command, peak_megabytes, library } in jobs {
            let before = baseline.insert(format!("{name}: {job}"), *command);
            let change = before.map(|before| format!("{:+.0}%", 100.0 * (command / before - 1.0))).unwrap_or_default();
            let library = library.map(|seconds| format!("{seconds:.4}")).unwrap_or_default();
            println!("| {name} | {job} | {library} | {command:.4} | {peak_megabytes} | {change} |");
        }
    }
    if save {
        fs::write(baseline_file, serde_json::to_string_pretty(&baseline)?)?;
    }
    Ok(())
}

/// The least time of up to five runs, stopping once they have taken half a second.
fn fastest<T>(mut work: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<(f64, T)> {
    let mut times = Vec::new();
    loop {
        let started = Instant::now();
        let result = work()?;
        times.push(started.elapsed().as_secs_f64());
        if times.len() == 5 || times.iter().sum::<f64>() > 0.5 {
            return Ok((times.into_iter().fold(f64::INFINITY, f64::min), result));
        }
    }
}
