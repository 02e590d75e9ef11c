//! Bump and normal maps. Either side of a surface shows the relief raised toward whoever sees it, but that glTF's model
//! reverses a mapped normal whole.

use nalgebra::Vector2;

use super::chart::Patch;
use super::spots::Spots;
use crate::base::simd::*;
use crate::engine::world::World;
use crate::scene::Map;

/// How far white stands above black, as a share of one repeat's side. So slopes do not depend on size or tiling.
pub(super) const BUMP_HEIGHT: f32 = 0.02;

/// The least cosine between a tilted normal and the way back to the viewer.
const LEAST_FACING: f32 = 0.1;

/// A tilt lies in the surface, and is added to its unit normal.
pub(super) struct Relief<'a, 'w, S: Simd> {
    pub world: &'a World<'w>,
    pub patch: &'a Patch<S>,
    pub spots: &'a Spots<S>,
}

impl<S: Simd> Relief<'_, '_, S> {
    /// The tilt of a normal map's texel.
    #[simd]
    #[inline(never)]
    pub fn of_normals(&self, simd: S, map: &Map, texel: V3<S>, depth: f32) -> V3<S> {
        let Spots { normal, is_front, .. } = *self.spots;
        let side = is_front.select(splat(simd, 1.0), splat(simd, -1.0));
        let (right, up, [across, upward]) = match self.patch.chart.tangent {
            Some((tangent, handedness)) => {
                let right = without(tangent, normal).unit();
                (right, normal.cross(right) * (handedness * side), lean(texel))
            }
            None => {
                // Where the coordinates are skewed, right is the way in which v stays the same.
                let [rising_u, up] = self.axes();
                (without(rising_u, up).unit(), up, on_surface(map, lean(texel)))
            }
        };
        right.mul_add(across, up * upward) * if self.world.style.physical { side * depth } else { splat(simd, depth) }
    }

    /// The tilt of a bump map's slopes.
    #[simd]
    #[inline(never)]
    pub fn of_bumps(&self, simd: S, map: &Map, rise: V3<S>, depth: f32) -> V3<S> {
        let [rising_u, up] = self.axes();
        let [across, upward] = on_surface(map, slopes(self.patch, map, rise));
        rising_u.mul_add(across, up * upward) * splat(simd, -BUMP_HEIGHT * depth)
    }

    /// The unit normal.
    #[inline(always)]
    pub fn tilted(&self, tilt: V3<S>) -> V3<S> {
        let tilted = tilt.mul_add(self.patch.chart.relief, self.spots.normal);
        facing(tilted.or(tilted.length_squared().is_finite(), self.spots.normal).unit(), self.spots)
    }

    /// The unit directions in the surface in which u and v rise fastest.
    #[inline(always)]
    fn axes(&self) -> [V3<S>; 2] {
        let [of_u, of_v] = self.patch.chart.gradients;
        [without(of_u, self.spots.normal).unit(), without(of_v, self.spots.normal).unit()]
    }
}

/// The part of a vector at right angles to a unit one.
#[inline(always)]
fn without<S: Simd>(vector: V3<S>, unit: V3<S>) -> V3<S> {
    unit.mul_add(-vector.dot(unit), vector)
}

/// The tangents of a normal map's lean to the right and up. Level 128 is exactly none.
#[inline(always)]
fn lean<S: Simd>(colour: V3<S>) -> [F<S>; 2] {
    /// A normal that lies in the surface, or below it, is lifted to this.
    const LEAST_HEIGHT: f32 = 0.02;
    let normal = colour - V3::splat(colour.x.simd, [128.0 / 255.0; 3]);
    let height = normal.z.max(LEAST_HEIGHT);
    [normal.x / height, normal.y / height]
}

/// How fast a bump map rises along its own u and v. Beyond a clamped edge it is level.
#[inline(always)]
fn slopes<S: Simd>(patch: &Patch<S>, map: &Map, rise: V3<S>) -> [F<S>; 2] {
    let mut slopes = [rise.x, rise.y];
    if map.addressing.is_clamped() {
        for (slope, at) in slopes.iter_mut().zip(patch.footprint_on(map).centre) {
            *slope = (at - 0.5).abs().simd_le(0.5).select(*slope, splat(at.simd, 0.0));
        }
    }
    slopes
}

/// From a map's axes to the surface's, where it is mirrored or turned.
#[inline(always)]
fn on_surface<S: Simd>(map: &Map, [across, upward]: [F<S>; 2]) -> [F<S>; 2] {
    if map.skew == [0.0; 2] {
        return [across * map.scale[0].signum(), upward * map.scale[1].signum()];
    }
    let [right, up] =
        [Vector2::new(map.scale[0], map.skew[0]), Vector2::new(map.skew[1], map.scale[1])].map(|axis| axis.normalize());
    [fma(across, right.x, upward * up.x), fma(across, right.y, upward * up.y)]
}

/// Bends a normal back toward the viewer if relief has turned it away, which would shade it black.
#[inline(always)]
fn facing<S: Simd>(tilted: V3<S>, spots: &Spots<S>) -> V3<S> {
    let back = -spots.direction;
    let shortfall = spots.normal.dot(back).min(LEAST_FACING) - tilted.dot(back);
    back.mul_add(shortfall.max(0.0), tilted).unit()
}
