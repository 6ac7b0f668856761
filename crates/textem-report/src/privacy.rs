//! Finds the words and values that too few documents have, and so would give one away in a page without text.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use textem_corpus::{Body, Record};

/// A page without text shows only the words that so many documents have.
pub const FEWEST_DOCUMENTS: usize = 5;

/// The document that a record came from. The parts of a split text have one source, and so do copies of a text.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Source(u32);

impl Source {
    /// Moves on to the next record's.
    pub fn follow(&mut self, record: &Record) {
        if record.continues {
            return;
        }
        let counts: Vec<u32> = match &record.body {
            Body::Text(_) => Vec::new(),
            Body::Words(words) => words.iter().map(|(_, count)| count.to_bits()).collect(),
            Body::Counts(entries, _) => entries.iter().map(|(_, count)| count.to_bits()).collect(),
        };
        self.0 = FixedState::default().hash_one((record.body.text(), counts)) as u32;
    }
}

/// The first `N` different sources that have something.
#[derive(Clone, Copy)]
pub struct Holders<const N: usize> {
    sources: [Source; N],
    count: usize,
}

impl<const N: usize> Default for Holders<N> {
    fn default() -> Self {
        Self { sources: [Source::default(); N], count: 0 }
    }
}

impl<const N: usize> Holders<N> {
    pub fn add(&mut self, source: Source) {
        if !self.are_enough() && !self.sources[..self.count].contains(&source) {
            self.sources[self.count] = source;
            self.count += 1;
        }
    }

    pub fn are_enough(&self) -> bool {
        self.count == N
    }
}

/// The words that a page may show. With text, that is all of them.
pub struct ShownWords {
    source: Source,
    /// By word, if the page has no text.
    holders: Option<Vec<Holders<FEWEST_DOCUMENTS>>>,
}

impl ShownWords {
    pub fn new(words: usize, no_text: bool) -> Self {
        Self { source: Source::default(), holders: no_text.then(|| vec![Holders::default(); words]) }
    }

    /// Takes note of the next record. Its `words` are asked for only if they matter.
    pub fn add<W: AsRef<[u32]>>(&mut self, record: &Record, words: impl FnOnce() -> W) {
        let Some(holders) = &mut self.holders else { return };
        self.source.follow(record);
        words().as_ref().iter().for_each(|&word| holders[word as usize].add(self.source));
    }

    pub fn include(&self, word: u32) -> bool {
        self.holders.as_ref().is_none_or(|holders| holders[word as usize].are_enough())
    }
}
