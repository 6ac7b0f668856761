//! The documents that a page quotes, and the way from each back to its row.

use std::collections::HashSet;
use std::path::{Component, Path};
use std::sync::Arc;

use serde_json::{Value, json};
use textem_corpus::{Cell, Place, Record, excerpt};

use crate::page::brief;

/// The bytes of a text that stand behind a number.
const SHORT: usize = 400;

/// The start of a document.
pub struct Quote {
    pub id: Cell,
    pub place: Option<Place>,
    pub text: String,
}

impl Quote {
    /// `None` if it has no text.
    pub fn of(record: &Record) -> Option<Arc<Self>> {
        let whole = record.body.text();
        let whole = whole.trim();
        let end = whole.floor_char_boundary(SHORT);
        let text = excerpt(&whole[..end], SHORT) + if end < whole.len() { "…" } else { "" };
        (end > 0).then(|| Arc::new(Self { id: record.id.clone(), place: record.place.clone(), text }))
    }
}

#[derive(Default)]
pub struct Quotes {
    files: Vec<Arc<Path>>,
    quoted: HashSet<(String, Option<Place>, String)>,
}

impl Quotes {
    /// A document as the page holds it. The `pieces` of its `text` are plain and marked by turns.
    pub fn cite(&mut self, id: &Cell, place: Option<&Place>, text: &str, pieces: Vec<String>) -> Value {
        self.quoted.insert((brief(&id.text()), place.cloned(), excerpt(text, 30)));
        let mut cited = json!({"text": pieces});
        if place.is_none_or(|place| place.has_id) && !id.is_blank() {
            cited["id"] = brief(&id.text()).into();
        }
        if let Some(Place { file, position, .. }) = place {
            let number = self.files.iter().position(|known| known == file).unwrap_or(self.files.len());
            self.files.extend((number == self.files.len()).then(|| Arc::clone(file)));
            cited["at"] = json!([number, position.to_string()]);
        }
        cited
    }

    /// The number of different documents.
    pub fn len(&self) -> usize {
        self.quoted.len()
    }

    /// Each file's name, with only as many folders as tell it from the others.
    pub fn files(&self) -> Vec<String> {
        let shortest = |file: &Arc<Path>| {
            let parts: Vec<Component<'_>> = file.components().collect();
            let mut ends = (0..parts.len()).rev().map(|start| parts[start..].iter().collect::<std::path::PathBuf>());
            let own = ends.find(|end| self.files.iter().all(|other| other == file || !other.ends_with(end)));
            own.as_deref().unwrap_or(file).display().to_string()
        };
        self.files.iter().map(shortest).collect()
    }
}
