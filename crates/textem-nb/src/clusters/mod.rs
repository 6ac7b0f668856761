//! Classes that are found, and named, with no label.

mod names;

use std::sync::Arc;

use rayon::prelude::*;
use textem_corpus::internal::{More, within};
use textem_corpus::{Corpus, Job, Record, TextSettings, limits};
use textem_math::{lot, top};

use crate::model::Parameters;
use crate::reservoir::Reservoir;
use crate::training::{Novelty, Seen, Task};
use crate::{NaiveBayes, NbParams, Result, Targets, Training, auto};

/// Names and typical texts come from a sample that is smaller than a full one by this factor.
const SAMPLE_SMALLER: usize = 2;
/// Up to this many different words, a longer text shows more of its group.
const ENOUGH_WORDS: usize = 8;

/// Settings for finding groups, so that each document gets one.
///
/// ```
/// use textem_nb::{ClusterParams, Job, Record};
///
/// let texts = ["refund invoice", "invoice charge refund", "charge refund", "app crash", "crash freeze app", "freeze crash"];
/// let records = texts.repeat(3).into_iter().map(|text| Ok(Record::new(text)));
/// let model = ClusterParams { groups: Some(2), ..Default::default() }.fit(records, &Job::default())?.model;
/// assert!(model.classes()[model.predict_text("A refund?").class()].text().contains("refund"));
/// # Ok::<(), textem_nb::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterParams {
    /// The number of groups. By default the fit picks it.
    pub groups: Option<usize>,
    /// Where random choices start. Default 0.
    pub seed: u64,
    /// By default those for topics, with Chinese characters counted too.
    pub settings: TextSettings,
    /// The typical documents to keep for each group. Default 3.
    pub typical: usize,
    #[doc(hidden)]
    pub more: More,
}

impl Default for ClusterParams {
    fn default() -> Self {
        let settings = TextSettings { characters: true, ..TextSettings::for_topics() };
        Self { groups: None, seed: 0, settings, typical: 3, more: More::default() }
    }
}

/// The groups that were found, the largest first.
#[derive(Debug)]
#[non_exhaustive]
pub struct Clusters {
    /// An ordinary classifier, whose classes are the groups.
    pub model: NaiveBayes,
    /// Each group's most typical documents, with their numbers in the input. The model does not hold them.
    pub typical: Vec<Vec<(usize, Record)>>,
    /// The counted documents.
    pub corpus: Corpus,
}

impl ClusterParams {
    /// Finds and names the groups. The records' labels are not used.
    pub fn fit(
        &self,
        records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
        job: &Job,
    ) -> Result<Clusters> {
        self.groups.iter().try_for_each(|&groups| within("groups", groups, 2..=limits::CLASSES))?;
        NbParams::default().check_job(job)?;
        let mut sample = Reservoir::new(SAMPLE_SMALLER);
        let records = records.enumerate().map(|(number, record)| {
            let record = Record { label: None, ..record? };
            sample.offer(lot(self.seed, number).to_bits(), number, || record.clone());
            Ok(record)
        });
        let corpus = Corpus::build(records, &self.settings, job)?;
        let (params, unlabeled) = (NbParams { seed: self.seed, ..NbParams::default() }, corpus.len());
        let novelty = Some(Novelty::default().with(&corpus, 0));
        let training = Training { unlabeled, novelty, clustered: true, ..Training::default() };
        let (targets, seen) = (Targets::new(0..auto::starting_groups(self.groups)), Seen::default());
        let task = Task {
            params,
            corpus: &corpus,
            targets,
            seeds: Vec::new(),
            named: Vec::new(),
            training,
            unlabeled,
            seen,
            corrected: 0,
            job,
        };
        let (linear, memory) = auto::cluster(&task, self.groups)?;

        let (count, Task { training, seen, .. }) = (linear.shares.len(), task);
        let (training, numbers) =
            (Training { class_sizes: vec![0; count], ..training }, (0..count).map(Into::into).collect());
        let model = NaiveBayes::new(
            params,
            Arc::clone(corpus.lexicon()),
            numbers,
            Parameters::Auto(linear, memory),
            training,
            seen,
        );
        let mut sample: Vec<_> = sample.into_records().collect();
        if let Some(vectors) = corpus.vectors(&Vec::from_iter(sample.iter().map(|(number, _)| *number)), job)? {
            sample.iter_mut().zip(vectors.iter()).for_each(|((_, record), vector)| record.vector = Some(vector.into()));
        }
        let members = members(&model, sample, corpus.summary().mean_length())?;
        let names = names::of(&members, corpus.lexicon()).into_iter().map(Into::into).collect();
        let typical = members.into_iter().map(|members| members.into_iter().take(self.typical).collect()).collect();
        let NaiveBayes { lexicon, parameters, training, seen, .. } = model;
        Ok(Clusters { model: NaiveBayes::new(params, lexicon, names, parameters, training, seen), typical, corpus })
    }
}

/// Each group's documents in a sample, the most typical first, and without copies.
fn members(model: &NaiveBayes, sample: Vec<(usize, Record)>, mean_length: f64) -> Result<Vec<Vec<(usize, Record)>>> {
    let judged = sample.par_iter().map_init(
        || model.lexicon().encoder(),
        |encoder, (_, record)| {
            let document = encoder.encode(record)?;
            let (prediction, words) = (model.predict_known(document.row()), document.row().ids.len());
            // The longest texts have the highest scores, and are not typical.
            let size = words.min(ENOUGH_WORDS) as f64 * (2.0 * mean_length / document.row().length()).min(1.0);
            let score = prediction.scores[prediction.class()] * size.sqrt();
            Ok((prediction.class(), if words > 0 { score } else { f64::NAN }, crate::rows::fingerprint(document.row())))
        },
    );
    let (judged, mut members) = (judged.collect::<Result<Vec<_>>>()?, vec![Vec::new(); model.classes().len()]);
    let (mut sample, mut met): (Vec<_>, _) = (sample.into_iter().map(Some).collect(), std::collections::HashSet::new());
    for place in
        top(judged.iter().map(|judged| judged.1), judged.len()).into_iter().filter(|&place| met.insert(judged[place].2))
    {
        members[judged[place].0].extend(sample[place].take());
    }
    Ok(members)
}
