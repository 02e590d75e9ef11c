//! Bump and normal maps. Either side of a surface shows the relief raised toward whoever sees it.

use nalgebra::Vector2;

use super::chart::Patch;
use super::spots::Spots;
use crate::scene::{Map, Patterns};
use crate::simd::*;
use crate::texture::Layer;

/// How far white stands above black, as a share of one repeat's side. So slopes do not depend on size or tiling.
pub(super) const BUMP_HEIGHT: f32 = 0.02;

/// The least cosine between a tilted normal and the way back to the viewer.
const LEAST_FACING: f32 = 0.1;

/// The unit normal, tilted by the material's maps.
#[simd]
#[inline(never)]
pub(super) fn tilted_normal<S: Simd>(simd: S, patterns: &Patterns, patch: &Patch<S>, spots: &Spots<S>) -> V3<S> {
    let normal = spots.normal;
    let [of_u, of_v] = patch.chart.gradients;
    let (rising_u, up) = (without(of_u, normal).unit(), without(of_v, normal).unit());
    let mut tilt = V3::splat(simd, [0.0; 3]);
    if let Some(map) = &patterns.normal {
        // Where the coordinates are skewed, right is the way in which v stays the same.
        let right = without(rising_u, up).unit();
        let [across, upward] = on_surface(map, lean(patch.read(simd, map, Layer::Colour)));
        tilt = right.mul_add(across, up * upward) * splat(simd, patterns.normal_depth);
    }
    if let Some(map) = &patterns.bump {
        let [across, upward] = on_surface(map, slopes(patch, map));
        tilt = rising_u.mul_add(across, up * upward).mul_add(splat(simd, -BUMP_HEIGHT * patterns.bump_depth), tilt);
    }
    let tilted = tilt.mul_add(patch.chart.relief, normal);
    facing(tilted.or(tilted.length_squared().is_finite(), normal).unit(), spots)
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
fn slopes<S: Simd>(patch: &Patch<S>, map: &Map) -> [F<S>; 2] {
    let rise = patch.read(patch.chart.relief.simd, map, Layer::of_bumps(map.addressing.is_clamped()));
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
