//! Texture coordinates and vertex colours on models and loose triangles.

use super::chart::Chart;
use super::spots::Spots;
use crate::assets::mesh::Attribute;
use crate::base::simd::*;
use crate::engine::world::Instance;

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
        let to_render = &instance.render_from_object;
        let indices = instance.mesh.indices(spots.triangle);
        let [a, b, c] = instance.mesh.corners(&indices);
        let (first, second) = (to_render.direction(b - a), to_render.direction(c - a));

        // The gradients are the dual basis of the two edges.
        let normal = first.cross(second);
        let reciprocal = normal * (splat(spots.width.simd, 1.0) / normal.length_squared().max(f32::MIN_POSITIVE));
        let gradients = [second.cross(reciprocal), reciprocal.cross(first)];
        let offset = spots.point - to_render.point(a);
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
        let at = self.blend([a, b, c]);
        let [of_b, of_c] = self.gradients;
        let gradients = [of_b.mul_add(b.x - a.x, of_c * (c.x - a.x)), of_b.mul_add(b.y - a.y, of_c * (c.y - a.y))];
        Chart::new([at.x, at.y], gradients)
    }
}

/// `whole` is the instance that this one was cut from, or else the same.
#[simd]
#[inline(never)]
pub(super) fn chart<S: Simd>(simd: S, instance: &Instance, whole: &Instance, set: u8, spots: &Spots<S>) -> Chart<S> {
    let within = Within::new(instance, spots);
    let mut chart = match instance.mesh.geometry.coordinates_of(set) {
        Some(coordinates) => within.chart(coordinates.at_corners(spots.triangle, &within.indices)),
        None => boxed(simd, whole, within.face, spots.point),
    };
    if let Some(tangents) = &instance.mesh.geometry.tangents {
        let [a, b, c, _] = tangents.indices(spots.triangle, &within.indices);
        let (first, handedness) = gather_rows(&tangents.values, a);
        let tangent = within.blend([first, gather_rows(&tangents.values, b).0, gather_rows(&tangents.values, c).0]);
        let placed = instance.render_from_object.direction(tangent) * splat(simd, instance.scale.recip());
        chart.tangent = Some((placed, if instance.mirrored { -handedness } else { handedness }));
    }
    chart
}

/// Projects the pattern from whichever side of the cube round the mesh each triangle faces most.
#[inline(always)]
fn boxed<S: Simd>(simd: S, instance: &Instance, face: V3<S>, point: V3<S>) -> Chart<S> {
    let bounds = &instance.mesh.bvh.bounds;
    let [x, y, z, _] = bounds.centre();
    let per_reach = 2.0 / bounds.longest_side().max(f32::MIN_POSITIVE);
    let size = face.abs();
    let (faces_x, faces_y) = (size.x.simd_gt(size.y.max(size.z)), size.y.simd_ge(size.x) & size.y.simd_gt(size.z));
    let (east, up) = (V3::splat(simd, [per_reach, 0.0, 0.0]), V3::splat(simd, [0.0, per_reach, 0.0]));
    let back = V3::splat(simd, [0.0, 0.0, -per_reach]);
    let right = back.times_sign(face.x).or(faces_x, east.or(faces_y, east.times_sign(face.z)));
    let from_centre = instance.object_from_render.point(point) - V3::splat(simd, [x, y, z]);
    Chart::projected(from_centre, right, back.times_sign(face.y).or(faces_y, up)).placed(&instance.object_from_render)
}

/// The colours as written, and their alpha.
#[simd]
#[inline(never)]
pub(super) fn vertex_colours<S: Simd>(
    simd: S,
    instance: &Instance,
    colours: &Attribute,
    spots: &Spots<S>,
) -> (V3<S>, F<S>) {
    if instance.point_size.is_some() {
        let [own, ..] = colours.indices(spots.triangle, &instance.mesh.indices(spots.triangle));
        return gather_rows(&colours.values, own);
    }
    let within = Within::new(instance, spots);
    let [a, b, c, _] = colours.indices(spots.triangle, &within.indices);
    let [(a, alpha_a), (b, alpha_b), (c, alpha_c)] =
        [gather_rows(&colours.values, a), gather_rows(&colours.values, b), gather_rows(&colours.values, c)];
    let alpha = within.blend([V3::grey(alpha_a), V3::grey(alpha_b), V3::grey(alpha_c)]).x;
    // A hit may lie well outside a sliver, for its size.
    let colour = within.blend([a, b, c]).max(a.min(b).min(c)).min(a.max(b).max(c));
    (colour.max(V3::zero(simd)), saturated(alpha))
}
