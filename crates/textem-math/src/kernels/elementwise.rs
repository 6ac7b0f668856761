//! exp, ln and digamma on `f32` vectors, from their series. Each is good to a few units in the last place.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::vectorized;
use crate::Real;

const MANTISSA_BITS: u32 = 23;

/// Applies a vector function to a slice of any length.
macro_rules! map_in_place {
    ($values:expr, $function:ident) => {
        vectorized!(simd => {
            let (vectors, rest) = $values.as_chunks_mut::<16>();
            for vector in vectors {
                $function(f32x16::load_array_ref(simd, vector)).store_array(vector);
            }
            if !rest.is_empty() {
                let mut last = [1.0; 16];
                last[..rest.len()].copy_from_slice(rest);
                rest.copy_from_slice(&$function(f32x16::load_array(simd, last)).as_slice()[..rest.len()]);
            }
        })
    };
}

pub(crate) fn exp_all(values: &mut [f32]) {
    map_in_place!(values, exp);
}

pub(crate) fn ln_all(values: &mut [f32]) {
    map_in_place!(values, ln);
}

pub(crate) fn digamma_all(values: &mut [f32]) {
    map_in_place!(values, digamma);
}

/// Replaces a padded row x by the softmax of `factor · x + offsets`, and returns its largest exponent and its
/// sum relative to that. An offset of −∞, as in the padding, gives exactly 0.
pub fn softmax_row(row: &mut [f32], factor: f32, offsets: &[f32]) -> (f32, f32) {
    let (row, offsets) = (row.as_chunks_mut::<16>().0, offsets.as_chunks::<16>().0);
    vectorized!(simd => {
        let (zero, mut most) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::MIN));
        for (line, offsets) in row.iter_mut().zip(offsets) {
            let logs = f32x16::load_array_ref(simd, line).mul_add(factor, f32x16::load_array_ref(simd, offsets));
            (*line, most) = (*logs, most.max(logs));
        }
        let (largest, mut sum) = (most.reduce_max(), zero);
        for line in &mut *row {
            let logs = f32x16::load_array_ref(simd, line);
            let shares = logs.simd_gt(f32::MIN).select(exp(logs - largest), zero);
            (*line, sum) = (*shares, sum + shares);
        }
        let total = sum.reduce_sum();
        row.iter_mut().for_each(#[inline(always)] |line| *line = *(f32x16::load_array_ref(simd, line) * total.recip()));
        (largest, total)
    })
}

/// Horner's rule, highest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.token(), coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// e^x = 2ⁿ e^r with |r| ≤ ln 2 / 2, raised to the floor.
#[inline(always)]
fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const LN_2_ERROR: f32 = (std::f64::consts::LN_2 - LN_2 as f64) as f32;
    let x = x.max(-80.0);
    let n = (x * LOG2_E).round_ties_even();
    let r = n.mul_add(-LN_2_ERROR, n.mul_add(-LN_2, x));
    let power: f32x16<S> = ((n.to_int::<i32x16<S>>() + 127) << MANTISSA_BITS).bitcast();
    (power * polynomial(r, [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0])).max(f32::FLOOR)
}

/// ln x = n ln 2 + 2 artanh((m − 1)/(m + 1)), where x = 2ⁿ m and √½ ≤ m < √2.
#[inline(always)]
pub(super) fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits: i32x16<S> = x.bitcast();
    let n = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let m: f32x16<S> = (bits - (n << MANTISSA_BITS)).bitcast();
    let s = (m - 1.0) / (m + 1.0);
    let series = s * polynomial(s * s, [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0]);
    n.to_float::<f32x16<S>>().mul_add(LN_2, series)
}

/// ψ(x) = ψ(x + 4) − Σ_{i<4} 1/(x + i), with the asymptotic series for ψ(x + 4).
#[inline(always)]
fn digamma<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let steps = x.mul_add(2.0, 3.0) * ((x * (x + 3.0)).recip() + ((x + 1.0) * (x + 2.0)).recip());
    let q = (x + 4.0).recip();
    let series = q * polynomial(q * q, [1.0 / 252.0, -1.0 / 120.0, 1.0 / 12.0]);
    ln(x + 4.0) - q * (series + 0.5) - steps
}
