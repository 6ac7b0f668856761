//! The corpora that jobs are timed on.

use std::path::{Path, PathBuf};

use serde::Serialize;
use textem_read::{ReadOptions, Reader};

use crate::generate::Shape;

#[derive(Serialize)]
pub(super) struct Case {
    pub name: String,
    pub path: PathBuf,
    pub topics: usize,
    pub has_labels: bool,
}

impl Case {
    /// From `FILE:K`.
    pub fn given(argument: &str) -> anyhow::Result<Self> {
        let (file, topics) =
            argument.rsplit_once(':').ok_or_else(|| anyhow::anyhow!("expected FILE:K, got {argument}"))?;
        let name = Path::new(file).file_prefix().unwrap_or_default().to_string_lossy().into_owned();
        Self::new(name, Path::new(file).canonicalize()?, topics.parse()?)
    }

    fn new(name: String, path: PathBuf, topics: usize) -> anyhow::Result<Self> {
        let mut records = Reader::open([&path], &ReadOptions::default())?;
        let has_labels = records.any(|record| record.is_ok_and(|record| record.label.is_some()));
        Ok(Self { name, path, topics, has_labels })
    }

    /// Vem and groups are timed at no more topics than their peers can fit in reasonable time.
    pub fn few_topics(&self) -> usize {
        self.topics.min(50)
    }
}

/// Short and long texts at each size. At a middling size the long ones are Cyrillic, and there is also a corpus with many
/// classes and topics.
pub(super) fn generated(sizes: &[usize], folder: &Path) -> anyhow::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for &documents in sizes {
        let cyrillic = (5_000..=50_000).contains(&documents);
        let short = Shape { documents, length: 20, words: 100_000, classes: 2, labeled: 20, cyrillic: false };
        let long = Shape { length: 200, classes: 20, labeled: 200.min(documents / 2), cyrillic, ..short };
        let wide = cyrillic.then_some(("wide", Shape { length: 100, classes: 500, labeled: 2500, ..short }, 1000));
        for (kind, shape, topics) in [("short", short, 5), ("long", long, 20)].into_iter().chain(wide) {
            let name = format!("{kind}-{documents}");
            let path = folder.join(&name).with_extension("jsonl");
            shape.write(&path)?;
            cases.push(Case::new(name, path, topics)?);
        }
    }
    Ok(cases)
}

/// The corpora in a folder that is laid out as docs/benchmarks.md says.
pub(super) fn found(data: &Path) -> anyhow::Result<Vec<Case>> {
    const FILES: [&str; 3] = ["train.jsonl.gz", "all.jsonl.gz", "train.dat.gz"];
    let mut cases = Vec::new();
    for folder in data.read_dir()? {
        let folder = folder?;
        for path in FILES.map(|file| folder.path().join(file)).into_iter().filter(|path| path.is_file()) {
            cases.push(Case::new(folder.file_name().to_string_lossy().into_owned(), path, 50)?);
        }
    }
    anyhow::ensure!(!cases.is_empty(), "no folder in {} has {}", data.display(), FILES.join(" or "));
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}
