//! Limits on what one document can teach, so that a giant or repetitive one cannot own a topic.

use serde::{Deserialize, Serialize};
use textem_corpus::{Corpus, Row};
use textem_math::draw;

use crate::Result;
use crate::collapsed::tuning::{DOCUMENT_OF_TOPIC, INFLUENCE_SAMPLE, OUTLIERS, OVER_USUAL, WORD_OF_TOPIC};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Influence {
    /// The most that one word of a document counts, and that all of them count.
    pub per_word: f32,
    per_document: f64,
    /// About how many of the corpus's tokens count, and how many of a document's.
    pub tokens: f64,
    pub mean_length: f64,
}

impl Influence {
    /// For so many `topics` that have seen so many `earlier` tokens. Counts, and text that keeps its boilerplate, have no limits.
    pub fn of(corpus: &Corpus, topics: usize, earlier: f64) -> Result<Self> {
        let (tokens, mean_length) = (corpus.summary().tokens, corpus.summary().mean_length());
        let unlimited = Self { per_word: f32::MAX, per_document: f64::MAX, tokens, mean_length };
        if corpus.lexicon().settings().boilerplate.is_none() {
            return Ok(unlimited);
        }
        let sample = corpus.select(&draw(0..corpus.len(), INFLUENCE_SAMPLE, 0))?;
        let rows = || sample.iter().map(|document| document.row()).filter(|row| !row.is_empty());
        let repeats = |row: Row<'_>| f64::from(row.counts.iter().copied().fold(0.0, f32::max));
        let (Some(longest), Some(most_repeats)) = (usual(rows().map(Row::length)), usual(rows().map(repeats))) else {
            return Ok(unlimited);
        };
        let scale = corpus.len() as f64 / sample.len() as f64;
        let tokens_up_to = |most: f64| scale * rows().map(|row| row.length().min(most)).sum::<f64>();
        let topic_size = (earlier + tokens_up_to(longest)) / topics as f64;
        let per_document = longest.max(DOCUMENT_OF_TOPIC * topic_size);
        // The sample errs, so the corpus's own size stands unless it is clearly more.
        let kept = (1.25 * tokens_up_to(per_document) / tokens).min(1.0);
        let per_word = most_repeats.max(WORD_OF_TOPIC * topic_size).ceil() as f32;
        Ok(Self { per_word, per_document, tokens: kept * tokens, mean_length: kept * mean_length })
    }

    /// The document as it counts. If that is less than it is, its counts are in `buffer`.
    pub fn limit<'a>(&self, document: Row<'a>, buffer: &'a mut Vec<f32>) -> Row<'a> {
        let repeats = || document.counts.iter().fold(false, |any, &count| any | (count > self.per_word));
        if self.per_word == f32::MAX || !repeats() && document.length() <= self.per_document {
            return document;
        }
        buffer.clear();
        buffer.extend(document.counts.iter().map(|count| count.min(self.per_word)));
        let scale = (self.per_document / Row::new(document.ids, buffer).length()).min(1.0);
        buffer.iter_mut().for_each(|count| *count *= scale as f32);
        Row::new(document.ids, buffer)
    }
}

/// A bound well above all `values` but the few highest.
fn usual(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let outliers = (OUTLIERS * values.len() as f64).ceil() as usize;
    let place = values.len().checked_sub(1 + outliers)?;
    Some(OVER_USUAL * *values.select_nth_unstable_by(place, f64::total_cmp).1)
}
