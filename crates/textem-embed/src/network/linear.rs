//! A dense product in 8 bits. Each output's weights have a scale of their own, and so have each token's inputs, which
//! keeps a token's result apart from the rest of its batch.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::{ExtendInit, MinMax, Quantize};

use super::BATCH;
use crate::Error;
use crate::weights::Weights;

type Gemm = GemmExecutor<u8, i8, i32>;

// Making one asks the processor what it can do, which is slow on a virtual machine.
thread_local!(static GEMM: Gemm = Gemm::new());

/// Names all that decides a vector's bits beside the model. Raise the number when a change to this crate moves one.
pub(crate) fn arithmetic() -> String {
    let gemm = Gemm::new();
    format!("1 {} {}", gemm.kernel_name(), gemm.may_saturate())
}

pub(super) struct Linear {
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    biases: Vec<f32>,
}

/// The integers of one product.
#[derive(Default)]
pub(super) struct Integers {
    inputs: Vec<u8>,
    sums: Vec<i32>,
}

impl Linear {
    /// The products `names`, side by side.
    pub fn read(weights: &Weights, names: &[String], inputs: usize, outputs: usize) -> Result<Self, Error> {
        let (gemm, mut integers, mut scales, mut biases) = (Gemm::new(), Vec::new(), Vec::new(), Vec::new());
        // Without VNNI, x86 adds two products in 16 bits.
        let limit = if gemm.may_saturate() { 64.0 } else { 127.0 };
        for name in names {
            for row in weights.get(&format!("{name}.weight"), &[outputs, inputs])?.chunks_exact(inputs) {
                let (least, most) = MinMax::new(row).dispatch();
                let scale = *scales.push_mut(most.max(-least).max(1e-30) / limit);
                quantize(row, scale, 128, &mut integers);
            }
            biases.extend(weights.get(&format!("{name}.bias"), &[outputs])?);
        }
        let signed: Vec<i8> = integers.into_iter().map(|value| value.wrapping_sub(128) as i8).collect();
        let weights = gemm.prepack_b(NdTensorView::from_data([scales.len(), inputs], &signed[..]).transposed());
        Ok(Self { weights, scales, biases })
    }

    pub fn inputs(&self) -> usize {
        self.weights.rows()
    }

    /// Replaces `outputs` with a row for each of `inputs`.
    pub fn apply(&self, inputs: &[f32], outputs: &mut Vec<f32>, integers: &mut Integers) {
        let (depth, width) = (self.inputs(), self.scales.len());
        outputs.resize(inputs.len() / depth * width, 0.0);
        for (inputs, outputs) in inputs.chunks(BATCH * depth).zip(outputs.chunks_mut(BATCH * width)) {
            integers.inputs.clear();
            let (steps, zeros): (Vec<f32>, Vec<u8>) = (inputs.chunks_exact(depth))
                .map(|row| {
                    let (least, most) = MinMax::new(row).dispatch();
                    let step = (most.max(0.0) - least.min(0.0)).max(1e-30) / 255.0;
                    let zero = (0.5 - least / step) as u8;
                    quantize(row, step, zero, &mut integers.inputs);
                    (step, zero)
                })
                .unzip();
            let sums = GEMM.with(|gemm| {
                // Packed here once, and not again for each block of columns.
                let rows = NdTensorView::from_data([steps.len(), depth], &integers.inputs[..]);
                let rows = gemm.prepack_a_quantized(rows, QuantParams { zero_point: &zeros })?;
                integers.sums.reserve(outputs.len());
                let sums = &mut integers.sums.spare_capacity_mut()[..outputs.len()];
                gemm.gemm_uninit(sums, GemmInputA::Packed(&rows), GemmInputB::Packed(&self.weights), Default::default())
            });
            let sums = sums.expect("the shapes agree");
            fearless_simd::dispatch!(textem_math::kernels::best_level(), _simd => self.rescale(sums, &steps, outputs));
        }
    }

    #[inline(always)]
    fn rescale(&self, sums: &[i32], steps: &[f32], outputs: &mut [f32]) {
        let width = self.scales.len();
        for ((outputs, sums), step) in outputs.chunks_exact_mut(width).zip(sums.chunks_exact(width)).zip(steps) {
            for (((output, &sum), scale), bias) in outputs.iter_mut().zip(sums).zip(&self.scales).zip(&self.biases) {
                *output = sum as f32 * (step * scale) + bias;
            }
        }
    }
}

/// Appends `values`, counted in steps from `zero`.
fn quantize(values: &[f32], step: f32, zero: u8, integers: &mut Vec<u8>) {
    integers.reserve(values.len());
    integers.extend_init(|spare| Quantize::new(values, &mut spare[..values.len()], step.recip(), zero).dispatch());
}
