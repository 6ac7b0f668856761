//! Decides which recurring passages are boilerplate.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::likeness::Likeness;
use super::recurring::{self, Bearer};
use super::words::{RUN, WORD};
use super::{Boilerplate, Drawn, Eraser, Passage, Word, evidence, is_copy};
use crate::Tokenizer;
use crate::text::{Buffers, is_han};

/// A passage recurs if so many texts of the sample have it.
const LEAST_TEXTS: usize = 5;
/// A passage of this size is never ordinary phrasing.
const LONG: usize = 16 * WORD;
/// One under this size often is.
const SHORT: usize = 8 * WORD;
/// A short passage must be in this share of the texts, and at the edge of that share of those...
const COMMON: f64 = 0.01;
const AT_EDGE: f64 = 0.9;
/// ...or else in this share of the texts.
const EVERYWHERE: f64 = 0.1;
/// A smaller one does not count.
const LEAST_SIZE: usize = 3 * WORD;
/// The copies of a template count as so many texts of the sample, or as this share of them if that is more.
const VOICE: (f64, f64) = (10.0, 0.005);
/// The words of an example.
const SHOWN: usize = 12;

/// Where a passage can be seen.
#[derive(Serialize, Deserialize)]
pub(crate) struct Example {
    pub row: usize,
    words: Vec<usize>,
    goes_on: bool,
}

impl Example {
    /// Its first words, from the text of its row as a sample holds it.
    pub fn spell(&self, text: &str, tokenizer: &Tokenizer) -> String {
        let (mut words, mut spelled) = (Vec::new(), String::new());
        tokenizer.passage_words(text, &mut Buffers::default(), |word, _| words.push(word.to_owned()));
        for (index, &place) in self.words.iter().enumerate() {
            let Some(word) = words.get(place) else { continue };
            if index > 0 && self.words[index - 1] + 1 < place {
                spelled.push_str(" … ");
            } else if index > 0 && !(spelled.ends_with(is_han) && word.starts_with(is_han)) {
                spelled.push(' ');
            }
            spelled.push_str(word);
        }
        spelled + if self.goes_on { " …" } else { "" }
    }
}

struct Candidate {
    passage: Passage,
    bearers: Vec<Bearer>,
    size: usize,
}

impl Boilerplate {
    /// The memory that [`Boilerplate::learn`] may take.
    pub(crate) fn bytes_to_learn(sample: &[Drawn<Vec<Word>>]) -> usize {
        sample.iter().map(|drawn| 64 + 20 * drawn.text.len()).sum()
    }

    /// Adds the passages of a sample that are not known yet. `labeled` gives the sample of labeled texts.
    pub(crate) fn learn(
        &mut self,
        sample: &[Drawn<Vec<Word>>],
        labeled: impl FnOnce() -> Vec<Drawn<Vec<Word>>>,
    ) -> Option<Example> {
        let texts: Vec<&[Word]> = sample.iter().map(|drawn| &drawn.text[..]).collect();
        let mut candidates = candidates(&texts);
        if candidates.is_empty() {
            return None;
        }
        find_templates(&texts, &mut candidates);
        if !leaves_texts(&texts, &candidates) {
            return None;
        }
        candidates.retain(|Candidate { passage, .. }| passage.erased || passage.voice.is_some_and(|voice| voice < 1.0));
        if let Some(known) = Eraser::new(self) {
            candidates.iter_mut().for_each(|candidate| candidate.passage.runs.retain(|&run| !known.knows(run)));
            candidates.retain(|candidate| !candidate.passage.runs.is_empty());
        }

        let shares: Vec<f64> = candidates.iter().map(|found| found.bearers.len() as f64 / texts.len() as f64).collect();
        let new = Self { passages: candidates.iter().map(|candidate| candidate.passage.clone()).collect() };
        let is_evidence = evidence::judge(&Eraser::new(&new)?, &shares, &labeled());
        candidates.iter_mut().zip(is_evidence).for_each(|(found, is_evidence)| found.passage.erased &= !is_evidence);

        let acts = |found: &&Candidate| found.passage.erased || found.passage.voice.is_some_and(|voice| voice < 1.0);
        let example =
            candidates.iter().filter(acts).max_by_key(|found| found.bearers.len() * found.size.pow(2)).map(|found| {
                let Bearer { text, words, .. } = &found.bearers[0];
                let shown = words.iter().take(SHOWN).map(|&word| word as usize).collect();
                Example { row: sample[*text].row, words: shown, goes_on: words.len() > SHOWN }
            });
        self.passages.extend(candidates.into_iter().map(|candidate| candidate.passage));
        example
    }
}

/// The recurring passages that are large enough, with those to be erased marked so.
fn candidates(texts: &[&[Word]]) -> Vec<Candidate> {
    let mut claimed: Vec<Vec<bool>> = texts.iter().map(|words| vec![false; words.len()]).collect();
    let mut candidates = Vec::new();
    for mut recurring in recurring::passages(texts, LEAST_TEXTS) {
        if !is_common(recurring.texts, COMMON, texts) && recurring.runs.len() * RUN * WORD < SHORT {
            continue;
        }
        let mut bearers = recurring.bearers();
        let core = size(&bearers, texts, &claimed);
        if bearers.len() < LEAST_TEXTS || core < SHORT && (core < LEAST_SIZE || !stands_out(&bearers, texts, &claimed))
        {
            continue;
        }
        let strays = recurring::adopt_strays(&mut bearers, texts, &claimed);
        let size = size(&bearers, texts, &claimed);
        // A few texts that share most of their words may just say the same thing.
        let is_minor = || median(bearers.iter().map(|bearer| texts[bearer.text].len() / bearer.words.len())) >= 2;
        let erased = core >= LONG && (is_common(bearers.len(), COMMON, texts) || is_minor());
        claim(&bearers, &mut claimed);
        candidates.push(Candidate {
            passage: Passage { runs: recurring.runs, strays, erased, voice: None },
            bearers,
            size,
        });
    }
    let mut likeness = None;
    for Candidate { passage, bearers, .. } in candidates.iter_mut().filter(|candidate| !candidate.passage.erased) {
        passage.erased = likeness.get_or_insert_with(|| Likeness::new(texts, &claimed)).is_unrelated(bearers);
    }
    candidates
}

