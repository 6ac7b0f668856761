//! Each class's SVM on its own, against only the examples that have the class on their shortlist.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use textem_corpus::{Job, Progress};
use textem_math::{Rows, mix};

use super::Sparse;
use crate::Result;
use crate::auto::pool::Pool;
use crate::auto::scorers::svm::dual_step;
use crate::auto::tuning::{CONSTANT, LEAST_WEIGHT, STEPS};

/// There is one of the `shortlists` for each `visible` example.
pub(super) fn fit(
    pool: &Pool<'_>,
    visible: &[usize],
    shortlists: &[Vec<(f64, u32)>],
    seed: u64,
    job: &Job,
) -> Result<Sparse> {
    let mut rows_of = vec![Vec::new(); pool.classes];
    for (&row, shortlist) in visible.iter().zip(shortlists) {
        let own = pool.examples.all[row].class;
        let rivals = shortlist.iter().map(|&(_, class)| class as usize).filter(|&class| class != own);
        rivals.chain([own]).for_each(|class| rows_of[class].push(row));
    }
    let fitted = rows_of.par_iter().enumerate().map_init(
        || vec![0.0; pool.words()],
        |weights, (class, rows)| {
            job.report(Progress::Working)?;
            Ok(fit_class(pool, (class, rows), weights, mix(seed) ^ class as u64))
        },
    );
    let (mut by_class, mut bias) = (Rows::default(), Vec::new());
    for (weights, own) in fitted.collect::<Result<Vec<_>>>()? {
        by_class.push(weights);
        bias.push(own);
    }
    Ok(Sparse { weights: by_class.transposed(pool.words()), bias })
}

/// A class's weights that matter, and its bias. It works in `weights`, which it finds and leaves at 0.
fn fit_class(
    pool: &Pool<'_>,
    (class, rows): (usize, &[usize]),
    weights: &mut [f32],
    seed: u64,
) -> (Vec<(u32, f32)>, f32) {
    let (mut duals, mut random) = (Vec::from_iter(rows.iter().map(|&row| (row, 0.0))), Pcg64Mcg::seed_from_u64(seed));
    let mut bias = 0.0;
    for step in STEPS {
        duals.shuffle(&mut random);
        for (row, dual) in &mut duals {
            let (example, words) = (pool.examples.all[*row], pool.rows.pairs(*row));
            let score = bias + words.clone().map(|(word, value)| value * weights[word as usize]).sum::<f32>();
            let moved = dual_step(step, 1.0 + CONSTANT * CONSTANT, example.weight);
            let change = if example.class == class {
                moved(score - 1.0, *dual).max(-*dual)
            } else {
                moved(score, *dual).min(-*dual)
            };
            if change != 0.0 {
                words.for_each(|(word, value)| weights[word as usize] += change * value);
                (*dual, bias) = (*dual + change, bias + change * CONSTANT * CONSTANT);
            }
        }
    }
    let words = rows.iter().flat_map(|&row| pool.rows.get(row).0);
    let taken = words.map(|&word| (word, std::mem::take(&mut weights[word as usize])));
    (taken.filter(|(_, weight)| weight.abs() >= LEAST_WEIGHT).collect(), bias)
}
