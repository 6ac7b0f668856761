//! JSON Lines and JSON arrays, read one value at a time. A value is an object, or a string that is the text.

mod python;
mod wrapped;

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Row, Rows, is_debris};
use crate::text::Text;
use textem_corpus::{Cell, Position, Result};

pub(super) struct Json {
    text: Text,
    columns: Columns,
    /// The arrays that have been opened at the top level.
    arrays: usize,
    in_array: bool,
    /// The remaining rows of a table that one object held.
    unwrapped: std::vec::IntoIter<Members<'static>>,
}

impl Json {
    pub fn new(text: Text) -> Self {
        Self { text, columns: Columns::default(), arrays: 0, in_array: false, unwrapped: Default::default() }
    }

    /// Skips to the next value, and says whether there is one.
    fn seek(&mut self) -> Result<bool> {
        loop {
            let pending = self.text.pending();
            let skipped = pending.len()
                - pending.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').len();
            let next = pending.as_bytes().get(skipped).copied();
            // A final CR stays, in case its LF is still to come.
            self.text.consume(skipped - usize::from(next.is_none() && pending.ends_with('\r')));
            let mut length = 1;
            match (next, self.in_array) {
                (None, _) if self.text.fill()? => continue,
                (None, true) => {
                    return Err(self.text.error(self.text.line(), "the JSON array is not closed; is the file whole?"));
                }
                (None, false) => return Ok(false),
                (Some(b'['), false) => (self.in_array, self.arrays) = (true, self.arrays + 1),
                (Some(b']'), true) => self.in_array = false,
                (Some(b','), true) => {}
                (Some(first), true) if first == b'[' || first != b'{' && self.arrays > 1 => {
                    let problem = r#"a list is not a document; write each one as {"text": [...]} or {"text": "..."}"#;
                    return Err(self.text.error(self.text.line(), problem));
                }
                (Some(b'`' | 0x1a), false) => {
                    length = self.text.line_end(0)?;
                    if !is_debris(&self.text.pending()[..length]) {
                        return Ok(true);
                    }
                }
                _ => return Ok(true),
            }
            self.text.consume(length);
        }
    }

    /// Parses the value that comes next, and returns its length too.
    fn value(&mut self) -> Result<(Row, usize)> {
        loop {
            let pending = self.text.pending();
            let mut values = serde_json::Deserializer::from_str(pending).into_iter();
            let error = match values.next().expect("a value starts here") {
                Ok(members) => return Ok((self.columns.row(members, self.text.line()), values.byte_offset())),
                Err(error) => error,
            };
            if let Some(mended) = (!error.is_eof()).then(|| python::mended(pending)).flatten() {
                self.text.overwrite(&mended);
                continue;
            }
            // A value that is cut off inside a number or an escape looks malformed, not unfinished.
            let at_end = error.is_eof() || error.line() > pending.matches('\n').count();
            if !(at_end && self.text.fill()?) {
                let cause = error.to_string();
                let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
                let problem = format!("not valid JSON ({cause}); mend or remove this record");
                return Err(self.text.error(self.text.line(), problem));
            }
        }
    }
}

impl Rows for Json {
    fn position(&self, row: &Row, records: u64) -> Position {
        if self.text.is_line_by_line() { Position::Line(row.line) } else { Position::Record(records) }
    }

    fn columns(&self) -> Option<&[String]> {
        Some(&self.columns.names)
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        if let Some(members) = self.unwrapped.next() {
            return Ok(Some(self.columns.row(members, self.text.line())));
        } else if !self.seek()? {
            return Ok(None);
        }
        let may_wrap = self.columns.names.is_empty() && !self.in_array && !self.text.is_line_by_line();
        let (row, length) = self.value()?;
        if may_wrap
            && self.text.ends_after(length)?
            && let Some(rows) = wrapped::rows(&self.text.pending()[..length])
        {
            (self.columns, self.unwrapped) = (Columns::default(), rows.into_iter());
            self.text.consume(length);
            return self.next_row();
        }
        self.text.consume(length);
        Ok(Some(Row { pause: self.text.would_wait(), ..row }))
    }
}

/// The members' names, in the order in which they first turn up.
#[derive(Default)]
struct Columns {
    names: Vec<String>,
    /// A name that an object has twice is two columns.
    places: foldhash::HashMap<String, Vec<usize>>,
}

impl Columns {
    fn row(&mut self, Members(members): Members<'_>, line: u64) -> Row {
        let (mut cells, mut present) = (Vec::new(), Vec::new());
        for (place, (Name(name), cell)) in members.into_iter().enumerate() {
            let is_free = |&column: &usize| present.get(column) != Some(&true);
            let column = if self.names.len() == self.places.len()
                && self.names.get(place).is_some_and(|known| *known == name)
                && is_free(&place)
            {
                place
            } else {
                let places = self.places.entry(name.to_string()).or_default();
                places.get(places.partition_point(|column| !is_free(column))).copied().unwrap_or_else(|| {
                    self.names.push(name.into_owned());
                    *places.push_mut(self.names.len() - 1)
                })
            };
            cells.resize(self.names.len(), Cell::Empty);
            present.resize(self.names.len(), false);
            (cells[column], present[column]) = (cell, true);
        }
        let absent = (0..cells.len()).filter(|&column| !present[column]).collect();
        Row { line, cells, absent, ..Row::default() }
    }
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl Name<'_> {
    fn to_static(&self) -> Name<'static> {
        Name(self.0.to_string().into())
    }
}

/// An object's members, in the file's order.
struct Members<'a, V = Cell>(Vec<(Name<'a>, V)>);

impl Members<'_> {
    fn into_owned(self) -> Members<'static> {
        Members(self.0.into_iter().map(|(name, cell)| (name.to_static(), cell)).collect())
    }
}

/// A member's value: as a cell, or still as JSON.
trait Member<'a>: Sized {
    fn from_json(value: &'a RawValue) -> serde_json::Result<Self>;

    /// From a string that stands in place of the object.
    fn from_text(text: &str) -> Option<Self>;
}

impl Member<'_> for Cell {
    fn from_json(value: &RawValue) -> serde_json::Result<Self> {
        Cell::from_json(value)
    }

    fn from_text(text: &str) -> Option<Self> {
        Some(text.into())
    }
}

impl<'a> Member<'a> for &'a RawValue {
    fn from_json(value: &'a RawValue) -> serde_json::Result<Self> {
        Ok(value)
    }

    fn from_text(_: &str) -> Option<Self> {
        None
    }
}

impl<'de, V: Member<'de>> Deserialize<'de> for Members<'de, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Record<V>(PhantomData<V>);

        impl<'de, V: Member<'de>> Visitor<'de> for Record<V> {
            type Value = Members<'de, V>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object or a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                let text = V::from_text(text).ok_or_else(|| E::custom("expected an object"))?;
                Ok(Members(vec![(Name("text".into()), text)]))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
                let mut found = Vec::new();
                while let Some((name, value)) = members.next_entry()? {
                    found.push((name, V::from_json(value).map_err(de::Error::custom)?));
                }
                Ok(Members(found))
            }
        }
        deserializer.deserialize_any(Record(PhantomData))
    }
}
