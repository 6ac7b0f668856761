//! Where a record stands in its file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// The way back from a record to the user's file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The file, as it was named.
    pub file: Arc<Path>,
    /// Where in it the record starts.
    pub position: Position,
    /// Whether the record's id stands there too, and is not the reader's count.
    pub has_id: bool,
}

impl Place {
    /// The place of a record that has no id there.
    pub fn new(file: &Arc<Path>, position: Position) -> Self {
        Self { file: Arc::clone(file), position, has_id: false }
    }
}

/// Counted from 1, as the program that opens such a file does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// Of a table. In a spreadsheet, the header and blank rows count.
    Row(u64),
    /// Of a text file.
    Line(u64),
    /// Among the objects of a JSON file.
    Record(u64),
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(number) => write!(formatter, "row {number}"),
            Self::Line(number) => write!(formatter, "line {number}"),
            Self::Record(number) => write!(formatter, "record {number}"),
        }
    }
}
