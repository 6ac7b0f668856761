//! Some of a corpus's documents, as a corpus of their own.

use std::sync::Arc;

use super::{BLOCK, Batches, Corpus, Labels, Storage, Summary};
use crate::{Job, Result};

impl Corpus {
    /// Copies of the documents with these ascending numbers, over the same words, and without ids or labels.
    pub fn subset(&self, documents: &[usize], job: &Job) -> Result<Self> {
        // Both stay in use, and a fit plans its memory for only one.
        if let Storage::Local(batches) = &self.storage
            && batches.shelf.resident() > job.share() / 4
        {
            batches.shelf.spill()?;
        }
        let words = self.vocabulary().len();
        let (mut word_totals, mut document_frequencies) = (vec![0.0; words], vec![0; words]);
        let mut summary = Summary { documents: documents.len(), ..Summary::default() };
        let batches = Batches::gather(job.share() / 4, |add| {
            for numbers in documents.chunks(BLOCK) {
                for document in self.select(numbers)? {
                    for (word, count) in document.row().iter() {
                        word_totals[word as usize] += f64::from(count);
                        document_frequencies[word as usize] += 1;
                    }
                    summary.empty_documents += usize::from(document.row().is_empty());
                    add(document.row())?;
                }
            }
            Ok(())
        })?;
        summary.tokens = word_totals.iter().sum();
        let (lexicon, labels, storage) = (Arc::clone(&self.lexicon), Labels::default(), Storage::Local(batches));
        Ok(Self { lexicon, word_totals, document_frequencies, labels, summary, storage, sources: None })
    }
}
