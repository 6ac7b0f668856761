//! Tells a footer from a common way of saying something. The texts that share a footer are otherwise no more alike than
//! any others; those that share "I forgot my password" are.

use super::recurring::Bearer;
use super::words::{RUN, Word};

/// So many texts are enough to compare.
const COMPARED: usize = 300;
/// Texts that are this many times as alike as usual are about the same thing.
const ALIKE: f32 = 2.0;
/// A text is represented by at most so many of its words.
const MOST_WORDS: usize = 200;

pub(super) struct Likeness<'a> {
    texts: &'a [&'a [Word]],
    /// For each text, the words that belong to a passage.
    claimed: &'a [Vec<bool>],
    /// Each word's inverse document frequency, by its slot.
    weights: Vec<f32>,
    sums: Vec<f32>,
    usual: Option<f32>,
}

impl<'a> Likeness<'a> {
    /// The `texts` are in random order.
    pub fn new(texts: &'a [&'a [Word]], claimed: &'a [Vec<bool>]) -> Self {
        let slots = texts.iter().map(|words| words.len()).sum::<usize>().next_power_of_two().min(1 << 17);
        let mut counts = vec![(0_u16, u16::MAX); slots];
        for (text, words) in (0..u16::MAX).zip(texts) {
            for word in *words {
                let (count, last) = &mut counts[word.slot(slots)];
                (*count, *last) = (*count + u16::from(*last != text), text);
            }
        }
        let weight =
            |&(count, _): &(u16, u16)| if count < 2 { 0.0 } else { (texts.len() as f32 / f32::from(count)).ln() };
        let (weights, sums) = (counts.iter().map(weight).collect(), vec![0.0; slots]);
        let mut likeness = Self { texts, claimed, weights, sums, usual: None };
        likeness.usual = likeness.mean_cosine((0..texts.len()).map(|text| (text, &[][..])));
        likeness
    }

    /// Whether the texts that have a passage say unrelated things besides.
    pub fn is_unrelated(&mut self, bearers: &[Bearer]) -> bool {
        let found = self.mean_cosine(bearers.iter().map(|bearer| (bearer.text, &bearer.words[..])));
        found.zip(self.usual).is_some_and(|(found, usual)| found < ALIKE * usual)
    }

    /// Over all pairs of texts, without the words in and next to their passages. `None` if most have no other word.
    fn mean_cosine<'b>(&mut self, texts: impl Iterator<Item = (usize, &'b [u32])>) -> Option<f32> {
        let (mut touched, mut slots, mut total, mut seen, mut compared) = (Vec::new(), Vec::new(), 0.0, 0, 0);
        for (text, passage) in texts.take(COMPARED) {
            let is_apart = |place: usize| {
                let next = passage.partition_point(|&word| word as usize + RUN - 1 <= place);
                passage.get(next).is_none_or(|&word| word as usize >= place + RUN - 1)
            };
            let words = self.texts[text].iter().zip(&self.claimed[text]).enumerate();
            let own = words.filter(|&(place, (_, claimed))| !claimed && is_apart(place));
            slots.clear();
            slots.extend(own.take(MOST_WORDS).map(|(_, (word, _))| word.slot(self.weights.len())));
            slots.sort_unstable();
            slots.dedup();
            let length = slots.iter().map(|&slot| self.weights[slot].powi(2)).sum::<f32>().sqrt();
            seen += 1;
            if length > 0.0 {
                compared += 1;
                for &slot in &slots {
                    total += self.sums[slot] * self.weights[slot] / length;
                    self.sums[slot] += self.weights[slot] / length;
                }
                touched.extend_from_slice(&slots);
            }
        }
        touched.into_iter().for_each(|slot| self.sums[slot] = 0.0);
        (compared >= 3.max(seen / 2)).then(|| total / (compared * (compared - 1) / 2) as f32)
    }
}
