//! How alike topics are.

use nalgebra::DMatrix;

use crate::LdaModel;

impl LdaModel {
    /// Σ_w √(P(w|a) P(w|b)) for each topic a of this model and b of `other`, without smoothing: 1 for equal topics, and
    /// 0 for those with no word in common. Words are matched by id. The squared Hellinger distance is 1 minus this.
    pub fn similarities(&self, other: &Self) -> DMatrix<f64> {
        self.counts.gram(&other.counts, f32::sqrt).map_with_location(|a, b, sum| {
            (sum / (self.totals[a] * other.totals[b]).sqrt().max(f64::MIN_POSITIVE)).min(1.0)
        })
    }

    /// The mean similarity of this model's topics to those of `other`, paired off from the most alike down.
    pub fn agreement(&self, other: &Self) -> f64 {
        let similarities = self.similarities(other);
        let mut pairs: Vec<(usize, usize)> =
            (0..self.topics()).flat_map(|a| (0..other.topics()).map(move |b| (a, b))).collect();
        pairs.sort_by(|&first, &second| similarities[second].total_cmp(&similarities[first]));
        let (mut own_taken, mut other_taken, mut sum) = (vec![false; self.topics()], vec![false; other.topics()], 0.0);
        for (a, b) in pairs {
            if !own_taken[a] && !other_taken[b] {
                (own_taken[a], other_taken[b], sum) = (true, true, sum + similarities[(a, b)]);
            }
        }
        sum / self.topics() as f64
    }
}
