//! Runs a method on a corpus.

use nalgebra::DMatrix;
use textem_corpus::em::{self, Method as _, States};
use textem_corpus::{Corpus, Job};
use textem_math::Real;

use crate::collapsed::{self, Collapsed};
use crate::vem::{self, Vem};
use crate::{CheckedLdaParams, Error, LdaModel, Method, Result};

impl CheckedLdaParams {
    /// Fits topics, with the job's memory limit, checkpoint and observer.
    pub fn fit(&self, corpus: &Corpus, job: &Job) -> Result<LdaFit> {
        match &self.0.method {
            Method::Collapsed => collapsed::fit(&self.0, corpus, job),
            Method::Vem(settings) if settings.double_precision => vem::fit::<f64>(&self.0, settings, corpus, job),
            Method::Vem(settings) => vem::fit::<f32>(&self.0, settings, corpus, job),
        }
    }
}

impl LdaModel {
    /// Takes in new documents without the old ones. `corpus` comes from [`Corpus::extend`] with this model's lexicon, so
    /// it may add words. Topics keep their numbers and names. It uses the collapsed method, whatever the model's was.
    pub fn update(&self, corpus: &Corpus, job: &Job) -> Result<LdaFit> {
        self.lexicon.check_extension(corpus)?;
        collapsed::update(self, corpus, job)
    }
}

type ForEachGamma = dyn Fn(&mut dyn FnMut(&[f64])) -> Result<()> + Send + Sync;

/// A model, with what its fit found out about the training documents.
pub struct LdaFit {
    /// The model.
    pub model: LdaModel,
    /// Seed words that the corpus lacks, and the like.
    pub warnings: Vec<String>,
    for_each_gamma: Box<ForEachGamma>,
}

impl LdaFit {
    /// `gamma` turns a document's state into its γ.
    pub(crate) fn new<T: Real>(
        model: LdaModel,
        states: States<T>,
        gamma: impl Fn(&[T]) -> Vec<f64> + Send + Sync + 'static,
    ) -> Self {
        let for_each = move |visit: &mut dyn FnMut(&[f64])| Ok(states.for_each(|state| visit(&gamma(state)))?);
        Self { model, warnings: Vec::new(), for_each_gamma: Box::new(for_each) }
    }

    /// γ, documents × topics: each topic's α plus its expected count in the document, as of the last epoch.
    pub fn gamma(&self) -> Result<DMatrix<f64>> {
        let mut values = Vec::new();
        (self.for_each_gamma)(&mut |gamma| values.extend(gamma))?;
        if values.is_empty() {
            return Err(Error::Data("the documents' γ stayed on the workers; infer it with the model".into()));
        }
        Ok(DMatrix::from_row_slice(values.len() / self.model.topics(), self.model.topics(), &values))
    }
}

/// A cluster worker's share of a pass, if `name` is one of this crate's methods. See [`em::remote::expect`].
#[doc(hidden)]
pub fn expect_remote(
    name: &str,
    method: &[u8],
    part: &Corpus,
    state: &[u8],
) -> Option<textem_corpus::Result<(Vec<u8>, Vec<u8>)>> {
    match name {
        Collapsed::NAME => Some(em::remote::expect::<Collapsed>(method, part, state)),
        Vem::<f32>::NAME => Some(em::remote::expect::<Vem<f32>>(method, part, state)),
        Vem::<f64>::NAME => Some(em::remote::expect::<Vem<f64>>(method, part, state)),
        _ => None,
    }
}

/// Adds up workers' statistics, if `name` is one of this crate's methods. See [`em::remote::merge`].
#[doc(hidden)]
pub fn merge_remote(name: &str, parts: &[&[u8]]) -> Option<textem_corpus::Result<Vec<u8>>> {
    match name {
        Collapsed::NAME | Vem::<f32>::NAME => Some(em::remote::merge::<f32>(parts)),
        Vem::<f64>::NAME => Some(em::remote::merge::<f64>(parts)),
        _ => None,
    }
}
