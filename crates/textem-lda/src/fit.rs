//! Runs a method on a corpus.

use std::sync::Arc;

use nalgebra::DMatrix;
use textem_corpus::{Corpus, Job};

use crate::collapsed::{self, Earlier};
use crate::model::Info;
use crate::outcome::{ForEachGamma, Outcome};
use crate::{CheckedLdaParams, DataError, LdaModel, Method, Origin, Result, vem};

impl CheckedLdaParams {
    /// Fits topics, with the job's memory limit, checkpoint and observer.
    pub fn fit(&self, corpus: &Corpus, job: &Job) -> Result<LdaFit> {
        let (origin, outcome) = match &self.0.method {
            Method::Collapsed(options) => (Origin::Collapsed, collapsed::fit(&self.0, options, corpus, job)?),
            Method::Vem(options) if options.double_precision => {
                (Origin::Vem, vem::fit::<f64>(&self.0, options, corpus, job)?)
            }
            Method::Vem(options) => (Origin::Vem, vem::fit::<f32>(&self.0, options, corpus, job)?),
        };
        let mut fit = LdaFit::new(origin, outcome, corpus)?;
        fit.model
            .info
            .names
            .iter_mut()
            .zip(self.0.method.seeds())
            .for_each(|(name, group)| *name = Some(group.name.clone()));
        Ok(fit)
    }
}

impl LdaModel {
    /// Takes in new documents without the old ones. `corpus` comes from [`Corpus::extend`] with this model's lexicon, so
    /// it may add words. Topics keep their numbers and names. It uses the collapsed method, whatever the model's was.
    pub fn update(&self, corpus: &Corpus, job: &Job) -> Result<LdaFit> {
        self.lexicon.check_extension(corpus)?;
        let earlier = Earlier { counts: &self.counts, alpha: self.alpha(), eta: self.eta(), seeds: &self.info.seeds };
        let mut fit = LdaFit::new(Origin::Collapsed, collapsed::update(&earlier, corpus, job)?, corpus)?;
        fit.model.info.names.clone_from(&self.info.names);
        fit.model.info.documents += self.documents();
        Ok(fit)
    }
}

/// A model, with what its fit found out about the training documents.
pub struct LdaFit {
    /// The model.
    pub model: LdaModel,
    /// Seed words that the corpus lacks, and the like.
    pub warnings: Vec<String>,
    for_each_gamma: ForEachGamma,
}

impl LdaFit {
    fn new(origin: Origin, outcome: Outcome, corpus: &Corpus) -> Result<Self> {
        let Outcome { counts, alpha, eta, seeds, history, for_each_gamma, warnings } = outcome;
        let info = Info { seeds, ..Info::new(origin, alpha, eta, corpus.len(), &history) };
        Ok(Self { model: LdaModel::new(Arc::clone(corpus.lexicon()), counts, info)?, warnings, for_each_gamma })
    }

    /// γ, documents × topics: each topic's α plus its expected count in the document, as of the last epoch.
    pub fn gamma(&self) -> Result<DMatrix<f64>> {
        let mut values = Vec::new();
        (self.for_each_gamma)(&mut |gamma| values.extend(gamma))?;
        if values.is_empty() {
            return Err(DataError::RemoteGamma.into());
        }
        Ok(DMatrix::from_row_slice(values.len() / self.model.topics(), self.model.topics(), &values))
    }
}
