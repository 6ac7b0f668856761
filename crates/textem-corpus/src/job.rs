//! How a job may run: its memory, its checkpoint and who watches it. None of this changes a result.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, LazyLock, Mutex};

use serde::{Deserialize, Serialize};

use crate::{Error, Result, SettingError};

type Observer = dyn Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync;

/// The resources of a job. Its threads are those of the current rayon pool.
#[derive(Clone, Default)]
pub struct Job {
    max_memory: Option<Bytes>,
    checkpoint: Option<Arc<CheckpointFile>>,
    observer: Option<Arc<Observer>>,
}

/// Where a job's fits save their progress.
pub struct CheckpointFile {
    /// The file.
    pub path: PathBuf,
    /// What the file starts with, once it holds a fit of this job.
    own_start: Mutex<Option<Vec<u8>>>,
}

impl CheckpointFile {
    /// Records that the file, which starts with these bytes, holds a fit of this job.
    pub fn claim(&self, start: Vec<u8>) {
        *self.own_start.lock().expect("no holder panics") = Some(start);
    }

    fn remove_if_own(&self) -> io::Result<()> {
        let Some(own) = self.own_start.lock().expect("no holder panics").take() else { return Ok(()) };
        let mut start = vec![0; own.len()];
        let found = std::fs::File::open(&self.path).and_then(|mut file| file.read_exact(&mut start));
        if found.is_ok() && start == own { std::fs::remove_file(&self.path) } else { Ok(()) }
    }
}

impl Job {
    /// Limits memory; past it, counts and per-document state go to scratch files.
    /// The default is three quarters of what the machine has, or of what its container or scheduler allows.
    pub fn max_memory(self, limit: impl Into<Option<Bytes>>) -> Self {
        Self { max_memory: limit.into(), ..self }
    }

    /// Saves the fit here as it goes, and resumes from here if the file exists.
    pub fn checkpoint(self, path: impl Into<Option<PathBuf>>) -> Self {
        let file = |path| Arc::new(CheckpointFile { path, own_start: Mutex::default() });
        Self { checkpoint: path.into().map(file), ..self }
    }

    /// Removes the checkpoint, once the model is safe. A file that no fit of this job has written or resumed from stays,
    /// and so does one that has been replaced since, as by the model itself.
    pub fn remove_checkpoint(&self) -> Result<()> {
        self.checkpoint.iter().try_for_each(|file| file.remove_if_own().map_err(Error::io(&file.path)))
    }

    /// Runs the step that makes a model safe, and only if that succeeds, removes the checkpoint.
    pub fn complete<T, E: From<Error>>(&self, last_step: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let result = last_step()?;
        self.remove_checkpoint()?;
        Ok(result)
    }

    #[doc(hidden)]
    pub fn checkpoint_file(&self) -> Option<&CheckpointFile> {
        self.checkpoint.as_deref()
    }

