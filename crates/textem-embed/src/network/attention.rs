//! Attention among the tokens of one text, in 32 bits.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::Softmax;

use crate::Error;
use crate::config::{Config, Family};
use crate::weights::Weights;

/// MPNet's classes of distance: half for keys before the query, and half for those after.
const BUCKETS: usize = 32;

pub(super) struct Attention {
    width: usize,
    head_width: usize,
    /// For each head of MPNet, what a key's distance adds to its score. Distance 0 is in the middle.
    distances: Vec<Vec<f32>>,
}

/// One head's intermediate results.
#[derive(Default)]
pub(super) struct Scores {
    scores: Vec<f32>,
    mixed: Vec<f32>,
}

impl Attention {
    pub fn read(weights: &Weights, prefix: &str, config: &Config) -> Result<Self, Error> {
        let (shape, longest, mut distances) = (&config.shape, config.text.max_tokens as isize, Vec::new());
        if shape.family == Family::Mpnet {
            let table =
                weights.get(&format!("{prefix}encoder.relative_attention_bias.weight"), &[BUCKETS, shape.heads])?;
            let of_head =
                |head| (-longest..=longest).map(|distance| table[bucket(distance) * shape.heads + head]).collect();
            distances.extend((0..shape.heads).map(of_head));
        }
        Ok(Self { width: shape.width, head_width: shape.width / shape.heads, distances })
    }

    /// Each row of `projected` is a token's query, key and value. Its row of `outputs` gets the values that it attends to.
    pub fn apply(&self, projected: &[f32], outputs: &mut [f32], Scores { scores, mixed }: &mut Scores) {
        let (width, size, tokens) = (self.width, self.head_width, outputs.len() / self.width);
        scores.resize(tokens * tokens, 0.0);
        mixed.resize(tokens * size, 0.0);
        for (head, start) in (0..width).step_by(size).enumerate() {
            let [queries, keys, values] = [0, 1, 2].map(|part| {
                NdTensorView::from_slice_with_strides(
                    [tokens, size],
                    &projected[part * width + start..],
                    [3 * width, 1],
                )
                .expect("a row for each token")
            });
            multiply(queries, keys.transposed(), (size as f32).sqrt().recip(), scores);
            for (query, row) in scores.chunks_exact_mut(tokens).enumerate() {
                if let Some(biases) = self.distances.get(head) {
                    row.iter_mut().zip(&biases[biases.len() / 2 - query..]).for_each(|(score, bias)| *score += bias);
                }
                Softmax::new_mut(row).dispatch();
            }
            multiply(NdTensorView::from_data([tokens, tokens], &scores[..]), values, 1.0, mixed);
            for (output, mixed) in outputs.chunks_exact_mut(width).zip(mixed.chunks_exact(size)) {
                output[start..start + size].copy_from_slice(mixed);
            }
        }
    }
}

fn multiply(left: Matrix, right: Matrix, alpha: f32, product: &mut [f32]) {
    let options = GemmOptions { alpha, ..Default::default() };
    GemmExecutor::<f32>::new()
        .gemm(product, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect("the shapes agree");
}

/// Distances below 8 have a bucket each, and from there two buckets share each doubling.
fn bucket(distance: isize) -> usize {
    let length = distance.unsigned_abs();
    let within = if length < 8 { length } else { (2 + length.pow(2).ilog2() as usize).min(BUCKETS / 2 - 1) };
    within + if distance > 0 { BUCKETS / 2 } else { 0 }
}
