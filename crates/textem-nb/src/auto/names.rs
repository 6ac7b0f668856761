//! Class names as examples. `billing` says what its class is about, and `acq` or `level 2` does not.

use textem_corpus::Cell;
use textem_math::{Table, add_scaled, kernels, log_sum_exp, normalize, scale};

use super::examples::Kind;
use super::features::{Placed, place};
use super::pool::Pool;
use super::scorers::svm::Svm;
use super::tuning::{NAMES_EVIDENCE, NAMES_FADE, NAMES_PRECISION, NAMES_WORTH, SHORTEST_NAME};
use crate::Result;
use crate::training::Task;

/// The words of a name, unless it is a mere code.
pub(crate) fn spoken(name: &Cell) -> Option<String> {
    let name = name.text();
    let words: Vec<&str> = name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    words.iter().any(|word| word.len() >= SHORTEST_NAME).then(|| words.join(" "))
}

/// The rows of the names that count. An `svm` that never saw them must rank their own classes higher than chance would.
pub(super) fn borne_out(pool: &Pool<'_>, svm: &Svm<'_>) -> Vec<usize> {
    let (mut scores, others) = (svm.weights.blank_row(), (pool.classes - 1) as f64);
    let rank = |row: usize| {
        svm.scores(row, &mut scores);
        let own = scores[pool.examples.all[row].class];
        (row, scores[..pool.classes].iter().filter(|&&score| score < own).count() as f64 / others - 0.5)
    };
    let names = pool.examples.rows_where(|kind| kind == Kind::Name).into_iter();
    let ranks: Vec<(usize, f64)> = names.filter(|&row| pool.taught[pool.examples.all[row].class]).map(rank).collect();
    let deviation = (ranks.len() as f64 * (others + 2.0) / (12.0 * others)).sqrt();
    let are_telling = ranks.iter().map(|rank| rank.1).sum::<f64>() > NAMES_EVIDENCE * deviation;
    ranks.into_iter().filter(|&(_, rank)| are_telling && rank >= 0.0).map(|(row, _)| row).collect()
}

/// The scorer that an encoder makes of the names: how near a document's vector lies to each.
pub(super) struct Names {
    /// A row for each dimension, and a last one of zeros.
    pub weights: Table<f32>,
    /// The factor on scores of unit spread that suits the labels best.
    pub worth: f64,
}

impl Names {
    pub fn of(pool: &Pool<'_>, vectors: &Placed, task: &Task<'_>) -> Result<Self> {
        let (size, mut centers) = (vectors.dimensions(), Table::zeros(pool.classes, vectors.dimensions()));
        if !task.named.is_empty() {
            let texts: Vec<&str> = task.named.iter().map(|(_, text)| text.as_str()).collect();
            let (mut made, mut mean) = (task.corpus.lexicon().embed_texts(&texts, task.job)?, vec![0.0; size]);
            made.chunks_mut(size).for_each(|vector| place(vector, &[]));
            // Names are alike in being names. A lone one can only be set against the documents.
            match texts.len() {
                1 => mean.clone_from(&vectors.mean),
                many => made.chunks(size).for_each(|vector| add_scaled(&mut mean, vector, 1.0 / many as f32)),
            }
            for (&(class, _), vector) in task.named.iter().zip(made.chunks_mut(size)) {
                add_scaled(vector, &mean, -1.0);
                normalize(vector);
                centers.row_mut(class)[..size].copy_from_slice(vector);
            }
        }
        let mut weights = vectors.toward(&centers);
        let scores = vectors.scores(&weights);
        let cells = (pool.documents().count() - vectors.left_out.len()) * pool.classes;
        let squares = pool.documents().map(|(row, _)| f64::from(kernels::dot(scores.row(row), scores.row(row))));
        let factor = (squares.sum::<f64>() / cells.max(1) as f64).sqrt().max(1e-6).recip();

        let labeled = pool.examples.rows_where(Kind::is_label);
        let earlier = pool.memory.vectors.as_ref().map_or(NAMES_WORTH, |earlier| earlier.names_worth);
        let precision = NAMES_PRECISION + pool.earlier_labels as f64;
        let merit = |worth: f64| {
            let of_row = |&row: &usize| {
                let logits: Vec<f64> =
                    scores.values(row).iter().map(|&score| worth * factor * f64::from(score)).collect();
                let total = log_sum_exp(&logits, None);
                pool.examples.classes_of(row).iter().map(|&class| logits[class] - total).sum::<f64>()
            };
            let sample = labeled.iter().step_by(1 + labeled.len() * pool.classes / 20_000);
            sample.map(of_row).sum::<f64>() - precision * (worth - earlier).powi(2) / 2.0
        };
        let tried = (0..=40).map(|step| f64::from(step) / 10.0).map(|worth| (merit(worth), worth));
        let worth = tried.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |best| best.1);
        let each = task.training.labeled() as f64 / pool.classes as f64;
        let faded = (NAMES_FADE / each).sqrt().min(1.0);
        scale(weights.padded_mut(), (factor * faded * 2.0 * worth / (1.0 + worth)) as f32);
        Ok(Self { weights, worth })
    }
}
