//! A model's HTML page.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use textem_corpus::{Cell, Fields, Record};
use textem_report::{Report, ReportOptions};

use crate::documents::{Documents, Labels, cell};
use crate::error::{Error, Result, reworded};
use crate::lda::Topics;
use crate::nb::Classifier;
use crate::run::Run;

/// The page, and its warnings.
type Page = (String, Vec<String>);

fn page(report: textem_report::Result<Report>) -> Result<Page> {
    match report {
        Ok(report) => Ok((report.html, report.warnings.iter().map(reworded).collect())),
        Err(textem_report::Error::Corpus(error)) => Err(error.into()),
        Err(error) => Err(Error::value(error)),
    }
}

/// `columns` has each column's name and its value for every document.
#[pyfunction]
pub fn topics_report(
    estimator: &Bound<'_, PyAny>,
    model: &Topics,
    documents: Documents,
    columns: Vec<(String, Vec<Option<Bound<'_, PyAny>>>)>,
    title: Option<String>,
    excerpts: bool,
    date_order: Option<String>,
) -> Result<Page> {
    let names: Arc<[String]> = columns.iter().map(|(name, _)| name.clone()).collect();
    let cells = |(_, values): &(_, Vec<Option<_>>)| {
        values.iter().map(|value| value.as_ref().map_or(Ok(Cell::Empty), cell)).collect::<PyResult<Vec<_>>>()
    };
    let columns = columns.iter().map(cells).collect::<PyResult<Vec<_>>>()?;
    let date_order = date_order.map(|order| order.parse()).transpose().map_err(Error::value)?;
    // Without excerpts the page shows only the columns that were asked for, and here all were.
    let by = if excerpts { Vec::new() } else { names.to_vec() };
    let options = ReportOptions { title, no_text: !excerpts, by, date_order };
    Run::of(estimator)?.run(estimator.py(), |job, _| {
        let with_fields = |row: usize, mut record: Record| {
            let cells = columns.iter().map(|column| column.get(row).cloned().unwrap_or_default()).collect();
            record.fields = Fields { columns: Some(Arc::clone(&names)), cells };
            record
        };
        let labels = Labels::default();
        let records = documents.records(&labels).enumerate().map(|(row, record)| Ok(with_fields(row, record?)));
        page(textem_report::topics(&model.0, records, &options, job))
    })
}

#[pyfunction]
pub fn classifier_report(
    estimator: &Bound<'_, PyAny>,
    model: &Classifier,
    documents: Documents,
    labels: Labels,
    title: Option<String>,
    excerpts: bool,
) -> Result<Page> {
    let options = ReportOptions { title, no_text: !excerpts, ..ReportOptions::default() };
    Run::of(estimator)?.run(estimator.py(), |job, _| {
        page(textem_report::classifier(&model.0, documents.records(&labels), &options, job))
    })
}

/// Writes a page, whole or not at all.
#[pyfunction]
pub fn write(py: Python<'_>, path: PathBuf, html: &str) -> Result<()> {
    Ok(py.detach(|| textem_corpus::write_file(&path, |file| file.write_all(html.as_bytes())))?)
}
