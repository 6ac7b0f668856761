//! How one class's probability relates to its labels.

/// Held-out probabilities come from fits that differ from the final one, the more so the weaker the model is. Their mean
/// is off by this many times its sampling variance, times (1 − R²)³.
const MISMATCH: f64 = 3.0;
/// Probabilities that are calibrated tell the separation to within this share of it.
const CALIBRATION: f64 = 0.5;
/// A lower separation would only magnify noise.
const LEAST_SEPARATION: f64 = 0.05;
/// Sums of squares start from this, so that a few labels that happen to agree prove little.
const DOUBT: f64 = 0.25;

/// One label, beside the model's probability for the class.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub weight: f64,
    pub given: bool,
    pub probability: f64,
    /// Whether that is more than the class's prior.
    pub is_judged: bool,
}

pub(super) struct Rates {
    /// The number of labels, and of the independent ones that they are worth.
    pub labels: f64,
    pub worth: f64,
    pub is_random: bool,
    /// The labels' share of the class, and their mean probability for it.
    pub given: f64,
    pub probability: f64,
    /// The variance of the probabilities, their covariance with the labels, and the square of the correlation.
    pub spread: f64,
    covariance: f64,
    pub explained: f64,
    /// The variance of the difference between their mean and what the final model would have.
    pub mismatch: f64,
    /// The other classes' documents, and this one's.
    pub sides: [Side; 2],
    /// How much higher the probability is within the class, and that figure's variance as a share of its square.
    pub separation: f64,
    pub separation_error: f64,
}

/// Some weighted probabilities.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub worth: f64,
    pub mean: f64,
    pub variance: f64,
}

impl Side {
    fn of(pairs: impl Iterator<Item = Pair>, independence: f64) -> Self {
        let [weight, squares, sum, sum_of_squares] =
            pairs.fold([0.0; 4], |[a, b, c, d], Pair { weight, probability, .. }| {
                [a + weight, b + weight * weight, c + weight * probability, d + weight * probability * probability]
            });
        if weight == 0.0 {
            return Self { worth: 0.0, mean: 0.0, variance: DOUBT };
        }
        let (worth, mean) = (independence * weight * weight / squares, sum / weight);
        Self { worth, mean, variance: ((sum_of_squares / weight - mean * mean).max(0.0) + DOUBT / worth).min(0.25) }
    }

    /// The variance of the mean.
    pub fn error(&self) -> f64 {
        self.variance / self.worth
    }
}

impl Rates {
    /// A label is worth `independence` of one, and the share `held_out` of them were judged by other fits.
    pub fn new(pairs: impl Iterator<Item = Pair> + Clone, is_random: bool, independence: f64, held_out: f64) -> Self {
        let all = Side::of(pairs.clone(), independence);
        let mean = |value: fn(Pair) -> f64| {
            pairs.clone().map(|pair| pair.weight * value(pair)).sum::<f64>()
                / pairs.clone().map(|pair| pair.weight).sum::<f64>()
        };
        let given = mean(|pair| pair.given.into());
        let covariance = mean(|pair| f64::from(pair.given) * pair.probability) - given * all.mean;
        let most = given * (1.0 - given) + 2.0 * DOUBT / all.worth;
        let explained = (covariance.max(0.0).powi(2) / (all.variance * most)).min(1.0);

        let sides = [false, true]
            .map(|side| Side::of(pairs.clone().filter(|pair| pair.is_judged && pair.given == side), independence));
        let calibrated = (all.variance / most).clamp(LEAST_SEPARATION, 1.0);
        let precisions = [(sides[0].error() + sides[1].error()).recip(), (CALIBRATION * calibrated).powi(-2)];
        let precision = precisions[0] + precisions[1];
        let separation = (precisions[0] * (sides[1].mean - sides[0].mean) + precisions[1] * calibrated) / precision;
        let separation = separation.max(LEAST_SEPARATION);
        Self {
            labels: pairs.count() as f64,
            worth: all.worth,
            is_random,
            given,
            probability: all.mean,
            spread: all.variance,
            covariance,
            explained,
            mismatch: held_out * MISMATCH * (1.0 - explained).powi(3) * all.variance / all.worth,
            sides,
            separation,
            separation_error: if sides[0].worth > 0.0 {
                (precision * separation * separation).recip()
            } else {
                f64::INFINITY
            },
        }
    }

    /// The standard errors between the labels' mean probability and that of all documents.
    pub fn distance(&self, probability: f64) -> f64 {
        let spread = self.spread.max(self.separation * probability * (1.0 - probability));
        (probability - self.probability).abs() / (spread / self.worth + self.mismatch).sqrt()
    }

    /// The factor on the probabilities that leaves least variance in a random sample's estimate.
    pub fn slope(&self) -> f64 {
        ((self.covariance + DOUBT / self.worth) / (self.spread + self.worth * self.mismatch)).clamp(0.0, 1.2)
    }

    /// The variance of a label less its probability under that factor.
    pub fn residual(&self) -> f64 {
        let (slope, given) = (self.slope(), self.given);
        (given * (1.0 - given) - 2.0 * slope * self.covariance + slope * slope * self.spread).max(0.0)
            + 1.0 / self.worth
    }
}
