//! The M-step for α: Blei, Ng and Jordan (2003), appendix A.4.2, for a symmetric prior.

use textem_math::{digamma, ln_gamma, trigamma};

use crate::VemParams;
use crate::params::PRIORS;

/// Maximizes `D (lnΓ(Kα) − K lnΓ(α)) + (α − 1) Σ_dk E[ln θ_dk]` by Newton's method on ln α, from 100 as lda-c does.
/// The optimum can lie at 0 or at infinity, so α is kept in range, and never moves to a worse value than `current`.
pub(super) fn maximize(current: f64, expected_logs: f64, documents: f64, topics: f64, settings: &VemParams) -> f64 {
    let objective =
        |alpha: f64| documents * (ln_gamma(topics * alpha) - topics * ln_gamma(alpha)) + (alpha - 1.0) * expected_logs;
    let slope = |alpha: f64| documents * topics * (digamma(topics * alpha) - digamma(alpha)) + expected_logs;
    let curvature = |alpha: f64| documents * topics * (topics * trigamma(topics * alpha) - trigamma(alpha));
    // The slope falls as α grows, so its sign brackets the optimum. A step that leaves the bracket halves it instead.
    let (mut alpha, mut low, mut high) = (100.0, *PRIORS.start(), *PRIORS.end());
    for _ in 0..settings.alpha_steps {
        let gradient = slope(alpha);
        if gradient.abs() < settings.alpha_tolerance || high - low < 1e-14 * high {
            break;
        }
        *(if gradient > 0.0 { &mut low } else { &mut high }) = alpha;
        let stepped = alpha * (-gradient / (curvature(alpha) * alpha + gradient)).exp();
        alpha = if low < stepped && stepped < high { stepped } else { (low * high).sqrt() };
    }
    if topics > 1.0 && objective(alpha) >= objective(current) { alpha } else { current }
}
