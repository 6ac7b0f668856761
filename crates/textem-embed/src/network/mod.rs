//! Tokens to a vector: the embeddings, the transformer's layers, and the head.

mod attention;
mod embeddings;
mod head;
mod layer;
mod linear;
mod norm;

use crate::Error;
use crate::config::{Config, Shape, Step};
use crate::files::Files;
use crate::weights::Weights;
use attention::Attention;
use embeddings::Embeddings;
use head::Head;
use layer::Layer;
pub(crate) use layer::Workspace;
pub(crate) use linear::arithmetic;

/// A batch is full at this many tokens, and the dense products take this many at a time.
pub(crate) const BATCH: usize = 96;

/// The bytes that a network holds, and needs on `threads`.
pub(crate) fn memory(config: &Config, threads: usize) -> u64 {
    let Shape { width, inner_width, layers, positions, .. } = config.shape;
    let [width, inner, layers, positions, longest, batch, threads] =
        [width, inner_width, layers, positions, config.text.max_tokens, BATCH, threads].map(|size| size as u64);
    let dense = config.steps.iter().map(|step| match step {
        Step::Dense(_, dense) => 8 * dense.in_features as u64 * dense.out_features as u64,
        Step::Normalize => 0,
    });
    let widest = inner.max(3 * width);
    let layer = width * (4 * width + 2 * inner) + 32 * (5 * width + inner);
    let packing = 10 * width * widest;
    let workspace = 24 * width * (batch + longest) + 4 * longest * longest + 9 * batch * widest + (2 << 20);
    layers * layer + packing + 8 * positions * width + dense.sum::<u64>() + threads * workspace
}

/// The open files of a network. The table of words stays there, and is read a row at a time.
pub(crate) struct NetworkFiles {
    config: Config,
    transformer: Weights,
    /// One for each dense step.
    dense: Vec<Weights>,
}

impl NetworkFiles {
    pub fn open(files: &mut Files, config: Config) -> Result<Self, Error> {
        let (transformer, mut dense) = (files.weights(&config.folder)?, Vec::new());
        for step in &config.steps {
            if let Step::Dense(folder, _) = step {
                dense.push(files.weights(folder)?);
            }
        }
        if !dense.iter().chain([&transformer]).all(Weights::are_floats) {
            return Err(files.unsupported("its weights are not floats of 16 or 32 bits"));
        }
        Ok(Self { config, transformer, dense })
    }
}

pub(crate) struct Network {
    embeddings: Embeddings,
    attention: Attention,
    layers: Vec<Layer>,
    head: Head,
}

impl Network {
    pub fn build(NetworkFiles { config, transformer, dense }: &NetworkFiles) -> Result<Self, Error> {
        let (shape, prefix) = (&config.shape, &transformer.prefix_of(embeddings::WORDS));
        Ok(Self {
            embeddings: Embeddings::read(transformer, prefix, shape)?,
            attention: Attention::read(transformer, prefix, config)?,
            layers: (0..shape.layers)
                .map(|layer| Layer::read(transformer, prefix, layer, shape))
                .collect::<Result<_, _>>()?,
            head: Head::read(config, dense)?,
        })
    }

    /// Each text's vector. No step lets one text's tokens touch another's.
    pub fn run(
        &self,
        files: &NetworkFiles,
        texts: &[Vec<u32>],
        workspace: &mut Workspace,
    ) -> Result<Vec<Vec<f32>>, Error> {
        let (weights, shape) = (&files.transformer, &files.config.shape);
        let mut states = Vec::with_capacity(texts.iter().map(Vec::len).sum::<usize>() * shape.width);
        for tokens in texts {
            self.embeddings.append(weights, shape, tokens, &mut states)?;
        }
        for layer in &self.layers {
            layer.apply(&mut states, texts, &self.attention, workspace);
        }
        let mut rest = &states[..];
        let mut rows = |tokens| rest.split_off(..tokens * shape.width).expect("a row for each token");
        texts.iter().map(|tokens| weights.finite(self.head.apply(rows(tokens.len())))).collect()
    }
}
