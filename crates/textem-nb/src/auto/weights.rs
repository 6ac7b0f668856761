//! A model's weights for each word and class. With very many classes, a word has its own in few of them.

use std::borrow::Cow;
use std::ops::Range;

use textem_math::{Rows, Table, kernels};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Weights {
    Dense(Table<f32>),
    /// A weight is its row's offset, plus any entry.
    Sparse {
        entries: Rows,
        offsets: Vec<f32>,
        columns: usize,
    },
}

impl From<Table<f32>> for Weights {
    fn from(table: Table<f32>) -> Self {
        Self::Dense(table)
    }
}

impl Weights {
    /// If they are to be `centered`, each row sums to 0.
    pub fn sparse(entries: Rows, columns: usize, centered: bool) -> Self {
        let offset = |row| if centered { -entries.get(row).1.iter().sum::<f32>() / columns as f32 } else { 0.0 };
        Self::Sparse { offsets: (0..entries.len()).map(offset).collect(), entries, columns }
    }

    pub fn rows(&self) -> usize {
        match self {
            Self::Dense(table) => table.rows(),
            Self::Sparse { offsets, .. } => offsets.len(),
        }
    }

    pub fn columns(&self) -> usize {
        match self {
            Self::Dense(table) => table.columns(),
            Self::Sparse { columns, .. } => *columns,
        }
    }

    pub fn blank_row(&self) -> Vec<f32> {
        vec![0.0; Table::<f32>::stride_for(self.columns())]
    }

    pub fn at(&self, row: usize, column: usize) -> f32 {
        match self {
            Self::Dense(table) => table.row(row)[column],
            Self::Sparse { entries, offsets, .. } => {
                let (columns, values) = entries.get(row);
                offsets[row] + columns.binary_search(&(column as u32)).map_or(0.0, |place| values[place])
            }
        }
    }

    /// Visits those of a row's weights in some `columns` that are its own.
    #[inline]
    pub fn for_each_in(&self, row: usize, columns: Range<usize>, mut visit: impl FnMut(usize, f32)) {
        match self {
            Self::Dense(table) => columns.clone().zip(&table.row(row)[columns]).for_each(|(at, &own)| visit(at, own)),
            Self::Sparse { entries, offsets, .. } => {
                let (ids, values) = entries.get(row);
                let [first, end] = [columns.start, columns.end].map(|at| ids.partition_point(|&id| (id as usize) < at));
                (first..end).for_each(|place| visit(ids[place] as usize, offsets[row] + values[place]));
            }
        }
    }

    /// Adds these rows, each times its value, to padded `sums`.
    pub fn add_rows(&self, ids: &[u32], values: &[f32], sums: &mut [f32]) {
        match self {
            Self::Dense(table) => kernels::add_rows(table, ids, values, sums),
            Self::Sparse { entries, offsets, columns } => {
                let mut offset = 0.0;
                for (&row, value) in ids.iter().zip(values) {
                    entries.pairs(row as usize).for_each(|(column, weight)| sums[column as usize] += value * weight);
                    offset += value * offsets[row as usize];
                }
                sums[..*columns].iter_mut().for_each(|sum| *sum += offset);
            }
        }
    }

    pub fn dense(&self) -> Cow<'_, Table<f32>> {
        match self {
            Self::Dense(table) => Cow::Borrowed(table),
            _ => Cow::Owned(Table::from_fn(self.rows(), self.columns(), |row, sums| {
                self.add_rows(&[row as u32], &[1.0], sums)
            })),
        }
    }
}
