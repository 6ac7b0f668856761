//! A document's labels, beside what the model says without having seen them.

use textem_corpus::Record;

use crate::training::Trace;
use crate::{Judged, Verdict};

pub(super) struct Check {
    pub mark: u64,
    /// Those that are classes of the model.
    pub labels: Vec<usize>,
    /// Whether any fit had it hidden. If not, its probabilities are the prior.
    pub is_judged: bool,
    /// Whether that was another fit than the model's own.
    pub is_held_out: bool,
    pub continues: bool,
    /// Some classes with their probabilities. Each other one has its prior times `rest`.
    known: Vec<(usize, f64)>,
    rest: f64,
}

impl Check {
    /// With `several` labels a document, probabilities need not add up to 1.
    pub fn new(record: &Record, judged: &Judged, prior: &[f64], several: bool) -> Self {
        let (known, rest) = match judged.is_scored {
            false => (Vec::new(), 1.0),
            true if several => divided(judged.known.clone(), judged.probabilities.iter().sum(), prior),
            true => of_one(judged.verdict, judged.known.first().copied(), prior),
        };
        let (mark, labels, continues) = (record.body.mark(), judged.labels.clone(), record.continues);
        Self { mark, labels, is_judged: judged.is_scored, is_held_out: judged.was_trained_on, continues, known, rest }
    }

    /// That of a training document, if it has a label and was held out.
    pub fn of_trace(Trace { given, verdict, support }: Trace, prior: &[f64]) -> Option<Self> {
        let (known, rest) = of_one(verdict?, Some((given?, support)), prior);
        Some(Self { mark: 0, labels: vec![given?], is_judged: true, is_held_out: true, continues: false, known, rest })
    }

    pub fn probability(&self, class: usize, prior: &[f64]) -> f64 {
        self.known.iter().find(|known| known.0 == class).map_or((self.rest * prior[class]).min(1.0), |known| known.1)
    }
}

/// A model keeps only the probabilities of the verdict and of the `given` label.
fn of_one(verdict: Verdict, given: Option<(usize, f64)>, prior: &[f64]) -> (Vec<(usize, f64)>, f64) {
    let given = given.filter(|given| given.0 != verdict.class);
    let given = given.map(|(class, support)| (class, support.min(1.0 - verdict.probability)));
    divided([(verdict.class, verdict.probability)].into_iter().chain(given).collect(), 1.0, prior)
}

/// The other classes divide what the `known` ones leave of a `total`, by their prior.
fn divided(known: Vec<(usize, f64)>, total: f64, prior: &[f64]) -> (Vec<(usize, f64)>, f64) {
    let left = total - known.iter().map(|known| known.1).sum::<f64>();
    let others = prior.iter().sum::<f64>() - known.iter().map(|known| prior[known.0]).sum::<f64>();
    (known, left.max(0.0) / others.max(1e-12))
}
