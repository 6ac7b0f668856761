//! What can go wrong.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a model cannot be opened or run.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// There is no such folder, and the hub shows no such model.
    NotFound {
        /// The name or path.
        model: String,
    },
    /// The model is not in the cache, and the hub did not deliver it.
    Network {
        /// The model's name.
        model: String,
        /// What happened.
        reason: String,
    },
    /// The model is of a kind that this crate does not run.
    Unsupported {
        /// The name or path.
        model: String,
        /// What it has or lacks.
        reason: String,
    },
    /// The model is not the one that was asked for.
    OtherWeights {
        /// The name or path.
        model: String,
        /// The checksum asked for.
        expected: String,
        /// Its own.
        found: String,
    },
    /// A file of the model is cut short, or makes no sense.
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The model needs more memory than it may have.
    Memory {
        /// In bytes.
        needed: u64,
        /// In bytes.
        limit: u64,
    },
    /// A file cannot be read or written.
    Io {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn damaged(path: &Path, reason: impl fmt::Display) -> Self {
        Self::Damaged { path: path.into(), reason: reason.to_string() }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFound { model } => {
                write!(f, "the encoder {model} is neither a folder nor a model that the Hugging Face hub shows you")
            }
            Self::Network { model, reason } => write!(f, "cannot download the encoder {model}: {reason}"),
            Self::Unsupported { model, reason } => write!(f, "unsupported model {model}: {reason}"),
            Self::OtherWeights { model, expected, found } => {
                write!(f, "the encoder {model} has other weights or settings: checksum {found:.12}, not {expected:.12}")
            }
            Self::Damaged { path, reason } => write!(f, "{}: damaged ({reason}); get a sound copy", path.display()),
            Self::Memory { needed, limit } => {
                write!(f, "the encoder needs {} MB of memory, and may use {} MB", needed.div_ceil(1 << 20), limit >> 20)
            }
            Self::Io { path, source } => write!(f, "{}: {source}", path.display()),
        }
    }
}

impl std::error::Error for Error {}
