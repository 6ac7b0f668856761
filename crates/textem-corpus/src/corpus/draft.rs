//! The first pass over the records. Each thread counts words under ids of its own, so threads share nothing. A
//! thread's word list is sealed into a segment when it outgrows its share of memory, and at the end. Once the
//! vocabulary is known, the batches are renumbered.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_math::ExactSum;

use super::batch::{BatchBuffer, Batches, Place, checked_count};
use crate::store::{Shelf, Span};
use crate::stream::map_chunks_from;
use crate::text::Buffers;
use crate::vocabulary::Key;
use crate::{Body, Cell, Chunk, Error, Job, Progress, Record, Result, Tokenizer, Vocabulary, WordIds, limits};

/// A segment's words are split by hash, so that segments can be merged one small bucket at a time.
const BUCKETS: usize = 64;
/// Fewer words than this are not worth handing to another thread.
const PARALLEL_WORDS: usize = 4096;
const UNSEEN: u32 = u32::MAX;

/// How much a word is used.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Usage {
    pub documents: u32,
    pub total: ExactSum,
}

/// Words, each with its usage.
#[derive(Default)]
pub(super) struct Usages {
    pub words: Vocabulary,
    pub usages: Vec<Usage>,
}

impl Usages {
    pub fn add(&mut self, word: &str, usage: Usage) {
        let id = self.words.intern(Key::new(word)) as usize;
        self.usages.resize(self.words.len(), Usage::default());
        self.usages[id].documents += usage.documents;
        self.usages[id].total.merge(usage.total);
    }
}

/// Counts whose word ids are still those of their segments.
pub(super) struct Draft {
    shelf: Shelf,
    id_shelf: Shelf,
    /// Each batch with its document ids and its segment.
    batches: Vec<(Place, Span, usize)>,
    segments: Vec<Segment>,
}

struct Segment {
    number: usize,
    words: usize,
    buckets: Vec<Span>,
}

impl Draft {
    /// Counts `records`, which come after `first` others.
    pub fn count(
        first: usize,
        records: impl Iterator<Item = Result<Record>> + Send,
        tokenizer: &Tokenizer,
        job: &Job,
    ) -> Result<Self> {
        let (shelf, id_shelf) = (Shelf::new(job.share()), Shelf::new(job.share() / 16));
        let allowance = job.share() / rayon::current_num_threads();
        let (numbers, segments, mut batches) = (AtomicUsize::new(0), Mutex::new(Vec::new()), Vec::new());
        let fresh = || Counter { segment: numbers.fetch_add(1, Ordering::Relaxed), ..Counter::default() };
        let seal =
            |counter: Counter| counter.seal(&shelf).map(|segment| segments.lock().expect("no panic").push(segment));
        let count = |counter: &mut Counter, chunk: Chunk| {
            if counter.bytes() > allowance {
                seal(std::mem::replace(counter, fresh()))?;
            }
            chunk.records.iter().try_for_each(|record| counter.add(record, tokenizer))?;
            let ids: Vec<&Cell> = chunk.records.iter().map(|record| &record.id).collect();
            Ok((counter.batch.shelve(chunk.first, &shelf)?, id_shelf.put(&ids)?, counter.segment))
        };
        let keep = |batch| {
            batches.push(batch);
            Ok::<_, Error>(())
        };
        map_chunks_from(first, records, job, fresh, count, keep)?.into_par_iter().try_for_each(seal)?;
        Ok(Self { shelf, id_shelf, batches, segments: segments.into_inner().expect("no panic") })
    }

    pub fn documents(&self) -> usize {
        self.batches.iter().map(|(place, ..)| place.documents).sum()
    }

    /// The words of each bucket, with their usage over all segments.
    pub fn buckets(&self) -> impl Iterator<Item = Result<Usages>> {
        (0..BUCKETS).map(|bucket| {
            let mut merged = Usages::default();
            for segment in &self.segments {
                self.read_bucket(segment.buckets[bucket], |_, word, usage| merged.add(word, usage))?;
            }
            Ok(merged)
        })
    }

    fn read_bucket(&self, span: Span, mut visit: impl FnMut(u32, &str, Usage)) -> Result<()> {
        self.shelf.with(span, &mut Vec::new(), |bytes| {
            let words: Vec<(u32, &str, Usage)> = postcard::from_bytes(bytes).expect("the shelf holds what was put");
            words.into_iter().for_each(|(id, word, usage)| visit(id, word, usage));
        })
    }

