//! The extremes of sixteen vectors at once, which is a quarter of the work of reducing each.

use fearless_simd::{f32x4, u32x4};

use super::shuffle::{columns_of_eight, is_avx2};
use super::{Bytes, F, LANES, Simd, SimdBase, SimdCombine, SimdFloat, SimdSplit};

/// Lane `i` is the least lane of vector `i`.
#[inline(always)]
pub(crate) fn least_of_each<S: Simd>(vectors: &[F<S>; LANES]) -> F<S> {
    extreme_of_each::<S, true>(vectors)
}

/// Lane `i` is the greatest lane of vector `i`.
#[inline(always)]
pub(crate) fn greatest_of_each<S: Simd>(vectors: &[F<S>; LANES]) -> F<S> {
    extreme_of_each::<S, false>(vectors)
}

#[inline(always)]
fn extreme_of_each<S: Simd, const LEAST: bool>(vectors: &[F<S>; LANES]) -> F<S> {
    if is_avx2(vectors[0].simd) {
        let eights = vectors.as_chunks::<8>().0;
        return extreme_of_eight::<S, LEAST>(&eights[0]).combine(extreme_of_eight::<S, LEAST>(&eights[1]));
    }
    let fours = halved::<S, 8, 4, LEAST>(&halved::<S, 16, 8, LEAST>(vectors));
    halved::<S, 2, 1, LEAST>(&halved::<S, 4, 2, LEAST>(&fours))[0]
}

/// Folds each vector into one block, and then transposes the blocks.
#[inline(always)]
fn extreme_of_eight<S: Simd, const LEAST: bool>(vectors: &[F<S>; 8]) -> fearless_simd::f32x8<S> {
    let mut blocks = [u32x4::splat(vectors[0].simd, 0); 8];
    for (block, vector) in blocks.iter_mut().zip(vectors) {
        let (low, high) = vector.split();
        let (low, high) = extreme::<S, _, LEAST>(low, high).split();
        *block = extreme::<S, f32x4<S>, LEAST>(low, high).bitcast();
    }
    let [a, b, c, d] = columns_of_eight(&blocks);
    let first = extreme::<S, _, LEAST>(a.bitcast(), b.bitcast());
    extreme::<S, _, LEAST>(first, extreme::<S, _, LEAST>(c.bitcast(), d.bitcast()))
}

/// Keeps the lesser or the greater of each two neighbouring lanes.
#[inline(always)]
fn halved<S: Simd, const FROM: usize, const TO: usize, const LEAST: bool>(vectors: &[F<S>; FROM]) -> [F<S>; TO] {
    let mut kept = [vectors[0]; TO];
    for at in 0..TO {
        let (even, odd) = vectors[2 * at].deinterleave(vectors[2 * at + 1]);
        kept[at] = extreme::<S, _, LEAST>(even, odd);
    }
    kept
}

#[inline(always)]
fn extreme<S: Simd, V: SimdFloat<S>, const LEAST: bool>(a: V, b: V) -> V {
    if LEAST { a.min(b) } else { a.max(b) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd::{Level, dispatch};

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
