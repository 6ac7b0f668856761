//! Blobs that stay in memory up to an allowance, and past it all move to a scratch file.
//! The file has no name, so nothing is left behind however the process ends.

use std::fs::File;
use std::io::Write;
use std::sync::RwLock;

use positioned_io::ReadAt;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// A file with no name.
pub fn scratch_file() -> Result<File> {
    cfg_select! {
        feature = "disk" => tempfile::tempfile().map_err(Error::Scratch),
        _ => Err(Error::MissingFeature { job: "a job that is larger than its memory", feature: "disk" }),
    }
}

/// The place of one blob.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    start: usize,
    length: usize,
}

pub(crate) struct Shelf {
    allowance: usize,
    store: RwLock<Store>,
}

/// Blobs start on four-byte bounds, so they can be read in place as ids and counts.
enum Store {
    Memory(Vec<u32>),
    Disk { file: File, length: usize },
}

impl Shelf {
    pub fn new(allowance: usize) -> Self {
        Self { allowance, store: RwLock::new(Store::Memory(Vec::new())) }
    }

    pub fn push(&self, bytes: &[u8]) -> Result<Span> {
        if self.resident() + bytes.len() > self.allowance {
            self.spill()?;
        }
        let start = match &mut *self.store.write().expect("no writer panics") {
            Store::Memory(words) => {
                let start = words.len();
                words.resize(start + bytes.len().div_ceil(4), 0);
                bytemuck::cast_slice_mut(&mut words[start..])[..bytes.len()].copy_from_slice(bytes);
                4 * start
            }
            Store::Disk { file, length } => {
                positioned_io::WriteAt::write_all_at(file, *length as u64, bytes).map_err(Error::Scratch)?;
                std::mem::replace(length, *length + bytes.len())
            }
        };
        Ok(Span { start, length: bytes.len() })
    }

    /// Lends a blob to `read`; `buffer` holds it if it has to come from disk.
    pub fn with<T>(&self, span: Span, buffer: &mut Vec<u32>, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        match &*self.store.read().expect("no writer panics") {
            Store::Memory(words) => Ok(read(&bytemuck::cast_slice(words)[span.start..][..span.length])),
            Store::Disk { file, .. } => {
                buffer.resize(buffer.len().max(span.length.div_ceil(4)), 0);
                let bytes = &mut bytemuck::cast_slice_mut(buffer)[..span.length];
                file.read_exact_at(span.start as u64, bytes).map_err(Error::Scratch)?;
                Ok(read(bytes))
            }
        }
    }

    pub fn put(&self, value: &impl Serialize) -> Result<Span> {
        self.push(&serde_json::to_vec(value).expect("plain data serializes"))
    }

    /// Reads back what [`Shelf::put`] stored.
    pub fn get<T: DeserializeOwned>(&self, span: Span) -> Result<T> {
        self.with(span, &mut Vec::new(), |bytes| serde_json::from_slice(bytes).expect("the shelf holds what was put"))
    }

    /// The bytes held in memory.
    pub fn resident(&self) -> usize {
        match &*self.store.read().expect("no writer panics") {
            Store::Memory(words) => size_of_val(&words[..]),
            Store::Disk { .. } => 0,
        }
    }

    /// Moves everything to disk.
    pub fn spill(&self) -> Result<()> {
        let mut store = self.store.write().expect("no writer panics");
        if let Store::Memory(words) = &*store {
            let mut file = scratch_file()?;
            file.write_all(bytemuck::cast_slice(words)).map_err(Error::Scratch)?;
            *store = Store::Disk { file, length: size_of_val(&words[..]) };
        }
        Ok(())
    }
}
