//! Layer normalization.

use rten_simd::SimdOp;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use crate::Error;
use crate::config::Shape;
use crate::weights::Weights;

pub(super) struct Norm {
    scales: Vec<f32>,
    biases: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn read(weights: &Weights, name: &str, shape: &Shape) -> Result<Self, Error> {
        let get = |part| weights.get(&format!("{name}.{part}"), &[shape.width]);
        Ok(Self { scales: get("weight")?, biases: get("bias")?, epsilon: shape.layer_norm_eps.unwrap_or(1e-12) })
    }

    /// Adds `residuals` to the rows of `states`, and normalizes each.
    pub fn add_and_apply(&self, states: &mut [f32], residuals: &[f32]) {
        let width = self.scales.len();
        states.iter_mut().zip(residuals).for_each(|(state, residual)| *state += residual);
        for row in states.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scales),
                bias: 0.0,
                element_bias: Some(&self.biases),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
