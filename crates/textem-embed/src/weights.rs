//! A safetensors file, read a piece at a time.

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;

use half::{bf16, f16};
use positioned_io::{RandomAccessFile, ReadAt};
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::Error;

const LONGEST_HEADER: u64 = 1 << 22;

pub(crate) struct Weights {
    file: RandomAccessFile,
    pub path: PathBuf,
    header: Metadata,
    /// Where the values begin.
    start: u64,
}

/// Where a tensor lies in its file.
pub(crate) struct Tensor {
    start: u64,
    dtype: Dtype,
}

impl Weights {
    pub fn new(file: File, path: PathBuf) -> Result<Self, Error> {
        let size = file.metadata().map_err(Error::io(&path))?.len();
        let (file, mut length) = (RandomAccessFile::try_new(file).map_err(Error::io(&path))?, [0; 8]);
        let cut_short = |_| Error::damaged(&path, "it is cut short");
        file.read_exact_at(0, &mut length).map_err(cut_short)?;
        let mut header = vec![0; u64::from_le_bytes(length).min(LONGEST_HEADER) as usize];
        file.read_exact_at(8, &mut header).map_err(cut_short)?;
        let start = 8 + header.len() as u64;
        let header: Metadata = serde_json::from_slice(&header).map_err(|error| Error::damaged(&path, error))?;
        match start.saturating_add(header.data_len() as u64) {
            expected if expected == size => Ok(Self { file, path, header, start }),
            expected => Err(Error::damaged(&path, format!("it has {size} bytes of {expected}"))),
        }
    }

    /// What stands before `name` in the file, such as `bert.`.
    pub fn prefix_of(&self, name: &str) -> String {
        self.header.offset_keys().iter().find_map(|key| key.strip_suffix(name)).unwrap_or_default().into()
    }

    /// Whether the tensors are floats, apart from the position numbers that old files hold.
    pub fn are_floats(&self) -> bool {
        let mut tensors = self.header.tensors().into_iter();
        tensors
            .all(|(name, info)| matches!(info.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) || name.ends_with("_ids"))
    }

    pub fn find(&self, name: &str, shape: &[usize]) -> Result<Tensor, Error> {
        let info = self.header.info(name).filter(|info| info.shape == shape);
        let info = info.ok_or_else(|| Error::damaged(&self.path, format!("it has no {name} of shape {shape:?}")))?;
        Ok(Tensor { start: self.start + info.data_offsets.0 as u64, dtype: info.dtype })
    }

    /// Some of a tensor's values.
    pub fn read(&self, tensor: &Tensor, values: Range<usize>) -> Result<Vec<f32>, Error> {
        let size = tensor.dtype.bitsize() / 8;
        let mut bytes = vec![0; values.len() * size];
        self.file
            .read_exact_at(tensor.start + (values.start * size) as u64, &mut bytes)
            .map_err(Error::io(&self.path))?;
        let values: Vec<f32> = match tensor.dtype {
            Dtype::F16 => bytes.as_chunks().0.iter().map(|&value| f16::from_le_bytes(value).to_f32()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|&value| bf16::from_le_bytes(value).to_f32()).collect(),
            _ => bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
        };
        self.finite(values)
    }

    /// Blames this file if a value is infinite or not a number.
    pub fn finite(&self, values: Vec<f32>) -> Result<Vec<f32>, Error> {
        // A fold runs on vectors, and `all` does not.
        let finite = values.iter().fold(true, |finite, value| finite & value.is_finite());
        if finite { Ok(values) } else { Err(Error::damaged(&self.path, "its values are not all numbers")) }
    }

    /// A whole tensor.
    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        self.read(&self.find(name, shape)?, 0..shape.iter().product())
    }
}