    /// Calls `observer` often, from any thread. A `Break` ends the job with [`Error::Canceled`].
    pub fn observe(self, observer: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// The memory limit in force.
    pub fn memory(&self) -> Bytes {
        static MACHINE: LazyLock<Bytes> = LazyLock::new(|| {
            let total = available_memory().and_then(|total| usize::try_from(total / 4 * 3).ok());
            Bytes(total.filter(|&bytes| bytes > 0).unwrap_or(usize::MAX))
        });
        self.max_memory.unwrap_or_else(|| *MACHINE)
    }

    /// The bytes left once `needed` are set aside, or a refusal that says how many it would take.
    pub fn room_after(&self, needed: usize) -> Result<usize> {
        let needed = needed.saturating_add(Self::PROGRAM);
        self.memory().0.checked_sub(needed).ok_or(Error::Memory { needed: Bytes(needed), limit: self.memory() })
    }

    /// Tells the observer, and fails if it asks to stop.
    pub fn report(&self, progress: Progress<'_>) -> Result<()> {
        match self.observer.as_ref().map(|observer| observer(progress)) {
            Some(ControlFlow::Break(())) => Err(Error::Canceled),
            _ => Ok(()),
        }
    }

    /// What the program takes before any data: code, stacks and buffers.
    const PROGRAM: usize = 24 << 20;

    /// The allowance of each structure that grows while a corpus is read.
    pub(crate) fn share(&self) -> usize {
        self.memory().0.saturating_sub(Self::PROGRAM) / 6
    }
}

/// The least of the machine's memory, its container's, and that of the process's own control group, which is where
/// Slurm and systemd set their limits.
#[cfg(feature = "disk")]
fn available_memory() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
    let (mut system, own) = (sysinfo::System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let limits = [system.cgroup_limits(), system.process(own).and_then(sysinfo::Process::cgroup_limits)];
    limits.into_iter().flatten().map(|limits| limits.total_memory).chain([system.total_memory()]).min()
}

/// With no disk to turn to, there is no limit unless one is given.
#[cfg(not(feature = "disk"))]
fn available_memory() -> Option<u64> {
    None
}

/// A step of a running job.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// So many documents have been read.
    Reading(usize),
    /// An encoder has made the vectors of so many documents.
    #[allow(missing_docs)]
    Encoding { done: usize, of: usize },
    /// A file of an encoder is about to be downloaded.
    #[allow(missing_docs)]
    Downloading { file: &'a str, bytes: Option<u64>, to: &'a std::path::Path },
    /// Work goes on; a chance to cancel.
    Working,
    /// A fit goes on from a checkpoint, after so many epochs.
    Resumed(usize),
    /// An epoch has ended.
    Epoch(&'a Epoch),
}

/// A line for a status display. It is empty for [`Progress::Working`].
impl fmt::Display for Progress<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reading(documents) => write!(formatter, "read {documents} documents"),
            Self::Encoding { done, of } => {
                const WIDTH: usize = 30;
                let bar = "#".repeat(WIDTH * done / of.max(&1));
                write!(formatter, "encoding [{bar:WIDTH$}] {done} of {of} documents")
            }
            Self::Downloading { file, bytes, to } => {
                let size = bytes.filter(|&bytes| bytes >= 1 << 20).map(|bytes| format!(" ({})", Bytes(bytes as usize)));
                write!(formatter, "downloading {file}{} to {}", size.unwrap_or_default(), to.display())
            }
            Self::Working => Ok(()),
            Self::Resumed(epochs) => write!(formatter, "resumed from the checkpoint after epoch {epochs}"),
            Self::Epoch(epoch) => write!(formatter, "epoch {}: {:.4} per token", epoch.number, epoch.per_token),
        }
    }
}

/// One pass over the documents, and the update after it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    /// Its number, from 1.
    pub number: usize,
    /// The quantity that the method raises, as a logarithm.
    pub objective: f64,
    /// The objective per token.
    pub per_token: f64,
    /// The objective's relative gain since the epoch before.
    pub change: f64,
    /// Each topic's top word ids, if they were asked for.
    pub top_words: Vec<Vec<u32>>,
    /// Whether the fit ends here.
    pub last: bool,
}

/// An amount of memory, written like `512M` or `1.5G`, in powers of 1,024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub usize);

impl FromStr for Bytes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let upper = text.trim().to_uppercase();
        let size = upper.trim_end_matches('B').trim_end_matches('I');
        let power = ["K", "M", "G", "T"].iter().position(|unit| size.ends_with(unit)).map_or(0, |place| place + 1);
        match size[..size.len() - power.min(1)].trim().parse::<f64>() {
            Ok(number) if number > 0.0 && number.is_finite() => {
                Ok(Self((number * 1024_f64.powi(power as i32)) as usize))
            }
            _ => {
                let cause = format!("{text:?} is not an amount of memory; write it like 512M or 4G");
                Err(SettingError::Invalid { setting: "max_memory", cause }.into())
            }
        }
    }
}

impl fmt::Display for Bytes {
    /// Rounds up, so that a limit set to a printed need meets it.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.div_ceil(1 << 20) {
            megabytes @ ..10_240 => write!(formatter, "{megabytes}M"),
            megabytes => write!(formatter, "{}G", megabytes.div_ceil(1024)),
        }
    }
}
