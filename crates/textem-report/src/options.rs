//! What a user can say about a report, or a table of shares.

use textem_corpus::SettingError;
use textem_corpus::internal::More;

use crate::Error;

/// The settings of a report. The default shows excerpts, and every column that groups the documents.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReportOptions {
    /// The page's heading.
    pub title: Option<String>,
    /// Leave out the documents' text and ids, the words that fewer than five of them have, and the values of all columns
    /// but those in [`by`](Self::by).
    pub no_text: bool,
    /// The columns to compare topics or classes by; if empty, all that suit. Records have columns if they were read with
    /// `keep_columns`.
    pub by: Vec<String>,
    /// How to read a date such as 03/04/2025. By default the column's other dates decide, and if they do not, the page
    /// shows both readings with a warning.
    pub date_order: Option<DateOrder>,
    /// What to group dates by. By default, their span decides.
    pub period: Option<Period>,
    #[doc(hidden)]
    pub more: More,
}

/// The settings of a table of shares. The default gives those of all documents together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SharesOptions {
    /// The columns to group the documents by, each in a table of its own. Records have columns if they were read with
    /// `keep_columns`.
    pub by: Vec<String>,
    /// A column for each of whose values those tables are made anew, as for months within each region.
    pub within: Option<String>,
    /// As in [`ReportOptions`].
    pub date_order: Option<DateOrder>,
    /// As in [`ReportOptions`].
    pub period: Option<Period>,
    #[doc(hidden)]
    pub more: More,
}

/// A length of time. It is parsed from its name in lowercase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Period {
    Day,
    /// From Monday.
    Week,
    Month,
    Quarter,
    Year,
    Decade,
    Century,
}

impl std::str::FromStr for Period {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|period| period.describe().0 == name).ok_or_else(|| {
            let range = "day, week, month, quarter, year, decade or century".into();
            SettingError::OutOfRange { setting: "period", range, given: format!("{name:?}") }.into()
        })
    }
}

/// Which comes first in a date such as 03/04/2025.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// It is 3 April. Parsed from `day-first`.
    DayFirst,
    /// It is March 4. Parsed from `month-first`.
    MonthFirst,
}

impl std::str::FromStr for DateOrder {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "day-first" => Ok(Self::DayFirst),
            "month-first" => Ok(Self::MonthFirst),
            _ => Err(SettingError::OutOfRange {
                setting: "date_order",
                range: "day-first or month-first".into(),
                given: format!("{name:?}"),
            }
            .into()),
        }
    }
}
