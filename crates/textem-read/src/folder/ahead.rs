//! Reads files ahead on several threads, and hands them over in order, within a budget of memory.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::Duration;

use crate::ReadOptions;
use crate::document::Fault;
use textem_corpus::{Error, Result, message};

/// The files that may be ahead of the one that is waited for. Some of them are open.
const WINDOW: usize = 64;
/// Being woken for each small file would cost more than reading it, so they are left to gather for this long.
const NAP: Duration = Duration::from_micros(100);
/// The parsers recurse as deep as a file's structure goes.
const STACK: usize = 16 << 20;
/// What a thread takes beside what its file sets aside, such as for a PDF's fonts.
const THREAD: usize = 32 << 20;

#[derive(Default)]
struct Queue {
    /// The next file to begin, and the next to hand over.
    begun: usize,
    wanted: usize,
    /// The bytes that the files in between hold.
    held: usize,
    /// The threads that wait for memory.
    cramped: usize,
    is_closed: bool,
}

struct Gate {
    queue: Mutex<Queue>,
    /// For threads that wait for a place in the window, and for those that wait for memory.
    has_place: Condvar,
    has_room: Condvar,
    budget: usize,
}

impl Gate {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("nothing panics under the lock")
    }

    /// The place of the next file to read, once the window has one.
    fn begin(&self) -> Option<usize> {
        let is_full = |queue: &mut Queue| !queue.is_closed && queue.begun >= queue.wanted + WINDOW;
        let mut queue = self.has_place.wait_while(self.lock(), is_full).expect("nothing panics under the lock");
        queue.begun += 1;
        (!queue.is_closed).then_some(queue.begun - 1)
    }

    fn hold(&self, bytes: usize, place: usize) {
        let is_full = |queue: &mut Queue| !queue.is_closed && place > queue.wanted && queue.held + bytes > self.budget;
        let mut queue = self.lock();
        queue.cramped += 1;
        queue = self.has_room.wait_while(queue, is_full).expect("nothing panics under the lock");
        (queue.cramped, queue.held) = (queue.cramped - 1, queue.held + bytes);
    }

    /// Waking a thread costs more than a small file, so the window is left to run half empty.
    fn change(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = self.lock();
        change(&mut queue);
        if queue.is_closed || queue.begun == queue.wanted + WINDOW / 2 {
            self.has_place.notify_all();
        }
        if queue.cramped > 0 {
            self.has_room.notify_all();
        }
    }
}

/// The memory for reading one file.
pub(crate) struct Room<'a> {
    path: &'a Path,
    limit: usize,
    taken: Cell<usize>,
    /// The queue that the file is in, and its place there.
    turn: Option<(&'a Gate, usize)>,
}

impl<'a> Room<'a> {
    pub fn alone(path: &'a Path, options: &ReadOptions) -> Self {
        Self { path, limit: options.memory(), taken: Cell::new(0), turn: None }
    }

    /// Sets more bytes aside, and waits for earlier files to give them up. The earliest never waits.
    pub fn take(&self, bytes: usize) -> Result<(), Fault> {
        if bytes > self.limit - self.taken.get() {
            let problem = message!("too large to hold in memory; raise <max_memory>, or leave it out");
            return Err(Fault::Fatal(Error::input(self.path, None, problem)));
        }
        self.wait_for(bytes);
        Ok(())
    }

    /// As [`Self::take`], for a plain text, which has only the limit of any document.
    pub fn wait_for(&self, bytes: usize) {
        self.taken.set(self.taken.get() + bytes);
        if let Some((gate, place)) = self.turn {
            gate.hold(bytes, place);
        }
    }
}

/// What a file gave, and the bytes that this holds.
type Read<T> = thread::Result<(T, usize)>;

pub(super) struct Ahead<T> {
    gate: Arc<Gate>,
    results: mpsc::Receiver<(usize, Read<T>)>,
    early: BTreeMap<usize, Read<T>>,
    wanted: usize,
}

impl<T: Send + 'static> Ahead<T> {
    /// Runs `read` on each of the files. It gives its result with the bytes that this holds.
    pub fn start(
        files: Arc<[PathBuf]>,
        threads: usize,
        options: &ReadOptions,
        read: impl Fn(&Path, &Room<'_>) -> (T, usize) + Send + Sync + 'static,
    ) -> std::io::Result<Self> {
        let (limit, read, (sender, results)) = (options.memory(), Arc::new(read), mpsc::channel());
        let (queue, has_place, has_room) = Default::default();
        let gate = Arc::new(Gate { queue, has_place, has_room, budget: limit / 4 });
        let ahead = Self { gate, results, early: BTreeMap::new(), wanted: 0 };
        for _ in 0..threads.min(files.len()).min(2.max(limit / THREAD)) {
            let (gate, files, read, sender) = (ahead.gate.clone(), files.clone(), read.clone(), sender.clone());
            thread::Builder::new().stack_size(STACK).spawn(move || {
                while let Some((place, path)) = gate.begin().and_then(|place| Some((place, files.get(place)?))) {
                    let room = Room { path, limit, taken: Cell::new(0), turn: Some((&gate, place)) };
                    let result = panic::catch_unwind(AssertUnwindSafe(|| read(path, &room)));
                    let kept = result.as_ref().map_or(0, |&(_, kept)| kept);
                    gate.change(|queue| queue.held = queue.held + kept - room.taken.get());
                    let _ = sender.send((place, result));
                }
            })?;
        }
        Ok(ahead)
    }

    /// The result of the next file, of which there must be one.
    pub fn next(&mut self) -> T {
        while !self.early.contains_key(&self.wanted) {
            let result = self.results.try_recv().or_else(|_| {
                thread::sleep(NAP);
                self.results.recv()
            });
            self.early.extend([result.expect("every file gives a result")]);
        }
        let result = self.early.remove(&self.wanted).expect("it has arrived");
        let (result, kept) = result.unwrap_or_else(|panic| panic::resume_unwind(panic));
        self.wanted += 1;
        self.gate.change(|queue| (queue.wanted, queue.held) = (self.wanted, queue.held - kept));
        result
    }
}

impl<T> Drop for Ahead<T> {
    fn drop(&mut self) {
        self.gate.change(|queue| queue.is_closed = true);
    }
}
