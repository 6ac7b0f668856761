//! The model inside `textem.NaiveBayes`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textem_corpus::internal::Container;
use textem_corpus::{Cell, Corpus, Row, WordGroup};
use textem_nb::{
    BayesParams, ClusterParams, EmParams, Fit, Method, NaiveBayes, NbParams, Prediction, Suggester, Tagging, Targets,
    WordWeight,
};

use crate::documents::{Documents, Labels, Source, cell, label};
use crate::error::{Error, Result, worded};
use crate::lexicon::Words;
use crate::run::Run;
use crate::settings::{encoder, seed, seed_words, setting, text_settings, with_vectors};

/// The model, its warnings, and its passes over the corpus.
type Fitted = (Classifier, Vec<String>, usize);
type Weights<'a> = Vec<(&'a str, f64)>;
/// The class, its probability, its score, the bias, the words, and the weight of those left out.
type Explanation<'a> = (usize, f64, f64, f64, Weights<'a>, f64);

#[pyclass(frozen, module = "textem._textem")]
pub struct Classifier(pub NaiveBayes);

impl Classifier {
    pub fn open(file: &Container) -> Result<Self> {
        Ok(Self(NaiveBayes::from_container(file)?))
    }

    fn finish(fit: Fit, corpus: &Corpus) -> Fitted {
        let notes = corpus.labels().notes();
        let warnings = notes.iter().map(worded).chain(fit.warnings);
        let replaced = (fit.corrected > 0)
            .then(|| format!("{} labels were replaced by a later one for the same text", fit.corrected));
        let warnings = warnings.chain(replaced).collect();
        (Self(fit.model), warnings, fit.history.len())
    }

    /// Has `fill` turn each document's prediction into `width` values.
    fn map<T: Clone + Default + Send>(
        &self,
        estimator: &Bound<'_, PyAny>,
        (documents, width): (&Documents, usize),
        fill: impl Fn(Prediction, &mut [T]) + Sync,
    ) -> Result<Vec<T>> {
        let predict =
            |(): &mut (), row: Row<'_>, values: &mut [T]| Ok(self.0.predict(row).map(|made| fill(made, values))?);
        documents.map(estimator, (self.0.lexicon(), width), || (), predict)
    }
}

fn params(estimator: &Bound<'_, PyAny>) -> Result<NbParams> {
    let options = EmParams {
        bayes: BayesParams {
            smoothing: setting(estimator, "alpha")?,
            cutoff: setting(estimator, "cutoff")?,
            ..BayesParams::default()
        },
        max_iterations: setting(estimator, "max_iter")?,
        tolerance: setting(estimator, "tol")?,
        unlabeled_weight: setting(estimator, "unlabeled_weight")?,
        ..EmParams::default()
    };
    Ok(NbParams {
        seed: seed(estimator)?,
        ..NbParams::new(Method::named(&setting::<String>(estimator, "method")?, options)?)
    })
}

/// The corpus's labels, the `declared` classes that it lacks, and the seed words.
fn targets(corpus: &Corpus, (tagging, known): (Tagging, &[Cell]), declared: &[Cell], words: &[WordGroup]) -> Targets {
    let mut targets = Targets::tagged(corpus, tagging, known);
    declared.iter().for_each(|class| _ = targets.class(class));
    targets.with_words(words)
}

fn tagging(estimator: &Bound<'_, PyAny>, labels: &Labels) -> PyResult<Tagging> {
    Ok(match setting(estimator, "multi_label")? {
        Some(false) if labels.are_lists() => {
            return Err(Error::value("y has lists of labels, but multi_label=False").into());
        }
        Some(false) => Tagging::One,
        None if !labels.are_lists() => Tagging::Detect,
        _ => Tagging::Several,
    })
}

/// The estimator's known class shares.
fn shares(estimator: &Bound<'_, PyAny>) -> PyResult<Vec<(Cell, f64)>> {
    let Some(shares) = setting::<Option<Bound<'_, PyDict>>>(estimator, "class_shares")? else { return Ok(Vec::new()) };
    shares.iter().map(|(class, share)| Ok((cell(&class)?, share.extract()?))).collect()
}

