//! Soft EM on the pool, in memory. It runs once for each fold, and a document's weights are a row of a table.

use rayon::prelude::*;
use textem_corpus::{Job, Progress};
use textem_math::{Table, add_scaled, kernels, numbers};

use super::{SoftModel, boost, fixed_sizes};
use crate::Result;
use crate::auto::pool::Pool;
use crate::auto::scorers::ridge::Ridge;
use crate::auto::tuning::{FEWEST_UNLABELED, FIRST_SPREAD, ITERATIONS, LAST_SPREAD};

/// Runs EM from the ridge's guesses. Hidden examples and `probes` take no part, so that they are scored as new
/// documents are. Returns the model, and the raw scores of all rows.
pub(crate) fn fit_pool(
    pool: &Pool<'_>,
    ridge: &Ridge<'_>,
    visible: &[usize],
    probes: &[usize],
    job: &Job,
) -> Result<(SoftModel, Table<f32>)> {
    let (classes, unlabeled, earlier) = (pool.classes, pool.unlabeled(), &pool.memory.unlabeled);
    let (mut scores, mut weights) = (Table::zeros(pool.rows.len(), classes), Table::zeros(pool.rows.len(), classes));
    let (boost, fixed_sizes) = (boost(pool, visible, unlabeled.len()), fixed_sizes(pool, visible));
    let mut present = vec![0.0; pool.rows.len()];
    present[unlabeled.clone()].fill(1.0);
    probes.iter().for_each(|&row| present[row] = 0.0);
    for &row in visible {
        let example = pool.memory.examples[row];
        (weights.row_mut(row)[example.class], present[row]) = (boost * example.weight, example.weight);
    }
    let total_of = |word| {
        pool.by_word
            .pairs(word)
            .map(|(row, value)| present[row as usize] * value)
            .chain(earlier.pairs(word).map(|pair| pair.1))
            .sum()
    };
    let totals: Vec<f32> = (0..pool.words()).into_par_iter().map(total_of).collect();
    let mut earlier_masses = weights.blank_row();
    (0..earlier.len())
        .flat_map(|word| earlier.pairs(word))
        .for_each(|(class, weight)| earlier_masses[class as usize] += weight);

    let (all, ones) = (numbers(pool.rows.len()), vec![1.0_f32; unlabeled.len()]);
    let sum_unlabeled = |table: &Table<f32>| {
        let mut sums = table.blank_row();
        kernels::add_rows(table, &all[unlabeled.clone()], &ones, &mut sums);
        sums
    };
    let assign = |model: &SoftModel, scores: &Table<f32>, weights: &mut Table<f32>| {
        let to_weights = model.e_step();
        weights.par_rows_mut().enumerate().skip(unlabeled.start).filter(|&(row, _)| present[row] > 0.0).for_each(
            |(row, weights)| {
                weights.copy_from_slice(scores.row(row));
                to_weights(weights);
            },
        );
    };

    // The first guesses are centered on the corpus, so that a class with more labels, or longer ones, has no head start.
    scores.par_rows_mut().enumerate().skip(unlabeled.start).for_each(|(row, scores)| ridge.scores(row, scores));
    if unlabeled.len() >= FEWEST_UNLABELED {
        let sums = sum_unlabeled(&scores);
        scores.par_rows_mut().for_each(|row| add_scaled(row, &sums, -1.0 / unlabeled.len() as f32));
    }
    let mut model = SoftModel { ratios: Table::zeros(pool.words(), classes), scale: 1.0, shares: Vec::new() };
    model.set_shares(std::iter::repeat_n(1.0, classes), &pool.taught);
    model.set_spread(FIRST_SPREAD, pool, &scores, visible);
    assign(&model, &scores, &mut weights);

    for iteration in if unlabeled.is_empty() { ITERATIONS } else { 1 }..=ITERATIONS {
        job.report(Progress::Working)?;
        let mut masses = earlier_masses.clone();
        kernels::add_rows(&weights, &all, &pool.lengths, &mut masses);
        model.m_step(&masses, &totals, |word, row| {
            let (documents, values) = pool.by_word.get(word);
            row.fill(0.0);
            earlier.pairs(word).for_each(|(class, weight)| row[class as usize] = weight);
            kernels::add_rows(&weights, documents, values, row);
        });
        model.score_pool(pool, &mut scores);
        let progress = (iteration - 1) as f32 / (ITERATIONS - 1) as f32;
        model.set_spread(FIRST_SPREAD + (LAST_SPREAD - FIRST_SPREAD) * progress, pool, &scores, visible);
        // The shares follow the weights, as in plain EM, and so come from the text rather than from the labels.
        for _ in 0..2 {
            assign(&model, &scores, &mut weights);
            let sizes = sum_unlabeled(&weights);
            model
                .set_shares(fixed_sizes.iter().zip(&sizes).map(|(fixed, &size)| fixed + f64::from(size)), &pool.taught);
        }
        assign(&model, &scores, &mut weights);
    }
    Ok((model, scores))
}
