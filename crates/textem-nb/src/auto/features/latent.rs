//! Latent semantic analysis: the directions in which documents vary most, found by subspace iteration.

use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use textem_corpus::{Job, Progress};
use textem_math::{Rows, Table, kernels, normalize, numbers, scale, top};

use super::Weighting;
use crate::Result;
use crate::auto::tuning::{DIMENSIONS, LATENT_ROUNDS, LATENT_WORDS, STRETCH};

const UNUSED: u32 = u32::MAX;

/// The linear map x ↦ x · basis · mixing − mean, from a weighted document to its coordinates.
pub(crate) struct Latent {
    /// Each word's row in the basis.
    places: Vec<u32>,
    basis: Table<f32>,
    mixing: Table<f32>,
    mean: Vec<f32>,
    /// The coordinates of the rows that it was fitted on. Their mean is 0, and their mean squared length 1.
    pub coordinates: Table<f32>,
    /// The squared singular value of each.
    pub spreads: Vec<f64>,
}

impl Latent {
    /// The most memory that it takes for so many rows and entries.
    pub fn bytes(rows: usize, entries: usize, words: usize) -> usize {
        Table::<f32>::bytes_for(words.min(LATENT_WORDS) + 3 * rows, DIMENSIONS) + 16 * entries + 12 * words
    }

    /// `None` if the rows are too few or too alike to have any directions.
    pub fn fit(rows: &Rows, weighting: &Weighting, seed: u64, job: &Job) -> Result<Option<Self>> {
        let (places, words) = common_words(rows, weighting.0.len());
        let dimensions = DIMENSIONS.min(rows.len().min(words) / 4);
        if dimensions == 0 {
            return Ok(None);
        }
        // Full idf here, which keeps function words from taking the first directions.
        let (mut matrix, mut lengths, mut values) = (Rows::with_capacity(rows.entries()), Vec::new(), Vec::new());
        for row in 0..rows.len() {
            let kept = rows.pairs(row).filter(|&(word, _)| places[word as usize] != UNUSED);
            values.clear();
            values.extend(kept.clone().map(|(word, value)| value * weighting.0[word as usize]));
            lengths.push(normalize(&mut values));
            matrix.push(kept.zip(&values).map(|((word, _), &value)| (places[word as usize], value)));
        }
        let transposed = matrix.transposed(words);

        let mut image = Table::from_fn(rows.len(), dimensions, |row, values| {
            let mut random = Pcg64Mcg::seed_from_u64(seed ^ (row as u64) << 32);
            values.fill_with(|| random.random::<f32>() - 0.5);
        });
        let (mut basis, mut frame) = (Table::zeros(words, dimensions), image.clone());
        for round in 0..LATENT_ROUNDS {
            job.report(Progress::Working)?;
            if round > 0 {
                let Some(whitening) = whitening(&image) else { return Ok(None) };
                image.product_into(&whitening, &mut frame);
            }
            transposed.product_into(&frame, &mut basis);
            matrix.product_into(&basis, &mut image);
        }

        // frameᵀ · image = basisᵀ · basis, whose eigenvalues are the squared singular values.
        let Some(eigen) = frame.gram(&image, |value| value).try_symmetric_eigen(1e-9, 10_000) else { return Ok(None) };
        let least = 1e-6 * eigen.eigenvalues.max();
        let scales =
            eigen.eigenvalues.map(|square| if square > least { square.powf((STRETCH - 1.0) / 2.0) } else { 0.0 });
        let mut mixing = Table::from_matrix(&(eigen.eigenvectors * DMatrix::from_diagonal(&scales)));
        image.par_rows_mut().zip(&lengths).for_each(|(row, &length)| scale(row, length));
        for (&place, &weight) in places.iter().zip(&weighting.0).filter(|(place, _)| **place != UNUSED) {
            scale(basis.row_mut(place as usize), weight);
        }

        let (mut coordinates, mut mean) = (image.product(&mixing), mixing.blank_row());
        kernels::add_rows(&coordinates, &numbers(rows.len()), &vec![1.0 / rows.len() as f32; rows.len()], &mut mean);
        let squares = |values: &[f32]| values.iter().map(|&value| f64::from(value * value)).sum::<f64>();
        let before = squares(coordinates.padded());
        coordinates.par_rows_mut().for_each(|row| row.iter_mut().zip(&mean).for_each(|(value, mean)| *value -= mean));
        let spread = squares(coordinates.padded());
        if !(spread.is_finite() && spread > 1e-6 * before) {
            return Ok(None);
        }
        let factor = (rows.len() as f64 / spread).sqrt() as f32;
        [coordinates.padded_mut(), mixing.padded_mut(), &mut mean].into_iter().for_each(|values| scale(values, factor));
        Ok(Some(Self { places, basis, mixing, mean, coordinates, spreads: eigen.eigenvalues.as_slice().to_vec() }))
    }

    pub fn dimensions(&self) -> usize {
        self.mixing.columns()
    }

    /// Adds a linear function of the coordinates, one row a dimension, to the same function of the words.
    pub fn fold_into(&self, latent_weights: &Table<f32>, weights: &mut Table<f32>, bias: &mut [f32]) {
        let (mixed, dimensions) = (self.mixing.product(latent_weights), numbers(self.dimensions()));
        weights.par_rows_mut().zip(&self.places).filter(|(_, place)| **place != UNUSED).for_each(|(row, &place)| {
            kernels::add_rows(&mixed, &dimensions, self.basis.values(place as usize), row);
        });
        let shift: Vec<f32> = self.mean.iter().map(|mean| -mean).collect();
        kernels::add_rows(latent_weights, &dimensions, &shift[..dimensions.len()], bias);
    }
}

/// Numbers the commonest words that link two rows or more.
fn common_words(rows: &Rows, words: usize) -> (Vec<u32>, usize) {
    let mut frequencies = vec![0_u32; words];
    (0..rows.len()).flat_map(|row| rows.get(row).0).for_each(|&word| frequencies[word as usize] += 1);
    let mut kept = top(frequencies.iter().map(|&frequency| frequency.into()), LATENT_WORDS);
    kept.retain(|&word| frequencies[word] > 1);
    kept.sort_unstable();
    let mut places = vec![UNUSED; words];
    (0..).zip(&kept).for_each(|(place, &word)| places[word] = place);
    (places, kept.len())
}

/// The matrix that makes a table's columns orthonormal. Directions that are lost in rounding shrink instead.
fn whitening(table: &Table<f32>) -> Option<Table<f32>> {
    let (gram, identity) = (table.gram(table, |value| value), DMatrix::identity(table.columns(), table.columns()));
    let jitter = 1e-6 * gram.trace();
    let lower = (gram + &identity * jitter).cholesky()?.unpack();
    Some(Table::from_matrix(&lower.solve_lower_triangular(&identity)?.transpose()))
}
