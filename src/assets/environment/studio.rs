//! The built-in studio: soft boxes over a grey sweep. It is all formulas, so nothing is loaded or prefiltered.

use nalgebra::{Rotation3, Vector3};
use once_cell::race::OnceBox;

use super::Gradient;
use super::harmonics::Harmonics;
use crate::base::simd::*;

/// The light of the room itself: overhead, at the horizon, and underfoot.
const SWEEP: [f32; 3] = [0.54, 0.35, 0.23];

/// Degrees from +z toward +x, and up; the degrees that it spans across and up; and its light.
const BOXES: [([f32; 2], [f32; 2], f32); 4] = [
    // The key, high on the left of both the front view and the usual one.
    ([-22.0, 40.0], [46.0, 38.0], 6.2),
    // A tall fill on the right.
    ([98.0, 14.0], [26.0, 56.0], 3.0),
    // A long strip behind, which draws the rims, and lies in level faces that are seen from above.
    ([205.0, 42.0], [70.0, 20.0], 4.0),
    // A narrow one for the far side.
    ([-100.0, 10.0], [16.0, 50.0], 3.0),
];

/// How soft their edges are in a mirror, as GGX's α.
const EDGE: f32 = 0.008;
/// A lobe's core ends at this many times its α.
const REACH: f32 = 3.0;

/// A rectangle in the stereographic projection about its middle, where GGX's lobe is about as wide everywhere.
struct SoftBox {
    /// Its right, its up, and the way to it.
    axes: Affine,
    half_size: [f32; 2],
    light: f32,
}

pub(super) struct Studio {
    sweep: Gradient,
    boxes: [SoftBox; BOXES.len()],
    harmonics: Harmonics,
}

impl Studio {
    pub fn shared() -> &'static Self {
        static STUDIO: OnceBox<Studio> = OnceBox::new();
        STUDIO.get_or_init(|| Box::new(Self::new()))
    }

    fn new() -> Self {
        const POINTS: usize = 4;
        let mut harmonics = Harmonics::default();
        let boxes = BOXES.map(|([azimuth, elevation], degrees, light)| {
            let facing = Rotation3::from_euler_angles(-elevation.to_radians(), azimuth.to_radians(), 0.0);
            let half_size = degrees.map(|span| (span.to_radians() / 4.0).tan());
            for cell in 0..POINTS * POINTS {
                let along = |index: usize, half: f32| ((2 * index + 1) as f32 / POINTS as f32 - 1.0) * half;
                let x = along(cell % POINTS, half_size[0]);
                let y = along(cell / POINTS, half_size[1]);
                let stretch = 2.0 / (1.0 + x * x + y * y);
                let area = 4.0 * half_size[0] * half_size[1] / (POINTS * POINTS) as f32;
                let direction = facing * Vector3::new(x * stretch, y * stretch, stretch - 1.0);
                harmonics.add(direction, [light * area * stretch * stretch; 3]);
            }
            SoftBox { axes: Affine::new(&facing.inverse().to_homogeneous().cast()), half_size, light }
        });
        let [up, level, down] = SWEEP.map(|light| [light; 3]);
        Self { sweep: Gradient::through(up, level, down), boxes, harmonics }
    }

    /// What white matte shows.
    #[inline(always)]
    pub fn matte<S: Simd>(&self, normal: V3<S>) -> F<S> {
        self.sweep.blurred(normal.y, splat(normal.y.simd, 1.0)).x + self.harmonics.matte(normal).x
    }

    /// Round a unit direction, in GGX's lobe.
    #[inline(always)]
    pub fn blurred<S: Simd>(&self, direction: V3<S>, alpha: F<S>) -> F<S> {
        let reach = (alpha + EDGE) * REACH;
        let per_reach = splat(alpha.simd, 1.0) / reach;
        let mut sum = splat(alpha.simd, 0.0);
        for SoftBox { axes, half_size: [wide, tall], light } in &self.boxes {
            let local = axes.direction(direction);
            let height = local.z + 1.0;
            let is_near =
                local.x.abs().simd_lt((reach + *wide) * height) & local.y.abs().simd_lt((reach + *tall) * height);
            if is_near.any_true() {
                let projection = splat(alpha.simd, 1.0) / height;
                let covered = share_within(local.x * projection, *wide, per_reach)
                    * share_within(local.y * projection, *tall, per_reach);
                sum = is_near.select(fma(covered, *light, sum), sum);
            }
        }

        // A cosine stands for the lobe's long tail, and for all of the widest.
        let boxes = fma(self.harmonics.matte(direction).x - sum, alpha, sum);
        boxes + self.sweep.blurred(direction.y, alpha).x
    }
}

/// The share of a lobe about `middle` that lies from −`half_size` to `half_size`.
#[inline(always)]
fn share_within<S: Simd>(middle: F<S>, half_size: f32, per_reach: F<S>) -> F<S> {
    (share_up_to((middle + half_size) * per_reach) - share_up_to((middle - half_size) * per_reach)) * 0.5
}

/// From −1 to 1, within a few hundredths as the slopes of GGX's facets add up.
#[inline(always)]
fn share_up_to<S: Simd>(at: F<S>) -> F<S> {
    let rest = (-at.abs() + 1.0).max(0.0);
    times_sign(fma(-rest, rest * rest, 1.0), at)
}
