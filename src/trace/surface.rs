//! From a ray and the triangle that it sees, to the point and normal there.

use super::{Rays, moller_trumbore};
use crate::mesh::Row;
use crate::simd::*;
use crate::world::{Caster, Instance, World};

/// A point leaves its surface by this share of its distance from the eye: more than the roundings of a hit and of a
/// shadow test add up to.
pub(super) const DISTANCE_OFFSET: f32 = 2e-6;

/// What sixteen rays see. Lanes that hit nothing hold harmless numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surfaces {
    /// Just off the surface, on the side that is seen, so that the surface does not shadow itself.
    pub point: [Lanes<f32>; 3],
    /// The unit normal for shading, on the side that is seen.
    pub normal: [Lanes<f32>; 3],
    pub material: Lanes<u32>,
    /// How far above its triangle the smooth surface lies.
    pub bulge: Lanes<f32>,
}

/// [`Surfaces`] in registers.
pub(super) struct Surface<S: Simd> {
    pub point: V3<S>,
    pub normal: V3<S>,
    pub material: U<S>,
    pub bulge: F<S>,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    pub fn store(&self, world: &World, out: &mut Surfaces) {
        (out.point, out.normal, out.material) = (self.point.stored(), self.normal.stored(), self.material.into());
        if world.triangle_casters.is_some() {
            out.bulge = self.bulge.into();
        }
    }

    /// Stores only the chosen lanes.
    #[inline(always)]
    pub fn merge(&self, chosen: Mask<S>, out: &mut Surfaces) {
        let simd = self.bulge.simd;
        out.point = self.point.or(chosen, V3::load(simd, &out.point)).stored();
        out.normal = self.normal.or(chosen, V3::load(simd, &out.normal)).stored();
        out.material = chosen.select(self.material, out.material.load(simd)).into();
        out.bulge = chosen.select(self.bulge, out.bulge.load(simd)).into();
    }
}

/// The surface of one instance that rays from the eye meet in these triangles.
#[inline(always)]
pub(super) fn on_triangles<S: Simd>(
    world: &World,
    instance: &Instance,
    direction: V3<S>,
    triangles: U<S>,
) -> Surface<S> {
    let (simd, mesh, to_object) = (triangles.simd, &*instance.mesh, &instance.object_from_render);
    let indices = gather_columns(&mesh.geometry.triangles, triangles);
    let corners = gather_corners(&mesh.geometry.positions, &indices);
    let local = Rays { origin: V3::splat(simd, to_object.translation()), direction: to_object.direction(direction) };
    let crossing = moller_trumbore(&local, &corners);
    let face = to_object.normal_back(crossing.normal);
    let to_face = times_sign(inverse_sqrt(face.length_squared()), -crossing.approach);
    let (mut normal, mut bulge) = (face * to_face, splat(simd, 0.0));
    if let Some(attribute) = mesh.geometry.normals.as_ref().filter(|_| world.assets.style.smooth) {
        let mut normals = match &attribute.corners {
            Some(own) => gather_corners(&attribute.values, &gather_columns(own, triangles)),
            None => gather_corners(&attribute.values, &indices),
        };
        if instance.stretches_normals {
            for normal in &mut normals {
                *normal = *normal * inverse_sqrt(to_object.normal_back(*normal).length_squared());
            }
        }
        let weights = crossing.barycentrics();
        let smooth = to_object.normal_back(V3::blend(&normals, weights));
        let squared = smooth.length_squared();
        let to_unit = times_sign(inverse_sqrt(squared), smooth.dot(normal));
        normal = (smooth * to_unit).or(squared.simd_gt(0.0), normal);
        if instance.caster == Caster::Triangles {
            bulge = bulge_at(&corners, &normals, weights, to_unit);
        }
    }
    let point = direction * finite(crossing.distance);
    let rounding = fma(
        corners[0].abs().max(corners[1].abs()).max(corners[2].abs()).largest(),
        instance.rounding[0],
        instance.rounding[1],
    );
    let offset = fma(point.abs().largest(), DISTANCE_OFFSET, rounding);
    let slots = if instance.has_slots { indices[3] } else { U::splat(simd, 0) };
    Surface { point: face.mul_add(offset * to_face, point), normal, material: slots + instance.material, bulge }
}

/// [`on_triangles`] for a smooth unit sphere that is scaled evenly, with Möller–Trumbore's distance taken from each
/// triangle's stored plane.
#[inline(always)]
pub(super) fn on_sphere<S: Simd>(instance: &Instance, planes: &[Row], direction: V3<S>, triangles: U<S>) -> Surface<S> {
    let (simd, to_object) = (triangles.simd, &instance.object_from_render);
    let (face, height) = gather_rows(planes, triangles);
    let (origin, along) = (V3::splat(simd, to_object.translation()), to_object.direction(direction));
    let approach = face.dot(along);
    let distance = finite((height - face.dot(origin)) / approach);
    let (point, normal) = (direction * distance, to_object.normal_back(along.mul_add(distance, origin)));
    let normal = normal * times_sign(inverse_sqrt(normal.length_squared()), -approach);
    let offset = fma(point.abs().largest(), DISTANCE_OFFSET, instance.rounding[0] + instance.rounding[1]);
    Surface {
        point: normal.mul_add(offset, point),
        normal,
        material: U::splat(simd, instance.material),
        bulge: splat(simd, 0.0),
    }
}

/// A ray that only grazes its triangle may have no finite distance to its plane.
#[inline(always)]
fn finite<S: Simd>(distance: F<S>) -> F<S> {
    distance.abs().simd_lt(1e18).select(distance, splat(distance.simd, 0.0))
}

/// The blended depth of a point beneath its corners' tangent planes (Hanika 2021). Shadow rays that start from there
/// clear the neighbouring facets, so the edge of the light is as smooth as the shading.
#[inline(always)]
fn bulge_at<S: Simd>(corners: &[V3<S>; 3], normals: &[V3<S>; 3], weights: V3<S>, to_unit: F<S>) -> F<S> {
    let point = V3::blend(corners, weights);
    let depths = V3::new(
        (corners[0] - point).dot(normals[0]),
        (corners[1] - point).dot(normals[1]),
        (corners[2] - point).dot(normals[2]),
    );
    (depths * to_unit).max(V3::splat(to_unit.simd, [0.0; 3])).dot(weights)
}
