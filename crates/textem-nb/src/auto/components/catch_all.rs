//! A class that stands for "everything else". Its labels are no more alike than any texts, while those of the other
//! classes are, and reach only part of the corpus.

use textem_corpus::Job;
use textem_math::kernels::dot;
use textem_math::{Table, best};

use super::groups::likeliest;
use super::{Directions, Mixture, fit_components};
use crate::Result;
use crate::auto::pool::Pool;
use crate::auto::tuning::{
    CATCH_ALL_LABELS, CATCH_ALL_SURE, CLAIMING_LABELS, EVEN_ENOUGH, GROUP_ROWS, LEANING, LOOSE, LOOSE_SHARE,
    MOST_GROUPS, OTHERS_REACH, OVERSAMPLED, REST_GROUPS, REST_POWER, TIGHT, UNSEEN_LABELS,
};

pub(crate) struct CatchAll {
    class: usize,
    /// The sum of each class's labeled directions.
    centers: Table<f32>,
    /// About how much of the corpus the other classes have together.
    reach: f64,
    /// Whether those have more of the labels than that.
    pub is_undersampled: bool,
}

/// The cosine of a unit vector with the `sum` of others and itself, less itself.
fn cosine_with_others(own: &[f32], sum: &[f32]) -> f32 {
    let along = dot(own, sum);
    (along - 1.0) / (dot(sum, sum) - 2.0 * along + 1.0).max(1e-6).sqrt()
}

impl CatchAll {
    /// Judges by the `labeled` rows, of which none is a copy.
    pub fn find(pool: &Pool<'_>, directions: &Directions, labeled: &[usize]) -> Option<Self> {
        let class_of = |row: usize| pool.examples.all[row].class;
        let centers = directions.sums(labeled.iter().map(|&row| (row, class_of(row))), pool.classes);
        let mut members = vec![Vec::new(); pool.classes];
        labeled.iter().for_each(|&row| members[class_of(row)].push(row));
        // The ordered pairs of a class's labels, and the sum of their cosines.
        let pairs = |class: usize| (members[class].len() * members[class].len().saturating_sub(1)) as f64;
        let alike = |class: usize| f64::from(dot(centers.row(class), centers.row(class))) - members[class].len() as f64;
        let candidates = (0..pool.classes).filter(|&class| members[class].len() >= CATCH_ALL_LABELS);
        let class = candidates.min_by(|&a, &b| (alike(a) / pairs(a)).total_cmp(&(alike(b) / pairs(b))))?;
        let others = || (0..pool.classes).filter(|&other| other != class && pool.taught[other]);

        // The standard deviation of the cosine of two random texts.
        let chance = directions.all.gram(&directions.all, |value| value).norm() / directions.all.rows() as f64;
        let (other_pairs, other_alike) = (others().map(pairs).sum::<f64>(), others().map(alike).sum::<f64>());
        let error = |pairs: f64| chance * (2.0 / pairs).sqrt();
        let (own, theirs) = (alike(class) / pairs(class), other_alike / other_pairs);
        let is_loose = own < error(pairs(class)).min(theirs / 2.0).max(LOOSE_SHARE * theirs);
        if !(is_loose && theirs > TIGHT * error(other_pairs)) {
            return None;
        }
        // Beside text on another subject, all labels lean one way, and it is that text which the others do not reach.
        let others_center =
            directions.sums(labeled.iter().filter(|&&row| class_of(row) != class).map(|&row| (row, 0)), 1);
        let along = |row: usize| dot(directions.all.row(row), others_center.row(0));
        let mut usual: Vec<f32> = pool.unlabeled().map(along).collect();
        let median = *usual.select_nth_unstable_by(pool.unlabeled().len() / 2, f32::total_cmp).1;
        if members[class].iter().filter(|&&row| along(row) > median).count() as f64
            > LEANING * members[class].len() as f64
        {
            return None;
        }

        let (cosines, mut known) = (directions.cosines(&centers), pool.known_shares.0.clone());
        known.resize(pool.classes, None);
        let reach_of = |other: usize| {
            let own = members[other].iter().map(|&row| cosine_with_others(directions.all.row(row), centers.row(other)));
            known[other]
                .unwrap_or_else(|| reach(own.collect(), pool.unlabeled().map(|row| cosines.row(row)[other]).collect()))
        };
        let reach = known[class].map_or_else(|| others().map(reach_of).sum(), |share| 1.0 - share);
        let is_undersampled = 1.0 - members[class].len() as f64 / labeled.len() as f64
            > (OVERSAMPLED[0] * reach).min(EVEN_ENOUGH).max(OVERSAMPLED[1] * reach);
        // The directions are centered, so the rest is alike in being unlike the others.
        let of_others = f64::from(dot(others_center.row(0), others_center.row(0)))
            / ((labeled.len() - members[class].len()) as f64).powi(2);
        let is_rest = own < (reach / (1.0 - reach)).powi(2) * of_others + LOOSE * error(pairs(class));
        let most = OTHERS_REACH * (members[class].len() as f64 / CATCH_ALL_SURE).min(1.0).powi(2);
        (is_rest && reach < most).then_some(Self { class, centers, reach, is_undersampled })
    }

