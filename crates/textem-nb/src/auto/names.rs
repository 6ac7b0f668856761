//! Class names as examples. `billing` says what its class is about, and `acq` or `level 2` does not.

use super::examples::Kind;
use super::pool::Pool;
use super::scorers::svm::Svm;
use super::tuning::NAMES_EVIDENCE;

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
