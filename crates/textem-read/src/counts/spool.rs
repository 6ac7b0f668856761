//! The entries of a matrix, waiting in scratch files, and sorted there if need be.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

/// A document, a word, and the bits of a count.
pub(super) type Entry = [u32; 3];
pub(super) type Entries = Box<dyn Iterator<Item = io::Result<Entry>> + Send>;

pub(super) struct Spool {
    file: BufWriter<SpooledTempFile>,
    length: u64,
    last_document: u32,
    in_order: bool,
}

impl Spool {
    /// One that moves to disk past so many bytes.
    pub fn new(in_memory: usize) -> Self {
        Self {
            file: BufWriter::new(tempfile::spooled_tempfile(in_memory)),
            length: 0,
            last_document: 0,
            in_order: true,
        }
    }

    pub fn push(&mut self, entry: Entry) -> io::Result<()> {
        self.in_order &= std::mem::replace(&mut self.last_document, entry[0]) <= entry[0];
        self.length += 1;
        self.file.write_all(bytemuck::bytes_of(&entry))
    }

    /// The entries by document. Unless they came so, runs of `run_bytes` are sorted and then merged.
    pub fn sorted(self, run_bytes: usize) -> io::Result<Entries> {
        if self.in_order {
            return self.entries();
        }
        let (mut entries, mut runs) = (self.entries()?.peekable(), Vec::new());
        while entries.peek().is_some() {
            let mut run = entries.by_ref().take(run_bytes / size_of::<Entry>()).collect::<io::Result<Vec<_>>>()?;
            run.sort_unstable();
            if runs.is_empty() && entries.peek().is_none() {
                return Ok(Box::new(run.into_iter().map(Ok)));
            }
            let mut spool = Self::new(0);
            run.into_iter().try_for_each(|entry| spool.push(entry))?;
            runs.push(spool.entries()?);
        }
        merged(runs)
    }

    fn entries(self) -> io::Result<Entries> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        let mut file = BufReader::new(file);
        Ok(Box::new((0..self.length).map(move |_| {
            let mut entry = Entry::default();
            file.read_exact(bytemuck::bytes_of_mut(&mut entry)).map(|()| entry)
        })))
    }
}

fn merged(mut runs: Vec<Entries>) -> io::Result<Entries> {
    let mut heads = BinaryHeap::new();
    for (run, entries) in runs.iter_mut().enumerate() {
        heads.extend(entries.next().transpose()?.map(|entry| Reverse((entry, run))));
    }
    Ok(Box::new(std::iter::from_fn(move || {
        let Reverse((entry, run)) = heads.pop()?;
        Some(runs[run].next().transpose().map(|next| {
            heads.extend(next.map(|next| Reverse((next, run))));
            entry
        }))
    })))
}