/// A passage's usual size, without numbers and without the words of more frequent ones. So the last word of a text and
/// the first three of its footer, which recur too, come to one word.
fn size(bearers: &[Bearer], texts: &[&[Word]], claimed: &[Vec<bool>]) -> usize {
    median(bearers.iter().map(|bearer| {
        let new = bearer.words.iter().map(|&word| word as usize).filter(|&word| !claimed[bearer.text][word]);
        let sizes = new.map(|word| texts[bearer.text][word]).filter(|word| !word.is_number()).map(Word::size);
        (sizes.sum::<usize>() as f64 / bearer.repeats) as usize
    }))
}

fn is_common(bearers: usize, share: f64, texts: &[&[Word]]) -> bool {
    bearers >= 2 * LEAST_TEXTS && bearers as f64 >= share * texts.len() as f64
}

/// Whether a short passage is more than a common phrase: it opens or ends its texts, or is in a great many.
fn stands_out(bearers: &[Bearer], texts: &[&[Word]], claimed: &[Vec<bool>]) -> bool {
    let is_at_edge = |bearer: &&Bearer| {
        let (claimed, words) = (&claimed[bearer.text], &bearer.words);
        let (before, after) = (&claimed[..words[0] as usize], &claimed[words[words.len() - 1] as usize + 1..]);
        !before.contains(&false) || !after.contains(&false)
    };
    is_common(bearers.len(), EVERYWHERE, texts)
        || is_common(bearers.len(), COMMON, texts)
            && bearers.iter().filter(is_at_edge).count() as f64 >= AT_EDGE * bearers.len() as f64
}

fn claim(bearers: &[Bearer], claimed: &mut [Vec<bool>]) {
    for bearer in bearers {
        bearer.words.iter().for_each(|&word| claimed[bearer.text][word as usize] = true);
    }
}

/// For each text, the words that it would lose.
fn erased_words(texts: &[&[Word]], candidates: &[Candidate]) -> Vec<Vec<bool>> {
    let mut erased: Vec<Vec<bool>> = texts.iter().map(|words| vec![false; words.len()]).collect();
    candidates.iter().filter(|found| found.passage.erased).for_each(|found| claim(&found.bearers, &mut erased));
    erased
}

/// Whether what is left tells more texts apart than the passages do. If not, those are all that the texts have to say.
fn leaves_texts(texts: &[&[Word]], candidates: &[Candidate]) -> bool {
    let passages = candidates.iter().filter(|found| found.passage.erased).count();
    let mut different = BTreeSet::<BTreeSet<Word>>::new();
    texts.iter().zip(erased_words(texts, candidates)).any(|(words, erased)| {
        different.insert(words.iter().zip(erased).filter(|(_, erased)| !erased).map(|(&word, _)| word).collect());
        different.len() > passages.min(LEAST_TEXTS)
    })
}

/// Gives a voice to the passages that are most of their texts. A footer under short answers is that too, but there the
/// texts without it are just as short.
fn find_templates(texts: &[&[Word]], candidates: &mut Vec<Candidate>) {
    let erased = erased_words(texts, candidates);
    let size_at = |text: usize, word: usize| if erased[text][word] { 0 } else { texts[text][word].size() };
    let left: Vec<usize> =
        (0..texts.len()).map(|text| (0..texts[text].len()).map(|word| size_at(text, word)).sum()).collect();
    let besides = |bearer: &Bearer| {
        left[bearer.text] - bearer.words.iter().map(|&word| size_at(bearer.text, word as usize)).sum::<usize>()
    };

    let mut is_original = vec![true; texts.len()];
    for Candidate { passage, bearers, size } in &mut *candidates {
        let own = median(bearers.iter().map(besides));
        let others = (0..texts.len()).filter(|text| bearers.binary_search_by_key(text, |bearer| bearer.text).is_err());
        if is_copy(*size, own) && (own == 0 || 2 * own <= median(others.take(1000).map(|text| left[text]))) {
            let copies: Vec<_> = bearers.iter().filter(|bearer| is_copy(*size, besides(bearer))).collect();
            copies.iter().for_each(|copy| is_original[copy.text] = false);
            passage.voice = Some((VOICE.0.max(VOICE.1 * texts.len() as f64) / copies.len() as f64).min(1.0));
        }
    }
    // Where there is nothing but copies, there is nothing for them to outvote.
    if is_original.iter().filter(|&&is_original| is_original).count() < LEAST_TEXTS {
        candidates.retain(|candidate| candidate.passage.voice.is_none());
    }
}

/// 0 if there are no values.
fn median(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    let middle = values.len() / 2;
    if values.is_empty() { 0 } else { *values.select_nth_unstable(middle).1 }
}
