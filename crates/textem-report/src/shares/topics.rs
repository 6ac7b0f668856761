//! The shares of topics: the mean of each document's, with the doubt that is left in those.

use textem_corpus::{Job, Record};
use textem_lda::{Inferred, LdaModel};
use textem_math::wilson;

use super::chance::Comparison;
use super::tally::Tally;
use super::{Basis, Estimate, Estimator, Shares};
use crate::columns::{Example, Moments, Sums};
use crate::quotes::Quote;
use crate::sample::Sample;
use crate::{ReportOptions, Result, SharesOptions};

/// A document can show any topic that has this share of it, and its main one.
const TELLING: f32 = 0.2;
/// A document of fewer tokens shows its topics poorly.
const SHORT: f64 = 20.0;
/// A model with more topics has examples only for the whole of each.
const MOST_WITH_EXAMPLES: usize = 200;

/// Each topic's share of the average document, overall and by group. Documents with no known word are left out.
///
/// The records are read once. Those that continue a text count as one with it in intervals and differences.
pub fn topic_shares(
    model: &LdaModel,
    records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
    options: &SharesOptions,
    job: &Job,
) -> Result<Shares> {
    let mut tally = TopicTally::new(model, Tally::for_table(model.topics(), options), false);
    model.infer_each(records, job, |document| {
        tally.add(&document);
        Ok(())
    })?;
    Ok(tally.finish()?.0)
}

pub struct TopicTally<'a> {
    model: &'a LdaModel,
    tally: Tally,
    keeps_examples: bool,
    prior_weight: f64,
    pub sample: Sample,
    pub documents: usize,
    /// Those with no known word.
    pub unknown: usize,
}

impl<'a> TopicTally<'a> {
    pub fn for_page(model: &'a LdaModel, options: &ReportOptions) -> Self {
        let keeps_examples = !options.no_text && model.topics() <= MOST_WITH_EXAMPLES;
        Self::new(model, Tally::for_page(model.topics(), options), keeps_examples)
    }

    fn new(model: &'a LdaModel, tally: Tally, keeps_examples: bool) -> Self {
        let (prior_weight, sample) = (model.alpha().iter().sum(), Sample::default());
        Self { model, tally, keeps_examples, prior_weight, sample, documents: 0, unknown: 0 }
    }

    pub fn add(&mut self, Inferred { record, counts, shares }: &Inferred) {
        self.documents += 1;
        self.sample.add(record);
        let (text, length) = (self.tally.text_of(record), counts.row().length());
        if counts.row().is_empty() {
            return self.unknown += 1;
        }
        // Under Dirichlet(γ), a share θ has the variance θ (1 − θ) / (Σγ + 1).
        let weight = self.prior_weight + length + 1.0;
        text.all.add(shares.iter().map(|&share| f64::from(share)).map(|share| [share, share * (1.0 - share) / weight]));
        let Some(quote) = self.keeps_examples.then(|| Quote::of(record)).flatten() else { return };
        let least = shares[textem_math::best(shares)].min(TELLING);
        for (topic, &share) in shares.iter().enumerate().filter(|&(_, &share)| share >= least) {
            let rank = share * (length / (length + SHORT)) as f32;
            text.examples.push((topic, Example { rank, share: Some(share), quote: quote.clone() }));
        }
    }

    /// The shares, and the names of the columns in them.
    pub fn finish(self) -> Result<(Shares, Vec<String>)> {
        let (model, unknown) = (self.model, self.unknown);
        let mut tallied = self.tally.finish()?;
        let (remarks, columns) = (&mut tallied.remarks, std::mem::take(&mut tallied.columns));
        remarks.warnings.extend(self.sample.foreign(model.lexicon()));
        let remark = format!("the model knows no word in {unknown} of the documents, so those are left out");
        match unknown {
            0 => {}
            _ if 10 * unknown < self.documents => remarks.notes.push(remark.into()),
            _ => remarks.warnings.push(remark.into()),
        }
        let names =
            (0..model.topics()).map(|topic| model.name(topic).map_or(format!("topic_{topic}").into(), Into::into));
        Ok((Shares::new(names.collect(), Basis::Topics, tallied, &Means(0..model.topics())), columns))
    }
}

/// Takes the means of these values for the shares.
pub(super) struct Means(pub std::ops::Range<usize>);

impl Estimator for Means {
    fn estimate(&self, group: &Sums, whole: &Sums) -> Vec<Estimate> {
        let comparison = Comparison::new(&group.all, &whole.all, 0.05);
        let share =
            |value: usize| (group.all.mean(value), Some(wilson(group.all.mean(value), comparison.worth(value))));
        self.0.clone().map(share).collect()
    }

    fn compared<'a>(&self, sums: &'a Sums) -> (&'a Moments, usize) {
        (&sums.all, self.0.start)
    }
}
