//! What a model keeps for an update, and to tell how familiar a text is. All of it is sums over documents.

use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use textem_corpus::Document;
use textem_math::{Rows, Table, normalize, scale};

use super::blend::Blend;
use super::components::{Gate, Mixture};
use super::examples::{Example, Examples, Kind};
use super::familiarity;
use super::features::{Placed, Weighting};
use super::pool::Pool;
use super::tuning::{ANCHOR_WEIGHT, ANCHOR_WORDS, ANCHORS, ANCHORS_PER_CLASS, GROUP_LABELS, WORD_SCORERS};
use super::weights::Weights;
use crate::Result;
use crate::rows::document;
use crate::training::Task;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Memory {
    /// For each word, the number of documents that had it.
    pub frequencies: Vec<u32>,
    /// For each word, its expected weight in each class.
    pub counts: Rows,
    /// The expected number of documents in each class.
    pub sizes: Vec<f64>,
    /// The SVM on the words alone. The last row is its bias.
    pub svm: Weights,
    pub mixture: Option<Mixture>,
    pub vectors: Option<VectorMemory>,
    pub tuning: Tuning,
}

/// The same of the documents' vectors.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct VectorMemory {
    /// The first fit's, which every vector is placed around.
    pub mean: Vec<f32>,
    /// The sum of the placed vectors' outer products.
    pub moment: Table<f32>,
    /// For each class, the weighted sum of its placed vectors.
    pub sums: Table<f32>,
    /// The last row is its bias.
    pub svm: Table<f32>,
    pub names_worth: f64,
    /// As [`Tuning::typical`], by this SVM.
    pub typical: Option<[f64; 2]>,
}

impl VectorMemory {
    pub fn of(
        (pool, gate): (&Pool<'_>, &Gate),
        placed: &Placed,
        names_worth: f64,
        sums: Table<f32>,
        svm: Table<f32>,
    ) -> Self {
        let earlier = pool.memory.vectors.as_ref().and_then(|earlier| earlier.typical);
        let typical = familiarity::typical(&svm.clone().into(), (pool, gate), Some(placed)).or(earlier);
        Self { mean: placed.mean.clone(), moment: placed.moment.clone(), sums, svm, names_worth, typical }
    }

    /// Writes the vector that stands for a class's earlier documents.
    pub fn stand_in(&self, class: usize, vector: &mut [f32]) {
        if class < self.sums.rows() {
            vector.copy_from_slice(self.sums.row(class));
            normalize(vector);
        }
    }
}

/// What the held-out labels and the corpus have settled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tuning {
    pub blend: Blend,
    /// The held-out labels that the blend rests on. They fade as the model grows.
    pub evidence: f64,
    /// Whether the biases are set to give the classes their shares, since the labels have other proportions.
    pub matches_shares: bool,
    /// The mean and the standard deviation of the SVM's best score, over documents that belong to a class.
    pub typical: Option<[f64; 2]>,
}

impl Memory {
    pub fn empty() -> Self {
        let tuning =
            Tuning { blend: Blend::unchecked(WORD_SCORERS, 0), evidence: 0.0, matches_shares: false, typical: None };
        let (frequencies, sizes) = Default::default();
        Self {
            frequencies,
            counts: Rows::default(),
            sizes,
            svm: Table::zeros(1, 0).into(),
            mixture: None,
            vectors: None,
            tuning,
        }
    }

    /// Makes room for a task's words and classes, and takes in its document frequencies.
    pub fn grown(&self, task: &Task<'_>) -> Self {
        let (frequencies, classes) = (task.corpus.document_frequencies(), task.targets.classes.len());
        let mut grown = self.clone();
        grown.frequencies.resize(frequencies.len(), 0);
        grown.frequencies.iter_mut().zip(frequencies).for_each(|(sum, &more)| *sum = sum.saturating_add(more));
        (self.counts.len()..frequencies.len()).for_each(|_| grown.counts.push([]));
        grown.sizes.resize(classes, 0.0);
        grown.tuning.blend.bias.resize(classes, 0.0);
        grown
    }

