//! Arithmetic that gives the same bits on every level but `sse4`.

use std::f32::consts::{FRAC_PI_2, PI};

use super::{F, I, LANES, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdInto, U, from_bits, splat};

/// `a × b + c`, rounded once, or at the level `sse4` twice.
#[inline(always)]
pub(crate) fn fma<S: Simd>(a: F<S>, b: impl SimdInto<F<S>, S>, c: impl SimdInto<F<S>, S>) -> F<S> {
    let b = b.simd_into(a.simd);
    let c = c.simd_into(a.simd);
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if matches!(a.simd.level(), fearless_simd::Level::Sse2(_)) {
        return emulated_fma(a, b, c);
    }
    if is_unfused(a.simd) { a * b + c } else { a.mul_add_precise(b, c) }
}

#[inline(always)]
fn is_unfused<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return matches!(simd.level(), fearless_simd::Level::Sse4_2(_));
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return (false, simd).0;
}

/// Without the instruction, fusing takes too much code to repeat at every use.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(never)]
fn emulated_fma<S: Simd>(a: F<S>, b: F<S>, c: F<S>) -> F<S> {
    a.mul_add_precise(b, c)
}

/// `a × b − c × d` to 1.5 ulp, however much cancels (Kahan).
#[inline(always)]
pub(crate) fn difference_of_products<S: Simd>(a: F<S>, b: F<S>, c: F<S>, d: F<S>) -> F<S> {
    if is_unfused(a.simd) {
        // In `f64` the products are exact.
        let mut lanes = [0.0; LANES];
        for (at, lane) in lanes.iter_mut().enumerate() {
            *lane = (f64::from(a[at]) * f64::from(b[at]) - f64::from(c[at]) * f64::from(d[at])) as f32;
        }
        return F::load_array(a.simd, lanes);
    }
    let rounded = c * d;
    fma(a, b, -rounded) + fma(-c, d, rounded)
}

/// The greater of the two, and `floor` for NaN. x86's maximum does that anyway, but NEON's passes a NaN on.
#[inline(always)]
fn at_least<S: Simd>(value: F<S>, floor: f32) -> F<S> {
    if cfg!(target_arch = "aarch64") { value.max_precise(floor) } else { value.max(floor) }
}

/// Clamped to the range from 0 to 1. NaN becomes 0.
#[inline(always)]
pub(crate) fn saturated<S: Simd>(value: F<S>) -> F<S> {
    at_least(value, 0.0).min(1.0)
}

/// `value`, negated where `sign` is negative.
#[inline(always)]
pub(crate) fn times_sign<S: Simd>(value: F<S>, sign: F<S>) -> F<S> {
    from_bits(value.to_bits() ^ (sign.to_bits() & 0x8000_0000))
}

/// 1/√x to within 7 × 10⁻⁴, and finite at 0: a guess from the exponent, and one tuned Newton step (Kadlec 2010).
#[inline(always)]
pub(crate) fn rough_inverse_sqrt<S: Simd>(x: F<S>) -> F<S> {
    let guess = from_bits(U::splat(x.simd, 0x5F1F_FFF9) - (x.to_bits() >> 1));
    (guess * 0.703_952_25) * fma(x * guess, -guess, 2.389_244_6)
}

/// √x to within 7 × 10⁻⁴ of itself.
#[inline(always)]
pub(crate) fn rough_sqrt<S: Simd>(x: F<S>) -> F<S> {
    x * rough_inverse_sqrt(x)
}

/// 1/√x to within 10⁻⁶, and finite at 0.
#[inline(always)]
pub(crate) fn inverse_sqrt<S: Simd>(x: F<S>) -> F<S> {
    let rough = rough_inverse_sqrt(x);
    fma(rough * 0.5, fma(x * rough, -rough, 1.000_000_6), rough)
}

