//! Whether a topic's top words occur together, by the definitions of Röder, Both and Hinneburg (2015).
//!
//! No window is slid. The windows that hold a word form a few ranges, and two words' ranges are intersected.

use std::collections::BTreeSet;
use std::ops::Range;

use textem_corpus::Vocabulary;

/// Added to joint probabilities, as gensim does.
const EPSILON: f64 = 1e-12;
/// The windows of UMass, of NPMI and UCI, and of C_V.
const WINDOWS: [usize; 3] = [usize::MAX, 10, 110];

/// Four measures of a topic's coherence. Higher is better in each. A topic with under two words present scores 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coherence {
    /// The mean normalized pointwise mutual information of two top words, from −1 to 1.
    pub npmi: f64,
    /// The mean log probability of a top word, given one that ranks above it.
    pub umass: f64,
    /// The mean pointwise mutual information of two top words.
    pub uci: f64,
    /// The mean cosine between each word's vector of NPMIs and the whole topic's.
    pub c_v: f64,
}

impl Coherence {
    /// The mean of each measure.
    pub fn mean(topics: &[Self]) -> Self {
        let of = |measure: fn(&Self) -> f64| mean(topics.iter().map(measure));
        Self { npmi: of(|c| c.npmi), umass: of(|c| c.umass), uci: of(|c| c.uci), c_v: of(|c| c.c_v) }
    }
}

/// The coherence of any lists of words on tokenized texts, and the words that no text has, which are left out.
/// See [`EvalParams::window`](crate::EvalParams::window).
pub fn coherence<W: AsRef<str>>(
    topics: &[Vec<W>],
    texts: &[Vec<W>],
    window: Option<usize>,
) -> (Vec<Coherence>, Vec<String>) {
    let words: Vocabulary = topics.iter().flatten().map(AsRef::as_ref).collect::<BTreeSet<_>>().into_iter().collect();
    let ids = |list: &Vec<W>| list.iter().map(|word| words.id(word.as_ref()).unwrap_or(u32::MAX)).collect::<Vec<_>>();
    let top = TopWords::new(topics.iter().map(ids).collect(), words.len(), window);
    let mut counts = Counts::new(&top);
    texts.iter().for_each(|text| counts.add(&ids(text), true));
    (counts.scores(), counts.absent().into_iter().map(|word| words.word(word).to_owned()).collect())
}

/// The lists to score.
pub(crate) struct TopWords {
    topics: Vec<Vec<u32>>,
    /// For each word, the topic and rank of each of its places.
    places: Vec<Vec<(u32, u32)>>,
    windows: [usize; 3],
}

impl TopWords {
    pub fn new(topics: Vec<Vec<u32>>, words: usize, window: Option<usize>) -> Self {
        let mut places = vec![Vec::new(); words];
        for (topic, list) in (0..).zip(&topics) {
            (0..).zip(list).for_each(|(rank, &word)| places[word as usize].push((topic, rank)));
        }
        Self { topics, places, windows: window.map_or(WINDOWS, |window| [WINDOWS[0], window.max(1), window.max(1)]) }
    }
}

/// For each of the three window sizes: how many windows there are, and how many hold each two words of a topic.
pub(crate) struct Counts<'a> {
    top: &'a TopWords,
    windows: [u64; 3],
    /// For each topic, at `i · n + j` for ranks j ≤ i.
    joint: Vec<Vec<[u64; 3]>>,
    /// Working space: topic, rank and position of each top word in a text; each rank's ranges; the ranges.
    hits: Vec<(u32, u32, u32)>,
    ranks: Vec<(usize, Range<usize>)>,
    ranges: Vec<Range<usize>>,
}

impl<'a> Counts<'a> {
    pub fn new(top: &'a TopWords) -> Self {
        let joint = top.topics.iter().map(|list| vec![[0; 3]; list.len() * list.len()]).collect();
        Self { top, windows: [0; 3], joint, hits: Vec::new(), ranks: Vec::new(), ranges: Vec::new() }
    }

