//! The `.textem` container: a safetensors file whose one metadata key holds a format version, a kind and a checksum.
//! Settings and names are JSON inside byte tensors. NumPy can open it, and loading runs no code.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use crc32fast::Hasher;
use positioned_io::{ReadAt, Slice};
use rayon::prelude::*;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use textem_math::Table;

use crate::{Error, Result};

/// The version of the files that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;
pub(super) const KEY: &str = "textem";
const CUT_SHORT: &str = "it is cut short";
const HEADER_LIMIT: u64 = 1 << 20;
/// Large tensors are read on all threads, about so many bytes at a time.
const PIECE: usize = 1 << 18;

const _: () = assert!(cfg!(target_endian = "little"), "tensors are stored as they lie in memory");

/// A number type that a tensor can hold.
pub trait Element: Pod + Send + Sync {
    #[doc(hidden)]
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($element:ty => $dtype:ident),*) => {$(impl Element for $element { const DTYPE: Dtype = Dtype::$dtype; })*};
}
elements!(u8 => U8, u32 => U32, u64 => U64, f32 => F32, f64 => F64);

#[derive(Serialize, Deserialize)]
pub(super) struct Stamp {
    pub version: u32,
    #[serde(default)]
    pub kind: String,
    /// CRC-32 of the kind, then of each tensor's name, type, shape and data, in file order.
    #[serde(default)]
    pub checksum: u32,
}

/// From each tensor's name, type and shape, and the hash of its data.
pub(super) fn checksum<'a>(kind: &str, tensors: impl IntoIterator<Item = (&'a str, &'a TensorInfo, Hasher)>) -> u32 {
    let mut hasher = Hasher::new();
    hasher.update(kind.as_bytes());
    for (name, info, data) in tensors {
        hasher.update(format!("{name} {} {:?}", info.dtype, info.shape).as_bytes());
        hasher.combine(&data);
    }
    hasher.finalize()
}

/// A container that has passed its checks.
pub struct Container {
    path: PathBuf,
    stamp: Stamp,
    index: Metadata,
    /// A file is read as its tensors are asked for, so that a model is never in memory twice.
    data: Box<dyn ReadAt + Send + Sync>,
}

