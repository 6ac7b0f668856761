//! The ZIP archive around a workbook. calamine stops reading a part before its checksum, so all are read here first.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zip::ZipArchive;
use zip::result::ZipResult;

/// No workbook that unpacks to more than this is packed by more than [`TIGHTEST`].
const LARGE: u64 = 256 << 20;
const TIGHTEST: u64 = 200;

pub(super) struct Archive<'a> {
    parts: ZipArchive<BufReader<&'a File>>,
    /// The size that the part with the shared strings declares. [`Self::verify`] holds it to that.
    pub strings: u64,
}

impl<'a> Archive<'a> {
    pub fn open(file: &'a File) -> ZipResult<Self> {
        let mut archive = Self { parts: ZipArchive::new(BufReader::new(file))?, strings: 0 };
        let mut unpacked = 0_u64;
        for place in 0..archive.parts.len() {
            let part = archive.parts.by_index_raw(place)?;
            unpacked = unpacked.saturating_add(part.size());
            if part.name_raw().to_ascii_lowercase().starts_with(b"xl/sharedstrings.") {
                archive.strings = archive.strings.max(part.size());
            }
        }
        if unpacked > LARGE.max(TIGHTEST.saturating_mul(file.metadata()?.len())) {
            return Err(io::Error::other(format!("it unpacks to over {TIGHTEST} times its size")).into());
        }
        Ok(archive)
    }

    /// Checks every part against its checksum and its size.
    pub fn verify(mut self) -> ZipResult<()> {
        for place in 0..self.parts.len() {
            let part = self.parts.by_index(place)?;
            let size = part.size();
            if io::copy(&mut part.take(size.saturating_add(1)), &mut io::sink())? != size {
                return Err(io::Error::other("a part is not of the size that it declares").into());
            }
        }
        Ok(())
    }
}
