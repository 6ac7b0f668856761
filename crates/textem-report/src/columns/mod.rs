//! Documents by the input's other columns, tallied in one pass. What a column holds is decided at the end.

mod column;
mod date;
mod groups;
mod order;
mod sums;
mod timeline;

use std::sync::Arc;

use textem_corpus::{Record, class_key, message};

use crate::page::brief;
use crate::privacy::Source;
use crate::{ColumnProblem, DateOrder, Period, Remarks, Result};
pub use column::BLANK;
use column::Column;
pub use order::sort;
pub use sums::{Bin, Example, Moments, Sums, Text};

/// Unless columns are named, so many of the first are tried.
const MOST_COLUMNS: usize = 64;
/// Unless columns are named, no more are added once the page has so many shares.
const MOST_SHARES: usize = 30_000;

/// Which columns to tally, and how.
#[derive(Clone, Default)]
pub struct Grouping {
    pub by: Vec<String>,
    /// With no column named, all are tried.
    pub tries_all: bool,
    pub no_text: bool,
    pub date_order: Option<DateOrder>,
    pub period: Option<Period>,
    /// So many of the largest groups are listed, and the rest as one.
    pub listed: Option<usize>,
    /// The number of topics or classes.
    pub width: usize,
}

/// A column's documents in bins.
pub struct Breakdown {
    /// The column's.
    key: String,
    pub name: String,
    pub kind: Kind,
    pub bins: Vec<Bin>,
    /// How the values were read, and which were left out.
    pub remarks: Vec<String>,
}

/// What a column was found to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Groups,
    Ranges,
    Dates(Period, DateOrder),
}

pub struct Columns {
    grouping: Grouping,
    pub overall: Sums,
    columns: Vec<Column>,
    /// The names of the latest row, and the place among them of each of `columns`.
    header: Arc<[String]>,
    places: Vec<Option<usize>>,
    /// The latest row's, if the page has no text.
    source: Option<Source>,
}

impl Columns {
    pub fn new(grouping: Grouping) -> Self {
        let (overall, columns, header, places) = Default::default();
        Self { source: grouping.no_text.then(Source::default), grouping, overall, columns, header, places }
    }

    /// Takes note of a row's columns, which can change from file to file, and within JSON.
    fn meet(&mut self, record: &Record) {
        self.source.iter_mut().for_each(|source| source.follow(record));
        let Some(header) = record.fields.columns.as_ref().filter(|&header| !Arc::ptr_eq(header, &self.header)) else {
            return;
        };
        if std::mem::replace(&mut self.header, Arc::clone(header)) == *header {
            return;
        }
        let Grouping { by, tries_all, no_text, .. } = &self.grouping;
        let named: Vec<String> = by.iter().map(|name| key(name)).collect();
        self.places.fill(None);
        for (place, name) in header.iter().enumerate() {
            let key = key(name);
            let is_tried = *tries_all && by.is_empty() && !no_text && key != "id" && self.columns.len() < MOST_COLUMNS;
            if let Some(known) = self.columns.iter().position(|column| column.key == key) {
                self.places[known].get_or_insert(place);
            } else if is_tried || named.contains(&key) {
                self.columns.push(Column::new(name, key, !is_tried, &self.grouping, self.overall.clone()));
                self.places.push(Some(place));
            }
        }
    }

    /// Adds a text, whose first part is `record`.
    pub fn add(&mut self, record: &Record, text: &Text) {
        self.meet(record);
        if text.all.documents == 0 {
            return;
        }
        self.overall.add(text);
        for (column, place) in self.columns.iter_mut().zip(&self.places) {
            let cell = place.and_then(|place| record.fields.cells.get(place)).filter(|cell| !cell.is_blank());
            column.add(cell, record, self.source, text);
        }
    }

    /// Fails unless the columns that were named are there, and can group the documents.
    fn check(&self) -> Result<()> {
        let is_missing = |name: &&String| self.columns.iter().all(|column| column.key != key(name));
        if let Some(name) = self.grouping.by.iter().find(is_missing) {
            let names = &self.header[..self.header.len().min(MOST_COLUMNS)];
            return Err(ColumnProblem::Missing { columns: names.to_vec() }.of(name));
        }
        if let Some(Column { name, .. }) = self.columns.iter().find(|column| column.is_named && column.is_text()) {
            return Err(ColumnProblem::Text.of(name));
        }
        match self.columns.iter().find(|column| self.grouping.no_text && column.is_id()) {
            Some(Column { name, .. }) => Err(ColumnProblem::Ids.of(name)),
            None => Ok(()),
        }
    }

    /// The breakdowns, and the names of their columns. `remarks` gets what is doubtful about them.
    pub fn finish(self, remarks: &mut Remarks) -> Result<(Vec<Breakdown>, Vec<String>)> {
        self.check()?;
        let (mut by, mut shown, mut skipped) = (Vec::<Breakdown>::new(), Vec::new(), Vec::new());
        for column in self.columns.into_iter().filter(|column| column.is_named || column.is_candidate()) {
            let (name, bins) = (brief(&column.name), by.iter().map(|one| one.bins.len()).sum::<usize>());
            let fits = column.is_named || bins * self.grouping.width < MOST_SHARES;
            let breakdowns = if fits { column.finish(&self.grouping, remarks)? } else { Vec::new() };
            if breakdowns.is_empty() { &mut skipped } else { &mut shown }.push(name);
            by.extend(breakdowns);
        }
        if !skipped.is_empty() {
            remarks.notes.push(message!(
                "the page leaves out the columns {}; name one with <by> to show it",
                format!("{skipped:?}")
            ));
        }
        Ok((by, shown))
    }

    /// The breakdown of these documents, read as those of a larger `whole` were.
    pub fn breakdown_like(&self, whole: &Breakdown) -> Breakdown {
        let bins = match self.columns.iter().find(|column| column.key == whole.key) {
            Some(column) => column.bins_like(whole),
            None => vec![self.overall.clone().bin(BLANK.into())],
        };
        Breakdown { key: whole.key.clone(), name: whole.name.clone(), kind: whole.kind, bins, remarks: Vec::new() }
    }
}

/// A name, whatever its letter case and spacing.
fn key(name: &str) -> String {
    class_key(&name.into())
}
