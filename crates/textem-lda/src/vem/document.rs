//! The E-step for one document: Blei, Ng and Jordan (2003), equations 6 to 8 and 15.
//!
//! φ_wk ∝ β_kw exp ψ(γ_k) is never stored. Both factors are scaled so that their largest is 1, and kept above a floor,
//! so no sum can underflow and no guard is needed that would swallow tokens.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_corpus::Row;
use textem_math::{Real, Scales, Table, Tally, digamma, kernels, ln_gamma};

use crate::VemParams;
use crate::vem::LOG_OF_ZERO;

/// β, one row a word, each row divided by its largest entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct WordWeights<T: Real> {
    rows: Table<T>,
    /// The logarithm of what each row was divided by.
    log_scales: Vec<f64>,
}

impl<T: Real> WordWeights<T> {
    /// Runs on the calling thread alone. A model makes its weights on first use while other threads wait, and one that
    /// handed out work then could be handed a task that waits too.
    pub fn of(counts: &Table<T>, totals: &[f64]) -> Self {
        let (mut rows, set_row) = (Table::zeros(counts.rows(), counts.columns()), row_setter(totals));
        let log_scales = (0..counts.rows()).map(|word| set_row(rows.row_mut(word), counts.values(word))).collect();
        Self { rows, log_scales }
    }

    /// β_kw ∝ `counts`.
    pub fn set(&mut self, counts: &Table<T>) {
        let (rows, set_row) = (self.rows.par_rows_mut().zip(&mut self.log_scales), row_setter(&counts.column_totals()));
        rows.enumerate().for_each(|(word, (row, log_scale))| *log_scale = set_row(row, counts.values(word)));
    }

    pub fn topics(&self) -> usize {
        self.rows.columns()
    }

    /// What the scaling takes out of the corpus's bound.
    pub fn log_scale(&self, word_totals: &[f64]) -> f64 {
        self.log_scales.iter().zip(word_totals).map(|(log_scale, total)| log_scale * total).sum()
    }
}

/// Sets a word's row from its counts in topics of these sizes, and returns the logarithm of what it was divided by.
fn row_setter<T: Real>(totals: &[f64]) -> impl Fn(&mut [T], &[T]) -> f64 + Sync + use<T> {
    let inverse_totals: Vec<f64> = totals.iter().map(|total| total.max(f64::MIN_POSITIVE).recip()).collect();
    let zero = LOG_OF_ZERO.exp();
    move |row, counts| {
        let betas = || counts.iter().zip(&inverse_totals).map(|(&count, inverse)| (count.into() * inverse).max(zero));
        let largest = betas().fold(0.0, f64::max);
        let scale = largest.recip();
        row.iter_mut().zip(betas()).for_each(|(weight, beta)| *weight = T::of((beta * scale).max(T::FLOOR.into())));
        largest.ln()
    }
}

/// One thread's working rows.
pub(crate) struct DocumentStep<T> {
    topics: usize,
    /// ψ(γ_k), then exp(ψ(γ_k) − max ψ).
    factors: Vec<T>,
    sums: Vec<T>,
    /// For each word: Σ_k β_kw factor_k, and its count over that.
    normalizers: Vec<T>,
    ratios: Vec<T>,
}

impl<T: Real> DocumentStep<T> {
    pub fn new(topics: usize) -> Self {
        let row = vec![T::zero(); Table::<T>::stride_for(topics)];
        Self { topics, factors: row.clone(), sums: row, normalizers: Vec::new(), ratios: Vec::new() }
    }

    /// Repeats γ_k = α_k + Σ_w x_w φ_wk, for all words at once, from `gamma` if it is `carried` and else from α + N/K.
    pub fn update_gamma(
        &mut self,
        weights: &WordWeights<T>,
        alpha: &[T],
        document: Row<'_>,
        gamma: &mut [T],
        carried: bool,
        settings: &VemParams,
    ) {
        if !carried {
            let even = T::of(document.length() / self.topics as f64);
            gamma[..self.topics].iter_mut().zip(alpha).for_each(|(weight, &alpha)| *weight = alpha + even);
        }
        for _ in 0..settings.rounds {
            self.weigh_words(weights, document, gamma);
            self.sums.fill(T::zero());
            kernels::add_rows(&weights.rows, document.ids, &self.ratios, &mut self.sums);
            let (tolerance, mut moving) = (T::of(settings.round_tolerance), false);
            for (((weight, &alpha), &factor), &sum) in gamma.iter_mut().zip(alpha).zip(&self.factors).zip(&self.sums) {
                let new = alpha + factor * sum;
                moving |= (new - std::mem::replace(weight, new)).abs() >= tolerance;
            }
            if !moving {
                break;
            }
        }
    }

    /// Sets the factors, normalizers and ratios for this γ, and returns the largest ψ(γ_k).
    fn weigh_words(&mut self, weights: &WordWeights<T>, document: Row<'_>, gamma: &[T]) -> T {
        // The padding repeats a real value, so that whole vectors can be used.
        self.factors.copy_from_slice(gamma);
        self.factors[self.topics..].fill(gamma[0]);
        T::digamma_all(&mut self.factors);
        let largest = kernels::largest(&self.factors);
        self.factors.iter_mut().for_each(|factor| *factor -= largest);
        T::exp_all(&mut self.factors);

        self.normalizers.resize(document.ids.len(), T::zero());
        kernels::dot_rows(&weights.rows, document.ids, &self.factors, &mut self.normalizers);
        self.ratios.clear();
        self.ratios
            .extend(document.counts.iter().zip(&self.normalizers).map(|(&count, &sum)| T::of(count.into()) / sum));
        largest
    }

    /// Tallies x_w φ_wk. Returns the document's bound, without the terms that are the same whatever γ is, and
    /// Σ_k E_k, where E_k = ψ(γ_k) − ψ(Σγ). With φ at its optimum, Σ_k φ_wk (E_k + ln β_kw − ln φ_wk) = ln Σ_k β_kw e^E_k.
    pub fn finish(
        &mut self,
        weights: &WordWeights<T>,
        alpha: f64,
        document: Row<'_>,
        gamma: &[T],
        (tally, scales): (&mut Tally<T>, &Scales<T>),
    ) -> (f64, f64) {
        let largest: f64 = self.weigh_words(weights, document, gamma).into();
        kernels::tally_products(tally, scales, document.ids, &self.ratios, &self.factors, &weights.rows);

        let total: f64 = gamma.iter().map(|&weight| weight.into()).sum();
        let (digamma_of_total, mut bound, mut expected_logs) = (digamma(total), -ln_gamma(total), 0.0);
        // Most topics are absent from a document and have the same γ, so its functions are computed once.
        let mut last = (f64::NAN, 0.0, 0.0);
        for weight in gamma[..self.topics].iter().map(|&weight| weight.into()) {
            if weight != last.0 {
                last = (weight, ln_gamma(weight), digamma(weight) - digamma_of_total);
            }
            bound += last.1 + (alpha - weight) * last.2;
            expected_logs += last.2;
        }
        T::ln_all(&mut self.normalizers);
        let word_term = |(&count, &log): (&f32, &T)| f64::from(count) * (log.into() + largest - digamma_of_total);
        (bound + document.counts.iter().zip(&self.normalizers).map(word_term).sum::<f64>(), expected_logs)
    }
}
