//! Sums that do not depend on the order of their terms. They are kept as fixed-point integers, so any split of the
//! documents over threads, shards or machines gives the same bits.

use bytemuck::Zeroable;
use num_traits::{AsPrimitive, WrappingAdd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kernels::{AHEAD, prefetch_to_write};
use crate::{Real, Table};

/// A sum of `f64` terms, each under 2⁶³ in size, to a resolution of 2⁻⁴⁸.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExactSum(i128);

impl ExactSum {
    const FRACTION_BITS: u32 = 48;
    const ONE: f64 = (1_u64 << Self::FRACTION_BITS) as f64;

    /// Adds one term.
    #[inline]
    pub fn add(&mut self, term: f64) {
        let whole = term as i64;
        let fraction = ((term - whole as f64) * Self::ONE) as i64;
        self.merge(Self((i128::from(whole) << Self::FRACTION_BITS) + i128::from(fraction)));
    }

    /// Adds another sum.
    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }

    /// The sum so far.
    pub fn value(self) -> f64 {
        self.0 as f64 / Self::ONE
    }
}

/// For each row of a [`Tally`], the factor that maps its largest possible sum onto the integer's range.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Scales<T: Real>(pub(crate) Vec<T>);

impl<T: Real> Scales<T> {
    /// Scales for rows in which no cell's sum will exceed its row's bound in size.
    pub fn for_bounds(bounds: impl IntoIterator<Item = f64>) -> Self {
        Self(bounds.into_iter().map(|bound| T::of(T::FIXED_RANGE / bound.max(1e-6))).collect())
    }

    /// The factor of one row.
    #[inline(always)]
    pub fn of(&self, row: usize) -> T {
        self.0[row]
    }
}

/// A table of fixed-point sums, filled by the kernels. A cell resolves 2⁻³⁰ (`f32`) or 2⁻⁶² (`f64`) of its row's bound.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Tally<T: Real>(pub(crate) Table<T::Fixed>);

impl<T: Real> Tally<T> {
    /// An empty tally.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self(Table::zeros(rows, columns))
    }

    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.0.rows(), self.0.columns())
    }

    /// `tally[ids[i]][column] += weights[i] · value`.
    pub fn add_to_column(&mut self, scales: &Scales<T>, ids: &[u32], weights: &[f32], column: usize, value: T)
    where
        T: AsPrimitive<T::Fixed>,
    {
        for (&id, &weight) in ids.iter().zip(weights) {
            let (cell, weight): (_, T) = (&mut self.0.row_mut(id as usize)[column], weight.into());
            *cell = cell.wrapping_add(&(value * (weight * scales.of(id as usize))).as_());
        }
    }

    /// Moves all of `other`, which must have the same shape, into this tally, and leaves it empty.
    pub fn absorb(&mut self, other: &mut Self) {
        const TASK: usize = 1 << 15;
        assert_eq!(self.shape(), other.shape());
        let tasks = self.0.padded_mut().par_chunks_mut(TASK).zip(other.0.padded_mut().par_chunks_mut(TASK));
        tasks.for_each(|(cells, others)| {
            for (cells, others) in cells.chunks_exact_mut(T::LANES).zip(others.chunks_exact_mut(T::LANES)) {
                prefetch_to_write(cells, AHEAD);
                prefetch_to_write(others, AHEAD);
                for (cell, other) in cells.iter_mut().zip(others) {
                    *cell = cell.wrapping_add(&std::mem::replace(other, Zeroable::zeroed()));
                }
            }
        });
    }

    /// Writes the sums to `sums`, a table of the same shape, and leaves the tally empty.
    pub fn drain_into(&mut self, scales: &Scales<T>, sums: &mut Table<T>) {
        assert_eq!(self.shape(), (sums.rows(), sums.columns()));
        self.0.par_rows_mut().zip(sums.par_rows_mut()).enumerate().for_each(|(row, (cells, sums))| {
            drain_row(cells, scales.of(row), sums);
        });
    }
}

#[inline(always)]
pub(crate) fn drain_row<T: Real>(cells: &mut [T::Fixed], scale: T, sums: &mut [T]) {
    let unit = scale.recip();
    for (sum, cell) in sums.iter_mut().zip(cells) {
        *sum = std::mem::replace(cell, Zeroable::zeroed()).as_() * unit;
    }
}
