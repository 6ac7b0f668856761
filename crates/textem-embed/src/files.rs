//! A model's files, from a folder or the hub, and the checksum of all that are used.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::hub::Repository;
use crate::weights::Weights;
use crate::{Error, Options};

pub(crate) struct Files<'a> {
    pub name: String,
    folder: PathBuf,
    /// With the commit.
    hub: Option<(Repository, String)>,
    options: &'a Options,
    checksum: blake3::Hasher,
}

impl<'a> Files<'a> {
    pub fn in_folder(folder: &str, options: &'a Options) -> Result<Self, Error> {
        let found = std::path::absolute(folder).ok().filter(|folder| folder.is_dir());
        let folder: PathBuf = found.ok_or_else(|| Error::NotFound { model: folder.into() })?.components().collect();
        Ok(Self { name: folder.display().to_string(), folder, hub: None, options, checksum: blake3::Hasher::new() })
    }

    pub fn on_hub(repository: Repository, revision: Option<&str>, options: &'a Options) -> Result<Self, Error> {
        let commit = repository.commit(revision)?;
        let (name, folder) = (repository.name.clone(), repository.snapshot(&commit));
        Ok(Self { name, folder, hub: Some((repository, commit)), options, checksum: blake3::Hasher::new() })
    }

    pub fn revision(&self) -> Option<String> {
        self.hub.as_ref().map(|(_, commit)| commit.clone())
    }

    /// Covers every file that was read, in order. Models store it, so the files and their order must not change.
    pub fn checksum(&self) -> String {
        self.checksum.finalize().to_string()
    }

    pub fn unsupported(&self, reason: impl Into<String>) -> Error {
        Error::Unsupported { model: self.name.clone(), reason: reason.into() }
    }

    fn find(&self, file: &str) -> Result<PathBuf, Error> {
        if let Some((repository, commit)) = &self.hub {
            repository.fetch(commit, file, self.options)?;
        }
        let path = self.folder.join(file);
        if path.is_file() { Ok(path) } else { Err(self.unsupported(format!("it has no {file}"))) }
    }

    pub fn text(&mut self, file: &str) -> Result<(PathBuf, String), Error> {
        let path = self.find(file)?;
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        self.checksum.update(blake3::hash(&bytes).as_bytes());
        let text = String::from_utf8(bytes).map_err(|error| Error::damaged(&path, error))?;
        Ok((path, text))
    }

    pub fn json<T: DeserializeOwned>(&mut self, file: &str) -> Result<T, Error> {
        let (path, text) = self.text(file)?;
        self.parse(&path, &text)
    }

    /// The settings of a file that a model may lack.
    pub fn json_or_default<T: DeserializeOwned + Default>(&mut self, file: &str) -> Result<T, Error> {
        match self.json(file) {
            Err(Error::Unsupported { .. }) if !self.folder.join(file).exists() => Ok(T::default()),
            // A client that downloads a whole model leaves no mark for the files that it lacks.
            Err(Error::Network { .. }) if self.folder.join("model.safetensors").exists() => Ok(T::default()),
            result => result,
        }
    }

    /// Sound JSON of another shape belongs to another kind of model.
    pub fn parse<T: DeserializeOwned>(&self, path: &Path, text: &str) -> Result<T, Error> {
        serde_json::from_str(text).map_err(|error| match error.is_data() {
            true => self.unsupported(format!("{}: {error}", path.strip_prefix(&self.folder).unwrap_or(path).display())),
            false => Error::damaged(path, error),
        })
    }

    /// The weights of the module in `folder`, which is empty or ends in a slash.
    pub fn weights(&mut self, folder: &str) -> Result<Weights, Error> {
        let path = self.find(&format!("{folder}model.safetensors"))?;
        let (file, mut hasher) = (File::open(&path).map_err(Error::io(&path))?, blake3::Hasher::new());
        hasher.update_reader(BufReader::with_capacity(1 << 18, &file)).map_err(Error::io(&path))?;
        self.checksum.update(hasher.finalize().as_bytes());
        Weights::new(file, path)
    }
}
