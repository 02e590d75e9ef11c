//! The edges of the triangles that are seen, or of their polygons if a model has kept them.

use crate::shade::polygons::polygons_of;
use crate::simd::*;
use crate::trace::Hits;
use crate::world::{View, World};

const FACE: [f32; 3] = [0.2, 0.22, 0.26];
const EDGE: [f32; 3] = [0.95, 0.97, 1.0];

/// How much of its colour a surface keeps when seen edge on. Edges are shaded too, for meshes finer than the pixels.
const EDGE_ON: f32 = 0.45;

/// A line fades out this many pixels from its middle, and so holds about one pixel's worth of ink.
const REACH: f32 = 1.05;

#[simd]
#[inline(never)]
pub(super) fn colour<S: Simd>(
    simd: S,
    world: &World,
    (point, direction): (V3<S>, V3<S>),
    normal: V3<S>,
    hits: &Hits,
    seen: u16,
) -> V3<S> {
    let (instances, triangles) = (hits.instance.load(simd), hits.triangle.load(simd));
    let bounded = (world.instances.len() - world.planes.len()) as u32;
    let (mut ink, mut left) = (splat(simd, 0.0), seen & bits(instances.simd_lt(bounded)));
    while left != 0 {
        let index = hits.instance.0[first_lane(left)];
        let (instance, same) = (&world.instances[index as usize], instances.simd_eq(index));
        let (geometry, to_render) = (&instance.mesh.geometry, &instance.render_from_object);
        let indices = gather_columns(&geometry.triangles, triangles);
        let corners = gather_corners(&geometry.positions, &indices);
        let drawn = if polygons_of(world, instance).is_some() { indices[3] } else { U::splat(simd, 0b111) };
        let mut nearest = splat(simd, REACH);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (start, along) = (to_render.point(corners[from]), to_render.direction(corners[to] - corners[from]));
            let pixels = match world.view.parallel_pixel {
                Some(width) => along.cross(direction).unit().dot(point - start).abs() / width,
                None => pixels_from_line(&world.view, start.cross(along), direction),
            };
            nearest = ((drawn & (1 << from)).simd_ne(0) & pixels.simd_lt(nearest)).select(pixels, nearest);
        }
        ink = same.select((-nearest + REACH).min(1.0), ink);
        left &= !bits(same);
    }
    let (face, edge) = (V3::splat(simd, FACE), V3::splat(simd, EDGE));
    (edge - face).mul_add(ink, face) * fma(normal.dot(direction.unit()).abs(), 1.0 - EDGE_ON, EDGE_ON)
}

/// How far a ray's pixel is from the line in which a plane through the eye cuts the picture. Unlike projecting the
/// edge's ends, this holds when one of them is behind the eye.
#[inline(always)]
fn pixels_from_line<S: Simd>(view: &View, plane: V3<S>, direction: V3<S>) -> F<S> {
    let forward = V3::splat(plane.x.simd, view.forward.cast::<f32>());
    plane.dot(direction).abs() * view.focal_length as f32 / plane.cross(forward).length_squared().sqrt()
}
