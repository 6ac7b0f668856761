//! The entries of one leaf column in one row group, a row at a time.

use std::collections::VecDeque;

use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescPtr;

use super::pages::SoundPages;
use textem_corpus::{Entry, Physical};

/// The rows that are decoded at once. A value may be a long text, so they are few.
const BATCH: usize = 64;

pub(super) struct Leaf {
    reader: ColumnReader,
    column: ColumnDescPtr,
    /// Whole rows.
    entries: VecDeque<Entry>,
}

impl Leaf {
    pub fn new(pages: Box<dyn PageReader>, column: ColumnDescPtr) -> Self {
        let reader = get_column_reader(column.clone(), Box::new(SoundPages(pages)));
        Self { reader, column, entries: VecDeque::new() }
    }

    /// Replaces `row` with the next row's entries, of which there is at least one.
    pub fn read_row(&mut self, row: &mut Vec<Entry>) -> Result<()> {
        if self.entries.is_empty() {
            self.entries = self.read_batch()?;
        }
        let short = || ParquetError::General(format!("column {} has too few rows", self.column.path()));
        row.clear();
        row.push(self.entries.pop_front().ok_or_else(short)?);
        row.extend(std::iter::from_fn(|| self.entries.pop_front_if(|entry| entry.repetition > 0)));
        Ok(())
    }

    fn read_batch(&mut self) -> Result<VecDeque<Entry>> {
        let full = self.column.max_def_level();
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => batch(reader, full, Physical::Boolean),
            ColumnReader::Int32ColumnReader(reader) => batch(reader, full, Physical::Int32),
            ColumnReader::Int64ColumnReader(reader) => batch(reader, full, Physical::Int64),
            ColumnReader::Int96ColumnReader(reader) => {
                batch(reader, full, |time| Physical::Int96(std::array::from_fn(|word| time.data()[word])))
            }
            ColumnReader::FloatColumnReader(reader) => batch(reader, full, Physical::Float),
            ColumnReader::DoubleColumnReader(reader) => batch(reader, full, Physical::Double),
            ColumnReader::ByteArrayColumnReader(reader) => {
                batch(reader, full, |bytes| Physical::Bytes(bytes.data().into()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                batch(reader, full, |bytes| Physical::Bytes(bytes.data().into()))
            }
        }
    }
}

/// Only the entries whose definition level is `full` have a value. Levels that can only be 0 are not stored.
fn batch<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    full: i16,
    physical: fn(T::T) -> Physical,
) -> Result<VecDeque<Entry>> {
    let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (_, _, count) = reader.read_records(BATCH, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
    let mut values = values.into_iter().map(physical);
    let entry = |place: usize| {
        let [definition, repetition] = [&definitions, &repetitions].map(|levels| levels.get(place).map_or(0, |&it| it));
        if definition > full {
            return Err(ParquetError::General("a level is out of range".into()));
        }
        Ok(Entry { definition, repetition, value: if definition == full { values.next() } else { None } })
    };
    (0..count).map(entry).collect()
}
