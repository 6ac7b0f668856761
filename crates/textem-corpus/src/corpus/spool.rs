//! Texts set aside to be read again, since an input may be a pipe.

use crate::store::{Shelf, Span};
use crate::{Body, Cell, Chunk, DataError, Job, Record, Result, map_chunks};

pub(super) struct Spool {
    shelf: Shelf,
    chunks: Vec<Span>,
}

impl Spool {
    pub fn fill(records: impl Iterator<Item = Result<Record>> + Send, job: &Job) -> Result<Self> {
        let (shelf, mut chunks) = (Shelf::new(job.share()), Vec::new());
        let store = |(): &mut (), chunk: Chunk| {
            let texts = chunk.records.iter().map(|record| match &record.body {
                Body::Text(text) => Ok((&record.id, &record.label, text)),
                _ => Err(DataError::NeedsText.into()),
            });
            shelf.put(&texts.collect::<Result<Vec<_>>>()?)
        };
        map_chunks(
            records,
            job,
            || (),
            store,
            |span| {
                chunks.push(span);
                Ok(())
            },
        )?;
        Ok(Self { shelf, chunks })
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        self.chunks.iter().flat_map(|&span| match self.shelf.get::<Vec<(Cell, Option<Cell>, String)>>(span) {
            Ok(texts) => {
                texts.into_iter().map(|(id, label, text)| Ok(Record { id, label, ..Record::new(text) })).collect()
            }
            Err(error) => vec![Err(error)],
        })
    }
}
