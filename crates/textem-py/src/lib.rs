//! `textem._textem`, the native half of the Python package. It converts arguments, releases the GIL and calls the
//! libraries. `python/textem/_textem.pyi` has the signatures.

mod cluster;
mod documents;
mod error;
mod lda;
mod lexicon;
mod nb;
mod read;
mod report;
mod run;
mod settings;
mod shares;

use pyo3::prelude::*;

#[pymodule]
mod _textem {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use textem_corpus::internal::Container;

    #[pymodule_export]
    use crate::cluster::{count_part, expect_part, merge_statistics, merge_surveys, select_documents, survey_part};
    #[pymodule_export]
    use crate::documents::{marks, placeholders};
    use crate::error::Result;
    #[pymodule_export]
    use crate::read::read;
    #[pymodule_export]
    use crate::report::{classifier_report, topics_report, write};
    use crate::run::Run;
    #[pymodule_export]
    use crate::shares::{class_shares, topic_shares};
    #[pymodule_export]
    use crate::{lda::Topics, lexicon::Words, nb::Classifier};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command line, and returns its exit code.
    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| textem_cli::run(arguments))
    }

    #[derive(IntoPyObject)]
    #[allow(clippy::large_enum_variant)]
    enum Model {
        Topics(Topics),
        Classifier(Classifier),
    }

    /// Loads a model of either kind.
    #[pyfunction]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Bound<'_, PyAny>> {
        let model = Run::default().run(py, |_, _| {
            let file = Container::open(&path)?;
            Ok(if file.kind() == "lda" {
                Model::Topics(Topics::open(&file)?)
            } else {
                Model::Classifier(Classifier::open(&file)?)
            })
        })?;
        model.into_pyobject(py).map_err(Into::into)
    }
}
