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
use super::{GROUP, group_rows, load, prefetch, store, vectorized};
use crate::{Real, Scales, Table, Tally};

const RUN: usize = 16;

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
    /// N_dk + α_k, that times c_k, and the new N_dk.
    document: Table<f32>,
    /// φ' of each word in a run, before it is normalized.
    shares: Table<f32>,
}

impl Scratch {
    /// Room for so many topics.
    pub fn new(topics: usize) -> Self {
        Self { document: Table::zeros(3, topics), shares: Table::zeros(RUN, topics) }
    }
}

impl Topics<'_> {
    /// Visits a training document, whose tokens are part of the topics' counts. Reads N_dk from `document`, adds
    /// each word's new counts to `tally`, and returns the new N_dk with Σ_w x_w ln Σ_k φ'_k (before normalizing).
    pub fn train<'s>(
        &self,
        (ids, counts): (&[u32], &[f32]),
        document: &[f32],
        (tally, scales): (&mut Tally<f32>, &Scales<f32>),
        scratch: &'s mut Scratch,
    ) -> (&'s [f32], f32) {
        let log =
            vectorized!(simd => self.visit::<_, true>(simd, ids, counts, document, Some((tally, scales)), scratch));
        (scratch.document.row(2), log)
    }

    /// Visits a new document, whose tokens are not part of the topics' counts, and returns its new N_dk.
    pub fn infer<'s>(&self, (ids, counts): (&[u32], &[f32]), document: &[f32], scratch: &'s mut Scratch) -> &'s [f32] {
        vectorized!(simd => self.visit::<_, false>(simd, ids, counts, document, None, scratch));
        scratch.document.row(2)
    }

    #[inline(always)]
    fn visit<S: Simd, const TRAINING: bool>(
        &self,
        simd: S,
        ids: &[u32],
        counts: &[f32],
        document: &[f32],
        mut tally: Option<(&mut Tally<f32>, &Scales<f32>)>,
        scratch: &mut Scratch,
    ) -> f32 {
        let stride = self.counts.stride();
        let width = stride / f32::LANES;
        let (alpha, inverse_totals) = (&self.alpha[..stride], &self.inverse_totals[..stride]);
        let (smoothed, rest) = scratch.document.padded_mut().split_at_mut(stride);
        let (weights, new) = rest.split_at_mut(stride);
        let new = &mut new[..stride];
        let (zero, eta) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, self.eta));

        let mut prior_part = zero;
        for index in 0..width {
            let sum = load(simd, document, index) + load(simd, alpha, index);
            let weight = sum * load(simd, inverse_totals, index);
            store::<S, f32>(sum, smoothed, index);
            store::<S, f32>(weight, weights, index);
            store::<S, f32>(zero, new, index);
            prior_part = weight.mul_add(eta, prior_part);
        }

        let mut log = zero;
        let mut partial = [prior_part; RUN];
        for (number, (run, run_counts)) in ids.chunks(RUN).zip(counts.chunks(RUN)).enumerate() {
            for (group, partial) in run.chunks(GROUP).zip(partial.as_chunks_mut::<GROUP>().0) {
                let rows = group_rows(self.counts, group);
                let mut sums = [prior_part; GROUP];
                for index in 0..width {
                    let weight = load(simd, weights, index);
                    for member in 0..GROUP {
                        sums[member] = load(simd, rows[member], index).mul_add(weight, sums[member]);
                    }
                }
                *partial = sums;
            }
            // A fractional count holds only that fraction of a token to leave out.
            let mut tokens = [0.0; RUN];
            tokens[..run_counts.len()].copy_from_slice(run_counts);
            let tokens = f32x16::load_array(simd, tokens);
            let own = (-tokens.min(1.0) / totals(&partial)).to_array();

            let shares = scratch.shares.padded_mut();
            let groups = run.chunks(GROUP).zip(shares.chunks_exact_mut(GROUP * stride));
            for (place, (group, shares)) in groups.enumerate() {
                if let Some((tally, _)) = &tally {
                    group.iter().for_each(|&id| prefetch(tally.0.row(id as usize)));
                    let ahead = ids.get((number + 1) * RUN + place * GROUP..).unwrap_or_default();
                    ahead.iter().take(GROUP).for_each(|&id| prefetch(self.counts.row(id as usize)));
                }
                let rows = group_rows(self.counts, group);
                let shares = split_rows(shares, stride);
                let own: [f32; GROUP] = own.as_chunks().0[place];
                let mut sums = [zero; GROUP];
                for index in 0..width {
                    let (weight, smoothed) = (load(simd, weights, index), load(simd, smoothed, index));
                    let (alpha, inverse_total) = (load(simd, alpha, index), load(simd, inverse_totals, index));
                    for member in 0..GROUP {
                        let word = load(simd, rows[member], index) + eta;
                        let product = word * weight;
                        let in_document = product.mul_add(own[member], smoothed).max(alpha);
                        let in_word = if TRAINING { product.mul_add(own[member], word).max(eta) } else { word };
                        let share = in_document * inverse_total * in_word;
                        store::<S, f32>(share, shares[member], index);
                        sums[member] += share;
                    }
                }
                partial.as_chunks_mut().0[place] = sums;
            }
            let sums = totals(&partial);
            let factors = (tokens / sums).to_array();
            if TRAINING {
                log = ln(sums).mul_add(tokens, log);
            }

            for ((&id, &factor), shares) in run.iter().zip(&factors).zip(shares.chunks_exact(stride)) {
                if let Some((tally, scales)) = &mut tally {
                    let fixed = factor * scales.of(id as usize);
                    let cells = &mut tally.0.row_mut(id as usize)[..stride];
                    for index in 0..width {
                        let share = load(simd, shares, index);
                        store::<S, f32>(share.mul_add(factor, load(simd, new, index)), new, index);
                        f32::add_fixed(simd, share.mul_add(fixed, 0.5), &mut cells[index * 16..][..16]);
                    }
                } else {
                    for index in 0..width {
                        store::<S, f32>(load(simd, shares, index).mul_add(factor, load(simd, new, index)), new, index);
                    }
                }
            }
        }
        log.reduce_sum()
    }
}

#[inline(always)]
fn split_rows(rows: &mut [f32], stride: usize) -> [&mut [f32]; GROUP] {
    let (first, rest) = rows.split_at_mut(stride);
    let (second, rest) = rest.split_at_mut(stride);
    let (third, rest) = rest.split_at_mut(stride);
    [first, second, third, &mut rest[..stride]]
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
