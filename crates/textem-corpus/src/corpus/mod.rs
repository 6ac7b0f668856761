//! A corpus: every document's word counts, in batches that lie in memory or on disk.

mod batch;
mod build;
mod census;
#[cfg(feature = "cluster")]
pub mod cluster;
mod counter;
mod document;
mod draft;
#[cfg(feature = "disk")]
mod export;
mod file;
mod intake;
mod labels;
#[cfg(feature = "matrix")]
mod matrix;
mod placeholders;
mod segment;
mod small_text;
mod spool;
mod stats;
mod subset;
mod summary;
#[cfg(feature = "cluster")]
mod survey;
mod tally;

use std::sync::Arc;

use batch::Selected;
pub use batch::{BLOCK, Batch, Batches};
pub use document::{Document, Row};
#[cfg(feature = "disk")]
pub use export::CountFormat;
pub use file::CorpusFile;
pub use labels::{LABEL_SEPARATORS, Labels, WordGroup, class_key};
pub use placeholders::Placeholders;
pub use stats::Stats;
pub use summary::{Dropped, Reason, SetAside, Summary};

use crate::vectors::Sources;
use crate::{DataError, Job, Lexicon, Record, Result, TextSettings, Vocabulary};

/// Documents as bags of words, with their labels and the [`Lexicon`] that made them.
pub struct Corpus {
    lexicon: Arc<Lexicon>,
    word_totals: Vec<f64>,
    document_frequencies: Vec<u32>,
    labels: Labels,
    summary: Summary,
    storage: Storage,
    sources: Option<Sources>,
}

/// Where a corpus's counts are.
pub enum Storage {
    /// On this machine.
    Local(Batches),
    /// In parts on others.
    Remote(Box<dyn Remote>),
}

/// Counts that lie in parts on other machines.
pub trait Remote: Send + Sync {
    /// See [`Corpus::select_with_checksums`].
    fn select(&self, documents: &[usize]) -> Result<Vec<Selected>>;

    /// Has every part run the `method` of this `name`, and returns the sum of their statistics. A part's state starts
    /// empty in a fit's pass 0, and after that is the one that its last pass left.
    fn pass(&self, name: &str, method: Vec<u8>, pass: usize) -> Result<Vec<u8>>;
}

impl Corpus {
    /// Counts unlabeled texts.
    pub fn from_texts<I>(texts: I, settings: &TextSettings) -> Result<Self>
    where
        I: IntoIterator<Item: Into<String>, IntoIter: Send>,
    {
        Self::from_records(texts.into_iter().map(Record::new), settings)
    }

    /// Counts records that are in memory. [`Corpus::build`] takes them from a reader.
    pub fn from_records(
        records: impl IntoIterator<Item = Record, IntoIter: Send>,
        settings: &TextSettings,
    ) -> Result<Self> {
        Self::build(records.into_iter().map(Ok), settings, &Job::default())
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

    /// Copies of the documents with these numbers, in the order asked for, as a fit sees them: the surplus copies of a
    /// template are empty. Panics if one is out of range.
    pub fn select(&self, documents: &[usize]) -> Result<Vec<Document>> {
        let heard =
            |(document, _, is_muted)| if is_muted { Document::default().over(self.lexicon.mark()) } else { document };
        Ok(self.fetch(documents)?.into_iter().map(heard).collect())
    }

    /// The same for documents with a label, which keep their words: each with the [`Lexicon::checksum`] of
    /// what it was counted from.
    pub fn select_with_checksums(&self, documents: &[usize]) -> Result<Vec<(Document, u32)>> {
        Ok(self.fetch(documents)?.into_iter().map(|(document, checksum, _)| (document, checksum)).collect())
    }

    /// The vectors of the documents with these numbers, if the settings have any. An encoder makes them only now.
    pub fn vectors(&self, documents: &[usize], job: &Job) -> Result<Option<textem_math::Table<f32>>> {
        self.sources.as_ref().map(|sources| sources.select(documents, &self.lexicon, job)).transpose()
    }

    fn fetch(&self, documents: &[usize]) -> Result<Vec<Selected>> {
        let selected = match &self.storage {
            Storage::Local(batches) => batches.select(documents),
            Storage::Remote(parts) => parts.select(documents),
        };
        Ok(selected?
            .into_iter()
            .map(|(document, checksum, is_muted)| (document.over(self.lexicon.mark()), checksum, is_muted))
            .collect())
    }

    /// Visits every document in order, with its number and all of its words, on the calling thread.
    pub fn for_each_row(&self, mut visit: impl FnMut(usize, Row<'_>)) -> Result<()> {
        self.local()?.try_for_each(|batch| {
            (batch.first()..)
                .zip(batch.whole_rows())
                .for_each(|(number, row)| visit(number, Row { words: Some(self.lexicon.mark()), ..row }));
            Ok(())
        })
    }

    /// Refuses work that needs more memory than the job has, and moves the counts to disk if they are in its way.
    /// Returns the bytes that are spare.
    pub fn make_room(&self, needed: usize, job: &Job) -> Result<usize> {
        let needed = needed.saturating_add(self.lexicon.vectors().map_or(0, crate::Vectors::memory));
        // A tenth is kept back for the allocator and the threads' buffers.
        let spare = job.room_after(needed.saturating_add(self.profile_bytes()))?.saturating_sub(job.memory().0 / 10);
        let spare = match &self.sources {
            Some(sources) if Sources::allowance(job) > spare / 2 => sources.shelf.spill().map(|()| spare)?,
            Some(_) => spare - Sources::allowance(job),
            None => spare,
        };
        match &self.storage {
            Storage::Local(batches) if batches.shelf.resident() > spare => batches.shelf.spill().map(|()| spare),
            Storage::Local(batches) => Ok(spare - batches.shelf.resident()),
            Storage::Remote(_) => Ok(spare),
        }
    }

    #[doc(hidden)]
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    fn local(&self) -> Result<&Batches> {
        match &self.storage {
            Storage::Local(batches) => Ok(batches),
            Storage::Remote(_) => Err(DataError::NotLocal.into()),
        }
    }

    /// The memory that stays in use when the counts are on disk.
    #[doc(hidden)]
    pub fn profile_bytes(&self) -> usize {
        self.vocabulary().bytes() + 12 * self.vocabulary().len() + 5 * self.len()
    }

    /// A checksum of the words and the counts.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> Result<u32> {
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
