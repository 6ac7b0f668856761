//! Small operations on plain slices.

/// `sums += factor · values`, as far as both go.
#[inline]
pub fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// `values *= factor`.
#[inline]
pub fn scale(values: &mut [f32], factor: f32) {
    values.iter_mut().for_each(|value| *value *= factor);
}

/// Scales values to unit Euclidean length, and returns the length that they had.
#[inline]
pub fn normalize(values: &mut [f32]) -> f32 {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
    values.iter_mut().for_each(|value| *value /= length);
    length
}

/// Shifts values to a mean of 0.
#[inline]
pub fn center(values: &mut [f32]) {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    values.iter_mut().for_each(|value| *value -= mean);
}

/// Values as a padded row for the kernels.
pub fn padded<T: crate::Real>(values: &[f64]) -> Vec<T> {
    let mut row: Vec<T> = values.iter().map(|&value| T::of(value)).collect();
    row.resize(crate::Table::<T>::stride_for(values.len()), T::zero());
    row
}
