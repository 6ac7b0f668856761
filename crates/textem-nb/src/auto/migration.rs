//! Version 1 kept each labeled document's words for updates. This turns them into sums.

use textem_math::{Rows, Table, add_scaled, kernels, scale};

use super::blend::Blend;
use super::linear::Linear;
use super::memory::{Memory, Tuning};
use super::tuning::{LAST_SPREAD, WORD_SCORERS, priors};
use crate::rows::{document, push_summed};

/// The labeled documents of a version 1 file.
pub(crate) struct OldExamples {
    /// The class and the weight of each.
    pub labels: Vec<(usize, f32)>,
    pub rows: Rows,
    /// The scorers' weights, before they were scaled.
    pub blend: Option<[f64; WORD_SCORERS]>,
}

impl OldExamples {
    /// Adds them to the `memory` of the unlabeled documents. The whole model, scaled to fit them, stands for the SVM.
    pub fn summed(&self, linear: &Linear, mut memory: Memory) -> Memory {
        let (words, classes) = (linear.weights.rows(), linear.bias.len());
        let (mut by_class, mut values) = (vec![Vec::new(); words], Vec::new());
        let (mut own, mut squares) = (0.0, 0.0);
        let bias: Vec<f32> = linear.bias.iter().map(|bias| bias.max(-20.0)).collect();
        for (place, &(class, weight)) in self.labels.iter().enumerate() {
            let (row, mut scores) = (document(&self.rows, place), linear.weights.blank_row());
            linear.weighting.weigh(row, &mut values);
            row.ids
                .iter()
                .zip(&values)
                .for_each(|(&word, value)| by_class[word as usize].push((class as u32, weight * value)));
            memory.sizes[class] += f64::from(weight);
            add_scaled(&mut scores, &bias, 1.0);
            linear.weights.add_rows(row.ids, &values, &mut scores);
            (own, squares) = (own + f64::from(scores[class]), squares + f64::from(kernels::dot(&scores, &scores)));
        }
        let mut sums = Rows::default();
        by_class.iter_mut().for_each(|entries| push_summed(&mut sums, entries));
        memory.add_counts(&sums, 1.0);

        // The labels' own classes get a mean score of 1 above the others, as an SVM would give them.
        let count = self.labels.len().max(1) as f64;
        let factor = ((1.0 - 1.0 / classes as f64) * count / own).clamp(1e-3, 1e3);
        let factor = if factor.is_finite() { factor } else { 1.0 };
        let weights = linear.weights.dense();
        memory.svm = Table::from_fn(words + 1, classes, |word, row| {
            row.copy_from_slice(if word < words { weights.values(word) } else { &bias });
            scale(row, factor as f32);
        })
        .into();
        // Half of what EM had of the old scores goes to the new EM, which takes in the new text.
        let [of_em, of_ridge] =
            self.blend.unwrap_or_else(|| std::array::from_fn(|scorer| priors(WORD_SCORERS)[scorer]));
        let part = 0.5 * of_em / (of_em + of_ridge / 10.0).max(1e-9);
        let spread = (squares / (count * classes as f64)).sqrt().min(1e3);
        let weights = [part * spread / f64::from(LAST_SPREAD), (1.0 - part) / factor];
        let blend = Blend { weights: weights.map(|weight| weight.max(0.0)).to_vec(), bias: vec![0.0; classes] };
        Memory { tuning: Tuning { blend, evidence: count, ..memory.tuning }, ..memory }
    }
}
