//! The evaluation of a model that gives a document several labels.

use textem_corpus::{Cell, Chunk, Encoder, Job, Record, limits, map_chunks};
use textem_math::{Top, best};

use super::{Doubt, Evaluation};
use crate::model::chosen;
use crate::{Error, LabelError, NaiveBayes, Result, TagCounts, Targets, UNFAMILIAR, Verdict};

/// A label looks wrong, or missing, if the model gives what the document has less than this probability.
const SUSPECT: f64 = 0.03;
/// Lower probabilities are not kept one by one for the count of classes.
const KNOWN: f64 = 0.002;

/// A document with the probabilities that it is judged by.
pub(crate) struct Judged {
    pub probabilities: Vec<f64>,
    /// `Some` if the model was trained on it: whether the probabilities are from a fit that had it hidden.
    pub hidden: Option<bool>,
    is_familiar: bool,
}

impl Judged {
    /// The class on which the model and the `given` ones differ most, and the probability of what was given there.
    pub fn least_support(&self, given: &[usize]) -> (usize, f64) {
        let support = |class: usize| {
            if given.contains(&class) { self.probabilities[class] } else { 1.0 - self.probabilities[class] }
        };
        let class = best((0..self.probabilities.len()).map(|class| -support(class)));
        (class, support(class))
    }
}

impl NaiveBayes {
    pub(crate) fn judge_several(&self, encoder: &mut Encoder<'_>, record: &Record) -> Result<Judged> {
        let document = encoder.encode(record)?;
        let (row, seen) =
            (document.row(), record.label.as_ref().and_then(|_| self.recall(document.row(), &record.body)));
        let hidden = seen.and_then(|_| self.seen.hidden_tags(row, self.classes.len()));
        Ok(Judged {
            hidden: seen.map(|_| hidden.is_some()),
            probabilities: hidden.unwrap_or_else(|| self.predict_known(row).probabilities),
            is_familiar: self.familiarity_known(row).is_none_or(|familiarity| familiarity >= UNFAMILIAR),
        })
    }

    pub(super) fn evaluate_several(
        &self,
        mut evaluation: Evaluation,
        records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
        listed: usize,
        job: &Job,
        mut visit: impl FnMut(&Record, &super::Judged) + Send,
    ) -> Result<Evaluation> {
        let (several, mut counts) = (self.training.several.unwrap_or_default(), TagCounts::new(self.classes.len()));
        let (mut mislabeled, mut least_certain, mut names) =
            (Top::new(listed), Top::new(listed), Targets::new(self.classes.clone()));
        let judge = |encoder: &mut Encoder<'_>, mut chunk: Chunk| {
            self.lexicon.embed(&mut chunk.records, job)?;
            let judged = chunk.records.into_iter().map(|record| {
                let labels: Option<Vec<Cell>> = record.label.as_ref().map(|label| self.labels_in(label));
                Ok((self.judge_several(encoder, &record)?, labels, record))
            });
            judged.collect::<Result<Vec<_>>>()
        };
        let take = |chunk: Vec<(Judged, Option<Vec<Cell>>, Record)>| {
            for (judged, labels, record) in chunk {
                let (predicted, likeliest) =
                    (chosen(&judged.probabilities, several), best(judged.probabilities.iter()));
                let doubt = |class: usize| Doubt {
                    record: record.clone(),
                    verdict: Verdict { class, probability: judged.probabilities[class] },
                };
                let (unsure, certainty) = judged.least_support(&predicted);
                let given: Vec<usize> = labels.iter().flatten().map(|label| names.class(label)).collect();
                let is_scored = labels.is_some() && judged.hidden != Some(false);
                let cells = |&own: &usize| {
                    let is_paired =
                        |other: &&usize| if predicted.contains(&own) { **other == own } else { !given.contains(other) };
                    Vec::from_iter(predicted.iter().filter(is_paired).map(|&other| (own, other)))
                };
                let shown = super::Judged {
                    labels: given.iter().copied().filter(|&class| class < self.classes.len()).collect(),
                    answers: predicted.clone(),
                    verdict: Verdict { class: likeliest, probability: judged.probabilities[likeliest] },
                    cells: given.iter().filter(|_| is_scored).flat_map(cells).collect(),
                    is_scored,
                    was_trained_on: judged.hidden.is_some(),
                    probabilities: judged.probabilities.clone(),
                    known: judged.probabilities.iter().copied().enumerate().filter(|known| known.1 >= KNOWN).collect(),
                };
                visit(&record, &shown);
                // A score that is NaN is never kept.
                let certainty = if record.body.text().trim().is_empty() { f64::NAN } else { certainty };
                if labels.is_none() {
                    least_certain.offer(1.0 - certainty, || doubt(unsure));
                    predicted.iter().for_each(|&class| evaluation.unlabeled[class] += 1);
                    continue;
                }
                if names.classes.len() > 2 * limits::CLASSES {
                    return Err(Error::Labels(LabelError::Foreign));
                } else if judged.hidden == Some(false) {
                    evaluation.left_out += 1;
                    continue;
                }
                // A label that few documents have is often missed, so only one that the model is sure of accuses.
                let (class, support) = judged.least_support(&given);
                if support < SUSPECT
                    && predicted.iter().any(|&class| !given.contains(&class) && judged.probabilities[class] > 0.9)
                {
                    evaluation.mislabeled_total += 1;
                    mislabeled.offer(1.0 - support, || {
                        doubt(predicted.iter().copied().find(|class| !given.contains(class)).unwrap_or(class))
                    });
                }
                least_certain.offer(-certainty, || doubt(unsure));
                shown.cells.iter().for_each(|&cell| *evaluation.confusion.entry(cell).or_default() += 1);
                let each = judged.probabilities.iter().enumerate();
                let all_right =
                    each.map(|(class, share)| if predicted.contains(&class) { *share } else { 1.0 - share }).product();
                evaluation.held_out += usize::from(judged.hidden.is_some());
                evaluation.count(counts.add(&given, &predicted), all_right, judged.is_familiar);
            }
            Ok(())
        };
        map_chunks(records, job, || self.lexicon.encoder(), judge, take)?;
        counts.0.resize(names.classes.len(), [0; 3]);
        let doubts = |top: Top<Doubt>| top.into_sorted().into_iter().map(|(_, doubt)| doubt).collect();
        let (classes, tags) = (names.classes, Some(counts));
        Ok(Evaluation {
            classes,
            tags,
            mislabeled: doubts(mislabeled),
            least_certain: doubts(least_certain),
            ..evaluation
        })
    }
}
