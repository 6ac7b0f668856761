//! The classifier's EM with no label. It starts from more groups than are wanted, joins the most alike, and settles.

use textem_corpus::Job;
use textem_corpus::internal::require;
use textem_math::{Table, best, mix, scale, top};

use super::blend::Blend;
use super::components::{Directions, Gate, Tree, groups};
use super::examples::Examples;
use super::features::{Latent, Placed, Weighting};
use super::linear::{Linear, Scorers};
use super::memory::{Memory, Tuning, VectorMemory};
use super::needs::Needs;
use super::pool::{self, Pool};
use super::scorers::soft_em::{self, Centers, Schedule, Settled, SoftModel};
use super::tuning::{
    CLUSTER_WEIGHTS, DIRECTIONS_PER_GROUP, FEWEST_DIRECTIONS, GROUP_PROBES_APART, GROUP_VECTOR_SAY, GROUP_VECTOR_SIZE,
    JOINING_POWER, MOST_OWN_GROUPS, OWN_GROUP_ROWS, SETTLING, SETTLING_WITH_VECTORS, SVM_PER_EM, TELLING_WORDS,
    USUAL_GROUPS, USUAL_PULLS,
};
use super::{familiarity, shares};
use crate::training::Task;
use crate::{LabelError, Result};

/// The groups that a fit starts with, if so many are `wanted`.
pub(crate) fn starting_groups(wanted: Option<usize>) -> usize {
    wanted.map_or(MOST_OWN_GROUPS, |wanted| wanted + wanted.clamp(8, MOST_OWN_GROUPS))
}

/// The groups are in order of size. The task has a class for each starting group.
pub(crate) fn cluster(task: &Task<'_>, wanted: Option<usize>) -> Result<(Linear, Memory)> {
    let (sample, memory) = (pool::sample(task), Memory::empty().grown(task));
    let needs = Needs::of(task, None, sample.len());
    needs.runs_at_once(task)?;
    let (weighting, examples) = (Weighting::new(task.corpus.len(), &memory.frequencies), Examples::default());
    let mut pool = Pool::new((&examples, &memory), task, &sample, &weighting)?;
    let (rows, least) = (pool.rows.len(), wanted.unwrap_or(2));
    let latent = Latent::fit(&pool.rows, &weighting, task.params.seed, task.job)?.ok_or(LabelError::NoGroups)?;
    require("groups", least, least <= rows, format!("at most {rows}, the number of documents that have words"))?;
    let placed = Placed::of(&pool, task)?;
    let directions = |most| Directions::of(&pool, &latent, most).with(placed.as_ref(), GROUP_VECTOR_SIZE);
    let count = wanted.unwrap_or_else(|| own_count(&directions(usize::MAX), task.params.seed));
    let mut best = None::<Start>;
    for (seed, each) in (0..).map(|start| mix(task.params.seed) ^ start).zip(DIRECTIONS_PER_GROUP) {
        let start =
            settle((&pool, placed.as_ref()), &directions(FEWEST_DIRECTIONS.max(each * count)), count, seed, task.job)?;
        best = best.filter(|best| best.merit >= start.merit).or(Some(start));
    }
    let Start { em, centers, say, .. } = best.expect("there is a start");

    let count = Some(em.shares.len()).filter(|&count| count > 1).ok_or(LabelError::NoGroups)?;
    (pool.classes, pool.taught) = (count, vec![true; count]);
    let fitted = soft_em::fit_corpus(
        task,
        (&pool, &[]),
        (em, None),
        &weighting,
        sample.len() < task.unlabeled,
        needs.footprint(),
    )?;
    let (em, (counts, sizes)) = (fitted.method.model, fitted.method.unlabeled);
    let mut table = Table::zeros(pool.words() + 1, count);
    em.add_to(&mut table, 1.0);
    // No label has taught an SVM, so EM's scores stand for one until an update brings some.
    let as_svm = |table: &Table<f32>| {
        let mut svm = table.clone();
        scale(svm.padded_mut(), SVM_PER_EM);
        svm
    };
    let (svm, gate, mut weights) = (as_svm(&table), Gate::of(&pool, None), CLUSTER_WEIGHTS.to_vec());
    let (mut on_vectors, mut vectors) = (Vec::new(), None);
    if let Some((placed, Centers { sums, weights: em, .. })) = placed.as_ref().zip(centers) {
        let say = f64::from(say);
        weights.extend(CLUSTER_WEIGHTS.map(|weight| say * weight).into_iter().chain([0.0]));
        weights.iter_mut().for_each(|weight| *weight /= 1.0 + say);
        vectors = Some(VectorMemory::of((&pool, &gate), placed, 0.0, sums, as_svm(&em)));
        on_vectors = vec![em.clone(), as_svm(&em)];
    }
    let (blend, on_vectors) =
        (Blend { weights, bias: vec![0.0; count] }, placed.as_ref().map(|placed| (placed, &on_vectors[..])));
    let scorers = Scorers { tables: [&table, &svm], vectors: on_vectors, weighting: &weighting, taught: &pool.taught };
    let linear = scorers.blended(&blend, Vec::new());
    let svm = svm.into();
    let (shares, typical) =
        (shares::of_answers(&linear, &pool, placed.as_ref()), familiarity::typical(&svm, (&pool, &gate), None));
    let tuning = Tuning { blend, typical, ..memory.tuning };
    Ok((Linear { shares, ..linear }, Memory { counts, sizes, svm, vectors, tuning, ..memory }))
}

