//! The words that a page holds: each topic's rankings, and the index that search reads.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::{Value, json};
use textem_lda::LdaModel;
use textem_math::top;

use crate::page::{brief, short};

/// The relevance slider goes from 0 to 1 in so many steps.
const STEPS: usize = 10;
/// Where the slider starts, and the words come from that name a topic.
pub const NAMING_STEP: usize = (LdaModel::RELEVANCE * STEPS as f64 + 0.5) as usize;
/// So many of the commonest words can be searched, besides those that a topic lists.
const SEARCHABLE: usize = 20_000;
/// A searched word shows up to so many topics.
const TOPICS_OF_WORD: usize = 5;
/// Excerpts mark so many of a topic's own words.
const MARKED: usize = 80;

pub struct Words<'a> {
    model: &'a LdaModel,
    /// Word ids by step of the slider, topic and rank.
    rankings: Vec<Vec<Vec<u32>>>,
    marked: Vec<Vec<u32>>,
    /// The ids of all words in the page, ascending.
    shown: Vec<u32>,
}

impl<'a> Words<'a> {
    /// Only words that are `allowed` are shown.
    pub fn new(model: &'a LdaModel, allowed: impl Fn(u32) -> bool) -> Self {
        let count = if model.topics() <= 200 { 15 } else { 10 };
        let rank = |step| {
            // The words that name a topic get no lesser ones in the place of those that are left out.
            let count = if step == NAMING_STEP { count } else { 4 * count };
            if step == STEPS {
                model.top_word_ids(count, 1.0)
            } else {
                model.own_word_ids(count, step as f64 / STEPS as f64)
            }
        };
        let mut rankings: Vec<_> = (0..=STEPS).into_par_iter().map(rank).collect();
        for ranking in rankings.iter_mut().flatten() {
            ranking.retain(|&word| allowed(word));
            ranking.truncate(count);
        }
        let uses = (0..model.vocabulary().len() as u32).map(|word| uses(model, word));
        let common = top(uses, SEARCHABLE).into_iter().map(|word| word as u32).filter(|&word| allowed(word));
        let shown: BTreeSet<u32> = common.chain(rankings.iter().flatten().flatten().copied()).collect();
        Self {
            model,
            rankings,
            marked: model.own_word_ids(MARKED, LdaModel::RELEVANCE),
            shown: shown.into_iter().collect(),
        }
    }

    /// Whether a topic's excerpts mark this word.
    pub fn marks(&self, topic: usize, word: u32) -> bool {
        self.marked[topic].contains(&word)
    }

    /// A topic's words, each as its place in the index and its uses in the topic; and for each step of the slider, a
    /// ranking as places in that list.
    pub fn of_topic(&self, topic: usize) -> (Vec<(usize, f64)>, Vec<Vec<usize>>) {
        let rankings = || self.rankings.iter().map(|topics| &topics[topic]);
        let listed = Vec::from_iter(rankings().flatten().copied().collect::<BTreeSet<_>>());
        let place = |words: &[u32], word: u32| words.partition_point(|&other| other < word);
        let entry = |&word: &u32| (place(&self.shown, word), tenths(self.model.word_counts(word)[topic].into()));
        let places = |ranking: &Vec<u32>| ranking.iter().map(|&word| place(&listed, word)).collect();
        (listed.iter().map(entry).collect(), rankings().map(places).collect())
    }

    /// Those of these forms whose words are in the index, each with its word's place there.
    pub fn places(&self, forms: BTreeMap<String, u32>) -> Vec<(String, usize)> {
        forms
            .into_iter()
            .filter_map(|(form, word)| Some((brief(&form), self.shown.binary_search(&word).ok()?)))
            .collect()
    }

    /// Each word with its uses, and its main topics with their percentages of those.
    pub fn index(&self) -> Vec<Value> {
        let entry = |&word: &u32| {
            let (counts, uses) = (self.model.word_counts(word), uses(self.model, word));
            let topics = top(counts.iter().map(|&count| count.into()), TOPICS_OF_WORD).into_iter();
            let topics = topics.map(|topic| (topic, (100.0 * f64::from(counts[topic]) / uses).round() as u8));
            let topics: Vec<_> = topics.filter(|&(_, percent)| percent > 0).collect();
            json!([brief(self.model.vocabulary().word(word)), tenths(uses), topics])
        };
        self.shown.par_iter().map(entry).collect()
    }
}

fn uses(model: &LdaModel, word: u32) -> f64 {
    model.word_counts(word).iter().copied().map(f64::from).sum()
}

/// Counts need one decimal. An imported model has probabilities in their place, which need more.
fn tenths(count: f64) -> f64 {
    if count >= 1.0 { (10.0 * count).round() / 10.0 } else { short(count) }
}
