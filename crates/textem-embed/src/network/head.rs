//! From the rows of a text's tokens to its vector: the pooling, and the modules after it.

use crate::Error;
use crate::config::{Activation, Config, Pooling, Step};
use crate::weights::Weights;

pub(super) struct Head {
    width: usize,
    pooling: Vec<Pooling>,
    modules: Vec<Module>,
}

enum Module {
    Dense { weights: Vec<f32>, biases: Vec<f32>, activation: Activation },
    Normalize,
}

impl Head {
    /// `files` has one for each dense step.
    pub fn read(config: &Config, files: &[Weights]) -> Result<Self, Error> {
        let (mut files, mut modules) = (files.iter(), Vec::new());
        for step in &config.steps {
            modules.push(match step {
                Step::Normalize => Module::Normalize,
                Step::Dense(_, dense) => {
                    let (file, outputs) = (files.next().expect("one for each"), dense.out_features);
                    let weights = file.get("linear.weight", &[outputs, dense.in_features])?;
                    let biases = if dense.bias { file.get("linear.bias", &[outputs])? } else { vec![0.0; outputs] };
                    Module::Dense { weights, biases, activation: dense.activation_function }
                }
            });
        }
        Ok(Self { width: config.shape.width, pooling: config.pooling.clone(), modules })
    }

    /// A vector of unit length, whether or not the model ends in a Normalize module.
    pub fn apply(&self, states: &[f32]) -> Vec<f32> {
        let pooled = self.pooling.iter().flat_map(|&pooling| pool(pooling, states, self.width)).collect();
        self.modules.iter().chain([&Module::Normalize]).fold(pooled, |vector: Vec<f32>, module| match module {
            Module::Normalize => {
                let length = dot(&vector, &vector).sqrt();
                vector.iter().map(|value| value / length).collect()
            }
            Module::Dense { weights, biases, activation } => {
                let outputs =
                    weights.chunks_exact(vector.len()).zip(biases).map(|(row, bias)| dot(row, &vector) + bias);
                outputs.map(|output| if *activation == Activation::Tanh { output.tanh() } else { output }).collect()
            }
        })
    }
}

fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn pool(pooling: Pooling, states: &[f32], width: usize) -> Vec<f32> {
    let (tokens, mut pooled) = ((states.len() / width) as f32, vec![0.0; width]);
    for (number, row) in (1..).map(|number| number as f32).zip(states.chunks_exact(width)) {
        for (pooled, &value) in pooled.iter_mut().zip(row) {
            *pooled = match pooling {
                Pooling::First | Pooling::Max if number == 1.0 => value,
                Pooling::First => *pooled,
                Pooling::Max => value.max(*pooled),
                Pooling::Mean => *pooled + value / tokens,
                Pooling::MeanByRoot => *pooled + value / tokens.sqrt(),
                Pooling::WeightedMean => *pooled + value * (2.0 * number / (tokens * (tokens + 1.0))),
                Pooling::Last => value,
            };
        }
    }
    pooled
}
