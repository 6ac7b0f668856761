//! A document as it was read, before any tokenizing.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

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
    /// The whole row, if [`ReadOptions::keep_columns`](crate::ReadOptions::keep_columns) is set.
    pub fields: Fields,
    /// Nothing more has arrived on a live input yet, so whoever waits should be answered now.
    pub(crate) pause: bool,
}

impl Record {
    /// An unlabeled record with no id.
    pub fn new(body: impl Into<Body>) -> Self {
        Self { id: Cell::Empty, label: None, body: body.into(), fields: Fields::default(), pause: false }
    }

    /// Sets the label. An empty one leaves the record unlabeled.
    pub fn with_label(self, label: impl Into<Cell>) -> Self {
        Self { label: Some(label.into()).filter(|label| !label.is_blank()), ..self }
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
    pub(crate) fn vocabulary(&self) -> Option<&Vocabulary> {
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

    /// The cell of a column, matched without regard to letter case or spacing.
    pub fn get(&self, column: &str) -> Option<&Cell> {
        self.cells.get(crate::read::find_column(self.columns.as_deref()?, column)?)
    }
}

/// A value from a table. It keeps its type, so an id or label that came as a number goes out as one.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    /// Nothing, or JSON's `null`.
    #[default]
    Empty,
    /// A string.
    Text(String),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// Any other value, as JSON: a boolean, a list or an object.
    Json(String),
}

impl Cell {
    /// The value as it would stand in a CSV file.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) | Self::Json(text) => text.into(),
            Self::Integer(integer) => integer.to_string().into(),
            Self::Number(number) => format!("{number:?}").into(),
        }
    }

    /// Whether it holds nothing but white space.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Empty => true,
            Self::Text(text) => text.trim_start().is_empty(),
            Self::Number(number) => number.is_nan(),
            Self::Integer(_) | Self::Json(_) => false,
        }
    }

    /// The number that it holds or spells.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(*integer as f64),
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            Self::Empty | Self::Json(_) => None,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text())
    }
}

macro_rules! cell_from {
    ($($source:ty: $value:ident => $cell:expr),* $(,)?) => {$(
        impl From<$source> for Cell {
            fn from($value: $source) -> Self {
                $cell
            }
        }
    )*};
}

cell_from! {
    &str: text => Self::Text(text.to_owned()),
    String: text => Self::Text(text),
    i64: integer => Self::Integer(integer),
    usize: count => Self::Integer(count as i64),
    f64: number => Self::Number(number),
    bool: truth => Self::Json(truth.to_string()),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// In JSON a cell is its plain value. Binary formats, which carry no types, get that JSON as a string.
impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::Error;
        match self {
            _ if !serializer.is_human_readable() => {
                serializer.serialize_str(&serde_json::to_string(self).map_err(Error::custom)?)
            }
            Self::Empty => serializer.serialize_none(),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Integer(integer) => serializer.serialize_i64(*integer),
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Json(json) => {
                serde_json::from_str::<&serde_json::value::RawValue>(json).map_err(Error::custom)?.serialize(serializer)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return deserializer.deserialize_any(CellVisitor);
        }
        serde_json::from_str(<&str>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

struct CellVisitor;

impl<'de> Visitor<'de> for CellVisitor {
    type Value = Cell;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Cell, E> {
        Ok(Cell::Empty)
    }

    fn visit_str<E>(self, text: &str) -> Result<Cell, E> {
        Ok(text.into())
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Cell, E> {
        Ok(truth.into())
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Cell, E> {
        Ok(integer.into())
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Cell, E> {
        Ok(i64::try_from(integer).map_or_else(|_| Cell::Json(integer.to_string()), Cell::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Cell, E> {
        Ok(number.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Cell, A::Error> {
        Value::deserialize(de::value::SeqAccessDeserializer::new(items)).map(|list| Cell::Json(list.to_string()))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Cell, A::Error> {
        Value::deserialize(de::value::MapAccessDeserializer::new(members)).map(|object| Cell::Json(object.to_string()))
    }
}
