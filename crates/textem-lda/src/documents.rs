//! The topics of a stream of documents, and the documents that show each topic best.

use textem_corpus::{Cell, Chunk, Document, Job, Place, Record, map_chunks};

use crate::{Error, LdaModel, Result};

/// A document of fewer tokens than this is too short to be typical of anything.
const SHORT: f64 = 20.0;
/// A typical document's text is cut to so many bytes.
const EXCERPT: usize = 4000;

/// A document with its topics.
pub struct Inferred {
    /// The document as it was read.
    pub record: Record,
    /// Its counts over the model's words.
    pub counts: Document,
    /// Its topic shares, which sum to 1.
    pub shares: Vec<f32>,
}

impl LdaModel {
    /// Infers `records` in parallel and in bounded memory, and hands them to `visit` in order.
    pub fn infer_each(
        &self,
        records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
        job: &Job,
        mut visit: impl FnMut(Inferred) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |inferrer: &mut crate::Inferrer<'_>, chunk: Chunk| {
            let infer = |record| {
                let counts = inferrer.encode(&record)?;
                Ok(Inferred { shares: inferrer.known_shares(counts.row()), record, counts })
            };
            chunk.records.into_iter().map(infer).collect::<Result<Vec<_>, Error>>()
        };
        map_chunks(records, job, || self.inferrer(), work, |inferred| inferred.into_iter().try_for_each(&mut visit))
            .map(drop)
    }
}

/// A document that shows a topic well.
#[derive(Clone, Debug, PartialEq)]
pub struct Typical {
    /// Its id.
    pub id: Cell,
    /// Its file and row, if those were kept.
    pub place: Option<Place>,
    /// The start of its text.
    pub text: String,
    /// The topic's share of it.
    pub share: f32,
    score: f64,
}

/// Keeps, for each topic, the different documents that have most of it and are not too short.
pub struct TypicalDocuments {
    count: usize,
    topics: Vec<Vec<Typical>>,
}

impl TypicalDocuments {
    /// Room for so many documents of each topic.
    pub fn new(model: &LdaModel, count: usize) -> Self {
        Self { count, topics: vec![Vec::new(); model.topics()] }
    }

    /// Considers one more document.
    pub fn offer(&mut self, document: &Inferred) {
        let length = document.counts.row().length();
        let (weight, least) = (length / (length + SHORT), 1.0 / self.topics.len() as f32);
        for (best, &share) in
            self.topics.iter_mut().zip(&document.shares).filter(|&(_, &share)| length > 0.0 && share >= least)
        {
            let score = f64::from(share) * weight;
            let place = best.partition_point(|kept| kept.score >= score);
            if place < self.count {
                let text = document.record.body.text();
                let text = &text[..text.floor_char_boundary(EXCERPT)];
                if best.iter().all(|kept| kept.text != text) {
                    let (id, text) = (document.record.id.clone(), text.to_owned());
                    best.insert(place, Typical { id, place: document.record.place.clone(), text, share, score });
                    best.truncate(self.count);
                }
            }
        }
    }

    /// Each topic's documents, the most typical first.
    pub fn into_topics(self) -> Vec<Vec<Typical>> {
        self.topics
    }
}
