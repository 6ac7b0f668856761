//! The documents' vectors, placed around the corpus's mean.

use nalgebra::{Cholesky, DMatrix, Dyn};
use rayon::prelude::*;
use textem_math::{Sample, Table, add_scaled, kernels, normalize, numbers};

use crate::Result;
use crate::auto::examples::Kind;
use crate::auto::pool::Pool;
use crate::auto::tuning::{ENCODED_LABELS, FEWEST_ENCODED, tn};
use crate::training::Task;

/// Scales a vector to unit length, takes the `mean` of such vectors away, and scales it again. Zeros stand for no
/// vector, and stay.
pub(crate) fn place(vector: &mut [f32], mean: &[f32]) {
    let length = vector.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value = (f64::from(*value) / length) as f32);
        add_scaled(vector, mean, -1.0);
        normalize(vector);
    }
}

/// The placed vector of each row of a pool. An example that is no document has zeros.
pub(crate) struct Placed {
    pub mean: Vec<f32>,
    pub rows: Table<f32>,
    /// The sum of the outer products, with those of earlier fits.
    pub moment: Table<f32>,
    /// Of that moment, shrunk toward the identity.
    whitening: Cholesky<f64, Dyn>,
    /// The examples that were left out, since there are too many to encode. They ascend.
    pub left_out: Vec<usize>,
}

impl Placed {
    /// The most memory that it takes.
    pub fn bytes(rows: usize, dimensions: usize) -> usize {
        2 * Table::<f32>::bytes_for(rows, dimensions) + 40 * dimensions * dimensions
    }

    /// `None` if the corpus has no vectors.
    pub fn of(pool: &Pool<'_>, task: &Task<'_>) -> Result<Option<Self>> {
        if task.corpus.lexicon().vectors().is_none() {
            return Ok(None);
        }
        let (examples, sizes) = (pool.examples, &task.training.class_sizes);
        let is_encoded = |&(row, document): &(usize, usize)| {
            examples.all.get(row).is_none_or(|example| {
                let least = FEWEST_ENCODED / sizes[example.class] as f64;
                Sample { share: least.max(ENCODED_LABELS / examples.len() as f64), seed: task.params.seed }
                    .has(document)
            })
        };
        let (encoded, left_out): (Vec<_>, Vec<_>) = pool.documents().partition(is_encoded);
        let documents: Vec<usize> = encoded.iter().map(|&(_, document)| document).collect();
        let Some(mut given) = task.corpus.vectors(&documents, task.job)? else { return Ok(None) };

        let (size, earlier) = (given.columns(), pool.memory.vectors.as_ref());
        let mut mean = given.blank_row();
        given.par_rows_mut().for_each(|vector| place(vector, &[]));
        // The one more keeps a lone vector from vanishing.
        let shares = vec![1.0 / (given.rows() + 1) as f32; given.rows()];
        kernels::add_rows(&given, &numbers(given.rows()), &shares, &mut mean);
        let mean = earlier.map_or(mean[..size].to_vec(), |earlier| earlier.mean.clone());
        given.par_rows_mut().for_each(|vector| place(vector, &mean));

        let mut moment = Table::from_matrix(&given.gram(&given, |value| value));
        earlier.inspect(|earlier| add_scaled(moment.padded_mut(), earlier.moment.padded(), 1.0));
        let mut rows = Table::zeros(pool.rows.len(), size);
        (0..).zip(&encoded).for_each(|(place, &(row, _))| rows.row_mut(row).copy_from_slice(given.row(place)));
        for row in examples.rows_where(|kind| kind == Kind::Anchor) {
            earlier.inspect(|earlier| earlier.stand_in(examples.all[row].class, rows.row_mut(row)));
        }
        let left_out = left_out.into_iter().map(|(row, _)| row).collect();
        Ok(Some(Self { mean, rows, whitening: whitening(&moment), moment, left_out }))
    }

    pub fn dimensions(&self) -> usize {
        self.mean.len()
    }

    /// Weights for each of the `centers`, with a last row of zeros for the bias. A vector's score is its length along
    /// that center, once the directions in which all documents vary most have been shrunk.
    pub fn toward(&self, centers: &Table<f32>) -> Table<f32> {
        let size = self.dimensions();
        let centers = DMatrix::from_fn(size, centers.rows(), |dimension, center| centers.row(center)[dimension].into());
        let mut solved = self.whitening.solve(&centers);
        for (mut weights, center) in solved.column_iter_mut().zip(centers.column_iter()) {
            weights /= weights.dot(&center).sqrt().max(1e-12);
        }
        let mean = solved.column_mean();
        solved.column_iter_mut().for_each(|mut weights| weights -= &mean);
        Table::from_matrix(&solved.insert_row(size, 0.0))
    }

    /// All rows' scores by weights whose last row is the bias.
    pub fn scores(&self, weights: &Table<f32>) -> Table<f32> {
        let size = self.dimensions();
        let slopes = Table::from_fn(size, weights.columns(), |row, values| values.copy_from_slice(weights.values(row)));
        let mut scores = self.rows.product(&slopes);
        scores.par_rows_mut().for_each(|row| add_scaled(row, weights.row(size), 1.0));
        scores
    }
}

/// A moment that is not one, as a damaged file may hold, whitens nothing.
fn whitening(moment: &Table<f32>) -> Cholesky<f64, Dyn> {
    let (size, identity) = (moment.rows(), DMatrix::identity(moment.rows(), moment.rows()));
    let moment = DMatrix::from_fn(size, size, |row, column| f64::from(moment.row(row)[column]));
    let factor = size as f64 / moment.trace().max(1e-9) / f64::from(tn("SHRINK", 1.0));
    (moment * factor + &identity).cholesky().unwrap_or_else(|| Cholesky::new_unchecked(identity))
}
