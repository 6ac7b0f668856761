//! Finds the runs of words that many texts share, and joins those that come together into passages.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::has_passage;
use super::words::{RUN, Word, around, runs};

/// Two runs belong to one passage if they come together in this share of the texts that have either.
const TOGETHER: f64 = 0.6;
/// A run's partner is sought among so many frequent runs before it.
const REACH: usize = 8;

/// A word belongs to a passage if it is near it in this share of its texts.
const ALWAYS: f64 = 0.9;

/// Runs that come together.
#[derive(Default)]
pub(super) struct Recurring {
    pub runs: Vec<u64>,
    /// The texts that have its most frequent run.
    pub texts: usize,
    /// Text, run and word, by text.
    hits: Vec<(u32, u32, u32)>,
}

/// A text that has a passage.
pub(super) struct Bearer {
    pub text: usize,
    /// The words that the passage covers, ascending.
    pub words: Vec<u32>,
    /// How many times it has the passage, on average over the runs.
    pub repeats: f64,
}

impl Recurring {
    pub fn bearers(&mut self) -> Vec<Bearer> {
        let bearers = self.hits.chunk_by_mut(|a, b| a.0 == b.0).filter_map(|hits| {
            let mut words = Vec::new();
            for &(.., word) in &*hits {
                words.extend(word.max(words.last().map_or(0, |&last: &u32| last + 1))..word + RUN as u32);
            }
            hits.sort_unstable();
            let found = hits.chunk_by(|a, b| a.1 == b.1).count();
            let repeats = hits.len() as f64 / found as f64;
            has_passage(found, self.runs.len()).then_some(Bearer { text: hits[0].0 as usize, words, repeats })
        });
        let bearers = bearers.collect();
        self.hits = Vec::new();
        bearers
    }
}

impl Bearer {
    /// The places near the passage that it does not cover.
    fn surroundings(&self, words: usize) -> Vec<u32> {
        let stretches = self.words.chunk_by(|a, b| a + 1 == *b);
        let near =
            stretches.flat_map(|stretch| around(stretch[0] as usize..stretch[0] as usize + stretch.len(), words));
        let mut places: Vec<u32> =
            near.map(|place| place as u32).filter(|place| self.words.binary_search(place).is_err()).collect();
        places.sort_unstable();
        places.dedup();
        places
    }
}

/// The words that are nearly always near a passage, and not `claimed` by another. Its `bearers` then cover them.
pub(super) fn adopt_strays(bearers: &mut [Bearer], texts: &[&[Word]], claimed: &[Vec<bool>]) -> Vec<Word> {
    let surroundings: Vec<_> = bearers.iter().map(|bearer| bearer.surroundings(texts[bearer.text].len())).collect();
    let mut near = Vec::new();
    for (&Bearer { text, .. }, places) in bearers.iter().zip(&surroundings) {
        let free = places.iter().filter(|&&place| !claimed[text][place as usize]);
        near.extend(free.map(|&place| (texts[text][place as usize], text as u32)));
    }
    near.sort_unstable();
    near.dedup();
    let frequent = near.chunk_by(|a, b| a.0 == b.0).filter(|found| found.len() as f64 >= ALWAYS * bearers.len() as f64);
    let strays: Vec<Word> = frequent.map(|found| found[0].0).collect();
    for (Bearer { text, words, .. }, places) in bearers.iter_mut().zip(surroundings) {
        words.extend(places.into_iter().filter(|&place| strays.contains(&texts[*text][place as usize])));
        words.sort_unstable();
    }
    strays
}

/// A count of texts, each of which counts once.
#[derive(Clone, Copy, Default)]
struct Texts {
    count: u32,
    next: u32,
}

impl Texts {
    fn add(&mut self, text: u32) {
        self.count += u32::from(text >= self.next);
        self.next = text + 1;
    }
}

/// The passages whose runs are each in at `least` so many texts, the most frequent first.
pub(super) fn passages(texts: &[&[Word]], least: usize) -> Vec<Recurring> {
    let (runs, hits) = frequent_runs(texts, least);
    let count = |run: u32| runs[run as usize].1.count;
    let is_enough = |shared: u32, a: u32, b: u32| f64::from(shared) >= TOGETHER * f64::from(count(a).max(count(b)));

    let (mut pairs, mut leaders) = (HashMap::<_, Texts>::default(), Leaders((0..runs.len() as u32).collect()));
    for hits in hits.chunk_by(|a, b| a.0 == b.0) {
        for (place, &(text, run, _)) in hits.iter().enumerate() {
            let mut earlier = hits[..place].iter().rev().take(REACH).map(|hit| hit.1);
            if let Some(other) = earlier.find(|&other| is_enough(count(run).min(count(other)), run, other))
                && leaders.of(run) != leaders.of(other)
            {
                let shared = pairs.entry((other, run)).or_default();
                shared.add(text);
                if is_enough(shared.count, run, other) {
                    leaders.join(run, other);
                }
            }
        }
    }

    let (mut passages, mut numbers) = (Vec::<Recurring>::new(), vec![0; runs.len()]);
    for (run, &(hash, texts)) in runs.iter().enumerate().filter(|(_, run)| run.1.count as usize >= least) {
        let leader = leaders.of(run as u32) as usize;
        if leader == run {
            numbers[run] = passages.len();
            passages.push(Recurring::default());
        }
        numbers[run] = numbers[leader];
        let passage = &mut passages[numbers[run]];
        passage.runs.push(hash);
        passage.texts = passage.texts.max(texts.count as usize);
    }
    hits.into_iter().for_each(|hit| passages[numbers[hit.1 as usize]].hits.push(hit));
    passages.sort_by_key(|passage| Reverse((passage.texts, passage.runs.len())));
    passages
}

type Hits = Vec<(u32, u32, u32)>;

/// Runs that may be frequent, with their texts; and the text, run and word of each time that a frequent one occurs.
fn frequent_runs(texts: &[&[Word]], least: usize) -> (Vec<(u64, Texts)>, Hits) {
    // Nearly all runs are rare. Counts that several runs share show that without a table of them all.
    let mut bounds = vec![0_u8; (texts.iter().map(|words| words.len()).sum::<usize>() * 2).next_power_of_two()];
    let mask = bounds.len() - 1;
    for words in texts {
        runs(words).for_each(|run| bounds[run as usize & mask] = bounds[run as usize & mask].saturating_add(1));
    }
    let (mut numbers, mut counts, mut hits) = (HashMap::default(), Vec::<(u64, Texts)>::new(), Hits::new());
    for (text, words) in (0..).zip(texts) {
        for (word, run) in (0..).zip(runs(words)) {
            if usize::from(bounds[run as usize & mask]) >= least.min(255) {
                let number = *numbers.entry(run).or_insert_with(|| {
                    counts.push((run, Texts::default()));
                    counts.len() as u32 - 1
                });
                counts[number as usize].1.add(text);
                hits.push((text, number, word));
            }
        }
    }
    hits.retain(|hit| counts[hit.1 as usize].1.count as usize >= least);
    (counts, hits)
}

/// Disjoint sets, each led by its lowest member.
struct Leaders(Vec<u32>);

impl Leaders {
    fn of(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.of(a), self.of(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
