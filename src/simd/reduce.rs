//! The extremes of sixteen vectors at once, which is a quarter of the work of reducing each.

use super::{F, LANES, Simd, SimdBase};

/// Lane `i` is the least lane of vector `i`.
#[inline(always)]
pub(crate) fn least_of_each<S: Simd>(vectors: &[F<S>; LANES]) -> F<S> {
    halved::<S, 2, 1, true>(&halved::<S, 4, 2, true>(&halved::<S, 8, 4, true>(&halved::<S, 16, 8, true>(vectors))))[0]
}

/// Lane `i` is the greatest lane of vector `i`.
#[inline(always)]
pub(crate) fn greatest_of_each<S: Simd>(vectors: &[F<S>; LANES]) -> F<S> {
    let fours = halved::<S, 8, 4, false>(&halved::<S, 16, 8, false>(vectors));
    halved::<S, 2, 1, false>(&halved::<S, 4, 2, false>(&fours))[0]
}

/// Keeps the lesser or the greater of each two neighbouring lanes.
#[inline(always)]
fn halved<S: Simd, const FROM: usize, const TO: usize, const LEAST: bool>(vectors: &[F<S>; FROM]) -> [F<S>; TO] {
    let mut kept = [vectors[0]; TO];
    for at in 0..TO {
        let (even, odd) = vectors[2 * at].deinterleave(vectors[2 * at + 1]);
        kept[at] = if LEAST { even.min(odd) } else { even.max(odd) };
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Level, dispatch};

    #[test]
    fn each_lane_holds_its_vectors_extreme() {
        let mut random = fastrand::Rng::with_seed(7);
        let rows: [[f32; LANES]; LANES] = std::array::from_fn(|_| std::array::from_fn(|_| random.f32() - 0.5));
        for level in Level::available() {
            let (least, greatest) = dispatch!(level, simd => {
                let vectors = rows.map(|row| F::load_array(simd, row));
                (*least_of_each(&vectors), *greatest_of_each(&vectors))
            });
            assert_eq!(least, rows.map(|row| row.into_iter().fold(1.0, f32::min)));
            assert_eq!(greatest, rows.map(|row| row.into_iter().fold(-1.0, f32::max)));
        }
    }
}
