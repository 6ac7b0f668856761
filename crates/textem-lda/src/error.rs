//! What can go wrong with a topic model.

use textem_corpus::{Message, SettingError, message};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the cause and the way out.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// Reading, counting or saving failed.
    Corpus(textem_corpus::Error),
    /// A setting is out of range.
    Settings(SettingError),
    /// The documents or the given parameters do not suit the job.
    Data(DataError),
}

/// Why documents or given parameters do not suit a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DataError {
    /// Variational EM starts each topic from documents of its own.
    TooFewDocuments { needed: usize, documents: usize },
    /// The topics, the priors and the vocabulary differ in size.
    Sizes,
    /// A topic has a weight that is negative or not finite.
    Weights,
    /// The documents' γ stayed on a cluster.
    RemoteGamma,
    /// None of the files to import holds a model.
    NoModel,
}

impl Error {
    /// The cause and the way out.
    pub fn message(&self) -> Message {
        match self {
            Self::Corpus(error) => error.message(),
            Self::Settings(error) => error.message(),
            Self::Data(error) => error.message(),
        }
    }

    pub(crate) fn no_documents() -> Self {
        Self::Corpus(textem_corpus::DataError::NoDocuments.into())
    }
}

impl DataError {
    /// The cause and the way out.
    pub fn message(&self) -> Message {
        match self {
            Self::TooFewDocuments { needed, documents } => message!(
                "vem starts its topics from {} different documents, but there are only {}; lower <topics>, or use the default method",
                needed,
                documents
            ),
            Self::Sizes => message!("the topics, the priors and the vocabulary differ in size"),
            Self::Weights => message!("a topic has a weight that is negative or not finite"),
            Self::RemoteGamma => message!("the documents' γ stayed on the workers; infer it with the model"),
            Self::NoModel => message!(
                "found no model: give lda-c's .beta file, or MALLET's state, topic-word weights or word-topic counts"
            ),
        }
    }
}

textem_corpus::errors!(Error, DataError);
textem_corpus::wraps!(Error: Corpus(textem_corpus::Error), Settings(SettingError), Data(DataError));
