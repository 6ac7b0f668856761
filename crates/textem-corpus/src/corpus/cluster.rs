//! A corpus whose texts lie in parts on other machines. The parts' word usages are merged, the vocabulary is chosen as
//! on one machine, and each part is counted under its documents' numbers in the whole.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::batch::{Batches, Place, Selected};
use super::build::{choose, learn, learn_boilerplate, profile};
use super::labels::LabelCollector;
use super::survey::{Stamp, Surveyor, draft, stamp};
pub use super::survey::{merge_surveys, survey};
use super::{Corpus, Labels, Remote, SetAside, Storage};
use crate::boilerplate::Samples;
use crate::lexicon::Origin;
use crate::store::Shelf;
use crate::{Cell, DataError, Error, Job, Lexicon, Result, Summary, TextSettings, Vocabulary};

/// Workers that each hold a part of a corpus. Each method has them call a function whose result depends on its
/// arguments alone, so a lost one can be made again. Texts never travel. Whoever implements this does the scheduling.
pub trait Cluster: Send + Sync {
    /// Runs [`survey`] on the texts of every part, and returns the [`merge_surveys`] of the results, in order.
    fn survey(&self, request: Vec<u8>) -> Result<Vec<u8>>;

    /// Runs [`count`] on the texts of every part, and keeps the counts. Returns the total of empty documents.
    fn count(&self, plan: Vec<u8>) -> Result<usize>;

    /// See [`Remote::pass`].
    fn expect(&self, name: &str, method: Vec<u8>, pass: usize) -> Result<Vec<u8>>;

    /// Runs [`select`] on each of these parts for the documents listed with it, and returns the results in order.
    fn select(&self, wanted: Vec<(usize, Vec<usize>)>) -> Result<Vec<Vec<u8>>>;
}

/// The workers, and where each of their parts ends.
struct Parts {
    cluster: Box<dyn Cluster>,
    ends: Vec<usize>,
}

impl Corpus {
    /// Counts the texts on a cluster, where they stay. Fits on it give the same models as on one machine.
    /// `labels` has the labeled documents' numbers in the whole, ascending, and `marks` the [`Body::mark`](crate::Body::mark) of all.
    #[doc(hidden)]
    pub fn on_cluster<'a>(
        cluster: Box<dyn Cluster>,
        labels: impl IntoIterator<Item = (usize, &'a Cell)>,
        marks: &[u64],
        settings: &TextSettings,
        job: &Job,
    ) -> Result<Self> {
        settings.check()?;
        if settings.vectors.is_some() {
            return Err(crate::DataError::NotLocal.into());
        }
        let labels: Vec<_> = labels.into_iter().collect();
        let (mut settings, mut surveyor) = (settings.clone(), Surveyor::new(&*cluster));
        let mut example = None;
        if settings.boilerplate.is_some() {
            let Samples { all, labeled } = surveyor.samples(&settings, &labels)?;
            let found = learn_boilerplate(&mut settings, &all.into_drawn(), || labeled.into_drawn(), job)?;
            example = found.map(|found| surveyor.spell(&settings, found)).transpose()?;
        }
        let mut settings = learn(settings, |trial| Ok(surveyor.census(trial, job)?.0))?;
        let (census, stamps, set_aside) = surveyor.census(&settings, job)?;
        let (words, mut summary) = choose(census, &mut settings, None)?;
        let vocabulary: Vocabulary = words.iter().map(|word| &*word.text).collect();
        let (word_totals, document_frequencies) = profile(&vocabulary, &words)?;
        summary.set_aside = SetAside { example, ..set_aside };
        summary.empty_documents = cluster.count(encode(&(&settings, &vocabulary, &stamps)))?;

        let mut collector = LabelCollector::default();
        labels.into_iter().try_for_each(|(document, label)| collector.add(document, label, marks[document]))?;
        let ends = stamps.iter().scan(0, |end, (documents, _)| {
            *end += documents;
            Some(*end)
        });
        Ok(Self {
            sources: None,
            lexicon: Arc::new(Lexicon::checked(Origin::Text, settings, vocabulary)),
            word_totals,
            document_frequencies,
            labels: collector.finish()?,
            summary,
            storage: Storage::Remote(Box::new(Parts { cluster, ends: ends.collect() })),
        })
    }
}

impl Remote for Parts {
    fn pass(&self, name: &str, method: Vec<u8>, pass: usize) -> Result<Vec<u8>> {
        self.cluster.expect(name, method, pass)
    }

    fn select(&self, documents: &[usize]) -> Result<Vec<Selected>> {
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

/// The counts of the `part`-th part under the plan that [`Cluster::count`] was given, and how many documents are empty.
pub fn count(plan: &[u8], part: usize, texts: &[impl AsRef<str> + Sync]) -> Result<(Vec<u8>, usize)> {
    let (settings, vocabulary, stamps): (TextSettings, Vocabulary, Vec<Stamp>) = decode(plan)?;
    if stamps.get(part) != Some(&stamp(texts)) {
        return Err(DataError::ChangedPart { part }.into());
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

/// The counts that [`count`] returned, as a corpus for a pass. It has no words.
pub fn open(mut counts: &[u8]) -> Result<Corpus> {
    let (shelf, mut places) = (Shelf::new(usize::MAX), Vec::new());
    let cut_short = || Error::Remote("a part's counts are cut short".into());
    while let Some(head) = counts.split_off(..12) {
        let [first, documents, entries] = bytemuck::pod_read_unaligned::<[u32; 3]>(head).map(|size| size as usize);
        let batch = counts.split_off(..8 * (documents + entries)).ok_or_else(cut_short)?;
        places.push(Place { first, documents, span: shelf.push(batch)? });
    }
    Ok(Corpus {
        sources: None,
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
    Ok(encode(&open(counts)?.fetch(documents)?))
}

/// A value as it travels between machines.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("plain data serializes")
}

/// The reverse of [`encode`].
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .map_err(|_| Error::Remote("a message cannot be read; install the same textem on every worker".into()))
}
