//! How far a mean of values from 0 to 1 may be from the truth, and whether two differ by more than chance.
//!
//! Such a mean is treated as a share of so many coin flips as have the same variance (Korn and Graubard, 1998). That
//! keeps the skew of a rare topic or class, which a normal interval loses.

use special::Beta;

use super::Difference;
use crate::columns::Moments;

/// Past so many degrees of freedom, Student's distribution is the normal one.
const NORMAL: f64 = 2000.0;

/// A group beside the rest of the documents.
pub struct Comparison<'a> {
    group: &'a Moments,
    rest: Moments,
    /// The square of the normal quantile.
    critical: f64,
    /// By how much a variance is raised, since it is only estimated.
    caution: f64,
}

impl<'a> Comparison<'a> {
    /// Chance alone passes its bounds with the probability `level`.
    pub fn new(group: &'a Moments, whole: &Moments, level: f64) -> Self {
        let (rest, critical) = (whole.without(group), squared_quantile(level, NORMAL));
        let caution = squared_quantile(level, (freedom(group) + freedom(&rest)).clamp(0.5, NORMAL)) / critical;
        Self { group, rest, critical, caution }
    }

    /// The coin flips that the group and the rest are worth. Neither is taken to vary less than both do together, since a
    /// few texts may all lack a rare topic.
    fn worths(&self, value: usize) -> [f64; 2] {
        let sides = [self.group, &self.rest].map(|side| (side, side.dispersion(value)));
        let known = || sides.iter().filter_map(|&(side, dispersion)| Some((freedom(side), dispersion?)));
        let weight: f64 = known().map(|(freedom, _)| freedom).sum();
        let pooled = if weight > 0.0 { known().map(|(freedom, own)| freedom * own / weight).sum() } else { 1.0 };
        sides.map(|(side, own)| side.even_texts() / (self.caution * own.unwrap_or(0.0).max(pooled)).clamp(1e-6, 1.0))
    }

    /// The coin flips that the group is worth.
    pub fn worth(&self, value: usize) -> f64 {
        self.worths(value)[0]
    }

    /// By the likelihood ratio of the two shares against one, with Yates's correction.
    pub fn difference(&self, value: usize) -> Option<Difference> {
        if self.group.documents == 0 || self.rest.documents == 0 {
            return None;
        }
        let (worths, means) = (self.worths(value), [self.group.mean(value), self.rest.mean(value)]);
        let common = (worths[0] * means[0] + worths[1] * means[1]) / (worths[0] + worths[1]);
        let deviance = |side: usize| {
            let gap = means[side] - common;
            let mean = common + gap.signum() * (gap.abs() - 0.5 / worths[side]).max(0.0);
            let term = |own: f64, common: f64| if own > 0.0 { own * (own / common).ln() } else { 0.0 };
            2.0 * worths[side] * (term(mean, common) + term(1.0 - mean, 1.0 - common))
        };
        let side = if means[0] > means[1] { Difference::Higher } else { Difference::Lower };
        (deviance(0) + deviance(1) > self.critical).then_some(side)
    }
}

fn freedom(moments: &Moments) -> f64 {
    (moments.even_texts() - 1.0).max(0.0)
}

/// The square of the value that Student's t passes, on either side, with the probability `level`.
fn squared_quantile(level: f64, freedom: f64) -> f64 {
    let (a, b) = (freedom / 2.0, 0.5);
    freedom * (level.inv_inc_beta(a, b, a.ln_beta(b)).max(1e-12).recip() - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::columns::{Sums, Text};

    #[test]
    fn quantiles_match_the_tables() {
        for (level, freedom, t) in
            [(0.05, 1.0, 12.706), (0.05, 10.0, 2.228), (0.001, 30.0, 3.646), (1e-6, NORMAL, 4.907)]
        {
            assert!((squared_quantile(level, freedom).sqrt() / t - 1.0).abs() < 1e-3, "{level} {freedom}");
        }
    }

    #[test]
    fn parts_count_as_much_as_they_differ() {
        let worth = |part: fn(usize, usize) -> bool| {
            let mut sums = Sums::default();
            for text in 0..200 {
                sums.add(&Text::of(&Vec::from_iter((0..10).map(|place| f64::from(part(text, place))))));
            }
            Comparison::new(&sums.all, &sums.all, 0.05).worth(0)
        };
        assert_eq!(worth(|text, _| text % 2 == 0), 200.0);
        assert!((1600.0..2400.0).contains(&worth(|text, place| textem_math::lot(0, 10 * text + place) < 0.5)));
    }
}
