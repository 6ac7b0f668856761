//! One layer of the transformer.

use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::BATCH;
use super::attention::{Attention, Scores};
use super::linear::{Integers, Linear};
use super::norm::Norm;
use crate::Error;
use crate::config::{Family, Shape};
use crate::weights::Weights;

pub(super) struct Layer {
    /// To queries, keys and values.
    project: Linear,
    merge: Linear,
    after_attention: Norm,
    widen: Linear,
    narrow: Linear,
    after_all: Norm,
}

/// A thread's buffers.
#[derive(Default)]
pub(crate) struct Workspace {
    projected: Vec<f32>,
    attended: Vec<f32>,
    wide: Vec<f32>,
    change: Vec<f32>,
    scores: Scores,
    integers: Integers,
}

/// A family's name for its stack of layers, and for each part of one.
fn names(family: Family) -> (&'static str, [&'static str; 8]) {
    let [widen, narrow, last] = ["intermediate.dense", "output.dense", "output.LayerNorm"];
    match family {
        Family::Bert | Family::Roberta => {
            let [query, key, value] = ["attention.self.query", "attention.self.key", "attention.self.value"];
            (
                "encoder",
                [query, key, value, "attention.output.dense", "attention.output.LayerNorm", widen, narrow, last],
            )
        }
        Family::Mpnet => {
            let [query, key, value] = ["attention.attn.q", "attention.attn.k", "attention.attn.v"];
            ("encoder", [query, key, value, "attention.attn.o", "attention.LayerNorm", widen, narrow, last])
        }
        Family::Distilbert => {
            let [query, key, value] = ["attention.q_lin", "attention.k_lin", "attention.v_lin"];
            let [widen, narrow, last] = ["ffn.lin1", "ffn.lin2", "output_layer_norm"];
            ("transformer", [query, key, value, "attention.out_lin", "sa_layer_norm", widen, narrow, last])
        }
    }
}

impl Layer {
    pub fn read(weights: &Weights, prefix: &str, number: usize, shape: &Shape) -> Result<Self, Error> {
        let ((stack, parts), width, inner) = (names(shape.family), shape.width, shape.inner_width);
        let [query, key, value, merge, after_attention, widen, narrow, after_all] =
            parts.map(|part| format!("{prefix}{stack}.layer.{number}.{part}"));
        Ok(Self {
            project: Linear::read(weights, &[query, key, value], width, width)?,
            merge: Linear::read(weights, &[merge], width, width)?,
            after_attention: Norm::read(weights, &after_attention, shape)?,
            widen: Linear::read(weights, &[widen], width, inner)?,
            narrow: Linear::read(weights, &[narrow], inner, width)?,
            after_all: Norm::read(weights, &after_all, shape)?,
        })
    }

    /// `states` has a row for each token of `texts`.
    pub fn apply(&self, states: &mut [f32], texts: &[Vec<u32>], attention: &Attention, workspace: &mut Workspace) {
        let Workspace { projected, attended, wide, change, scores, integers } = workspace;
        let (width, mut start) = (self.project.inputs(), 0);
        self.project.apply(states, projected, integers);
        attended.resize(states.len(), 0.0);
        for tokens in texts {
            let end = start + tokens.len() * width;
            attention.apply(&projected[3 * start..3 * end], &mut attended[start..end], scores);
            start = end;
        }
        for (states, attended) in states.chunks_mut(BATCH * width).zip(attended.chunks(BATCH * width)) {
            self.merge.apply(attended, change, integers);
            self.after_attention.add_and_apply(states, change);
            self.widen.apply(states, wide, integers);
            Gelu {}.map_mut(wide);
            self.narrow.apply(wide, change, integers);
            self.after_all.add_and_apply(states, change);
        }
    }
}
