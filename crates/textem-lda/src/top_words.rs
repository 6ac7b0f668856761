//! Each topic's top words.

use textem_math::kernels;

use crate::LdaModel;
use crate::ranking::ranked;

impl LdaModel {
    /// Each topic's likeliest words, likeliest first.
    pub fn top_words(&self, count: usize) -> Vec<Vec<&str>> {
        self.words_of(self.top_word_ids(count, 1.0))
    }

    /// Each topic's words by relevance λ ln P(w|k) + (1 − λ) ln(P(w|k) / P(w)), after Sievert and Shirley (2014).
    /// A `relevance` λ of 1 ranks by probability, and 0 by how particular a word is to the topic.
    pub fn top_word_ids(&self, count: usize, relevance: f64) -> Vec<Vec<u32>> {
        if relevance >= 1.0 {
            return ranked(&self.counts, count, 0.0, |_| 1.0);
        }
        // A word that was never seen would have a high lift in every small topic.
        let weight = |(word, overall): (usize, f64)| match kernels::largest(self.counts.row(word)) > 0.0 {
            true => overall.max(1e-30).powf(relevance - 1.0) as f32,
            false => 0.0,
        };
        let weights: Vec<f32> = self.word_probabilities().into_iter().enumerate().map(weight).collect();
        ranked(&self.counts, count, self.eta() as f32, |word| weights[word])
    }

    /// The words with these ids.
    pub fn words_of(&self, ids: Vec<Vec<u32>>) -> Vec<Vec<&str>> {
        ids.into_iter().map(|ids| ids.into_iter().map(|id| self.vocabulary().word(id)).collect()).collect()
    }
}
