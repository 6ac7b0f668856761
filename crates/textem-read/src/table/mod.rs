//! Tables of any kind: rows come from a file, the header is found, and columns get their roles.

mod columns;
mod delimited;
mod exports;
mod header;
mod json;
mod nested;
#[cfg(feature = "parquet")]
mod parquet;
mod tags;
#[cfg(any(feature = "excel", feature = "parquet"))]
mod times;
mod vector;
#[cfg(feature = "excel")]
mod workbook;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

pub use delimited::Dialect;
pub(super) use delimited::find_separator;
pub(super) use vector::vector_in;

use super::Records;
use super::source::Source;
use super::text::Text;
use crate::{Format, ReadOptions};
use columns::Roles;
use textem_corpus::internal::listed;
use textem_corpus::{Cell, Error, Message, Place, Position, Record, Result, limits, message};

/// The rows that the header and the columns' roles are judged by.
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Row {
    pub line: u64,
    /// The line breaks within the cells of earlier rows, which a spreadsheet does not count.
    folded: u64,
    pub cells: Vec<Cell>,
    /// Columns that a JSON object does not mention.
    absent: Vec<usize>,
    /// Columns whose bytes are no text, and stand in Base64.
    binary: Vec<usize>,
    pause: bool,
}

trait Rows: Send {
    /// The next row that is not blank.
    fn next_row(&mut self) -> Result<Option<Row>>;

    /// The columns so far, if the format names them itself.
    fn columns(&self) -> Option<&[String]> {
        None
    }

    /// Where a user finds a row, which is the last of so many `records`.
    fn position(&self, row: &Row, _records: u64) -> Position {
        Position::Row(row.line - row.folded)
    }

    /// The most cells that a row has, if that is known before they are read.
    fn width(&self) -> Option<usize> {
        None
    }
}

/// Whether a line is a Markdown fence, which comes along with a pasted table, or DOS's mark for the end of a file.
fn is_debris(line: &str) -> bool {
    let is_name = |language: &str| language.bytes().all(|byte| byte.is_ascii_alphabetic());
    line.starts_with('\x1a') && line.trim_end().len() == 1
        || line.strip_prefix("```").is_some_and(|rest| is_name(rest.trim()))
}

pub(super) struct Table {
    name: PathBuf,
    pub dialect: Option<Dialect>,
    rows: Box<dyn Rows>,
    sample: VecDeque<Row>,
    columns: Arc<[String]>,
    has_header: bool,
    /// A survey's second header row.
    questions: Vec<String>,
    /// The cells that a row of delimited text may have: those of the header, trailing separators included.
    width: usize,
}

impl Table {
    /// Opens a table, or gives back the text of a file that is none, with its format.
    pub fn open(
        source: Source,
        options: &ReadOptions,
        notes: &mut Vec<Message>,
    ) -> Result<Result<Self, (Text, Format)>> {
        let (name, mut dialect) = (source.name.clone(), None);
        if let Some(advice) = source.conversion().filter(|_| options.format.is_none()) {
            return Err(Error::input(&name, None, format!("not plain text, but {advice}")));
        }
        let rows: Box<dyn Rows> = match options.format.or(source.binary_format()) {
            #[cfg(feature = "excel")]
            Some(Format::Excel) => Box::new(workbook::Sheet::open(source, options, notes)?),
            #[cfg(not(feature = "excel"))]
            Some(Format::Excel) => return Err(super::source::missing_feature(&name, "excel")),
            #[cfg(feature = "parquet")]
            Some(Format::Parquet) => Box::new(parquet::Parquet::open(source, options)?),
            #[cfg(not(feature = "parquet"))]
            Some(Format::Parquet) => return Err(super::source::missing_feature(&name, "parquet")),
            _ => {
                let mut text = Text::new(source, options)?;
                let extension = text.extension.clone();
                match Format::detect(&extension, text.sample()?, options) {
                    Format::Json => Box::new(json::Json::new(text)),
                    format @ (Format::Csv | Format::Tsv) => {
                        let rows = delimited::Delimited::open(text, format, options)?;
                        dialect = Some(rows.dialect);
                        Box::new(rows)
                    }
                    Format::Parquet => {
                        return Err(Error::input(
                            &name,
                            None,
                            message!("not a Parquet file; name its format with <format>"),
                        ));
                    }
                    format => return Ok(Err((text, format))),
                }
            }
        };
        let mut table = Self {
            name,
            dialect,
            rows,
            sample: VecDeque::new(),
            columns: Arc::default(),
            has_header: true,
            questions: Vec::new(),
            width: usize::MAX,
        };
        table.read_sample()?;
        if let Some(columns) = table.rows.columns() {
            table.columns = columns.into();
        } else if options.header != Some(false)
            && let Some(place) = table.take_survey_rows(notes)
        {
            table.take_header_at(Some(place), options, notes);
        } else {
            table.take_header(options, notes)?;
        }
        Ok(Ok(table))
    }

