//! Tables of results, in the format that the user picked. Users' text stays text in every one.

mod aligned;
mod answers;
mod delimited;
mod json;
mod parquet;
mod workbook;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use textem_corpus::{Cell, Dialect, OutputFile};

pub use aligned::lined_up;
pub use answers::Answers;

use crate::args::check_output;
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
    Tsv,
    Jsonl,
    Json,
    Xlsx,
    Parquet,
}

/// One value of a row. In a spreadsheet a list of words is one cell, and a list of numbers has a column for each.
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
        let extension = self.output.as_deref().and_then(Path::extension).and_then(|extension| extension.to_str());
        let named =
            extension.and_then(|extension| clap::ValueEnum::from_str(&extension.replace("ndjson", "jsonl"), true).ok());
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

    /// Fails before any work if the results could not be written, or would overwrite one of `inputs`.
    pub fn check(&self, inputs: &[&Path]) -> anyhow::Result<()> {
        match &self.output {
            Some(path) if path != "-" => check_output(path, inputs),
            _ if matches!(self.format(), Format::Xlsx | Format::Parquet) => {
                Err(usage("this format needs a file; add -o FILE"))
            }
            _ => Ok(()),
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

    fn open(&self, columns: Vec<Column>, dialect: Option<Dialect>) -> anyhow::Result<(Layout, Sink)> {
        self.check(&[])?;
        let (format, path) = (self.format(), self.output.clone().filter(|path| path != "-"));
        let out = path.as_deref().map(OutputFile::create).transpose()?.map_or(Out::Stdout, Out::File);
        let headers: Vec<String> = columns.iter().flat_map(|column| column.headers.clone()).collect();
        let separator = if format == Format::Tsv { b'\t' } else { dialect.map_or(b',', |dialect| dialect.separator) };
        let csv = delimited::Style { separator, on_terminal: path.is_none() && io::stdout().is_terminal() };
        let writer: Box<dyn Writer> = match format {
            Format::Table => Box::new(aligned::Aligned::new(out, headers)),
            Format::Csv | Format::Tsv => {
                Box::new(Plain { out, header: csv.header(&headers, dialect.is_some_and(|dialect| dialect.bom)) })
            }
            Format::Jsonl => Box::new(Plain { out, header: Vec::new() }),
            Format::Json => Box::new(json::Array::new(out)),
            Format::Xlsx => Box::new(workbook::Workbook::new(out, &headers)?),
            Format::Parquet => Box::new(parquet::Parquet::new(out, headers)),
        };
        Ok((Layout { format, csv, keys: json::keys(&columns) }, Sink { writer, path }))
    }
}

/// Turns rows into a [`Block`], on any thread.
struct Layout {
    format: Format,
    csv: delimited::Style,
    keys: Vec<String>,
}

/// Rows on their way out: as bytes, or as cells for formats that cannot be written row by row.
#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
    rows: Vec<Vec<Cell>>,
}

impl Layout {
    fn encode(&self, rows: impl IntoIterator<Item = Vec<Value>>) -> Block {
        let mut block = Block::default();
        for row in rows {
            match self.format {
                Format::Csv | Format::Tsv => self.csv.write_row(&row, &mut block.bytes),
                Format::Jsonl | Format::Json => json::write_row(&self.keys, &row, &mut block.bytes),
                Format::Table | Format::Xlsx | Format::Parquet => block.rows.push(cells(row)),
            }
        }
        block
    }
}

fn cells(row: Vec<Value>) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(row.len());
    for value in row {
        match value {
            Value::Cell(cell) => cells.push(cell),
            Value::Words(words) => cells.push(words.join(" ").into()),
            Value::Numbers(numbers) => cells.extend(numbers.into_iter().map(|number| Cell::Number(number.into()))),
        }
    }
    cells
}

trait Writer: Send {
    fn write(&mut self, block: Block) -> anyhow::Result<()>;
    fn finish(self: Box<Self>, terminal: &Terminal) -> anyhow::Result<Out>;
}

struct Sink {
    writer: Box<dyn Writer>,
    path: Option<PathBuf>,
}

impl Sink {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        self.writer.write(block).with_context(|| place(&self.path))
    }

    fn finish(self, terminal: &Terminal) -> anyhow::Result<()> {
        if let (Out::File(file), Some(path)) =
            (self.writer.finish(terminal).with_context(|| place(&self.path))?, &self.path)
        {
            file.commit()?;
            terminal.saved(path);
        }
        Ok(())
    }
}

fn place(path: &Option<PathBuf>) -> String {
    path.as_ref().map_or("standard output".into(), |path| path.display().to_string())
}

/// Standard output is line buffered, so each block that ends a line goes out at once.
enum Out {
    Stdout,
    File(OutputFile),
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes blocks of bytes as they are, after a header.
struct Plain {
    out: Out,
    header: Vec<u8>,
}

impl Writer for Plain {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        self.out.write_all(&std::mem::take(&mut self.header))?;
        Ok(self.out.write_all(&block.bytes)?)
    }

    fn finish(mut self: Box<Self>, _: &Terminal) -> anyhow::Result<Out> {
        self.write(Block::default()).map(|()| self.out)
    }
}
