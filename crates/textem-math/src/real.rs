//! The two precisions that kernels run in.

use std::fmt::Debug;
use std::iter::Sum;

use bytemuck::Pod;
use fearless_simd::{SimdFloatElement, f32x16, f64x8, i32x16, i64x8, prelude::*};
use num_traits::{AsPrimitive, Float, NumAssign, WrappingAdd};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::kernels::elementwise;

/// `f32` or `f64`, with its 64-byte vector and the integer of the same size that [`Tally`](crate::Tally) sums in.
pub trait Real:
    Float
    + NumAssign
    + Sum
    + Pod
    + Debug
    + Send
    + Sync
    + From<f32>
    + Into<f64>
    + Serialize
    + DeserializeOwned
    + SimdFloatElement
{
    /// The fixed-point integer.
    type Fixed: Pod + WrappingAdd + AsPrimitive<Self> + Debug + Send + Sync;
    #[doc(hidden)]
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;

    /// Values in one vector.
    const LANES: usize = 64 / size_of::<Self>();
    /// The smallest factor that kernels keep: the product of two is still a normal number.
    const FLOOR: Self;
    /// The fixed-point value of a row's bound. Half the integer's range is left spare for rounding.
    const FIXED_RANGE: f64;

    /// Rounds to this precision.
    fn of(value: f64) -> Self;

    /// Replaces each value, which must be above 0, by its digamma.
    fn digamma_all(values: &mut [Self]);

    /// Replaces each value, which must be at most 0, by its exponential, raised to [`Real::FLOOR`].
    fn exp_all(values: &mut [Self]);

    /// Replaces each value, which must be above 0, by its natural logarithm.
    fn ln_all(values: &mut [Self]);

    #[doc(hidden)]
    fn add_fixed<S: Simd>(simd: S, values: Self::Vector<S>, cells: &mut [Self::Fixed]);
}

impl Real for f32 {
    type Fixed = i32;
    type Vector<S: Simd> = f32x16<S>;

    const FLOOR: f32 = 1e-18;
    const FIXED_RANGE: f64 = (1_u64 << 30) as f64;

    #[inline]
    fn of(value: f64) -> f32 {
        value as f32
    }

    fn digamma_all(values: &mut [f32]) {
        elementwise::digamma_all(values);
    }

    fn exp_all(values: &mut [f32]) {
        elementwise::exp_all(values);
    }

    fn ln_all(values: &mut [f32]) {
        elementwise::ln_all(values);
    }

    #[inline(always)]
    fn add_fixed<S: Simd>(simd: S, values: f32x16<S>, cells: &mut [i32]) {
        (i32x16::from_slice(simd, cells) + values.to_int::<i32x16<S>>()).store_slice(cells);
    }
}

impl Real for f64 {
    type Fixed = i64;
    type Vector<S: Simd> = f64x8<S>;

    const FLOOR: f64 = 1e-150;
    const FIXED_RANGE: f64 = (1_u64 << 62) as f64;

    #[inline]
    fn of(value: f64) -> f64 {
        value
    }

    fn digamma_all(values: &mut [f64]) {
        values.iter_mut().for_each(|value| *value = crate::digamma(*value));
    }

    fn exp_all(values: &mut [f64]) {
        values.iter_mut().for_each(|value| *value = value.exp().max(Self::FLOOR));
    }

    fn ln_all(values: &mut [f64]) {
        values.iter_mut().for_each(|value| *value = value.ln());
    }

    #[inline(always)]
    fn add_fixed<S: Simd>(simd: S, values: f64x8<S>, cells: &mut [i64]) {
        (i64x8::from_slice(simd, cells) + values.to_int::<i64x8<S>>()).store_slice(cells);
    }
}
