//! Finds text that no label covers: groups in which the labels would have fallen, had they belonged to the classes.

use rayon::prelude::*;
use textem_corpus::Job;
use textem_math::kernels::{dot, softmax_row};
use textem_math::{Table, add_scaled, ln_gamma};

use super::{Directions, Mixture, Tree, fit_components, groups};
use crate::Result;
use crate::auto::pool::Pool;
use crate::auto::tuning::{
    FEWEST_GROUPS, GROUP_ROWS, GROUPING, GROUPS_PER_CLASS, LAST_SPREAD, MOST_GROUPS, NODE_COSTS, STRAY_LABELS,
    SURE_SPREAD, UNCOVERED_EVIDENCE,
};

/// The pool in groups, which know nothing of the labels, and a tree that joins the most alike first.
pub(crate) struct Survey {
    group_of: Vec<usize>,
    tree: Tree,
}

impl Survey {
    pub fn of(pool: &Pool<'_>, directions: &Directions, seed: u64, job: &Job) -> Result<Self> {
        let count = (GROUPS_PER_CLASS * pool.classes).clamp(FEWEST_GROUPS, MOST_GROUPS);
        let count = count.min(pool.unlabeled().len() / GROUP_ROWS);
        let centers = directions.means(&Table::zeros(0, directions.all.columns()), count, seed);
        let (_, group_of) = groups::fit(pool, directions.scores(&centers), &[], (GROUPING, None), job)?;
        Ok(Self { tree: Tree::of(directions, &group_of, count, 0.0), group_of })
    }

    /// The classes and the uncovered groups, if there are any. `scores` are a classifier's for all rows.
    pub fn mixture(
        &self,
        pool: &Pool<'_>,
        (labeled, visible): (&[usize], &[usize]),
        scores: &Table<f32>,
        job: &Job,
    ) -> Result<Option<Mixture>> {
        let uncovered = self.uncovered(pool, labeled, scores);
        if uncovered.is_empty() {
            return Ok(None);
        }
        let place_of = |row: usize| uncovered.iter().position(|&group| group == self.group_of[row]);
        let covered: Vec<usize> = pool.unlabeled().filter(|&row| place_of(row).is_none()).collect();
        let mut mean = scores.blank_row();
        covered.iter().for_each(|&row| add_scaled(&mut mean, scores.row(row), (covered.len() as f32).recip()));
        let spread = (spread(scores, covered.iter().copied()).powi(2) - dot(&mean, &mean) / pool.classes as f32)
            .max(1e-9)
            .sqrt();
        let first = Table::from_fn(scores.rows(), pool.classes + uncovered.len(), |row, first| {
            first.fill(-100.0);
            match place_of(row) {
                Some(place) => first[pool.classes + place] = 0.0,
                None => (0..pool.classes)
                    .for_each(|class| first[class] = LAST_SPREAD * (scores.row(row)[class] - mean[class]) / spread),
            }
        });
        Ok(Some(Mixture::new(fit_components(pool, visible, first, job)?, pool.classes, None)))
    }

    /// The nodes whose lack of labels is most beyond chance, given how many ways there are to choose as many nodes.
    fn uncovered(&self, pool: &Pool<'_>, labeled: &[usize], scores: &Table<f32>) -> Vec<usize> {
        let (count, mut weights, mut offsets) = (self.tree.joins.len() + 1, scores.clone(), vec![0.0; pool.classes]);
        offsets.resize(scores.stride(), f32::NEG_INFINITY);
        let factor = SURE_SPREAD / spread(scores, pool.unlabeled());
        weights.par_rows_mut().for_each(|row| _ = softmax_row(row, factor, &offsets));
        // Labeled rows are part of their classes, too.
        let (mut masses, mut labels, mut found) =
            (Table::zeros(count, pool.classes), vec![0.0; pool.classes], vec![0.0; count]);
        pool.unlabeled().for_each(|row| add_scaled(masses.row_mut(self.group_of[row]), weights.row(row), 1.0));
        for &row in labeled {
            let (class, group) = (pool.examples.all[row].class, self.group_of[row]);
            masses.row_mut(group)[class] += 1.0;
            labels[class] += 1.0;
            found[group] += 1.0;
        }
        let totals = masses.column_totals();
        // The log likelihood ratio of the labels' places, if these groups get only stray labels.
        let evidence = |groups: &[usize]| {
            let share = |class: usize| {
                groups.iter().map(|&group| f64::from(masses.row(group)[class])).sum::<f64>() / totals[class].max(1e-9)
            };
            let missed: f64 = (0..pool.classes)
                .map(|class| -labels[class] * (1.0 - share(class).min(1.0) * (1.0 - STRAY_LABELS)).ln())
                .sum();
            missed + STRAY_LABELS.ln() * groups.iter().map(|&group| found[group]).sum::<f64>()
        };
        let of_nodes: Vec<f64> = self.tree.nodes.iter().map(|groups| evidence(groups)).collect();
        let judged = NODE_COSTS.map(|cost| {
            let nodes = self.best_nodes(&of_nodes, cost);
            let groups: Vec<usize> = nodes.iter().flat_map(|&node| self.tree.nodes[node].clone()).collect();
            let factorial = |number: usize| ln_gamma(number as f64 + 1.0);
            (evidence(&groups) - (factorial(count) - factorial(nodes.len()) - factorial(count - nodes.len())), groups)
        });
        let best = judged.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let mut groups = best.filter(|best| best.0 > UNCOVERED_EVIDENCE).unwrap_or_default().1;
        groups.retain(|group| self.group_of[pool.unlabeled()].contains(group));
        groups
    }

    /// The nodes, none under another, with the most `evidence` in all when each has a `cost`.
    fn best_nodes(&self, evidence: &[f64], cost: f64) -> Vec<usize> {
        let mut best: Vec<(f64, Vec<usize>)> = Vec::new();
        for (node, evidence) in evidence.iter().enumerate() {
            let parts = node.checked_sub(self.tree.joins.len() + 1).map_or(&[][..], |join| &self.tree.joins[join]);
            let (apart, nodes) =
                (parts.iter().map(|&part| best[part].0).sum(), parts.iter().flat_map(|&part| best[part].1.clone()));
            best.push(if evidence - cost > apart { (evidence - cost, vec![node]) } else { (apart, nodes.collect()) });
        }
        best.pop().unwrap_or_default().1
    }
}

/// The root mean square of some rows' scores.
fn spread(scores: &Table<f32>, rows: impl ExactSizeIterator<Item = usize>) -> f32 {
    let count = (rows.len() * scores.columns()).max(1) as f32;
    (rows.map(|row| dot(scores.row(row), scores.row(row))).sum::<f32>() / count).sqrt().max(1e-6)
}
