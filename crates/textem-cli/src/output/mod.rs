//! Tables of results, in the format that the user picked. Users' text stays text in every one.

mod aligned;
mod answers;
mod delimited;
mod json;
mod kept;
mod parquet;
mod sink;
mod workbook;

use std::path::PathBuf;

use textem_corpus::Cell;

pub use aligned::lined_up;
pub use answers::Answers;

use crate::files::extension;
use crate::{Terminal, usage};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to this file, in the format that its name says: .csv, .tsv, .jsonl, .json, .xlsx or .parquet
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
}

/// For a command whose `-o` names something else than its table.
#[derive(clap::Args, Clone, Copy, Default)]
pub struct FormatArgs {
    /// How to write the results [default: table]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    #[value(alias = "tab")]
    Tsv,
    #[value(alias = "ndjson")]
    Jsonl,
    Json,
    Xlsx,
    #[value(alias = "pq")]
    Parquet,
}

/// One value of a row. In a spreadsheet a list of words is one cell, and a list of numbers has a column for each.
#[derive(Clone)]
pub enum Value {
    Cell(Cell),
    Words(Vec<String>),
    Numbers(Vec<f32>),
}

impl<T: Into<Cell>> From<T> for Value {
    fn from(value: T) -> Self {
        Self::Cell(value.into())
    }
}

/// A row of [`Value`]s from anything that turns into one.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::output::Value::from($value)),*] };
}
pub(crate) use row;

/// A field of JSON, and the columns that it takes in a table.
#[derive(Clone)]
pub struct Column {
    field: String,
    headers: Vec<String>,
}

impl Column {
    /// A column for [`Value::Numbers`].
    pub fn spread(field: &str, headers: Vec<String>) -> Self {
        Self { field: field.into(), headers }
    }
}

impl From<&str> for Column {
    fn from(name: &str) -> Self {
        Self::spread(name, vec![name.into()])
    }
}

/// Plain columns with these names.
pub fn columns(names: &[&str]) -> Vec<Column> {
    names.iter().map(|&name| name.into()).collect()
}

impl FormatArgs {
    /// The table goes to standard output.
    pub fn to_stdout(self) -> OutputArgs {
        OutputArgs { output: None, format: self }
    }
}

impl OutputArgs {
    pub fn format(&self) -> Format {
        let named = clap::ValueEnum::from_str(&self.output.as_deref().map(extension).unwrap_or_default(), false).ok();
        self.format.format.or(named).unwrap_or(Format::Table)
    }

    /// Whether the results are for a person to read, not a program.
    pub fn is_for_reading(&self) -> bool {
        self.format() == Format::Table
    }

    /// Whether a value can hold a list or an object.
    pub fn is_json(&self) -> bool {
        matches!(self.format(), Format::Jsonl | Format::Json)
    }

    /// Whether the results go to a table that other programs open: CSV, TSV, Excel or Parquet.
    pub fn is_spreadsheet(&self) -> bool {
        !self.is_for_reading() && !self.is_json()
    }

    /// Fails before any work if the results should not, or could not, be written.
    pub fn check(&self, terminal: &Terminal) -> anyhow::Result<()> {
        let extensions: &[_] = match self.format.format {
            None => &["csv", "tsv", "jsonl", "json", "xlsx", "parquet", "tab", "ndjson", "pq"],
            Some(Format::Xlsx) => &["xlsx"],
            Some(Format::Parquet) => &["parquet", "pq"],
            Some(_) => &["csv", "tsv", "jsonl", "json", "tab", "psv", "ndjson"],
        };
        match &self.output {
            Some(path) if path != "-" => terminal.writes(path, extensions),
            _ if matches!(self.format(), Format::Xlsx | Format::Parquet) => {
                Err(usage("this format needs a file; add -o FILE"))
            }
            _ => Ok(terminal.guard.writes_stdout()?),
        }
    }

    /// Writes a whole table.
    pub fn write(&self, columns: Vec<Column>, rows: Vec<Vec<Value>>, terminal: &Terminal) -> anyhow::Result<()> {
        terminal.clear();
        let (layout, mut sink) = self.open(columns, None)?;
        sink.write(layout.encode(rows))?;
        sink.finish(terminal)
    }

    /// Writes a single result: as one row, or in a table for the terminal, as a line for each field.
    pub fn write_fields(&self, fields: Vec<(&str, Value)>, terminal: &Terminal) -> anyhow::Result<()> {
        if self.is_for_reading() {
            let rows = fields.into_iter().map(|(name, value)| vec![name.into(), value]).collect();
            return self.write(columns(&["", ""]), rows, terminal);
        }
        let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        self.write(columns(&names), vec![values], terminal)
    }
}
