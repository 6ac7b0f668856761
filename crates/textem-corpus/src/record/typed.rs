//! What a file says about a value beyond its plain form, so that a file with types can be written with the same.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Cell;

/// A cell with its type. Only a reader with `keep_types` gives these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Typed {
    /// The cell as it is read without its type.
    pub plain: Cell,
    /// The number that it stands for, if that is the same value: as for a decimal, or `12.5` in a CSV file.
    pub number: Option<f64>,
    /// The date or time that it stands for.
    pub time: Option<Time>,
    /// The number format of a workbook's cell, such as `0%`.
    pub format: Option<Arc<str>>,
    /// The value as a Parquet file holds it.
    #[cfg(feature = "parquet")]
    pub stored: Option<super::Stored>,
}

impl Typed {
    /// The cell, with its type if that is wanted.
    pub fn into_cell(self, keep_type: bool) -> Cell {
        if keep_type { Cell::Typed(Box::new(self)) } else { self.plain }
    }
}

impl From<Cell> for Typed {
    fn from(plain: Cell) -> Self {
        Self { plain, ..Self::default() }
    }
}

/// A date, a time, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Time {
    /// Which of them.
    pub kind: TimeKind,
    /// Nanoseconds since the start of 1970, of the day, or of the duration.
    pub nanos: i128,
}

/// The kinds of [`Time`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimeKind {
    /// A day.
    Date,
    /// A date and time in no zone.
    Local,
    /// A date and time in UTC.
    Utc,
    /// A time of day.
    Clock,
    /// A length of time.
    Duration,
}

impl Time {
    /// The nanoseconds in a second.
    pub const SECOND: i128 = 1_000_000_000;
    /// The nanoseconds in a day.
    pub const DAY: i128 = 86_400 * Self::SECOND;
}
