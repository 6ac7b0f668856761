//! Both ends of a fit on Dask: the fit's calls to `textem._cluster.Cluster`, and the tasks that it has workers run.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyList;
use textem_corpus::internal::cluster::{self, Cluster};

use crate::documents;
use crate::error::{Error, Result};
use crate::run::{Caller, Run};

pub struct Dask {
    pub cluster: Arc<Py<PyAny>>,
    pub caller: Caller,
}

impl Dask {
    fn call<T: for<'py> FromPyObjectOwned<'py> + Send + 'static>(
        &self,
        method: &'static str,
        arguments: impl for<'py> pyo3::call::PyCallArgs<'py> + Send + 'static,
    ) -> textem_corpus::Result<T> {
        let cluster = Arc::clone(&self.cluster);
        self.caller.ask(move |py| cluster.bind(py).call_method1(method, arguments)?.extract().map_err(Into::into))
    }
}

impl Cluster for Dask {
    fn survey(&self, request: Vec<u8>) -> textem_corpus::Result<Vec<u8>> {
        self.call("survey", (request,))
    }

    fn count(&self, plan: Vec<u8>) -> textem_corpus::Result<usize> {
        self.call("count", (plan,))
    }

    fn expect(&self, name: &str, method: Vec<u8>, pass: usize) -> textem_corpus::Result<Vec<u8>> {
        self.call("expect", (name.to_owned(), method, pass))
    }

    fn select(&self, wanted: Vec<(usize, Vec<usize>)>) -> textem_corpus::Result<Vec<Vec<u8>>> {
        self.call("select", (wanted,))
    }
}

fn task<T: Send>(py: Python<'_>, work: impl FnOnce() -> Option<textem_corpus::Result<T>> + Send) -> Result<T> {
    let unknown = || Error::value("a worker does not know the method; install the same textem on every worker");
    Run::alone().run(py, |_, _| Ok(work().ok_or_else(unknown)??))
}

fn slices(messages: &[PyBackedBytes]) -> Vec<&[u8]> {
    messages.iter().map(|message| &**message).collect()
}

#[pyfunction]
pub fn survey_part(py: Python<'_>, request: &[u8], part: usize, texts: &Bound<'_, PyList>) -> Result<Vec<u8>> {
    let texts = documents::texts(texts)?;
    task(py, || Some(cluster::survey(request, part, &texts)))
}

#[pyfunction]
pub fn merge_surveys(py: Python<'_>, surveys: Vec<PyBackedBytes>) -> Result<Vec<u8>> {
    task(py, || Some(cluster::merge_surveys(&slices(&surveys))))
}

#[pyfunction]
pub fn count_part(py: Python<'_>, plan: &[u8], part: usize, texts: &Bound<'_, PyList>) -> Result<(Vec<u8>, usize)> {
    let texts = documents::texts(texts)?;
    task(py, || Some(cluster::count(plan, part, &texts)))
}

#[pyfunction]
pub fn expect_part(
    py: Python<'_>,
    name: &str,
    method: &[u8],
    counts: &[u8],
    state: &[u8],
) -> Result<(Vec<u8>, Vec<u8>)> {
    task(py, || match cluster::open(counts) {
        Ok(part) => textem_lda::remote::expect(name, method, &part, state)
            .or_else(|| textem_nb::remote::expect(name, method, &part, state)),
        Err(error) => Some(Err(error)),
    })
}

#[pyfunction]
pub fn merge_statistics(py: Python<'_>, name: &str, statistics: Vec<PyBackedBytes>) -> Result<Vec<u8>> {
    let parts = slices(&statistics);
    task(py, || textem_lda::remote::merge(name, &parts).or_else(|| textem_nb::remote::merge(name, &parts)))
}

#[pyfunction]
pub fn select_documents(py: Python<'_>, counts: &[u8], documents: Vec<usize>) -> Result<Vec<u8>> {
    task(py, || Some(cluster::select(counts, &documents)))
}
