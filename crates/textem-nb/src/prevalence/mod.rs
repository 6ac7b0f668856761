//! How many documents each class has. Counting a model's answers is biased; labels that it was not shown measure by how
//! much. `docs/shares.md` has the equations.
//!
//! This file finds out which labels can serve. The rest treats each class on its own, against all others.

mod check;
mod correction;
mod rates;

use textem_corpus::Record;

use check::Check;
pub use correction::{Corrected, Correction, Count};
use correction::{Reference, Scope};
use rates::{Pair, Rates};

use crate::training::{is_empty_list, random_bound};
use crate::{Judged, NaiveBayes, TagCounts};

/// Fewer labels than this support no interval.
const FEWEST: usize = 10;
/// With this many labels of their own, documents need none of the model's.
const ENOUGH: usize = 30;
/// Labels are no random sample if they are so many standard errors from the documents, in any class.
const UNLIKE: f64 = 3.5;

/// The labels that a [`Correction`] rests on, with their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evidence {
    /// Every document has one.
    Complete(usize),
    /// Those of the documents, which look like a random sample.
    Random(usize),
    /// The random picks among those that a [`Suggester`](crate::Suggester) chose.
    Picks(usize),
    /// Those of the documents, which are no random sample. They tell only the mistakes within each class.
    ByClass(usize),
    /// The held-out ones of the model's own training.
    Training(usize),
}

/// Gathers the labels of a stream of documents.
pub struct Checks {
    prior: Vec<f64>,
    several: bool,
    all: Vec<Check>,
    /// Those that name no class of the model.
    foreign: usize,
}

impl Checks {
    /// None yet.
    pub fn new(model: &NaiveBayes) -> Self {
        Self { prior: model.prior(), several: model.is_multi_label(), all: Vec::new(), foreign: 0 }
    }

    /// Takes note of a document. Returns the probabilities that it counts with, which never know its label.
    pub fn add(&mut self, record: &Record, judged: &Judged) -> Vec<f64> {
        if record.label.is_none() {
            return judged.probabilities.clone();
        }
        let is_untagged = self.several && record.label.as_ref().is_some_and(is_empty_list);
        self.foreign += usize::from(judged.labels.is_empty() && !is_untagged);
        let check = self.all.push_mut(Check::new(record, judged, &self.prior, self.several));
        (0..self.prior.len()).map(|class| check.probability(class, &self.prior)).collect()
    }

    /// The documents whose label names no class of the model.
    pub fn foreign(&self) -> usize {
        self.foreign
    }

    /// Whether those are most of the labeled ones. The labels are then about something else, and are not used.
    pub fn are_foreign(&self) -> bool {
        2 * self.foreign > self.all.len()
    }

    /// The correction for documents that have these `counts`, by class. `None` if no labels support one.
    pub fn correction(mut self, model: &NaiveBayes, counts: &[Count]) -> Option<Correction> {
        let own = Self::of_training(model);
        let scope = Scope { is_exclusive: !self.several && self.foreign == 0, counts_labels: true, ..Scope::default() };
        if self.are_foreign() {
            return own.transferred(model, Scope { is_exclusive: !self.several, ..Scope::default() });
        }
        let (labels, documents) = (self.all.len(), counts.first()?.documents);
        let of_input = |evidence, rates, is_sampled| {
            let references =
                counts.iter().map(|count| Reference { probability: count.probability, documents, is_input: true });
            Correction::new(evidence, rates, references.collect(), Scope { is_sampled, ..scope })
        };
        if labels as f64 == documents {
            return Some(of_input(Evidence::Complete(labels), self.rates(None), true));
        }
        let bound = random_bound(self.all.iter().map(|check| check.mark));
        self.all.retain(|check| bound.is_none_or(|bound| check.mark <= bound));
        let labels = self.all.len();
        if labels >= ENOUGH || labels >= FEWEST && (bound.is_some() || labels >= own.all.len()) {
            let rates = self.rates(None);
            let is_unlike = rates.iter().zip(counts).any(|(rates, count)| rates.distance(count.probability) > UNLIKE);
            if bound.is_some() {
                return Some(of_input(Evidence::Picks(labels), rates, false));
            } else if !is_unlike && !self.were_chosen(model) {
                return Some(of_input(Evidence::Random(labels), rates, true));
            }
            self.all.retain(|check| check.is_judged);
            if self.all.len() >= FEWEST {
                let shares: Vec<f64> = counts.iter().map(|count| count.probability).collect();
                return Some(of_input(Evidence::ByClass(labels), self.rates(Some(&shares)), false));
            }
        }
        own.transferred(model, scope)
    }

    /// The held-out labels that a model keeps.
    fn of_training(model: &NaiveBayes) -> Self {
        let mut own = Self::new(model);
        own.all.extend(model.seen.traces().filter_map(|trace| Check::of_trace(trace, &own.prior)));
        own
    }

