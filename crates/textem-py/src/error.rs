//! The libraries' errors as ordinary Python exceptions, in the words of the Python API.

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use textem_corpus::{Error as CorpusError, Message};

pub type Result<T> = std::result::Result<T, Error>;

/// A message of the libraries, with parameters for the settings that it names.
pub fn worded(message: &Message) -> String {
    message.worded(&parameter)
}

/// A parameter is named like its setting, unless it is listed here.
fn parameter(setting: &str, value: Option<&str>) -> Option<String> {
    let name = match setting {
        // Documents come as values, not as files.
        "text_columns" | "label_column" | "metadata" => return None,
        "no_text" => return Some("excerpts=False".into()),
        "unlabeled_as" => {
            return Some(format!("unlabeled_as=[{}]", value.filter(|&label| label != "''").unwrap_or("")));
        }
        "alpha" => "doc_topic_prior",
        "epochs" | "max_iterations" => "max_iter",
        "eta" => "topic_word_prior",
        "fits" => "seeds",
        "seeds" => "seed_words",
        "embedding_column" => "embeddings",
        "groups" => "n_clusters",
        "class" => "the class",
        "shares" => "class_shares",
        "weights" => "sample_weight",
        "smoothing" => "alpha",
        "tolerance" => "tol",
        "top_words" => "top",
        "topics" => "n_components",
        same => same,
    };
    Some(argument(name, value))
}

/// An argument as a call spells it, or its name alone.
pub fn argument(name: &str, value: Option<&str>) -> String {
    match value {
        None => name.into(),
        Some("true") => format!("{name}=True"),
        Some("false") => format!("{name}=False"),
        Some(value) => format!("{name}='{value}'"),
    }
}

/// An exception that `?` can make from any of the libraries' errors.
pub struct Error(PyErr);

impl Error {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<CorpusError> for Error {
    fn from(error: CorpusError) -> Self {
        let message = worded(&error.message());
        Self(match error {
            CorpusError::Io { cause, .. } | CorpusError::Scratch(cause) => {
                std::io::Error::new(cause.kind(), message).into()
            }
            CorpusError::Memory { .. } => PyMemoryError::new_err(message),
            CorpusError::Remote(cause) => cause.downcast().map_or(PyRuntimeError::new_err(message), |error| *error),
            _ => PyValueError::new_err(message),
        })
    }
}

impl From<textem_lda::Error> for Error {
    fn from(error: textem_lda::Error) -> Self {
        if let textem_lda::Error::Corpus(error) = error { error.into() } else { Self::value(worded(&error.message())) }
    }
}

impl From<textem_nb::Error> for Error {
    fn from(error: textem_nb::Error) -> Self {
        if let textem_nb::Error::Corpus(error) = error { error.into() } else { Self::value(worded(&error.message())) }
    }
}

impl From<textem_report::Error> for Error {
    fn from(error: textem_report::Error) -> Self {
        if let textem_report::Error::Corpus(error) = error {
            error.into()
        } else {
            Self::value(worded(&error.message()))
        }
    }
}

impl From<rayon::ThreadPoolBuildError> for Error {
    fn from(error: rayon::ThreadPoolBuildError) -> Self {
        Self(PyOSError::new_err(format!("cannot start threads: {error}; lower n_jobs")))
    }
}
