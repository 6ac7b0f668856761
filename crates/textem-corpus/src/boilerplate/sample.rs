//! The texts that boilerplate is learned from. Which they are depends only on their numbers and sizes, so the samples
//! of a corpus's parts merge into that of the whole.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_math::lot;

use super::Word;
use crate::text::Buffers;
use crate::{Cell, Tokenizer, class_key};

/// The bytes of text in each sample.
const BUDGET: usize = 2 << 20;
/// A sample may grow by this much before it is cut back, so that it is seldom sorted.
const SLACK: usize = BUDGET / 4;
/// A shorter text counts as this long, which bounds their number.
const LEAST_BYTES: usize = 100;
/// Of a longer text, only the start and the end are looked at.
const MOST_BYTES: usize = 16 << 10;
/// No other random choice has this seed.
const SEED: u64 = 0x626f_696c_6572;

/// A sample of all texts, and one of those with a label. `T` is [`Offered`], or a text's words.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Samples<T> {
    pub all: Reservoir<T>,
    pub labeled: Reservoir<T>,
}

/// One text of a sample.
#[derive(Serialize, Deserialize)]
pub(crate) struct Drawn<T> {
    /// The bits of its lot.
    lot: u64,
    pub row: usize,
    bytes: usize,
    /// The [`class_key`] of its label, in the sample of labeled texts.
    pub class: String,
    pub text: T,
}

impl<T> Drawn<T> {
    fn rank(&self) -> (u64, usize) {
        (self.lot, self.row)
    }
}

/// A text that both samples may share, and its label in that of the labeled texts.
#[derive(Default)]
pub(crate) struct Offered(Arc<str>, Option<Cell>);

/// The texts with the highest lots, as many as the budget holds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Reservoir<T> {
    /// By rank, once it is trimmed.
    drawn: Vec<Drawn<T>>,
    bytes: usize,
    /// The highest that did not fit. None below it gets in, however small.
    refused: Option<(u64, usize)>,
}

impl Samples<Offered> {
    pub fn offer(&mut self, row: usize, text: &str, label: Option<&Cell>) {
        let (lot, bytes, mut shared) = (lot(SEED, row).to_bits(), text.len().clamp(LEAST_BYTES, MOST_BYTES), None);
        let mut offer = |sample: &mut Reservoir<Offered>, label: Option<&Cell>| {
            if Some((lot, row)) > sample.refused {
                let text = Arc::clone(shared.get_or_insert_with(|| Arc::<str>::from(Self::clipped(text))));
                sample.push(Drawn { lot, row, bytes, class: String::new(), text: Offered(text, label.cloned()) });
            }
        };
        offer(&mut self.all, None);
        if label.is_some() {
            offer(&mut self.labeled, label);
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
    fn push(&mut self, drawn: Drawn<T>) {
        self.bytes += drawn.bytes;
        self.drawn.push(drawn);
        if self.bytes > BUDGET + SLACK {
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
        self.drawn.sort_by_key(Drawn::rank);
        let mut surplus = 0;
        while let Some(lowest) = self.drawn.get(surplus)
            && (self.bytes > BUDGET || Some(lowest.rank()) < self.refused)
        {
            self.refused = self.refused.max(Some(lowest.rank()));
            self.bytes -= lowest.bytes;
            surplus += 1;
        }
        self.drawn.drain(..surplus);
    }
}

impl Reservoir<Vec<Word>> {
    /// The texts, in random order.
    pub fn into_drawn(self) -> Vec<Drawn<Vec<Word>>> {
        self.drawn
    }
}

impl Reservoir<Offered> {
    /// The sample, as the words that `tokenizer` finds. Those of the texts in an `earlier` sample are taken from there.
    pub fn words(&mut self, tokenizer: &Tokenizer, earlier: &[Drawn<Vec<Word>>]) -> Reservoir<Vec<Word>> {
        self.trim();
        let read = |(buffers, words): &mut (Buffers, Vec<Word>), drawn: &Drawn<Offered>| {
            let &Drawn { lot, row, bytes, text: Offered(ref text, ref label), .. } = drawn;
            words.clear();
            match earlier.binary_search_by_key(&drawn.rank(), Drawn::rank) {
                Ok(place) => words.extend_from_slice(&earlier[place].text),
                Err(_) => tokenizer.passage_words(text, buffers, |_, word| words.push(word)),
            }
            Drawn { lot, row, bytes, class: label.as_ref().map(class_key).unwrap_or_default(), text: words.clone() }
        };
        let drawn = self.drawn.par_iter().with_min_len(128).map_init(Default::default, read).collect();
        Reservoir { drawn, bytes: self.bytes, refused: self.refused }
    }

    /// The text of a row that was drawn.
    pub fn text(&self, row: usize) -> &str {
        &self.drawn.iter().find(|drawn| drawn.row == row).expect("the row was drawn").text.0
    }
}
