//! A document as it was read, before any tokenizing.

mod cell;
mod names;
mod place;
#[cfg(feature = "parquet")]
mod stored;
mod typed;

use std::borrow::Cow;
use std::sync::Arc;

pub use cell::Cell;
pub use names::{find_column, plain_name, same_name};
pub use place::{Place, Position};
#[cfg(feature = "parquet")]
pub use stored::{Entry, Physical, Stored, StoredColumn};
pub use typed::{Time, TimeKind, Typed};

use crate::{Lexicon, Vocabulary};

/// One document with its id, its label and the other columns of its row.
#[derive(Clone, Debug)]
pub struct Record {
    /// From the id column or the file's name; failing those, the reader's count of documents, from 1.
    pub id: Cell,
    /// `None` for an unlabeled document.
    pub label: Option<Cell>,
    /// What it says.
    pub body: Body,
    /// Its vector, for settings that have [`Vectors`](crate::Vectors).
    pub vector: Option<Arc<[f32]>>,
    /// The whole row, if it was read with `keep_columns`.
    pub fields: Fields,
    /// Its file and row, if it was read with `keep_columns` from a table or from lines.
    pub place: Option<Place>,
    /// It is a further part of the same text as the record before it, which was split.
    pub continues: bool,
    /// Nothing more has arrived on a live input yet, so whoever waits should be answered now.
    #[doc(hidden)]
    pub pause: bool,
    /// A corpus file has it as one of a template's surplus copies.
    #[doc(hidden)]
    pub muted: bool,
}

impl Record {
    /// An unlabeled record with no id.
    pub fn new(body: impl Into<Body>) -> Self {
        Self {
            id: Cell::Empty,
            label: None,
            body: body.into(),
            vector: None,
            fields: Fields::default(),
            place: None,
            continues: false,
            pause: false,
            muted: false,
        }
    }

    /// Sets the label. An empty one leaves the record unlabeled.
    pub fn with_label(self, label: impl Into<Cell>) -> Self {
        Self { label: Some(label.into()).filter(|label| !label.is_blank()), ..self }
    }

    /// Sets the vector.
    pub fn with_vector(self, vector: impl Into<Arc<[f32]>>) -> Self {
        Self { vector: Some(vector.into()), ..self }
    }

    /// A rough measure of its memory, in bytes.
    pub fn size(&self) -> usize {
        self.body.size() + self.vector.as_deref().map_or(0, size_of_val)
    }

    /// Sets the id.
    pub fn with_id(self, id: impl Into<Cell>) -> Self {
        Self { id: id.into(), ..self }
    }
}

/// Text, or words that were counted already.
#[derive(Clone, Debug)]
pub enum Body {
    /// Raw text.
    Text(String),
    /// Words with their counts.
    Words(Vec<(String, f32)>),
    /// Word ids with their counts, and what the ids stand for.
    Counts(Vec<(u32, f32)>, Arc<WordIds>),
}

impl Body {
    /// The text, or for counts, a list of the words.
    pub fn text(&self) -> Cow<'_, str> {
        let words: Vec<Cow<'_, str>> = match self {
            Self::Text(text) => return Cow::Borrowed(text),
            Self::Words(words) => words.iter().map(|(word, _)| word.into()).collect(),
            Self::Counts(entries, ids) => entries.iter().map(|&(id, _)| ids.word(id)).collect(),
        };
        Cow::Owned(words.join(" "))
    }

    /// A hash that is the same for the same text in any file. A spreadsheet may have added a quote mark or spaces.
    pub fn mark(&self) -> u64 {
        let text = self.text();
        let bytes = text.trim().trim_start_matches('\'').as_bytes();
        let (first, second) = bytes.split_at(bytes.len() / 2);
        textem_math::mix(u64::from(crc32fast::hash(first)) << 32 | u64::from(crc32fast::hash(second)))
    }

    /// The sum of its counts, or 0 for a text.
    pub(crate) fn counted(&self) -> f32 {
        match self {
            Self::Text(_) => 0.0,
            Self::Words(words) => words.iter().map(|word| word.1).sum(),
            Self::Counts(entries, _) => entries.iter().map(|entry| entry.1).sum(),
        }
    }

    /// A rough measure of the work in it, in bytes of text.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Words(words) => 16 * words.len(),
            Self::Counts(entries, _) => 16 * entries.len(),
        }
    }
}

impl<T: Into<String>> From<T> for Body {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

/// What the word ids of a count format stand for.
#[derive(Debug)]
pub enum WordIds {
    /// Nothing is known of them, but that there are at least so many.
    Unnamed(usize),
    /// The words of a vocabulary file.
    Named(Vocabulary),
    /// The words of a corpus that textem tokenized.
    Tokenized(Box<Lexicon>),
}

impl WordIds {
    /// The words, if they have names.
    pub fn vocabulary(&self) -> Option<&Vocabulary> {
        match self {
            Self::Unnamed(_) => None,
            Self::Named(vocabulary) => Some(vocabulary),
            Self::Tokenized(lexicon) => Some(lexicon.vocabulary()),
        }
    }

    /// The word with this id, or the id itself if it has no name.
    pub fn word(&self, id: u32) -> Cow<'_, str> {
        match self.vocabulary() {
            Some(vocabulary) if (id as usize) < vocabulary.len() => vocabulary.word(id).into(),
            _ => id.to_string().into(),
        }
    }
}

/// The cells of a row, with their columns' names.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    /// The names, shared by all rows of a table.
    pub columns: Option<Arc<[String]>>,
    /// One cell a column.
    pub cells: Vec<Cell>,
}

impl Fields {
    /// Each name with its cell.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Cell)> {
        self.columns.as_deref().unwrap_or_default().iter().map(String::as_str).zip(&self.cells)
    }

    /// Where each of `names` stands among `columns`. No two get the same place: the second of a name gets the second
    /// column of that name. Letter case and spacing count only if they tell columns apart.
    pub fn places(names: &[String], columns: &[String]) -> Vec<Option<usize>> {
        let (mut places, mut is_taken) = (vec![None; names.len()], vec![false; columns.len()]);
        for key in [str::to_owned, plain_name] {
            let mut free = foldhash::HashMap::<_, Vec<usize>>::default();
            for column in (0..columns.len()).rev().filter(|&column| !is_taken[column]) {
                free.entry(key(&columns[column])).or_default().push(column);
            }
            for (name, place) in names.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
                *place = free.get_mut(&key(name)).and_then(Vec::pop).inspect(|&column| is_taken[column] = true);
            }
        }
        places
    }

    /// The cell of a column, matched without regard to letter case or spacing.
    pub fn get(&self, column: &str) -> Option<&Cell> {
        self.cells.get(find_column(self.columns.as_deref()?, column)?)
    }
}
