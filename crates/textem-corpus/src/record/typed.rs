//! What a file says about a value beyond its plain form, so that a file with types can be written with the same.

use std::fmt;
use std::sync::Arc;

use chrono::{DateTime, Datelike};
use serde::{Deserialize, Serialize};

use super::Cell;

/// A cell with its type. Only [`ReadOptions::keep_types`](crate::ReadOptions::keep_types) gives these.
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
    pub(crate) fn into_cell(self, keep_type: bool) -> Cell {
        if keep_type { Cell::Typed(Box::new(self)) } else { self.plain }
    }
}

impl From<Cell> for Typed {
    fn from(plain: Cell) -> Self {
        Self { plain, ..Self::default() }
    }
}

impl From<Time> for Typed {
    fn from(time: Time) -> Self {
        Self { plain: time.to_string().into(), time: Some(time), ..Self::default() }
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

/// As `2024-03-01 10:20:30.75`, with only as many decimals as it has.
impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut nanos = self.nanos;
        if matches!(self.kind, TimeKind::Date | TimeKind::Local | TimeKind::Utc) {
            let seconds = i64::try_from(nanos.div_euclid(Self::SECOND)).ok();
            // Databases write "forever" as a day that no calendar reaches.
            let Some(date) = seconds.and_then(|seconds| DateTime::from_timestamp(seconds, 0)) else {
                return formatter.write_str(if nanos < 0 { "-infinity" } else { "infinity" });
            };
            write!(formatter, "{:04}-{:02}-{:02}", date.year(), date.month(), date.day())?;
            if self.kind == TimeKind::Date {
                return Ok(());
            }
            formatter.write_str(" ")?;
            nanos = nanos.rem_euclid(Self::DAY);
        }
        let (sign, seconds) = (if nanos < 0 { "-" } else { "" }, nanos.abs() / Self::SECOND);
        write!(formatter, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        let decimals = format!(".{:09}", nanos.abs() % Self::SECOND);
        formatter.write_str(decimals.trim_end_matches('0').trim_end_matches('.'))?;
        formatter.write_str(if self.kind == TimeKind::Utc { "+00:00" } else { "" })
    }
}
