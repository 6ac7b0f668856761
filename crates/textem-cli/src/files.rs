//! Every file that a command touches goes through its [`Guard`]: models and outputs here, and
//! all else as it is read.

use std::path::Path;

use textem_corpus::Result;
use textem_corpus::internal::Container;
use textem_read::Guard;

use crate::{Terminal, usage};

/// Extensions that promise a format. Under any other, such as `.txt` or `.dat`, a file may hold anything.
const PROMISES: &str = "7z arrow blei bz2 csv doc docx feather gz htm html jpeg jpg json jsonl ldac libsvm mm mtx ndjson \
    npy npz ods odt parquet pdf png pq ppt pptx psv rtf svg svm svmlight tab tar textem tgz tsv uci xls xlsb xlsm xlsx xz \
    zip zst zstd";

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Fails if a name promises another format than the one with these `extensions`.
pub fn check_name(path: &Path, extensions: &[&str]) -> anyhow::Result<()> {
    let own = extension(path);
    if extensions.contains(&&*own) || !PROMISES.split(' ').any(|promise| promise == own) {
        return Ok(());
    }
    Err(usage(format!(
        "cannot write .{own} here; name a .{} file in place of {}",
        extensions.join(" or ."),
        path.display()
    )))
}

impl Terminal {
    /// Fails before any work if a file of the format with these `extensions` should not, or cannot, be written here.
    pub fn writes(&self, path: &Path, extensions: &[&str]) -> anyhow::Result<()> {
        check_name(path, extensions)?;
        Ok(self.guard.writes(path)?)
    }

    /// The same for a model or a corpus file.
    pub fn writes_model(&self, path: &Path) -> anyhow::Result<()> {
        self.writes(path, &["textem"])
    }

    /// Opens a model that no output may replace.
    pub fn open(&self, path: &Path) -> Result<Container> {
        self.guard.reads(path).and_then(|()| Container::open(path))
    }

    /// Opens a model whose new version goes to `output`, which may be the same file.
    pub fn open_to_change(&self, path: &Path, output: Option<&Path>) -> Result<Container> {
        let in_place = output.is_some_and(|output| Guard::is_same_file(path, output));
        if in_place { Container::open(path) } else { self.open(path) }
    }
}
