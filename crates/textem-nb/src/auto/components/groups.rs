//! Groups that are found with no label: spherical k-means along the latent directions, and soft EM from there.

use std::ops::Range;

use rayon::prelude::*;
use textem_corpus::Job;
use textem_math::{Table, add_scaled, best, draw, normalize, scale, top};

use super::Gate;
use crate::Result;
use crate::auto::features::{Latent, Placed};
use crate::auto::pool::Pool;
use crate::auto::scorers::soft_em::{PoolEm, Say, Schedule, Settled};
use crate::auto::tuning::{COSINE_SCALE, MEANS_ROUNDS};
use crate::training::KnownShares;

/// Each row's latent coordinates, at unit length.
pub(crate) struct Directions {
    pub all: Table<f32>,
    pub unlabeled: Range<usize>,
}

impl Directions {
    /// Along at most so many of the leading directions.
    pub fn of(pool: &Pool<'_>, latent: &Latent, most: usize) -> Self {
        let mut all = latent.coordinates.clone();
        if most < all.columns() {
            let mut leading = top(latent.spreads.iter().copied(), most);
            leading.sort_unstable();
            all.keep_columns(&leading);
        }
        all.par_rows_mut().for_each(|row| _ = normalize(row));
        Self { all, unlabeled: pool.unlabeled() }
    }

    /// The same, with the rows' `vectors` after them, at this `size` where they have 1.
    pub fn with(self, vectors: Option<&Placed>, size: f32) -> Self {
        let Some(vectors) = vectors else { return self };
        let all = Table::from_fn(self.all.rows(), self.all.columns() + vectors.dimensions(), |row, values| {
            let (latent, vector) = values.split_at_mut(self.all.columns());
            latent.copy_from_slice(self.all.values(row));
            add_scaled(vector, vectors.rows.row(row), size);
            normalize(values);
        });
        Self { all, ..self }
    }

    /// The sum of each of so many groups, from pairs of a row and its group.
    pub fn sums(&self, members: impl Iterator<Item = (usize, usize)>, groups: usize) -> Table<f32> {
        let mut sums = Table::zeros(groups, self.all.columns());
        members.for_each(|(row, group)| add_scaled(sums.row_mut(group), self.all.row(row), 1.0));
        sums
    }

    /// Each row's cosine with each of the `centers`, which may have any length.
    pub fn cosines(&self, centers: &Table<f32>) -> Table<f32> {
        let mut units = centers.clone();
        units.par_rows_mut().for_each(|center| _ = normalize(center));
        self.all.product(&Table::from_fn(units.columns(), units.rows(), |dimension, row| {
            row.iter_mut().zip(units.iter()).for_each(|(value, center)| *value = center[dimension]);
        }))
    }

    /// The `fixed` centers, and after them so many `more` for the unlabeled rows.
    pub fn means(&self, fixed: &Table<f32>, more: usize, seed: u64) -> Table<f32> {
        let starts = draw(self.unlabeled.clone(), more, seed).into_iter().zip(fixed.rows()..);
        let (mut centers, count) = (self.sums(starts, fixed.rows() + more), fixed.rows() + more);
        let set_fixed =
            |centers: &mut Table<f32>| centers.padded_mut()[..fixed.padded().len()].copy_from_slice(fixed.padded());
        set_fixed(&mut centers);
        for _ in 0..MEANS_ROUNDS {
            let nearest = likeliest(&self.cosines(&centers));
            centers = self.sums(self.unlabeled.clone().map(|row| (row, nearest[row])), count);
            set_fixed(&mut centers);
        }
        centers
    }

    /// First scores for EM, with one column for each of the `centers`.
    pub fn scores(&self, centers: &Table<f32>) -> Table<f32> {
        let mut scores = self.cosines(centers);
        scale(scores.padded_mut(), COSINE_SCALE);
        scores
    }
}

/// Each row's highest column.
pub(crate) fn likeliest(scores: &Table<f32>) -> Vec<usize> {
    (0..scores.rows()).into_par_iter().with_min_len(512).map(|row| best(scores.values(row).iter())).collect()
}

/// Soft EM on the unlabeled rows from first `scores`, and each row's group by it. The `probes` take no part.
pub(crate) fn fit(
    pool: &Pool<'_>,
    scores: Table<f32>,
    probes: &[usize],
    (schedule, vectors): (Schedule, Option<(&Placed, f32)>),
    job: &Job,
) -> Result<(Settled, Vec<usize>)> {
    let (gate, taught, known_shares) = (&Gate::of(pool, None), &vec![true; scores.columns()], &KnownShares::default());
    let in_each_step = vectors.map(|(vectors, say)| (vectors, Say::Throughout(say)));
    let em = PoolEm { pool, gate, visible: &[], probes, taught, known_shares, schedule, vectors: in_each_step };
    let settled = em.run(scores, job)?;
    let (Settled { model, centers, .. }, mut scores) = (&settled, settled.scores.clone());
    let offsets = model.log_shares();
    scores.par_rows_mut().for_each(|row| add_scaled(row, &offsets, model.scale.recip()));
    if let Some((centers, (_, say))) = centers.as_ref().zip(vectors) {
        add_scaled(scores.padded_mut(), centers.scores.padded(), say / model.scale);
    }
    Ok((settled, likeliest(&scores)))
}
