//! Text settings with a vocabulary: all of a `Vectorizer`, and a part of each model.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textem_corpus::{Container, ContainerWriter, Corpus, Document, Lexicon, TextSettings};

use crate::documents::{Documents, Labels};
use crate::error::Result;
use crate::run::Run;
use crate::settings::{text_parameters, text_settings};

/// The data, indices and indptr of a CSR matrix.
type Matrix<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<i32>>, Bound<'py, PyArray1<i64>>);

#[pyclass(frozen, module = "textem._textem")]
pub struct Words(pub Arc<Lexicon>);

#[pymethods]
impl Words {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        Run::default().run(py, |_, _| Ok(Self(Arc::new(Lexicon::load(&Container::from_bytes(bytes)?)?))))
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        let mut file = ContainerWriter::new("lexicon");
        self.0.store(&mut file);
        (file.into_bytes(),)
    }

    /// Picks the vocabulary, and returns the documents' counts too.
    #[staticmethod]
    fn fit<'py>(estimator: &Bound<'py, PyAny>, documents: Documents) -> Result<(Self, Matrix<'py>)> {
        let settings = text_settings(estimator, &TextSettings::default())?;
        let (words, matrix) = Run::of(estimator)?.run(estimator.py(), |job, _| {
            let corpus = Corpus::build(documents.records(&Labels::default()), &settings, job)?;
            let mut matrix = Rows::default();
            corpus.for_each_row(|_, row| matrix.push(row))?;
            Ok((Self(Arc::clone(corpus.lexicon())), matrix))
        })?;
        Ok((words, matrix.into_arrays(estimator.py())))
    }

    fn transform<'py>(&self, estimator: &Bound<'py, PyAny>, documents: Documents) -> Result<Matrix<'py>> {
        let copy = |(): &mut (), row: textem_corpus::Row<'_>, slot: &mut [Document]| {
            slot[0] = row.to_document();
            Ok(())
        };
        let mut matrix = Rows::default();
        documents
            .map(estimator, (&self.0, 1), || (), copy)?
            .into_iter()
            .for_each(|document| matrix.push(document.row()));
        Ok(matrix.into_arrays(estimator.py()))
    }

    /// A text's known words, in order.
    fn tokens(&self, text: &str) -> Vec<&str> {
        self.0.encoder().sequence(text).into_iter().flatten().map(|id| self.0.vocabulary().word(id)).collect()
    }

    fn __len__(&self) -> usize {
        self.0.vocabulary().len()
    }

    fn list(&self) -> Vec<&str> {
        self.0.vocabulary().iter().collect()
    }

    fn is_numbered(&self) -> bool {
        self.0.vocabulary().is_numbered()
    }

    fn is_nameless(&self) -> bool {
        self.0.is_nameless()
    }

    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        text_parameters(py, self.0.settings())
    }
}

#[derive(Default)]
struct Rows {
    counts: Vec<f32>,
    ids: Vec<i32>,
    starts: Vec<i64>,
}

impl Rows {
    fn push(&mut self, row: textem_corpus::Row<'_>) {
        self.starts.push(self.ids.len() as i64);
        self.ids.extend(row.ids.iter().map(|&id| id as i32));
        self.counts.extend(row.counts);
    }

    fn into_arrays(mut self, py: Python<'_>) -> Matrix<'_> {
        self.starts.push(self.ids.len() as i64);
        (self.counts.into_pyarray(py), self.ids.into_pyarray(py), self.starts.into_pyarray(py))
    }
}
