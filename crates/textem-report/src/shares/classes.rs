//! The shares of classes: the model's probabilities, corrected by the labels that it was not shown.

use textem_corpus::{Job, Message, Record, message};
use textem_math::{lot, wilson};
use textem_nb::{Checks, Corrected, Correction, Count, Evidence, Judged, NaiveBayes};

use super::chance::Comparison;
use super::tally::Tally;
use super::topics::Means;
use super::{Basis, Estimate, Estimator, Shares};
use crate::columns::{Example, Moments, Sums};
use crate::quotes::Quote;
use crate::sample::Sample;
use crate::{ReportOptions, Result, SharesOptions};

/// Each class's share of the documents, overall and by group.
///
/// The records' labels correct the model's count; if they have too few, its own held-out labels do. They are read once.
/// Those that continue a text count as one with it in intervals and differences.
pub fn class_shares(
    model: &NaiveBayes,
    records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
    options: &SharesOptions,
    job: &Job,
) -> Result<Shares> {
    let mut tally = ClassTally::new(model, Tally::for_table(2 * model.classes().len(), options), false);
    model.judge_each(records, 0, job, |record, judged| tally.add(record, judged))?;
    Ok(tally.finish()?.0)
}

/// The sums of all documents have each class's probability and then its answers. Those of the labeled ones have its
/// probability and then its labels.
pub struct ClassTally<'a> {
    model: &'a NaiveBayes,
    tally: Tally,
    keeps_examples: bool,
    checks: Checks,
    sample: Sample,
    documents: usize,
}

impl<'a> ClassTally<'a> {
    pub fn for_page(model: &'a NaiveBayes, options: &ReportOptions) -> Self {
        Self::new(model, Tally::for_page(model.classes().len(), options), !options.no_text)
    }

    fn new(model: &'a NaiveBayes, tally: Tally, keeps_examples: bool) -> Self {
        Self { model, tally, keeps_examples, checks: Checks::new(model), sample: Sample::default(), documents: 0 }
    }

    pub fn add(&mut self, record: &Record, judged: &Judged) {
        self.documents += 1;
        self.sample.add(record);
        let (text, probabilities) = (self.tally.text_of(record), self.checks.add(record, judged));
        let with = |chosen: &[usize]| {
            let flags = (0..probabilities.len()).map(|class| f64::from(chosen.contains(&class)));
            Vec::from_iter(probabilities.iter().copied().chain(flags).map(|value| [value, 0.0])).into_iter()
        };
        text.all.add(with(&judged.answers));
        if record.label.is_some() {
            text.labeled.add(with(&judged.labels));
        }
        let Some(quote) = self.keeps_examples.then(|| Quote::of(record)).flatten() else { return };
        let is_labeled = !judged.labels.is_empty();
        for &class in if is_labeled { &judged.labels } else { &judged.answers } {
            // Examples are drawn at random, since the surest ones would flatter the count.
            let (rank, share) = (lot(0, self.documents) as f32, (!is_labeled).then_some(probabilities[class] as f32));
            text.examples.push((class, Example { rank, share, quote: quote.clone() }));
        }
    }

    /// The shares, and the names of the columns in them.
    pub fn finish(self) -> Result<(Shares, Vec<String>)> {
        let (model, classes) = (self.model, self.model.classes().len());
        let mut tallied = self.tally.finish()?;
        let (overall, columns) = (&tallied.overall, std::mem::take(&mut tallied.columns));
        tallied.remarks.warnings.extend(self.sample.foreign(model.lexicon()));
        let (foreign, are_foreign) = (self.checks.foreign(), self.checks.are_foreign());
        let outcome = if are_foreign { "no label is used" } else { "those count toward no share" };
        let remark = format!("the labels of {foreign} documents name no class of the model, so {outcome}");
        tallied.remarks.warnings.extend((foreign > 0).then(|| remark.into()));
        let correction = self.checks.correction(model, &counts(overall, overall, classes));
        let (names, answers) = (model.classes().to_vec(), Means(classes..2 * classes));
        let mut shares = match correction {
            Some(correction) => {
                let by_labels = !are_foreign && 2 * overall.labeled.documents > overall.documents();
                let basis = Basis::Corrected(correction.evidence());
                Shares::new(names, basis, tallied, &Corrector { correction, classes, by_labels })
            }
            None if model.training().labeled() == 0 => Shares::new(names, Basis::Answers, tallied, &answers),
            None => Shares::new(names, Basis::Unchecked, tallied, &Unchecked(answers)),
        };
        let remarks =
            if matches!(shares.basis, Basis::Corrected(_)) { &mut shares.notes } else { &mut shares.warnings };
        remarks.push(explanation(shares.basis));
        let lacking = shares.rows().filter(|row| row.share.interval.is_none()).count();
        if lacking > 0 && shares.basis != Basis::Unchecked {
            shares.warnings.push(message!(
                "{} of the shares have no interval: too few labels show that the model can tell their class; label more",
                lacking
            ));
        }
        Ok((shares, columns))
    }
}

