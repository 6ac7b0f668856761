//! Merges classes, given the new number of each.

use textem_math::{Table, add_scaled};

use super::blend::Blend;
use super::components::Mixture;
use super::linear::Linear;
use super::memory::{Memory, Tuning, VectorMemory};
use super::tuning::{MERGED_MARGIN, NO_SHARE};
use crate::model::summed;
use crate::rows::renumbered;

impl Linear {
    /// No weight changes, so no document moves to a class that it was not in.
    pub fn merged(&self, numbers: &[usize]) -> Self {
        let owner =
            |column: usize| numbers[self.owners.as_ref().map_or(column, |owners| owners[column] as usize)] as u32;
        let shares = summed(&self.shares, numbers).into_iter().map(|share| share.min(1.0 - NO_SHARE)).collect();
        Self { shares, owners: Some((0..self.bias.len()).map(owner).collect()), ..self.clone() }
    }
}

impl Memory {
    /// The sums are exact. The SVM is only where the next update starts.
    pub fn merged(&self, numbers: &[usize]) -> Self {
        let parts = summed(&vec![1.0_f32; numbers.len()], numbers);
        let merged = |svm: &Table<f32>| {
            Table::from_fn(svm.rows(), parts.len(), |word, row| {
                let margin = if word + 1 == svm.rows() { MERGED_MARGIN } else { 0.0 };
                for ((mean, sum), parts) in row.iter_mut().zip(summed(svm.values(word), numbers)).zip(&parts) {
                    *mean = (sum + margin * (parts - 1.0)) / parts;
                }
            })
        };
        let vectors = self.vectors.clone().map(|earlier| {
            let mut sums = Table::zeros(parts.len(), earlier.mean.len());
            earlier.sums.iter().zip(numbers).for_each(|(sum, &class)| add_scaled(sums.row_mut(class), sum, 1.0));
            VectorMemory { sums, svm: merged(&earlier.svm), ..earlier }
        });
        let bias = summed(&self.tuning.blend.bias, numbers)
            .into_iter()
            .zip(&parts)
            .map(|(sum, &parts)| sum / f64::from(parts));
        let tuning =
            Tuning { blend: Blend { bias: bias.collect(), ..self.tuning.blend.clone() }, typical: None, ..self.tuning };
        let renumber =
            |mixture: Mixture| Mixture { catch_all: mixture.catch_all.map(|class| numbers[class]), ..mixture };
        Self {
            frequencies: self.frequencies.clone(),
            counts: renumbered(&self.counts, numbers),
            sizes: summed(&self.sizes, numbers),
            svm: merged(&self.svm.dense()).into(),
            vectors,
            mixture: self.mixture.clone().map(renumber),
            tuning,
        }
    }
}
