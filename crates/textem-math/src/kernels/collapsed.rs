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
//! one line at a time, and a run shares one vector division. Topics go in tiles of up to four vectors, so that the
//! document's side of a tile stays in registers for a whole run.

use fearless_simd::{f32x16, prelude::*};

use super::elementwise::ln;
use super::{each_tile, prefetch, prefetch_to_write, vectorized};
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
    /// How much of a token is left out: 1, or 0 for plain EM.
    pub left_out: f32,
}

/// Working rows, reused from one visit to the next.
pub struct Scratch {
    /// N_dk + α_k, that times c_k, and the new N_dk.
    document: Table<f32>,
    /// φ' of each word in a run, before it is normalized, tile by tile.
    shares: Table<f32>,
}

impl Scratch {
    /// Room for so many topics.
    pub fn new(topics: usize) -> Self {
        Self { document: Table::zeros(3, topics), shares: Table::zeros(RUN, topics) }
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

type Entries<'a> = (&'a [u32], &'a [f32]);

impl Topics<'_> {
    /// Visits a training document, whose tokens are part of the topics' counts. Reads N_dk from `counts`, and adds
    /// each word's new counts to `tally`.
    pub fn train<'s>(
        &self,
        entries: Entries<'_>,
        counts: &[f32],
        (tally, scales): (&mut Tally<f32>, &Scales<f32>),
        scratch: &'s mut Scratch,
    ) -> Visit<'s> {
        let tally = (tally.cells.padded_mut().as_chunks_mut().0, &scales.0[..], tally.rounding);
        let (length, log) = vectorized!(simd => self.visit::<_, true>(simd, entries, counts, tally, scratch));
        Visit { counts: scratch.document.row(2), length, log }
    }

    /// Visits a new document, whose tokens are not part of the topics' counts, and returns its new N_dk.
    pub fn infer<'s>(&self, entries: Entries<'_>, counts: &[f32], scratch: &'s mut Scratch) -> &'s [f32] {
        vectorized!(simd => self.visit::<_, false>(simd, entries, counts, (&mut [], &[], 0.0), scratch));
        scratch.document.row(2)
    }

    #[inline(always)]
    fn visit<S: Simd, const TRAINING: bool>(
        &self,
        simd: S,
        (ids, counts): Entries<'_>,
        document: &[f32],
        (cells, scales, rounding): (&mut [[i32; 16]], &[f32], f32),
        scratch: &mut Scratch,
    ) -> (f32, f32) {
        let width = self.counts.stride() / f32::LANES;
        let [words, alpha, inverse_totals, document] =
            [self.counts.padded(), self.alpha, self.inverse_totals, document].map(|row| row.as_chunks::<16>().0);
        let (smoothed, rest) = scratch.document.padded_mut().as_chunks_mut::<16>().0.split_at_mut(width);
        let ((weights, new), shares) = (rest.split_at_mut(width), scratch.shares.padded_mut().as_chunks_mut::<16>().0);
        let (zero, eta) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, self.eta));

        let mut prior_part = zero;
        for index in 0..width {
            let sum = load(simd, &document[index]) + load(simd, &alpha[index]);
            let weight = sum * load(simd, &inverse_totals[index]);
            (smoothed[index], weights[index], new[index]) = (*sum, *weight, *zero);
            prior_part = weight.mul_add(eta, prior_part);
        }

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
            each_tile!(width, |first, SIZE| {
                let weights = *tile::<_, SIZE>(weights, first);
                for (&id, partial) in run.iter().zip(&mut partial) {
                    let mut sum = if first == 0 { prior_part } else { *partial };
                    for (word, weight) in tile::<_, SIZE>(words, id as usize * width + first).iter().zip(&weights) {
                        sum = load(simd, word).mul_add(load(simd, weight), sum);
                    }
                    *partial = sum;
                }
            });
            // A fractional count holds only that fraction of a token to leave out.
            let own = (-tokens.min(self.left_out) / totals(&partial)).to_array();

            each_tile!(width, |first, SIZE| {
                let [weights, smoothed] = [*tile::<_, SIZE>(weights, first), *tile(smoothed, first)];
                let [alpha, inverse_totals] = [*tile::<_, SIZE>(alpha, first), *tile(inverse_totals, first)];
                let shares = shares[RUN * first..].as_chunks_mut::<SIZE>().0;
                for (place, ((&id, partial), shares)) in run.iter().zip(&mut partial).zip(shares).enumerate() {
                    let (row, mut sum) = (id as usize * width + first, if first == 0 { zero } else { *partial });
                    let next_row = *ids.get(start + RUN + place).unwrap_or(&id) as usize * width + first;
                    for (index, word) in tile::<_, SIZE>(words, row).iter().enumerate() {
                        let word = load(simd, word) + eta;
                        let product = word * load(simd, &weights[index]);
                        let in_document =
                            product.mul_add(own[place], load(simd, &smoothed[index])).max(load(simd, &alpha[index]));
                        let in_word = if TRAINING { product.mul_add(own[place], word).max(eta) } else { word };
                        let share = in_document * load(simd, &inverse_totals[index]) * in_word;
                        (shares[index], sum) = (*share, sum + share);
                        if TRAINING {
                            prefetch_to_write(cells, row + index);
                            prefetch(words, next_row + index);
                        }
                    }
                    *partial = sum;
                }
            });
            let sums = totals(&partial);
            let factors = (tokens / sums).to_array();

            each_tile!(width, |first, SIZE| {
                let mut sums = *tile::<_, SIZE>(new, first);
                for ((&id, &factor), shares) in
                    run.iter().zip(&factors).zip(shares[RUN * first..].as_chunks::<SIZE>().0)
                {
                    for (sum, share) in sums.iter_mut().zip(shares) {
                        *sum = *load(simd, share).mul_add(factor, load(simd, sum));
                    }
                    if TRAINING {
                        let (cells, fixed) =
                            (&mut cells[id as usize * width + first..][..SIZE], factor * scales[id as usize]);
                        for (cells, share) in cells.iter_mut().zip(shares) {
                            f32::add_fixed(simd, load(simd, share).mul_add(fixed, rounding), cells);
                        }
                    }
                }
                new[first..][..SIZE].copy_from_slice(&sums);
            });
            if TRAINING {
                (length, log) = (length + tokens, ln(sums).mul_add(tokens, log));
            }
        }
        (length.reduce_sum(), log.reduce_sum())
    }
}

#[inline(always)]
fn tile<T, const SIZE: usize>(lines: &[T], first: usize) -> &[T; SIZE] {
    lines[first..first + SIZE].try_into().expect("the range has that size")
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
