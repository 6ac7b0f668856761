//! Products of a sparse document with a table.

use fearless_simd::prelude::*;

use super::{GROUP, each_tile, group_rows, load, store, vectorized};
use crate::{Real, Scales, Table, Tally};

/// `sum += Σ_i weights[i] · table[ids[i]]`.
pub fn add_rows<T: Real, W: Copy + Into<T>>(table: &Table<T>, ids: &[u32], weights: &[W], sum: &mut [T]) {
    vectorized!(simd => add_rows_with(simd, table, ids, weights, sum));
}

/// `dots[i] = table[ids[i]] · vector`.
pub fn dot_rows<T: Real>(table: &Table<T>, ids: &[u32], vector: &[T], dots: &mut [T]) {
    vectorized!(simd => dot_rows_with(simd, table, ids, vector, dots));
}

/// The largest value of a padded row.
pub fn largest<T: Real>(row: &[T]) -> T {
    vectorized!(simd => (1..row.len() / T::LANES).fold(load(simd, row, 0), #[inline(always)] |most, index| most.max(load(simd, row, index))).reduce_max())
}

/// The sum of a padded row.
pub fn sum<T: Real>(row: &[T]) -> T {
    vectorized!(simd => sum_with(simd, row))
}

#[inline(always)]
pub(super) fn sum_with<S: Simd, T: Real>(simd: S, row: &[T]) -> T {
    let mut sum = T::Vector::splat(simd, T::zero());
    for line in row.chunks_exact(T::LANES) {
        sum += T::Vector::from_slice(simd, line);
    }
    sum.reduce_sum()
}

/// `Σ_k first[k] · second[k]`, for padded rows.
pub fn dot(first: &[f32], second: &[f32]) -> f32 {
    vectorized!(simd => {
        let mut sum = fearless_simd::f32x16::splat(simd, 0.0);
        for index in 0..first.len() / f32::LANES {
            sum = load(simd, first, index).mul_add(load(simd, second, index), sum);
        }
        sum.reduce_sum()
    })
}

/// `Σ_k |first[k] − second[k]|`, for padded rows.
pub fn distance(first: &[f32], second: &[f32]) -> f32 {
    vectorized!(simd => {
        let mut sum = fearless_simd::f32x16::splat(simd, 0.0);
        for index in 0..first.len() / f32::LANES {
            sum += (load(simd, first, index) - load(simd, second, index)).abs();
        }
        sum.reduce_sum()
    })
}

/// `table[ids[i]] += weights[i] · vector`.
pub fn spread_rows<T: Real>(table: &mut Table<T>, ids: &[u32], weights: &[T], vector: &[T]) {
    vectorized!(simd => {
        for (&id, &weight) in ids.iter().zip(weights) {
            let (row, weight) = (table.row_mut(id as usize), T::Vector::splat(simd, weight));
            for index in 0..row.len() / T::LANES {
                store(load(simd, vector, index).mul_add(weight, load(simd, row, index)), row, index);
            }
        }
    });
}

/// `tally[ids[i]] += weights[i] · vector`.
pub fn tally_rows<T: Real>(tally: &mut Tally<T>, scales: &Scales<T>, ids: &[u32], weights: &[f32], vector: &[T]) {
    vectorized!(simd => {
        for (&id, &weight) in ids.iter().zip(weights) {
            tally_row(simd, tally, scales, id, weight.into(), vector, None);
        }
    });
}

/// `tally[ids[i]] += weights[i] · vector ∘ table[ids[i]]`, where ∘ multiplies cell by cell.
pub fn tally_products<T: Real>(
    tally: &mut Tally<T>,
    scales: &Scales<T>,
    ids: &[u32],
    weights: &[T],
    vector: &[T],
    table: &Table<T>,
) {
    vectorized!(simd => {
        for (&id, &weight) in ids.iter().zip(weights) {
            tally_row(simd, tally, scales, id, weight, vector, Some(table.row(id as usize)));
        }
    });
}

#[inline(always)]
fn add_rows_with<S: Simd, T: Real, W: Copy + Into<T>>(
    simd: S,
    table: &Table<T>,
    ids: &[u32],
    weights: &[W],
    sum: &mut [T],
) {
    let (stride, values) = (table.stride(), table.padded());
    // A wide table is read a few rows at a time, so that the processor sees each of them as a stream.
    let run = if stride > 8 * T::LANES { 2 * GROUP } else { usize::MAX };
    for (ids, weights) in ids.chunks(run).zip(weights.chunks(run)) {
        each_tile!(stride / T::LANES, |first, SIZE| {
            let (start, length) = (first * T::LANES, SIZE * T::LANES);
            let tile = &mut sum[start..][..length];
            let mut sums = [T::Vector::splat(simd, T::zero()); SIZE];
            for (&id, &weight) in ids.iter().zip(weights) {
                let (row, weight) = (&values[id as usize * stride + start..][..length], weight.into());
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum = load(simd, row, index).mul_add(T::Vector::splat(simd, weight), *sum);
                }
            }
            for (index, sum) in sums.into_iter().enumerate() {
                store(load(simd, tile, index) + sum, tile, index);
            }
        });
    }
}

#[inline(always)]
fn dot_rows_with<S: Simd, T: Real>(simd: S, table: &Table<T>, ids: &[u32], vector: &[T], dots: &mut [T]) {
    let vector = &vector[..table.stride()];
    for (ids, dots) in ids.chunks(GROUP).zip(dots.chunks_mut(GROUP)) {
        let rows = group_rows(table, ids);
        let mut sums = [T::Vector::splat(simd, T::zero()); GROUP];
        for index in 0..vector.len() / T::LANES {
            let factor = load(simd, vector, index);
            for member in 0..GROUP {
                sums[member] = load(simd, rows[member], index).mul_add(factor, sums[member]);
            }
        }
        for (dot, sum) in dots.iter_mut().zip(sums) {
            *dot = sum.reduce_sum();
        }
    }
}

#[inline(always)]
fn tally_row<S: Simd, T: Real>(
    simd: S,
    tally: &mut Tally<T>,
    scales: &Scales<T>,
    id: u32,
    weight: T,
    vector: &[T],
    factors: Option<&[T]>,
) {
    let (factor, rounding) = (weight * scales.of(id as usize), <T as From<f32>>::from(tally.rounding));
    for (index, cells) in tally.cells.row_mut(id as usize).chunks_exact_mut(T::LANES).enumerate() {
        let mut values = load(simd, vector, index);
        if let Some(factors) = factors {
            values *= load(simd, factors, index);
        }
        T::add_fixed(simd, values * factor + rounding, cells);
    }
}
