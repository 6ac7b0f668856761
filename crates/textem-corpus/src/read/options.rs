//! What a user can say about the inputs. None of it is needed for a file with columns named `text` and `label`.

use std::path::PathBuf;

use crate::{Format, Split};

/// What a job does with labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LabelUse {
    /// They are not read, so nothing about them can be an error.
    Ignored,
    /// They are read if the input has them.
    #[default]
    Optional,
    /// A table without a label column is an error.
    Required,
}

/// How to read the inputs. Columns are given by name, in any letter case, or by number from 1.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, if it is not to be told from the name and the content.
    pub format: Option<Format>,
    /// The encoding of files without a byte order mark, by its WHATWG label. The default is UTF-8.
    pub encoding: Option<String>,
    /// The columns that hold the text, which are joined.
    pub text_columns: Vec<String>,
    /// The column that holds the label.
    pub label_column: Option<String>,
    /// The column that holds the id.
    pub id_column: Option<String>,
    /// Whether a spreadsheet has a header row.
    pub header: Option<bool>,
    /// A CSV file's separator.
    pub separator: Option<u8>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The words of a count format, one a line.
    pub vocabulary: Option<PathBuf>,
    /// SVMlight ids start at 0, not 1.
    pub zero_based: bool,
    /// What to do with labels.
    pub labels: LabelUse,
    /// Take the first of a document's several labels, instead of failing.
    pub first_label: bool,
    /// Labels that mean "no label".
    pub unlabeled_as: Vec<String>,
    /// Split each text into several documents.
    pub split: Option<Split>,
    /// A table with more columns, or labels, for the documents' ids.
    pub metadata: Option<PathBuf>,
    /// Fill in [`Record::fields`](crate::Record::fields).
    pub keep_columns: bool,
    /// On a pipe, hand over each record as soon as it arrives.
    pub live: bool,
}
