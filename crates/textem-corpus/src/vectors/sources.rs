//! What a corpus keeps to give any document's vector later: the start of its text, or the vector itself.

use std::sync::{Mutex, MutexGuard};

use foldhash::HashMap;
use textem_math::Table;

use super::{Vectors, start_of};
use crate::store::{Shelf, Span};
use crate::{DataError, Job, Lexicon, Progress, Record, Result};

/// A blob on the shelf ends at so many bytes.
const BLOB: usize = 1 << 16;
/// So many documents are encoded between two reports of progress.
const STEP: usize = 256;

pub(crate) struct Sources {
    vectors: Vectors,
    pub shelf: Shelf,
    /// Each blob, with the number of its first document. In it, each document's bytes follow their count.
    blobs: Vec<(usize, Span)>,
    open: Vec<u8>,
    /// The documents in all, and those on the shelf.
    documents: [usize; 2],
    /// Where the vectors lie that the encoder has made so far.
    made: Mutex<HashMap<usize, Span>>,
}

impl Sources {
    pub fn new(vectors: &Vectors, job: &Job) -> Result<Self> {
        job.room_after(vectors.memory())?;
        let (blobs, open, documents, made) = Default::default();
        Ok(Self { vectors: vectors.clone(), shelf: Shelf::new(Self::allowance(job)), blobs, open, documents, made })
    }

    /// The most memory that it takes.
    pub fn allowance(job: &Job) -> usize {
        job.share() / 4
    }

    /// Keeps what is needed of the next record, and takes its vector away.
    pub fn admit(&mut self, record: Record) -> Result<Record> {
        let bytes = match self.vectors.identity {
            Some(_) => start_of(&record.body)?.as_bytes(),
            None => bytemuck::cast_slice(self.vectors.admit(&record)?),
        };
        self.open.extend((bytes.len() as u32).to_ne_bytes());
        self.open.extend(bytes);
        self.documents[0] += 1;
        if self.open.len() >= BLOB {
            self.shelve()?;
        }
        Ok(Record { vector: None, ..record })
    }

    fn shelve(&mut self) -> Result<()> {
        self.blobs.push((self.documents[1], self.shelf.push(&self.open)?));
        self.documents[1] = self.documents[0];
        self.open.clear();
        Ok(())
    }

    /// Ends the input, and returns the settings with the length that its vectors have.
    pub fn finish(&mut self) -> Result<Vectors> {
        self.shelve()?;
        match self.vectors.dimensions {
            0 => Err(DataError::NoVector { document: "1".into() }.into()),
            _ => Ok(self.vectors.clone()),
        }
    }

    /// One row for each of the `documents`.
    pub fn select(&self, documents: &[usize], lexicon: &Lexicon, job: &Job) -> Result<Table<f32>> {
        let (size, mut order) = (self.vectors.dimensions, Vec::from_iter(documents.iter().copied().zip(0..)));
        order.sort_unstable();
        let mut table = Table::zeros(documents.len(), size);
        let mut fill =
            |row, bytes: &[u8]| bytemuck::cast_slice_mut(table.row_mut(row))[..bytes.len()].copy_from_slice(bytes);
        let (mut missing, mut buffer) = (Vec::new(), Vec::new());
        for (document, row) in order {
            match self.made().get(&document) {
                Some(&span) => self.shelf.with(span, &mut buffer, |bytes| fill(row, bytes))?,
                None => missing.push((document, row)),
            }
        }
        for (step, wanted) in missing.chunks(STEP).enumerate() {
            let kept = self.read(wanted)?;
            if self.vectors.identity.is_none() {
                wanted.iter().zip(kept).for_each(|(&(_, row), bytes)| fill(row, &bytes));
                continue;
            }
            job.report(Progress::Encoding { done: step * STEP, of: missing.len() })?;
            let texts = kept.iter().map(|bytes| str::from_utf8(bytes).expect("the shelf holds what was put"));
            for (&(document, row), vector) in
                wanted.iter().zip(lexicon.embed_texts(&Vec::from_iter(texts), job)?.chunks(size))
            {
                fill(row, bytemuck::cast_slice(vector));
                self.made().insert(document, self.shelf.push(bytemuck::cast_slice(vector))?);
            }
        }
        Ok(table)
    }

    fn made(&self) -> MutexGuard<'_, HashMap<usize, Span>> {
        self.made.lock().expect("no holder panics")
    }

    /// The bytes of documents whose numbers ascend.
    fn read(&self, wanted: &[(usize, usize)]) -> Result<Vec<Vec<u8>>> {
        let blob_of = |document: usize| self.blobs.partition_point(|blob| blob.0 <= document) - 1;
        let (mut kept, mut buffer) = (Vec::new(), Vec::new());
        for group in wanted.chunk_by(|a, b| blob_of(a.0) == blob_of(b.0)) {
            let (first, span) = self.blobs[blob_of(group[0].0)];
            self.shelf.with(span, &mut buffer, |mut rest| {
                let mut all = Vec::new();
                while let Some((length, after)) = rest.split_first_chunk() {
                    let bytes;
                    (bytes, rest) = after.split_at(u32::from_ne_bytes(*length) as usize);
                    all.push(bytes);
                }
                kept.extend(group.iter().map(|(document, _)| all[document - first].to_vec()));
            })?;
        }
        Ok(kept)
    }
}
