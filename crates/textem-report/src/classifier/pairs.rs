//! Some of the documents in each cell of the confusion matrix.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};
use textem_corpus::Record;
use textem_math::{Top, lot};
use textem_nb::{Evaluation, Judged};

use crate::page::short;
use crate::quotes::{Quote, Quotes};

/// The documents of a cell, drawn at random.
const EXAMPLES: usize = 5;
/// Only so many cells keep any. A large one is nearly sure to be among the first.
const CELLS: usize = 10_000;
/// The bytes that all of them get, and what each takes besides its text.
const BYTES: usize = 800_000;
const OVERHEAD: usize = 80;

/// With the probability of the answer, if that is its likeliest.
type Example = (Option<Arc<Quote>>, Option<f64>);

#[derive(Default)]
pub struct Pairs {
    /// By given class and answer.
    cells: HashMap<(usize, usize), Top<Example>>,
    documents: usize,
}

impl Pairs {
    pub fn add(&mut self, record: &Record, judged: &Judged) {
        self.documents += 1;
        for pair in judged.cells.iter().filter(|_| !record.body.text().trim().is_empty()) {
            if self.cells.len() < CELLS || self.cells.contains_key(pair) {
                let cell = self.cells.entry(*pair).or_insert_with(|| Top::new(EXAMPLES));
                let sureness = (pair.1 == judged.verdict.class).then_some(judged.verdict.probability);
                cell.offer(lot(0, self.documents), || (Quote::of(record), sureness));
            }
        }
    }

    /// Each cell's given class, answer, count and examples. All get one before any gets a second, the largest first.
    pub fn finish(mut self, evaluation: &Evaluation, quotes: &mut Quotes) -> Vec<Value> {
        let cell = |(&(given, answer), &count): (&(usize, usize), &usize)| {
            let drawn = self.cells.remove(&(given, answer)).map(Top::into_sorted);
            (given, answer, count, drawn.unwrap_or_default(), Vec::new())
        };
        let (mut cells, mut bytes) = (Vec::from_iter(evaluation.confusion.iter().map(cell)), 0);
        cells.sort_by_key(|cell| Reverse(cell.2));
        for rank in 0..EXAMPLES {
            for (.., drawn, cited) in &mut cells {
                let Some((_, (Some(quote), probability))) = drawn.get(rank).filter(|_| bytes < BYTES) else { continue };
                let example = quotes.cite(&quote.id, quote.place.as_ref(), &quote.text, vec![quote.text.clone()]);
                cited.push_mut(example)["probability"] = probability.map(short).into();
                bytes += quote.text.len() + OVERHEAD;
            }
        }
        cells.into_iter().map(|(given, answer, count, _, cited)| json!([given, answer, count, cited])).collect()
    }
}
