//! Runs a job on a pool of threads, while the calling thread answers Ctrl-C, shows progress and runs the job's calls
//! into Python.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use textem_corpus::{Bytes, Job, Progress};

use crate::error::{Error, Result};
use crate::settings::setting;

/// How often signals are looked for, and progress is shown.
const TICK: Duration = Duration::from_millis(50);
const MOST_THREADS: usize = 1024;

/// Pools between jobs, each with its process and the `n_jobs` that it was made for. A job has its pool to itself.
static IDLE: Mutex<Vec<(u32, i64, ThreadPool)>> = Mutex::new(Vec::new());

type Errand = Box<dyn FnOnce(Python<'_>) + Send>;

/// The way from a running job to the Python thread that waits for it.
#[derive(Clone)]
pub struct Caller(Sender<Errand>);

impl Caller {
    /// Has that thread run `errand`, and waits for the result.
    pub fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> textem_corpus::Result<T> {
        let (reply, answer) = mpsc::channel();
        let _ = self.0.send(Box::new(move |py| drop(reply.send(errand(py)))));
        let result = answer.recv().map_err(|_| textem_corpus::Error::Canceled)?;
        result.map_err(|error| textem_corpus::Error::Remote(Box::new(error)))
    }
}

/// The resources of a job. The default is all cores, and no progress shown.
#[derive(Default)]
pub struct Run {
    n_jobs: Option<i64>,
    max_memory: Option<Bytes>,
    checkpoint: Option<PathBuf>,
    verbose: bool,
}

impl Run {
    /// From an estimator's parameters.
    pub fn of(estimator: &Bound<'_, PyAny>) -> Result<Self> {
        let max_memory = match estimator.getattr("max_memory")? {
            limit if limit.is_none() => None,
            limit => Some(limit.to_string().parse()?),
        };
        let (n_jobs, verbose) = (setting(estimator, "_n_jobs")?, estimator.getattr("verbose")?.is_truthy()?);
        Ok(Self { n_jobs, max_memory, checkpoint: None, verbose })
    }

    /// The same, with the estimator's checkpoint.
    pub fn of_fit(estimator: &Bound<'_, PyAny>) -> Result<Self> {
        Ok(Self { checkpoint: setting(estimator, "checkpoint")?, ..Self::of(estimator)? })
    }

    /// Runs `work` without the GIL, and once it has succeeded, removes its checkpoint. An exception from a signal handler
    /// cancels it, and is raised in its place.
    pub fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Job, &Caller) -> Result<T> + Send) -> Result<T> {
        let n_jobs = self.n_jobs.unwrap_or(-1);
        let (pool, watch) = (take_pool(n_jobs)?, Arc::new(Watch::default()));
        let job = self.job(Arc::clone(&watch));
        let (mut result, mut interruption) = (None, None);
        py.detach(|| {
            let (sender, errands) = mpsc::channel();
            pool.in_place_scope(|scope| {
                // The channel closes when the work ends, in any way.
                scope.spawn(|_| result = Some(work(&job, &Caller(sender))));
                loop {
                    match errands.recv_timeout(TICK) {
                        Err(RecvTimeoutError::Disconnected) => break,
                        _ if interruption.is_some() => {}
                        errand => Python::attach(|py| {
                            errand.into_iter().for_each(|errand| errand(py));
                            interruption = py.check_signals().and_then(|()| watch.show(py, false)).err();
                            watch.canceled.store(interruption.is_some(), Ordering::Relaxed);
                        }),
                    }
                }
            });
        });
        IDLE.lock().expect("no holder panics").push((std::process::id(), n_jobs, pool));
        watch.show(py, true)?;
        job.complete(|| interruption.map_or_else(|| result.expect("the work has ended"), |error| Err(error.into())))
    }

    fn job(&self, watch: Arc<Watch>) -> Job {
        let verbose = self.verbose;
        Job::default().max_memory(self.max_memory).checkpoint(self.checkpoint.clone()).observe(move |progress| {
            if verbose || matches!(progress, Progress::Downloading { .. }) {
                watch.note(progress);
            }
            if watch.canceled.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    /// One thread, for a task that a cluster runs beside others.
    pub fn alone() -> Self {
        Self { n_jobs: Some(1), ..Self::default() }
    }
}

/// Negative numbers count back from all cores, as in scikit-learn.
fn take_pool(n_jobs: i64) -> Result<ThreadPool> {
    let mut idle = IDLE.lock().expect("no holder panics");
    // A forked process has its parent's pools, but not their threads.
    idle.extract_if(.., |(process, ..)| *process != std::process::id()).for_each(std::mem::forget);
    if let Some(place) = idle.iter().position(|&(_, made_for, _)| made_for == n_jobs) {
        return Ok(idle.swap_remove(place).2);
    }
    let threads = match n_jobs {
        0 => return Err(Error::value("n_jobs must not be 0; use None for all cores")),
        -1 => 0,
        ..0 => (std::thread::available_parallelism().map_or(1, usize::from) as i64 + 1 + n_jobs).max(1) as usize,
        _ => (n_jobs as usize).min(MOST_THREADS),
    };
    Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
}

/// What a job and the thread that waits for it both see.
#[derive(Default)]
struct Watch {
    canceled: AtomicBool,
    /// The latest step, and whether it has been shown.
    status: Mutex<Option<(String, bool)>>,
}

impl Watch {
    fn note(&self, progress: Progress<'_>) {
        if !matches!(progress, Progress::Working) {
            *self.status.lock().expect("no holder panics") = Some((progress.to_string(), false));
        }
    }

    /// Rewrites the status line on `sys.stderr`, which a notebook shows too.
    fn show(&self, py: Python<'_>, last: bool) -> PyResult<()> {
        let status = self.status.lock().expect("no holder panics").as_mut().and_then(|(line, shown)| {
            (!std::mem::replace(shown, true) || last).then(|| format!("\r{line:50}{}", if last { "\n" } else { "" }))
        });
        let Some(status) = status else { return Ok(()) };
        let stderr = py.import("sys")?.getattr("stderr")?;
        stderr.call_method1("write", (status,))?;
        stderr.call_method0("flush").map(drop)
    }
}
