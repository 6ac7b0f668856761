//! The gamma family on the positive axis. Any other argument gives NaN.

use special::Gamma;

/// ψ(x), the derivative of [`ln_gamma`].
pub fn digamma(x: f64) -> f64 {
    if x > 0.0 { x.digamma() } else { f64::NAN }
}

/// ψ′(x), the derivative of [`digamma`].
pub fn trigamma(x: f64) -> f64 {
    if x > 0.0 { Gamma::trigamma(&x) } else { f64::NAN }
}

/// ln Γ(x).
pub fn ln_gamma(x: f64) -> f64 {
    if x > 0.0 { Gamma::ln_gamma(x).0 } else { f64::NAN }
}
