//! Known values of the scalar functions.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use textem_math::{digamma, ln_gamma, log_sum_exp, softmax, trigamma};

#[test]
fn the_gamma_family_has_its_known_values() {
    assert_relative_eq!(digamma(1.0), -std::f64::consts::EULER_GAMMA, max_relative = 1e-12);
    assert_relative_eq!(trigamma(1.0), PI * PI / 6.0, max_relative = 1e-12);
    assert_relative_eq!(ln_gamma(0.5), PI.sqrt().ln(), max_relative = 1e-12);
}

#[test]
fn the_gamma_family_is_nan_off_the_positive_axis() {
    for x in [0.0, -1e12, f64::NAN] {
        assert!(digamma(x).is_nan() && trigamma(x).is_nan() && ln_gamma(x).is_nan());
    }
}

#[test]
fn softmax_survives_large_logs() {
    let mut logs = [-1e6 + 3.0_f64.ln(), -1e6];
    assert_relative_eq!(softmax(&mut logs, None), -1e6 + 4.0_f64.ln());
    assert_relative_eq!(logs[0], 0.75, max_relative = 1e-9);
}

#[test]
fn the_cutoff_is_strict() {
    let mut logs = [0.0, -10.0, -9.0];
    assert_relative_eq!(log_sum_exp(&logs, Some(-10.0)), (-9.0_f64).exp().ln_1p(), max_relative = 1e-9);
    softmax(&mut logs, Some(-10.0));
    assert!(logs[1] == 0.0 && logs[2] > 0.0);
}
