//! `cargo xtask bench`.

mod jobs;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::generate::Shape;
use crate::tools::{self, Python, cargo};

#[derive(clap::Args)]
pub struct Args {
    /// A folder of corpora, laid out as docs/benchmarks.md says, to use in place of generated ones
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The sizes of the generated corpora
    #[arg(long, value_delimiter = ',', default_value = "100,10000")]
    documents: Vec<usize>,
    /// Keep these timings as the baseline for later runs
    #[arg(long)]
    save: bool,
    /// Leave out the kernels
    #[arg(long)]
    no_kernels: bool,
    /// Run beside scikit-learn, gensim, tomotopy and MALLET (from PATH), and print the tables for the docs
    #[arg(long)]
    peers: bool,
}

/// A corpus to time the commands on.
struct Case {
    name: String,
    path: PathBuf,
    topics: usize,
    has_labels: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    tools::run(&mut cargo("build --quiet --release --package textem-cli"))?;
    let folder = tools::target()?.join("bench");
    fs::create_dir_all(&folder)?;
    let data = args.data.as_deref().map(Path::canonicalize).transpose()?;
    let cases = data.as_deref().map_or_else(|| generated(&args.documents, &folder), found)?;
    if args.peers {
        let mut python = Python::set_up(&["--requirement", "bench/requirements.txt"])?.command();
        return tools::run(match data {
            Some(data) => python.arg("bench/public_tables.py").arg(data),
            None => python
                .arg("bench/race_jobs.py")
                .args(cases.iter().map(|case| format!("{}:{}", case.path.display(), case.topics))),
        });
    }
    if !args.no_kernels {
        let compare = if args.save { "--save-baseline" } else { "--baseline-lenient" };
        tools::run(&mut cargo(&format!("bench --quiet --package xtask --bench kernels -- --noplot {compare} saved")))?;
    }

    let file = folder.join("baseline.json");
    let mut baseline: BTreeMap<String, f64> =
        fs::read(&file).map_or(Ok(BTreeMap::new()), |json| serde_json::from_slice(&json))?;
    println!("| Corpus | Job | Seconds | Peak MB | Against baseline |\n| --- | --- | --- | --- | --- |");
    for case in &cases {
        jobs::time_all(case, &folder, |job, seconds, peak| {
            let before = baseline.insert(format!("{}: {job}", case.name), seconds);
            let change = before.map(|before| format!("{:+.0}%", 100.0 * (seconds / before - 1.0))).unwrap_or_default();
            let peak = peak.map(|bytes| (bytes >> 20).to_string()).unwrap_or_default();
            println!("| {} | {job} | {seconds:.3} | {peak} | {change} |", case.name);
        })?;
    }
    if args.save {
        fs::write(file, serde_json::to_string_pretty(&baseline)?)?;
    }
    Ok(())
}

/// Short and long texts at each size; and at a middling size, another script, and many classes and topics.
fn generated(sizes: &[usize], folder: &Path) -> anyhow::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for &documents in sizes {
        let short = Shape { documents, length: 20, words: 100_000, classes: 2, labeled: 20, cyrillic: false };
        let long = Shape { length: 200, classes: 20, labeled: 200.min(documents / 2), ..short };
        let mut shapes = vec![("short", short, 5), ("long", long, 20)];
        if (5_000..=50_000).contains(&documents) {
            shapes.push(("cyrillic", Shape { cyrillic: true, ..long }, 20));
            shapes.push(("wide", Shape { length: 100, classes: 500, labeled: 2500, ..short }, 1000));
        }
        for (kind, shape, topics) in shapes {
            let name = format!("{kind}-{documents}");
            let path = folder.join(&name).with_extension("jsonl");
            shape.write(&path)?;
            cases.push(Case { name, path, topics, has_labels: true });
        }
    }
    Ok(cases)
}

fn found(data: &Path) -> anyhow::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for folder in data.read_dir()? {
        let folder = folder?;
        for (file, has_labels) in [("train.jsonl.gz", true), ("all.jsonl.gz", false), ("train.dat.gz", false)] {
            let (name, path) = (folder.file_name().to_string_lossy().into_owned(), folder.path().join(file));
            cases.extend(path.is_file().then_some(Case { name, path, topics: 50, has_labels }));
        }
    }
    anyhow::ensure!(
        !cases.is_empty(),
        "no folder in {} has train.jsonl.gz, all.jsonl.gz or train.dat.gz",
        data.display()
    );
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}
