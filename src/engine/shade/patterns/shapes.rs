//! Texture coordinates on planes, squares and solids, from the hit point alone, so that no tessellation shows.

use std::f32::consts::{PI, TAU};

use super::chart::Chart;
use super::spots::Spots;
use crate::base::simd::*;
use crate::engine::world::{Instance, UvFrame, UvMapping};

/// Relief fades out within this many radii of a sphere's pole or a cone's apex.
const POLAR_RADIUS: f32 = 0.1;

/// Keeps the gradients finite on the axis itself.
const LEAST_RADIUS: f32 = 1e-6;

#[inline(always)]
pub(super) fn chart<S: Simd>(simd: S, instance: &Instance, frame: &UvFrame, spots: &Spots<S>) -> Chart<S> {
    if frame.mapping != UvMapping::Planar {
        return curved(simd, instance, frame, spots);
    }
    let [right, up, _] = frame.from_render.0;
    let (right, up) = (V3::splat(simd, [right[0], right[1], right[2]]), V3::splat(simd, [up[0], up[1], up[2]]));
    Chart { origin: frame.origin, ..Chart::new([spots.point.dot(right), spots.point.dot(up)], [right, up]) }
}

#[simd]
#[inline(never)]
fn curved<S: Simd>(simd: S, instance: &Instance, frame: &UvFrame, spots: &Spots<S>) -> Chart<S> {
    let point = frame.from_render.point(spots.point);
    if frame.mapping == UvMapping::Spherical {
        return sphere(point).placed(&frame.from_render);
    }
    // The triangle tells a cap from the side exactly, even on the rim and on the flattest cone.
    let is_on_cap = match instance.round() {
        Some(round) => gather_rows(&round.planes, spots.triangle).0.z.abs().simd_gt(0.9),
        None => {
            let [a, b, c] = instance.mesh.corners(&instance.mesh.indices(spots.triangle));
            a.z.simd_eq(b.z) & a.z.simd_eq(c.z)
        }
    };
    side_or_cap(simd, point, is_on_cap).placed(&frame.from_render)
}

/// Longitude and latitude.
#[inline(always)]
fn sphere<S: Simd>(point: V3<S>) -> Chart<S> {
    let (mut chart, radius) = wrapped(point);
    let inward = -point.y / radius;
    let north = V3::new(point.x * inward, radius, point.z * inward);
    chart.at[1] = fma(angle(point.y, radius), 1.0 / PI, 0.5);
    chart.gradients[1] = north * splat(radius.simd, 1.0 / PI);
    chart
}

/// A cap shows the pattern unmirrored from outside, upright for someone who faces the middle of the side.
#[inline(always)]
fn side_or_cap<S: Simd>(simd: S, point: V3<S>, on_cap: Mask<S>) -> Chart<S> {
    let (side, _) = wrapped(point);
    let away = V3::splat(simd, [0.0, 0.0, -1.0]).times_sign(point.y);
    let mut chart = Chart::projected(point, V3::splat(simd, [1.0, 0.0, 0.0]), away);
    for axis in 0..2 {
        chart.at[axis] = on_cap.select(chart.at[axis], side.at[axis]);
        chart.gradients[axis] = chart.gradients[axis].or(on_cap, side.gradients[axis]);
    }
    Chart { relief: on_cap.select(chart.relief, side.relief), ..chart }
}

/// A pattern that goes once round the y axis from y = −1 to 1, and the distance from that axis.
#[inline(always)]
fn wrapped<S: Simd>(point: V3<S>) -> (Chart<S>, F<S>) {
    let simd = point.x.simd;
    let radius = fma(point.x, point.x, point.z * point.z).sqrt().max(LEAST_RADIUS);
    let east = V3::new(point.z, splat(simd, 0.0), -point.x) * (splat(simd, 1.0 / TAU) / (radius * radius));
    let at = [fma(angle(point.x, point.z), 1.0 / TAU, 0.5), fma(point.y, 0.5, 0.5)];
    let relief = (radius * (1.0 / POLAR_RADIUS)).min(1.0);
    (Chart { relief, ..Chart::new(at, [east, V3::splat(simd, [0.0, 0.5, 0.0])]) }, radius)
}
