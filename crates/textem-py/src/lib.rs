//! `textem._textem`, the native half of the Python package. It converts arguments, releases the GIL and calls the
//! libraries. `python/textem/_textem.pyi` has the signatures.

mod cluster;
mod documents;
mod error;
mod lda;
mod lexicon;
mod nb;
mod report;
mod run;
mod settings;

use pyo3::prelude::*;

#[pymodule]
mod _textem {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use textem_corpus::Container;

    #[pymodule_export]
    use crate::cluster::{count_part, expect_part, merge_statistics, merge_surveys, select_documents, survey_part};
    use crate::error::Result;
    #[pymodule_export]
    use crate::report::{classifier_report, topics_report, write};
    #[pymodule_export]
    use crate::{lda::Topics, lexicon::Words, nb::Classifier};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command line, and returns its exit code.
    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| textem_cli::run(arguments))
    }

    /// Loads a model of either kind.
    #[pyfunction]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Bound<'_, PyAny>> {
        let file = py.detach(|| Container::open(&path))?;
        Ok(match file.kind() {
            "lda" => Bound::new(py, Topics::open(py, &file)?)?.into_any(),
            _ => Bound::new(py, Classifier::open(py, &file)?)?.into_any(),
        })
    }
}