/// `base` to the power `exponent`, for a base of 0 or more, to within 10⁻⁴ of 1 or of the result.
#[inline(always)]
pub(crate) fn power<S: Simd>(base: F<S>, exponent: F<S>) -> F<S> {
    const MANTISSA_BITS: u32 = 23;
    const SQRT_HALF: i32 = 0x3F35_04F3;
    // Split the base into 2^octave × m with m near 1, where the series of log₂ in (m − 1)/(m + 1) is short.
    let base = at_least(base, f32::MIN_POSITIVE).to_bits().cast_signed();
    let octave = (base - SQRT_HALF) >> MANTISSA_BITS;
    let m = from_bits((base - (octave << MANTISSA_BITS)).cast_unsigned());
    let s = (m - 1.0) / (m + 1.0);
    let log = fma(s, fma(fma(s * s, 0.598_979, 0.961_471), s * s, 2.885_391), octave.to_float::<F<S>>());

    // Raise 2 to the product: its fraction by a series, and its whole part by adding to the exponent.
    let wanted = at_least(log * exponent, -60.0).min(60.0);
    let whole = wanted.round_ties_even();
    let mut series = splat(m.simd, 0.009_618);
    for coefficient in [0.055_84, 0.240_247, 0.693_137, 1.0] {
        series = fma(series, wanted - whole, coefficient);
    }
    from_bits(series.to_bits() + (whole.to_int::<I<S>>() << MANTISSA_BITS).cast_unsigned())
}

/// atan2 to within 10⁻⁶, by a polynomial on the first octant (Abramowitz and Stegun 4.4.49).
#[inline(always)]
pub(crate) fn angle<S: Simd>(y: F<S>, x: F<S>) -> F<S> {
    const SERIES: [f32; 8] =
        [-0.016_165_737, 0.042_909_615, -0.075_289_64, 0.106_562_64, -0.142_089, 0.199_935_51, -0.333_331_47, 1.0];
    let ratio = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(f32::MIN_POSITIVE);
    let mut series = splat(x.simd, 0.002_866_225_8);
    for coefficient in SERIES {
        series = fma(series, ratio * ratio, coefficient);
    }
    let octant = series * ratio;
    let quadrant = y.abs().simd_gt(x.abs()).select(-octant + FRAC_PI_2, octant);
    times_sign(x.simd_lt(0.0).select(-quadrant + PI, quadrant), y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd::{Level, dispatch};

    #[test]
    fn every_level_takes_what_is_not_a_number_for_nothing() {
        for level in Level::available().chain(Level::unfused()) {
            let (clamped, raised) = dispatch!(level, simd => {
                let nan = splat(simd, f32::NAN);
                (saturated(nan)[3], power(nan, splat(simd, 0.5))[3])
            });
            assert!(clamped == 0.0 && (0.0..1e-4).contains(&raised), "{level:?}: {clamped}, {raised}");
        }
    }

    #[test]
    fn every_level_agrees_with_double_precision() {
        let mut random = fastrand::Rng::with_seed(1);
        for level in Level::available().chain(Level::unfused()) {
            for _ in 0..2000 {
                let (x, base, exponent) = (2f32.powf(80.0 * random.f32() - 40.0), random.f32(), 200.0 * random.f32());
                let (a, b) = (1.0 + random.f32(), 1.0 + random.f32());
                let (root, raised, difference) = dispatch!(level, simd => {
                    let all = |value| splat(simd, value);
                    let difference = difference_of_products(all(a), all(b), all(a.next_up()), all(b.next_down()));
                    (inverse_sqrt(all(x))[3], power(all(base), all(exponent))[3], difference[3])
                });
                assert!((f64::from(root) * f64::from(x).sqrt() - 1.0).abs() < 1e-6, "1/√{x}");
                assert!((f64::from(raised) - f64::from(base).powf(exponent.into())).abs() < 1e-4, "{base}^{exponent}");
                let exact = f64::from(a) * f64::from(b) - f64::from(a.next_up()) * f64::from(b.next_down());
                assert!((f64::from(difference) - exact).abs() <= 2e-7 * exact.abs());
            }
        }
    }
}
