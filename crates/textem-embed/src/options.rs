//! What a caller sets, and what it is told.

use std::path::PathBuf;
use std::sync::Arc;

/// How an [`Encoder`](crate::Encoder) runs. None of it changes a vector.
#[derive(Clone, Default)]
pub struct Options {
    /// The most bytes that it may need. A model that needs more is refused before its weights are downloaded.
    pub memory: Option<u64>,
    /// The folder that keeps vectors for later runs; `off`, or an empty path, keeps none. The default is the
    /// environment variable `TEXTEM_CACHE`, and then `textem` in the user's cache folder.
    pub cache: Option<PathBuf>,
    /// Download nothing.
    pub offline: bool,
    /// Hears what happens, on any thread.
    pub events: Option<Arc<dyn Fn(Event) + Send + Sync>>,
}

impl Options {
    pub(crate) fn tell(&self, event: Event) {
        if let Some(listener) = &self.events {
            listener(event);
        }
    }
}

/// Something that takes time.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A download begins.
    Download {
        /// The file's name in the model.
        file: String,
        /// Its size, if the hub gives one.
        bytes: Option<u64>,
        /// Where it goes.
        destination: PathBuf,
    },
    /// How far one call of [`Encoder::encode`](crate::Encoder::encode) has come. It starts at 0, and a call that finds
    /// all its vectors in the store is silent.
    Progress {
        /// Texts encoded so far.
        done: usize,
        /// The call's distinct texts that were not in the store.
        total: usize,
    },
}
