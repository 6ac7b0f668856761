//! A corpus: every document's word counts, in batches that lie in memory or on disk.

mod batch;
mod build;
mod census;
pub(crate) mod cluster;
mod counter;
mod draft;
mod export;
mod file;
mod intake;
mod labels;
mod segment;
mod spool;
mod stats;
mod subset;
mod summary;

use std::sync::Arc;

use sprs::{CsMatI, CsMatViewI};

pub(crate) use batch::Batches;
pub use batch::{BLOCK, Batch, Document, Row};
use cluster::Parts;
pub use export::CountFormat;
pub(crate) use file::CorpusFile;
pub use labels::{Labels, class_key};
pub use stats::Stats;
pub use summary::{Dropped, Reason, Summary};

use crate::{Body, Error, Job, Lexicon, Record, Result, TextSettings, Vocabulary, WordIds};

/// Documents as bags of words, with their labels and the [`Lexicon`] that made them.
pub struct Corpus {
    lexicon: Arc<Lexicon>,
    word_totals: Vec<f64>,
    document_frequencies: Vec<u32>,
    labels: Labels,
    summary: Summary,
    pub(crate) storage: Storage,
}

pub(crate) enum Storage {
    Local(Batches),
    Remote(Parts),
}

impl Corpus {
    /// Counts unlabeled texts.
    pub fn from_texts<I>(texts: I, settings: &TextSettings) -> Result<Self>
    where
        I: IntoIterator<Item: Into<String>, IntoIter: Send>,
    {
        Self::from_records(texts.into_iter().map(Record::new), settings)
    }

    /// Counts records that are in memory. [`Corpus::build`] takes them from a [`Reader`](crate::Reader).
    pub fn from_records(
        records: impl IntoIterator<Item = Record, IntoIter: Send>,
        settings: &TextSettings,
    ) -> Result<Self> {
        Self::build(records.into_iter().map(Ok), settings, &Job::default())
    }

    /// Takes a documents × words matrix as it is. Without `words`, they are known by their columns alone.
    pub fn from_matrix(counts: CsMatViewI<'_, f32, u32, usize>, words: Option<Vocabulary>) -> Result<Self> {
        let ids = Arc::new(words.map_or(WordIds::Unnamed(counts.cols()), WordIds::Named));
        let by_document = counts.to_csr();
        let records = (0..by_document.rows()).filter_map(|document| by_document.outer_view(document)).map(|row| {
            Record::new(Body::Counts(row.iter().map(|(word, &count)| (word as u32, count)).collect(), Arc::clone(&ids)))
        });
        Self::from_records(records, &TextSettings::default())
    }

    /// The counts as a documents × words matrix.
    pub fn to_matrix(&self) -> Result<CsMatI<f32, u32, usize>> {
        let (mut ends, mut ids, mut counts) = (vec![0], Vec::new(), Vec::new());
        self.for_each_row(|_, row| {
            ids.extend(row.ids);
            counts.extend(row.counts);
            ends.push(ids.len());
        })?;
        Ok(CsMatI::new((self.len(), self.vocabulary().len()), ends, ids, counts))
    }

    /// The number of documents, which is at least 1.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.summary.documents
    }

    /// The text settings and the vocabulary.
    pub fn lexicon(&self) -> &Arc<Lexicon> {
        &self.lexicon
    }

    /// The words. Those of a text corpus are in order of falling frequency.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.lexicon.vocabulary()
    }

    /// Each word's count over all documents.
    pub fn word_totals(&self) -> &[f64] {
        &self.word_totals
    }

    /// For each word, the number of documents that have it.
    pub fn document_frequencies(&self) -> &[u32] {
        &self.document_frequencies
    }

    /// The classes, and each document's.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// What was kept and what was dropped.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Copies of the documents with these numbers, in the order asked for. Panics if one is out of range.
    pub fn select(&self, documents: &[usize]) -> Result<Vec<Document>> {
        Ok(self.select_with_checksums(documents)?.into_iter().map(|(document, _)| document).collect())
    }

    /// The same, each with the [`Lexicon::checksum`] of what it was counted from.
    pub fn select_with_checksums(&self, documents: &[usize]) -> Result<Vec<(Document, u32)>> {
        match &self.storage {
            Storage::Local(batches) => batches.select(documents),
            Storage::Remote(parts) => parts.select(documents),
        }
    }

    /// Visits every document in order, with its number, on the calling thread.
    pub fn for_each_row(&self, mut visit: impl FnMut(usize, Row<'_>)) -> Result<()> {
        self.local()?.try_for_each(|batch| {
            batch.numbered().for_each(|(number, row)| visit(number, row));
            Ok(())
        })
    }

    /// Refuses work that needs more memory than the job has, and moves the counts to disk if they are in its way.
    /// Returns the bytes that are spare.
    pub fn make_room(&self, needed: usize, job: &Job) -> Result<usize> {
        // A tenth is kept back for the allocator and the threads' buffers.
        let spare = job.room_after(needed.saturating_add(self.profile_bytes()))?.saturating_sub(job.memory().0 / 10);
        match &self.storage {
            Storage::Local(batches) if batches.shelf.resident() > spare => batches.shelf.spill().map(|()| spare),
            Storage::Local(batches) => Ok(spare - batches.shelf.resident()),
            Storage::Remote(_) => Ok(spare),
        }
    }

    fn local(&self) -> Result<&Batches> {
        match &self.storage {
            Storage::Local(batches) => Ok(batches),
            Storage::Remote(_) => Err(Error::Data("this needs the documents on one machine".into())),
        }
    }

    /// The memory that stays in use when the counts are on disk.
    pub(crate) fn profile_bytes(&self) -> usize {
        self.vocabulary().bytes() + 12 * self.vocabulary().len() + 5 * self.len()
    }

    /// A checksum of the words and the counts.
    pub(crate) fn fingerprint(&self) -> Result<u32> {
        let mut hasher = crc32fast::Hasher::new();
        self.vocabulary().iter().for_each(|word| hasher.update(word.as_bytes()));
        self.for_each_row(|number, row| {
            hasher.update(&(number as u64).to_le_bytes());
            hasher.update(bytemuck::cast_slice(row.ids));
            hasher.update(bytemuck::cast_slice(row.counts));
        })?;
        Ok(hasher.finalize())
    }
}

impl std::fmt::Debug for Corpus {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Corpus({} documents, {} words)", self.len(), self.vocabulary().len())
    }
}
