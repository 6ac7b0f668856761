//! Opening a model, and sharing the work of encoding.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use textem_corpus::Identity;

use crate::config::Config;
use crate::files::Files;
use crate::hub::Repository;
use crate::network::{self, BATCH, Network, NetworkFiles, Workspace};
use crate::store::{Key, Store};
use crate::tokenizer::{Tokenizer, TokenizerFile, start_of};
use crate::{Error, Event, Options};

/// A sentence-transformers model, ready to encode.
pub struct Encoder {
    identity: Identity,
    memory: u64,
    options: Options,
    tokenizer: TokenizerFile,
    network: NetworkFiles,
    /// Built for the first text that is not in the store.
    built: Mutex<Option<Arc<Built>>>,
    store: Option<Store>,
    /// Makes a text's key this encoder's own.
    salt: Key,
}

type Built = (Tokenizer, Network);

impl Encoder {
    /// Opens a folder, or else a model of the hub, whose missing files it downloads.
    pub fn open(name_or_folder: &str, options: &Options) -> Result<Self, Error> {
        Self::from_files(locate(name_or_folder, None, options)?, options)
    }

    /// Opens the same encoder again: where it was, or at `location`, which is a folder or a name.
    pub fn reopen(identity: &Identity, location: Option<&str>, options: &Options) -> Result<Self, Error> {
        let files = locate(location.unwrap_or(&identity.name), Some(identity), options)?;
        let encoder = Self::from_files(files, options)?;
        let Identity { name, checksum, dimensions, .. } = &encoder.identity;
        if (checksum, dimensions) != (&identity.checksum, &identity.dimensions) {
            let (model, expected, found) = (name.clone(), identity.checksum.clone(), checksum.clone());
            return Err(Error::OtherWeights { model, expected, found });
        }
        Ok(encoder)
    }

    pub(crate) fn from_files(mut files: Files, options: &Options) -> Result<Self, Error> {
        let config = Config::read(&mut files)?;
        let (tokenizer, dimensions) = (TokenizerFile::read(&mut files, &config)?, config.dimensions);
        let memory = tokenizer.memory().saturating_add(network::memory(&config, rayon::current_num_threads()));
        if let Some(limit) = options.memory.filter(|&limit| memory > limit) {
            return Err(Error::Memory { needed: memory, limit });
        }
        let network = NetworkFiles::open(&mut files, config)?;
        let identity =
            Identity { checksum: files.checksum(), revision: files.revision(), name: files.name, dimensions };
        let salt = blake3::hash(format!("{} {}", identity.checksum, network::arithmetic()).as_bytes()).into();
        let store = Store::open(options.cache.clone());
        Ok(Self {
            identity,
            memory,
            options: options.clone(),
            tokenizer,
            network,
            built: Mutex::default(),
            store,
            salt,
        })
    }

    /// Which encoder this is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// The bytes that it holds and needs to run, on as many threads as the rayon pool had in which it was opened. The
    /// vectors that it returns are not counted.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The texts' vectors, of unit length, one after another. It runs on the current rayon pool.
    ///
    /// On one kind of processor, a vector's bits depend only on its text.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<f32>, Error> {
        let dimensions = self.identity.dimensions;
        let key = |text: &&str| blake3::keyed_hash(&self.salt, start_of(text).as_bytes()).into();
        let (keys, mut seen): (Vec<Key>, _) = (texts.par_iter().map(key).collect(), HashMap::new());
        let firsts: Vec<usize> = keys.iter().enumerate().map(|(row, key)| *seen.entry(key).or_insert(row)).collect();
        let mut vectors = vec![0.0; texts.len() * dimensions];
        let distinct = vectors.par_chunks_mut(dimensions).enumerate().filter(|(row, _)| firsts[*row] == *row);
        let missing = distinct.filter_map(|(row, vector)| {
            let stored = self.store.as_ref().is_some_and(|store| store.get(&keys[row], vector));
            (!stored).then(|| Task { text: start_of(texts[row]), key: &keys[row], vector })
        });
        self.compute(missing.collect())?;
        for (row, &first) in firsts.iter().enumerate().filter(|(row, first)| row != *first) {
            vectors.copy_within(first * dimensions..(first + 1) * dimensions, row * dimensions);
        }
        Ok(vectors)
    }

    /// Each thread takes texts until it has a batch, so that none is padded and none waits.
    fn compute(&self, tasks: Vec<Task>) -> Result<(), Error> {
        let total = tasks.len();
        if total == 0 {
            return Ok(());
        }
        self.options.tell(Event::Progress { done: 0, total });
        let (tokenizer, network) = &*self.built()?;
        let (queue, done) = (Mutex::new(tasks.into_iter()), Mutex::new(0));
        let next = || queue.lock().expect("no holder panics").next();
        (0..rayon::current_num_threads().min(total)).into_par_iter().try_for_each(|_| {
            let mut workspace = Workspace::default();
            loop {
                let (mut batch, mut texts, mut tokens) = (Vec::new(), Vec::new(), 0);
                while let Some(task) = (tokens < BATCH).then(next).flatten() {
                    tokens += texts.push_mut(self.tokenizer.tokens(tokenizer, task.text)?).len();
                    batch.push(task);
                }
                if batch.is_empty() {
                    return Ok(());
                }
                for (task, vector) in batch.iter_mut().zip(network.run(&self.network, &texts, &mut workspace)?) {
                    task.vector.copy_from_slice(&vector);
                    // A full disk costs a later run time, and this one nothing.
                    let _ = self.store.as_ref().map(|store| store.put(task.key, &vector));
                }
                let mut done = done.lock().expect("no holder panics");
                *done += batch.len();
                self.options.tell(Event::Progress { done: *done, total });
            }
        })
    }

    /// Building must not use rayon: a thread that waits in it could take up a task that needs this lock.
    fn built(&self) -> Result<Arc<Built>, Error> {
        let mut built = self.built.lock().expect("no holder panics");
        Ok(match &*built {
            Some(built) => built.clone(),
            None => built.insert(Arc::new((self.tokenizer.build()?, Network::build(&self.network)?))).clone(),
        })
    }
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Encoder").field(&self.identity).finish()
    }
}

/// A text to encode, and the place for its vector.
struct Task<'a> {
    text: &'a str,
    key: &'a Key,
    vector: &'a mut [f32],
}

/// A model that `known` names is taken at its revision.
fn locate<'a>(location: &str, known: Option<&Identity>, options: &'a Options) -> Result<Files<'a>, Error> {
    if Path::new(location).is_dir() {
        return Files::in_folder(location, options);
    }
    let mut repository = Repository::new(location, |name| std::env::var(name).ok())?;
    repository.endpoint.take_if(|_| options.offline);
    let revision = known.filter(|known| known.name == repository.name).and_then(|known| known.revision.as_deref());
    Files::on_hub(repository, revision, options)
}
