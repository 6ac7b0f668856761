//! The best instruction set of this processor.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The level to dispatch on, found once.
#[inline]
pub fn best_level() -> Level {
    static BEST: LazyLock<Level> = LazyLock::new(|| avx512().unwrap_or_else(Level::new));
    *BEST
}

/// [`Level::new`] also asks for XSAVES, which many virtual machines hide, and then settles for AVX2.
#[allow(unsafe_code)]
fn avx512() -> Option<Level> {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
        }
        if has!(
            "avx512bitalg" "avx512bw" "avx512cd" "avx512dq" "avx512f" "avx512ifma" "avx512vbmi" "avx512vbmi2" "avx512vl"
            "avx512vnni" "avx512vpopcntdq" "adx" "aes" "bmi1" "bmi2" "cmpxchg16b" "fma" "fxsr" "gfni" "lzcnt" "movbe"
            "pclmulqdq" "popcnt" "rdrand" "rdseed" "sha" "vaes" "vpclmulqdq" "xsave" "xsavec" "xsaveopt"
        ) {
            // SAFETY: these are all the features of that level but XSAVES, whose instructions only an operating system
            // may run, and no compiler emits on its own.
            return Some(Level::Avx512(unsafe { fearless_simd::Avx512::assume_supported() }));
        }
    }
    None
}
