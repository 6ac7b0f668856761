//! A corpus to and from a sparse matrix.

use std::sync::Arc;

use sprs::{CsMatI, CsMatViewI};
use textem_math::Rows;

use crate::{Body, Corpus, Record, Result, TextSettings, Vocabulary, WordIds};

impl Corpus {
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
        let mut rows = Rows::default();
        self.for_each_row(|_, row| rows.push_apart(row.ids.iter().copied(), row.counts.iter().copied()))?;
        let starts = [0].into_iter().chain(rows.ends.iter().map(|&end| end as usize)).collect();
        Ok(CsMatI::new((self.len(), self.vocabulary().len()), starts, rows.ids, rows.values))
    }
}
