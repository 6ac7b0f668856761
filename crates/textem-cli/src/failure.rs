//! How a command ends when it fails.

use std::io;

use textem_corpus::Error;

use crate::Terminal;

/// An error in the command line itself, whatever the files hold.
pub fn usage(problem: impl ToString) -> anyhow::Error {
    Error::Settings(problem.to_string()).into()
}

/// Prints an error, and returns the exit code: 2 for wrong usage, and 1 for the rest. A closed pipe is no error.
pub fn report(error: &anyhow::Error, terminal: &Terminal) -> u8 {
    let (of_lda, of_nb) = (error.downcast_ref(), error.downcast_ref());
    let of_corpus = match (of_lda, of_nb) {
        (Some(textem_lda::Error::Corpus(error)), _) | (_, Some(textem_nb::Error::Corpus(error))) => Some(error),
        _ => error.downcast_ref(),
    };
    let of_system = if let Some(Error::Io { cause, .. }) = of_corpus { Some(cause) } else { error.downcast_ref() };
    if of_system.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    }
    terminal.fail(error);
    match (of_corpus, of_lda, of_nb) {
        (Some(Error::Settings(_) | Error::OutputIsInput { .. } | Error::SameOutput { .. }), ..)
        | (_, Some(textem_lda::Error::Settings(_)), _)
        | (.., Some(textem_nb::Error::Settings(_))) => 2,
        _ => 1,
    }
}
