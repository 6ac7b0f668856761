//! Texts set aside to be read again, since an input may be a pipe.

use std::iter::Peekable;

use crate::boilerplate::{Offered, Samples};
use crate::store::{Shelf, Span};
use crate::{Body, Cell, Chunk, Job, Record, Result, map_chunks};

/// The first chunks stay as they are, and those past the allowance go to a scratch file.
pub(super) struct Spool {
    held: Vec<Vec<Record>>,
    shelf: Shelf,
    shelved: Vec<[Span; 2]>,
}

impl Spool {
    /// Takes records up to the first that is not a text, and offers each to the `samples`.
    pub fn fill(
        records: &mut Peekable<impl Iterator<Item = Result<Record>> + Send>,
        mut samples: Option<&mut Samples<Offered>>,
        job: &Job,
    ) -> Result<Self> {
        let is_text =
            |record: &Result<Record>| record.as_ref().map_or(true, |record| matches!(record.body, Body::Text(_)));
        let (mut spool, mut bytes) = (Self { held: Vec::new(), shelf: Shelf::new(0), shelved: Vec::new() }, 0);
        let store = |Chunk { first, mut records }| {
            for (row, record) in (first..).zip(&mut records) {
                record.fields = Default::default();
                samples.iter_mut().for_each(|samples| samples.offer(row, &record.body.text(), record.label.as_ref()));
                bytes += 2 * (size_of::<Record>() + record.body.size());
            }
            if bytes <= job.share() {
                spool.held.push(records);
            } else {
                spool.shelved.push(write(&spool.shelf, &records)?);
            }
            Ok::<_, crate::Error>(())
        };
        map_chunks(std::iter::from_fn(|| records.next_if(is_text)), job, || (), |(), chunk| Ok(chunk), store)?;
        Ok(spool)
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        let shelved = self.shelved.iter().flat_map(|&span| read(&self.shelf, span));
        self.held.iter().flatten().cloned().map(Ok).chain(shelved)
    }

    /// The same for the last time, which frees the memory on the way.
    pub fn into_records(self) -> impl Iterator<Item = Result<Record>> + Send {
        let shelved = self.shelved.into_iter().flat_map(move |span| read(&self.shelf, span));
        self.held.into_iter().flatten().map(Ok).chain(shelved)
    }
}

/// The texts lie apart from the rest, as they are, so that they need no escaping.
fn write(shelf: &Shelf, records: &[Record]) -> Result<[Span; 2]> {
    let heads: Vec<_> = records.iter().map(|record| (&record.id, &record.label, record.body.size())).collect();
    let texts: String = records.iter().map(|record| record.body.text()).collect();
    Ok([shelf.put(&heads)?, shelf.push(texts.as_bytes())?])
}

fn read(shelf: &Shelf, [heads, texts]: [Span; 2]) -> Vec<Result<Record>> {
    let records = shelf.get::<Vec<(Cell, Option<Cell>, usize)>>(heads).and_then(|heads| {
        shelf.with(texts, &mut Vec::new(), |bytes| {
            let mut rest = str::from_utf8(bytes).expect("the shelf holds what was put");
            let record = |(id, label, length)| {
                let text;
                (text, rest) = rest.split_at(length);
                Ok(Record { id, label, ..Record::new(text) })
            };
            heads.into_iter().map(record).collect()
        })
    });
    records.unwrap_or_else(|error| vec![Err(error)])
}
