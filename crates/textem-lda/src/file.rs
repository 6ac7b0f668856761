//! A model as a `.textem` file.

use std::path::Path;
use std::sync::Arc;

use textem_corpus::Lexicon;
use textem_corpus::internal::{Container, ContainerWriter};

use crate::{LdaModel, Result};

const KIND: &str = "lda";

impl LdaModel {
    /// Saves the model. On any failure, a file already at `path` stays whole.
    #[cfg(feature = "disk")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(self.container().save(path.as_ref())?)
    }

    /// Loads a saved model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_container(&Container::open(path.as_ref())?)
    }

    /// The bytes that [`LdaModel::save`] writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.container().into_bytes()
    }

    /// Loads a model from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_container(&Container::from_bytes(bytes)?)
    }

    /// Loads a model from a file that is open already.
    #[doc(hidden)]
    pub fn from_container(file: &Container) -> Result<Self> {
        file.require_kind(KIND)?;
        let model = Self::new(Arc::new(Lexicon::load(file)?), file.table("word_topic_counts")?, file.json("info")?);
        model.map_err(|error| file.damaged(error).into())
    }

    fn container(&self) -> ContainerWriter<'_> {
        let mut file = ContainerWriter::new(KIND);
        file.table("word_topic_counts", &self.counts);
        file.json("info", &self.info);
        self.lexicon.store(&mut file);
        file
    }
}
