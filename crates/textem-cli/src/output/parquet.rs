//! Apache Parquet. A column's type must be known before its first value, so the rows wait in a scratch file.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use tempfile::SpooledTempFile;
use textem_corpus::Cell;

use super::sink::{Block, Out, Writer};
use crate::Terminal;

const GROUP_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Empty,
    Boolean,
    Integer,
    Number,
    Text,
}

impl Kind {
    /// The kind of a column that also holds `cell`.
    fn with(self, cell: &Cell) -> Self {
        let own = match cell {
            Cell::Empty => return self,
            Cell::Integer(_) => Self::Integer,
            Cell::Number(_) => Self::Number,
            Cell::Json(json) if json.parse::<bool>().is_ok() => Self::Boolean,
            Cell::Text(_) | Cell::Json(_) => Self::Text,
        };
        match (self, own) {
            _ if self == Self::Empty || self == own => own,
            (Self::Integer | Self::Number, Self::Integer | Self::Number) => Self::Number,
            _ => Self::Text,
        }
    }
}

pub(super) struct Parquet {
    out: Out,
    columns: Vec<(String, Kind)>,
    rows: BufWriter<SpooledTempFile>,
}

impl Parquet {
    pub fn new(out: Out, headers: Vec<String>) -> Self {
        // Arrow refuses a file in which two columns share a name.
        let mut taken = HashSet::new();
        let column = |header: String| {
            let mut names = [header.clone()].into_iter().chain((1..).map(|copy| format!("{header}.{copy}")));
            (names.find(|name| taken.insert(name.clone())).expect("the names never end"), Kind::Empty)
        };
        let columns = headers.into_iter().map(column).collect();
        Self { out, columns, rows: BufWriter::new(tempfile::spooled_tempfile(GROUP_BYTES)) }
    }
}

impl Writer for Parquet {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        for row in block.rows {
            for ((_, kind), cell) in self.columns.iter_mut().zip(&row) {
                *kind = kind.with(cell);
            }
            serde_json::to_writer(&mut self.rows, &row)?;
            self.rows.write_all(b"\n")?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &Terminal) -> anyhow::Result<Out> {
        let field = |(name, kind): &(String, Kind)| {
            let builder = match kind {
                Kind::Boolean => Type::primitive_type_builder(name, Physical::BOOLEAN),
                Kind::Integer => Type::primitive_type_builder(name, Physical::INT64),
                Kind::Number => Type::primitive_type_builder(name, Physical::DOUBLE),
                _ => Type::primitive_type_builder(name, Physical::BYTE_ARRAY)
                    .with_logical_type(Some(LogicalType::String)),
            };
            builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        };
        let schema =
            Type::group_type_builder("schema").with_fields(self.columns.iter().map(field).collect::<Result<_, _>>()?);
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let mut file = SerializedFileWriter::new(self.out, Arc::new(schema.build()?), Arc::new(properties))?;

        let mut scratch = self.rows.into_inner().map_err(std::io::Error::from)?;
        scratch.rewind()?;
        let mut lines = BufReader::new(scratch).lines().peekable();
        while lines.peek().is_some() {
            let (mut rows, mut bytes) = (Vec::<Vec<Cell>>::new(), 0);
            while let Some(line) = lines.next_if(|_| bytes < GROUP_BYTES).transpose()? {
                bytes += line.len();
                rows.push(serde_json::from_str(&line)?);
            }
            let mut group = file.next_row_group()?;
            for (place, (_, kind)) in self.columns.iter().enumerate() {
                let (column, cells) =
                    (group.next_column()?.expect("the schema has this column"), rows.iter().map(|row| &row[place]));
                match kind {
                    Kind::Boolean => write::<BoolType>(column, cells.map(|cell| cell.text().parse().ok())),
                    Kind::Integer => write::<Int64Type>(column, cells.map(|cell| cell.text().parse().ok())),
                    Kind::Number => write::<DoubleType>(column, cells.map(Cell::number)),
                    _ => write::<ByteArrayType>(
                        column,
                        cells.map(|cell| (*cell != Cell::Empty).then(|| (*cell.text()).into())),
                    ),
                }?;
            }
            group.close()?;
        }
        Ok(file.into_inner()?)
    }
}

fn write<T: DataType>(
    mut column: SerializedColumnWriter<'_>,
    values: impl Iterator<Item = Option<T::T>>,
) -> anyhow::Result<()> {
    let mut present = Vec::new();
    let values: Vec<T::T> = values.inspect(|value| present.push(i16::from(value.is_some()))).flatten().collect();
    column.typed::<T>().write_batch(&values, Some(&present), None)?;
    Ok(column.close()?)
}
