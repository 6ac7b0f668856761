//! The `.textem` container: a safetensors file whose one metadata key holds a format version, a kind and a checksum.
//! Settings and names are JSON inside byte tensors. NumPy can open it, and loading runs no code.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use textem_math::Table;

use crate::{Error, Result, write_file};

/// The version of the files that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
const KEY: &str = "textem";
const HEADER_LIMIT: u64 = 1 << 20;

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
struct Stamp {
    version: u32,
    #[serde(default)]
    kind: String,
    /// CRC-32 of the kind, then of each tensor's name, type, shape and data, in file order.
    #[serde(default)]
    checksum: u32,
}

fn checksum<'a, D: Iterator<Item = &'a [u8]>>(
    kind: &str,
    tensors: impl Iterator<Item = (&'a str, &'a TensorInfo, D)>,
) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(kind.as_bytes());
    for (name, info, data) in tensors {
        hasher.update(format!("{name} {} {:?}", info.dtype, info.shape).as_bytes());
        data.for_each(|piece| hasher.update(piece));
    }
    hasher.finalize()
}

/// A tensor's data, in order.
type Pieces<'a> = Vec<Cow<'a, [u8]>>;

/// A container being put together. It borrows its tensors, and the same content always gives the same bytes.
pub struct ContainerWriter<'a> {
    kind: &'a str,
    tensors: BTreeMap<&'a str, (TensorInfo, Pieces<'a>)>,
}

impl<'a> ContainerWriter<'a> {
    /// An empty container of a kind such as `lda`.
    pub fn new(kind: &'a str) -> Self {
        Self { kind, tensors: BTreeMap::new() }
    }

    /// Adds a one-dimensional tensor.
    pub fn vector<T: Element>(&mut self, name: &'a str, values: &'a [T]) {
        self.add::<T>(name, vec![values.len()], vec![bytemuck::cast_slice(values).into()]);
    }

    /// Adds a table, without its padding.
    pub fn table<T: Element>(&mut self, name: &'a str, table: &'a Table<T>) {
        let rows = table.iter().map(|row| bytemuck::cast_slice(row).into()).collect();
        self.add::<T>(name, vec![table.rows(), table.columns()], rows);
    }

    /// Adds a value as the bytes of its JSON.
    pub fn json(&mut self, name: &'a str, value: &impl Serialize) {
        let json = serde_json::to_vec(value).expect("plain data serializes");
        self.add::<u8>(name, vec![json.len()], vec![json.into()]);
    }

    fn add<T: Element>(&mut self, name: &'a str, shape: Vec<usize>, pieces: Pieces<'a>) {
        self.tensors.insert(name, (TensorInfo { dtype: T::DTYPE, shape, data_offsets: (0, 0) }, pieces));
    }

    /// Writes the container.
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        let mut tensors: Vec<_> = self.tensors.into_iter().collect();
        // Wide elements go first, so that every tensor is aligned.
        tensors.sort_by_key(|(_, (info, _))| std::cmp::Reverse(info.dtype.bitsize()));
        let mut end = 0;
        for (_, (info, pieces)) in &mut tensors {
            info.data_offsets = (end, end + pieces.iter().map(|piece| piece.len()).sum::<usize>());
            end = info.data_offsets.1;
        }
        let contents = tensors.iter().map(|(name, (info, pieces))| (*name, info, pieces.iter().map(|piece| &**piece)));
        let stamp = Stamp { version: FORMAT_VERSION, kind: self.kind.into(), checksum: checksum(self.kind, contents) };
        let stamp = HashMap::from([(KEY.to_owned(), serde_json::to_string(&stamp)?)]);
        let index = tensors.iter().map(|(name, (info, _))| (name.to_string(), info.clone())).collect();
        let mut header = serde_json::to_vec(&Metadata::new(Some(stamp), index).map_err(io::Error::other)?)?;
        header.resize(header.len().next_multiple_of(8), b' ');
        out.write_all(&(header.len() as u64).to_le_bytes())?;
        out.write_all(&header)?;
        tensors.iter().flat_map(|(_, (_, pieces))| pieces).try_for_each(|piece| out.write_all(piece))
    }

    /// The container's bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("a vector takes any bytes");
        bytes
    }

    /// Saves the container; on any failure, a file already at `path` stays whole.
    pub fn save(self, path: &Path) -> Result<()> {
        write_file(path, |file| self.write(file))
    }
}

