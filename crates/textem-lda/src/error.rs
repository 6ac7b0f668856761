//! What can go wrong with a topic model.

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading, counting or saving failed.
    #[error(transparent)]
    Corpus(#[from] textem_corpus::Error),
    /// A setting is out of range.
    #[error("{0}")]
    Settings(String),
    /// The documents or the given parameters do not suit the job.
    #[error("{0}")]
    Data(String),
}
