//! Words that hold the first topics in place through the whole fit.

use std::collections::BTreeMap;

use crate::collapsed::tuning::{SEED_BOOST, SEED_REACH};
use serde::{Deserialize, Serialize};
use textem_corpus::{Lexicon, Row, WordGroup};

#[derive(Serialize, Deserialize)]
pub(super) struct Seeds {
    /// Each seeded topic's words.
    words: Vec<Vec<u32>>,
    /// Each seed word's topics.
    topics: BTreeMap<u32, Vec<usize>>,
}

impl Seeds {
    pub fn new(words: Vec<Vec<u32>>) -> Self {
        let mut topics = BTreeMap::<_, Vec<_>>::new();
        for (topic, words) in words.iter().enumerate() {
            words.iter().for_each(|&word| topics.entry(word).or_default().push(topic));
        }
        Self { words, topics }
    }

    /// Looks the words up, with a warning for each group that lacks some.
    pub fn find(groups: &[WordGroup], lexicon: &Lexicon) -> (Self, Vec<String>) {
        let mut warnings = Vec::new();
        let find = |WordGroup { name, words }: &WordGroup| {
            let mut ids: Vec<u32> = words.iter().flat_map(|word| lexicon.find(word)).collect();
            ids.sort_unstable();
            ids.dedup();
            let missing: Vec<&str> = words.iter().flat_map(|entry| unknown_words(entry, lexicon)).collect();
            if !missing.is_empty() {
                warnings.push(format!("topic {name:?}: the seed words {missing:?} are not in the vocabulary"));
            }
            if ids.is_empty() {
                warnings.push(format!("topic {name:?} has no seed word left, so nothing ties it to its name"));
            }
            ids
        };
        (Self::new(groups.iter().map(find).collect()), warnings)
    }

    pub fn into_words(self) -> Vec<Vec<u32>> {
        self.words
    }

    /// The number of seeded topics.
    pub fn topics(&self) -> usize {
        self.words.len()
    }

    pub fn words(&self) -> impl Iterator<Item = u32> {
        self.topics.keys().copied()
    }

    /// If the word is a seed, gives all of its `counts` to its own topics.
    #[inline]
    pub fn hold(&self, word: u32, counts: &mut [f32], topic_size: f64) {
        if let Some(topics) = self.topics.get(&word) {
            let share = counts.iter().sum::<f32>() / topics.len() as f32;
            counts.fill(0.0);
            topics.iter().for_each(|&topic| {
                counts[topic] = share + (SEED_BOOST * topic_size / self.words[topic].len() as f64) as f32
            });
        }
    }

    /// Starts a document that has seed words in their topics.
    pub fn pull(&self, document: Row<'_>, counts: &mut [f32]) {
        let seeded = || document.iter().filter_map(|(word, count)| Some((self.topics.get(&word)?, count)));
        let (seed_tokens, length) = (seeded().map(|(_, count)| count).sum::<f32>(), document.length() as f32);
        if seed_tokens > 0.0 {
            let moved = (SEED_REACH * seed_tokens).min(length);
            counts.iter_mut().for_each(|count| *count *= 1.0 - moved / length);
            for (topics, count) in seeded() {
                topics.iter().for_each(|&topic| counts[topic] += moved * count / seed_tokens / topics.len() as f32);
            }
        }
    }
}

/// The whole `entry` if nothing of it is known, and else those of its words that count but are not known.
fn unknown_words<'a>(entry: &'a str, lexicon: &Lexicon) -> Vec<&'a str> {
    let is_unknown = |word: &&str| lexicon.find(word).is_empty() && !lexicon.tokenizer().tokens(word).is_empty();
    match lexicon.find(entry)[..] {
        [] => vec![entry],
        [id] if lexicon.vocabulary().word(id).contains(['_', ' ']) => Vec::new(),
        _ => entry.split_whitespace().filter(is_unknown).collect(),
    }
}
