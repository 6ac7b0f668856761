//! Copies of pipes in scratch files, so that their columns can be read ahead.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use positioned_io::{Cursor, ReadAt};

use crate::ReadOptions;
use crate::source::Source;
use textem_corpus::Result;

/// Clones share the copies.
#[derive(Clone, Default)]
pub(super) struct Pipes {
    copies: Arc<Mutex<HashMap<PathBuf, Copy>>>,
    /// Whether it reads ahead, and so may use up no pipe. Otherwise only JSON is copied, whose columns may come late.
    is_scout: bool,
}

#[derive(Clone)]
struct Copy {
    name: PathBuf,
    head: Vec<u8>,
    file: Arc<File>,
}

impl ReadAt for Copy {
    fn read_at(&self, place: u64, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.file.read_at(place, buffer)
    }
}

impl Pipes {
    pub fn for_scout(&self) -> Self {
        Self { is_scout: true, ..self.clone() }
    }

    /// As [`Source::open`], but a pipe that is copied starts anew each time.
    pub fn open(&self, path: &Path, options: &ReadOptions) -> Result<Source> {
        let mut copies = self.copies.lock().expect("nothing panics under the lock");
        if !copies.contains_key(path) {
            let source = Source::open(path, options)?;
            if !(options.copy_pipes && source.is_pipe && (self.is_scout || may_be_json(&source, options))) {
                return Ok(source);
            }
            let (name, head) = (source.name.clone(), source.head.clone());
            copies.insert(path.into(), Copy { name, head, file: source.into_file()?.into() });
        }
        let copy = &copies[path];
        Ok(Source::of_bytes(&copy.name, copy.head.clone(), BufReader::new(Cursor::new(copy.clone()))))
    }
}

fn may_be_json(source: &Source, options: &ReadOptions) -> bool {
    options.format == Some(crate::Format::Json) || source.head.iter().any(|byte| b"{[".contains(byte))
}
