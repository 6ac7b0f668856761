//! JSON Lines and JSON arrays, read one value at a time. A value is an object, or a string that is the text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Row, Rows};
use crate::read::text::Text;
use crate::{Cell, Result};

pub(super) struct Json {
    text: Text,
    columns: Vec<String>,
    places: foldhash::HashMap<String, usize>,
    in_array: bool,
}

impl Json {
    pub fn new(text: Text) -> Self {
        Self { text, columns: Vec::new(), places: Default::default(), in_array: false }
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
            match (next, self.in_array) {
                (None, _) if self.text.fill()? => continue,
                (None, true) => {
                    return Err(self.text.error(self.text.line(), "the JSON array is not closed; is the file whole?"));
                }
                (None, false) => return Ok(false),
                (Some(b'['), false) | (Some(b']'), true) => self.in_array = !self.in_array,
                (Some(b','), true) => {}
                _ => return Ok(true),
            }
            self.text.consume(1);
        }
    }
}

impl Rows for Json {
    fn columns(&self) -> Option<&[String]> {
        Some(&self.columns)
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        if !self.seek()? {
            return Ok(None);
        }
        let mut row = Row { line: self.text.line(), ..Row::default() };
        loop {
            let mut values = serde_json::Deserializer::from_str(self.text.pending()).into_iter::<Members<'_>>();
            let error = match values.next().expect("a value starts here") {
                Ok(Members(members)) => {
                    let mut present = vec![false; self.columns.len()];
                    for (place, (key, cell)) in members.into_iter().enumerate() {
                        let in_order = self.columns.get(place).is_some_and(|column| *column == key.0);
                        let column = if in_order {
                            place
                        } else {
                            *self.places.entry(key.0.into_owned()).or_insert_with_key(|key| {
                                self.columns.push(key.clone());
                                self.columns.len() - 1
                            })
                        };
                        row.cells.resize(self.columns.len(), Cell::Empty);
                        present.resize(self.columns.len(), false);
                        (row.cells[column], present[column]) = (cell, true);
                    }
                    row.absent = (0..row.cells.len()).filter(|&column| !present[column]).collect();
                    let length = values.byte_offset();
                    self.text.consume(length);
                    return Ok(Some(Row { pause: self.text.would_wait(), ..row }));
                }
                Err(error) => error,
            };
            // A value that is cut off inside a number or an escape looks malformed, not unfinished.
            let at_end = error.is_eof() || error.line() > self.text.pending().matches('\n').count();
            if !(at_end && self.text.fill()?) {
                let cause = error.to_string();
                let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
                return Err(self.text.error(row.line, format!("not valid JSON ({cause}); mend or remove this record")));
            }
        }
    }
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

struct Members<'a>(Vec<(Name<'a>, Cell)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Record;

        impl<'de> Visitor<'de> for Record {
            type Value = Members<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object or a string")
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(Members(vec![(Name("text".into()), text.into())]))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| members.next_entry().transpose()).collect::<Result<_, _>>().map(Members)
            }
        }
        deserializer.deserialize_any(Record)
    }
}
