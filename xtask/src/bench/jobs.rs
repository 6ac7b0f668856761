//! Every command as a whole process, and the crates' main entry points in this one.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::ensure;
use textem_corpus::{Corpus, Job, ReadOptions, Reader, TextSettings};
use textem_lda::{LdaModel, LdaParams};
use textem_nb::{NaiveBayes, NbParams};
use wait4::Wait4;

use super::Case;
use crate::tools;

/// Each job's name and command line. A job may read what an earlier one wrote.
const COMMANDS: [(&str, &str); 22] = [
    ("corpus build", "corpus build INPUT -o corpus.textem"),
    ("corpus stats", "corpus stats INPUT"),
    ("corpus tokens", "corpus tokens INPUT --format jsonl"),
    ("corpus export", "corpus export INPUT --to lda-c -o counts.dat"),
    ("lda fit", "lda fit INPUT -k K -o lda.textem"),
    ("lda fit, vem", "lda fit INPUT -k FEW --method vem -o vem.textem"),
    ("lda sweep", "lda sweep INPUT -k 5,10 --seeds 2"),
    ("lda topics", "lda topics lda.textem"),
    ("lda infer", "lda infer lda.textem INPUT --format jsonl"),
    ("lda eval", "lda eval lda.textem INPUT"),
    ("lda update", "lda update lda.textem INPUT -o updated.textem"),
    ("lda export", "lda export lda.textem --to npy -o topics.npy"),
    ("lda report", "report lda.textem INPUT -o report.html"),
    ("info", "info lda.textem"),
    ("nb fit", "nb fit INPUT -o nb.textem"),
    ("nb fit, em", "nb fit INPUT --method em -o em.textem"),
    ("nb predict", "nb predict nb.textem INPUT --format jsonl"),
    ("nb eval", "nb eval nb.textem INPUT"),
    ("nb explain", "nb explain nb.textem INPUT --format jsonl"),
    ("nb suggest", "nb suggest nb.textem INPUT"),
    ("nb update", "nb update nb.textem INPUT -o updated.textem"),
    ("nb report", "report nb.textem INPUT -o report.html"),
];

/// Calls `report` with each job's name, seconds and, for a process, its peak memory in bytes.
pub(super) fn time_all(
    case: &Case,
    folder: &Path,
    mut report: impl FnMut(&str, f64, Option<u64>),
) -> anyhow::Result<()> {
    let textem = tools::target()?.join("release/textem");
    for (name, line) in COMMANDS.into_iter().filter(|(name, _)| case.has_labels || !name.starts_with("nb")) {
        let mut command = Command::new(&textem);
        for word in line.split(' ').chain(["--quiet"]) {
            match word {
                "INPUT" => command.arg(&case.path),
                "K" => command.arg(case.topics.to_string()),
                "FEW" => command.arg(case.topics.min(50).to_string()),
                word => command.arg(word),
            };
        }
        let (seconds, usage) = fastest(|| {
            Ok(command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?)
        })?;
        ensure!(usage.status.success(), "{command:?} failed");
        report(name, seconds, Some(usage.rusage.maxrss));
    }

    let job = Job::default();
    let build = |settings: &TextSettings| {
        Ok(Corpus::build(Reader::open([&case.path], &ReadOptions::default())?, settings, &job)?)
    };
    let (seconds, corpus) = fastest(|| build(&TextSettings::for_topics()))?;
    report("Corpus::build", seconds, None);
    report(
        "LdaParams::fit",
        fastest(|| Ok(LdaParams::new(case.topics).check()?.fit(&corpus, &Job::default())?))?.0,
        None,
    );
    report("LdaModel::load", fastest(|| Ok(LdaModel::load(folder.join("lda.textem"))?))?.0, None);
    if case.has_labels {
        let corpus = build(&textem_nb::Method::Auto.text_settings())?;
        report("NbParams::fit", fastest(|| Ok(NbParams::default().check()?.fit(&corpus, &job)?))?.0, None);
        report("NaiveBayes::load", fastest(|| Ok(NaiveBayes::load(folder.join("nb.textem"))?))?.0, None);
    }
    Ok(())
}

/// The least time of up to five runs, stopping once they have taken a second.
fn fastest<T>(mut work: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<(f64, T)> {
    let mut times = Vec::new();
    loop {
        let started = Instant::now();
        let result = work()?;
        times.push(started.elapsed().as_secs_f64());
        if times.len() == 5 || times.iter().sum::<f64>() > 1.0 {
            return Ok((times.into_iter().fold(f64::INFINITY, f64::min), result));
        }
    }
}
