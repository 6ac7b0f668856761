//! Output files that replace their destination only once they are whole and synced.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

const MOST_LINKS: usize = 40;

/// A file being written. Until [`OutputFile::commit`], whatever was at its path stays as it was.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Target>,
}

enum Target {
    Regular(AtomicWriteFile),
    Stream(Box<dyn Write + Send + Sync>),
}

/// Where a path leads, past all links.
pub enum Destination {
    /// A regular file, or nothing yet.
    File(PathBuf),
    /// A device, a pipe, or a file that is open already, as that behind `/dev/stdout` is.
    Stream(PathBuf),
}

impl Destination {
    /// Follows a path.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let is_descriptor =
                |folder: PathBuf| folder == *"/dev/fd" || folder.starts_with("/proc") && folder.ends_with("fd");
            match path.symlink_metadata() {
                Err(_) => return Ok(Self::File(path)),
                Ok(_) if folder_of(&path).canonicalize().is_ok_and(is_descriptor) => return Ok(Self::Stream(path)),
                Ok(found) if found.is_symlink() => path = folder_of(&path).join(path.read_link()?),
                Ok(found) => return Ok(if found.is_file() { Self::File(path) } else { Self::Stream(path) }),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    fn open(self) -> io::Result<Target> {
        match self {
            Self::File(path) => {
                // Replacing a file takes only the right to write in its folder.
                if path.exists() && File::options().write(true).open(&path)?.metadata()?.permissions().readonly() {
                    return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
                }
                AtomicWriteFile::open(path).map(Target::Regular)
            }
            // Opened anew, it would not share its position with whatever else writes to it.
            Self::Stream(path) if path.ends_with("fd/1") => Ok(Target::Stream(Box::new(io::stdout()))),
            Self::Stream(path) if path.ends_with("fd/2") => Ok(Target::Stream(Box::new(io::stderr()))),
            Self::Stream(path) => Ok(Target::Stream(Box::new(File::options().append(true).open(path)?))),
        }
    }
}

/// The folder that a path is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.is_empty()).unwrap_or(Path::new("."))
}

impl OutputFile {
    /// Starts a file for `path`, or for the file that it links to.
    pub fn create(path: &Path) -> Result<Self> {
        let target = Destination::of(path).and_then(Destination::open).map_err(Error::io(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::with_capacity(1 << 18, target) })
    }

    /// Whether a path is written to as it is, and so has no place for files beside it.
    pub fn is_stream(path: &Path) -> bool {
        matches!(Destination::of(path), Ok(Destination::Stream(_)))
    }

    /// Commits files that belong together, once all are written. Any other of their `family` of paths is left from an
    /// earlier set, and is removed. Returns the paths written.
    pub fn commit_together(mut files: Vec<Self>, family: &[PathBuf]) -> Result<Vec<PathBuf>> {
        files.iter_mut().try_for_each(|file| file.flush().map_err(Error::io(&file.path)))?;
        let written: Vec<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
        files.into_iter().try_for_each(Self::commit)?;
        for stale in family.iter().filter(|path| !written.contains(path) && path.is_file()) {
            fs::remove_file(stale).map_err(Error::io(stale))?;
        }
        Ok(written)
    }

    /// Syncs the file and moves it into place.
    pub fn commit(self) -> Result<()> {
        match self.writer.into_inner().map_err(io::IntoInnerError::into_error) {
            Ok(Target::Regular(file)) => file.commit(),
            Ok(Target::Stream(mut stream)) => stream.flush(),
            Err(error) => Err(error),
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

    /// Only a commit makes the bytes count.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
