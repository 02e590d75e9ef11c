//! Texture coordinates and vertex colours on models and loose triangles.

use super::{Chart, Spots};
use crate::simd::*;
use crate::world::Instance;

/// A loose triangle stands on the bottom edge of its pattern, with its third corner at the middle of the top.
const LOOSE_CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.5, 1.0, 0.0]];

/// Each lane's triangle, and where in it the hit lies.
struct Within<S: Simd> {
    indices: [U<S>; 4],
    /// In the mesh's space, of any length.
    face: V3<S>,
    /// Of the second and the third corner.
    weights: [F<S>; 2],
    /// Of the weights, in render space.
    gradients: [V3<S>; 2],
}

impl<S: Simd> Within<S> {
    /// Works in render space, where the powers of an edge's length stay in range whatever the model's units.
    #[inline(always)]
    fn new(instance: &Instance, spots: &Spots<S>) -> Self {
        let (simd, geometry, to_render) = (spots.width.simd, &instance.mesh.geometry, &instance.render_from_object);
        let indices = gather_columns(&geometry.triangles, spots.triangle);
        let [a, b, c] = gather_corners(&geometry.positions, &indices);
        let (first, second) = (to_render.direction(b - a), to_render.direction(c - a));
        let normal = first.cross(second);
        let reciprocal = normal * (splat(simd, 1.0) / normal.length_squared().max(f32::MIN_POSITIVE));
        let (gradients, offset) =
            ([second.cross(reciprocal), reciprocal.cross(first)], spots.point - to_render.point(a));
        let weights = [offset.dot(gradients[0]), offset.dot(gradients[1])];
        Self { indices, face: (b - a).cross(c - a), weights, gradients }
    }

    #[inline(always)]
    fn blend(&self, [a, b, c]: [V3<S>; 3]) -> V3<S> {
        (b - a).mul_add(self.weights[0], (c - a).mul_add(self.weights[1], a))
    }

    /// From the coordinates at the corners, in x and y.
    #[inline(always)]
    fn chart(&self, [a, b, c]: [V3<S>; 3]) -> Chart<S> {
        let (at, [of_b, of_c]) = (self.blend([a, b, c]), self.gradients);
        let gradients = [of_b.mul_add(b.x - a.x, of_c * (c.x - a.x)), of_b.mul_add(b.y - a.y, of_c * (c.y - a.y))];
        Chart::new([at.x, at.y], gradients)
    }
}

#[simd]
#[inline(never)]
pub(super) fn chart<S: Simd>(simd: S, instance: &Instance, spots: &Spots<S>) -> Chart<S> {
    let within = Within::new(instance, spots);
    let corners = match (&instance.mesh.geometry.coordinates, instance.object) {
        (Some(attribute), _) => {
            let indices = match &attribute.corners {
                Some(own) => gather_columns(own, spots.triangle),
                None => within.indices,
            };
            gather_corners(&attribute.values, &indices)
        }
        (None, None) => {
            let [a, b, c] = LOOSE_CORNERS;
            [V3::splat(simd, a), V3::splat(simd, b), V3::splat(simd, c)]
        }
        (None, Some(_)) => return boxed(instance, within.face, spots.point),
    };
    within.chart(corners)
}

/// Projects the pattern from whichever side of the cube round the mesh each triangle faces most.
#[inline(always)]
fn boxed<S: Simd>(instance: &Instance, face: V3<S>, point: V3<S>) -> Chart<S> {
    let (simd, bounds, size) = (face.x.simd, &instance.mesh.tree.bounds, face.abs());
    let ([x, y, z, _], per_reach) = (bounds.centre(), 2.0 / bounds.longest_side().max(f32::MIN_POSITIVE));
    let (faces_x, faces_y) = (size.x.simd_gt(size.y.max(size.z)), size.y.simd_ge(size.x) & size.y.simd_gt(size.z));
    let (east, up) = (V3::splat(simd, [per_reach, 0.0, 0.0]), V3::splat(simd, [0.0, per_reach, 0.0]));
    let back = V3::splat(simd, [0.0, 0.0, -per_reach]);
    let right = back.times_sign(face.x).or(faces_x, east.or(faces_y, east.times_sign(face.z)));
    let from_centre = instance.object_from_render.point(point) - V3::splat(simd, [x, y, z]);
    Chart::projected(from_centre, right, back.times_sign(face.y).or(faces_y, up)).placed(&instance.object_from_render)
}

/// As written. The mesh has colours.
#[simd]
#[inline(never)]
pub(super) fn vertex_colours<S: Simd>(simd: S, instance: &Instance, spots: &Spots<S>) -> V3<S> {
    let within = Within::new(instance, spots);
    let [a, b, c] = gather_corners(&instance.mesh.geometry.colours, &within.indices);
    // A hit may lie well outside a sliver, for its size.
    within.blend([a, b, c]).max(a.min(b).min(c)).min(a.max(b).max(c)).max(V3::splat(simd, [0.0; 3]))
}
