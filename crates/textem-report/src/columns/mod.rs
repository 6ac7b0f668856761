//! Shares of topics or classes by the input's other columns, tallied in one pass. What a column holds is decided at
//! the end.

mod column;
mod date;
mod groups;
mod sums;
mod timeline;

use std::sync::Arc;

use serde::Serialize;
use textem_corpus::{Record, class_key, message};

use crate::page::brief;
use crate::privacy::Source;
use crate::{ColumnProblem, Report, ReportOptions, Result};
use column::Column;
use sums::{Bin, Sums};

/// Unless columns are named, so many of the first are tried.
const MOST_COLUMNS: usize = 64;
/// Unless columns are named, no more are added once the page has so many shares.
const MOST_SHARES: usize = 300_000;

/// A column's documents in bins, as the page shows them.
#[derive(Serialize)]
pub struct Breakdown {
    name: String,
    /// `group`, `range`, or a unit of time.
    unit: &'static str,
    bins: Vec<Bin>,
    /// How the values were read, and which were left out.
    remarks: Vec<String>,
}

#[derive(Serialize)]
pub struct Breakdowns {
    overall: Bin,
    by: Vec<Breakdown>,
}

pub struct Columns<'a> {
    options: &'a ReportOptions,
    /// The number of topics or classes.
    width: usize,
    overall: Sums,
    columns: Vec<Column>,
    /// The names of the latest row, and the place among them of each of `columns`.
    header: Arc<[String]>,
    places: Vec<Option<usize>>,
    /// The latest row's, if the page has no text.
    source: Option<Source>,
}

impl<'a> Columns<'a> {
    pub fn new(width: usize, options: &'a ReportOptions) -> Self {
        let (overall, header) = (Sums::default(), Arc::default());
        Self {
            options,
            width,
            overall,
            columns: Vec::new(),
            header,
            places: Vec::new(),
            source: options.no_text.then(Source::default),
        }
    }

    /// Takes note of a row's columns, which can change from file to file, and within JSON.
    pub fn meet(&mut self, record: &Record) {
        self.source.iter_mut().for_each(|source| source.follow(record));
        let Some(header) = record.fields.columns.as_ref().filter(|&header| !Arc::ptr_eq(header, &self.header)) else {
            return;
        };
        if std::mem::replace(&mut self.header, Arc::clone(header)) == *header {
            return;
        }
        let ReportOptions { by, no_text, .. } = self.options;
        let named: Vec<String> = by.iter().map(|name| key(name)).collect();
        self.places.fill(None);
        for (place, name) in header.iter().enumerate() {
            let key = key(name);
            let is_tried = by.is_empty() && !no_text && key != "id" && self.columns.len() < MOST_COLUMNS;
            if let Some(known) = self.columns.iter().position(|column| column.key == key) {
                self.places[known].get_or_insert(place);
            } else if is_tried || named.contains(&key) {
                self.columns.push(Column::new(name, key, !is_tried, self.width));
                self.places.push(Some(place));
            }
        }
    }

    /// Adds the row that was met last.
    pub fn add(&mut self, record: &Record, shares: &[f32]) {
        self.overall.add(shares);
        for (column, place) in self.columns.iter_mut().zip(&self.places) {
            let cell = place.and_then(|place| record.fields.cells.get(place));
            cell.filter(|cell| !cell.is_blank())
                .into_iter()
                .for_each(|cell| column.add(cell, record, self.source, shares));
        }
    }

    /// Tells `report` which columns are shown, and what is doubtful about them.
    pub fn finish(self, report: &mut Report) -> Result<Breakdowns> {
        let is_missing = |name: &&String| self.columns.iter().all(|column| column.key != key(name));
        if let Some(name) = self.options.by.iter().find(is_missing) {
            let names = &self.header[..self.header.len().min(MOST_COLUMNS)];
            return Err(ColumnProblem::Missing { columns: names.to_vec() }.of(name));
        }
        if let Some(Column { name, .. }) = self.columns.iter().find(|column| column.is_named && column.is_text()) {
            return Err(ColumnProblem::Text.of(name));
        }
        if let Some(Column { name, .. }) = self.columns.iter().find(|column| self.options.no_text && column.is_id()) {
            return Err(ColumnProblem::Ids.of(name));
        }
        let (mut by, mut skipped) = (Vec::<Breakdown>::new(), Vec::new());
        for column in self.columns.into_iter().filter(|column| column.is_named || column.is_candidate()) {
            let (name, shares) = (brief(&column.name), by.iter().map(|one| one.bins.len() * self.width).sum::<usize>());
            let fits = column.is_named || shares < MOST_SHARES;
            let breakdowns = if fits { column.finish(&self.overall, self.options, report)? } else { Vec::new() };
            if breakdowns.is_empty() { &mut skipped } else { &mut report.columns }.push(name);
            by.extend(breakdowns);
        }
        if !skipped.is_empty() {
            report.notes.push(message!(
                "the page leaves out the columns {}; name one with <by> to show it",
                format!("{skipped:?}")
            ));
        }
        Ok(Breakdowns { overall: self.overall.bin("All documents".into()), by })
    }
}

/// A name, whatever its letter case and spacing.
fn key(name: &str) -> String {
    class_key(&name.into())
}
