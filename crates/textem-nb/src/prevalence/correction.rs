//! Corrects the count of one set of documents with its labels, and carries the result over to others.

use super::Evidence;
use super::rates::Rates;

const Z: f64 = 1.96;
/// Before the labels speak, the model's own count is taken to be off by this many times the variance of their estimate,
/// times (1 − R²)³: a strong model counts well, and a weak one does not.
const DISTRUST: f64 = 6.0;
/// Texts that differ only in style shift a weak model's mean probability by about this many of its standard deviations.
const STYLE: f64 = 0.1;
/// What is taken for granted weighs as much as this many classes' evidence.
const PRIOR_CLASSES: f64 = 3.0;

/// What some documents have of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Count {
    /// Their number.
    pub documents: f64,
    /// The independent ones that they are worth.
    pub worth: f64,
    /// Their mean probability, as [`Checks::add`](super::Checks::add) gives it.
    pub probability: f64,
    /// The share of them that the model answers with it.
    pub answers: f64,
    /// The number of those that have a label.
    pub labeled: f64,
    /// The independent ones that those are worth.
    pub labeled_worth: f64,
    /// Their mean probability.
    pub labeled_probability: f64,
    /// The class's share of their labels.
    pub given: f64,
}

/// One class's share of some documents.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corrected {
    /// The best estimate.
    pub value: f64,
    /// The lower and the higher of two unbiased estimates, whose assumptions the labels cannot decide between.
    pub centers: (f64, f64),
    /// The variance of those, for these very documents. It is infinite if the labels cannot bound it.
    pub variance: f64,
}

/// The documents that the labels came from.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    /// Their mean probability for a class.
    pub probability: f64,
    pub documents: f64,
    /// Whether those to be counted are among them.
    pub is_input: bool,
}

/// What holds for all classes.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// Every document has one class.
    pub is_exclusive: bool,
    /// A group whose documents all have labels is counted by those.
    pub counts_labels: bool,
    /// A group's labels are a random sample of it.
    pub is_sampled: bool,
    /// The rates are those of answers, not of probabilities.
    pub by_answers: bool,
}

/// Turns mean probabilities into shares.
pub struct Correction {
    evidence: Evidence,
    classes: Vec<Class>,
    scope: Scope,
}

struct Class {
    rates: Rates,
    reference: Reference,
    /// Its share of the reference.
    share: Corrected,
}

impl Correction {
    pub(super) fn new(evidence: Evidence, rates: Vec<Rates>, references: Vec<Reference>, scope: Scope) -> Self {
        let mut classes: Vec<Class> = rates.into_iter().zip(references).map(Class::new).collect();
        // Empirical Bayes: the model's count is moved as far as the labels show it to be off, over all classes.
        let known = || classes.iter().filter(|class| class.share.variance.is_finite());
        let sum = |part: fn(&Class) -> f64| known().map(part).sum::<f64>();
        let weakness = 1.0 - sum(|class| class.rates.explained) / sum(|_| 1.0).max(1.0);
        let sharpness =
            sum(|class| class.rates.residual() / class.rates.worth) / sum(|class| class.share.variance).max(1e-12);
        let least = 1.0 + DISTRUST * weakness.powi(3) * sharpness.min(1.0);
        let gaps = known().map(|class| (class.share.value - class.reference.probability, class.share.variance));
        let weight = 1.0 - excess(gaps, least).recip();
        for Class { share, reference, rates } in &mut classes {
            let (gap, reach) = (share.value - reference.probability, Z * share.variance.sqrt());
            let kept = if reach.is_finite() { ((1.0 - weight) * gap).clamp(-reach, reach) } else { gap };
            share.value -= kept;
            // The mistakes of chosen labels may be worse than those of all documents.
            if !rates.is_random {
                share.centers = ordered(share.centers.0, reference.probability);
            }
        }
        Self { evidence, classes, scope }
    }

    /// The labels that it rests on.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// The share of each class in documents that have these `counts`: all of them, or a group.
    pub fn apply(&self, counts: &[Count]) -> Vec<Corrected> {
        let read = |count: &Count| Count {
            probability: if self.scope.by_answers { count.answers } else { count.probability },
            ..*count
        };
        let counts = &Vec::from_iter(counts.iter().map(read));
        let shifts = || self.classes.iter().zip(counts).map(|(class, count)| class.shift(count));
        // A shift that could be chance is not magnified.
        let reality = 1.0 - excess(shifts(), 1.0).recip();
        let moved = self.classes.iter().zip(shifts()).map(|(class, (shift, _))| shift.abs() / class.rates.separation);
        let moved = if counts.len() > 2 { (reality * moved.sum::<f64>() / 2.0).min(1.0) } else { 0.0 };
        let share = |(class, count): (&Class, &Count)| match class.carried(count, reality, moved) {
            _ if self.scope.counts_labels && count.labeled == count.documents => Corrected::at(count.given, 0.0),
            carried if self.scope.is_sampled && count.labeled > 0.0 => class.joined(carried, count),
            carried => carried,
        };
        let mut shares: Vec<Corrected> = self.classes.iter().zip(counts).map(share).collect();
        for Corrected { value, centers, .. } in &mut shares {
            [value, &mut centers.0, &mut centers.1].into_iter().for_each(|share| *share = share.clamp(0.0, 1.0));
        }
        let sum: f64 = shares.iter().map(|share| share.value).sum();
        shares.iter_mut().filter(|_| self.scope.is_exclusive && sum > 0.0).for_each(|share| share.value /= sum);
        shares
    }
}

