//! A dense row-major matrix laid out for the kernels.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::pages::HugePages;

const LINE: usize = 64;
/// A thread takes at least this many bytes of rows at a time.
const TASK_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; LINE]);

/// A matrix whose rows start on a cache line and are padded with zeros to whole vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T> {
    lines: Vec<Line, HugePages>,
    rows: usize,
    columns: usize,
    element: PhantomData<T>,
}

impl<T: Pod + Send + Sync> Table<T> {
    /// A table of zeros.
    #[allow(unsafe_code)]
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let length = Self::bytes_for(rows, columns) / LINE;
        let mut lines = Vec::with_capacity_in(length, HugePages);
        lines.spare_capacity_mut().par_chunks_mut(1 << 15).for_each(|part| part.fill(MaybeUninit::zeroed()));
        // SAFETY: there is room for so many lines, and all are zeros.
        unsafe { lines.set_len(length) };
        Self { lines, rows, columns, element: PhantomData }
    }

    /// A table of unpadded, row-major `values`.
    pub fn from_values(columns: usize, values: &[T]) -> Self {
        Self::from_fn(values.len() / columns.max(1), columns, |index, row| {
            row.copy_from_slice(&values[index * columns..][..columns]);
        })
    }

    /// A table whose rows, without their padding, are filled in parallel.
    pub fn from_fn(rows: usize, columns: usize, fill: impl Fn(usize, &mut [T]) + Sync) -> Self {
        let mut table = Self::zeros(rows, columns);
        table.par_rows_mut().enumerate().for_each(|(index, row)| fill(index, &mut row[..columns]));
        table
    }

    /// The memory that a table of this shape takes.
    pub fn bytes_for(rows: usize, columns: usize) -> usize {
        rows.saturating_mul(Self::stride_for(columns) * size_of::<T>())
    }

    /// The length of a padded row of so many columns.
    #[inline(always)]
    pub fn stride_for(columns: usize) -> usize {
        columns.max(1).next_multiple_of(LINE / size_of::<T>())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns, without padding.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The length of a padded row.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        Self::stride_for(self.columns)
    }

    /// A padded row of zeros, as the kernels take.
    pub fn blank_row(&self) -> Vec<T> {
        vec![T::zeroed(); self.stride()]
    }

    /// One row, without its padding.
    #[inline]
    pub fn values(&self, row: usize) -> &[T] {
        &self.row(row)[..self.columns]
    }

    /// One padded row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.padded()[row * self.stride()..][..self.stride()]
    }

    /// One padded row, to change. The padding must stay zero.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let stride = self.stride();
        &mut self.padded_mut()[row * stride..][..stride]
    }

    /// Every row, without padding.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.padded().chunks_exact(self.stride()).map(|row| &row[..self.columns])
    }

    /// Every padded row, to change in parallel.
    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [T]> {
        let stride = self.stride();
        self.padded_mut().par_chunks_exact_mut(stride).with_min_len(TASK_BYTES.div_ceil(stride * size_of::<T>()))
    }

    /// All padded rows, end to end.
    #[inline(always)]
    pub fn padded(&self) -> &[T] {
        bytemuck::cast_slice(&self.lines)
    }

    /// All padded rows, end to end, to change.
    #[inline(always)]
    pub fn padded_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    /// Keeps only some columns, in the given order, without taking more memory.
    pub fn keep_columns(&mut self, columns: &[usize]) {
        self.par_rows_mut().for_each_init(Vec::new, |old, row| {
            row.clone_into(old);
            row.iter_mut().zip(columns).for_each(|(value, &column)| *value = old[column]);
            row[columns.len()..].fill(T::zeroed());
        });
        let (old, new) = (self.stride() * size_of::<T>() / LINE, Self::bytes_for(1, columns.len()) / LINE);
        if new < old {
            (0..self.rows).for_each(|row| self.lines.copy_within(row * old..row * old + new, row * new));
        }
        self.reset_columns(columns.len());
    }

    /// Narrows the table without moving its values, which makes them meaningless until they are overwritten.
    pub fn reset_columns(&mut self, columns: usize) {
        assert!(columns <= self.columns);
        self.columns = columns;
        self.lines.truncate(Self::bytes_for(self.rows, columns) / LINE);
    }

    /// Whether every value, and the zero of the padding, passes a cheap test.
    pub fn all(&self, test: impl Fn(T) -> bool + Sync) -> bool {
        // Without an early exit, the inner loop is vectorized.
        self.padded().par_chunks(1 << 18).all(|values| values.iter().fold(true, |all, &value| all & test(value)))
    }

    /// The values in row-major order, without padding.
    pub fn to_vec(&self) -> Vec<T> {
        self.iter().collect::<Vec<_>>().concat()
    }
}

impl<T: crate::Real> Table<T> {
    /// The sum of each column. Rows are added in fixed blocks, so threads cannot change it.
    pub fn column_totals(&self) -> Vec<f64> {
        const BLOCK: usize = 4096;
        let blocks = self.padded().par_chunks(BLOCK * self.stride()).map(|rows| {
            let mut sums = vec![0.0; self.stride()];
            rows.chunks_exact(self.stride())
                .for_each(|row| sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += value.into()));
            sums
        });
        let blocks: Vec<Vec<f64>> = blocks.collect();
        (0..self.columns).map(|column| blocks.iter().map(|sums| sums[column]).sum()).collect()
    }
}

impl<T: Pod> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.rows, self.columns, serde_bytes::Bytes::new(bytemuck::cast_slice(&self.lines))).serialize(serializer)
    }
}

impl<'de, T: Pod + Send + Sync> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (rows, columns, bytes) = <(usize, usize, &[u8])>::deserialize(deserializer)?;
        if columns > u32::MAX as usize || bytes.len() != Self::bytes_for(rows, columns) {
            return Err(serde::de::Error::custom("a table's size does not match its shape"));
        }
        let mut table = Self::zeros(rows, columns);
        bytemuck::cast_slice_mut(&mut table.lines).copy_from_slice(bytes);
        Ok(table)
    }
}
