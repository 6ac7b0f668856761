//! The accelerated step that moves a row of expected counts toward its new value.

use fearless_simd::{f32x16, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{AHEAD, load, store, vectorized};
use crate::tally::BLOCK;
use crate::{Real, Scales, Table, Tallies};

/// A count never falls below this share of its new value, so that it stays positive.
const LEAST_SHARE: f32 = 0.1;

/// `N ← max(N + step (N_new − N) + inertia (N − N_previous), 0.1 N_new)`, rescaled to the row's true total.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Momentum {
    /// How far to go toward the new value: 1 lands on it.
    pub step: f32,
    /// The share of the last move that is made again.
    pub inertia: f32,
}

impl Momentum {
    /// Takes the new value as it is.
    pub const NONE: Self = Self { step: 1.0, inertia: 0.0 };

    /// Moves one padded row, and keeps its former value in `previous`.
    pub fn move_row(self, row: &mut [f32], previous: &mut [f32], new: &[f32], total: f32) {
        vectorized!(simd => self.move_row_with(simd, row, previous, new, total));
    }

    /// Moves every row of `table` toward the tallies', which are left empty, and returns the totals of the columns.
    /// `adjust` may first change a row's new value, which sets the row's total.
    pub fn move_table(
        self,
        (table, previous): (&mut Table<f32>, &mut Table<f32>),
        (tallies, scales): (Tallies<'_, f32>, &Scales<f32>),
        adjust: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Vec<f64> {
        let (stride, columns, tallies) = (table.stride(), table.columns(), tallies.into_blocks(scales, table));
        let blocks = table.padded_mut().par_chunks_mut(BLOCK * stride);
        let blocks = blocks.zip(previous.padded_mut().par_chunks_mut(BLOCK * stride)).zip(tallies);
        let parts: Vec<Vec<f32>> = blocks
            .map(|((rows, previous), mut block)| {
                let (mut new, mut sums) = (vec![0.0; stride], vec![0.0; stride]);
                let rows = rows.chunks_exact_mut(stride).zip(previous.chunks_exact_mut(stride));
                vectorized!(simd => {
                    for (word, (row, previous)) in (block.first..).zip(rows) {
                        super::prefetch_range(row, AHEAD, stride);
                        super::prefetch_range(previous, AHEAD, stride);
                        block.drain_row(word, &mut new);
                        adjust(word, &mut new);
                        self.move_row_with(simd, row, previous, &new, super::rows::sum_with(simd, &new));
                        sums.iter_mut().zip(&*row).for_each(|(sum, count)| *sum += count);
                    }
                });
                sums
            })
            .collect();
        (0..columns).map(|column| parts.iter().map(|sums| f64::from(sums[column])).sum()).collect()
    }

    #[inline(always)]
    fn move_row_with<S: Simd>(self, simd: S, row: &mut [f32], previous: &mut [f32], new: &[f32], total: f32) {
        let width = row.len() / f32::LANES;
        let mut sum = f32x16::splat(simd, 0.0);
        for index in 0..width {
            let (now, new) = (load(simd, row, index), load(simd, new, index));
            let pushed = (now - load(simd, previous, index)).mul_add(self.inertia, now);
            let moved = (new - now).mul_add(self.step, pushed).max(new * LEAST_SHARE);
            store::<S, f32>(now, previous, index);
            store::<S, f32>(moved, row, index);
            sum += moved;
        }
        let factor = total / sum.reduce_sum().max(f32::FLOOR);
        for index in 0..width {
            store::<S, f32>(load(simd, row, index) * factor, row, index);
        }
    }
}
