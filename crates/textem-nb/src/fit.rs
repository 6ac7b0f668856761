//! Fits and updates. An update is a fit that starts from what an earlier model remembers.

use std::sync::Arc;

use textem_corpus::{Corpus, Epoch, Job, SettingError, message};

use crate::model::Parameters;
use crate::training::Task;
use crate::{
    CheckedNbParams, LabelError, Method, ModelError, NaiveBayes, NbParams, Result, Tagging, Targets, auto, textbook,
};

/// A fitted model, and what happened on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The model.
    pub model: NaiveBayes,
    /// The passes over the whole corpus. For `Em`, each objective is the log posterior before that iteration's update.
    pub history: Vec<Epoch>,
    /// Seed words that were not found, and classes with nothing to learn from.
    pub warnings: Vec<String>,
    /// The labels that a later one for the same text has replaced.
    pub corrected: usize,
}

impl CheckedNbParams {
    /// Fits a classifier on a corpus's labeled and unlabeled documents.
    pub fn fit(&self, corpus: &Corpus, job: &Job) -> Result<Fit> {
        self.fit_with(corpus, &Targets::of(corpus), job)
    }

    /// Fits a classifier to given classes, fractional labels or seed words. The corpus's own labels are not used.
    pub fn fit_with(&self, corpus: &Corpus, targets: &Targets, job: &Job) -> Result<Fit> {
        fit(self.0, None, corpus, targets, job)
    }
}

impl NaiveBayes {
    /// A model that has also learned from a corpus made by [`Corpus::extend`] on this model's lexicon.
    /// Words and classes keep their numbers, and new ones follow.
    pub fn update(&self, corpus: &Corpus, job: &Job) -> Result<Fit> {
        self.update_with(corpus, &Targets::tagged(corpus, self.tagging(), &self.classes), job)
    }

    /// How the labels of an update are to be read.
    pub fn tagging(&self) -> Tagging {
        if self.is_multi_label() { Tagging::Several } else { Tagging::Detect }
    }

    /// [`NaiveBayes::update`] with given targets, whose classes are matched to the model's by name.
    pub fn update_with(&self, corpus: &Corpus, targets: &Targets, job: &Job) -> Result<Fit> {
        self.lexicon.check_extension(corpus)?;
        fit(self.params, Some(self), corpus, targets, job)
    }
}

impl NbParams {
    /// Fails if a job has a checkpoint that this method cannot use. The default one spends its time on reading and on
    /// its sample, neither of which could be saved.
    pub fn check_job(&self, job: &Job) -> Result<()> {
        if self.method == Method::Auto && job.checkpoint_file().is_some() {
            let cause = "the default classifier has no long run of passes to resume; leave it out".into();
            return Err(SettingError::Invalid { setting: "checkpoint", cause }.into());
        }
        Ok(())
    }
}

fn fit(params: NbParams, earlier: Option<&NaiveBayes>, corpus: &Corpus, targets: &Targets, job: &Job) -> Result<Fit> {
    let mut targets = targets.checked(earlier.map_or(&[], NaiveBayes::classes), corpus)?;
    match earlier.map(NaiveBayes::is_multi_label) {
        Some(false) if targets.several => return Err(ModelError::OneLabel.into()),
        Some(true) => targets.several = true,
        _ if targets.several && params.method != Method::Auto => return Err(LabelError::Several.into()),
        _ => {}
    }
    let mut warnings = Vec::new();
    if corpus.lexicon().vectors().is_some() && params.method != Method::Auto {
        return Err(SettingError::Needs {
            setting: "encoder",
            needs: message!("<method=auto>; so does <embedding_column>"),
        }
        .into());
    }
    params.check_job(job)?;
    let named = targets.named(corpus);
    let seeds = targets.seed_documents(corpus, &mut warnings)?;

    let mut training = earlier.map(|model| model.training.clone()).unwrap_or_default();
    training.class_sizes.resize(targets.classes.len(), 0);
    if targets.several {
        targets
            .labels
            .iter()
            .filter(|label| label.weight > 0.0)
            .for_each(|label| training.class_sizes[label.class] += 1);
        let several = training.several.get_or_insert_default();
        several.documents += targets.by_document().count();
        several.untagged += targets.by_document().filter(|labels| labels[0].weight == 0.0).count();
        if 2 * several.untagged > several.documents && several.documents == corpus.len() {
            warnings.push(format!(
                "{} documents count as labeled with no tag; leave the label out where a document was not looked at",
                several.untagged
            ));
        }
    } else {
        targets.by_document().for_each(|labels| training.class_sizes[labels[0].class] += 1);
    }
    let unlabeled = corpus.len() - targets.by_document().count();
    training.unlabeled += if matches!(params.method, Method::Supervised(_)) { 0 } else { unlabeled };

    training.updates += usize::from(earlier.is_some());
    let known_words = earlier.map_or(0, |model| model.lexicon.vocabulary().len());
    training.novelty = Some(training.novelty.unwrap_or_default().with(corpus, known_words));
    if let Some(known) = targets.known_shares()? {
        if params.method != Method::Auto || targets.several {
            let needs = message!("<method=auto>, and one label a document");
            return Err(SettingError::Needs { setting: "shares", needs }.into());
        }
        training.known_shares = known;
    }

    let mut taught = vec![false; targets.classes.len()];
    taught[..earlier.map_or(0, |model| model.classes.len())].fill(true);
    targets.labels.iter().for_each(|label| taught[label.class] |= label.weight > 0.0);
    seeds.iter().for_each(|(class, _)| taught[*class] = true);
    named.iter().for_each(|(class, _)| taught[*class] = true);
    if !taught.contains(&true) {
        return Err(LabelError::NothingToLearn.into());
    }
    for (class, _) in targets.classes.iter().zip(taught).filter(|(_, taught)| !taught) {
        warnings.push(format!("class {:?} has no labeled document and no word to learn from", class.text()));
    }

    let seen = earlier.map(|model| model.seen.clone()).unwrap_or_default();
    let mut task =
        Task { params, corpus, corrected: targets.replaced, targets, seeds, named, training, unlabeled, seen, job };
    let by_auto = |(linear, memory, history)| (Parameters::Auto(linear, memory), history);
    let by_textbook = |(logs, counts, history)| (Parameters::Textbook(logs, Some(counts)), history);
    let (parameters, history) = match (params.method, earlier.map(|model| &model.parameters)) {
        (_, Some(Parameters::Auto(linear, memory))) => by_auto(auto::fit(&mut task, Some((linear, memory)))?),
        (_, Some(Parameters::Textbook(_, Some(counts)))) => by_textbook(textbook::fit(&mut task, Some(counts))?),
        (_, Some(Parameters::Textbook(_, None))) => return Err(ModelError::NoCounts.into()),
        (Method::Auto, None) => by_auto(auto::fit(&mut task, None)?),
        (Method::Em(_) | Method::Supervised(_), None) => by_textbook(textbook::fit(&mut task, None)?),
    };
    let Task { targets, training, seen, corrected, .. } = task;
    let lexicon = Arc::clone(corpus.lexicon());
    Ok(Fit {
        model: NaiveBayes::new(params, lexicon, targets.classes, parameters, training, seen),
        history,
        warnings,
        corrected,
    })
}
