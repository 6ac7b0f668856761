//! Where documents' vectors come from.

use std::path::Path;

use textem_corpus::internal::Container;
use textem_corpus::{TextSettings, Vectors};
use textem_nb::{NaiveBayes, Pretrained};

use crate::Terminal;

const HEADING: &str = "Vectors";

#[derive(clap::Args)]
pub struct VectorArgs {
    /// A sentence-transformers model, by its folder or its Hugging Face name, which downloads it. A fitted classifier
    /// finds its own
    #[arg(long, value_name = "MODEL", help_heading = HEADING)]
    encoder: Option<String>,
    /// The column with each document's vector, made elsewhere. A fitted classifier remembers it
    #[arg(long, value_name = "COLUMN", conflicts_with = "encoder", help_heading = HEADING)]
    embedding_column: Option<String>,
}

impl VectorArgs {
    pub fn are_given(&self) -> bool {
        self.encoder.is_some() || self.embedding_column.is_some()
    }

    /// The `settings` of a new fit, with these vectors.
    pub fn settings(&self, settings: TextSettings, terminal: &Terminal) -> anyhow::Result<TextSettings> {
        let encoder = self.encoder.as_ref().map(|name| Pretrained::open(name, &terminal.job(None))).transpose()?;
        let given = self.embedding_column.clone().map(|column| Vectors::given(Some(column)));
        Ok(TextSettings { vectors: encoder.map(Vectors::from_encoder).or(given), ..settings })
    }

    /// The classifier in a file, ready to read documents.
    pub fn model_in(&self, file: &Container, terminal: &Terminal) -> anyhow::Result<NaiveBayes> {
        let model = NaiveBayes::from_container(file)?.open_encoder(self.encoder.as_deref(), &terminal.job(None))?;
        Ok(self.embedding_column.iter().try_fold(model, |model, column| model.with_vector_column(column))?)
    }

    pub fn model_at(&self, path: &Path, terminal: &Terminal) -> anyhow::Result<NaiveBayes> {
        self.model_in(&terminal.open(path)?, terminal)
    }
}
