//! Apache Parquet. A column's type must be known before its first value, so the rows wait in a scratch file.

mod arrow;
mod column;
mod plain;

use std::collections::HashSet;
use std::io::{BufWriter, Read, Seek, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::DataType;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;
use tempfile::SpooledTempFile;
use textem_corpus::{Entry, Physical};

use super::sink::{Block, Out, Writer};
use crate::Terminal;
use column::{Column, Waiting};

const GROUP_BYTES: usize = 8 << 20;

pub(super) struct Parquet {
    out: Out,
    columns: Vec<Column>,
    schemas: arrow::Schemas,
    rows: BufWriter<SpooledTempFile>,
    /// The bytes that each row group takes there.
    groups: Vec<usize>,
}

impl Parquet {
    pub fn new(out: Out, headers: Vec<String>) -> Self {
        // Arrow refuses a file in which two columns share a name. A copy takes none that another column has.
        let (mut taken, mut met) = (HashSet::<String>::from_iter(headers.clone()), HashSet::new());
        let column = |header: String| {
            if met.insert(header.clone()) {
                return Column::new(header);
            }
            let mut names = (1..).map(|copy| format!("{header}.{copy}"));
            Column::new(names.find(|name| taken.insert(name.clone())).expect("the names never end"))
        };
        let columns = headers.into_iter().map(column).collect();
        let rows = BufWriter::new(tempfile::spooled_tempfile(GROUP_BYTES));
        Self { out, columns, schemas: arrow::Schemas::default(), rows, groups: Vec::new() }
    }
}

impl Writer for Parquet {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        for row in block.rows {
            let cells = self.columns.iter_mut().zip(row).map(|(column, cell)| column.meet(cell, &mut self.schemas));
            let bytes = postcard::to_vec(&cells.collect::<anyhow::Result<Vec<_>>>()?)?;
            self.rows.write_all(&bytes)?;
            match self.groups.last_mut() {
                Some(group) if *group < GROUP_BYTES => *group += bytes.len(),
                _ => self.groups.push(bytes.len()),
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &Terminal) -> anyhow::Result<Out> {
        let fields = self.columns.iter().map(|column| column.field().map(Arc::new)).collect::<Result<_, _>>()?;
        let schema = Arc::new(Type::group_type_builder("schema").with_fields(fields).build()?);
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let mut file = SerializedFileWriter::new(self.out, schema, Arc::new(properties))?;
        if self.columns.iter().any(Column::is_copied)
            && let Some(fields) = self.columns.iter().map(Column::arrow_field).collect()
        {
            file.append_key_value_metadata(arrow::metadata(fields));
        }
        let schema = file.schema_descr();
        let roots: Vec<usize> = (0..schema.num_columns()).map(|leaf| schema.get_column_root_idx(leaf)).collect();

        let mut scratch = self.rows.into_inner().map_err(std::io::Error::from)?;
        scratch.rewind()?;
        for size in self.groups {
            let mut bytes = vec![0; size];
            scratch.read_exact(&mut bytes)?;
            let (mut rows, mut rest) = (Vec::<Vec<Waiting>>::new(), &bytes[..]);
            while !rest.is_empty() {
                let row;
                (row, rest) = postcard::take_from_bytes(rest)?;
                rows.push(row);
            }
            let mut group = file.next_row_group()?;
            for (leaf, &place) in roots.chunk_by(usize::eq).flat_map(|leaves| leaves.iter().enumerate()) {
                let entries = self.columns[place].entries(rows.iter_mut().map(|row| &mut row[place]), leaf);
                let mut writer = group.next_column()?.expect("the schema has this leaf");
                write_leaf(writer.untyped(), entries)?;
                writer.close()?;
            }
            group.close()?;
        }
        Ok(file.into_inner()?)
    }
}

fn write_leaf(writer: &mut ColumnWriter<'_>, entries: Vec<Entry>) -> parquet::errors::Result<usize> {
    macro_rules! by_type {
        ($($writer:ident: $physical:ident($value:ident) => $converted:expr,)*) => {
            match writer {$(
                ColumnWriter::$writer(writer) => write_batch(writer, entries, |value| match value {
                    Physical::$physical($value) => Some($converted),
                    _ => None,
                }),
            )*}
        };
    }
    by_type! {
        BoolColumnWriter: Boolean(truth) => truth,
        Int32ColumnWriter: Int32(integer) => integer,
        Int64ColumnWriter: Int64(integer) => integer,
        Int96ColumnWriter: Int96(words) => words.to_vec().into(),
        FloatColumnWriter: Float(number) => number,
        DoubleColumnWriter: Double(number) => number,
        ByteArrayColumnWriter: Bytes(bytes) => bytes.into(),
        FixedLenByteArrayColumnWriter: Bytes(bytes) => bytes.into(),
    }
}

fn write_batch<T: DataType>(
    writer: &mut ColumnWriterImpl<'_, T>,
    entries: Vec<Entry>,
    convert: fn(Physical) -> Option<T::T>,
) -> parquet::errors::Result<usize> {
    let (definitions, repetitions): (Vec<_>, Vec<_>) =
        entries.iter().map(|entry| (entry.definition, entry.repetition)).unzip();
    let values: Vec<T::T> = entries.into_iter().filter_map(|entry| convert(entry.value?)).collect();
    writer.write_batch(&values, Some(&definitions), Some(&repetitions))
}
