//! In a build without the `disk` feature, a checkpoint is refused.

use std::time::Instant;

use textem_corpus::internal::CheckpointFile;
use textem_corpus::{Corpus, Error, Result};

use crate::{Fitted, Method};

pub(crate) enum Checkpoint {}

impl Checkpoint {
    pub fn new<M: Method>(_: &CheckpointFile, _: &Corpus, _: &M) -> Result<Self> {
        Err(Error::MissingFeature { job: "a checkpoint", feature: "disk" })
    }

    pub fn resume<M: Method>(&self, _: Fitted<M>) -> Result<Fitted<M>> {
        match *self {}
    }

    pub fn is_due(&self) -> bool {
        match *self {}
    }

    pub fn save<M: Method>(&mut self, _: &Fitted<M>, _: Instant) -> Result<()> {
        match *self {}
    }
}
