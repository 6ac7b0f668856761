//! Random choices that depend only on a seed and a row's number. They come out the same on any thread or machine, and
//! never fall in step with rows that are sorted or that cycle.

use serde::{Deserialize, Serialize};

use crate::Top;

/// Scrambles a number with SplitMix64's output function. Models store these, so it must never change.
#[inline]
pub fn mix(number: u64) -> u64 {
    let bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A row's lot, from 0 to under 1. The rows with the highest lots are drawn first.
#[inline]
pub fn lot(seed: u64, row: usize) -> f64 {
    (mix(mix(seed) ^ row as u64) >> 11) as f64 / (1_u64 << 53) as f64
}

/// The first `count` of these rows to be drawn, in the order in which they are.
pub fn draw(rows: impl IntoIterator<Item = usize>, count: usize, seed: u64) -> Vec<usize> {
    let mut drawn = Top::new(count);
    rows.into_iter().for_each(|row| drawn.offer(lot(seed, row), || row));
    drawn.into_sorted().into_iter().map(|(_, row)| row).collect()
}

/// About a given share of all rows. Under one seed, a larger sample includes a smaller.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The chance of each row.
    pub share: f64,
    /// Decides which rows those are.
    pub seed: u64,
}

impl Sample {
    /// Every row.
    pub const ALL: Self = Self { share: 1.0, seed: 0 };

    /// Whether it has every row.
    pub fn is_all(self) -> bool {
        self.share >= 1.0
    }

    /// Whether it has this row.
    #[inline]
    pub fn has(self, row: usize) -> bool {
        lot(self.seed, row) >= 1.0 - self.share
    }
}
