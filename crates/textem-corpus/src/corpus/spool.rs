//! Texts set aside to be read again, since an input may be a pipe.

use std::iter::Peekable;

use crate::boilerplate::{Offered, Samples};
use crate::store::{Shelf, Span};
use crate::{Body, Cell, Chunk, Job, Record, Result, map_chunks};

/// The first chunks stay in memory, and those past the allowance go to a scratch file.
pub(super) struct Spool {
    held: Vec<Packed>,
    shelf: Shelf,
    shelved: Vec<[Span; 2]>,
}

/// Records whose texts lie together, so that the allocator sees few blocks that last, and reuses the rest at once.
#[derive(Clone)]
struct Packed {
    /// Each without its text, and with that text's length.
    heads: Vec<(Record, usize)>,
    texts: String,
}

impl Packed {
    fn new(records: Vec<Record>) -> Self {
        let mut texts = String::with_capacity(records.iter().map(|record| record.body.size()).sum());
        let head = |record: Record| {
            texts.push_str(&record.body.text());
            (Record { body: Body::Text(String::new()), fields: Default::default(), ..record }, record.body.size())
        };
        Self { heads: records.into_iter().map(head).collect(), texts }
    }

    fn into_records(self) -> impl Iterator<Item = Result<Record>> + Send {
        let mut end = 0;
        self.heads.into_iter().map(move |(head, length)| {
            end += length;
            Ok(Record { body: Body::Text(self.texts[end - length..end].into()), ..head })
        })
    }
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
        let store = |Chunk { first, records }| {
            for (row, record) in (first..).zip(&records) {
                samples.iter_mut().for_each(|samples| samples.offer(row, &record.body.text(), record.label.as_ref()));
                bytes += 2 * (size_of::<Record>() + record.body.size());
            }
            if bytes <= job.share() {
                spool.held.push(Packed::new(records));
            } else {
                spool.shelved.push(write(&spool.shelf, &Packed::new(records))?);
            }
            Ok::<_, crate::Error>(())
        };
        map_chunks(std::iter::from_fn(|| records.next_if(is_text)), job, || (), |(), chunk| Ok(chunk), store)?;
        Ok(spool)
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> + Send {
        let shelved = self.shelved.iter().flat_map(|&span| read(&self.shelf, span));
        self.held.iter().cloned().flat_map(Packed::into_records).chain(shelved)
    }

    /// The same for the last time, which frees the memory on the way.
    pub fn into_records(self) -> impl Iterator<Item = Result<Record>> + Send {
        let shelved = self.shelved.into_iter().flat_map(move |span| read(&self.shelf, span));
        self.held.into_iter().flat_map(Packed::into_records).chain(shelved)
    }
}

/// The texts lie apart from the rest, as they are, so that they need no escaping.
fn write(shelf: &Shelf, Packed { heads, texts }: &Packed) -> Result<[Span; 2]> {
    let heads: Vec<_> = heads.iter().map(|(record, length)| (&record.id, &record.label, length)).collect();
    Ok([shelf.put(&heads)?, shelf.push(texts.as_bytes())?])
}

fn read(shelf: &Shelf, [heads, texts]: [Span; 2]) -> Vec<Result<Record>> {
    let packed = shelf.get::<Vec<(Cell, Option<Cell>, usize)>>(heads).and_then(|heads| {
        let heads = heads.into_iter().map(|(id, label, length)| (Record { id, label, ..Record::new("") }, length));
        let text = |bytes: &[u8]| str::from_utf8(bytes).expect("the shelf holds what was put").into();
        Ok(Packed { heads: heads.collect(), texts: shelf.with(texts, &mut Vec::new(), text)? })
    });
    packed.map_or_else(|error| vec![Err(error)], |packed| packed.into_records().collect())
}
