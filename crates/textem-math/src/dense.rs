//! Dense products of `f32` tables, by nalgebra on all threads. Rows go in fixed blocks, so threads change no result.

use nalgebra::{DMatrix, DMatrixView, DMatrixViewMut, Dyn};
use rayon::prelude::*;

use crate::Table;

const BLOCK: usize = 512;
/// The blocks of a [`Table::gram`] are summed in at most so many parts, which bounds its memory.
const PARTS: usize = 16;

/// Padded rows as the columns of a matrix.
fn columns(rows: &[f32], length: usize) -> DMatrixView<'_, f32, Dyn, Dyn> {
    let stride = Table::<f32>::stride_for(length);
    DMatrixView::from_slice_with_strides(rows, length, rows.len() / stride, 1, stride)
}

impl Table<f32> {
    /// A table of a matrix's values.
    pub fn from_matrix(matrix: &DMatrix<f64>) -> Self {
        Self::from_fn(matrix.nrows(), matrix.ncols(), |row, values| {
            values.iter_mut().zip(&matrix.row(row)).for_each(|(value, &exact)| *value = exact as f32);
        })
    }

    /// `self · right`.
    pub fn product(&self, right: &Self) -> Self {
        let mut result = Self::zeros(self.rows(), right.columns());
        self.product_into(right, &mut result);
        result
    }

    /// `result = self · right`.
    pub fn product_into(&self, right: &Self, result: &mut Self) {
        assert_eq!((self.rows(), right.columns()), (result.rows(), result.columns()));
        let (width, stride) = (result.columns(), result.stride());
        let blocks = result.padded_mut().par_chunks_mut(BLOCK * stride);
        blocks.zip(self.padded().par_chunks(BLOCK * self.stride())).for_each(|(sums, rows)| {
            let count = sums.len() / stride;
            DMatrixViewMut::from_slice_with_strides_mut(sums, width, count, 1, stride).gemm(
                1.0,
                &columns(right.padded(), width),
                &columns(rows, self.columns()),
                0.0,
            );
        });
    }

    /// `selfᵀ · right`, over the rows that both have, with `map` applied to every value first.
    pub fn gram(&self, right: &Self, map: impl Fn(f32) -> f32 + Sync) -> DMatrix<f64> {
        let rows = self.rows().min(right.rows());
        let size = rows.div_ceil(PARTS).next_multiple_of(BLOCK).max(BLOCK);
        let of_part = |start: usize| {
            let (mut sums, mut mapped) = (DMatrix::zeros(self.columns(), right.columns()), [Vec::new(), Vec::new()]);
            for first in (start..rows.min(start + size)).step_by(BLOCK) {
                let count = BLOCK.min(rows - first);
                for (mapped, table) in mapped.iter_mut().zip([self, right]) {
                    mapped.clear();
                    mapped.extend(
                        table.padded()[first * table.stride()..][..count * table.stride()]
                            .iter()
                            .map(|&value| map(value)),
                    );
                }
                let by_row =
                    DMatrixView::from_slice_with_strides(&mapped[1], count, right.columns(), right.stride(), 1);
                sums.gemm(1.0, &columns(&mapped[0], self.columns()), &by_row, 1.0);
            }
            sums
        };
        let mut total = DMatrix::zeros(self.columns(), right.columns());
        let starts: Vec<usize> = (0..rows).step_by(size).collect();
        for starts in starts.chunks(rayon::current_num_threads()) {
            let parts: Vec<DMatrix<f32>> = starts.par_iter().map(|&start| of_part(start)).collect();
            parts.iter().for_each(|part| total.zip_apply(part, |total, sum| *total += f64::from(sum)));
        }
        total
    }
}