impl Container {
    /// Loads the first container in a file.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::io(path))?;
        let (about, mut input) = (file.metadata().map_err(Error::io(path))?, BufReader::new(file));
        if !about.is_file() {
            return Self::read(&mut input, path);
        }
        let (stamp, index, start) = header(&mut input, path)?;
        if start.saturating_add(index.data_len() as u64) > about.len() {
            return Err(damaged(path, CUT_SHORT));
        }
        Self { path: path.to_owned(), stamp, index, data: Box::new(Slice::new(input.into_inner(), start, None)) }
            .verified()
    }

    /// Loads a container from memory.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        Self::read(&mut bytes, Path::new("<bytes>"))
    }

    /// Whether a file that starts like this is a container.
    pub fn starts(head: &[u8]) -> bool {
        head.get(8..).is_some_and(|header| header.starts_with(br#"{"__metadata__":{"textem""#))
    }

    pub(crate) fn read(input: &mut dyn BufRead, path: &Path) -> Result<Self> {
        let (stamp, index, _) = header(input, path)?;
        let data = Box::new(take(input, index.data_len() as u64, path)?);
        Self { path: path.to_owned(), stamp, index, data }.verified()
    }

    fn verified(self) -> Result<Self> {
        let mut tensors: Vec<_> = self.index.tensors().into_iter().collect();
        tensors.sort_by_key(|(name, info)| (std::cmp::Reverse(info.dtype.bitsize()), name.clone()));
        let mut contents = Vec::new();
        for (name, info) in &tensors {
            let (start, end) = info.data_offsets;
            let of_piece = |buffer: &mut Vec<u8>, first: usize| {
                let mut hasher = Hasher::new();
                hasher.update(self.piece(first..end.min(first + PIECE), buffer)?);
                Ok(hasher)
            };
            let pieces = (start..end).into_par_iter().step_by(PIECE).with_min_len(8).map_init(Vec::new, of_piece);
            let mut hasher = Hasher::new();
            pieces.collect::<Result<Vec<_>>>()?.iter().for_each(|piece| hasher.combine(piece));
            contents.push((name.as_str(), *info, hasher));
        }
        self.require(checksum(self.kind(), contents) == self.stamp.checksum, "its checksum is wrong")?;
        Ok(self)
    }

    fn piece<'a>(&self, bytes: Range<usize>, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        buffer.resize(bytes.len(), 0);
        self.data.read_exact_at(bytes.start as u64, buffer).map_err(Error::io(&self.path))?;
        Ok(buffer)
    }

    /// What it holds: `nb`, `lda` or `corpus`.
    pub fn kind(&self) -> &str {
        &self.stamp.kind
    }

    /// The format version that it was written in.
    pub fn version(&self) -> u32 {
        self.stamp.version
    }

    /// Fails, saying what the file holds instead, unless it is of this kind.
    pub fn require_kind(&self, kind: &str) -> Result<()> {
        let describe = |kind| match kind {
            "nb" => "a classifier",
            "lda" => "a topic model",
            "corpus" => "a corpus (pass it as an input)",
            _ => "something else",
        };
        if self.kind() == kind {
            return Ok(());
        }
        Err(Error::input(&self.path, None, format!("holds {}, not {}", describe(self.kind()), describe(kind))))
    }

    /// Fails with [`Error::Damaged`] unless the content is `sound`.
    pub fn require(&self, sound: bool, problem: &str) -> Result<()> {
        if sound { Ok(()) } else { Err(self.damaged(problem)) }
    }

    /// The error for content that makes no sense.
    pub fn damaged(&self, problem: impl ToString) -> Error {
        damaged(&self.path, &problem.to_string())
    }

    /// Whether it has a tensor of this name.
    pub fn has(&self, name: &str) -> bool {
        self.index.info(name).is_some()
    }

    /// A one-dimensional tensor.
    pub fn vector<T: Element>(&self, name: &str) -> Result<Vec<T>> {
        let ([length], start) = self.tensor::<T, 1>(name)?;
        let mut values = bytemuck::zeroed_vec(length);
        self.data.read_exact_at(start as u64, bytemuck::cast_slice_mut(&mut values)).map_err(Error::io(&self.path))?;
        Ok(values)
    }

    /// A two-dimensional tensor.
    pub fn table<T: Element>(&self, name: &str) -> Result<Table<T>> {
        let ([rows, columns], start) = self.tensor::<T, 2>(name)?;
        self.require(rows > 0 && columns > 0, "a table is empty")?;
        let (mut table, width) = (Table::<T>::zeros(rows, columns), columns * size_of::<T>());
        let (stride, at_once) = (table.stride(), PIECE.div_ceil(width));
        let pieces = table.padded_mut().par_chunks_mut(at_once * stride).enumerate();
        pieces.try_for_each_init(Vec::new, |buffer, (number, rows)| {
            let first = start + number * at_once * width;
            let stored = self.piece(first..first + rows.len() / stride * width, buffer)?.chunks_exact(width);
            for (row, stored) in rows.chunks_exact_mut(stride).zip(stored) {
                bytemuck::cast_slice_mut(&mut row[..columns]).copy_from_slice(stored);
            }
            Ok::<_, Error>(())
        })?;
        Ok(table)
    }

    /// A value that was stored as JSON.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let failed = |error: &dyn std::fmt::Display| self.damaged(format!("{name}: {error}"));
        let text = String::from_utf8(self.vector(name)?).map_err(|error| failed(&error))?;
        serde_json::from_str(&text).map_err(|error| failed(&error))
    }

    /// A tensor's shape, and where its data starts. The index has checked that the data is as long as the shape says.
    fn tensor<T: Element, const RANK: usize>(&self, name: &str) -> Result<([usize; RANK], usize)> {
        let info = self.index.info(name).filter(|info| info.dtype == T::DTYPE);
        let found = info.and_then(|info| Some((info.shape[..].try_into().ok()?, info.data_offsets.0)));
        found.ok_or_else(|| self.damaged(format!("{name} is missing or of the wrong type")))
    }
}

/// The stamp, the index of the tensors, and the number of bytes before their data.
fn header(input: &mut dyn BufRead, path: &Path) -> Result<(Stamp, Metadata, u64)> {
    let length = bytemuck::pod_read_unaligned::<u64>(&take(input, 8, path)?);
    let header = if length <= HEADER_LIMIT { take(input, length, path)? } else { Vec::new() };
    let index: Metadata = serde_json::from_slice(&header).map_err(|_| damaged(path, "it has no valid header"))?;
    let stamp = index.metadata().as_ref().and_then(|keys| serde_json::from_str::<Stamp>(keys.get(KEY)?).ok());
    let stamp = stamp.filter(|stamp| stamp.version > 0).ok_or_else(|| damaged(path, "it has no format version"))?;
    if stamp.version > FORMAT_VERSION {
        return Err(Error::NewerVersion { path: path.to_owned(), version: stamp.version });
    }
    Ok((stamp, index, 8 + length))
}

/// The buffer grows with what is really there, not with what a header claims.
fn take(input: &mut dyn BufRead, length: u64, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(1 << 26) as usize);
    input.take(length).read_to_end(&mut bytes).map_err(Error::io(path))?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(damaged(path, CUT_SHORT)) }
}

fn damaged(path: &Path, problem: &str) -> Error {
    Error::Damaged { path: path.to_owned(), problem: problem.to_owned() }
}