    /// Cuts the rest into groups that are about as large as the other classes, so that those have their match.
    pub fn mixture(
        &self,
        (pool, directions): (&Pool<'_>, &Directions),
        (labeled, visible): (&[usize], &[usize]),
        seed: u64,
        job: &Job,
    ) -> Result<Mixture> {
        let (classes, mut fixed) = (pool.classes, self.centers.clone());
        fixed.row_mut(self.class).fill(0.0);
        let each = labeled.iter().filter(|&&row| pool.examples.all[row].class != self.class).count() as f64
            / (classes - 1) as f64;
        let parts = (classes - 1) as f64 / self.reach * each / (each + UNSEEN_LABELS);
        let groups = (REST_GROUPS * parts.powf(REST_POWER)).round() as usize;
        let groups = groups.min(MOST_GROUPS / 2).min(pool.unlabeled().len() / GROUP_ROWS).max(2);
        let centers = directions.means(&fixed, groups, seed);

        // A group that has the other classes' labels and none of the catch-all's is a part of those classes.
        let mut cosines = directions.cosines(&centers);
        let (nearest, mut claims) = (likeliest(&cosines), vec![0_i64; classes + groups]);
        for &row in labeled {
            match pool.examples.all[row].class {
                class if class == self.class => claims[nearest[row]] -= CLAIMING_LABELS * CLAIMING_LABELS,
                class => {
                    cosines.row_mut(row)[class] = cosine_with_others(directions.all.row(row), fixed.row(class));
                    claims[best(cosines.values(row).iter())] += 1;
                }
            }
        }

        let (mut scores, mut kept) = (directions.scores(&centers), Vec::from_iter(0..classes));
        kept.extend((classes..classes + groups).filter(|&group| claims[group] < CLAIMING_LABELS));
        scores.keep_columns(&kept);
        Ok(Mixture::new(fit_components(pool, visible, scores, job)?, classes, Some(self.class)))
    }
}

/// About how much of the corpus a class has. If a share q of its `own` labels beat a cosine that a share p of `all`
/// texts beat, that is at most p / q. The highest cosines are too few to tell, and the lowest are shared with others.
fn reach(mut own: Vec<f32>, mut all: Vec<f32>) -> f64 {
    [&mut own, &mut all].into_iter().for_each(|cosines| cosines.sort_unstable_by(|a, b| b.total_cmp(a)));
    let bound = |rank: usize| {
        let above = all.partition_point(|&cosine| cosine > own[rank]) + 1;
        above as f64 / all.len() as f64 * (own.len() + 1) as f64 / (rank + 1) as f64
    };
    let mut bounds: Vec<f64> = (own.len() / 5..(7 * own.len()).div_ceil(10)).map(bound).collect();
    bounds.sort_unstable_by(f64::total_cmp);
    // A few labels may by chance be of one kind, so with fewer the bound moves from the median to the highest.
    let quantile = (1.5 - own.len() as f64 / CATCH_ALL_SURE).max(0.5);
    bounds.get((quantile * bounds.len() as f64) as usize).or(bounds.last()).copied().unwrap_or(1.0)
}
