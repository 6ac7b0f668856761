//! The interval of a share.

/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;

/// Wilson's 95% interval for a `share` of so many independent trials, which need not be a whole number.
pub fn wilson(share: f64, count: f64) -> (f64, f64) {
    let center = (count * share + Z * Z / 2.0) / (count + Z * Z);
    let radius = Z * (count * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (count + Z * Z);
    ((center - radius).max(0.0), (center + radius).min(1.0))
}
