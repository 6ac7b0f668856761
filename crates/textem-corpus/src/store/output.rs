//! Output files that replace their destination only once they are whole and synced.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// A file being written. Until [`OutputFile::commit`], whatever was at its path stays as it was.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Target>,
}

enum Target {
    Regular(AtomicWriteFile),
    /// A device or a pipe, which cannot be replaced.
    Stream(File),
}

impl OutputFile {
    /// Starts a file for `path`, or for the file that it links to.
    pub fn create(path: &Path) -> Result<Self> {
        let target = match fs::metadata(path) {
            Ok(found) if !found.is_file() => File::options().write(true).open(path).map(Target::Stream),
            Ok(_) => fs::canonicalize(path).and_then(AtomicWriteFile::open).map(Target::Regular),
            Err(_) => AtomicWriteFile::open(path).map(Target::Regular),
        };
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 18, target.map_err(Error::io(path))?) })
    }

    /// Syncs the file and moves it into place.
    pub fn commit(self) -> Result<()> {
        match self.writer.into_inner().map_err(io::IntoInnerError::into_error) {
            Ok(Target::Regular(file)) => file.commit(),
            other => other.map(drop),
        }
        .map_err(Error::io(&self.path))
    }
}

/// Writes a whole [`OutputFile`].
pub fn write_file(path: &Path, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<()> {
    let mut file = OutputFile::create(path)?;
    write(&mut file).map_err(Error::io(path))?;
    file.commit()
}

impl Write for OutputFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Regular(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    /// Neither kind has a buffer of its own.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
