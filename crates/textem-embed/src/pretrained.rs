//! An encoder as a corpus or a model uses it: within a job's memory, and with its progress and errors.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use textem_corpus::{Bytes, DataError, Embed, Identity, Job, Progress, Result, message};

use crate::{Encoder, Error, Event, Options};

/// A sentence-transformers model, for [`Vectors::from_encoder`](textem_corpus::Vectors::from_encoder).
#[derive(Debug)]
pub struct Pretrained {
    identity: Identity,
    opened: Mutex<Option<Arc<Encoder>>>,
}

impl Pretrained {
    /// Opens a folder, or else a model of the hub, whose missing files it downloads.
    pub fn open(name_or_folder: &str, job: &Job) -> Result<Self> {
        Ok(Encoder::open(name_or_folder, &options(job)?).map_err(|error| in_job(error, job))?.into())
    }

    /// The encoder that a model was fitted with, at the `location` if one is given. Otherwise it is looked for where it
    /// was, and nothing is downloaded.
    pub fn reopen(identity: &Identity, location: Option<&str>, job: &Job) -> Result<Self> {
        Ok(reopen(identity, location, job)?.into())
    }

    /// The same with no location, put off until the first text is encoded.
    pub fn stored(identity: &Identity) -> Self {
        Self { identity: identity.clone(), opened: Mutex::default() }
    }

    fn encoder(&self, job: &Job) -> Result<Arc<Encoder>> {
        let mut opened = self.opened.lock().expect("no holder panics");
        Ok(match &*opened {
            Some(encoder) => encoder.clone(),
            None => opened.insert(Arc::new(reopen(&self.identity, None, job)?)).clone(),
        })
    }
}

impl From<Encoder> for Pretrained {
    fn from(encoder: Encoder) -> Self {
        Self { identity: encoder.identity().clone(), opened: Mutex::new(Some(Arc::new(encoder))) }
    }
}

impl Embed for Pretrained {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn embed(&self, texts: &[&str], job: &Job) -> Result<Vec<f32>> {
        self.encoder(job)?.encode(texts).map_err(|error| in_job(error, job))
    }

    fn memory(&self) -> usize {
        self.opened.lock().expect("no holder panics").as_ref().map_or(0, |encoder| encoder.memory() as usize)
    }
}

fn reopen(identity: &Identity, location: Option<&str>, job: &Job) -> Result<Encoder> {
    let options = Options { offline: location.is_none(), ..options(job)? };
    Encoder::reopen(identity, location, &options).map_err(|error| match error {
        Error::OtherWeights { .. } => DataError::OtherEncoder { wanted: identity.name.clone() }.into(),
        Error::Network { .. } | Error::NotFound { .. } if options.offline => textem_corpus::Error::Encoder(message!(
            "the model's encoder, {}, is not on this machine; give <encoder> its name to download it, or its folder",
            identity.name
        )),
        error => in_job(error, job),
    })
}

fn options(job: &Job) -> Result<Options> {
    let (memory, job) = (Some(job.room_after(0)? as u64), job.clone());
    let has_begun = AtomicBool::new(false);
    let events = move |event| {
        // Of the small files, only the first is named.
        if let Event::Download { file, bytes, destination } = event
            && (!has_begun.swap(true, Ordering::Relaxed) || bytes.is_none_or(|bytes| bytes >= 1 << 20))
        {
            // The job is asked again as soon as there is a text to encode.
            let _ = job.report(Progress::Downloading { file: &file, bytes, to: &destination });
        }
    };
    Ok(Options { memory, events: Some(Arc::new(events)), ..Options::default() })
}

fn in_job(error: Error, job: &Job) -> textem_corpus::Error {
    match error {
        Error::Memory { needed, limit } => {
            let needed = Bytes(job.memory().0.saturating_add((needed - limit) as usize));
            textem_corpus::Error::Memory { needed, limit: job.memory() }
        }
        Error::Io { path, source } => textem_corpus::Error::Io { path, cause: source },
        Error::Network { .. } => textem_corpus::Error::Encoder(message!(
            "{}; check the network, or give <encoder> a folder with the model",
            error
        )),
        Error::Unsupported { .. } => textem_corpus::Error::Encoder(message!(
            "{}; pick another, or make the vectors elsewhere and give them with <embedding_column>",
            error
        )),
        error => textem_corpus::Error::Encoder(error.to_string().into()),
    }
}