fn cells(labels: &[Bound<'_, PyAny>]) -> PyResult<Vec<Cell>> {
    labels.iter().map(cell).collect()
}

fn weights(words: Vec<WordWeight<'_>>) -> Weights<'_> {
    words.into_iter().map(|word| (word.word, word.weight)).collect()
}

#[pymethods]
impl Classifier {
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
    fn fit(
        estimator: &Bound<'_, PyAny>,
        source: Source,
        labels: Labels,
        declared: Vec<Bound<'_, PyAny>>,
        weights: Vec<f32>,
    ) -> Result<Fitted> {
        let (shares, tagging) = (shares(estimator)?, tagging(estimator, &labels)?);
        let (params, declared, words) = (params(estimator)?, cells(&declared)?, seed_words(estimator)?);
        let (settings, params) = (text_settings(estimator, &params.method.text_settings())?, params.check()?);
        let (settings, run) = (with_vectors(estimator, settings, source.is_embedded())?, Run::of_fit(estimator)?);
        run.run(estimator.py(), |job, caller| {
            let corpus = source.corpus(&labels, &settings, job, caller)?;
            Ok(Self::finish(
                params.fit_with(
                    &corpus,
                    &targets(&corpus, (tagging, &[]), &declared, &words).with_weights(weights).with_shares(shares),
                    job,
                )?,
                &corpus,
            ))
        })
    }

    fn update(
        &self,
        estimator: &Bound<'_, PyAny>,
        documents: Documents,
        labels: Labels,
        declared: Vec<Bound<'_, PyAny>>,
        weights: Vec<f32>,
    ) -> Result<Fitted> {
        let (shares, tagging) = (shares(estimator)?, tagging(estimator, &labels)?);
        let tagging = if self.0.is_multi_label() { Tagging::Several } else { tagging };
        let (declared, run) = (cells(&declared)?, Run::of_fit(estimator)?);
        run.run(estimator.py(), |job, _| {
            let corpus = Corpus::extend(documents.records(&labels), self.0.lexicon(), job)?;
            Ok(Self::finish(
                self.0.update_with(
                    &corpus,
                    &targets(&corpus, (tagging, self.0.classes()), &declared, &[])
                        .with_weights(weights)
                        .with_shares(shares),
                    job,
                )?,
                &corpus,
            ))
        })
    }

    /// The model, and the rows of each group's typical documents.
    #[staticmethod]
    fn cluster(estimator: &Bound<'_, PyAny>, documents: Documents) -> Result<(Self, Vec<Vec<usize>>)> {
        let defaults = ClusterParams::default();
        let settings = with_vectors(estimator, text_settings(estimator, &defaults.settings)?, documents.is_embedded())?;
        let params =
            ClusterParams { groups: setting(estimator, "n_clusters")?, seed: seed(estimator)?, settings, ..defaults };
        Run::of_fit(estimator)?.run(estimator.py(), |job, _| {
            let clusters = params.fit(documents.records(&Labels::default()), job)?;
            let rows = clusters.typical.iter().map(|typical| typical.iter().map(|(row, _)| *row).collect());
            Ok((Self(clusters.model), rows.collect()))
        })
    }

    /// The same model with its encoder open, at the place that the estimator names.
    fn with_encoder(&self, estimator: &Bound<'_, PyAny>) -> Result<Self> {
        let location = encoder(estimator)?;
        Run::of(estimator)?
            .run(estimator.py(), |job, _| Ok(Self(self.0.clone().open_encoder(location.as_deref(), job)?)))
    }

    /// Whether it has an encoder that is not open yet.
    #[getter]
    fn lacks_encoder(&self) -> bool {
        self.0.lexicon().vectors().is_some_and(|vectors| vectors.identity().is_some() && vectors.memory() == 0)
    }

    /// Whether documents must bring their own vectors.
    #[getter]
    fn takes_embeddings(&self) -> bool {
        self.0.lexicon().vectors().is_some_and(|vectors| vectors.identity().is_none())
    }

    /// The accuracy of the words alone on the same held-out labels, if vectors were weighed against them.
    #[getter]
    fn accuracy_of_words(&self) -> Option<f64> {
        Some(self.0.training().estimate.as_ref().filter(|estimate| estimate.is_telling())?.vectors?.accuracy_without())
    }

    fn renamed(&self, names: Vec<(Bound<'_, PyAny>, Bound<'_, PyAny>)>) -> Result<Self> {
        let changes = names.iter().map(|(old, new)| Ok((cell(old)?, cell(new)?))).collect::<PyResult<Vec<_>>>()?;
        Ok(Self(self.0.renamed(&changes)?))
    }

    /// With several labels a document, whether each gets each of the classes in `order`.
    fn tags<'py>(
        &self,
        estimator: &Bound<'py, PyAny>,
        documents: Documents,
        order: Vec<usize>,
    ) -> Result<Bound<'py, PyArray2<bool>>> {
        let values = self.map(estimator, (&documents, order.len()), |prediction, row| {
            let labels = prediction.labels.unwrap_or_default();
            row.iter_mut().zip(&order).for_each(|(value, class)| *value = labels.contains(class));
        })?;
        Ok(values.into_pyarray(estimator.py()).reshape([documents.len(), order.len()])?)
    }

    /// The class of each label in a cell or a list, or `None` for one that the model lacks.
    fn classes_in(&self, label: &Bound<'_, PyAny>) -> PyResult<Vec<Option<usize>>> {
        Ok(self.0.labels_in(&cell(label)?).iter().map(|label| self.0.class_of(label)).collect())
    }

    #[getter]
    fn multi_label(&self) -> bool {
        self.0.is_multi_label()
    }

    /// Each document's likeliest class, as a place in `order`. Of equals it is the first there.
    fn predict<'py>(
        &self,
        estimator: &Bound<'py, PyAny>,
        documents: Documents,
        order: Vec<usize>,
    ) -> Result<Bound<'py, PyArray1<isize>>> {
        let places = self.map(estimator, (&documents, 1), |prediction, place| {
            let best = prediction.scores[prediction.class()];
            place[0] = order.iter().position(|&class| prediction.scores[class] == best).unwrap_or(0) as isize;
        })?;
        Ok(places.into_pyarray(estimator.py()))
    }

    /// Each document's probabilities, or their logs, for the classes in `order`.
    fn probabilities<'py>(
        &self,
        estimator: &Bound<'py, PyAny>,
        documents: Documents,
        order: Vec<usize>,
        log: bool,
    ) -> Result<Bound<'py, PyArray2<f64>>> {
        let values = self.map(estimator, (&documents, order.len()), |prediction, row| {
            let values = if log { prediction.log_probabilities() } else { prediction.probabilities };
            row.iter_mut().zip(&order).for_each(|(value, &class)| *value = values[class]);
        })?;
        Ok(values.into_pyarray(estimator.py()).reshape([documents.len(), order.len()])?)
    }

    /// Each document's familiarity, or NaN if the model cannot tell.
    fn familiarity<'py>(
        &self,
        estimator: &Bound<'py, PyAny>,
        documents: Documents,
    ) -> Result<Bound<'py, PyArray1<f64>>> {
        let judge = |(): &mut (), row: Row<'_>, slot: &mut [f64]| {
            slot[0] = self.0.familiarity(row)?.unwrap_or(f64::NAN);
            Ok(())
        };
        Ok(documents.map(estimator, (self.0.lexicon(), 1), || (), judge)?.into_pyarray(estimator.py()))
    }

    /// The share and the words of each group that no label covers.
    fn uncovered(&self, words: usize) -> Vec<(f64, Vec<&str>)> {
        self.0.uncovered(words).into_iter().map(|group| (group.share, group.words)).collect()
    }

    fn explain(
        &self,
        estimator: &Bound<'_, PyAny>,
        documents: Documents,
        place: Option<usize>,
        top: Option<usize>,
    ) -> Result<Vec<Explanation<'_>>> {
        let explain = |(): &mut (), row: Row<'_>, slot: &mut [_]| {
            let mut explanation = self.0.explain(row, place)?;
            let others = top.map_or(0.0, |top| explanation.keep_strongest(top));
            let textem_nb::Explanation { prediction, class, score, bias, words, .. } = explanation;
            slot[0] = (class, prediction.probabilities[class], score, bias, weights(words), others);
            Ok(())
        };
        documents.map(estimator, (self.0.lexicon(), 1), || (), explain)
    }

    fn top_words(&self, estimator: &Bound<'_, PyAny>, count: usize) -> Result<Vec<Weights<'_>>> {
        let count = count.min(self.0.lexicon().vocabulary().len());
        Run::of(estimator)?
            .run(estimator.py(), |_, _| Ok(self.0.telling_words(count).into_iter().map(weights).collect()))
    }

    /// The rows most worth labeling. Without a model, they are typical and varied.
    #[staticmethod]
    fn suggest(
        estimator: &Bound<'_, PyAny>,
        model: Option<&Self>,
        documents: Documents,
        labels: Labels,
        count: usize,
    ) -> Result<Vec<usize>> {
        let (model, seed) = (model.map(|model| &model.0), seed(estimator)?);
        let settings = model.map_or_else(
            || {
                with_vectors(
                    estimator,
                    text_settings(estimator, &Method::Auto.text_settings())?,
                    documents.is_embedded(),
                )
            },
            |model| Ok(model.lexicon().settings().clone()),
        )?;
        Run::of(estimator)?.run(estimator.py(), |job, _| {
            let suggester = Suggester::new(documents.records(&labels), &settings, seed, job)?;
            let picks = suggester.suggest(model, &HashSet::new(), &HashSet::new(), count)?;
            Ok(picks.into_iter().map(|(row, _)| row).collect())
        })
    }

    fn class_of(&self, label: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
        Ok(self.0.class_of(&cell(label)?))
    }

    fn word_weights<'py>(&self, py: Python<'py>, place: usize) -> Bound<'py, PyArray1<f64>> {
        self.0.word_weights(place).into_pyarray(py)
    }

    /// The parameters that it was fitted with, but for the text settings.
    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (params, parameters) = (self.0.params(), PyDict::new(py));
        parameters.set_item("method", params.method.name())?;
        parameters.set_item("random_state", Some(params.seed).filter(|&seed| seed != 0))?;
        parameters
            .set_item("encoder", self.0.lexicon().vectors().and_then(|vectors| Some(&vectors.identity()?.name)))?;
        let options = params.method.options();
        parameters.set_item("alpha", options.bayes.smoothing)?;
        parameters.set_item("cutoff", options.bayes.cutoff)?;
        parameters.set_item("max_iter", options.max_iterations)?;
        parameters.set_item("tol", options.tolerance)?;
        parameters.set_item("unlabeled_weight", options.unlabeled_weight)?;
        Ok(parameters)
    }

    #[getter]
    fn words(&self) -> Words {
        Words(Arc::clone(self.0.lexicon()))
    }

    #[getter]
    fn classes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.classes().iter().map(|class| label(py, class)).collect()
    }

    #[getter]
    fn class_sizes(&self) -> &[usize] {
        &self.0.training().class_sizes
    }

    #[getter]
    fn prior(&self) -> Vec<f64> {
        self.0.prior()
    }

    /// The accuracy on held-out labels and the ends of its 95% interval, if enough were held out.
    #[getter]
    fn estimate(&self) -> Option<(f64, f64, f64)> {
        let accuracy = self.0.training().estimate.as_ref().filter(|estimate| estimate.is_telling())?.accuracy();
        Some((accuracy.value, accuracy.interval.0, accuracy.interval.1))
    }
}
