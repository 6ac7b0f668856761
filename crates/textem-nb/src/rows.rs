//! Sparse rows that grow at the end: documents, their transpose, or counts by word.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_corpus::{Container, ContainerWriter, Element, Row};
use textem_math::{Table, kernels, mix};

/// Compressed sparse rows. Within a row, ids ascend.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rows<T = f32> {
    ends: Vec<u64>,
    ids: Vec<u32>,
    values: Vec<T>,
}

impl<T: Element + Default> Rows<T> {
    pub fn with_capacity(entries: usize) -> Self {
        Self { ends: Vec::new(), ids: Vec::with_capacity(entries), values: Vec::with_capacity(entries) }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn entries(&self) -> usize {
        self.ids.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ends[..]) + size_of_val(&self.ids[..]) + size_of_val(&self.values[..])
    }

    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, T)>) {
        for (id, value) in entries {
            self.ids.push(id);
            self.values.push(value);
        }
        self.ends.push(self.ids.len() as u64);
    }

    #[inline]
    pub fn get(&self, row: usize) -> (&[u32], &[T]) {
        let entries = row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[row] as usize;
        (&self.ids[entries.clone()], &self.values[entries])
    }

    pub fn pairs(&self, row: usize) -> impl Iterator<Item = (u32, T)> + Clone {
        let (ids, values) = self.get(row);
        ids.iter().copied().zip(values.iter().copied())
    }

    pub fn values(&self) -> &[T] {
        &self.values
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

    pub fn store<'a>(&'a self, [ends, ids, values]: [&'static str; 3], file: &mut ContainerWriter<'a>) {
        file.vector(ends, &self.ends);
        file.vector(ids, &self.ids);
        file.vector(values, &self.values);
    }

    pub fn load([ends, ids, values]: [&str; 3], columns: usize, file: &Container) -> textem_corpus::Result<Self> {
        let rows = Self { ends: file.vector(ends)?, ids: file.vector(ids)?, values: file.vector(values)? };
        let in_order =
            |ids: &[u32]| ids.is_sorted_by(|a, b| a < b) && ids.last().is_none_or(|&last| (last as usize) < columns);
        let sound = rows.ends.is_sorted()
            && rows.ends.last().map_or(0, |&end| end) == rows.ids.len() as u64
            && rows.ids.len() == rows.values.len()
            && (0..rows.len()).all(|row| in_order(rows.get(row).0));
        file.require(sound, &format!("{ids} are out of order or range")).map(|()| rows)
    }
}

impl Rows {
    pub fn row(&self, row: usize) -> Row<'_> {
        let (ids, counts) = self.get(row);
        Row { ids, counts }
    }

    pub fn scale(&mut self, factor: f32) {
        textem_math::scale(&mut self.values, factor);
    }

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
pub(crate) fn numbers(count: usize) -> Vec<u32> {
    (0..count as u32).collect()
}

/// The part of a document that lies in the first so many words.
pub(crate) fn within(row: Row<'_>, words: usize) -> Row<'_> {
    let length = row.ids.partition_point(|&id| (id as usize) < words);
    Row { ids: &row.ids[..length], counts: &row.counts[..length] }
}

/// A hash of a document's counts. Models store these, so it must never change.
pub(crate) fn fingerprint(row: Row<'_>) -> u64 {
    row.iter().fold(0, |sum, (id, count)| sum.wrapping_add(mix(u64::from(id) << 32 | u64::from(count.to_bits()))))
}
