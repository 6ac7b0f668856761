//! What can go wrong with a report.

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the cause and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is out of range.
    #[error("{0}")]
    Settings(String),
    /// The documents do not suit the report.
    #[error("{0}")]
    Data(String),
    /// The documents could not be read, or the job was stopped.
    #[error(transparent)]
    Corpus(#[from] textem_corpus::Error),
    /// The topic model failed.
    #[error(transparent)]
    Topics(textem_lda::Error),
    /// The classifier failed.
    #[error(transparent)]
    Classifier(textem_nb::Error),
}

impl Error {
    pub(crate) fn no_documents() -> Self {
        Self::Data("the input has no documents; give the ones that the report should show".into())
    }
}

impl From<textem_lda::Error> for Error {
    fn from(error: textem_lda::Error) -> Self {
        match error {
            textem_lda::Error::Corpus(error) => Self::Corpus(error),
            other => Self::Topics(other),
        }
    }
}

impl From<textem_nb::Error> for Error {
    fn from(error: textem_nb::Error) -> Self {
        match error {
            textem_nb::Error::Corpus(error) => Self::Corpus(error),
            other => Self::Classifier(other),
        }
    }
}