    /// The unlabeled documents were assigned by the earlier labels, of which each class had so `many`, and would hold a
    /// fit to what those taught. They fade as labels are added, as far as new documents take their place.
    pub fn fade(&mut self, many: &[usize], task: &Task<'_>) {
        let (labels, all) = (many.iter().sum::<usize>() as f64, self.sizes.iter().sum::<f64>());
        let outdated = 1.0 - ((labels + 1.0) / (task.training.labeled() as f64 + 1.0)).min(1.0).powi(3);
        let kept = 1.0 - outdated * (task.unlabeled as f64 / (all - labels).max(1.0)).min(1.0);
        let factor = |(&size, &labels): (&f64, &usize)| kept + (1.0 - kept) * (labels as f64 / size.max(1e-9)).min(1.0);
        let factors: Vec<f64> = self.sizes.iter().zip(many).map(factor).collect();
        let cells = self.counts.values.iter_mut().zip(&self.counts.ids);
        cells.for_each(|(value, &class)| *value *= factors[class as usize] as f32);
        if let Some(VectorMemory { sums, .. }) = &mut self.vectors {
            (0..sums.rows()).for_each(|class| scale(sums.row_mut(class), factors[class] as f32));
        }
        self.sizes.iter_mut().zip(factors).for_each(|(size, factor)| *size *= factor);
    }

    /// Takes the corrected documents out of their earlier classes.
    pub fn retract(&mut self, examples: &Examples, weighting: &Weighting) {
        let (mut taken, mut values) = (Vec::new(), Vec::new());
        for &(row, class) in &examples.corrections {
            let row = document(&examples.rows, row);
            weighting.weigh(row, &mut values);
            taken.extend(row.ids.iter().zip(&values).map(|(&word, &value)| (word as usize, class as u32, value)));
            self.sizes[class] = (self.sizes[class] - 1.0).max(0.0);
        }
        for (word, class, value) in taken {
            let (classes, _) = self.counts.get(word);
            if let Ok(place) = classes.binary_search(&class) {
                let place = self.counts.ends[word] as usize - classes.len() + place;
                self.counts.values[place] = (self.counts.values[place] - value).max(0.0);
            }
        }
    }

    /// Adds stand-ins for the earlier labels, of which each class had so `many`.
    pub fn add_anchors(
        &self,
        examples: &mut Examples,
        many: &[usize],
        weighting: &Weighting,
        task: &Task<'_>,
    ) -> Result<()> {
        let entries = self.frequencies.iter().map(|&documents| documents as usize).sum::<usize>();
        let length = (entries / task.training.documents().max(1)).clamp(1, ANCHOR_WORDS);
        let most = (ANCHORS / many.len().max(1)).clamp(1, ANCHORS_PER_CLASS);
        let (by_class, mut random) =
            (self.counts.transposed(self.sizes.len()), Pcg64Mcg::seed_from_u64(task.params.seed));
        for (class, &labels) in many.iter().enumerate() {
            let chance = |(word, value): (u32, f32)| f64::from(value / weighting.0[word as usize].max(0.1));
            let Ok(words) = WeightedIndex::new(by_class.pairs(class).map(chance)) else { continue };
            // A group that was found with no label is held as if it had a few.
            let labels = if task.training.clustered { labels + GROUP_LABELS } else { labels };
            let count = labels.clamp(1, most);
            let weight = ANCHOR_WEIGHT * labels.max(1) as f32 / count as f32;
            for _ in 0..count {
                let drawn = Document::new((0..length).map(|_| (by_class.get(class).0[random.sample(&words)], 1.0)))?;
                examples.push(Example { class, weight, kind: Kind::Anchor }, drawn.row());
            }
        }
        Ok(())
    }

    /// Adds `more` weights, by word, times a `factor`.
    pub fn add_counts(&mut self, more: &Rows, factor: f32) {
        let (mut sums, mut row) = (Rows::with_capacity(self.counts.entries() + more.entries()), Vec::new());
        for word in 0..self.counts.len() {
            row.clear();
            row.extend(self.counts.pairs(word).chain(more.pairs(word).map(|(class, value)| (class, factor * value))));
            crate::rows::push_summed(&mut sums, &mut row);
        }
        self.counts = sums;
    }
}
