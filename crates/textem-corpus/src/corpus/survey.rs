//! What a cluster is asked about its texts before they are counted, and how each part answers.

use serde::{Deserialize, Serialize};

use super::SetAside;
use super::census::Census;
use super::cluster::{Cluster, decode, encode};
use super::draft::Draft;
use super::segment::{Usage, Usages};
use crate::boilerplate::{Example, Samples, Word};
use crate::{Cell, DataError, Job, Record, Result, TextSettings, Tokenizer, Vocabulary, limits};

/// The number of a part's texts, and their checksum.
pub(super) type Stamp = (usize, u32);

#[derive(Serialize, Deserialize)]
enum Question {
    Stamps,
    /// With the labels that may be drawn, by row.
    Samples(Vec<(usize, Cell)>),
    Example(Example),
    Usages,
}

/// The answer of neighboring parts. What was not asked for is empty.
#[derive(Default, Serialize, Deserialize)]
struct Survey<'a> {
    stamps: Vec<Stamp>,
    samples: Samples<Vec<Word>>,
    #[serde(borrow)]
    usages: Vec<(&'a str, Usage)>,
    set_aside: SetAside,
}

/// Asks the questions.
pub(super) struct Surveyor<'a> {
    cluster: &'a dyn Cluster,
    /// Those of the parts, once it matters which rows each has.
    stamps: Vec<Stamp>,
}

impl<'a> Surveyor<'a> {
    pub fn new(cluster: &'a dyn Cluster) -> Self {
        Self { cluster, stamps: Vec::new() }
    }

    fn ask(&self, question: Question, settings: &TextSettings) -> Result<Vec<u8>> {
        self.cluster.survey(encode(&(question, settings, &self.stamps)))
    }

    /// `labels` are in order of their rows.
    pub fn samples(&mut self, settings: &TextSettings, labels: &[(usize, &Cell)]) -> Result<Samples<Vec<Word>>> {
        self.stamps = decode::<Survey<'_>>(&self.ask(Question::Stamps, settings)?)?.stamps;
        let rows = Samples::contenders(labels.iter().map(|&(row, _)| row));
        let labels = labels.iter().filter(|(row, _)| rows.binary_search(row).is_ok());
        let question = Question::Samples(labels.map(|&(row, label)| (row, label.clone())).collect());
        Ok(decode::<Survey<'_>>(&self.ask(question, settings)?)?.samples)
    }

    pub fn spell(&self, settings: &TextSettings, example: Example) -> Result<String> {
        let answer = self.ask(Question::Example(example), settings)?;
        Ok(decode::<Survey<'_>>(&answer)?.set_aside.example.unwrap_or_default())
    }

    pub fn census(&self, settings: &TextSettings, job: &Job) -> Result<(Census, Vec<Stamp>, SetAside)> {
        let answer = self.ask(Question::Usages, settings)?;
        let (Survey { stamps, set_aside, .. }, usages) = merged(&[&answer])?;
        let documents = match stamps.iter().map(|(documents, _)| documents).sum() {
            0 => return Err(DataError::NoDocuments.into()),
            documents @ ..=limits::DOCUMENTS => documents,
            _ => return Err(DataError::TooManyDocuments.into()),
        };
        Ok((Census::of(documents, [Ok(usages)], settings, &Vocabulary::default(), job)?, stamps, set_aside))
    }
}

/// The answer of the `part`-th part to the request that [`Cluster::survey`] was given.
pub fn survey(request: &[u8], part: usize, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<u8>> {
    let (question, settings, stamps): (Question, TextSettings, Vec<Stamp>) = decode(request)?;
    let first = stamps.iter().take(part).map(|(documents, _)| documents).sum();
    let buckets;
    let mut survey = Survey::default();
    match question {
        Question::Stamps => survey.stamps.push(stamp(texts)),
        Question::Samples(labels) => {
            let (mut samples, tokenizer) = (Samples::default(), Tokenizer::new(&settings)?);
            for (row, text) in (first..).zip(texts) {
                let label = labels.binary_search_by_key(&row, |&(row, _)| row).ok().map(|place| &labels[place].1);
                samples.offer(row, text.as_ref(), label);
            }
            let all = samples.all.words(&tokenizer, &[]);
            survey.samples = Samples { all, labeled: samples.labeled.words(&tokenizer, &[]) };
        }
        Question::Example(example) => {
            if let Some(text) = example.row.checked_sub(first).and_then(|place| texts.get(place)) {
                let text = Samples::clipped(text.as_ref());
                survey.set_aside.example = Some(example.spell(&text, &Tokenizer::new(&settings)?));
            }
        }
        Question::Usages => {
            let draft = draft(first, texts, &settings)?;
            buckets = draft.buckets().collect::<Result<Vec<_>>>()?;
            survey.stamps.push(stamp(texts));
            (survey.usages, survey.set_aside) = (buckets.iter().flat_map(entries).collect(), draft.set_aside);
        }
    }
    Ok(encode(&survey))
}

/// One [`survey`] for neighboring parts, from theirs in order.
pub fn merge_surveys(surveys: &[&[u8]]) -> Result<Vec<u8>> {
    let (survey, usages) = merged(surveys)?;
    Ok(encode(&Survey { usages: entries(&usages).collect(), ..survey }))
}

pub(super) fn draft(first: usize, texts: &[impl AsRef<str> + Sync], settings: &TextSettings) -> Result<Draft> {
    let records = texts.iter().zip(first + 1..).map(|(text, id)| Ok(Record::new(text.as_ref()).with_id(id)));
    Draft::count(first, records, &Tokenizer::new(settings)?, &Job::default())
}

pub(super) fn stamp(texts: &[impl AsRef<str>]) -> Stamp {
    let mut hasher = crc32fast::Hasher::new();
    for text in texts {
        hasher.update(text.as_ref().as_bytes());
        hasher.update(&[0xff]);
    }
    (texts.len(), hasher.finalize())
}

fn entries(usages: &Usages) -> impl Iterator<Item = (&str, Usage)> {
    usages.words.iter().zip(usages.usages.iter().copied())
}

/// All but the words' usages, and those.
fn merged(surveys: &[&[u8]]) -> Result<(Survey<'static>, Usages)> {
    let (mut all, mut usages) = (Survey::default(), Usages::default());
    for survey in surveys {
        let survey: Survey<'_> = decode(survey)?;
        all.stamps.extend(survey.stamps);
        all.samples.merge(survey.samples);
        all.set_aside.merge(survey.set_aside);
        survey.usages.into_iter().for_each(|(word, usage)| usages.add(word, usage));
    }
    Ok((all, usages))
}
