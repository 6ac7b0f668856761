//! A corpus whose texts lie in parts on other machines. The parts' word usages are merged, the vocabulary is chosen as
//! on one machine, and each part is counted under its documents' numbers in the whole.

use std::sync::Arc;

use super::batch::{Batches, Place};
use super::build::{choose, learn, no_documents, profile};
use super::census::Census;
use super::draft::Draft;
use super::labels::LabelCollector;
use super::segment::{Usage, Usages};
use super::{Corpus, Labels, Storage};
use crate::em::remote::{Cluster, decode, encode};
use crate::lexicon::Origin;
use crate::store::Shelf;
use crate::{
    Cell, Document, Error, Job, Lexicon, Record, Result, Summary, TextSettings, Tokenizer, Vocabulary, limits,
};

/// The number of a part's texts, and their checksum.
type Stamp = (usize, u32);
/// The stamps of neighboring parts, and the usage of their words.
type Survey<'a> = (Vec<Stamp>, Vec<(&'a str, Usage)>);

/// The workers, and where each of their parts ends.
pub(crate) struct Parts {
    pub cluster: Box<dyn Cluster>,
    ends: Vec<usize>,
}

impl Corpus {
    /// Counts the texts on a cluster, where they stay. Fits on it give the same models as on one machine.
    /// `labels` has the labeled documents' numbers in the whole, ascending.
    pub fn on_cluster<'a>(
        cluster: Box<dyn Cluster>,
        labels: impl IntoIterator<Item = (usize, &'a Cell)>,
        settings: &TextSettings,
        job: &Job,
    ) -> Result<Self> {
        settings.check()?;
        let census = |settings: &TextSettings| {
            let (stamps, usages) = merged(&[&cluster.survey(encode(settings))?])?;
            let documents = match stamps.iter().map(|(documents, _)| documents).sum() {
                0 => return Err(no_documents()),
                documents @ ..=limits::DOCUMENTS => documents,
                _ => return Err(Error::Data(format!("more than {} documents", limits::DOCUMENTS))),
            };
            Ok((Census::of(documents, [Ok(usages)], settings, &Vocabulary::default(), job)?, stamps))
        };
        let mut settings = learn(settings.clone(), |trial| Ok(census(trial)?.0))?;
        let (census, stamps) = census(&settings)?;
        let (words, mut summary) = choose(census, &mut settings, None)?;
        let vocabulary: Vocabulary = words.iter().map(|word| &word.text).collect();
        let (word_totals, document_frequencies) = profile(&vocabulary, &words)?;
        summary.empty_documents = cluster.count(encode(&(&settings, &vocabulary, &stamps)))?;

        let mut collector = LabelCollector::default();
        labels.into_iter().try_for_each(|(document, label)| collector.add(document, label))?;
        let ends = stamps.iter().scan(0, |end, (documents, _)| {
            *end += documents;
            Some(*end)
        });
        Ok(Self {
            lexicon: Arc::new(Lexicon::checked(Origin::Text, settings, vocabulary)),
            word_totals,
            document_frequencies,
            labels: collector.finish()?,
            summary,
            storage: Storage::Remote(Parts { cluster, ends: ends.collect() }),
        })
    }
}

impl Parts {
    pub(super) fn select(&self, documents: &[usize]) -> Result<Vec<(Document, u32)>> {
        let part_of = |document| self.ends.partition_point(|&end| end <= document);
        let mut slots: Vec<_> =
            documents.iter().enumerate().map(|(slot, &document)| (part_of(document), slot)).collect();
        slots.sort_unstable();
        let groups = slots.chunk_by(|a, b| a.0 == b.0);
        let wanted = groups.map(|group| (group[0].0, group.iter().map(|&(_, slot)| documents[slot]).collect()));
        let (mut selected, mut slots) = (vec![Default::default(); documents.len()], slots.iter());
        for answer in self.cluster.select(wanted.collect())? {
            for (document, &(_, slot)) in decode::<Vec<_>>(&answer)?.into_iter().zip(&mut slots) {
                selected[slot] = document;
            }
        }
        Ok(selected)
    }
}

