//! The model inside `textem.LDA`.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use textem_corpus::internal::Container;
use textem_corpus::{Corpus, TextSettings};
use textem_lda::{CollapsedParams, EvalParams, LdaFit, LdaModel, LdaParams, Method, Origin, Sweep, VemParams};

use crate::documents::{Documents, Labels, Source};
use crate::error::Result;
use crate::lexicon::Words;
use crate::run::Run;
use crate::settings::{seed, seed_words, setting, text_settings};

/// The model and its warnings.
type Fitted = (Topics, Vec<String>);
/// Topics, perplexity, NPMI, diversity, stability, and whether it is the best.
type Trial = (usize, f64, f64, f64, Option<f64>, bool);
/// NPMI, UMass, UCI and C_V.
type Coherence = [f64; 4];

#[pyclass(frozen, module = "textem._textem")]
pub struct Topics(pub LdaModel);

impl Topics {
    pub fn open(file: &Container) -> Result<Self> {
        Ok(Self(LdaModel::from_container(file)?))
    }

    fn finish(fit: LdaFit) -> Fitted {
        (Self(fit.model), fit.warnings)
    }
}

fn params(estimator: &Bound<'_, PyAny>, topics: usize) -> Result<LdaParams> {
    let (epochs, tolerance): (Option<usize>, Option<f64>) =
        (setting(estimator, "max_iter")?, setting(estimator, "tol")?);
    let defaults = VemParams::default();
    let vem = (epochs.is_some() || tolerance.is_some()).then(|| VemParams {
        epochs: epochs.unwrap_or(defaults.epochs),
        tolerance: tolerance.unwrap_or(defaults.tolerance),
        ..defaults
    });
    let collapsed = CollapsedParams {
        effort: setting(estimator, "effort")?,
        eta: setting(estimator, "topic_word_prior")?,
        seeds: seed_words(estimator)?,
        ..CollapsedParams::default()
    };
    Ok(LdaParams {
        method: Method::named(&setting::<String>(estimator, "method")?, collapsed, vem)?,
        seed: seed(estimator)?,
        alpha: setting(estimator, "doc_topic_prior")?,
        learn_alpha: setting(estimator, "learn_doc_topic_prior")?,
        ..LdaParams::new(topics)
    })
}

#[pymethods]
impl Topics {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        Run::default().run(py, |_, _| Self::open(&Container::from_bytes(bytes)?))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Vec<u8>,) {
        (py.detach(|| self.0.to_bytes()),)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(path))?)
    }

    #[staticmethod]
    fn fit(estimator: &Bound<'_, PyAny>, source: Source) -> Result<Fitted> {
        let params = params(estimator, setting(estimator, "n_components")?)?.check()?;
        let (settings, run) = (text_settings(estimator, &TextSettings::for_topics())?, Run::of_fit(estimator)?);
        run.run(estimator.py(), |job, caller| {
            let corpus = source.corpus(&Labels::default(), &settings, job, caller)?;
            Ok(Self::finish(params.fit(&corpus, job)?))
        })
    }

    /// With no `topics` at all, it is the quick sweep for a user who has given no number.
    #[staticmethod]
    fn sweep(
        estimator: &Bound<'_, PyAny>,
        source: Source,
        topics: Option<Vec<usize>>,
        seeds: Option<usize>,
    ) -> Result<(Fitted, Vec<Trial>)> {
        let params = params(estimator, 1)?.check_sweep(topics.as_deref().unwrap_or_default())?;
        let (settings, run) = (text_settings(estimator, &TextSettings::for_topics())?, Run::of_fit(estimator)?);
        run.run(estimator.py(), |job, caller| {
            let corpus = source.corpus(&Labels::default(), &settings, job, caller)?;
            let sweep = match topics {
                Some(topics) => params.sweep(&corpus, &topics, seeds.unwrap_or(Sweep::SEEDS), job)?,
                None => params.pick_topics(&corpus, job)?,
            };
            let row = |trial: textem_lda::Trial| {
                (trial.topics, trial.perplexity, trial.document_npmi, trial.diversity, trial.stability, trial.best)
            };
            Ok((Self::finish(sweep.fit), sweep.trials.into_iter().map(row).collect()))
        })
    }

    fn update(&self, estimator: &Bound<'_, PyAny>, documents: Documents) -> Result<Fitted> {
        let run = Run::of_fit(estimator)?;
        run.run(estimator.py(), |job, _| {
            let corpus = Corpus::extend(documents.records(&Labels::default()), self.0.lexicon(), job)?;
            Ok(Self::finish(self.0.update(&corpus, job)?))
        })
    }

    fn transform<'py>(&self, estimator: &Bound<'py, PyAny>, documents: Documents) -> Result<Bound<'py, PyArray2<f64>>> {
        let (model, topics) = (&self.0, self.0.topics());
        let infer = |inferrer: &mut textem_lda::Inferrer<'_>, row: textem_corpus::Row<'_>, shares: &mut [f64]| {
            let gamma = inferrer.gamma(row)?;
            let total: f64 = gamma.iter().map(|&weight| f64::from(weight)).sum();
            shares.iter_mut().zip(gamma).for_each(|(share, &weight)| *share = f64::from(weight) / total);
            Ok(())
        };
        let shares = documents.map(estimator, (model.lexicon(), topics), || model.inferrer(), infer)?;
        Ok(shares.into_pyarray(estimator.py()).reshape([documents.len(), topics])?)
    }

    /// Perplexity, diversity, each topic's coherence, and the top words that no document has.
    fn evaluate(
        &self,
        estimator: &Bound<'_, PyAny>,
        documents: Documents,
        top_words: usize,
        window: Option<usize>,
    ) -> Result<(f64, f64, Vec<Coherence>, Vec<String>)> {
        Run::of(estimator)?.run(estimator.py(), |job, _| {
            let params = EvalParams { top_words, window, ..EvalParams::default() };
            let scores = self.0.evaluate(documents.records(&Labels::default()), &params, job)?;
            let topics = scores.topics.iter().map(|topic| [topic.npmi, topic.umass, topic.uci, topic.c_v]).collect();
            Ok((scores.perplexity, self.0.diversity(), topics, scores.absent_words))
        })
    }

    fn top_words(&self, py: Python<'_>, count: usize, relevance: Option<f64>) -> Result<Vec<Vec<&str>>> {
        let count = count.min(self.0.vocabulary().len());
        Run::default().run(py, |_, _| Ok(self.0.listed_words(count, relevance)))
    }

    /// N_wk + η, words × topics.
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (model, words) = (&self.0, self.0.vocabulary().len());
        let counts = (0..words as u32).flat_map(|word| model.word_counts(word));
        PyArray1::from_iter(py, counts.map(|&count| f64::from(count) + model.eta())).reshape([words, model.topics()])
    }

    #[getter]
    fn words(&self) -> Words {
        Words(Arc::clone(self.0.lexicon()))
    }

    #[getter]
    fn method(&self) -> &str {
        if self.0.origin() == Origin::Vem { "vem" } else { "collapsed" }
    }

    #[getter]
    fn alpha(&self) -> &[f64] {
        self.0.alpha()
    }

    #[getter]
    fn eta(&self) -> f64 {
        self.0.eta()
    }

    #[getter]
    fn shares(&self) -> Vec<f64> {
        self.0.shares()
    }

    #[getter]
    fn names(&self) -> Vec<Option<&str>> {
        (0..self.0.topics()).map(|topic| self.0.name(topic)).collect()
    }

    #[getter]
    fn convergence(&self) -> &[f64] {
        self.0.convergence()
    }
}
