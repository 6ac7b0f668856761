//! The first pass over the records. Each thread counts words under ids of its own, so threads share nothing. A
//! thread's word list is sealed into a segment when it outgrows its share of memory, and at the end. Once the
//! vocabulary is known, the batches are renumbered.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use rayon::prelude::*;

use super::SetAside;
use super::batch::{BatchBuffer, Batches, Place};
use super::counter::{Counter, UNSEEN};
use super::segment::{BUCKETS, Segment, Usages};
use crate::store::{Shelf, Span};
use crate::stream::map_chunks_from;
use crate::{Cell, Chunk, Error, Job, Progress, Record, Result, Tokenizer, Vocabulary};

/// Fewer words than this are not worth handing to another thread.
const PARALLEL_WORDS: usize = 4096;

/// Counts whose word ids are still those of their segments.
pub(super) struct Draft {
    shelf: Shelf,
    id_shelf: Shelf,
    /// Each batch with its document ids and its segment.
    batches: Vec<(Place, Span, usize)>,
    segments: Vec<Segment>,
    pub set_aside: SetAside,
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
        let fresh = || Counter::new(numbers.fetch_add(1, Ordering::Relaxed));
        let seal =
            |counter: Counter| counter.seal(&shelf).map(|segment| segments.lock().expect("no panic").push(segment));
        let count = |counter: &mut Counter, chunk: Chunk| {
            if counter.bytes() > allowance {
                seal(std::mem::replace(counter, fresh()))?;
            }
            counter.add_all(&chunk, tokenizer)?;
            let ids: Vec<&Cell> = chunk.records.iter().map(|record| &record.id).collect();
            let batch = (counter.batch.shelve(chunk.first, &shelf)?, id_shelf.put(&ids)?, counter.segment);
            Ok((batch, std::mem::take(&mut counter.set_aside)))
        };
        let mut set_aside = SetAside::default();
        let keep = |(batch, more)| {
            set_aside.merge(more);
            batches.push(batch);
            Ok::<_, Error>(())
        };
        map_chunks_from(first, records, job, fresh, count, keep)?.into_par_iter().try_for_each(seal)?;
        Ok(Self { shelf, id_shelf, batches, segments: segments.into_inner().expect("no panic"), set_aside })
    }

    pub fn documents(&self) -> usize {
        self.batches.iter().map(|(place, ..)| place.documents).sum()
    }

    /// The words of each bucket, with their usage over all segments.
    pub fn buckets(&self) -> impl Iterator<Item = Result<Usages>> {
        let most = self.segments.iter().map(|segment| segment.words).max().unwrap_or(0);
        (0..BUCKETS).map(move |bucket| {
            let mut merged = Usages::default();
            merged.words.reserve(most / BUCKETS * 3 / 2);
            for segment in &self.segments {
                segment.read(bucket, &self.shelf, |_, word, usage| merged.add(word, usage))?;
            }
            Ok(merged)
        })
    }

    /// The batches under the ids of `vocabulary`, without the words that it lacks; and how many documents are empty.
    pub fn renumber(self, vocabulary: &Vocabulary, job: &Job) -> Result<(Batches, usize)> {
        let (shelf, empty) = (Shelf::new(2 * job.share()), AtomicUsize::new(0));
        let mut places = Vec::with_capacity(self.batches.len());
        for segment in &self.segments {
            let new_ids: Vec<_> = std::iter::repeat_with(|| AtomicU32::new(UNSEEN)).take(segment.words).collect();
            (0..BUCKETS).into_par_iter().with_min_len(BUCKETS * PARALLEL_WORDS / segment.words.max(1)).try_for_each(
                |bucket| {
                    segment.read(bucket, &self.shelf, |id, word, _| {
                        new_ids[id as usize].store(vocabulary.id(word).unwrap_or(UNSEEN), Ordering::Relaxed)
                    })
                },
            )?;
            let own = self.batches.par_iter().filter(|&&(.., number)| number == segment.number);
            let buffers = <(Vec<u32>, Vec<u64>, BatchBuffer)>::default;
            let renumbered = own.map_init(buffers, |(buffer, entries, batch), (place, ..)| {
                job.report(Progress::Working)?;
                place.with(&self.shelf, buffer, |old| {
                    for (index, row) in old.whole_rows().enumerate() {
                        entries.clear();
                        let new_id = |id: u32| u64::from(new_ids[id as usize].load(Ordering::Relaxed));
                        entries.extend(row.iter().map(|(id, count)| new_id(id) << 32 | u64::from(count.to_bits())));
                        entries.sort_unstable();
                        entries.truncate(entries.partition_point(|entry| (entry >> 32) as u32 != UNSEEN));
                        let counts = entries.iter().map(|&entry| f32::from_bits(entry as u32));
                        batch.rows.push_apart(entries.iter().map(|entry| (entry >> 32) as u32), counts);
                        batch.end_document(old.checksums[index], old.is_muted(index));
                        if entries.is_empty() || old.is_muted(index) {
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