/// A container that has passed its checks.
pub struct Container {
    path: PathBuf,
    stamp: Stamp,
    index: Metadata,
    data: Vec<u8>,
}

impl Container {
    /// Loads the first container in a file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(&mut BufReader::new(File::open(path).map_err(Error::io(path))?), path)
    }

    /// Loads a container from memory.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        Self::read(&mut bytes, Path::new("<bytes>"))
    }

    /// Whether a file that starts like this is a container.
    pub(crate) fn starts(head: &[u8]) -> bool {
        head.get(8..).is_some_and(|header| header.starts_with(br#"{"__metadata__":{"textem""#))
    }

    pub(crate) fn read(input: &mut dyn BufRead, path: &Path) -> Result<Self> {
        let damaged = |problem: &str| Error::Damaged { path: path.to_owned(), problem: problem.to_owned() };
        // The buffer grows with what is really there, not with what the header claims.
        let mut take = |length: u64| {
            let mut bytes = Vec::with_capacity(length.min(1 << 26) as usize);
            input.take(length).read_to_end(&mut bytes).map_err(Error::io(path))?;
            if bytes.len() as u64 == length { Ok(bytes) } else { Err(damaged("it is cut short")) }
        };
        let length = bytemuck::pod_read_unaligned::<u64>(&take(8)?);
        let header = if length <= HEADER_LIMIT { take(length)? } else { Vec::new() };
        let index: Metadata = serde_json::from_slice(&header).map_err(|_| damaged("it has no valid header"))?;
        let stamp = index.metadata().as_ref().and_then(|keys| serde_json::from_str::<Stamp>(keys.get(KEY)?).ok());
        let stamp = stamp.filter(|stamp| stamp.version > 0).ok_or_else(|| damaged("it has no format version"))?;
        if stamp.version > FORMAT_VERSION {
            return Err(Error::NewerVersion { path: path.to_owned(), version: stamp.version });
        }
        let data = take(index.data_len() as u64)?;
        let mut tensors: Vec<_> = index.tensors().into_iter().collect();
        tensors.sort_by_key(|(name, info)| (std::cmp::Reverse(info.dtype.bitsize()), name.clone()));
        let contents = tensors
            .iter()
            .map(|(name, info)| (name.as_str(), *info, data.get(info.data_offsets.0..info.data_offsets.1).into_iter()));
        if checksum(&stamp.kind, contents) != stamp.checksum {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(Self { path: path.to_owned(), stamp, index, data })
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
            "nb" => "a classifier (see `textem nb`)",
            "lda" => "a topic model (see `textem lda`)",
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
        Error::Damaged { path: self.path.clone(), problem: problem.to_string() }
    }

    /// Whether it has a tensor of this name.
    pub fn has(&self, name: &str) -> bool {
        self.index.info(name).is_some()
    }

    /// A one-dimensional tensor.
    pub fn vector<T: Element>(&self, name: &str) -> Result<Vec<T>> {
        Ok(bytemuck::pod_collect_to_vec(self.tensor::<T, 1>(name)?.1))
    }

    /// A two-dimensional tensor.
    pub fn table<T: Element>(&self, name: &str) -> Result<Table<T>> {
        let ([rows, columns], bytes) = self.tensor::<T, 2>(name)?;
        self.require(!bytes.is_empty() || rows.max(columns) <= crate::limits::TOPICS, "a table is empty")?;
        let width = columns * size_of::<T>();
        Ok(Table::from_fn(rows, columns, |row, values| {
            bytemuck::cast_slice_mut(values).copy_from_slice(&bytes[row * width..][..width]);
        }))
    }

    /// A value that was stored as JSON.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(self.tensor::<u8, 1>(name)?.1).map_err(|error| self.damaged(format!("{name}: {error}")))
    }

    fn tensor<T: Element, const RANK: usize>(&self, name: &str) -> Result<([usize; RANK], &[u8])> {
        let found = self.index.info(name).filter(|info| info.dtype == T::DTYPE).and_then(|info| {
            Some((info.shape[..].try_into().ok()?, self.data.get(info.data_offsets.0..info.data_offsets.1)?))
        });
        found.ok_or_else(|| self.damaged(format!("{name} is missing or of the wrong type")))
    }
}
