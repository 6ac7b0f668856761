//! What can go wrong between a file and its counts.

use std::io;
use std::path::{Path, PathBuf};

use crate::Bytes;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the place, the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A file could not be opened, read or written.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A file's content is malformed or ambiguous. Lines count from 1.
    #[error("{}{}: {problem}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Input { path: PathBuf, line: Option<u64>, problem: String },
    /// The documents as a whole cannot be used.
    #[error("{0}")]
    Data(String),
    /// A setting is out of range.
    #[error("{0}")]
    Settings(String),
    /// A document counts a word that the vocabulary does not have.
    #[error(
        "document {document}: word id {id} is outside the {words}-word vocabulary (ids start at 0); \
         name the corpus's own words with --vocab"
    )]
    UnknownWordId { document: String, id: u32, words: usize },
    /// An output would replace a file that is read.
    #[error("{} is also an input, and would be overwritten; name another file", path.display())]
    OutputIsInput { path: PathBuf },
    /// Two outputs would go to one file.
    #[error("{} and {} are the same file; give each its own", paths[0].display(), paths[1].display())]
    SameOutput { paths: [PathBuf; 2] },
    /// A saved file fails its checks.
    #[error("{}: not a textem file, or a damaged one ({problem}); restore it or make it again", path.display())]
    Damaged { path: PathBuf, problem: String },
    /// A saved file comes from a later release.
    #[error(
        "{}: written in format version {version}, but this textem reads up to version {}; upgrade textem",
        path.display(), crate::FORMAT_VERSION
    )]
    NewerVersion { path: PathBuf, version: u32 },
    /// A job cannot fit in the memory that it may use.
    #[error(
        "this job needs {needed} of memory, but the limit is {limit}; raise --max-memory, \
         or shrink the model with --max-words, --min-documents, or fewer topics or classes"
    )]
    Memory { needed: Bytes, limit: Bytes },
    /// The temporary folder cannot take what does not fit in memory.
    #[error("cannot use a scratch file: {0}; point TMPDIR at a disk with room, or raise --max-memory")]
    Scratch(io::Error),
    /// A remote worker failed.
    #[error("{0}")]
    Remote(Box<dyn std::error::Error + Send + Sync>),
    /// The job's observer asked to stop.
    #[error("canceled")]
    Canceled,
}

impl Error {
    /// Attaches a path to an I/O error: `result.map_err(Error::io(path))`.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// A fault in a file, at one line or in the whole.
    pub fn input(path: &Path, line: impl Into<Option<u64>>, problem: impl Into<String>) -> Self {
        Self::Input { path: path.to_owned(), line: line.into(), problem: problem.into() }
    }
}

/// User text as it appears in a message: quoted, escaped and cut short.
pub(crate) fn quoted(text: &str) -> String {
    let cut = text.char_indices().nth(60).map_or(text.len(), |(place, _)| place);
    format!("{:?}{}", &text[..cut], if cut < text.len() { "…" } else { "" })
}

/// The first few names, quoted, and how many more there are.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(20).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
