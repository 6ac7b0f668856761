//! One visit to a document in collapsed variational LDA.
//!
//! With N_dk the document's expected topic counts, N_wk a word's, and c_k = 1/(N_k + Vη):
//!
//! ```text
//! φ_k  ∝ (N_dk + α_k)(N_wk + η) c_k                      the token's own share of those counts
//! φ'_k ∝ ((N_dk − φ_k)₊ + α_k)((N_wk − φ_k)₊ + η) c_k    its new share, with the old one left out
//! ```
//!
//! Each line ends in a sum over topics and a division, which are slow to finish. So words go through in runs of 16,
//! one line at a time, and a run shares one vector division.

use fearless_simd::{f32x16, prelude::*};

use super::elementwise::ln;
use super::{prefetch, vectorized};
use crate::{Real, Scales, Table, Tally};

const RUN: usize = 16;

type Line = [f32; 16];

/// What a visit reads besides the document. Rows are padded.
pub struct Topics<'a> {
    /// N_wk, one row a word.
    pub counts: &'a Table<f32>,
    /// c_k.
    pub inverse_totals: &'a [f32],
    /// α_k.
    pub alpha: &'a [f32],
    /// η.
    pub eta: f32,
}

/// Working rows, reused from one visit to the next.
pub struct Scratch {
    /// The new N_dk.
    new: Vec<f32>,
    /// What a [`Document`] holds, when it is too wide for registers.
    document: Table<f32>,
    /// φ' of each word in a run, before it is normalized.
    shares: Table<f32>,
}

impl Scratch {
    /// Room for so many topics.
    pub fn new(topics: usize) -> Self {
        let shares = Table::zeros(RUN, topics);
        Self { new: shares.blank_row(), document: Table::zeros(5, topics), shares }
    }
}

/// The outcome of a training visit.
pub struct Visit<'a> {
    /// The new N_dk.
    pub counts: &'a [f32],
    /// The document's tokens.
    pub length: f32,
    /// Σ_w x_w ln Σ_k φ'_k, before φ' is normalized.
    pub log: f32,
}

/// The rows that stay the same for all words of a document, and the one that they add to.
struct Document<'a> {
    alpha: &'a mut [Line],
    inverse_totals: &'a mut [Line],
    /// N_dk + α_k.
    smoothed: &'a mut [Line],
    /// (N_dk + α_k) c_k.
    weights: &'a mut [Line],
    new: &'a mut [Line],
}

type Entries<'a> = (&'a [u32], &'a [f32]);
type Target<'a> = Option<(&'a mut Tally<f32>, &'a Scales<f32>)>;

