//! One visit to a document in collapsed variational LDA.
//!
//! With N_dk the document's expected topic counts, N_wk a word's, and c_k = 1/(N_k + Vη):
//!
//! ```text
//! φ_k  ∝ (N_dk + α_k)(N_wk + η) c_k                      the token's own share of those counts
//! φ'_k ∝ ((N_dk − φ_k)₊ + α_k)((N_wk − φ_k)₊ + η) c_k    its new share, with the old one left out
//! ```
//!
//! A visit that leaves nothing out has φ' = φ, and skips the second formula, which is over half of the work.
//!
//! Each formula ends in a sum over topics and a division, which are slow to finish. So words go through in runs of 16,
//! one formula at a time, and a run shares one vector division. Topics lie in lines of 16, and a visit takes only the
//! lines that are live in its document. They go in tiles of up to four, so that the document's side of a tile stays in
//! registers for a whole run.

use fearless_simd::{f32x4, f32x16, prelude::*};

use super::elementwise::ln;
use super::{each_tile, prefetch, prefetch_to_write, vectorized};
use crate::{Real, Scales, Table, Tally};

const RUN: usize = 16;

type Line = [f32; 16];
type Entries<'a> = (&'a [u32], &'a [f32]);
/// A tally's cells, its scales and its rounding.
type Cells<'a> = (&'a mut [[i32; 16]], &'a [f32], f32);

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
    /// (N_dk + α_k) c_k, and the new N_dk.
    document: Table<f32>,
    /// φ' of each word in a run, before it is normalized, tile by tile.
    shares: Table<f32>,
    /// The lines that visits take, and the others.
    live: Vec<usize>,
    idle: Vec<usize>,
    /// Each word's first line in the table, and its count over its Σ_k φ'_k, as of the last visit.
    rows: Vec<usize>,
    factors: Vec<Line>,
}

impl Scratch {
    /// Room for so many topics, all of them live.
    pub fn new(topics: usize) -> Self {
        let (document, shares) = (Table::zeros(2, topics), Table::zeros(RUN, topics));
        let live = (0..document.stride() / f32::LANES).collect();
        Self { document, shares, live, idle: Vec::new(), rows: Vec::new(), factors: Vec::new() }
    }

    /// Has the next visits take only the lines in which one of a document's padded `counts` is at least `least`, which
    /// must not exceed them all. The counts in the other lines stay as they are.
    pub fn focus(&mut self, counts: &[f32], least: f32) {
        let lines = counts.as_chunks().0;
        let (mut live, mut idle) = (0, 0);
        self.live.resize(lines.len(), 0);
        self.idle.resize(lines.len(), 0);
        // Without a branch, which could not be predicted.
        vectorized!(simd => for (number, line) in lines.iter().enumerate() {
            let is_live = usize::from(load(simd, line).simd_ge(least).any_true());
            (self.live[live], self.idle[idle]) = (number, number);
            (live, idle) = (live + is_live, idle + 1 - is_live);
        });
        self.live.truncate(live);
        self.idle.truncate(idle);
    }

    /// The new N_dk of the last visit.
    pub fn counts(&self) -> &[f32] {
        self.document.row(1)
    }
}

/// The outcome of a training visit.
pub struct Visit {
    /// The document's tokens.
    pub length: f32,
    /// Σ_w x_w ln Σ_k φ'_k, before φ' is normalized.
    pub log: f32,
}

