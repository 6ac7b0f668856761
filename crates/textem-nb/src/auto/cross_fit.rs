//! One run of the svm and of EM for each fold, with that fold's labels hidden, and one with none hidden.

use rayon::prelude::*;
use textem_corpus::Job;
use textem_math::{Table, add_scaled, best, center, mix};

use super::blend::{HeldOut, Scores};
use super::calibration::Checks;
use super::components::Gate;
use super::examples::{Example, Kind};
use super::features::{Latent, Placed};
use super::pool::Pool;
use super::scorers::soft_em::{Centers, PoolEm, Say, Settled, SoftModel};
use super::scorers::svm::{Inputs, Svm};
use crate::Result;
use crate::auto::tuning::{
    ALL_SCORERS, CLASSES, FEWEST_SCORES, FOLDS, FOLDS_SHARE, KEPT_SCORES, NAMES_SAY, PROBES, PROBES_APART, VECTORS_SAY,
    WORD_SCORERS,
};

/// What all runs start from.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub pool: &'a Pool<'a>,
    pub latent: Option<&'a Latent>,
    /// With the weights of the names' scorer.
    pub vectors: Option<(&'a Placed, &'a Table<f32>)>,
    pub gate: &'a Gate,
    /// The examples that count, ascending.
    pub usable: &'a [usize],
    pub seed: u64,
    pub job: &'a Job,
}

/// The sum of the runs, but for the EM of the one that hides nothing, which goes on to the whole corpus.
pub(super) struct CrossFit<'a> {
    pub svm: Svm<'a>,
    /// A row for each word, and then the bias.
    pub em: Table<f32>,
    /// The weights of EM, the SVM and the names on the vectors, if there are any, each with a last row for its bias.
    pub on_vectors: Vec<Table<f32>>,
    /// Each class's sum of vectors, by the run that hides nothing.
    pub vector_sums: Option<Table<f32>>,
    /// The share of the final model that the run which hides nothing has.
    pub main_share: f32,
    /// In order of row.
    pub held_out: Vec<HeldOut>,
    /// Each fold's scores on the same unlabeled documents.
    pub probes: Vec<Vec<Scores>>,
}

struct Run<'a> {
    /// Unless it hides nothing.
    svm: Option<Svm<'a>>,
    em: SoftModel,
    on_vectors: Vec<Table<f32>>,
    vector_sums: Option<Table<f32>>,
    held_out: Vec<HeldOut>,
    probes: Vec<Scores>,
}

impl<'a> CrossFit<'a> {
    /// Does `at_once` runs at a time, which changes no result. The run that hides nothing has the `whole` SVM, and its EM
    /// is returned too.
    pub fn run(setup: Setup<'a>, whole: &Svm<'_>, folds: &[Vec<usize>], at_once: usize) -> Result<(Self, SoftModel)> {
        let Setup { pool, latent, .. } = setup;
        let main_share = if folds.is_empty() { 1.0 } else { 1.0 - FOLDS_SHARE };
        let (svm, em) = (Svm::zeros(pool, Inputs::Words(latent)), Table::zeros(pool.words() + 1, pool.classes));
        let blank =
            |(_, names): (_, &Table<f32>)| vec![Table::zeros(names.rows(), pool.classes); ALL_SCORERS - WORD_SCORERS];
        let (on_vectors, held_out, probes) = (setup.vectors.map(blank).unwrap_or_default(), Vec::new(), Vec::new());
        let mut sum = Self { svm, em, on_vectors, vector_sums: None, main_share, held_out, probes };
        let kept = FEWEST_SCORES.max(KEPT_SCORES / folds.iter().map(Vec::len).sum::<usize>().max(1));
        let (hidden, mut main): (Vec<&[usize]>, _) = (folds.iter().map(Vec::as_slice).chain([&[][..]]).collect(), None);
        for group in hidden.chunks(at_once) {
            let runs = group.par_iter().map(|hidden| Run::new(setup, whole, hidden, kept));
            for (run, hidden) in runs.collect::<Result<Vec<_>>>()?.into_iter().zip(group) {
                let share = if hidden.is_empty() { main_share } else { FOLDS_SHARE / folds.len() as f32 };
                add_scaled(sum.svm.weights.padded_mut(), run.svm.as_ref().unwrap_or(whole).weights.padded(), share);
                let tables = sum.on_vectors.iter_mut().zip(&run.on_vectors);
                tables.for_each(|(sum, table)| add_scaled(sum.padded_mut(), table.padded(), share));
                if hidden.is_empty() {
                    (main, sum.vector_sums) = (Some(run.em), run.vector_sums);
                } else {
                    run.em.add_to(&mut sum.em, share);
                    sum.held_out.extend(run.held_out);
                    sum.probes.push(run.probes);
                }
            }
        }
        sum.held_out.sort_by_key(|document| document.row);
        Ok((sum, main.expect("the last run hides nothing")))
    }