    fn read_sample(&mut self) -> Result<()> {
        let mut bytes = 0;
        while self.sample.len() < SAMPLE_ROWS
            && (bytes < SAMPLE_BYTES || self.sample.len() < 3)
            && !self.sample.back().is_some_and(|row| row.pause)
        {
            let Some(row) = self.read_row()? else { break };
            bytes += row.cells.iter().map(|cell| cell.text().len()).sum::<usize>();
            self.sample.push_back(row);
        }
        Ok(())
    }

    fn read_row(&mut self) -> Result<Option<Row>> {
        match self.rows.next_row()? {
            Some(row) if row.cells.len() > limits::COLUMNS => Err(Error::input(
                &self.name,
                row.line,
                format!("more than {} columns; check the format", limits::COLUMNS),
            )),
            row => Ok(row),
        }
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Whether a later row may bring a new column.
    pub fn may_grow(&self) -> bool {
        self.rows.width().unwrap_or(self.width) > self.columns.len()
    }

    /// The error for a choice that the user has to make.
    pub fn unclear(&self, question: &str, setting: &'static str) -> Error {
        let columns = match self.sample.front().filter(|_| !self.has_header) {
            None => {
                let nested = self.nested_strings().into_keys();
                format!("the columns are {}", listed(self.columns.iter().cloned().chain(nested)))
            }
            Some(row) => format!(
                "there is no header, so columns go by number from 1; the first row is {}",
                listed(row.cells.iter().map(Cell::text))
            ),
        };
        let parts = vec![question.into(), columns.into(), Message::Setting(setting, None)];
        let template = if setting == "text_columns" {
            "cannot tell {}: {}; pick one with {} (repeat it to join several)"
        } else {
            "cannot tell {}: {}; pick one with {}"
        };
        Error::input(&self.name, None, Message::Template(template, parts))
    }

    /// The next row, with one cell for each of the columns so far.
    pub fn next_row(&mut self) -> Result<Option<Row>> {
        loop {
            let Some(mut row) = self.sample.pop_front().map_or_else(|| self.read_row(), |row| Ok(Some(row)))? else {
                return Ok(None);
            };
            let (known, used) = (self.columns.len(), header::extent(&row));
            if let Some(columns) = self.rows.columns() {
                if columns.len() > known {
                    self.columns = columns.into();
                }
                row.absent.extend(row.cells.len()..columns.len());
            } else if used > self.width {
                let problem = format!(
                    "{used} cells, but the table has {} columns; put quotes around text that holds the separator",
                    self.width
                );
                return Err(Error::input(&self.name, row.line, problem));
            } else if used > known {
                self.columns =
                    self.columns.iter().cloned().chain((known + 1..=used).map(|number| number.to_string())).collect();
            } else if used > 1
                && used == known
                && self.has_header
                && self
                    .columns
                    .iter()
                    .zip(&row.cells)
                    .all(|(name, cell)| cell.text().trim_start_matches('\u{feff}') == name)
            {
                // Files that were joined end to end repeat their header.
                continue;
            }
            row.cells.resize(self.columns.len(), Cell::Empty);
            return Ok(Some(row));
        }
    }

    pub fn records(mut self, mut options: ReadOptions, notes: &mut Vec<Message>) -> Result<Records> {
        if self.columns.is_empty() && self.sample.is_empty() {
            return Ok(Box::new(|| Ok(None)));
        }
        self = self.with_known_columns(&mut options, notes);
        let mut roles = Roles::assign(&self, &options, notes)?;
        let verdict = self.verdict_column(&options, notes);
        let (mut known, mut records, file) = (self.columns.len(), 0, self.name.as_path().into());
        Ok(Box::new(move || {
            let Some(row) = self.next_row()? else { return roles.finish(&self, &options).map(|()| None) };
            if std::mem::replace(&mut known, self.columns.len()) < known {
                roles.take_new_columns(&self.columns, &options);
            }
            records += 1;
            let line = row.line;
            let place = options.keep_columns.then(|| Place::new(&file, self.rows.position(&row, records)));
            let is_accepted = verdict.is_none_or(|column| row.cells[column].text() == "accept");
            roles
                .record(row, &self.columns, &options)
                .map(|record| Record { place, ..record })
                .map(|record| Some(if is_accepted { record } else { record.with_label(Cell::Empty) }))
                .map_err(|problem| Error::input(&self.name, line, problem))
        }))
    }
}
