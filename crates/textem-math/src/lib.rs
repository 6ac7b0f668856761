//! The numbers under textem: the gamma family, softmax, padded tables and the SIMD kernels that read them.
//!
//! Each kernel is written once, over 64-byte vectors, and compiled for every instruction set. The best one is
//! picked at run time. This crate knows nothing of text, files or models.
//!
//! ```
//! use textem_math::{Table, kernels, softmax};
//!
//! // Log probabilities of two words (rows) in two classes (columns).
//! let words = Table::from_values(2, &[0.5_f64.ln(), (1.0_f64 / 6.0).ln(), 0.2_f64.ln(), 0.2_f64.ln()]);
//! let mut scores = words.blank_row();
//! kernels::add_rows(&words, &[0, 1], &[1.0, 3.0], &mut scores);
//! softmax(&mut scores[..2], None);
//! assert!((scores[0] - 0.75).abs() < 1e-12);
//! ```

mod dense;
mod gamma;
mod interval;
pub mod kernels;
mod pages;
mod real;
mod rows;
mod sample;
mod slices;
mod softmax;
mod table;
mod tally;
mod top;

pub use gamma::{digamma, ln_gamma, trigamma};
pub use interval::wilson;
pub use real::Real;
pub use rows::{Rows, numbers};
pub use sample::{Sample, draw, lot, mix};
pub use slices::{add_scaled, center, normalize, padded, scale};
pub use softmax::{log_sum_exp, logistic, softmax};
pub use table::Table;
pub use tally::{ExactSum, Scales, Tallies, Tally};
pub use top::{Top, best, top};