impl Topics<'_> {
    /// Visits a training document, whose tokens are part of the topics' counts. Reads N_dk from `counts`, and adds
    /// each word's new counts to `tally`.
    pub fn train<'s>(
        &self,
        entries: Entries<'_>,
        counts: &[f32],
        tally: (&mut Tally<f32>, &Scales<f32>),
        scratch: &'s mut Scratch,
    ) -> Visit<'s> {
        let (length, log) = self.visit::<true>(entries, counts, Some(tally), scratch);
        Visit { counts: &scratch.new, length, log }
    }

    /// Visits a new document, whose tokens are not part of the topics' counts, and returns its new N_dk.
    pub fn infer<'s>(&self, entries: Entries<'_>, counts: &[f32], scratch: &'s mut Scratch) -> &'s [f32] {
        self.visit::<false>(entries, counts, None, scratch);
        &scratch.new
    }

    /// Rows of up to four vectors have code of their own, which keeps the document in registers.
    fn visit<const TRAINING: bool>(
        &self,
        entries: Entries<'_>,
        counts: &[f32],
        tally: Target<'_>,
        scratch: &mut Scratch,
    ) -> (f32, f32) {
        let visit = match self.counts.stride() / f32::LANES {
            1 => Self::visit_at::<TRAINING, 1>,
            2 => Self::visit_at::<TRAINING, 2>,
            3 => Self::visit_at::<TRAINING, 3>,
            4 => Self::visit_at::<TRAINING, 4>,
            _ => Self::visit_at::<TRAINING, 0>,
        };
        visit(self, entries, counts, tally, scratch)
    }

    /// A `WIDTH` of 0 stands for any.
    fn visit_at<const TRAINING: bool, const WIDTH: usize>(
        &self,
        entries: Entries<'_>,
        counts: &[f32],
        tally: Target<'_>,
        scratch: &mut Scratch,
    ) -> (f32, f32) {
        vectorized!(simd => {
            let mut registers = [[[0.0; 16]; WIDTH]; 5];
            let (width, lines) = match WIDTH {
                0 => (self.counts.stride() / f32::LANES, scratch.document.padded_mut().as_chunks_mut().0),
                _ => (WIDTH, registers.as_flattened_mut()),
            };
            let (alpha, lines) = lines.split_at_mut(width);
            let (inverse_totals, lines) = lines.split_at_mut(width);
            let (smoothed, lines) = lines.split_at_mut(width);
            let (weights, lines) = lines.split_at_mut(width);
            let mut document = Document { alpha, inverse_totals, smoothed, weights, new: &mut lines[..width] };
            let prior_part = self.start(simd, counts, &mut document);
            let sums = self.sweep::<_, TRAINING>(simd, entries, (&mut document, prior_part), tally, &mut scratch.shares);
            scratch.new.as_chunks_mut().0[..width].copy_from_slice(document.new);
            sums
        })
    }

    /// Fills in the document's rows, and returns η (N_dk + α_k) c_k, summed down to one vector.
    #[inline(always)]
    fn start<S: Simd>(&self, simd: S, counts: &[f32], document: &mut Document<'_>) -> f32x16<S> {
        let mut sum = f32x16::splat(simd, 0.0);
        for index in 0..document.new.len() {
            document.alpha[index] = self.alpha.as_chunks().0[index];
            document.inverse_totals[index] = self.inverse_totals.as_chunks().0[index];
            let smoothed = load(simd, &counts.as_chunks().0[index]) + load(simd, &document.alpha[index]);
            let weight = smoothed * load(simd, &document.inverse_totals[index]);
            (document.smoothed[index], document.weights[index], document.new[index]) = (*smoothed, *weight, [0.0; 16]);
            sum += weight;
        }
        sum * self.eta
    }

    #[inline(always)]
    fn sweep<S: Simd, const TRAINING: bool>(
        &self,
        simd: S,
        (ids, counts): Entries<'_>,
        (document, prior_part): (&mut Document<'_>, f32x16<S>),
        tally: Target<'_>,
        shares: &mut Table<f32>,
    ) -> (f32, f32) {
        let Document { alpha, inverse_totals, smoothed, weights, new } = document;
        let width = new.len();
        let (words, shares): (&[Line], &mut [Line]) =
            (self.counts.padded().as_chunks().0, shares.padded_mut().as_chunks_mut().0);
        let (cells, scales): (&mut [[i32; 16]], &[f32]) = match tally {
            Some((tally, scales)) => (tally.0.padded_mut().as_chunks_mut().0, &scales.0),
            None => (&mut [], &[]),
        };
        let row = |id: u32| id as usize * width..id as usize * width + width;
        let (zero, eta) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, self.eta));
        let (mut length, mut log, mut partial) = (zero, zero, [prior_part; RUN]);

        for (start, run) in (0..).step_by(RUN).zip(ids.chunks(RUN)) {
            let mut padded = [0.0; RUN];
            let tokens = load(
                simd,
                counts[start..].first_chunk().unwrap_or_else(|| {
                    padded[..run.len()].copy_from_slice(&counts[start..]);
                    &padded
                }),
            );
            for (&id, partial) in run.iter().zip(&mut partial) {
                let (word, mut sum) = (&words[row(id)], prior_part);
                for index in 0..width {
                    sum = load(simd, &word[index]).mul_add(load(simd, &weights[index]), sum);
                }
                *partial = sum;
            }
            // A fractional count holds only that fraction of a token to leave out.
            let own = (-tokens.min(1.0) / totals(&partial)).to_array();

            for (place, (&id, partial)) in run.iter().zip(&mut partial).enumerate() {
                let (word, shares, mut sum) = (&words[row(id)], &mut shares[row(place as u32)], zero);
                let next = &words[row(*ids.get(start + RUN + place).unwrap_or(&id))];
                let cells = if TRAINING { &cells[row(id)] } else { &[] };
                for index in 0..width {
                    let word = load(simd, &word[index]) + eta;
                    let product = word * load(simd, &weights[index]);
                    let in_document =
                        product.mul_add(own[place], load(simd, &smoothed[index])).max(load(simd, &alpha[index]));
                    let in_word = if TRAINING { product.mul_add(own[place], word).max(eta) } else { word };
                    let share = in_document * load(simd, &inverse_totals[index]) * in_word;
                    (shares[index], sum) = (*share, sum + share);
                    if TRAINING {
                        prefetch(&cells[index]);
                        prefetch(&next[index]);
                    }
                }
                *partial = sum;
            }
            let sums = totals(&partial);
            let factors = (tokens / sums).to_array();

            for (place, (&id, factor)) in run.iter().zip(factors).enumerate() {
                let shares = &shares[row(place as u32)];
                let (cells, fixed) =
                    if TRAINING { (&mut cells[row(id)], factor * scales[id as usize]) } else { (&mut [][..], 0.0) };
                for index in 0..width {
                    let share = load(simd, &shares[index]);
                    new[index] = *share.mul_add(factor, load(simd, &new[index]));
                    if TRAINING {
                        f32::add_fixed(simd, share.mul_add(fixed, 0.5), &mut cells[index]);
                    }
                }
            }
            if TRAINING {
                (length, log) = (length + tokens, ln(sums).mul_add(tokens, log));
            }
        }
        (length.reduce_sum(), log.reduce_sum())
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line) -> f32x16<S> {
    f32x16::load_array_ref(simd, line)
}

/// Lane i of the result is the sum of the lanes of vector i.
#[inline(always)]
fn totals<S: Simd>(vectors: &[f32x16<S>; RUN]) -> f32x16<S> {
    let mut level = *vectors;
    for pairs in [8, 4, 2, 1] {
        for pair in 0..pairs {
            let (even, odd) = level[2 * pair].deinterleave(level[2 * pair + 1]);
            level[pair] = even + odd;
        }
    }
    level[0]
}
