//! NumPy's `.npy` format, version 1.0.

use std::io::Write;
use std::path::Path;

use super::{Export, Files};
use crate::Result;

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

pub(super) fn export(files: &mut Files<'_>, path: &Path) -> Result<()> {
    let model = files.model;
    let (topics, words) = (model.topics(), model.vocabulary().len());
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({topics}, {words}), }}");
    // The data starts on a multiple of 64 bytes.
    let length = (MAGIC.len() + 2 + header.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    files.write(path.to_owned(), |file| {
        file.write_all(&[MAGIC, &(length as u16).to_le_bytes()].concat())?;
        writeln!(file, "{header:0$}", length - 1)?;
        model.each_topic().try_for_each(|topic| {
            file.write_all(topic.into_iter().map(f64::to_le_bytes).collect::<Vec<_>>().as_flattened())
        })
    })?;
    Export::Npy.files(path).into_iter().skip(1).try_for_each(|words| files.write_words(words))
}
