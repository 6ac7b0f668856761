//! Text settings with a vocabulary: all of a `Vectorizer`, and a part of each model.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textem_corpus::internal::{Container, ContainerWriter};
use textem_corpus::{Corpus, Document, Lexicon, TextSettings};
use textem_math::Rows;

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
            corpus.for_each_row(|_, row| push(&mut matrix, row))?;
            Ok((Self(Arc::clone(corpus.lexicon())), matrix))
        })?;
        Ok((words, arrays(matrix, estimator.py())))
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
            .for_each(|document| push(&mut matrix, document.row()));
        Ok(arrays(matrix, estimator.py()))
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

fn push(matrix: &mut Rows, row: textem_corpus::Row<'_>) {
    matrix.push_apart(row.ids.iter().copied(), row.counts.iter().copied());
}

fn arrays(Rows { ends, ids, values }: Rows, py: Python<'_>) -> Matrix<'_> {
    let ids: Vec<i32> = ids.into_iter().map(u32::cast_signed).collect();
    let starts = [0].into_iter().chain(ends.into_iter().map(u64::cast_signed));
    (values.into_pyarray(py), ids.into_pyarray(py), PyArray1::from_iter(py, starts))
}
