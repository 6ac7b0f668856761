//! Writes a [`Container`](super::Container).

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use safetensors::tensor::{Metadata, TensorInfo};
use serde::Serialize;
use textem_math::Table;

use super::container::{Element, FORMAT_VERSION, KEY, Stamp, checksum};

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
        let contents = tensors.iter().map(|(name, (info, pieces))| {
            let mut hasher = crc32fast::Hasher::new();
            pieces.iter().for_each(|piece| hasher.update(piece));
            (*name, info, hasher)
        });
        let stamp = Stamp { version: FORMAT_VERSION, kind: self.kind.into(), checksum: checksum(self.kind, contents) };
        let stamp = [(KEY.to_owned(), serde_json::to_string(&stamp)?)].into_iter().collect();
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
    #[cfg(feature = "disk")]
    pub fn save(self, path: &std::path::Path) -> crate::Result<()> {
        crate::write_file(path, |file| self.write(file))
    }
}
