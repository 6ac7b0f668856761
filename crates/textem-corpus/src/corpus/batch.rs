//! Sparse counts: one document's, a batch's, and the shelf of all batches.

use serde::{Deserialize, Serialize};

use crate::store::{Shelf, Span};
use crate::{Error, Result, limits};

/// Documents in a block. No batch crosses a block's bounds.
pub const BLOCK: usize = 256;
/// A batch of long documents ends at so many entries, so that threads can share the work evenly.
const ENTRIES: usize = 1 << 14;

/// One document's counts, borrowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<'a> {
    /// Word ids, ascending.
    pub ids: &'a [u32],
    /// Their counts, all above 0.
    pub counts: &'a [f32],
}

impl<'a> Row<'a> {
    /// Each id with its count.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone + 'a {
        self.ids.iter().copied().zip(self.counts.iter().copied())
    }

    /// The number of tokens.
    pub fn length(self) -> f64 {
        let (fours, rest) = self.counts.as_chunks::<4>();
        let sums =
            fours.iter().fold([0.0; 4], |sums: [f64; 4], four| std::array::from_fn(|i| sums[i] + f64::from(four[i])));
        sums.iter().sum::<f64>() + rest.iter().map(|&count| f64::from(count)).fold(0.0, |sum, count| sum + count)
    }

    /// Whether it has no known word.
    pub fn is_empty(self) -> bool {
        self.ids.is_empty()
    }

    /// A copy.
    pub fn to_document(self) -> Document {
        Document { ids: self.ids.to_vec(), counts: self.counts.to_vec() }
    }
}

/// One document's counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub(crate) ids: Vec<u32>,
    pub(crate) counts: Vec<f32>,
}

impl Document {
    /// A document of (word id, count) pairs in any order. Repeated ids add up, and zeros are left out.
    pub fn new(entries: impl IntoIterator<Item = (u32, f32)>) -> Result<Self> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(id, _)| id);
        let mut document = Self { ids: Vec::with_capacity(entries.len()), counts: Vec::with_capacity(entries.len()) };
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            let count = run.iter().map(|&(_, count)| checked_count(count)).sum::<Result<f32>>()?;
            if count > 0.0 {
                document.ids.push(run[0].0);
                document.counts.push(count);
            }
        }
        Ok(document)
    }

    /// A document of these word ids, one for each token.
    pub fn from_tokens(mut tokens: Vec<u32>) -> Self {
        tokens.sort_unstable();
        let (ids, counts) = tokens.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32)).unzip();
        Self { ids, counts }
    }

    /// The counts, borrowed.
    pub fn row(&self) -> Row<'_> {
        Row { ids: &self.ids, counts: &self.counts }
    }
}

#[inline]
pub(crate) fn checked_count(count: f32) -> Result<f32> {
    if (0.0..=limits::COUNT).contains(&count) {
        return Ok(count);
    }
    Err(Error::Data(format!("a word's count must be from 0 to {}, got {count}", limits::COUNT)))
}

/// Neighboring documents, in compressed sparse row form.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    first: usize,
    /// The documents' numbers in the corpus, if this is a batch of a sample.
    numbers: Option<&'a [u32]>,
    pub(super) ends: &'a [u32],
    pub(super) checksums: &'a [u32],
    pub(super) ids: &'a [u32],
    pub(super) counts: &'a [f32],
}

impl<'a> Batch<'a> {
    pub(crate) fn first(self) -> usize {
        self.first
    }

    /// Its documents, each with its number in the corpus. Random choices are keyed on those.
    pub fn numbered(self) -> impl Iterator<Item = (usize, Row<'a>)> {
        (self.first..self.first + self.ends.len())
            .map(move |place| self.numbers.map_or(place, |numbers| numbers[place] as usize))
            .zip(self.rows())
    }

    /// A batch of a sample, with the numbers that all of the sample's documents have in the corpus.
    pub(crate) fn of_sample(self, numbers: Option<&'a [u32]>) -> Self {
        Self { numbers, ..self }
    }

    /// Its documents, in order.
    pub fn rows(self) -> impl ExactSizeIterator<Item = Row<'a>> + Clone {
        (0..self.ends.len()).map(move |index| self.row(index))
    }

    fn row(self, index: usize) -> Row<'a> {
        let entries = index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[index] as usize;
        Row { ids: &self.ids[entries.clone()], counts: &self.counts[entries] }
    }
}

