//! The usage of every word in a corpus, and what is decided from it: languages, phrases and the vocabulary.

use foldhash::HashMap;
use rayon::prelude::*;
use textem_math::ExactSum;

use super::draft::Draft;
use super::segment::Usages;
use super::small_text::SmallText;
use crate::text::{JOINER, detect_languages};
use crate::vocabulary::Key;
use crate::{Job, Reason, Result, Summary, TextSettings, Tokenizer, Vocabulary};

/// Words in a single document are kept only in a corpus that would be left with fewer tokens than this...
const ENOUGH_TOKENS: f64 = 20_000.0;
/// ...and that has fewer documents than this, or would lose a third of its tokens.
const ENOUGH_DOCUMENTS: usize = 50;
/// With more single-document words than this a corpus is not small, so they need not be listed.
const MOST_SINGLES: usize = 100_000;
/// Function words are among this many of the most frequent.
const FREQUENT: usize = 5_000;
/// Fewer words than this are sorted sooner by one thread.
const PARALLEL_SORT: usize = 50_000;

pub(super) struct Word {
    pub text: SmallText,
    pub documents: u32,
    pub total: f64,
    /// Decides most ties in `total` without a look at the text.
    rank: u64,
}

pub(super) struct Census {
    /// The words that may yet be kept, most frequent first.
    pub words: Vec<Word>,
    /// The number of the others, and their tokens: those too rare, and those past `max_words`.
    unlisted: [(Reason, usize, ExactSum); 2],
    documents: usize,
}

impl Census {
    /// Merges the draft's segments, listing only the words that `settings` can keep and those that are `known`.
    pub fn take(draft: &Draft, settings: &TextSettings, known: &Vocabulary, job: &Job) -> Result<Self> {
        Self::of(draft.documents(), draft.buckets(), settings, known, job)
    }

    /// The same for so many `documents`, whose words come in `buckets` that share none.
    pub fn of(
        documents: usize,
        buckets: impl IntoIterator<Item = Result<Usages>>,
        settings: &TextSettings,
        known: &Vocabulary,
        job: &Job,
    ) -> Result<Self> {
        let unlisted = [Reason::Rare, Reason::Surplus].map(|reason| (reason, 0, ExactSum::default()));
        let mut census = Self { words: Vec::new(), unlisted, documents };
        let (mut least, mut singles) = (settings.min_documents.unwrap_or(1), 0);
        // Filters may still drop frequent words, so more than `max_words` stay listed.
        let most = settings.max_words.map_or(usize::MAX, |most| most.saturating_mul(2).saturating_add(MOST_SINGLES));
        let is_new = |word: &str| known.id(word).is_none();
        for bucket in buckets {
            let Usages { words, usages } = bucket?;
            for (text, usage) in words.iter().zip(usages) {
                singles += usize::from(usage.documents == 1);
                if usage.documents < least && is_new(text) {
                    census.unlist(0, usage.total.value());
                } else {
                    census.words.push(Word {
                        text: text.into(),
                        documents: usage.documents,
                        total: usage.total.value(),
                        rank: Key::new(text).rank(),
                    });
                }
            }
            if singles > MOST_SINGLES && settings.min_documents.is_none() && least < 2 {
                least = 2;
                census.unlist_where(0, |_, word| word.documents < 2 && is_new(&word.text));
            }
            if census.words.len() / 2 > most {
                census.sort();
                census.unlist_where(1, |rank, word| rank >= most && is_new(&word.text));
            }
            job.room_after(job.share() + census.words.len() * 160)?;
        }
        census.sort();
        Ok(census)
    }

    fn sort(&mut self) {
        // Totals are not negative, so their bits sort as they do.
        let key = |word: &Word| u128::from(!word.total.to_bits()) << 64 | u128::from(word.rank);
        let order = |a: &Word, b: &Word| key(a).cmp(&key(b)).then_with(|| a.text.cmp(&*b.text));
        if self.words.len() < PARALLEL_SORT {
            self.words.sort_unstable_by(order)
        } else {
            self.words.par_sort_unstable_by(order)
        }
    }

