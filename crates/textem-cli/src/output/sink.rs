//! The way of rows into a file or standard output: laid out on any thread, then written in order.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Context;
use textem_corpus::{Cell, OutputFile};
use textem_read::Dialect;

use super::{Column, Format, OutputArgs, Value, aligned, delimited, json, parquet, workbook};
use crate::Terminal;

impl OutputArgs {
    pub(super) fn open(&self, columns: Vec<Column>, dialect: Option<Dialect>) -> anyhow::Result<(Layout, Sink)> {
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
pub(super) struct Layout {
    format: Format,
    csv: delimited::Style,
    keys: Vec<String>,
}

/// Rows on their way out: as bytes, or as cells for formats that cannot be written row by row.
#[derive(Default)]
pub(super) struct Block {
    pub bytes: Vec<u8>,
    pub rows: Vec<Vec<Cell>>,
}

impl Layout {
    pub fn encode(&self, rows: impl IntoIterator<Item = Vec<Value>>) -> Block {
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

pub(super) fn cells(row: Vec<Value>) -> Vec<Cell> {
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

pub(super) trait Writer: Send {
    fn write(&mut self, block: Block) -> anyhow::Result<()>;
    fn finish(self: Box<Self>, terminal: &Terminal) -> anyhow::Result<Out>;
}

pub(super) struct Sink {
    writer: Box<dyn Writer>,
    pub path: Option<PathBuf>,
}

impl Sink {
    pub fn write(&mut self, block: Block) -> anyhow::Result<()> {
        self.writer.write(block).with_context(|| place(&self.path))
    }

    pub fn finish(self, terminal: &Terminal) -> anyhow::Result<()> {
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
pub(super) enum Out {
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
