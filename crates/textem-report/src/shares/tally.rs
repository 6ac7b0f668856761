//! Gathers the parts of each text, and adds the whole to the columns.

use foldhash::HashMap;
use textem_corpus::{Record, class_key};

use crate::columns::{BLANK, Breakdown, Columns, Grouping, Sums, Text, sort};
use crate::page::brief;
use crate::{ColumnProblem, Error, Remarks, ReportOptions, Result, SharesOptions};

/// A page lists so many of a column's largest groups.
const LISTED: usize = 40;
/// The most values of the column that tables are within.
const MOST_WITHIN: usize = 200;

pub struct Tally {
    grouping: Grouping,
    columns: Columns,
    within: Option<Within>,
    /// The latest text, with its first part.
    open: Option<(Record, Text)>,
}

/// The same columns, for each value of another.
struct Within {
    column: String,
    is_found: bool,
    /// By key, each with its first spelling.
    parts: HashMap<String, (String, Columns)>,
}

pub struct Tallied {
    pub overall: Sums,
    /// Each with the value that it is within.
    pub tables: Vec<(Option<String>, Breakdown)>,
    /// The names of their columns.
    pub columns: Vec<String>,
    pub remarks: Remarks,
}

impl Tally {
    pub fn for_page(width: usize, options: &ReportOptions) -> Self {
        let ReportOptions { by, no_text, date_order, period, .. } = options.clone();
        Self::new(Grouping { by, tries_all: true, no_text, date_order, period, listed: Some(LISTED), width }, None)
    }

    pub fn for_table(width: usize, options: &SharesOptions) -> Self {
        let SharesOptions { mut by, mut within, date_order, period, .. } = options.clone();
        by.extend(within.take_if(|_| by.is_empty()));
        Self::new(Grouping { by, date_order, period, width, ..Grouping::default() }, within)
    }

    fn new(grouping: Grouping, within: Option<String>) -> Self {
        let within = within.map(|column| Within { column, is_found: false, parts: HashMap::default() });
        Self { columns: Columns::new(grouping.clone()), grouping, within, open: None }
    }

    /// The text that a record is a part of.
    pub fn text_of(&mut self, record: &Record) -> &mut Text {
        if !record.continues {
            self.close();
        }
        &mut self.open.get_or_insert_with(|| (record.clone(), Text::default())).1
    }

    fn close(&mut self) {
        let Some((record, text)) = self.open.take() else { return };
        self.columns.add(&record, &text);
        let Some(Within { column, is_found, parts }) = &mut self.within else { return };
        let cell = record.fields.get(column).inspect(|_| *is_found = true).filter(|cell| !cell.is_blank());
        if parts.len() <= MOST_WITHIN {
            let label = || cell.map_or(BLANK.into(), |cell| brief(cell.text().trim()));
            let part = parts.entry(cell.map(class_key).unwrap_or_default());
            part.or_insert_with(|| (label(), Columns::new(self.grouping.clone()))).1.add(&record, &text);
        }
    }

    pub fn finish(mut self) -> Result<Tallied> {
        self.open.as_ref().ok_or_else(Error::no_documents)?;
        self.close();
        let (overall, mut remarks) = (self.columns.overall.clone(), Remarks::default());
        let (wholes, columns) = self.columns.finish(&mut remarks)?;
        let Some(Within { column, is_found, parts }) = self.within else {
            return Ok(Tallied {
                overall,
                tables: wholes.into_iter().map(|one| (None, one)).collect(),
                columns,
                remarks,
            });
        };
        if !is_found || parts.len() > MOST_WITHIN {
            return Err(ColumnProblem::Within { most: MOST_WITHIN }.of(&column));
        }
        let (mut parts, mut tables) = (Vec::from_iter(parts), Vec::new());
        sort(&mut parts);
        parts.sort_by_key(|(key, _)| key.is_empty());
        for whole in &wholes {
            remarks
                .notes
                .extend(whole.remarks.iter().map(|remark| format!("column {:?}: {remark}", whole.name).into()));
            tables.extend(parts.iter().map(|(_, (label, part))| (Some(label.clone()), part.breakdown_like(whole))));
        }
        Ok(Tallied { overall, tables, columns, remarks })
    }
}