    /// The correction of the model's own corpus, which other documents are then compared with.
    fn transferred(&self, model: &NaiveBayes, scope: Scope) -> Option<Correction> {
        let (labels, training) = (self.all.len(), model.training());
        if let Some((counts, exact)) = training.estimate.as_ref()?.tags.as_ref() {
            return (exact.total >= FEWEST).then(|| of_tags(counts, exact.total, scope));
        }
        let are_picks = training.estimate.as_ref().filter(|_| labels >= FEWEST)?.random.is_some();
        let (plain, documents) = (self.rates(None), training.documents().max(labels) as f64);
        // The prior counts the labeled documents by their labels.
        let reference = |(rates, prior): (&Rates, &f64)| {
            let probability = prior + (rates.probability - rates.given) * training.labeled() as f64 / documents;
            Reference { probability: probability.clamp(0.0, 1.0), documents, is_input: false }
        };
        let references = plain.iter().zip(&self.prior).map(reference).collect();
        let rates = if are_picks || self.were_chosen(model) { self.rates(Some(&self.prior)) } else { plain };
        Some(Correction::new(Evidence::Training(labels), rates, references, scope))
    }

    /// Whether they were picked so many a class. A fit suspects that of random labels too, if its classes are of one size.
    fn were_chosen(&self, model: &NaiveBayes) -> bool {
        let (sizes, all) = (self.sizes(), self.all.len() as f64);
        let used = || sizes.iter().copied().filter(|&size| size > 0.0);
        let are_equal = used().fold(0.0, f64::max) - used().fold(all, f64::min) <= 1.0;
        let is_far = |(size, share): (&f64, &f64)| {
            (size - all * share).powi(2) > UNLIKE.powi(2) * (all * share * (1.0 - share) + 1.0)
        };
        let shares = model.training().estimate.as_ref().and_then(|estimate| estimate.shares.as_ref());
        are_equal && !self.several || shares.is_some_and(|shares| sizes.iter().zip(shares).any(is_far))
    }

    fn sizes(&self) -> Vec<f64> {
        let mut sizes = vec![0.0; self.prior.len()];
        self.all.iter().flat_map(|check| &check.labels).for_each(|&class| sizes[class] += 1.0);
        sizes
    }

    /// By class. If the labels are no random sample, they are weighted to have these `shares`.
    fn rates(&self, shares: Option<&[f64]>) -> Vec<Rates> {
        let (sizes, all) = (self.sizes(), self.all.len() as f64);
        let weight = |check: &Check, class: usize| match (shares, &check.labels[..]) {
            (Some(shares), labels) if self.several && !labels.contains(&class) => {
                all * (1.0 - shares[class]).max(1e-6) / (all - sizes[class])
            }
            (Some(shares), [given, ..]) => {
                let given = if self.several { class } else { *given };
                all * shares[given].max(1e-6) / sizes[given]
            }
            _ => 1.0,
        };
        // The parts of a text are taken to be worth no more than one.
        let texts = self.all.chunk_by(|_, next| next.continues);
        let independence = all / texts.map(|parts| parts.len().pow(2) as f64).sum::<f64>();
        let held_out = self.all.iter().filter(|check| check.is_held_out).count() as f64 / all;
        let rates = |class: usize| {
            let pairs = self.all.iter().map(|check| Pair {
                weight: weight(check, class),
                given: check.labels.contains(&class),
                probability: check.probability(class, &self.prior),
                is_judged: check.is_judged,
            });
            Rates::new(pairs, shares.is_none(), independence, held_out)
        };
        (0..self.prior.len()).map(rates).collect()
    }
}

/// A model with several labels a document keeps only how often each was given and answered among so many `documents`.
fn of_tags(counts: &TagCounts, documents: usize, scope: Scope) -> Correction {
    let of_class = |counts: &[u32; 3]| {
        let [given, answered, both] = counts.map(|count| count as usize);
        let (missed, added) = (given.saturating_sub(both), answered.saturating_sub(both));
        let cells = [
            (true, 1.0, both),
            (true, 0.0, missed),
            (false, 1.0, added),
            (false, 0.0, documents.saturating_sub(given + added)),
        ];
        let pairs = cells.into_iter().flat_map(|(given, probability, count)| {
            std::iter::repeat_n(Pair { weight: 1.0, given, probability, is_judged: true }, count.min(documents))
        });
        let rates = Rates::new(pairs, true, 1.0, 1.0);
        let reference = Reference { probability: rates.probability, documents: documents as f64, is_input: false };
        (rates, reference)
    };
    let (rates, references) = counts.0.iter().map(of_class).unzip();
    Correction::new(Evidence::Training(documents), rates, references, Scope { by_answers: true, ..scope })
}
