//! Apache Parquet, row by row.

use std::io::{self, Seek};
use std::path::{Path, PathBuf};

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
    rows: RowIter<'static>,
    line: u64,
}

impl Parquet {
    pub fn open(mut source: Source) -> Result<Self> {
        let path = source.name;
        // The index is at the end of the file, so a stream has to be set down first.
        let file = source.file.map_or_else(
            || {
                let mut file = tempfile::tempfile().map_err(Error::Scratch)?;
                io::copy(&mut source.bytes, &mut file).and_then(|_| file.rewind()).map_err(Error::io(&path))?;
                Ok(file)
            },
            Ok::<_, Error>,
        )?;
        let reader = guarded(&path, || SerializedFileReader::new(file))?;
        let fields = reader.metadata().file_metadata().schema().get_fields();
        let columns = fields.iter().map(|field| field.name().to_owned()).collect();
        Ok(Self { path, columns, rows: RowIter::from_file_into(Box::new(reader)), line: 0 })
    }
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
        let cells = |row: parquet::record::Row| row.into_columns().into_iter().map(|(_, field)| cell(field)).collect();
        let row = guarded(&self.path, || self.rows.next().transpose().map(|row| row.map(cells)))?;
        Ok(row.map(|cells| Row { line: self.line, cells, ..Row::default() }))
    }
}

fn cell(field: Field) -> Cell {
    match field {
        Field::Str(text) => text.into(),
        // Older writers do not mark their strings.
        Field::Bytes(ref bytes) if let Ok(text) = bytes.as_utf8() => text.into(),
        other => serde_json::from_value(other.to_json_value()).unwrap_or_default(),
    }
}
