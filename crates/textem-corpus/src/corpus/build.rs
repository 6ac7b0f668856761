//! From records to a corpus: learn what the tokenizer needs, count, pick the vocabulary, renumber.

use std::sync::Arc;

use super::census::{Census, Word};
use super::draft::Draft;
use super::intake::Intake;
use super::spool::Spool;
use super::{Corpus, SetAside, Storage};
use crate::boilerplate::{Boilerplate, Drawn, Example, Samples, Word as Hashed};
use crate::lexicon::Origin;
use crate::vectors::Sources;
use crate::{
    Body, DataError, Job, Lexicon, Record, Result, Summary, TextSettings, Tokenizer, Vocabulary, WordIds, limits,
};

type Records<'a> = Box<dyn Iterator<Item = Result<Record>> + Send + 'a>;

impl Corpus {
    /// Tokenizes and counts records in parallel, within the job's memory. Counts that were made elsewhere keep
    /// their word ids, and are pruned only by settings that were asked for.
    pub fn build(
        records: impl Iterator<Item = Result<Record>> + Send,
        settings: &TextSettings,
        job: &Job,
    ) -> Result<Self> {
        build(Box::new(records), settings, None, job)
    }

    /// Counts further records the way a model's own were. Its words keep their ids, and new ones follow them.
    pub fn extend(records: impl Iterator<Item = Result<Record>> + Send, known: &Lexicon, job: &Job) -> Result<Self> {
        build(Box::new(records), known.settings(), Some(known), job)
    }
}

fn build(records: Records<'_>, settings: &TextSettings, known: Option<&Lexicon>, job: &Job) -> Result<Corpus> {
    let Some(vectors) = &settings.vectors else { return count(records, settings, known, job) };
    let mut sources = Sources::new(vectors, job)?;
    let records = Box::new(records.map(|record| sources.admit(record?)));
    let mut corpus = count(records, settings, known, job)?;
    Arc::make_mut(&mut corpus.lexicon).settings.vectors = Some(sources.finish()?);
    Ok(Corpus { sources: Some(sources), ..corpus })
}

fn count(records: Records<'_>, settings: &TextSettings, known: Option<&Lexicon>, job: &Job) -> Result<Corpus> {
    settings.check()?;
    let mut records = records.peekable();
    let (mut settings, mut is_text, mut can_learn) = (settings.clone(), true, false);
    match records.peek().ok_or(DataError::NoDocuments)?.as_ref().map(|first| &first.body) {
        Ok(Body::Text(_)) | Err(_) => can_learn = true,
        Ok(Body::Counts(_, ids)) if let WordIds::Tokenized(theirs) = &**ids => {
            // A corpus file brings its own tokens. Options that ask for others are refused.
            let asks_for_tokens = settings.require_same_tokens(&TextSettings::default()).is_err();
            if known.is_none() {
                settings.rules = theirs.settings().rules;
            }
            if known.is_some() || asks_for_tokens {
                settings.require_same_tokens(theirs.settings())?;
            }
            if known.is_none() {
                settings = settings.with_tokens_of(theirs.settings());
                // What its texts lost, new ones lose too.
                settings.boilerplate.clone_from(&theirs.settings().boilerplate);
            }
        }
        Ok(body) => {
            is_text = false;
            if known.is_none_or(|known| known.origin != Origin::Text) {
                settings = for_counts(settings, body);
            }
        }
    }
    let (mut spooled, mut example) = (None, None);
    let needs_census = settings.find_phrases || settings.languages.is_none() && settings.tokens_need_languages();
    if can_learn && (needs_census || settings.boilerplate.is_some()) {
        let mut samples = settings.boilerplate.is_some().then(Samples::default);
        let spool = Spool::fill(&mut records, samples.as_mut(), job)?;
        if needs_census && records.peek().is_some() {
            return Err(DataError::NeedsText.into());
        }
        if let Some(Samples { mut all, mut labeled }) = samples {
            let tokenizer = Tokenizer::new(&settings)?;
            let sample = all.words(&tokenizer, &[]).into_drawn();
            let labeled = || labeled.words(&tokenizer, &sample).into_drawn();
            let found = learn_boilerplate(&mut settings, &sample, labeled, job)?;
            example = found.map(|found| found.spell(all.text(found.row), &tokenizer));
        }
        settings = learn(settings, |trial| {
            let draft = Draft::count(0, spool.records(), &Tokenizer::new(trial)?, job)?;
            Census::take(&draft, trial, &Vocabulary::default(), job)
        })?;
        spooled = Some(spool.into_records());
    }
    let records = spooled.into_iter().flatten().chain(records);

    let mut intake = Intake::new(known, &settings);
    let draft = Draft::count(0, records.map(|record| intake.admit(record?)), &Tokenizer::new(&settings)?, job)?;
    let Intake { labels, first_ids, unnamed, .. } = intake;
    let nothing = Vocabulary::default();
    let known_words = known.map_or(&nothing, Lexicon::vocabulary);
    let census = Census::take(&draft, &settings, known_words, job)?;
    let (words, mut summary) = choose(census, &mut settings, known.map(Lexicon::vocabulary))?;

    let whole = summary.dropped.is_empty() && settings.min_documents.is_some_and(|least| least == 0);
    let listed = first_ids.as_deref().and_then(WordIds::vocabulary).filter(|_| !is_text);
    let (origin, vocabulary) = match (known, unnamed) {
        (_, Some(declared)) if known.map_or(whole, |known| known.vocabulary().is_numbered()) => {
            check_size(declared)?;
            let used = words.iter().filter_map(|word| word.text.parse::<usize>().ok()).max().map_or(0, |last| last + 1);
            (Origin::Counts, Vocabulary::numbered(declared.max(used).max(known_words.len())))
        }
        (Some(known), _) => (known.origin, extended(known_words.iter(), &words)),
        (None, Some(_)) => (Origin::PrunedIds, extended(nothing.iter(), &words)),
        (None, None) => match listed {
            Some(listed) if whole => (Origin::Counts, extended(listed.iter(), &words)),
            _ => (if is_text { Origin::Text } else { Origin::PrunedCounts }, extended(nothing.iter(), &words)),
        },
    };
    let (word_totals, document_frequencies) = profile(&vocabulary, &words)?;
    summary.set_aside = SetAside { example, ..draft.set_aside.clone() };
    let batches;
    (batches, summary.empty_documents) = draft.renumber(&vocabulary, job)?;
    let lexicon = Arc::new(Lexicon::checked(origin, settings, vocabulary).if_readable()?);
    Ok(Corpus {
        lexicon,
        word_totals,
        document_frequencies,
        labels: labels.finish()?,
        summary,
        storage: Storage::Local(batches),
        sources: None,
    })
}

