//! Counts the words of records, on one thread.

use std::sync::Arc;

use textem_math::Sample;

use super::SetAside;
use super::batch::BatchBuffer;
use super::document::checked_count;
use super::segment::{Segment, Usages};
use super::tally::Tally;
use crate::boilerplate::Part;
use crate::store::Shelf;
use crate::text::Buffers;
use crate::vocabulary::Key;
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
    tally: Tally,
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
        2 * (self.words.bytes() + self.words.len() * (Tally::BYTES_PER_WORD + size_of::<Part>()))
    }

    pub fn add_all(&mut self, Chunk { first, records }: &Chunk, tokenizer: &Tokenizer) -> Result<()> {
        if self.words.is_empty() {
            self.words
                .reserve(records.iter().map(|record| record.body.size()).sum::<usize>().min(1 << 17) / BYTES_PER_WORD);
        }
        (*first..).zip(records).try_for_each(|(number, record)| self.add(number, record, tokenizer))
    }

    fn add(&mut self, number: usize, record: &Record, tokenizer: &Tokenizer) -> Result<()> {
        let Self { words, tally, .. } = self;
        match &record.body {
            Body::Text(text) if text.len() > limits::DOCUMENT_BYTES => {
                return Err(DataError::TooLong { document: record.id.to_string() }.into());
            }
            Body::Text(text) => tokenizer.scan_ids(
                text,
                &mut self.buffers,
                words,
                #[inline(always)]
                |id| tally.add(id, 1.0),
            ),
            Body::Words(entries) => {
                for (word, count) in entries {
                    tally.add(words.intern(Key::new(word)), checked_count(*count)?);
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
                    tally.add(own_ids[id as usize], checked_count(count)?);
                }
            }
        }
        let found = std::mem::take(&mut self.buffers.erasure.finding);
        let is_muted =
            record.muted || found.voice.is_some_and(|share| !Sample { share, seed: COPIES_SEED }.has(number));
        self.set_aside.documents += usize::from(found.erased && !is_muted);
        self.set_aside.copies += usize::from(is_muted);
        self.tally.end_document(&self.words, is_muted, &mut self.batch);
        Ok(())
    }

    pub fn seal(self, shelf: &Shelf) -> Result<Segment> {
        Segment::seal(self.segment, Usages { words: self.words, usages: self.tally.into_usages() }, shelf)
    }
}
