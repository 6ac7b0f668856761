//! Runs a model over a stream of documents, and fills in its evaluation.

use std::collections::HashMap;

use textem_corpus::{Cell, Chunk, Encoder, Job, Record, class_key, limits, map_chunks};
use textem_math::{Top, best};

use super::{Doubt, Evaluation, Judged, STEPS};
use crate::training::is_empty_list;
use crate::{Error, Hits, LabelError, NaiveBayes, Result, UNFAMILIAR, Verdict};

/// A given label looks wrong if another class has more than this probability, and if it has less than a slip would give
/// it, where this share of all labels are slips to any other class.
const SUSPECT: f64 = 0.5;
const SLIPS: f64 = 0.07;

impl NaiveBayes {
    /// Judges a stream of documents in parallel, and keeps up to `listed` in each list of doubts.
    pub fn evaluate(
        &self,
        records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
        listed: usize,
        job: &Job,
    ) -> Result<Evaluation> {
        self.evaluate_each(records, listed, job, |_, _| {})
    }

    /// [`evaluate`](Self::evaluate), which also shows `visit` each document in order, with its class: the given one if
    /// the model has that, or else the predicted one.
    pub fn evaluate_each(
        &self,
        records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
        listed: usize,
        job: &Job,
        mut visit: impl FnMut(&Record, usize) + Send,
    ) -> Result<Evaluation> {
        self.judge_each(records, listed, job, |record, judged| {
            visit(record, judged.labels.first().copied().unwrap_or_else(|| best(&judged.probabilities)));
        })
    }

    /// [`evaluate`](Self::evaluate), which also shows `visit` each document in order, with its verdict.
    pub fn judge_each(
        &self,
        records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
        listed: usize,
        job: &Job,
        mut visit: impl FnMut(&Record, &Judged) + Send,
    ) -> Result<Evaluation> {
        let mut meant = HashMap::new();
        let mut meant = |label: &Cell| *meant.entry(class_key(label)).or_insert_with(|| self.meant_class(label));
        let mut evaluation = Evaluation {
            classes: self.classes.clone(),
            unlabeled: vec![0; self.classes.len()],
            bins: vec![Default::default(); STEPS],
            familiar: vec![Hits::default(); STEPS],
            ..Evaluation::default()
        };
        if self.is_multi_label() {
            return self.evaluate_several(evaluation, records, listed, job, visit);
        }
        let (mut mislabeled, mut least_certain, mut strangers) = (Top::new(listed), Top::new(listed), HashMap::new());
        let judge = |encoder: &mut Encoder<'_>, mut chunk: Chunk| {
            self.lexicon.embed(&mut chunk.records, job)?;
            let judged = chunk.records.into_iter().map(|mut record| {
                record.label.take_if(|label| is_empty_list(label));
                let document = encoder.encode(&record)?;
                let given = record.label.as_ref().and_then(|label| self.class_of(label));
                let (prediction, seen) =
                    (self.predict_known(document.row()), self.recall(document.row(), &record.body));
                let support =
                    |given| seen.and_then(|trace| trace.support_for(given)).unwrap_or(prediction.probabilities[given]);
                let is_slip = given.is_some_and(|given| support(given) * ((self.classes.len() - 1) as f64) < SLIPS);
                let familiarity = record.label.as_ref().and_then(|_| self.familiarity_known(document.row()));
                let is_familiar = familiarity.is_none_or(|familiarity| familiarity >= UNFAMILIAR);
                let hidden = seen.filter(|_| record.label.is_some()).map(|trace| trace.verdict);
                let verdict = hidden.flatten().unwrap_or(Verdict::from(&prediction));
                let judged = Judged {
                    labels: Vec::from_iter(given),
                    answers: vec![verdict.class],
                    verdict,
                    cells: Vec::new(),
                    is_scored: record.label.is_some() && hidden != Some(None),
                    was_trained_on: seen.is_some(),
                    known: given.map_or_else(Vec::new, |given| vec![(given, support(given))]),
                    probabilities: prediction.probabilities,
                };
                Ok((record, judged, is_slip, is_familiar))
            });
            judged.collect::<Result<Vec<_>>>()
        };
        map_chunks(
            records,
            job,
            || self.lexicon.encoder(),
            judge,
            |judged| {
                for (record, mut judged, is_slip, is_familiar) in judged {
                    let (given, verdict) = (judged.labels.first().copied(), judged.verdict);
                    if let Some(label) = record.label.as_ref().filter(|_| judged.is_scored) {
                        let stranger = || {
                            *strangers.entry(class_key(label)).or_insert_with(|| {
                                evaluation.classes.push(label.clone());
                                evaluation.classes.len() - 1
                            })
                        };
                        judged.cells.push((given.unwrap_or_else(stranger), verdict.class));
                    }
                    visit(&record, &judged);
                    // A score that is NaN is never kept.
                    let sureness =
                        if listed > 0 && record.body.text().trim().is_empty() { f64::NAN } else { verdict.probability };
                    let doubt = || Doubt { record: record.clone(), verdict };
                    let Some(label) = &record.label else {
                        least_certain.offer(1.0 - sureness, doubt);
                        evaluation.unlabeled[verdict.class] += 1;
                        continue;
                    };
                    let is_suspect = is_slip && given != Some(verdict.class) && verdict.probability > SUSPECT;
                    if let Some(class) = meant(label) {
                        let probability =
                            judged.probabilities[class] + given.map_or(0.0, |typo| judged.probabilities[typo]);
                        mislabeled
                            .offer(1.0 + probability, || Doubt { verdict: Verdict { class, probability }, ..doubt() });
                        evaluation.mislabeled_total += 1;
                    } else if is_suspect && meant(&self.classes[verdict.class]).is_none() {
                        mislabeled.offer(verdict.probability, doubt);
                        evaluation.mislabeled_total += 1;
                    }
                    if !judged.is_scored {
                        evaluation.left_out += 1;
                        continue;
                    }
                    least_certain.offer(-sureness, doubt);
                    if strangers.len() > limits::CLASSES {
                        return Err(Error::Labels(LabelError::Foreign));
                    }
                    evaluation.held_out += usize::from(judged.was_trained_on);
                    evaluation.score(judged.cells[0].0, verdict, is_familiar);
                }
                Ok(())
            },
        )?;
        let doubts = |top: Top<Doubt>| top.into_sorted().into_iter().map(|(_, doubt)| doubt).collect();
        Ok(Evaluation { mislabeled: doubts(mislabeled), least_certain: doubts(least_certain), ..evaluation })
    }
}
