//! One value of a table.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use super::Typed;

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
    /// Any other value, as JSON: a boolean, a list, an object, or a number too large for the others.
    Json(String),
    /// Another cell, with more about its type. Ids and labels are never of this kind.
    Typed(Box<Typed>),
}

impl Cell {
    /// The cell without the details of its type.
    pub fn plain(&self) -> &Self {
        if let Self::Typed(typed) = self { &typed.plain } else { self }
    }

    #[doc(hidden)]
    pub fn into_plain(self) -> Self {
        if let Self::Typed(typed) = self { typed.plain } else { self }
    }

    /// A whole number of any length.
    #[doc(hidden)]
    pub fn whole(digits: &str) -> Self {
        digits.parse().map_or_else(|_| Self::Json(digits.to_owned()), Self::Integer)
    }

    /// Takes the value from its source, so that no digit is rounded away and members keep their order.
    #[doc(hidden)]
    pub fn from_json(value: &RawValue) -> serde_json::Result<Self> {
        let json = value.get();
        Ok(match json.as_bytes() {
            b"null" => Self::Empty,
            [b'"', ..] if !json.contains('\\') => json[1..json.len() - 1].into(),
            [b'"', ..] => Self::Text(serde_json::from_str(json)?),
            [b't' | b'f' | b'[' | b'{', ..] => Self::Json(compact(json)?),
            _ if json.contains(['.', 'e', 'E']) => {
                serde_json::from_str(json).map_or_else(|_| Self::Json(json.to_owned()), Self::Number)
            }
            _ => Self::whole(json),
        })
    }

    /// A list, such as a document's several labels.
    pub fn list(items: &[Self]) -> Self {
        Self::Json(serde_json::to_string(items).expect("cells hold valid JSON"))
    }

    /// The items, if it is a list.
    pub fn items(&self) -> Option<Vec<Self>> {
        if let Self::Json(json) = self.plain() { serde_json::from_str(json).ok() } else { None }
    }

    /// The value as it would stand in a CSV file.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) | Self::Json(text) => text.into(),
            Self::Integer(integer) => integer.to_string().into(),
            Self::Number(number) => format!("{number:?}").into(),
            Self::Typed(typed) => typed.plain.text(),
        }
    }

    /// Whether it holds nothing but white space.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Empty => true,
            Self::Text(text) => text.trim_start().is_empty(),
            Self::Number(number) => number.is_nan(),
            Self::Integer(_) | Self::Json(_) => false,
            Self::Typed(typed) => typed.plain.is_blank(),
        }
    }

    /// The number that it holds or spells.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(*integer as f64),
            Self::Number(number) => Some(*number),
            Self::Text(text) | Self::Json(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            Self::Typed(typed) => typed.plain.number(),
            Self::Empty => None,
        }
    }
}

/// Valid JSON without its white space and needless escapes.
fn compact(mut json: &str) -> serde_json::Result<String> {
    let mut compact = String::with_capacity(json.len());
    loop {
        let (between, rest) = json.split_at(json.find('"').unwrap_or(json.len()));
        compact.extend(between.split_ascii_whitespace());
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let Some(string) = strings.next().transpose()? else { return Ok(compact) };
        compact += &serde_json::to_string(&string)?;
        json = &rest[strings.byte_offset()..];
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
            Self::Typed(typed) => typed.plain.serialize(serializer),
            Self::Json(json) => serde_json::from_str::<&RawValue>(json).map_err(Error::custom)?.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let cell = if deserializer.is_human_readable() {
            Self::from_json(&Box::<RawValue>::deserialize(deserializer)?)
        } else {
            serde_json::from_str(<&str>::deserialize(deserializer)?).and_then(Self::from_json)
        };
        cell.map_err(de::Error::custom)
    }
}
