//! Work on a stream of records in parallel, with results in input order and bounded memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex};

use crate::corpus::BLOCK;
use crate::{DataError, Error, Job, Progress, Record, Result, limits};

/// A chunk ends once it holds this much text.
const CHUNK_BYTES: usize = 1 << 17;

/// Neighboring records.
pub struct Chunk {
    /// The number of records before these.
    pub first: usize,
    /// At least one record.
    pub records: Vec<Record>,
}

/// Cuts `records` into chunks, runs `work` on each in parallel, and hands the results to `sink` in input order.
/// Each thread has its own `worker()`; those are returned. The first error in input order ends the run.
pub fn map_chunks<W: Send, T: Send, E: From<Error> + Send>(
    records: impl Iterator<Item = Result<Record>> + Send,
    job: &Job,
    worker: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, Chunk) -> Result<T, E> + Sync,
    sink: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<Vec<W>, E> {
    map_chunks_from(0, records, job, worker, work, sink)
}

/// [`map_chunks`] for records that come after `first` others.
pub(crate) fn map_chunks_from<W: Send, T: Send, E: From<Error> + Send>(
    first: usize,
    records: impl Iterator<Item = Result<Record>> + Send,
    job: &Job,
    worker: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, Chunk) -> Result<T, E> + Sync,
    sink: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<Vec<W>, E> {
    let mut chunks = Chunks { records: Some(records), read: first, failure: None };
    let head = chunks.next();
    // An input that ends within its first chunk is not worth starting threads for.
    let threads = if chunks.records.is_some() { rayon::current_num_threads() } else { 1 };
    let source = Mutex::new(head.into_iter().chain(chunks).enumerate());
    let output = Mutex::new(Output { sink, next: 0, waiting: BTreeMap::new(), failure: None, stopped: false });
    let drained = Condvar::new();
    let run = || {
        let _stop_others = OnPanic(|| {
            output.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).stopped = true;
            drained.notify_all();
        });
        let mut worker = worker();
        loop {
            let Some((number, chunk)) = source.lock().expect("no reader panics").next() else { break };
            let result = chunk
                .and_then(|chunk| job.report(Progress::Reading(chunk.first + chunk.records.len())).map(|()| chunk))
                .map_err(E::from)
                .and_then(|chunk| work(&mut worker, chunk));
            let mut output = output.lock().expect("no sink panics");
            output.deliver(number, result);
            drained.notify_all();
            let ahead = |output: &mut Output<_, T, E>| !output.stopped && output.waiting.len() > 2 * threads;
            if drained.wait_while(output, ahead).expect("no sink panics").stopped {
                break;
            }
        }
        worker
    };
    let workers = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(run)).collect();
        let own = run();
        let others =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        others.chain([own]).collect()
    });
    output.into_inner().expect("no sink panics").failure.map_or(Ok(workers), Err)
}

struct Chunks<I> {
    records: Option<I>,
    read: usize,
    /// Held back until the records before it have gone out.
    failure: Option<Error>,
}

impl<I: Iterator<Item = Result<Record>>> Iterator for Chunks<I> {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Result<Chunk>> {
        let (mut chunk, mut size) = (Chunk { first: self.read, records: Vec::new() }, 0);
        while let Some(records) = &mut self.records {
            match records.next() {
                Some(Ok(_)) if self.read >= limits::DOCUMENTS => {
                    self.failure = Some(DataError::TooManyDocuments.into());
                    self.records = None;
                }
                Some(Ok(record)) => {
                    self.read += 1;
                    size += record.body.size();
                    let full = record.pause || size >= CHUNK_BYTES || self.read.is_multiple_of(BLOCK);
                    chunk.records.push(record);
                    if full {
                        break;
                    }
                }
                end => (self.failure, self.records) = (end.and_then(Result::err), None),
            }
        }
        if chunk.records.is_empty() { self.failure.take().map(Err) } else { Some(Ok(chunk)) }
    }
}

struct Output<S, T, E> {
    sink: S,
    next: usize,
    waiting: BTreeMap<usize, Result<T, E>>,
    failure: Option<E>,
    stopped: bool,
}

impl<S: FnMut(T) -> Result<(), E>, T, E> Output<S, T, E> {
    fn deliver(&mut self, number: usize, result: Result<T, E>) {
        self.waiting.insert(number, result);
        while !self.stopped
            && let Some(result) = self.waiting.remove(&self.next)
        {
            self.next += 1;
            self.failure = result.and_then(&mut self.sink).err();
            self.stopped = self.failure.is_some();
        }
    }
}

/// Keeps a panic in one thread from leaving the others waiting for its chunk.
struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            (self.0)();
        }
    }
}