    /// Adds a text. One that is shorter than the window, or whose tokens are not `in_order`, is one window.
    pub fn add(&mut self, tokens: &[u32], in_order: bool) {
        let Self { top, hits, ranks, ranges, .. } = self;
        hits.clear();
        for (position, &word) in (0..).zip(tokens) {
            hits.extend(
                top.places.get(word as usize).into_iter().flatten().map(|&(topic, rank)| (topic, rank, position)),
            );
        }
        hits.sort_unstable();
        for (kind, size) in top.windows.map(|size| if in_order { size } else { usize::MAX }).into_iter().enumerate() {
            let windows = tokens.len().saturating_sub(size) + 1;
            self.windows[kind] += windows as u64;
            for hits in hits.chunk_by(|a, b| a.0 == b.0) {
                ranks.clear();
                ranges.clear();
                for hits in hits.chunk_by(|a, b| a.1 == b.1) {
                    let first = ranges.len();
                    for end in hits.iter().map(|&(.., position)| position as usize + 1) {
                        let holding = end.saturating_sub(size)..end.min(windows);
                        match ranges[first..].last_mut() {
                            Some(last) if last.end >= holding.start => last.end = holding.end,
                            _ => ranges.push(holding),
                        }
                    }
                    ranks.push((hits[0].1 as usize, first..ranges.len()));
                }
                let (joint, size) = (&mut self.joint[hits[0].0 as usize], top.topics[hits[0].0 as usize].len());
                for (place, (i, own)) in ranks.iter().enumerate() {
                    for (j, other) in &ranks[..=place] {
                        joint[i * size + j][kind] += overlap(&ranges[own.clone()], &ranges[other.clone()]);
                    }
                }
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let cells = self.joint.iter_mut().flatten().chain([&mut self.windows]).flatten();
        cells
            .zip(other.joint.iter().flatten().chain([&other.windows]).flatten())
            .for_each(|(cell, other)| *cell += other);
    }

    fn occurs(&self, topic: usize, rank: usize) -> bool {
        self.joint[topic][rank * (self.top.topics[topic].len() + 1)][0] > 0
    }

    /// The top words that no text has.
    pub fn absent(&self) -> BTreeSet<u32> {
        let absent = |(topic, list): (usize, &'a Vec<u32>)| {
            (0..list.len()).filter(move |&rank| !self.occurs(topic, rank)).map(|rank| list[rank])
        };
        self.top.topics.iter().enumerate().flat_map(absent).collect()
    }

    pub fn scores(&self) -> Vec<Coherence> {
        (0..self.joint.len()).map(|topic| self.score(topic)).collect()
    }

    fn score(&self, topic: usize) -> Coherence {
        let size = self.top.topics[topic].len();
        let ranks: Vec<usize> = (0..size).filter(|&rank| self.occurs(topic, rank)).collect();
        if ranks.len() < 2 {
            return Coherence::default();
        }
        let p = |kind: usize, i: usize, j: usize| {
            self.joint[topic][i.max(j) * size + i.min(j)][kind] as f64 / self.windows[kind] as f64
        };
        let pmi = |kind, i, j| ((p(kind, i, j) + EPSILON) / (p(kind, i, i) * p(kind, j, j))).ln();
        // Two words that are in every window always occur together.
        let npmi =
            |kind, i, j| if p(kind, i, j) == 1.0 { 1.0 } else { pmi(kind, i, j) / -(p(kind, i, j) + EPSILON).ln() };
        let pairs = || ranks.iter().enumerate().flat_map(|(place, &i)| ranks[..place].iter().map(move |&j| (i, j)));

        let vectors = nalgebra::DMatrix::from_fn(ranks.len(), ranks.len(), |i, j| npmi(2, ranks[i], ranks[j]));
        let whole = vectors.column_sum();
        Coherence {
            npmi: mean(pairs().map(|(i, j)| npmi(1, i, j))),
            umass: mean(pairs().map(|(i, j)| ((p(0, i, j) + EPSILON) / p(0, j, j)).ln())),
            uci: mean(pairs().map(|(i, j)| pmi(1, i, j))),
            c_v: mean(
                vectors.column_iter().map(|own| own.dot(&whole) / (own.norm() * whole.norm()).max(f64::MIN_POSITIVE)),
            ),
        }
    }
}

/// The size of the intersection of two sorted lists of disjoint ranges.
fn overlap(mut first: &[Range<usize>], mut second: &[Range<usize>]) -> u64 {
    let mut size = 0;
    while let ([a, rest_of_first @ ..], [b, rest_of_second @ ..]) = (first, second) {
        size += a.end.min(b.end).saturating_sub(a.start.max(b.start)) as u64;
        (first, second) = if a.end < b.end { (rest_of_first, second) } else { (first, rest_of_second) };
    }
    size
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0_f64), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}
