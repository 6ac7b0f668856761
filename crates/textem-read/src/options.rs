//! What a user can say about the inputs. None of it is needed for a file with columns named `text` and `label`.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::{FileCount, Format, Guard, Split};
use textem_corpus::SettingError;
use textem_corpus::internal::More;
use textem_corpus::{Bytes, Cell, Error, Job, Result, Vectors, message};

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
    /// In place of that, several columns: one for each label with a tick in it, or any that hold labels' names.
    pub tag_columns: Vec<String>,
    /// Documents are known to have several labels, so columns of ticks are labels even where those are optional.
    pub multi_label: bool,
    /// The column that holds the id.
    pub id_column: Option<String>,
    /// The column that holds each document's vector, as a list of numbers.
    pub embedding_column: Option<String>,
    /// Further nested fields to make columns of, by their dotted paths. Those named above need no mention.
    pub nested_columns: Vec<String>,
    /// Whether a spreadsheet has a header row.
    pub header: Option<bool>,
    /// A CSV file's separator.
    pub separator: Option<u8>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The words of a count format, one a line.
    pub vocabulary: Option<PathBuf>,
    /// SVMlight ids start at 0, not 1, though no comment in the file says so.
    pub zero_based: bool,
    /// What to do with labels.
    pub labels: LabelUse,
    /// Take the first of a document's several labels, instead of a list of them.
    pub first_label: bool,
    /// Labels that mean "no label". If there are none, `?`, `NA`, `NaN`, `NULL`, `TBD`, `unlabeled` and the like do.
    pub unlabeled_as: Vec<String>,
    /// Split each text into several documents.
    pub split: Option<Split>,
    /// A table with more columns, or labels, for the documents' ids.
    pub metadata: Option<PathBuf>,
    /// Fill in [`Record::fields`](textem_corpus::Record::fields).
    pub keep_columns: bool,
    /// Give those columns' cells as [`Cell::Typed`] where that says more, to write them to a workbook or to Parquet.
    pub keep_types: bool,
    /// Copy a pipe to a scratch file where [`Reader::columns_ahead`](crate::Reader::columns_ahead) needs that. Its first
    /// record then waits for its end.
    pub copy_pipes: bool,
    /// Each record is to be answered: a blank line of plain text is one too, and on a pipe, each is handed over as soon
    /// as it arrives.
    pub live: bool,
    /// As [`Job::max_memory`]. An input that cannot be streamed may take half of it.
    pub max_memory: Option<Bytes>,
    /// Is told of every file that is read.
    pub guard: Guard,
    /// Is told how many of a folder's files have been read.
    pub file_count: FileCount,
    #[doc(hidden)]
    pub more: More,
}

impl ReadOptions {
    /// These options, with the column that holds given `vectors`.
    pub fn with_vectors(self, vectors: Option<&Vectors>) -> Self {
        Self { embedding_column: vectors.and_then(Vectors::column).map(Into::into), ..self }
    }

    pub(super) fn named_encoding(&self) -> Result<Option<&'static Encoding>> {
        let find = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .or(Encoding::for_label(label.replace(['-', '_'], "").as_bytes()))
                .ok_or_else(|| {
                    let choices = "windows-1252, utf-16le, shift_jis, gbk and the other WHATWG names".into();
                    SettingError::Unknown { setting: "encoding", given: label.into(), choices }.into()
                })
        };
        self.encoding.as_deref().map(find).transpose()
    }

    /// The bytes that reading may hold.
    pub(super) fn memory(&self) -> usize {
        Job::default().max_memory(self.max_memory).memory().0 / 2
    }

    pub(super) fn allowance<'a>(&self, path: &'a Path, advice: &'static str) -> Allowance<'a> {
        Allowance { left: self.memory(), path, advice }
    }
}

/// The memory that is left for a file that has to be held whole.
pub(super) struct Allowance<'a> {
    left: usize,
    path: &'a Path,
    advice: &'static str,
}

impl Allowance<'_> {
    pub fn take(&mut self, bytes: usize) -> Result<()> {
        self.left = self.left.checked_sub(bytes).ok_or_else(|| {
            Error::input(
                self.path,
                None,
                message!("too large to hold in memory; {}, or raise <max_memory>", self.advice),
            )
        })?;
        Ok(())
    }

    /// A cell takes its text, and about twice its own size to keep it.
    pub fn take_cell(&mut self, cell: &Cell) -> Result<()> {
        let text = if let Cell::Text(text) | Cell::Json(text) = cell.plain() { text.len() } else { 0 };
        let typed = if let Cell::Typed(_) = cell { size_of::<textem_corpus::Typed>() + text } else { 0 };
        self.take(2 * size_of::<Cell>() + text + typed)
    }
}
