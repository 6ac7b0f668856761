//! Documents in batches, and the shelf of all batches.

use textem_math::Rows;

use crate::store::{Shelf, Span};
use crate::{Document, Result, Row};

/// Documents in a block. No batch crosses a block's bounds.
pub const BLOCK: usize = 256;
/// A batch of long documents ends at so many entries, so that threads can share the work evenly.
const ENTRIES: usize = 1 << 14;

/// Set in a document's end if it is muted: a surplus copy of a template, which a fit sees as empty unless it has a label.
const MUTED: u32 = 1 << 31;

/// A document with its [`Lexicon::checksum`](crate::Lexicon::checksum), and whether it is muted.
pub(super) type Selected = (Document, u32, bool);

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
    pub fn of_sample(self, numbers: Option<&'a [u32]>) -> Self {
        Self { numbers, ..self }
    }

    /// Its documents, in order. The surplus copies of a template are empty.
    pub fn rows(self) -> impl ExactSizeIterator<Item = Row<'a>> + Clone {
        (0..self.ends.len()).map(move |index| if self.is_muted(index) { Row::new(&[], &[]) } else { self.row(index) })
    }

    /// Its documents, each with all of its words.
    pub(super) fn whole_rows(self) -> impl ExactSizeIterator<Item = Row<'a>> + Clone {
        (0..self.ends.len()).map(move |index| self.row(index))
    }

    pub(super) fn is_muted(self, index: usize) -> bool {
        self.ends[index] & MUTED != 0
    }

    fn end(self, index: usize) -> u32 {
        self.ends[index] & !MUTED
    }

    fn row(self, index: usize) -> Row<'a> {
        let entries = index.checked_sub(1).map_or(0, |before| self.end(before) as usize)..self.end(index) as usize;
        Row::new(&self.ids[entries.clone()], &self.counts[entries])
    }
}

/// A batch being filled.
#[derive(Default)]
pub(super) struct BatchBuffer {
    pub rows: Rows,
    /// Each document's [`Lexicon::checksum`](crate::Lexicon::checksum).
    pub checksums: Vec<u32>,
    muted: Vec<usize>,
}

impl BatchBuffer {
    /// Ends the document that was last added to the rows.
    pub fn end_document(&mut self, checksum: u32, is_muted: bool) {
        self.muted.extend(is_muted.then_some(self.checksums.len()));
        self.checksums.push(checksum);
    }

    /// Moves the batch onto the shelf, and leaves the buffer empty.
    pub fn shelve(&mut self, first: usize, shelf: &Shelf) -> Result<Place> {
        let (Rows { ends, ids, values }, documents) = (&self.rows, self.rows.len());
        let mut ends: Vec<u32> = ends.iter().map(|&end| end as u32).collect();
        self.muted.drain(..).for_each(|index| ends[index] |= MUTED);
        let span =
            shelf.push(bytemuck::cast_slice(&[&ends, &self.checksums, ids, bytemuck::cast_slice(values)].concat()))?;
        self.rows.clear();
        self.checksums.clear();
        Ok(Place { first, documents, span })
    }
}

/// Which documents a batch holds, and where it lies.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Place {
    pub first: usize,
    pub documents: usize,
    pub(super) span: Span,
}

/// All batches of a corpus, in order.
pub struct Batches {
    /// Which documents each holds.
    pub places: Vec<Place>,
    pub(super) shelf: Shelf,
    /// Each batch's document ids, which only a saved corpus shows.
    #[cfg_attr(not(feature = "disk"), expect(dead_code))]
    pub(super) ids: Vec<Span>,
    #[cfg_attr(not(feature = "disk"), expect(dead_code))]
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
            batch.rows.push_apart(row.ids.iter().copied(), row.counts.iter().copied());
            batch.end_document(0, false);
            documents += 1;
            if documents % BLOCK == 0 || batch.rows.entries() >= ENTRIES {
                places.push(batch.shelve(documents - batch.rows.len(), &shelf)?);
            }
            Ok(())
        })?;
        if !batch.rows.is_empty() {
            places.push(batch.shelve(documents - batch.rows.len(), &shelf)?);
        }
        Ok(Self::without_ids(places, shelf))
    }

    /// Lends one batch to `read`; `buffer` holds it if it has to come from disk.
    pub fn with<T>(&self, place: &Place, buffer: &mut Vec<u32>, read: impl FnOnce(Batch<'_>) -> T) -> Result<T> {
        place.with(&self.shelf, buffer, read)
    }

    /// Lends each batch to `visit`, in order.
    pub fn try_for_each(&self, mut visit: impl FnMut(Batch<'_>) -> Result<()>) -> Result<()> {
        let mut buffer = Vec::new();
        self.places.iter().try_for_each(|place| self.with(place, &mut buffer, &mut visit)?)
    }

    pub(super) fn select(&self, documents: &[usize]) -> Result<Vec<Selected>> {
        let place_of = |document| self.places.partition_point(|place| place.first + place.documents <= document);
        let mut wanted: Vec<_> =
            documents.iter().enumerate().map(|(slot, &document)| (place_of(document), slot)).collect();
        wanted.sort_unstable();
        let (mut selected, mut buffer) = (vec![Default::default(); documents.len()], Vec::new());
        for group in wanted.chunk_by(|a, b| a.0 == b.0) {
            self.with(&self.places[group[0].0], &mut buffer, |batch| {
                for &(_, slot) in group {
                    let index = documents[slot] - batch.first;
                    selected[slot] = (batch.row(index).to_document(), batch.checksums[index], batch.is_muted(index));
                }
            })?;
        }
        Ok(selected)
    }
}
