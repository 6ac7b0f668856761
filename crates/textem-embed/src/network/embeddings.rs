//! Tokens to the first layer's input.

use super::norm::Norm;
use crate::Error;
use crate::config::{Family, Shape};
use crate::weights::{Tensor, Weights};

pub(super) const WORDS: &str = "embeddings.word_embeddings.weight";

pub(super) struct Embeddings {
    words: Tensor,
    /// Each position's row, plus that of the first token type.
    positions: Vec<f32>,
    norm: Norm,
}

impl Embeddings {
    pub fn read(weights: &Weights, prefix: &str, shape: &Shape) -> Result<Self, Error> {
        let table =
            |name, rows| weights.get(&format!("{prefix}embeddings.{name}_embeddings.weight"), &[rows, shape.width]);
        let mut positions = table("position", shape.positions)?;
        if matches!(shape.family, Family::Bert | Family::Roberta) {
            let types = table("token_type", usize::from(shape.token_types).max(1))?;
            positions.iter_mut().zip(types[..shape.width].iter().cycle()).for_each(|(value, more)| *value += more);
        }
        let words = weights.find(&format!("{prefix}{WORDS}"), &[shape.words as usize, shape.width])?;
        Ok(Self { words, positions, norm: Norm::read(weights, &format!("{prefix}embeddings.LayerNorm"), shape)? })
    }

    /// Appends a row for each token.
    pub fn append(&self, weights: &Weights, shape: &Shape, tokens: &[u32], states: &mut Vec<f32>) -> Result<(), Error> {
        let (row, mut next) =
            (|number: usize| number * shape.width..(number + 1) * shape.width, shape.first_position());
        for token in tokens.iter().map(|&token| token as usize) {
            let position = shape.padding().filter(|&padding| padding == token).unwrap_or(next);
            next += usize::from(position == next);
            let mut state = weights.read(&self.words, row(token))?;
            self.norm.add_and_apply(&mut state, &self.positions[row(position)]);
            states.extend(state);
        }
        Ok(())
    }
}
