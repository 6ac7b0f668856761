//! Every command, timed as a whole process.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::ensure;
use wait4::Wait4;

use super::{Case, ONE_TEXT, Timings, fastest};
use crate::tools;

/// Each job's name and command line. A job may read what an earlier one wrote.
const COMMANDS: [(&str, &str); 33] = [
    ("corpus build", "corpus build INPUT -o corpus.textem"),
    ("corpus stats", "corpus stats INPUT"),
    ("corpus tokens", "corpus tokens INPUT --format jsonl"),
    ("corpus export", "corpus export INPUT --to mm -o counts.mm"),
    ("nb fit", "nb fit INPUT -o nb.textem"),
    ("nb fit, em", "nb fit INPUT --method em --max-iterations 30 -o other.textem"),
    ("nb fit, supervised", "nb fit INPUT --method supervised -o other.textem"),
    ("nb fit, tags", "nb fit INPUT --multi-label -o other.textem"),
    ("nb cluster", "nb cluster INPUT -k FEW -o other.textem"),
    ("nb load", "info nb.textem"),
    ("nb predict", "nb predict nb.textem INPUT --format jsonl"),
    ("nb predict, one text", "nb predict nb.textem one.txt"),
    ("nb eval", "nb eval nb.textem INPUT"),
    ("nb explain", "nb explain nb.textem INPUT --format jsonl"),
    ("nb suggest", "nb suggest nb.textem INPUT"),
    ("nb update", "nb update nb.textem INPUT -o other.textem"),
    ("nb shares", "shares nb.textem INPUT"),
    ("nb report", "report nb.textem INPUT -o report.html"),
    ("lda fit", "lda fit INPUT -k K -o lda.textem"),
    ("lda fit, no k", "lda fit INPUT -o other.textem"),
    ("lda fit, vem", "lda fit INPUT -k FEW --method vem -o vem.textem"),
    ("lda sweep", "lda sweep INPUT -k 5,10 --seeds 2"),
    ("lda load", "info lda.textem"),
    ("lda topics", "lda topics lda.textem"),
    ("lda infer", "lda infer lda.textem INPUT --format jsonl"),
    ("lda infer, one text", "lda infer lda.textem one.txt"),
    ("lda eval", "lda eval lda.textem INPUT"),
    ("lda update", "lda update lda.textem INPUT -o other.textem"),
    ("lda shares", "shares lda.textem INPUT"),
    ("lda report", "report lda.textem INPUT -o report.html"),
    ("lda rename", "lda rename lda.textem 0=first -o other.textem"),
    ("lda export", "lda export vem.textem --to lda-c -o exported"),
    ("lda import", "lda import exported -o other.textem"),
];

pub(super) fn time(case: &Case, folder: &Path, timings: &mut Timings<'_>) -> anyhow::Result<()> {
    let textem = tools::target()?.join("release/textem");
    std::fs::write(folder.join("one.txt"), ONE_TEXT)?;
    for (job, line) in COMMANDS {
        if !timings.wants(job) {
            continue;
        }
        let mut command = Command::new(&textem);
        for word in line.split(' ').chain(["--quiet"]) {
            match word {
                "INPUT" => command.arg(&case.path),
                "K" => command.arg(case.topics.to_string()),
                "FEW" => command.arg(case.few_topics().to_string()),
                word => command.arg(word),
            };
        }
        command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
        let (seconds, usage) = fastest(|| Ok(command.spawn()?.wait4()?))?;
        ensure!(usage.status.success(), "{command:?} failed");
        let timing = timings.of(job);
        (timing.command, timing.peak_megabytes) = (seconds, usage.rusage.maxrss >> 20);
    }
    Ok(())
}
