//! The libraries' errors as ordinary Python exceptions, in the words of the Python API.

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use textem_corpus::Error as CorpusError;

pub type Result<T> = std::result::Result<T, Error>;

/// The libraries' advice names options of the command line. Of two phrases that start alike, the longer comes first.
const WORDING: [(&str, &str); 22] = [
    ("name their column with --label-column, give --words, or run `textem nb label`", "or give seed_words"),
    ("; check that --text-column names the right column", ""),
    ("; pick the right column with --label-column", ""),
    ("name its words with --vocab", "give it text, like the documents that it was fitted on"),
    ("name them with --vocab", "give the same kind of input as before"),
    ("--keep-function-words", "drop_function_words"),
    ("--keep-numbers", "drop_numbers"),
    ("add --unlabeled-as ", "set unlabeled_as="),
    ("--token-pattern", "token_pattern"),
    ("--min-documents", "min_documents"),
    ("--min-length", "min_length"),
    ("--max-memory", "max_memory"),
    ("--max-share", "max_share"),
    ("--max-words", "max_words"),
    ("--stop-words", "stop_words"),
    ("--checkpoint", "checkpoint"),
    ("--language", "languages"),
    ("--date-order", "date_order"),
    ("--no-text", "excerpts=False"),
    ("--by", "by"),
    ("--vocab", "vocabulary"),
    ("raise -k", "raise n_components"),
];

pub fn reworded(message: impl ToString) -> String {
    WORDING.iter().fold(message.to_string(), |message, (option, parameter)| message.replace(option, parameter))
}

/// An exception that `?` can make from any of the libraries' errors.
pub struct Error(PyErr);

impl Error {
    pub fn value(message: impl ToString) -> Self {
        Self(PyValueError::new_err(reworded(message)))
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
        let message = reworded(&error);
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
        if let textem_lda::Error::Corpus(error) = error { error.into() } else { Self::value(error) }
    }
}

impl From<textem_nb::Error> for Error {
    fn from(error: textem_nb::Error) -> Self {
        if let textem_nb::Error::Corpus(error) = error { error.into() } else { Self::value(error) }
    }
}

impl From<rayon::ThreadPoolBuildError> for Error {
    fn from(error: rayon::ThreadPoolBuildError) -> Self {
        Self(PyOSError::new_err(format!("cannot start threads: {error}; lower n_jobs")))
    }
}