/// The number of groups at which a document lies furthest from its second-nearest one. That changes little over a wide
/// range in most corpora, and there a number that people can read through wins.
fn own_count(directions: &Directions, seed: u64) -> usize {
    let rows = directions.all.rows();
    let many = (rows / OWN_GROUP_ROWS).clamp(2, MOST_OWN_GROUPS);
    let centers = directions.means(&Table::zeros(0, directions.all.columns()), many, seed);
    let group_of = groups::likeliest(&directions.cosines(&centers));
    let (tree, usual) =
        (Tree::of(directions, &group_of, many, JOINING_POWER), USUAL_GROUPS.min((rows as f64).sqrt() / 2.0));
    let merit = |count: usize| {
        let joined = tree.cut(count);
        let cosines = directions.cosines(&directions.sums((0..rows).map(|row| (row, joined[group_of[row]])), count));
        let two_best = |[first, second]: [f32; 2], &next: &f32| [first.max(next), second.max(first.min(next))];
        let gaps = cosines
            .iter()
            .map(|row| row.iter().fold([-1.0; 2], two_best))
            .map(|[first, second]| f64::from(first - second));
        gaps.sum::<f64>().max(1e-9).ln()
            - USUAL_PULLS[usize::from(count as f64 > usual)] * (count as f64 / usual).ln().powi(2)
    };
    let counts =
        std::iter::successors(Some(2), |count| Some(count + 1 + count / 10)).take_while(|&count| count <= many);
    counts.map(|count| (merit(count), count)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(2, |best| best.1)
}

/// Where one start ends. Its groups are in order of size, less any that is empty.
struct Start {
    /// How well the groups explain their documents' words.
    merit: f64,
    em: SoftModel,
    centers: Option<Centers>,
    /// How much the vectors count, where the words have 1.
    say: f32,
}

fn settle(
    (pool, vectors): (&Pool<'_>, Option<&Placed>),
    directions: &Directions,
    count: usize,
    seed: u64,
    job: &Job,
) -> Result<Start> {
    let many = starting_groups(Some(count)).min(pool.rows.len());
    let centers = directions.means(&Table::zeros(0, directions.all.columns()), many, seed);
    let group_of = groups::likeliest(&directions.cosines(&centers));
    let joined = Tree::of(directions, &group_of, many, JOINING_POWER).cut(count);
    let first = Table::from_fn(pool.rows.len(), count, |row, scores| scores[joined[group_of[row]]] = 10.0);

    let (schedule, say) = match vectors {
        Some(_) => (SETTLING_WITH_VECTORS, vector_say(pool, &first, job)?),
        None => (SETTLING, 0.0),
    };
    let (Settled { model: em, centers, .. }, group_of) =
        groups::fit(pool, first, &[], (schedule, vectors.map(|vectors| (vectors, say))), job)?;
    let mut sizes = vec![0.0; count];
    group_of.iter().for_each(|&group| sizes[group] += 1.0);
    let mut order = top(sizes.iter().copied(), count);
    order.retain(|&group| sizes[group] > 0.0);
    let fit = |row: usize| {
        pool.rows.pairs(row).map(|(word, value)| value * em.ratios.row(word as usize)[group_of[row]]).sum::<f32>()
    };
    let merit = pool.unlabeled().map(|row| f64::from(fit(row))).sum();
    let shares = order.iter().map(|&group| em.shares[group]).collect();
    let centers = centers.map(|Centers { sums, weights, scores }| Centers {
        sums: Table::from_fn(order.len(), sums.columns(), |place, sum| sum.copy_from_slice(sums.values(order[place]))),
        weights: reordered(&weights, &order),
        scores: reordered(&scores, &order),
    });
    Ok(Start { merit, em: SoftModel { ratios: reordered(&em.ratios, &order), scale: em.scale, shares }, centers, say })
}

/// Scores are scaled to one spread, so words that say nothing would shout noise. They count only as far as they find
/// the `first` groups, which come mostly from the vectors, for rows that they did not learn from.
fn vector_say(pool: &Pool<'_>, first: &Table<f32>, job: &Job) -> Result<f32> {
    let probes = Vec::from_iter(pool.unlabeled().filter(|&row| mix(row as u64).is_multiple_of(GROUP_PROBES_APART)));
    let (_, by_words) = groups::fit(pool, first.clone(), &probes, (Schedule { iterations: 1, ..SETTLING }, None), job)?;
    let (mut shares, mut agreed, each) = (vec![[0.0; 2]; first.columns()], 0.0, (probes.len() as f32).recip());
    for (given, found) in probes.into_iter().map(|row| (best(first.values(row).iter()), by_words[row])) {
        shares[given][0] += each;
        shares[found][1] += each;
        agreed += if given == found { each } else { 0.0 };
    }
    let chance: f32 = shares.iter().map(|[given, found]| given * found).sum();
    let kappa = (agreed - chance) / (1.0 - chance).max(f32::EPSILON);
    Ok(GROUP_VECTOR_SAY * (TELLING_WORDS[1] / kappa.clamp(TELLING_WORDS[0], TELLING_WORDS[1])).powi(2))
}

/// The columns in this `order`.
fn reordered(table: &Table<f32>, order: &[usize]) -> Table<f32> {
    Table::from_fn(table.rows(), order.len(), |row, values| {
        values.iter_mut().zip(order).for_each(|(value, &column)| *value = table.row(row)[column]);
    })
}