impl Corrected {
    fn at(value: f64, variance: f64) -> Self {
        Self { value, centers: (value, value), variance }
    }
}

impl Class {
    fn new((rates, reference): (Rates, Reference)) -> Self {
        let (gap, [outside, inside]) = (reference.probability - rates.probability, rates.sides);
        let share = if rates.is_random {
            // Prediction-powered inference (Angelopoulos and others, 2023), with a tuned slope.
            let (slope, unlabeled) = (rates.slope(), (1.0 - rates.labels / reference.documents).max(0.0));
            let variance = unlabeled * (rates.residual() / rates.worth + unlabeled * slope * slope * rates.mismatch);
            Corrected::at(rates.given + slope * gap, variance)
        } else if inside.worth > 1.0 {
            // The adjusted count (Forman, 2008).
            let share = rates.given + gap / rates.separation;
            let (likely, mismatch) = (share.clamp(0.0, 1.0).max(rates.given), rates.mismatch);
            let error = likely.powi(2) * inside.error() + (1.0 - likely).powi(2) * outside.error() + mismatch;
            Corrected::at(share, error / rates.separation.powi(2))
        } else {
            Corrected::at(reference.probability, f64::INFINITY)
        };
        Self { rates, reference, share }
    }

    /// The share of one document's variance that is in the difference between some documents' mean and the reference's.
    fn apartness(&self, count: &Count) -> f64 {
        match self.reference {
            Reference { is_input: true, documents, .. } => (1.0 - count.documents / documents).max(0.0) / count.worth,
            Reference { documents, .. } => 1.0 / count.worth + 1.0 / documents,
        }
    }

    /// How much higher their mean probability is than the reference's, and the variance of that by chance and style.
    fn shift(&self, count: &Count) -> (f64, f64) {
        let style = STYLE * STYLE * (1.0 - self.rates.explained);
        (count.probability - self.reference.probability, self.rates.spread * (self.apartness(count) + style))
    }

    /// The share in other documents. If they differ in their words, the shift of the probabilities is that of the share.
    /// If they differ only in the sizes of the classes, it is that times the separation. `moved` of them are in other classes.
    fn carried(&self, count: &Count, reality: f64, moved: f64) -> Corrected {
        let (Self { rates, share, reference }, (shift, _)) = (self, self.shift(count));
        let ([outside, inside], adjusted) = (rates.sides, shift / rates.separation);
        let value = share.value + shift + reality * (adjusted - shift) / (1.0 + rates.separation_error);
        let likely = value.clamp(0.0, 1.0);
        let noise = (likely * inside.variance + (1.0 - likely) * outside.variance) * self.apartness(count);
        // The other classes are not all mistaken for this one equally often.
        let noise = (noise + (moved * outside.mean).powi(2)) / rates.separation.powi(2);
        let sampled = if reference.is_input { 0.0 } else { rates.residual() / reference.documents };
        let is_whole = reference.is_input && count.documents == reference.documents;
        let error = if is_whole { 0.0 } else { noise + sampled + (adjusted.powi(2) + 1e-12) * rates.separation_error };
        let (low, high) = ordered(shift, adjusted);
        Corrected { value, centers: (share.centers.0 + low, share.centers.1 + high), variance: share.variance + error }
    }

    /// Weighs that against what the group's own labels say.
    fn joined(&self, carried: Corrected, count: &Count) -> Corrected {
        let own = count.given + self.rates.slope() * (count.probability - count.labeled_probability);
        let likely = carried.value.clamp(0.0, 1.0);
        let residual = self.rates.residual().max((1.0 - self.rates.explained) * likely * (1.0 - likely));
        let variance =
            (residual + 0.5 / count.labeled_worth) * (1.0 - count.labeled / count.documents) / count.labeled_worth;
        if count.documents == self.reference.documents {
            return carried;
        } else if carried.variance.is_infinite() {
            return Corrected::at(own, variance);
        }
        let doubt = carried.variance + ((carried.centers.1 - carried.centers.0) / 2.0).powi(2);
        let weight = doubt / (doubt + variance);
        let between = |carried: f64, own: f64| carried + weight * (own - carried);
        Corrected {
            value: between(carried.value, own),
            centers: (between(carried.centers.0, own), between(carried.centers.1, own)),
            // Both rest on the group's labels, so their errors may well add up.
            variance: between(carried.variance.sqrt(), variance.sqrt()).powi(2),
        }
    }
}

fn ordered(a: f64, b: f64) -> (f64, f64) {
    (a.min(b), a.max(b))
}

/// The mean square of some gaps, each in its standard errors; but at `least` so much.
fn excess(gaps: impl Iterator<Item = (f64, f64)>, least: f64) -> f64 {
    let squares: Vec<f64> = gaps.map(|(gap, variance)| gap * gap / variance.max(1e-12)).collect();
    let classes = squares.len().max(2) as f64;
    let sum = squares.iter().sum::<f64>() * (classes - 1.0) / classes;
    ((sum + PRIOR_CLASSES * least) / (classes - 1.0 + PRIOR_CLASSES)).max(least)
}
