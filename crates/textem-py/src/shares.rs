//! Tables of shares.

use pyo3::prelude::*;
use textem_corpus::{Job, Record};
use textem_report::{ShareRow, Shares, SharesOptions};

use crate::documents::{Documents, Labels};
use crate::error::{Result, worded};
use crate::lda::Topics;
use crate::nb::Classifier;
use crate::report::{Columns, Records, with_columns};
use crate::run::Run;

/// The columns, the name of the one among them that tables are within, the period, the order of dates, and for each
/// document whether it continues the text before it.
type Settings<'py> = (Columns<'py>, Option<String>, Option<String>, Option<String>, Vec<bool>);
/// The group, the topic's or class's number, the documents, the share, its interval, its side, and the table's column
/// and what that is within.
type Row = (String, usize, usize, f64, Option<f64>, Option<f64>, Option<&'static str>, Option<String>, Option<String>);
/// The rows, and the warnings.
type Table = (Vec<Row>, Vec<String>);

fn table(
    estimator: &Bound<'_, PyAny>,
    records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
    (columns, within, period, date_order, continues): Settings<'_>,
    count: impl FnOnce(Records<'_>, &SharesOptions, &Job) -> textem_report::Result<Shares> + Send,
) -> Result<Table> {
    let by = columns.iter().map(|(name, _)| name.clone()).filter(|name| Some(name) != within.as_ref()).collect();
    let (period, date_order) =
        (period.map(|one| one.parse()).transpose()?, date_order.map(|one| one.parse()).transpose()?);
    let options = SharesOptions { by, within, period, date_order, ..SharesOptions::default() };
    let records = with_columns(records, &columns)?.zip(continues.into_iter().chain(std::iter::repeat(false)));
    Run::of(estimator)?.run(estimator.py(), |job, _| {
        let shares = count(&mut records.map(|(record, continues)| Ok(Record { continues, ..record? })), &options, job)?;
        let rows = shares.rows().map(|ShareRow { table, group, number, share, .. }| {
            let ((low, high), differs) = (share.interval.unzip(), share.differs.map(|side| side.name()));
            let (column, within) =
                (table.map(|table| table.column.clone()), table.and_then(|table| table.within.clone()));
            (group.label.clone(), number, group.documents, share.value, low, high, differs, column, within)
        });
        Ok((rows.collect(), shares.warnings.iter().map(worded).collect()))
    })
}

#[pyfunction]
pub fn topic_shares(
    estimator: &Bound<'_, PyAny>,
    model: &Topics,
    documents: Documents,
    settings: Settings<'_>,
) -> Result<Table> {
    table(estimator, documents.records(&Labels::default()), settings, |records, options, job| {
        textem_report::topic_shares(&model.0, records, options, job)
    })
}

#[pyfunction]
pub fn class_shares(
    estimator: &Bound<'_, PyAny>,
    model: &Classifier,
    documents: Documents,
    labels: Labels,
    settings: Settings<'_>,
) -> Result<Table> {
    table(estimator, documents.records(&labels), settings, |records, options, job| {
        textem_report::class_shares(&model.0, records, options, job)
    })
}