impl Topics<'_> {
    /// Visits a training document, whose tokens are part of the topics' counts. Reads N_dk from `counts`, and adds
    /// each word's new counts to `tally`.
    pub fn train(
        &self,
        entries: Entries<'_>,
        counts: &[f32],
        (tally, scales): (&mut Tally<f32>, &Scales<f32>),
        scratch: &mut Scratch,
    ) -> Visit {
        let cells = (tally.cells.padded_mut().as_chunks_mut().0, &scales.0[..], tally.rounding);
        self.dispatch::<true>(entries, counts, cells, scratch)
    }

    /// Visits a new document, whose tokens are not part of the topics' counts, and returns its new N_dk.
    pub fn infer<'s>(&self, entries: Entries<'_>, counts: &[f32], scratch: &'s mut Scratch) -> &'s [f32] {
        self.dispatch::<false>(entries, counts, (&mut [], &[], 0.0), scratch);
        scratch.counts()
    }

    /// After a visit, gives the idle lines the new N_dk that its words would put there, so that a topic can come alive.
    /// That takes one multiplication for a word and a line.
    pub fn probe(&self, scratch: &mut Scratch) {
        let (words, width) = (self.counts.padded().as_chunks().0, self.counts.stride() / f32::LANES);
        let (weights, new) = scratch.document.padded_mut().as_chunks_mut().0.split_at_mut(width);
        let (idle, factors) = (&scratch.idle, scratch.factors.as_flattened());
        vectorized!(simd => each_tile!(idle.len(), |first, SIZE| {
            let (lines, mut sums) = (*tile::<_, SIZE>(idle, first), [f32x16::splat(simd, 0.0); SIZE]);
            for (&row, &factor) in scratch.rows.iter().zip(factors) {
                for (sum, word) in sums.iter_mut().zip(pick(simd, &words[row..][..width], lines)) {
                    *sum = word.mul_add(factor, *sum);
                }
            }
            for (line, sum) in lines.into_iter().zip(sums) {
                new[line] = *(load(simd, &weights[line]) * sum);
            }
        }));
    }

    fn dispatch<const TRAINING: bool>(
        &self,
        entries: Entries<'_>,
        counts: &[f32],
        cells: Cells<'_>,
        scratch: &mut Scratch,
    ) -> Visit {
        if self.left_out > 0.0 {
            vectorized!(simd => self.visit::<_, TRAINING, true>(simd, entries, counts, cells, scratch))
        } else {
            vectorized!(simd => self.visit::<_, TRAINING, false>(simd, entries, counts, cells, scratch))
        }
    }

    #[inline(always)]
    fn visit<S: Simd, const TRAINING: bool, const LEAVES_OUT: bool>(
        &self,
        simd: S,
        (ids, counts): Entries<'_>,
        document: &[f32],
        (cells, scales, rounding): Cells<'_>,
        scratch: &mut Scratch,
    ) -> Visit {
        let width = self.counts.stride() / f32::LANES;
        let [words, alpha, inverse_totals, document] =
            [self.counts.padded(), self.alpha, self.inverse_totals, document].map(|row| row.as_chunks::<16>().0);
        let (weights, new) = scratch.document.padded_mut().as_chunks_mut::<16>().0.split_at_mut(width);
        let (shares, live) = (scratch.shares.padded_mut().as_chunks_mut::<16>().0, &scratch.live[..]);
        let (zero, eta) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, self.eta));
        // As long as the table, so that one check of a row's bounds serves both.
        let cells = &mut cells[..if TRAINING { words.len() } else { 0 }];

        let ((whole_runs, rest), mut last_run) = (counts.as_chunks(), [0.0; RUN]);
        last_run[..rest.len()].copy_from_slice(rest);

        for line in 0..width {
            let smoothed = load(simd, &document[line]) + load(simd, &alpha[line]);
            (weights[line], new[line]) = (*(smoothed * load(simd, &inverse_totals[line])), document[line]);
        }
        let mut prior_part = zero;
        for &line in live {
            (prior_part, new[line]) = (load(simd, &weights[line]).mul_add(eta, prior_part), *zero);
        }
        let prior_part = prior_part.reduce_sum();

        let (rows, all_factors) = (&mut scratch.rows, &mut scratch.factors);
        rows.clear();
        rows.extend(ids.iter().map(|&id| id as usize * width));
        // The last run fetches ahead too.
        rows.extend([0; RUN]);
        all_factors.clear();
        let (mut length, mut log) = (zero, zero);
        for (start, run) in (0..).step_by(RUN).zip(ids.chunks(RUN)) {
            let tokens = load(simd, whole_runs.get(start / RUN).unwrap_or(&last_run));
            let (rows, next_rows) = (&rows[start..][..run.len()], &rows[start + run.len()..][..run.len()]);
            // The next documents follow this one.
            prefetch(ids, start + 16 * RUN);
            prefetch(counts, start + 16 * RUN);
            let mut units = [0.0; RUN];
            if TRAINING {
                for (unit, &id) in units.iter_mut().zip(run) {
                    *unit = scales[id as usize];
                }
            }

            let mut partial = [[0.0; 4]; RUN];
            each_tile!(live.len(), |first, SIZE| {
                let lines = *tile::<_, SIZE>(live, first);
                let weights = pick(simd, weights, lines);
                for (&row, partial) in rows.iter().zip(&mut partial) {
                    let mut sum = zero;
                    for (index, word) in pick(simd, &words[row..][..width], lines).into_iter().enumerate() {
                        sum = word.mul_add(weights[index], sum);
                    }
                    fold(simd, sum, partial);
                    if TRAINING {
                        for line in lines {
                            prefetch_to_write(cells, row + line);
                        }
                    }
                }
            });
            let mut sums = totals(simd, &partial) + prior_part;

            if LEAVES_OUT {
                // A fractional count holds only that fraction of a token to leave out.
                let own = (-tokens.min(self.left_out) / sums).to_array();
                partial = [[0.0; 4]; RUN];
                each_tile!(live.len(), |first, SIZE| {
                    let lines = *tile::<_, SIZE>(live, first);
                    let (weights, inverse_totals) = (pick(simd, weights, lines), pick(simd, inverse_totals, lines));
                    let (alpha, shares) = (pick(simd, alpha, lines), shares[RUN * first..].as_chunks_mut::<SIZE>().0);
                    for (((&row, &own), partial), shares) in rows.iter().zip(&own).zip(&mut partial).zip(shares) {
                        let mut sum = zero;
                        for (index, word) in pick(simd, &words[row..][..width], lines).into_iter().enumerate() {
                            let (word, weight, inverse_total) = (word + eta, weights[index], inverse_totals[index]);
                            let part = word * own;
                            let in_document =
                                part.mul_add(weight * inverse_total, weight).max(alpha[index] * inverse_total);
                            let share = in_document * if TRAINING { part.mul_add(weight, word).max(eta) } else { word };
                            (shares[index], sum) = (*share, if index == 0 { share } else { sum + share });
                        }
                        fold(simd, sum, partial);
                    }
                });
                // A short run's spare lanes must not be 0.
                sums = totals(simd, &partial).max(f32::MIN_POSITIVE);
            }
            let (factors, fixed) = (*(tokens / sums), *(tokens / sums * load(simd, &units)));
            all_factors.push(factors);

            each_tile!(live.len(), |first, SIZE| {
                let lines = *tile::<_, SIZE>(live, first);
                let (weights, mut sums) = (pick(simd, weights, lines), pick(simd, new, lines));
                let shares = &shares[RUN * first..].as_chunks::<SIZE>().0[..rows.len()];
                for (place, (&row, &next_row)) in rows.iter().zip(next_rows).enumerate() {
                    let (word, cells) =
                        (&words[row..][..width], if TRAINING { &mut cells[row..][..width] } else { &mut [] });
                    for (index, line) in lines.into_iter().enumerate() {
                        let share = match LEAVES_OUT {
                            true => load(simd, &shares[place][index]),
                            false => (load(simd, &word[line]) + eta) * weights[index],
                        };
                        sums[index] = share.mul_add(factors[place], sums[index]);
                        if TRAINING {
                            f32::add_fixed(simd, share.mul_add(fixed[place], rounding), &mut cells[line]);
                            prefetch(words, next_row + line);
                        }
                    }
                }
                for (line, sum) in lines.into_iter().zip(sums) {
                    new[line] = *sum;
                }
            });
            if TRAINING {
                (length, log) = (length + tokens, ln(sums).mul_add(tokens, log));
            }
        }
        Visit { length: length.reduce_sum(), log: log.reduce_sum() }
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

