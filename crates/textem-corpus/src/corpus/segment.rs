//! Words with their usage: in memory, and sealed on a shelf.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use textem_math::ExactSum;

use crate::store::{Shelf, Span};
use crate::vocabulary::Key;
use crate::{Result, Vocabulary};

/// A segment's words are split by hash, so that segments can be merged one small bucket at a time.
pub(super) const BUCKETS: usize = 64;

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

/// The words that one thread counted, under ids of its own.
pub(super) struct Segment {
    pub number: usize,
    pub words: usize,
    buckets: Vec<Span>,
}

/// A word in a bucket. A bucket holds its number of words, their entries, and their text.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    total: ExactSum,
    documents: u32,
    id: u32,
    length: u64,
}

impl Segment {
    pub fn seal(number: usize, Usages { words, usages }: Usages, shelf: &Shelf) -> Result<Self> {
        let (hasher, room) = (foldhash::quality::FixedState::default(), words.len() / BUCKETS * 9 / 8);
        let mut buckets: Vec<_> =
            (0..BUCKETS).map(|_| (String::with_capacity(8 * room), Vec::with_capacity(room))).collect();
        for ((id, word), Usage { documents, total }) in (0..).zip(words.iter()).zip(usages) {
            let (text, entries) = &mut buckets[hasher.hash_one(word) as usize % BUCKETS];
            text.push_str(word);
            entries.push(Entry { total, documents, id, length: word.len() as u64 });
        }
        let put = |(text, entries): (String, Vec<Entry>)| {
            shelf.push(&[bytemuck::bytes_of(&entries.len()), bytemuck::cast_slice(&entries), text.as_bytes()].concat())
        };
        Ok(Self { number, words: words.len(), buckets: buckets.into_iter().map(put).collect::<Result<_>>()? })
    }

    /// Visits the words of one bucket, each with its id.
    pub fn read(&self, bucket: usize, shelf: &Shelf, mut visit: impl FnMut(u32, &str, Usage)) -> Result<()> {
        shelf.with(self.buckets[bucket], &mut Vec::new(), |bytes| {
            let (count, rest) = bytes.split_at(size_of::<usize>());
            let (entries, text) = rest.split_at(bytemuck::pod_read_unaligned::<usize>(count) * size_of::<Entry>());
            let mut text = str::from_utf8(text).expect("the shelf holds what was put");
            for entry in entries.as_chunks::<{ size_of::<Entry>() }>().0 {
                let Entry { total, documents, id, length } = bytemuck::pod_read_unaligned(entry);
                let word;
                (word, text) = text.split_at(length as usize);
                visit(id, word, Usage { documents, total });
            }
        })
    }
}
