//! What can go wrong with a report.

use textem_corpus::{Message, SettingError, message};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the cause and the way out.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// An option is out of range.
    Settings(SettingError),
    /// A column that was asked for cannot be shown.
    Column { name: String, problem: ColumnProblem },
    /// The documents could not be read, or the job was stopped.
    Corpus(textem_corpus::Error),
    /// The topic model failed.
    Topics(textem_lda::Error),
    /// The classifier failed.
    Classifier(textem_nb::Error),
}

/// Why a column cannot be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ColumnProblem {
    /// The input has only these others.
    Missing {
        columns: Vec<String>,
    },
    Text,
    TooManyValues {
        most: usize,
    },
    /// Its dates are coarser than the period that was asked for, or span too many of them.
    Period {
        most: usize,
    },
    /// It was to divide the tables, but is missing or has too many values.
    Within {
        most: usize,
    },
    /// It holds the documents' ids, and the page is to hold none.
    Ids,
    /// Each value belongs to one document, and the page is to hold none of those.
    UniqueValues,
}

impl Error {
    /// The cause and the way out.
    pub fn message(&self) -> Message {
        match self {
            Self::Settings(error) => error.message(),
            Self::Column { name, problem } => problem.message(&format!("{name:?}")),
            Self::Corpus(error) => error.message(),
            Self::Topics(error) => error.message(),
            Self::Classifier(error) => error.message(),
        }
    }

    pub(crate) fn no_documents() -> Self {
        Self::Corpus(textem_corpus::DataError::NoDocuments.into())
    }
}

impl ColumnProblem {
    pub(crate) fn of(self, name: &str) -> Error {
        Error::Column { name: name.into(), problem: self }
    }

    fn message(&self, name: &str) -> Message {
        match self {
            Self::Missing { columns } => {
                message!(
                    "the input has no column {}; give <by> one of {}; or add columns with <metadata>",
                    name,
                    format!("{columns:?}")
                )
            }
            Self::Text => message!("the column {} holds text, not groups; give <by> another", name),
            Self::TooManyValues { most } => {
                message!("the column {} has over {} different values; give <by> one with fewer", name, most)
            }
            Self::Period { most } => message!(
                "the dates in {} are too vague for this <period>, or span over {} of them; pick a longer one",
                name,
                most
            ),
            Self::Within { most } => {
                message!("the input has no column {} of up to {} groups; give <within> another", name, most)
            }
            Self::Ids => message!(
                "the column {} holds the documents' ids, which <no_text=true> leaves out; give <by> another",
                name
            ),
            Self::UniqueValues => message!(
                "each value of the column {} belongs to one document, and <no_text=true> leaves such values out; give <by> another",
                name
            ),
        }
    }
}

textem_corpus::errors!(Error);
textem_corpus::wraps!(Error: Settings(SettingError), Corpus(textem_corpus::Error));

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