/// The usage of every word in one part's texts, under the settings that [`Cluster::survey`] was given.
pub fn survey(settings: &[u8], texts: &[impl AsRef<str> + Sync]) -> Result<Vec<u8>> {
    let buckets = draft(0, texts, &decode(settings)?)?.buckets().collect::<Result<Vec<_>>>()?;
    Ok(encode(&(vec![stamp(texts)], buckets.iter().flat_map(entries).collect::<Vec<_>>())))
}

/// One [`survey`] for neighboring parts, from theirs in order.
pub fn merge_surveys(surveys: &[&[u8]]) -> Result<Vec<u8>> {
    let (stamps, usages) = merged(surveys)?;
    Ok(encode(&(stamps, entries(&usages).collect::<Vec<_>>())))
}

/// The counts of the `part`-th part under the plan that [`Cluster::count`] was given, and how many documents are empty.
pub fn count(plan: &[u8], part: usize, texts: &[impl AsRef<str> + Sync]) -> Result<(Vec<u8>, usize)> {
    let (settings, vocabulary, stamps): (TextSettings, Vocabulary, Vec<Stamp>) = decode(plan)?;
    if stamps.get(part) != Some(&stamp(texts)) {
        return Err(Error::Data(format!(
            "partition {part} had other texts, or another order, when it was read again; save the data first"
        )));
    }
    let first = stamps[..part].iter().map(|(documents, _)| documents).sum();
    let (batches, empty) = draft(first, texts, &settings)?.renumber(&vocabulary, &Job::default())?;
    let mut bytes = Vec::new();
    batches.try_for_each(|batch| {
        let head = [batch.first(), batch.ends.len(), batch.ids.len()].map(|size| size as u32);
        for values in [&head, batch.ends, batch.checksums, batch.ids, bytemuck::cast_slice(batch.counts)] {
            bytes.extend_from_slice(bytemuck::cast_slice(values));
        }
        Ok(())
    })?;
    Ok((bytes, empty))
}

/// The counts that [`count`] returned, as the part that [`expect`](crate::em::remote::expect) takes. It has no words.
pub fn open(mut counts: &[u8]) -> Result<Corpus> {
    let (shelf, mut places) = (Shelf::new(usize::MAX), Vec::new());
    let cut_short = || Error::Remote("a part's counts are cut short".into());
    while let Some(head) = counts.split_off(..12) {
        let [first, documents, entries] = bytemuck::pod_read_unaligned::<[u32; 3]>(head).map(|size| size as usize);
        let batch = counts.split_off(..8 * (documents + entries)).ok_or_else(cut_short)?;
        places.push(Place { first, documents, span: shelf.push(batch)? });
    }
    Ok(Corpus {
        lexicon: Arc::new(Lexicon::checked(Origin::Text, TextSettings::default(), Vocabulary::default())),
        word_totals: Vec::new(),
        document_frequencies: Vec::new(),
        labels: Labels::default(),
        summary: Summary { documents: places.iter().map(|place| place.documents).sum(), ..Summary::default() },
        storage: Storage::Local(Batches::without_ids(places, shelf)),
    })
}

/// The documents with these numbers in the whole, from the counts of the part that has them.
pub fn select(counts: &[u8], documents: &[usize]) -> Result<Vec<u8>> {
    Ok(encode(&open(counts)?.select_with_checksums(documents)?))
}

fn draft(first: usize, texts: &[impl AsRef<str> + Sync], settings: &TextSettings) -> Result<Draft> {
    let records = texts.iter().zip(first + 1..).map(|(text, id)| Ok(Record::new(text.as_ref()).with_id(id)));
    Draft::count(first, records, &Tokenizer::new(settings)?, &Job::default())
}

fn stamp(texts: &[impl AsRef<str>]) -> Stamp {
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

fn merged(surveys: &[&[u8]]) -> Result<(Vec<Stamp>, Usages)> {
    let (mut all_stamps, mut usages) = (Vec::new(), Usages::default());
    for survey in surveys {
        let (stamps, words): Survey<'_> = decode(survey)?;
        all_stamps.extend(stamps);
        words.into_iter().for_each(|(word, usage)| usages.add(word, usage));
    }
    Ok((all_stamps, usages))
}
