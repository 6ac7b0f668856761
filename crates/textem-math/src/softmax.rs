//! Sums and shares of values held as logarithms.

/// ln Σ exp(a). With a `cutoff` t, an entry counts only if a − max > t.
pub fn log_sum_exp(logs: &[f64], cutoff: Option<f64>) -> f64 {
    let largest = largest(logs);
    largest + logs.iter().map(|&log| relative(log, largest, cutoff)).sum::<f64>().ln()
}

/// Turns logarithms into shares that sum to 1, and returns their [`log_sum_exp`].
/// Entries past the `cutoff` become exactly 0.
#[inline]
pub fn softmax(logs: &mut [f64], cutoff: Option<f64>) -> f64 {
    let largest = largest(logs);
    let mut total = 0.0;
    for log in &mut *logs {
        *log = relative(*log, largest, cutoff);
        total += *log;
    }
    if total == 1.0 {
        return largest;
    }
    logs.iter_mut().for_each(|share| *share /= total);
    largest + total.ln()
}

#[inline]
fn largest(logs: &[f64]) -> f64 {
    logs.iter().copied().fold(f64::NEG_INFINITY, |most, log| if log > most { log } else { most })
}

/// The largest entry always counts, even when it is infinite.
#[inline]
fn relative(log: f64, largest: f64, cutoff: Option<f64>) -> f64 {
    if log == largest {
        1.0
    } else if cutoff.is_none_or(|cutoff| log - largest > cutoff) {
        (log - largest).exp()
    } else {
        0.0
    }
}

/// The probability that has these log odds.
pub fn logistic(log_odds: f64) -> f64 {
    (1.0 + (-log_odds).exp()).recip()
}