    fn unlist(&mut self, kind: usize, tokens: f64) {
        self.unlisted[kind].1 += 1;
        self.unlisted[kind].2.add(tokens);
    }

    fn unlist_where(&mut self, kind: usize, unwanted: impl Fn(usize, &Word) -> bool) {
        for (rank, word) in std::mem::take(&mut self.words).into_iter().enumerate() {
            if unwanted(rank, &word) { self.unlist(kind, word.total) } else { self.words.push(word) }
        }
    }

    fn tokens(&self) -> f64 {
        self.words.iter().map(|word| word.total).chain(self.unlisted.map(|(.., tokens)| tokens.value())).sum()
    }

    pub fn languages(&self) -> Vec<String> {
        let mut counts = HashMap::default();
        for word in self.words.iter().take(FREQUENT) {
            *counts.entry(word.text.to_lowercase()).or_default() += word.total;
        }
        detect_languages(&counts, self.tokens())
    }

    /// In a census with pairs: those that are frequent, and far more so than by chance (NPMI of at least 0.5).
    pub fn phrases(&self) -> Vec<String> {
        let totals: HashMap<&str, f64> = self.words.iter().map(|word| (&*word.text, word.total)).collect();
        let tokens = self.words.iter().filter(|word| !word.text.contains(JOINER)).map(|word| word.total).sum::<f64>();
        let npmi = |pair: &Word| {
            let (first, second) = pair.text.split_once(JOINER)?;
            Some((pair.total * tokens / (totals.get(first)? * totals.get(second)?)).ln() / (tokens / pair.total).ln())
        };
        let frequent = self.words.iter().filter(|pair| pair.total >= 5.0);
        frequent.filter(|pair| npmi(pair).is_some_and(|npmi| npmi >= 0.5)).map(|pair| pair.text.to_string()).collect()
    }

    /// The words that pass the filters, most frequent first, and an account of the rest. `known` words always pass.
    pub fn select(self, settings: &TextSettings, known: &Vocabulary) -> Result<(Vec<Word>, Summary)> {
        let tokenizer = Tokenizer::new(settings)?;
        let filtered: Vec<Option<Reason>> =
            self.words.iter().map(|word| tokenizer.filter().reason(&word.text)).collect();
        let tokens_in = |least: u32| -> f64 {
            let passing =
                self.words.iter().zip(&filtered).filter(|(word, reason)| reason.is_none() && word.documents >= least);
            passing.map(|(word, _)| word.total).sum()
        };
        let least = settings.min_documents.unwrap_or_else(|| {
            let (all, kept) = (tokens_in(1), tokens_in(2));
            if kept < ENOUGH_TOKENS && (self.documents < ENOUGH_DOCUMENTS || kept < all * 2.0 / 3.0) { 1 } else { 2 }
        });

        let mut summary = Summary { documents: self.documents, ..Summary::default() };
        let mut kept = Vec::with_capacity(self.words.len());
        let mut room = settings.max_words.map_or(usize::MAX, |most| most.saturating_sub(known.len()));
        for (word, filtered) in self.words.into_iter().zip(filtered) {
            if known.id(&word.text).is_none() {
                let reason = filtered
                    .or((word.documents < least).then_some(Reason::Rare))
                    .or((f64::from(word.documents) > settings.max_share * self.documents as f64)
                        .then_some(Reason::Common))
                    .or((room == 0).then_some(Reason::Surplus));
                if let Some(reason) = reason {
                    summary.drop_words(reason, 1, word.total, &word.text, settings);
                    continue;
                }
                room -= 1;
            }
            summary.tokens += word.total;
            kept.push(word);
        }
        for (reason, words, tokens) in self.unlisted.into_iter().filter(|&(_, words, _)| words > 0) {
            summary.drop_words(reason, words, tokens.value(), "", settings);
        }
        Ok((kept, summary))
    }
}