/// A batch being filled.
#[derive(Default)]
pub(super) struct BatchBuffer {
    pub ends: Vec<u32>,
    pub checksums: Vec<u32>,
    pub ids: Vec<u32>,
    pub counts: Vec<f32>,
}

impl BatchBuffer {
    /// Ends the document that has this [`Lexicon::checksum`](crate::Lexicon::checksum).
    pub fn end_document(&mut self, checksum: u32) {
        self.ends.push(self.ids.len() as u32);
        self.checksums.push(checksum);
    }

    /// Moves the batch onto the shelf, and leaves the buffer empty.
    pub fn shelve(&mut self, first: usize, shelf: &Shelf) -> Result<Place> {
        let documents = self.ends.len();
        self.ends.append(&mut self.checksums);
        self.ends.append(&mut self.ids);
        self.ends.extend(self.counts.drain(..).map(f32::to_bits));
        let span = shelf.push(bytemuck::cast_slice(&self.ends))?;
        self.ends.clear();
        Ok(Place { first, documents, span })
    }
}

/// Which documents a batch holds, and where it lies.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub first: usize,
    pub documents: usize,
    pub(super) span: Span,
}

/// All batches of a corpus, in order.
pub(crate) struct Batches {
    pub places: Vec<Place>,
    pub shelf: Shelf,
    /// Each batch's document ids.
    pub(super) ids: Vec<Span>,
    pub(super) id_shelf: Shelf,
}

impl Place {
    pub(super) fn with<T>(&self, shelf: &Shelf, buffer: &mut Vec<u32>, read: impl FnOnce(Batch<'_>) -> T) -> Result<T> {
        shelf.with(self.span, buffer, |bytes| {
            let (ends, rest) = bytemuck::cast_slice::<_, u32>(bytes).split_at(self.documents);
            let (checksums, entries) = rest.split_at(self.documents);
            let (ids, counts) = entries.split_at(entries.len() / 2);
            read(Batch { first: self.first, numbers: None, ends, checksums, ids, counts: bytemuck::cast_slice(counts) })
        })
    }
}

impl Batches {
    /// Batches whose documents have no ids.
    pub(super) fn without_ids(places: Vec<Place>, shelf: Shelf) -> Self {
        Self { places, shelf, ids: Vec::new(), id_shelf: Shelf::new(0) }
    }

    /// Copies of the documents that `source` hands to its argument. Past `allowance` bytes, they go to disk.
    pub fn gather(
        allowance: usize,
        source: impl FnOnce(&mut dyn FnMut(Row<'_>) -> Result<()>) -> Result<()>,
    ) -> Result<Self> {
        let (shelf, mut places, mut batch, mut documents) =
            (Shelf::new(allowance), Vec::new(), BatchBuffer::default(), 0);
        source(&mut |row| {
            batch.ids.extend(row.ids);
            batch.counts.extend(row.counts);
            batch.end_document(0);
            documents += 1;
            if documents % BLOCK == 0 || batch.ids.len() >= ENTRIES {
                places.push(batch.shelve(documents - batch.ends.len(), &shelf)?);
            }
            Ok(())
        })?;
        if !batch.ends.is_empty() {
            places.push(batch.shelve(documents - batch.ends.len(), &shelf)?);
        }
        Ok(Self::without_ids(places, shelf))
    }

    pub fn with<T>(&self, place: &Place, buffer: &mut Vec<u32>, read: impl FnOnce(Batch<'_>) -> T) -> Result<T> {
        place.with(&self.shelf, buffer, read)
    }

    pub fn try_for_each(&self, mut visit: impl FnMut(Batch<'_>) -> Result<()>) -> Result<()> {
        let mut buffer = Vec::new();
        self.places.iter().try_for_each(|place| self.with(place, &mut buffer, &mut visit)?)
    }

    pub fn select(&self, documents: &[usize]) -> Result<Vec<(Document, u32)>> {
        let place_of = |document| self.places.partition_point(|place| place.first + place.documents <= document);
        let mut wanted: Vec<_> =
            documents.iter().enumerate().map(|(slot, &document)| (place_of(document), slot)).collect();
        wanted.sort_unstable();
        let (mut selected, mut buffer) = (vec![Default::default(); documents.len()], Vec::new());
        for group in wanted.chunk_by(|a, b| a.0 == b.0) {
            self.with(&self.places[group[0].0], &mut buffer, |batch| {
                for &(_, slot) in group {
                    let index = documents[slot] - batch.first;
                    selected[slot] = (batch.row(index).to_document(), batch.checksums[index]);
                }
            })?;
        }
        Ok(selected)
    }
}