/// How shares were made.
pub(crate) fn explanation(basis: Basis) -> Message {
    match basis {
        Basis::Corrected(Evidence::Random(labels)) => {
            format!("the model's count is corrected by {labels} labels, which are taken for a random sample")
        }
        Basis::Corrected(Evidence::Picks(labels)) => {
            format!("the model's count is corrected by the {labels} labels that were picked at random")
        }
        Basis::Corrected(Evidence::ByClass(labels)) => format!(
            "the {labels} labels are no random sample, so the model's count is corrected only by its mistakes in each class"
        ),
        Basis::Corrected(Evidence::Training(labels)) => format!(
            "the model's count is corrected by {labels} held-out labels of its own, so it is taken to err here as it did there"
        ),
        Basis::Corrected(_) => "every document is counted by its label".into(),
        Basis::Answers => "no labels support a correction, so these are counts of the model's answers, and the \
                           intervals do not cover its mistakes"
            .into(),
        Basis::Unchecked => "too few labels can check the model, so these are counts of its answers, with no interval; \
                             label some documents at random"
            .into(),
        Basis::Topics => "a share is the mean over the documents, each of which counts the same".into(),
    }
    .into()
}

fn counts(group: &Sums, whole: &Sums, classes: usize) -> Vec<Count> {
    let (Sums { all, labeled, .. }, comparison) = (group, Comparison::new(&group.all, &whole.all, 0.05));
    let count = |class: usize| Count {
        documents: all.documents as f64,
        worth: comparison.worth(classes + class).min(all.documents as f64),
        probability: all.mean(class),
        answers: all.mean(classes + class),
        labeled: labeled.documents as f64,
        labeled_worth: labeled.even_texts(),
        labeled_probability: labeled.mean(class),
        given: labeled.mean(classes + class),
    };
    (0..classes).map(count).collect()
}

struct Corrector {
    correction: Correction,
    classes: usize,
    /// Whether groups are compared by their labels, and not by the model's probabilities.
    by_labels: bool,
}

impl Estimator for Corrector {
    fn estimate(&self, group: &Sums, whole: &Sums) -> Vec<Estimate> {
        let counts = counts(group, whole, self.classes);
        let share = |(Corrected { value, centers, variance, .. }, count): (Corrected, &Count)| {
            // The labels' error adds to that of sampling the documents.
            let bounds = |center: f64| {
                let spread = (center * (1.0 - center)).max(variance.sqrt()).clamp(1e-12, 0.25);
                wilson(center, (variance / spread + 1.0 / count.worth).recip())
            };
            (value, variance.is_finite().then(|| (bounds(centers.0).0.min(value), bounds(centers.1).1.max(value))))
        };
        self.correction.apply(&counts).into_iter().zip(&counts).map(share).collect()
    }

    fn compared<'a>(&self, sums: &'a Sums) -> (&'a Moments, usize) {
        if self.by_labels { (&sums.labeled, self.classes) } else { (&sums.all, 0) }
    }
}

/// The answers, with no interval.
struct Unchecked(Means);

impl Estimator for Unchecked {
    fn estimate(&self, group: &Sums, _: &Sums) -> Vec<Estimate> {
        self.0.0.clone().map(|answers| (group.all.mean(answers), None)).collect()
    }

    fn compared<'a>(&self, sums: &'a Sums) -> (&'a Moments, usize) {
        self.0.compared(sums)
    }
}
