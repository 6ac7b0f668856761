//! What can go wrong with a classifier.

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a given parameter is out of range.
    #[error("{0}")]
    Settings(String),
    /// The labels cannot be learned from.
    #[error("{0}")]
    Labels(String),
    /// The model cannot do what was asked of it.
    #[error("{0}")]
    Model(String),
    /// The documents or a file could not be used, or the job was stopped.
    #[error(transparent)]
    Corpus(#[from] textem_corpus::Error),
}
