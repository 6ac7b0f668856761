//! Counts the words of records, on one thread.

use std::sync::Arc;

use textem_math::Sample;

use super::SetAside;
use super::batch::BatchBuffer;
use super::document::checked_count;
use super::segment::{Segment, Usage, Usages};
use crate::boilerplate::Part;
use crate::store::Shelf;
use crate::text::Buffers;
use crate::vocabulary::{Key, add_to_checksum, word_hash};
use crate::{Body, Chunk, DataError, Error, Record, Result, Tokenizer, Vocabulary, WordIds, limits};

/// In place of the id of a word that has none.
pub(super) const UNSEEN: u32 = u32::MAX;
/// The first chunk has a new word in about so many bytes. Making room for those at once saves small inputs much time.
const BYTES_PER_WORD: usize = 20;

/// Draws the copies of a template that a fit learns from. No other random choice has this seed.
const COPIES_SEED: u64 = 0x636f_7069_6573;

/// One thread's words, and the batch that it is filling.
#[derive(Default)]
pub(super) struct Counter {
    pub segment: usize,
    words: Vocabulary,
    usages: Vec<Usage>,
    /// Each word's [`word_hash`].
    hashes: Vec<u32>,
    /// Each word's count in the current document, and a list of those above 0.
    counts: Vec<f32>,
    seen: Vec<u32>,
    pub batch: BatchBuffer,
    /// What was set aside from the batch.
    pub set_aside: SetAside,
    buffers: Buffers,
    /// The last count format's word ids, and the id here of each that has come up.
    foreign: Option<(Arc<WordIds>, Vec<u32>)>,
}

impl Counter {
    pub fn new(segment: usize) -> Self {
        Self { segment, ..Self::default() }
    }

    /// With room for the vectors' growth and for sealing.
    pub fn bytes(&self) -> usize {
        2 * (self.words.bytes() + self.usages.len() * (size_of::<Usage>() + 8 + size_of::<Part>()))
    }

    pub fn add_all(&mut self, Chunk { first, records }: &Chunk, tokenizer: &Tokenizer) -> Result<()> {
        if self.words.is_empty() {
            self.words
                .reserve(records.iter().map(|record| record.body.size()).sum::<usize>().min(1 << 17) / BYTES_PER_WORD);
        }
        (*first..).zip(records).try_for_each(|(number, record)| self.add(number, record, tokenizer))
    }

    fn add(&mut self, number: usize, record: &Record, tokenizer: &Tokenizer) -> Result<()> {
        let Self { words, counts, seen, .. } = self;
        let mut distinct = 0;
        // Whether a word is new to the document cannot be predicted, so it decides an index and not a branch.
        let mut tally = |id: u32, count: f32| {
            if counts.len() <= id as usize || seen.len() <= distinct {
                counts.resize(counts.len().max(id as usize + 1), 0.0);
                seen.resize(seen.len().max(distinct + 64), 0);
            }
            seen[distinct] = id;
            distinct += usize::from(counts[id as usize] == 0.0 && count > 0.0);
            counts[id as usize] += count;
        };
        match &record.body {
            Body::Text(text) if text.len() > limits::DOCUMENT_BYTES => {
                return Err(DataError::TooLong { document: record.id.to_string() }.into());
            }
            Body::Text(text) => tokenizer.scan_ids(
                text,
                &mut self.buffers,
                words,
                #[inline(always)]
                |id| tally(id, 1.0),
            ),
            Body::Words(entries) => {
                for (word, count) in entries {
                    tally(words.intern(Key::new(word)), checked_count(*count)?);
                }
            }
            Body::Counts(entries, ids) => {
                self.foreign.take_if(|(last, _)| !Arc::ptr_eq(last, ids));
                let (_, own_ids) = self.foreign.get_or_insert_with(|| (Arc::clone(ids), Vec::new()));
                let size = ids.vocabulary().map_or(limits::WORDS, Vocabulary::len);
                for &(id, count) in entries {
                    if id as usize >= size {
                        return Err(Error::UnknownWordId { document: record.id.to_string(), id, words: size });
                    }
                    if own_ids.get(id as usize).is_none_or(|&own| own == UNSEEN) {
                        own_ids.resize(own_ids.len().max(id as usize + 1), UNSEEN);
                        own_ids[id as usize] = words.intern(Key::new(&ids.word(id)));
                    }
                    tally(own_ids[id as usize], checked_count(count)?);
                }
            }
        }
        let found = std::mem::take(&mut self.buffers.erasure.finding);
        let is_muted =
            record.muted || found.voice.is_some_and(|share| !Sample { share, seed: COPIES_SEED }.has(number));
        self.set_aside.documents += usize::from(found.erased && !is_muted);
        self.set_aside.copies += usize::from(is_muted);
        self.usages.resize(self.words.len(), Usage::default());
        self.hashes.extend((self.hashes.len()..self.words.len()).map(|id| word_hash(self.words.word(id as u32))));
        let mut checksum = 0;
        let ids = &self.seen[..distinct];
        let counts = ids.iter().map(|&id| {
            let (count, usage) = (std::mem::take(&mut self.counts[id as usize]), &mut self.usages[id as usize]);
            checksum = add_to_checksum(checksum, self.hashes[id as usize], count);
            if !is_muted {
                usage.documents += 1;
                usage.total.add(count.into());
            }
            count
        });
        self.batch.rows.push_apart(ids.iter().copied(), counts);
        self.batch.end_document(checksum, is_muted);
        Ok(())
    }

    pub fn seal(self, shelf: &Shelf) -> Result<Segment> {
        Segment::seal(self.segment, Usages { words: self.words, usages: self.usages }, shelf)
    }
}
