//! A value as Parquet holds it, from which any of its types can be written again bit for bit.

use std::sync::Arc;

use parquet::schema::types::TypePtr;
use serde::{Deserialize, Serialize};

/// One cell of a Parquet file.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    /// Its column.
    pub column: Arc<StoredColumn>,
    /// What each leaf of the column's type holds for this row.
    pub leaves: Vec<Vec<Entry>>,
}

/// A column of a Parquet file.
#[derive(Debug, PartialEq)]
pub struct StoredColumn {
    /// Its name and type.
    pub field: TypePtr,
    /// Its place among the file's columns, from 0.
    pub place: usize,
    /// The file's `ARROW:schema`, which has what Parquet's types cannot say, such as time zones.
    pub arrow_schema: Option<Arc<str>>,
}

/// A value or a null, with Parquet's levels, which say where in its lists and groups it stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// How many of the optional and repeated fields on its path are there.
    pub definition: i16,
    /// Which of the lists on its path it continues; 0 starts a row.
    pub repetition: i16,
    /// `None` for a null or an empty list.
    pub value: Option<Physical>,
}

/// A value of one of Parquet's physical types.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Physical {
    Boolean(bool),
    Int32(i32),
    Int64(i64),
    Int96([u32; 3]),
    Float(f32),
    Double(f64),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
}
