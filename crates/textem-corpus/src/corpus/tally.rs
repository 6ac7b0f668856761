//! Sums the counts of one thread's words: in the current document, and over all of them.

use textem_math::ExactSum;

use super::batch::BatchBuffer;
use super::segment::Usage;
use crate::Vocabulary;
use crate::vocabulary::{add_to_checksum, word_hash};

/// All that is kept of a word lies together, so that a rare one misses the cache only once.
#[derive(Clone, Copy, Default)]
struct Entry {
    total: ExactSum,
    documents: u32,
    /// In the current document.
    count: f32,
    /// Its [`word_hash`].
    hash: u32,
}

#[derive(Default)]
pub(super) struct Tally {
    entries: Vec<Entry>,
    /// The entries that have their hash.
    hashed: usize,
    /// The first `distinct` of these are the words of the current document.
    seen: Vec<u32>,
    distinct: usize,
}

impl Tally {
    pub const BYTES_PER_WORD: usize = size_of::<Entry>();

    #[inline(always)]
    pub fn add(&mut self, id: u32, count: f32) {
        if self.entries.len() <= id as usize || self.seen.len() <= self.distinct {
            self.make_room(id);
        }
        let entry = &mut self.entries[id as usize];
        // Whether a word is new to the document cannot be predicted, so it decides an index and not a branch.
        self.seen[self.distinct] = id;
        self.distinct += usize::from(entry.count == 0.0 && count > 0.0);
        entry.count += count;
    }

    #[cold]
    fn make_room(&mut self, id: u32) {
        self.entries.resize(self.entries.len().max(id as usize + 1), Entry::default());
        self.seen.resize(self.seen.len().max(self.distinct + 64), 0);
    }

    /// Moves the current document to the `batch`. A muted one adds nothing to its words' usage.
    pub fn end_document(&mut self, words: &Vocabulary, is_muted: bool, batch: &mut BatchBuffer) {
        self.entries.resize(words.len(), Entry::default());
        for id in std::mem::replace(&mut self.hashed, words.len())..words.len() {
            self.entries[id].hash = word_hash(words.word(id as u32));
        }
        let (ids, entries, mut checksum) = (&self.seen[..std::mem::take(&mut self.distinct)], &mut self.entries[..], 0);
        let counts = ids.iter().map(|&id| {
            let entry = &mut entries[id as usize];
            checksum = add_to_checksum(checksum, entry.hash, entry.count);
            if !is_muted {
                entry.documents += 1;
                entry.total.add(entry.count.into());
            }
            std::mem::take(&mut entry.count)
        });
        batch.rows.push_apart(ids.iter().copied(), counts);
        batch.end_document(checksum, is_muted);
    }

    /// By word id.
    pub fn into_usages(self) -> Vec<Usage> {
        self.entries.into_iter().map(|Entry { total, documents, .. }| Usage { documents, total }).collect()
    }
}