    pub fn checks(&self) -> Checks<'_> {
        Checks { held_out: &self.held_out, probes: &self.probes, scorers: WORD_SCORERS + self.on_vectors.len() }
    }
}

impl<'a> Run<'a> {
    /// `hidden` ascends. Each of those rows keeps about `kept` scores.
    fn new(setup: Setup<'a>, whole: &Svm<'_>, hidden: &[usize], kept: usize) -> Result<Self> {
        let Setup { pool, latent, vectors, gate, usable, seed, job } = setup;
        let mut visible: Vec<usize> = usable.iter().copied().filter(|row| hidden.binary_search(row).is_err()).collect();
        let mut scores = vec![0.0; Table::<f32>::stride_for(pool.classes)];
        let compares = latent.is_some()
            && vectors.is_none()
            && !hidden.is_empty()
            && !pool.unlabeled().is_empty()
            && pool.earlier_labels == 0;
        let mut guesses = |svm: &Svm<'_>| -> Vec<usize> {
            let guess = |&row| {
                svm.scores(row, &mut scores);
                best(scores[..pool.classes].iter())
            };
            hidden.iter().map(guess).collect()
        };
        let alone = compares
            .then(|| Svm::fit(pool, Inputs::Words(None), &visible, seed, job).map(|svm| guesses(&svm)))
            .transpose()?;
        let own =
            (!hidden.is_empty()).then(|| Svm::fit(pool, Inputs::Words(latent), &visible, seed, job)).transpose()?;
        let svm = own.as_ref().unwrap_or(whole);
        let alone = alone.unwrap_or_else(|| guesses(svm));
        let apart = PROBES_APART.max(pool.unlabeled().len() / PROBES) as u64;
        let probes: Vec<usize> = pool
            .unlabeled()
            .filter(|&row| {
                !hidden.is_empty() && mix(row as u64).is_multiple_of(apart) && 2.0 * gate.voices[row] > pool.voices[row]
            })
            .collect();
        let of_vectors = vectors.map(|(vectors, names)| {
            let svm = Svm::fit(pool, Inputs::Vector(vectors), &visible, seed, job)?;
            Ok::<_, crate::Error>((svm.folded(), [svm.score_pool(), vectors.scores(names)], names.clone()))
        });
        let of_vectors = of_vectors.transpose()?;
        visible.retain(|&row| pool.examples.all[row].kind != Kind::Anchor);
        let (taught, known_shares) = (&pool.taught, &pool.known_shares);
        let (visible, schedule) = (&visible, if hidden.is_empty() { CLASSES } else { FOLDS });
        let em = PoolEm { pool, gate, visible, probes: &probes, taught, known_shares, schedule, vectors: None };
        let (mut first, mut by_vectors) = (em.level(svm.score_pool()), None);
        if let Some((_, [of_svm, of_names], _)) = &of_vectors {
            let mut scores = em.level(of_svm.clone());
            add_scaled(scores.padded_mut(), of_names.padded(), NAMES_SAY);
            add_scaled(first.padded_mut(), scores.padded(), VECTORS_SAY);
            (first, by_vectors) = (em.level(first), Some(em.level(scores)));
        }
        // The vectors start EM and end it. With a say in every step, they would split a corpus by what they see first.
        let vectors = vectors.zip(by_vectors.as_ref()).map(|((vectors, _), scores)| (vectors, Say::AtTheEnd(scores)));
        let Settled { model: em, scores: em_scores, centers } = PoolEm { vectors, ..em }.run(first, job)?;
        let (on_vectors, vector_scores, vector_sums) = match centers.zip(of_vectors) {
            Some((Centers { sums, weights, scores }, (svm, [of_svm, of_names], names))) => {
                (vec![weights, svm, names], vec![scores, of_svm, of_names], Some(sums))
            }
            None => Default::default(),
        };

        let mut log_shares = em.log_shares();
        center(&mut log_shares);
        let mut kept_scores = |row: usize, kept, given| {
            svm.scores(row, &mut scores);
            let of_em = em_scores.values(row).iter().zip(&log_shares).map(|(score, log)| em.scale * score + log);
            let of_words = [&Vec::from_iter(of_em), &scores[..pool.classes]];
            let all = of_words.into_iter().chain(vector_scores.iter().map(|scores| scores.values(row)));
            Scores::new(&Vec::from_iter(all), kept, given, mix(row as u64) as usize)
        };
        let probes = probes.into_iter().map(|row| kept_scores(row, FEWEST_SCORES, None)).collect();
        let held_out = hidden.iter().zip(alone).map(|(&row, alone)| {
            let Example { class, weight, .. } = pool.examples.all[row];
            let scores = kept_scores(row, kept, Some(class));
            HeldOut { row, class, weight: weight.min(1.0).into(), scores, right_alone: alone == class }
        });
        let held_out = held_out.collect();
        Ok(Self { svm: own, em, on_vectors, vector_sums, held_out, probes })
    }
}
