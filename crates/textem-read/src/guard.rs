//! The one check that no output of a command replaces a file that it reads, or another of its outputs.

use std::ffi::OsString;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use file_id::{FileId, get_file_id};
use foldhash::{HashMap, HashSet};

use textem_corpus::OutputFile;
use textem_corpus::internal::{Destination, folder_of};
use textem_corpus::{Error, Result};

/// A file, however its path is spelled. One that does not exist yet is known by its folder and its name.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Identity(FileId, Option<OsString>);

impl Identity {
    /// `None` for a pipe, a terminal and the like, where nothing can be lost.
    fn of(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(found) if !found.is_file() => None,
            // The library would ask the system again, for each file of a folder.
            #[cfg(unix)]
            Ok(found) => Some(Self(FileId::new_inode(found.dev(), found.ino()), None)),
            #[cfg(not(unix))]
            Ok(_) => Some(Self(get_file_id(path).ok()?, None)),
            Err(_) => match Destination::of(path).ok()? {
                Destination::File(path) => {
                    Some(Self(get_file_id(folder_of(&path)).ok()?, Some(path.file_name()?.into())))
                }
                Destination::Stream(_) => None,
            },
        }
    }
}

/// The files that one command reads and writes, in any order. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Guard(Arc<Mutex<Files>>);

#[derive(Debug, Default)]
struct Files {
    read: HashSet<Identity>,
    written: HashMap<Identity, PathBuf>,
}

impl Guard {
    /// Records a file that is read, and fails if it is an output too.
    pub fn reads(&self, path: &Path) -> Result<()> {
        let Some(identity) = Identity::of(path) else { return Ok(()) };
        let mut files = self.files();
        if let Some(output) = files.written.get(&identity) {
            return Err(Error::OutputIsInput { path: output.clone() });
        }
        files.read.insert(identity);
        Ok(())
    }

    /// Records an output. Fails if it is an input or another output too, or if it cannot be written.
    pub fn writes(&self, path: &Path) -> Result<()> {
        self.claim(path, path)?;
        if OutputFile::is_stream(path) && !path.is_dir() { Ok(()) } else { OutputFile::create(path).map(drop) }
    }

    /// Records that standard output is written, which matters if the shell has pointed it at a file.
    pub fn writes_stdout(&self) -> Result<()> {
        self.claim(Path::new("/dev/stdout"), Path::new("standard output"))
    }

    fn claim(&self, path: &Path, name: &Path) -> Result<()> {
        let Some(identity) = Identity::of(path) else { return Ok(()) };
        let mut files = self.files();
        if files.read.contains(&identity) {
            return Err(Error::OutputIsInput { path: name.to_owned() });
        }
        match files.written.insert(identity, name.to_owned()) {
            Some(other) => Err(Error::SameOutput { paths: [other, name.to_owned()] }),
            None => Ok(()),
        }
    }

    /// Whether two paths lead to one file.
    pub fn is_same_file(first: &Path, second: &Path) -> bool {
        Identity::of(first).is_some_and(|first| Some(first) == Identity::of(second))
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().expect("nothing panics under the lock")
    }
}
