//! The texts that boilerplate is learned from. Which they are depends only on their numbers and sizes, so the samples
//! of a corpus's parts merge into that of the whole.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_math::lot;

use super::Word;
use crate::{Cell, Tokenizer, class_key};

/// The bytes of text in each sample.
const BUDGET: usize = 2 << 20;
/// A shorter text counts as this long, which bounds their number.
const LEAST_BYTES: usize = 100;
/// Of a longer text, only the start and the end are looked at.
const MOST_BYTES: usize = 16 << 10;
/// No other random choice has this seed.
const SEED: u64 = 0x626f_696c_6572;

/// A sample of all texts, and one of those with a label. `T` is a text, or its words.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Samples<T> {
    pub all: Reservoir<T>,
    pub labeled: Reservoir<T>,
}

/// One text of a sample.
#[derive(Serialize, Deserialize)]
pub(crate) struct Drawn<T> {
    pub row: usize,
    bytes: usize,
    /// The [`class_key`] of its label, in the sample of labeled texts.
    pub class: String,
    pub text: T,
}

/// The texts with the highest lots, as many as the budget holds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Reservoir<T> {
    /// By the bits of their lots, and their rows.
    drawn: BTreeMap<(u64, usize), Drawn<T>>,
    bytes: usize,
    /// The highest that did not fit. None below it gets in, however small.
    refused: Option<(u64, usize)>,
}

impl Samples<String> {
    pub fn offer(&mut self, row: usize, text: &str, label: Option<&Cell>) {
        let bytes = text.len().clamp(LEAST_BYTES, MOST_BYTES);
        let drawn = |class| Drawn { row, bytes, class, text: Self::clipped(text).into_owned() };
        self.all.offer(row, || drawn(String::new()));
        if let Some(label) = label {
            self.labeled.offer(row, || drawn(class_key(label)));
        }
    }

    /// As much of a text as a sample holds.
    pub fn clipped(text: &str) -> Cow<'_, str> {
        if text.len() <= MOST_BYTES {
            return text.into();
        }
        let (head, tail) = (MOST_BYTES / 2, text.len() - MOST_BYTES / 2);
        format!("{} {}", &text[..text.floor_char_boundary(head)], &text[text.ceil_char_boundary(tail)..]).into()
    }

    /// Those of the labeled rows that decide the sample of labeled texts, ascending.
    #[cfg(feature = "cluster")]
    pub fn contenders(labeled: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut rows = textem_math::draw(labeled, BUDGET / LEAST_BYTES + 1, SEED);
        rows.sort_unstable();
        rows
    }
}

#[cfg(feature = "cluster")]
impl<T> Samples<T> {
    pub fn merge(&mut self, other: Self) {
        self.all.merge(other.all);
        self.labeled.merge(other.labeled);
    }
}

impl<T> Reservoir<T> {
    fn offer(&mut self, row: usize, make: impl FnOnce() -> Drawn<T>) {
        let key = (lot(SEED, row).to_bits(), row);
        if Some(key) > self.refused {
            let drawn = make();
            self.bytes += drawn.bytes;
            self.drawn.insert(key, drawn);
            self.trim();
        }
    }

    #[cfg(feature = "cluster")]
    fn merge(&mut self, mut other: Self) {
        self.drawn.append(&mut other.drawn);
        (self.bytes, self.refused) = (self.bytes + other.bytes, self.refused.max(other.refused));
        self.trim();
    }

    fn trim(&mut self) {
        while let Some(lowest) = self.drawn.first_entry()
            && (self.bytes > BUDGET || Some(*lowest.key()) < self.refused)
        {
            self.refused = self.refused.max(Some(*lowest.key()));
            self.bytes -= lowest.remove().bytes;
        }
    }

    /// The texts, in random order.
    pub fn into_drawn(self) -> Vec<Drawn<T>> {
        self.drawn.into_values().collect()
    }
}

impl Reservoir<String> {
    /// The same sample, as the words that `tokenizer` finds.
    pub fn words(&self, tokenizer: &Tokenizer) -> Reservoir<Vec<Word>> {
        let texts: Vec<_> = self.drawn.iter().collect();
        let drawn =
            texts.into_par_iter().with_min_len(128).map(|(&key, &Drawn { row, bytes, ref class, ref text })| {
                (key, Drawn { row, bytes, class: class.clone(), text: tokenizer.held_words(text).into_words() })
            });
        Reservoir { drawn: drawn.collect(), bytes: self.bytes, refused: self.refused }
    }

    /// The text of a row that was drawn.
    pub fn text(&self, row: usize) -> &str {
        &self.drawn[&(lot(SEED, row).to_bits(), row)].text
    }
}
