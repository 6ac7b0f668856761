//! Apache Parquet, row by row.

use std::path::{Path, PathBuf};

use parquet::basic::{LogicalType, TimeUnit};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;

use super::{Row, Rows};
use crate::read::source::Source;
use crate::{Cell, Error, Result};

pub(super) struct Parquet {
    path: PathBuf,
    columns: Vec<String>,
    /// What each of the file's own columns holds.
    types: Vec<Option<LogicalType>>,
    /// The cells of the columns that its folders' names give.
    partition: Vec<Cell>,
    rows: RowIter<'static>,
    line: u64,
}

impl Parquet {
    pub fn open(source: Source) -> Result<Self> {
        let (path, file) = (source.name.clone(), source.into_file()?);
        let reader = guarded(&path, || SerializedFileReader::new(file))?;
        let fields = reader.metadata().file_metadata().schema().get_fields();
        let mut columns: Vec<String> = fields.iter().map(|field| field.name().to_owned()).collect();
        let types = fields.iter().map(|field| field.get_basic_info().logical_type_ref().cloned()).collect();
        let (names, partition): (Vec<_>, _) = partition(&path).filter(|(name, _)| !columns.contains(name)).unzip();
        columns.extend(names);
        Ok(Self { path, columns, types, partition, rows: RowIter::from_file_into(Box::new(reader)), line: 0 })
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

/// The parquet crate panics on some damage, and on types that its row reader lacks.
fn guarded<T>(path: &Path, read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T> {
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
    let cause = |error: ParquetError| error.to_string();
    result
        .map_or_else(|_| Err("damaged, or a column of an unusual type".into()), |result| result.map_err(cause))
        .map_err(|cause| {
            Error::input(
                path,
                None,
                format!("cannot be read as Parquet ({cause}); write it again with only the columns you need"),
            )
        })
}

impl Rows for Parquet {
    fn columns(&self) -> Option<&[String]> {
        Some(&self.columns)
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        self.line += 1;
        let cells = |row: parquet::record::Row| {
            let own =
                row.into_columns().into_iter().zip(&self.types).map(|((_, field), kind)| cell(field, kind.as_ref()));
            own.chain(self.partition.iter().cloned()).collect()
        };
        let row = guarded(&self.path, || self.rows.next().transpose().map(|row| row.map(cells)))?;
        Ok(row.map(|cells| Row { line: self.line, cells, ..Row::default() }))
    }
}

/// The crate's row reader knows only Parquet's older types, so it leaves nanoseconds and UUIDs raw, and takes every
/// timestamp for UTC.
fn cell(field: Field, kind: Option<&LogicalType>) -> Cell {
    match (field, kind) {
        (Field::Str(text), _) => text.into(),
        (Field::Null, _) => Cell::Empty,
        (field, Some(LogicalType::Timestamp(time))) => {
            clock(field, &time.unit, Field::TimestampMicros, time.is_adjusted_to_u_t_c)
        }
        (field, Some(LogicalType::Time(time))) => clock(field, &time.unit, Field::TimeMicros, false),
        (Field::Bytes(bytes), Some(LogicalType::Uuid)) if let Ok(bytes) = bytes.data().try_into() => {
            let digits = format!("{:032x}", u128::from_be_bytes(bytes));
            [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-").into()
        }
        // Older writers do not mark their strings.
        (Field::Bytes(ref bytes), _) if let Ok(text) = bytes.as_utf8() => text.into(),
        // Widened as it is, 0.1 would be 0.10000000149011612.
        (Field::Float(number), _) if number.is_finite() => number.to_string().parse::<f64>().ok().into(),
        (other, _) => serde_json::from_value(other.to_json_value()).unwrap_or_default(),
    }
}

/// A time, with only as many decimals as it has.
fn clock(field: Field, unit: &TimeUnit, from_micros: fn(i64) -> Field, is_utc: bool) -> Cell {
    let (field, nanos) = match (field, unit) {
        (Field::Long(nanos), TimeUnit::NANOS) => (from_micros(nanos.div_euclid(1000)), nanos.rem_euclid(1000)),
        (field, _) => (field, 0),
    };
    let text = format!("{}{nanos:03}", field.to_string().trim_end_matches(" +00:00"));
    format!("{}{}", text.trim_end_matches('0').trim_end_matches('.'), if is_utc { "+00:00" } else { "" }).into()
}
