//! Finds known passages among a text's words, and passes on the other words.

use foldhash::HashMap;

use super::words::{RUN, Word, around, runs};
use super::{Boilerplate, has_passage, is_copy};
use crate::text::is_han;
use crate::vocabulary::Key;

/// A longer text is searched in stretches of so many tokens, which bounds the memory.
const STRETCH: usize = 1 << 14;
/// Most runs are turned away by a table of this many bits, which stays in the cache.
const SIEVE: usize = 1 << 17;

/// Marks on a word, by the kinds of passages that cover it.
const ATTACHED: u8 = 1;
const TEMPLATE: u8 = 2;
const ERASED_TEMPLATE: u8 = 4;
const KNOWN: u8 = 8;

/// What was found in a text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Finding {
    /// Some of its words were erased.
    pub erased: bool,
    /// It is a copy of a template, with this voice.
    pub voice: Option<f64>,
}

/// [`Boilerplate`], ready for look-ups.
pub(crate) struct Eraser {
    boilerplate: Boilerplate,
    sieve: Vec<u64>,
    /// Each run's passage, and its place among that passage's runs.
    runs: HashMap<u64, (u32, u32)>,
}

/// A run of a passage, at some word of a text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit {
    pub passage: u32,
    run: u32,
    word: u32,
}

/// One thread's working space: the tokens that are held back until their text has been searched.
#[derive(Default)]
pub(crate) struct Erasure {
    /// Of the last text.
    pub finding: Finding,
    text: String,
    /// Where each token ends in `text`, and the word that it stands or falls with.
    tokens: Vec<(u32, u32)>,
    words: Vec<Word>,
    hits: Vec<Hit>,
    marks: Vec<u8>,
    is_continued: bool,
}

impl Erasure {
    /// With `characters`, each Chinese character is a word here. A pair comes after its last character, and a longer
    /// word before its first.
    #[inline(always)]
    pub fn hold(&mut self, token: &str, characters: bool) {
        let mut word = self.words.len();
        if characters && token.len() > 4 && token.chars().all(is_han) {
            word = word.saturating_sub(usize::from(token.chars().count() == 2));
        } else {
            self.words.push(Word::new(token));
        }
        self.text.push_str(token);
        self.tokens.push((self.text.len() as u32, word as u32));
    }

    /// The words that were held.
    pub fn into_words(self) -> Vec<Word> {
        self.words.into_boxed_slice().into()
    }

    /// The words that were held at these places, as text.
    pub fn spell(&self, places: &[usize]) -> String {
        let mut text = String::new();
        for (index, &place) in places.iter().enumerate() {
            let mut tokens = self.held().filter(|&(_, word)| word == place).map(|(key, _)| key.word);
            let Some(token) = tokens.find(|token| self.words.get(place) == Some(&Word::new(token))) else { continue };
            if index > 0 && places[index - 1] + 1 < place {
                text.push_str(" … ");
            } else if index > 0 && !(text.ends_with(is_han) && token.starts_with(is_han)) {
                text.push(' ');
            }
            text.push_str(token);
        }
        text
    }

    #[inline(always)]
    fn held(&self) -> impl Iterator<Item = (Key<'_>, usize)> {
        let mut start = 0;
        self.tokens.iter().map(move |&(end, word)| {
            (Key::within(&self.text, std::mem::replace(&mut start, end as usize)..end as usize), word as usize)
        })
    }
}

impl Eraser {
    /// `None` if there is nothing to erase.
    pub fn new(boilerplate: &Boilerplate) -> Option<Self> {
        let (mut sieve, mut runs) = (vec![0; SIEVE / 64], HashMap::default());
        for (number, passage) in (0..).zip(&boilerplate.passages) {
            for (place, &run) in (0..).zip(&passage.runs) {
                sieve[run as usize % SIEVE / 64] |= 1 << (run % 64);
                runs.entry(run).or_insert((number, place));
            }
        }
        (!runs.is_empty()).then(|| Self { boilerplate: boilerplate.clone(), sieve, runs })
    }

