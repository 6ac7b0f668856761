//! Apache Parquet, row by row.

mod leaf;
mod pages;
mod values;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use parquet::file::reader::{FileReader, SerializedFileReader};

use super::{Row, Rows};
use crate::ReadOptions;
use crate::source::Source;
use leaf::Leaf;
use textem_corpus::internal::guarded;
use textem_corpus::{Cell, Entry, Error, Result, Stored, StoredColumn, Typed};
use values::{Decoder, leaf_count};

pub(super) struct Parquet {
    path: Arc<Path>,
    file: SerializedFileReader<File>,
    columns: Vec<String>,
    /// The file's own columns, each with room for one row of its leaves.
    own: Vec<(Arc<StoredColumn>, Vec<Vec<Entry>>)>,
    /// The cells of the columns that its folders' names give.
    partition: Vec<Cell>,
    decoder: Decoder,
    keep_types: bool,
    /// The row groups that have been opened, the leaves of the last, and the rows that it has left.
    groups: usize,
    leaves: Vec<Leaf>,
    rows_left: i64,
    line: u64,
}

impl Parquet {
    pub fn open(source: Source, options: &ReadOptions) -> Result<Self> {
        let (path, file) = (source.name.clone(), source.into_file()?);
        let file = guarded(
            || SerializedFileReader::new(file).map_err(|error| unreadable(&path, error)),
            || unreadable(&path, "damaged"),
        )?;
        let metadata = file.metadata().file_metadata();
        let arrow_schema = metadata.key_value_metadata().into_iter().flatten().find(|pair| pair.key == "ARROW:schema");
        let arrow_schema = arrow_schema.and_then(|pair| pair.value.as_deref()).map(Arc::from);
        let fields = metadata.schema().get_fields();
        let own = fields.iter().cloned().enumerate().map(|(place, field)| {
            let leaves = vec![Vec::new(); leaf_count(&field)];
            (Arc::new(StoredColumn { field, place, arrow_schema: arrow_schema.clone() }), leaves)
        });
        let own = own.collect();
        let mut columns: Vec<String> = fields.iter().map(|field| field.name().to_owned()).collect();
        let (names, partition): (Vec<_>, _) = partition(&path).filter(|(name, _)| !columns.contains(name)).unzip();
        columns.extend(names);
        Ok(Self {
            path: path.into(),
            file,
            columns,
            own,
            partition,
            decoder: Decoder { encoding: options.named_encoding()?, met_binary: false },
            keep_types: options.keep_types,
            groups: 0,
            leaves: Vec::new(),
            rows_left: 0,
            line: 0,
        })
    }

    fn read_row(&mut self) -> parquet::errors::Result<Option<Row>> {
        while self.rows_left <= 0 || self.leaves.is_empty() {
            if self.groups == self.file.num_row_groups() {
                return Ok(None);
            }
            let group = self.file.get_row_group(self.groups)?;
            let columns = group.metadata().schema_descr().columns().iter().cloned().enumerate();
            let leaves = columns.map(|(place, column)| Ok(Leaf::new(group.get_column_page_reader(place)?, column)));
            self.leaves = leaves.collect::<parquet::errors::Result<_>>()?;
            (self.groups, self.rows_left) = (self.groups + 1, group.metadata().num_rows());
        }
        (self.line, self.rows_left) = (self.line + 1, self.rows_left - 1);

        let mut row = Row { line: self.line, cells: Vec::with_capacity(self.columns.len()), ..Row::default() };
        let mut leaves = self.leaves.iter_mut();
        for (column, entries) in &mut self.own {
            entries.iter_mut().zip(&mut leaves).try_for_each(|(entries, leaf)| leaf.read_row(entries))?;
            let stored = self.keep_types.then(|| Stored { column: Arc::clone(column), leaves: entries.clone() });
            row.cells.push(Typed { stored, ..self.decoder.cell(&column.field, entries) }.into_cell(self.keep_types));
            row.binary.extend(std::mem::take(&mut self.decoder.met_binary).then_some(column.place));
        }
        row.cells.extend(self.partition.iter().cloned());
        Ok(Some(row))
    }
}

/// A table that is partitioned by a column keeps it only in its folders' names, as `label=spam`, URL-encoded.
fn partition(path: &Path) -> impl Iterator<Item = (String, Cell)> {
    path.ancestors().skip(1).map_while(|folder| {
        let (name, value) = folder.file_name()?.to_str()?.split_once('=')?;
        Some((url_decoded(name), (value != "__HIVE_DEFAULT_PARTITION__").then(|| url_decoded(value)).into()))
    })
}

fn url_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let byte = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(piece.bytes().skip(if byte.is_some() { 2 } else { 0 }));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(path, None, format!("cannot be read as Parquet ({cause}); restore it or write it again"))
}

impl Rows for Parquet {
    fn columns(&self) -> Option<&[String]> {
        Some(&self.columns)
    }

    fn width(&self) -> Option<usize> {
        Some(self.columns.len())
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        let path = Arc::clone(&self.path);
        guarded(|| self.read_row().map_err(|error| unreadable(&path, error)), || unreadable(&path, "damaged"))
    }
}