/// Adds the passages of a `sample` to the boilerplate.
pub(super) fn learn_boilerplate(
    settings: &mut TextSettings,
    sample: &[Drawn<Vec<Hashed>>],
    labeled: impl FnOnce() -> Vec<Drawn<Vec<Hashed>>>,
    job: &Job,
) -> Result<Option<Example>> {
    job.room_after(Boilerplate::bytes_to_learn(sample))?;
    Ok(settings.boilerplate.get_or_insert_default().learn(sample, labeled))
}

/// Fills in the languages and the phrases if the tokens depend on them, each from a `census` of its own.
pub(super) fn learn(
    mut settings: TextSettings,
    census: impl Fn(&TextSettings) -> Result<Census>,
) -> Result<TextSettings> {
    let census = |trial: TextSettings| census(&TextSettings { characters: false, max_words: None, ..trial });
    if settings.languages.is_none() && settings.tokens_need_languages() {
        let plain = TextSettings { tokens: settings.tokens.clone(), ..TextSettings::default() };
        settings.languages = Some(census(plain)?.languages());
    }
    if std::mem::take(&mut settings.find_phrases) {
        let pairs = census(TextSettings { pairs: true, min_documents: Some(2), ..settings.clone() })?;
        settings.phrases.extend(pairs.phrases());
    }
    Ok(settings)
}

/// The words to keep, and an account of the rest. The languages are filled in if function words are to go.
pub(super) fn choose(
    census: Census,
    settings: &mut TextSettings,
    known: Option<&Vocabulary>,
) -> Result<(Vec<Word>, Summary)> {
    if settings.drop_function_words && settings.languages.is_none() {
        settings.languages = Some(census.languages());
    }
    let (words, summary) = census.select(settings, known.unwrap_or(&Vocabulary::default()))?;
    if summary.tokens == 0.0 && known.is_none() {
        Err(DataError::NoWords { dropped: summary.dropped }.into())
    } else {
        Ok((words, summary))
    }
}

fn check_size(words: usize) -> Result<()> {
    if words > limits::WORDS {
        return Err(DataError::TooManyWords.into());
    }
    Ok(())
}

/// The total and the document frequency of each word of the vocabulary.
pub(super) fn profile(vocabulary: &Vocabulary, words: &[Word]) -> Result<(Vec<f64>, Vec<u32>)> {
    check_size(vocabulary.len())?;
    let (mut word_totals, mut document_frequencies) = (vec![0.0; vocabulary.len()], vec![0; vocabulary.len()]);
    for (place, word) in (0..).zip(words) {
        let in_place = (place as usize) < vocabulary.len() && vocabulary.word(place) == &*word.text;
        let id = if in_place { place } else { vocabulary.id(&word.text).expect("kept words are listed") } as usize;
        (word_totals[id], document_frequencies[id]) = (word.total, word.documents);
    }
    Ok((word_totals, document_frequencies))
}

/// Counts are pruned only on request. Ids without names are neither function words nor numbers.
fn for_counts(mut settings: TextSettings, first: &Body) -> TextSettings {
    let is_nameless = matches!(first, Body::Counts(_, ids) if ids.vocabulary().is_none());
    if is_nameless || settings.spare_counts && settings.languages.is_none() {
        (settings.drop_function_words, settings.drop_numbers) = (false, false);
    }
    TextSettings { min_documents: settings.min_documents.or(Some(0)), drop_links: false, boilerplate: None, ..settings }
}

/// The `first` words, then those of `words` that are not among them.
fn extended<'a>(first: impl Iterator<Item = &'a str>, words: &[Word]) -> Vocabulary {
    let mut vocabulary: Vocabulary = first.collect();
    vocabulary.add_all(words.iter().map(|word| &*word.text));
    vocabulary
}
