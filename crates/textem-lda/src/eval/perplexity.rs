//! Perplexity by document completion: a document's topics are inferred from a random half of its tokens, and the
//! other half is scored. Unlike a bound, it does not grow with the number of topics or depend on the test set's size.

use rand::{RngExt, SeedableRng};
use rand_distr::Binomial;
use rand_pcg::Pcg64Mcg;
use textem_corpus::Row;
use textem_math::{ExactSum, kernels};

use crate::Inferrer;
use crate::vem::LOG_OF_ZERO;

#[derive(Default)]
pub(crate) struct Completion {
    log_likelihood: ExactSum,
    tokens: ExactSum,
}

impl Completion {
    /// The halves depend only on the document's own words and the seed. Words that the model never saw are left out.
    pub fn add(&mut self, inferrer: &mut Inferrer<'_>, document: Row<'_>, seed: u64) {
        let model = inferrer.model();
        let mix = |key: u64, (id, count): (u32, f32)| {
            (key.rotate_left(23) ^ u64::from(id) << 32 ^ u64::from(count.to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut rng = Pcg64Mcg::seed_from_u64(document.iter().fold(seed, mix));
        let mut halves = [(); 2].map(|()| (Vec::new(), Vec::new()));
        for (id, count) in document.iter().filter(|&(id, _)| model.word_counts(id).iter().any(|&count| count > 0.0)) {
            let heads = match count as u64 {
                whole @ ..64 => u64::from((rng.random::<u64>() & ((1 << whole) - 1)).count_ones()),
                whole => rng.sample(Binomial::new(whole, 0.5).expect("a half is a probability")),
            };
            let seen = heads as f32 + if rng.random() { count.fract() } else { 0.0 };
            for ((ids, counts), count) in halves.iter_mut().zip([seen, count - seen]).filter(|&(_, count)| count > 0.0)
            {
                ids.push(id);
                counts.push(count);
            }
        }
        let [seen, hidden] = [0, 1].map(|half| Row::new(&halves[half].0, &halves[half].1));

        // P(w) = Σ_k θ_k (N_wk + η) / (N_k + Vη).
        let (mut weights, mut sums) = (model.counts.blank_row(), vec![0.0; hidden.ids.len()]);
        for ((weight, share), total) in weights.iter_mut().zip(inferrer.known_shares(seen)).zip(&model.totals) {
            *weight = (f64::from(share) / (total + model.counts.rows() as f64 * model.eta()).max(1e-20)) as f32;
        }
        kernels::dot_rows(&model.counts, hidden.ids, &weights, &mut sums);
        let prior_part = model.eta() * f64::from(kernels::sum(&weights));
        for (&count, sum) in hidden.counts.iter().zip(sums) {
            self.log_likelihood.add(f64::from(count) * (f64::from(sum) + prior_part).ln().max(LOG_OF_ZERO));
        }
        self.tokens.add(hidden.length());
    }

    pub fn merge(&mut self, other: &Self) {
        self.log_likelihood.merge(other.log_likelihood);
        self.tokens.merge(other.tokens);
    }

    pub fn tokens(&self) -> f64 {
        self.tokens.value()
    }

    pub fn perplexity(&self) -> f64 {
        (-self.log_likelihood.value() / self.tokens()).exp()
    }
}