/// Some `lines` of a row.
#[inline(always)]
fn pick<S: Simd, const SIZE: usize>(simd: S, row: &[Line], lines: [usize; SIZE]) -> [f32x16<S>; SIZE] {
    let mut picked = [f32x16::splat(simd, 0.0); SIZE];
    for (vector, line) in picked.iter_mut().zip(lines) {
        *vector = load(simd, &row[line]);
    }
    picked
}

/// Adds the lanes of a `vector` to four `sums`.
#[inline(always)]
fn fold<S: Simd>(simd: S, vector: f32x16<S>, sums: &mut [f32; 4]) {
    let (low, high) = vector.split();
    let (low, high) = (low + high).split();
    *sums = *(low + high + f32x4::load_array_ref(simd, sums));
}

/// Lane i of the result is the total of `sums[i]`.
#[inline(always)]
fn totals<S: Simd>(simd: S, sums: &[[f32; 4]; RUN]) -> f32x16<S> {
    let [a, b, c, d] = pick(simd, sums.as_flattened().as_chunks().0, [0, 1, 2, 3]);
    pair_sums(pair_sums(a, b), pair_sums(c, d))
}

#[inline(always)]
fn pair_sums<S: Simd>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    let (even, odd) = first.deinterleave(second);
    even + odd
}
