//! A model's HTML page.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use textem_corpus::{Cell, Fields, Job, Record};
use textem_report::{Report, ReportOptions};

use crate::documents::{Documents, Labels, cell};
use crate::error::{Result, worded};
use crate::lda::Topics;
use crate::nb::Classifier;
use crate::run::Run;

/// The page, and its warnings.
type Page = (String, Vec<String>);

/// Each column's name, and its value for every document.
pub type Columns<'py> = Vec<(String, Vec<Option<Bound<'py, PyAny>>>)>;
/// The columns to compare by, the title, whether to quote documents, the order of dates, and their period.
type Settings<'py> = (Columns<'py>, Option<String>, bool, Option<String>, Option<String>);
pub type Records<'a> = &'a mut (dyn Iterator<Item = textem_corpus::Result<Record>> + Send);

/// Adds the columns to the records.
pub fn with_columns<R: Iterator<Item = textem_corpus::Result<Record>> + Send>(
    records: R,
    columns: &Columns<'_>,
) -> PyResult<impl Iterator<Item = textem_corpus::Result<Record>> + Send + use<R>> {
    let names: Arc<[String]> = columns.iter().map(|(name, _)| name.clone()).collect();
    let cells = |(_, values): &(_, Vec<Option<_>>)| {
        values.iter().map(|value| value.as_ref().map_or(Ok(Cell::Empty), cell)).collect::<PyResult<Vec<_>>>()
    };
    let columns = columns.iter().map(cells).collect::<PyResult<Vec<_>>>()?;
    Ok(records.enumerate().map(move |(row, record)| {
        let cells = columns.iter().map(|column| column.get(row).cloned().unwrap_or_default()).collect();
        Ok(Record { fields: Fields { columns: Some(Arc::clone(&names)), cells }, ..record? })
    }))
}

/// Has `render` make a page of the records, with the columns added to them.
fn page(
    estimator: &Bound<'_, PyAny>,
    records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
    (columns, title, excerpts, date_order, period): Settings<'_>,
    render: impl FnOnce(Records<'_>, &ReportOptions, &Job) -> textem_report::Result<Report> + Send,
) -> Result<Page> {
    let (by, mut records) = (columns.iter().map(|(name, _)| name.clone()).collect(), with_columns(records, &columns)?);
    let (period, date_order) =
        (period.map(|one| one.parse()).transpose()?, date_order.map(|one| one.parse()).transpose()?);
    let options = ReportOptions { title, no_text: !excerpts, by, date_order, period, ..ReportOptions::default() };
    Run::of(estimator)?.run(estimator.py(), |job, _| {
        let report = render(&mut records, &options, job)?;
        Ok((report.html, report.warnings.iter().map(worded).collect()))
    })
}

#[pyfunction]
pub fn topics_report(
    estimator: &Bound<'_, PyAny>,
    model: &Topics,
    documents: Documents,
    settings: Settings<'_>,
) -> Result<Page> {
    page(estimator, documents.records(&Labels::default()), settings, |records, options, job| {
        textem_report::topics(&model.0, records, options, job)
    })
}

#[pyfunction]
pub fn classifier_report(
    estimator: &Bound<'_, PyAny>,
    model: &Classifier,
    documents: Documents,
    labels: Labels,
    settings: Settings<'_>,
) -> Result<Page> {
    page(estimator, documents.records(&labels), settings, |records, options, job| {
        textem_report::classifier(&model.0, records, options, job)
    })
}

/// Writes a page, whole or not at all.
#[pyfunction]
pub fn write(py: Python<'_>, path: PathBuf, html: &str) -> Result<()> {
    Ok(py.detach(|| textem_corpus::write_file(&path, |file| file.write_all(html.as_bytes())))?)
}
