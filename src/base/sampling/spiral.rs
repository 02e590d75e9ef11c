//! Points that cover the unit disc evenly, however many they are: Vogel's spiral (1979), turned and shifted at random.

use super::warp::circle;
use crate::base::simd::*;

/// The cosine and sine of the golden angle.
const GOLDEN: [f32; 2] = [-0.737_368_9, 0.675_490_3];

/// Each point lies in a ring of its own. The rings have equal areas, and within its ring a point may lie anywhere.
pub(crate) struct Spiral<S: Simd> {
    area: F<S>,
    ring_area: f32,
    direction: [F<S>; 2],
}

impl<S: Simd> Spiral<S> {
    /// Of `count` points, placed by two numbers from 0 up to 1.
    #[inline(always)]
    pub fn new(count: u32, [outward, turns]: [F<S>; 2]) -> Self {
        let ring_area = 1.0 / count as f32;
        Self { area: outward * ring_area, ring_area, direction: circle(turns).into() }
    }

    #[inline(always)]
    pub fn next_point(&mut self) -> [F<S>; 2] {
        let radius = self.area.sqrt();
        let [x, y] = self.direction;
        self.area += self.ring_area;
        self.direction = [fma(x, GOLDEN[0], y * -GOLDEN[1]), fma(x, GOLDEN[1], y * GOLDEN[0])];
        [x * radius, y * radius]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_of_points_beyond_a_chord_is_that_of_its_segment() {
        let simd = Level::portable();
        let mut random = fastrand::Rng::with_seed(3);
        for count in [1, 4, 32] {
            let mut beyond = 0;
            for _ in 0..400 {
                let mut spiral = Spiral::new(count, [0; 2].map(|_| F::from_fn(simd, |_| random.f32())));
                beyond += (0..count).map(|_| bits(spiral.next_point()[0].simd_gt(0.5)).count_ones()).sum::<u32>();
            }
            let segment = 1.0 / 3.0 - 3f64.sqrt() / (4.0 * std::f64::consts::PI);
            assert!(
                (f64::from(beyond) / f64::from(400 * 16 * count) - segment).abs() < 0.015 / f64::from(count).sqrt()
            );
        }
    }
}
