//! Sums that do not depend on the order of their terms. They are kept as fixed-point integers, so any split of the
//! documents over threads, shards or machines gives the same bits.

use bytemuck::{Pod, Zeroable};
use num_traits::{AsPrimitive, WrappingAdd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::kernels::{AHEAD, prefetch_range};
use crate::{Real, Table};

/// Rows that one thread drains together. It is fixed, so threads cannot change a sum over them.
pub(crate) const BLOCK: usize = 256;

/// A sum of `f64` terms, each under 2⁶³ in size, to a resolution of 2⁻⁴⁸.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(transparent)]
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
pub struct Tally<T: Real> {
    pub(crate) cells: Table<T::Fixed>,
    /// Added to each term before its fraction is cut off.
    #[serde(skip)]
    pub(crate) rounding: f32,
}

impl<T: Real> Tally<T> {
    /// An empty tally.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { cells: Table::zeros(rows, columns), rounding: 0.5 }
    }

    /// Says which document the next terms come from. Each rounds at a point of its own: if all rounded alike, the
    /// small terms of a frequent word would all err the same way, and its sum would drift.
    #[inline]
    pub fn start_document(&mut self, number: usize) {
        const SEED: u64 = u64::from_le_bytes(*b"rounding");
        self.rounding = (crate::lot(SEED, number) as f32).min(0.999);
    }

    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.cells.rows(), self.cells.columns())
    }

    /// Narrows an empty tally.
    pub fn narrow(&mut self, columns: usize) {
        self.cells.reset_columns(columns);
    }

    /// `tally[ids[i]][column] += weights[i] · value`.
    pub fn add_to_column(&mut self, scales: &Scales<T>, ids: &[u32], weights: &[f32], column: usize, value: T)
    where
        T: AsPrimitive<T::Fixed>,
    {
        let rounding: T = self.rounding.into();
        let (stride, cells) = (self.cells.stride(), &mut self.cells.padded_mut()[column..]);
        for (&id, &weight) in ids.iter().zip(weights) {
            let (cell, weight): (_, T) = (&mut cells[id as usize * stride], weight.into());
            *cell = cell.wrapping_add(&(value * (weight * scales.of(id as usize)) + rounding).as_());
        }
    }

    /// Moves all of `other`, which must have the same shape, into this tally, and leaves it empty.
    pub fn absorb(&mut self, other: &mut Self) {
        assert_eq!(self.shape(), other.shape());
        self.cells
            .par_rows_mut()
            .zip(other.cells.par_rows_mut())
            .for_each(|(cells, others)| move_cells::<T>(others, cells));
    }
}

/// One or more tallies of the same shape, such as those of all threads, to be read once as their sum.
#[must_use = "tallies are reused, so they must be drained"]
pub struct Tallies<'a, T: Real>(pub Vec<&'a mut Tally<T>>);

impl<'a, T: Real> Tallies<'a, T> {
    /// Writes the sums to `table`, which has their shape, and leaves the tallies empty. Each padded row then goes to
    /// `finish` with its number, while it is in the cache. Returns what that gives for each row.
    pub fn drain_into<R: Send + Default + Clone>(
        self,
        scales: &Scales<T>,
        table: &mut Table<T>,
        finish: impl Fn(usize, &mut [T]) -> R + Sync,
    ) -> Vec<R> {
        let (stride, blocks, mut results) =
            (table.stride(), self.into_blocks(scales, table), vec![R::default(); table.rows()]);
        let tasks = table.padded_mut().par_chunks_mut(BLOCK * stride).zip(results.par_chunks_mut(BLOCK)).zip(blocks);
        tasks.for_each(|((rows, results), mut block)| {
            for ((number, row), result) in (block.first..).zip(rows.chunks_exact_mut(stride)).zip(results) {
                block.drain_row(number, row);
                *result = finish(number, row);
            }
        });
        results
    }

    pub(crate) fn into_blocks(self, scales: &'a Scales<T>, like: &Table<T>) -> Vec<Block<'a, T>> {
        let starts = (0..like.rows()).step_by(BLOCK);
        let mut blocks: Vec<_> = starts.map(|first| Block { first, scales, parts: Vec::new() }).collect();
        for tally in self.0 {
            assert_eq!(tally.shape(), (like.rows(), like.columns()));
            let parts = tally.cells.padded_mut().chunks_mut(BLOCK * like.stride());
            blocks.iter_mut().zip(parts).for_each(|(block, part)| block.parts.push(part));
        }
        blocks
    }
}

/// The same [`BLOCK`] rows of each tally.
pub(crate) struct Block<'a, T: Real> {
    pub first: usize,
    scales: &'a Scales<T>,
    parts: Vec<&'a mut [T::Fixed]>,
}

impl<T: Real> Block<'_, T> {
    /// Moves the sums of a row, by its number in the whole table, to a padded row.
    #[inline(always)]
    pub fn drain_row(&mut self, row: usize, sums: &mut [T]) {
        let (start, unit) = ((row - self.first) * sums.len(), self.scales.of(row).recip());
        self.parts.iter().for_each(|part| prefetch_range(part, start + AHEAD, sums.len()));
        let (cells, others) = self.parts.split_first_mut().expect("there is a tally");
        let cells = &mut cells[start..][..sums.len()];
        others.iter_mut().for_each(|other| move_cells::<T>(&mut other[start..], cells));
        for (sum, cell) in sums.iter_mut().zip(cells) {
            *sum = std::mem::replace(cell, Zeroable::zeroed()).as_() * unit;
        }
    }
}

#[inline(always)]
fn move_cells<T: Real>(from: &mut [T::Fixed], to: &mut [T::Fixed]) {
    for (cell, other) in to.iter_mut().zip(from) {
        *cell = cell.wrapping_add(&std::mem::replace(other, Zeroable::zeroed()));
    }
}
