//! How a command ends when it fails.

use std::{fmt, io};

use textem_corpus::{Error, Message, SettingError};

use crate::Terminal;
use crate::wording::worded;

#[derive(Debug)]
struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// An error in the command line itself, whatever the files hold.
pub fn usage(problem: impl ToString) -> anyhow::Error {
    Usage(problem.to_string()).into()
}

struct Failure {
    text: String,
    code: u8,
}

impl Failure {
    fn of(error: &anyhow::Error) -> Self {
        let own = || Self { text: format!("{error:#}"), code: if error.is::<Usage>() { 2 } else { 1 } };
        let of_system = || error.downcast_ref().and_then(Self::of_closed_pipe);
        (error.downcast_ref().map(Self::of_corpus))
            .or_else(|| error.downcast_ref().map(Self::of_lda))
            .or_else(|| error.downcast_ref().map(Self::of_nb))
            .or_else(|| error.downcast_ref().map(Self::of_report))
            .or_else(|| error.downcast_ref().map(|error: &SettingError| Self::new(&error.message(), true)))
            .or_else(of_system)
            .unwrap_or_else(own)
    }

    fn new(message: &Message, is_usage: bool) -> Self {
        Self { text: worded(message), code: if is_usage { 2 } else { 1 } }
    }

    fn of_closed_pipe(cause: &io::Error) -> Option<Self> {
        (cause.kind() == io::ErrorKind::BrokenPipe).then(|| Self { text: String::new(), code: 0 })
    }

    fn of_corpus(error: &Error) -> Self {
        match error {
            Error::Io { cause, .. } if let Some(closed) = Self::of_closed_pipe(cause) => closed,
            _ => Self::new(
                &error.message(),
                matches!(error, Error::Settings(_) | Error::OutputIsInput { .. } | Error::SameOutput { .. }),
            ),
        }
    }

    fn of_lda(error: &textem_lda::Error) -> Self {
        match error {
            textem_lda::Error::Corpus(error) => Self::of_corpus(error),
            _ => Self::new(&error.message(), matches!(error, textem_lda::Error::Settings(_))),
        }
    }

    fn of_nb(error: &textem_nb::Error) -> Self {
        match error {
            textem_nb::Error::Corpus(error) => Self::of_corpus(error),
            textem_nb::Error::Labels(textem_nb::LabelError::NoLabels) => {
                Self { text: worded(&error.message()) + ", or run `textem nb label`", code: 1 }
            }
            _ => Self::new(&error.message(), matches!(error, textem_nb::Error::Settings(_))),
        }
    }

    fn of_report(error: &textem_report::Error) -> Self {
        match error {
            textem_report::Error::Corpus(error) => Self::of_corpus(error),
            _ => Self::new(&error.message(), matches!(error, textem_report::Error::Settings(_))),
        }
    }
}

/// Prints an error, and returns the exit code: 2 for wrong usage, and 1 for the rest. A closed pipe is no error.
pub fn report(error: &anyhow::Error, terminal: &Terminal) -> u8 {
    let Failure { text, code } = Failure::of(error);
    if code != 0 {
        terminal.fail(&text);
    }
    code
}
