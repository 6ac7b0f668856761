//! Finds known passages among a text's words, and erases them.

use foldhash::HashMap;

use super::held::Held;
use super::words::{RUN, Word, around, runs};
use super::{Boilerplate, has_passage, is_copy};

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

/// One thread's working space.
#[derive(Default)]
pub(crate) struct Erasure {
    /// Of the last text.
    pub finding: Finding,
    pub held: Held,
    words: Vec<Word>,
    hits: Vec<Hit>,
    marks: Vec<u8>,
    is_continued: bool,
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

    /// Drops the held tokens that are boilerplate. It is called whenever they are full, and at the end of a text.
    pub fn erase(&self, work: &mut Erasure) {
        work.words.clear();
        work.words.extend(work.held.words());
        let (unwanted, voice) = self.mark(work);
        let Erasure { finding, held, marks, is_continued, .. } = work;
        let earlier = std::mem::replace(is_continued, held.is_full()).then_some(*finding);
        let erased = !marks.is_empty() && held.remove(|word| marks.get(word).is_some_and(|mark| mark & unwanted != 0));
        *finding = Finding {
            erased: erased || earlier.is_some_and(|earlier| earlier.erased),
            voice: voice.filter(|_| earlier.is_none()),
        };
    }

    /// For each of a text's `words`, whether it is boilerplate. Empty if none is.
    pub fn unwanted(&self, words: Vec<Word>) -> Vec<bool> {
        let mut work = Erasure { words, ..Erasure::default() };
        let (unwanted, _) = self.mark(&mut work);
        work.marks.iter().map(|mark| mark & unwanted != 0).collect()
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