    pub(super) fn knows(&self, run: u64) -> bool {
        self.runs.contains_key(&run)
    }

    /// Takes the next token of a text.
    #[inline(always)]
    pub fn take(&self, token: &str, characters: bool, work: &mut Erasure, emit: &mut impl FnMut(Key<'_>)) {
        work.hold(token, characters);
        if work.tokens.len() == STRETCH {
            self.release(work, emit);
            work.is_continued = true;
        }
    }

    /// Emits the tokens taken so far that are not boilerplate. A text ends with a call of this.
    #[inline(never)]
    pub fn release(&self, work: &mut Erasure, emit: &mut impl FnMut(Key<'_>)) {
        let (unwanted, voice) = self.mark(work);
        let earlier = std::mem::take(&mut work.is_continued).then_some(work.finding);
        let mut erased = earlier.is_some_and(|earlier| earlier.erased);
        for (key, word) in work.held() {
            if work.marks.get(word).is_some_and(|mark| mark & unwanted != 0) {
                erased = true;
            } else {
                emit(key);
            }
        }
        work.finding = Finding { erased, voice: voice.filter(|_| earlier.is_none()) };
        work.text.clear();
        work.tokens.clear();
        work.words.clear();
    }

    /// Marks the words of passages. Returns the marks that erase a word, and the text's voice if it is a copy.
    fn mark(&self, work: &mut Erasure) -> (u8, Option<f64>) {
        let Erasure { words, hits, marks, .. } = work;
        marks.clear();
        let mut voice = None;
        for hits in self.find(words, hits) {
            let passage = &self.boilerplate.passages[hits[0].passage as usize];
            let mark = match (passage.voice, passage.erased) {
                (None, true) => ATTACHED,
                (None, false) => KNOWN,
                (Some(_), true) => TEMPLATE | ERASED_TEMPLATE,
                (Some(_), false) => TEMPLATE,
            };
            marks.resize(words.len(), 0);
            for run in hits.iter().map(|hit| hit.word as usize..hit.word as usize + RUN) {
                marks[run.clone()].iter_mut().for_each(|old| *old |= mark);
                for place in around(run, words.len()).take_while(|_| !passage.strays.is_empty()) {
                    marks[place] |= if passage.strays.contains(&words[place]) { mark } else { 0 };
                }
            }
            // Of several templates, the rarest says most about the text.
            voice = if passage.voice > voice { passage.voice } else { voice };
        }
        let size = |wanted: fn(u8) -> bool| {
            words.iter().zip(&*marks).filter(|&(_, &mark)| wanted(mark)).map(|(word, _)| word.size()).sum()
        };
        let voice = voice.filter(|_| is_copy(size(|mark| mark & TEMPLATE != 0), size(|mark| mark & !KNOWN == 0)));
        (if voice.is_some() { ATTACHED } else { ATTACHED | ERASED_TEMPLATE }, voice)
    }

    /// The hits of each passage that these words have.
    pub(super) fn find<'a>(
        &'a self,
        words: &[Word],
        hits: &'a mut Vec<Hit>,
    ) -> impl Iterator<Item = &'a [Hit]> + use<'a> {
        hits.clear();
        let sieve = &self.sieve[..SIEVE / 64];
        for (word, run) in runs(words).enumerate() {
            if sieve[run as usize % SIEVE / 64] >> (run % 64) & 1 == 1
                && let Some(&(passage, run)) = self.runs.get(&run)
            {
                hits.push(Hit { passage, run, word: word as u32 });
            }
        }
        hits.sort_unstable();
        hits.chunk_by(|a, b| a.passage == b.passage).filter(|hits| {
            let runs = self.boilerplate.passages[hits[0].passage as usize].runs.len();
            has_passage(hits.chunk_by(|a, b| a.run == b.run).count(), runs)
        })
    }
}
