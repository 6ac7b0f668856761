//! Sparse rows that grow at the end: documents, their transpose, or counts by word.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Table, kernels};

/// Compressed sparse rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows<T = f32> {
    /// Where each row's entries end.
    pub ends: Vec<u64>,
    /// Each entry's column.
    pub ids: Vec<u32>,
    /// Each entry's value.
    pub values: Vec<T>,
}

impl<T: Copy + Default> Rows<T> {
    /// No rows, with room for so many entries.
    pub fn with_capacity(entries: usize) -> Self {
        Self { ends: Vec::new(), ids: Vec::with_capacity(entries), values: Vec::with_capacity(entries) }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The number of entries.
    pub fn entries(&self) -> usize {
        self.ids.len()
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.ends[..]) + size_of_val(&self.ids[..]) + size_of_val(&self.values[..])
    }

    /// Adds a row of (id, value) pairs.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, T)>) {
        for (id, value) in entries {
            self.ids.push(id);
            self.values.push(value);
        }
        self.ends.push(self.ids.len() as u64);
    }

    /// Adds a row from as many `ids` as `values`, which is quicker when their number is known.
    #[inline]
    pub fn push_apart(&mut self, ids: impl IntoIterator<Item = u32>, values: impl IntoIterator<Item = T>) {
        self.ids.extend(ids);
        self.values.extend(values);
        self.ends.push(self.ids.len() as u64);
    }

    /// Removes all rows, and keeps their room.
    pub fn clear(&mut self) {
        self.ends.clear();
        self.ids.clear();
        self.values.clear();
    }

    /// A row's ids and values.
    #[inline]
    pub fn get(&self, row: usize) -> (&[u32], &[T]) {
        let entries = row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[row] as usize;
        (&self.ids[entries.clone()], &self.values[entries])
    }

    /// Each id of a row, with its value.
    pub fn pairs(&self, row: usize) -> impl Iterator<Item = (u32, T)> + Clone {
        let (ids, values) = self.get(row);
        ids.iter().copied().zip(values.iter().copied())
    }

    /// The same entries with one row for each id, all of which must be below `columns`.
    pub fn transposed(&self, columns: usize) -> Self {
        let mut ends = vec![0; columns];
        self.ids.iter().for_each(|&id| ends[id as usize] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let (mut ids, mut values) = (vec![0; self.entries()], vec![T::default(); self.entries()]);
        for row in 0..self.len() {
            for (id, value) in self.pairs(row) {
                let end = &mut ends[id as usize];
                (ids[*end as usize], values[*end as usize]) = (row as u32, value);
                *end += 1;
            }
        }
        Self { ends, ids, values }
    }
}

impl Rows {
    /// `result = self · dense`.
    pub fn product_into(&self, dense: &Table<f32>, result: &mut Table<f32>) {
        result.par_rows_mut().enumerate().for_each(|(row, sums)| {
            let (ids, values) = self.get(row);
            sums.fill(0.0);
            kernels::add_rows(dense, ids, values, sums);
        });
    }
}

/// The ids of a row that has all of so many columns.
pub fn numbers(count: usize) -> Vec<u32> {
    (0..count as u32).collect()
}
