//! The inner loops. A document is a list of row numbers (`ids`) into a [`Table`], with one weight each.
//!
//! Dense arguments are padded rows: as long as [`Table::stride`], and zero in the padding. Every kernel panics if one
//! is shorter, or if an id is out of range. Vectors are 64 bytes wide on every processor, so all that have fused
//! multiply-add give the same bits.

mod collapsed;
pub(crate) mod elementwise;
mod level;
mod momentum;
mod rows;

use fearless_simd::prelude::*;

pub use collapsed::{Scratch, Topics, Visit};
pub use elementwise::softmax_row;
pub use level::best_level;
pub use momentum::Momentum;
pub use rows::{add_rows, distance, dot, dot_rows, largest, spread_rows, sum, tally_products, tally_rows};

use crate::{Real, Table};

/// Rows handled together, so that each vector of a dense argument is loaded once for all of them.
const GROUP: usize = 4;
/// How many values ahead a table is fetched when it is read in order.
pub(crate) const AHEAD: usize = 1024;

/// Runs `$body` with `$simd` bound to the best instruction set of this processor.
macro_rules! vectorized {
    ($simd:ident => $body:expr) => {
        fearless_simd::dispatch!($crate::kernels::best_level(), $simd => $body)
    };
}
use vectorized;

/// Evaluates `$body` for each tile of a row of `$width` vectors: from vector `$first`, `$SIZE` of them.
macro_rules! each_tile {
    ($width:expr, |$first:ident, $SIZE:ident| $body:block) => {{
        let mut $first = 0;
        while $first + 4 <= $width {
            const $SIZE: usize = 4;
            $body
            $first += 4;
        }
        each_tile!(@rest $width - $first, $SIZE, $body, 1 2 3)
    }};
    (@rest $left:expr, $SIZE:ident, $body:block, $($size:literal)*) => {
        match $left {
            $($size => {
                const $SIZE: usize = $size;
                $body
            })*
            _ => {}
        }
    };
}
use each_tile;

/// The rows of up to [`GROUP`] ids. A short group repeats its last row.
#[inline(always)]
fn group_rows<'a, T: Real>(table: &'a Table<T>, ids: &[u32]) -> [&'a [T]; GROUP] {
    let last = ids.len() - 1;
    [
        table.row(ids[0] as usize),
        table.row(ids[last.min(1)] as usize),
        table.row(ids[last.min(2)] as usize),
        table.row(ids[last.min(3)] as usize),
    ]
}

/// Vector number `index` of a padded row.
#[inline(always)]
fn load<S: Simd, T: Real>(simd: S, row: &[T], index: usize) -> T::Vector<S> {
    T::Vector::from_slice(simd, &row[index * T::LANES..][..T::LANES])
}

#[inline(always)]
fn store<S: Simd, T: Real>(vector: T::Vector<S>, row: &mut [T], index: usize) {
    vector.store_slice(&mut row[index * T::LANES..][..T::LANES]);
}

/// Starts to fetch a cache line that will be needed soon. The index may be out of range.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn prefetch<T>(lines: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch of any address neither reads nor writes for the program.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(lines.as_ptr().wrapping_add(index).cast());
    }
}

/// The same for a line that will be written, so that another core's copy of it is given up early.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn prefetch_to_write<T>(values: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch of any address neither reads nor writes for the program. Processors without it ignore it.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) values.as_ptr().wrapping_add(index), options(nostack, readonly, preserves_flags));
    }
}

/// Starts to fetch values that will be written soon, from `index` on. They may be out of range.
#[inline(always)]
pub fn prefetch_range<T>(values: &[T], index: usize, count: usize) {
    (index..index + count).step_by(64 / size_of::<T>()).for_each(|index| prefetch_to_write(values, index));
}