    /// The batches under the ids of `vocabulary`, without the words that it lacks; and how many documents are empty.
    pub fn renumber(self, vocabulary: &Vocabulary, job: &Job) -> Result<(Batches, usize)> {
        let (shelf, empty) = (Shelf::new(2 * job.share()), AtomicUsize::new(0));
        let mut places = Vec::with_capacity(self.batches.len());
        for segment in &self.segments {
            let new_ids: Vec<_> = std::iter::repeat_with(|| AtomicU32::new(UNSEEN)).take(segment.words).collect();
            segment.buckets.par_iter().with_min_len(BUCKETS * PARALLEL_WORDS / segment.words.max(1)).try_for_each(
                |&span| {
                    self.read_bucket(span, |id, word, _| {
                        new_ids[id as usize].store(vocabulary.id(word).unwrap_or(UNSEEN), Ordering::Relaxed)
                    })
                },
            )?;
            let own = self.batches.par_iter().filter(|&&(.., number)| number == segment.number);
            let buffers = <(Vec<u32>, Vec<u64>, BatchBuffer)>::default;
            let renumbered = own.map_init(buffers, |(buffer, entries, batch), (place, ..)| {
                job.report(Progress::Working)?;
                place.with(&self.shelf, buffer, |old| {
                    for row in old.rows() {
                        entries.clear();
                        let new_id = |id: u32| u64::from(new_ids[id as usize].load(Ordering::Relaxed));
                        entries.extend(row.iter().map(|(id, count)| new_id(id) << 32 | u64::from(count.to_bits())));
                        entries.sort_unstable();
                        entries.truncate(entries.partition_point(|entry| (entry >> 32) as u32 != UNSEEN));
                        batch.ids.extend(entries.iter().map(|entry| (entry >> 32) as u32));
                        batch.counts.extend(entries.iter().map(|&entry| f32::from_bits(entry as u32)));
                        batch.end_document();
                        if entries.is_empty() {
                            empty.fetch_add(1, Ordering::Relaxed);
                        }
                    }
                })?;
                batch.shelve(place.first, &shelf)
            });
            places.extend(renumbered.collect::<Result<Vec<_>>>()?);
        }
        places.sort_unstable_by_key(|place| place.first);
        let ids = self.batches.iter().map(|&(_, ids, _)| ids).collect();
        Ok((Batches { places, shelf, ids, id_shelf: self.id_shelf }, empty.into_inner()))
    }
}

/// One thread's words, and the batch that it is filling.
#[derive(Default)]
struct Counter {
    segment: usize,
    words: Vocabulary,
    usages: Vec<Usage>,
    /// Each word's count in the current document, and a list of those above 0.
    counts: Vec<f32>,
    seen: Vec<u32>,
    batch: BatchBuffer,
    buffers: Buffers,
    /// The last count format's word ids, and the id here of each that has come up.
    foreign: Option<(Arc<WordIds>, Vec<u32>)>,
}

impl Counter {
    /// With room for the vectors' growth and for sealing.
    fn bytes(&self) -> usize {
        2 * (self.words.bytes() + self.usages.len() * (size_of::<Usage>() + 4))
    }

    fn add(&mut self, record: &Record, tokenizer: &Tokenizer) -> Result<()> {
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
                let limit = crate::Bytes(limits::DOCUMENT_BYTES);
                return Err(Error::Data(format!("document {} is over the limit of {limit}; split it", record.id)));
            }
            Body::Text(text) => tokenizer.scan(
                text,
                &mut self.buffers,
                #[inline(always)]
                |key| tally(words.intern(key), 1.0),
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
        self.usages.resize(self.words.len(), Usage::default());
        self.batch.ids.extend(&self.seen[..distinct]);
        self.batch.counts.extend(self.seen[..distinct].iter().map(|&id| {
            let (count, usage) = (std::mem::take(&mut self.counts[id as usize]), &mut self.usages[id as usize]);
            usage.documents += 1;
            usage.total.add(count.into());
            count
        }));
        self.batch.end_document();
        Ok(())
    }

    fn seal(self, shelf: &Shelf) -> Result<Segment> {
        let hasher = foldhash::quality::FixedState::default();
        let mut buckets = vec![Vec::new(); BUCKETS];
        (0..).zip(self.words.iter()).for_each(|(id, word)| buckets[hasher.hash_one(word) as usize % BUCKETS].push(id));
        let entry = |&id: &u32| (id, self.words.word(id), self.usages[id as usize]);
        let buckets = buckets.iter().map(|ids| shelf.put(&ids.iter().map(entry).collect::<Vec<_>>()));
        Ok(Segment { number: self.segment, words: self.words.len(), buckets: buckets.collect::<Result<_>>()? })
    }
}
