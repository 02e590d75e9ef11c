//! The surface at a hit on any triangle of a mesh, from its corners.

use super::{IncomingRays, Interaction};
use crate::assets::mesh::Attribute;
use crate::base::simd::*;
use crate::engine::trace::moller_trumbore;
use crate::engine::world::{Form, Instance, World};

/// What a mesh holds of each lane's triangle. It is fetched in two steps, since the second waits for the first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fetched {
    /// The triangle's three vertices and its slot; and the same for its normals.
    indices: [Lanes<u32>; 4],
    normal_indices: [Lanes<u32>; 3],
    corners: [[Lanes<f32>; 3]; 3],
    normals: [[Lanes<f32>; 3]; 3],
}

impl Fetched {
    #[inline(always)]
    pub fn fetch_indices<S: Simd>(&mut self, world: &World, instance: &Instance, triangles: U<S>) {
        let indices = instance.mesh.indices(triangles);
        self.indices = [indices[0].into(), indices[1].into(), indices[2].into(), indices[3].into()];
        if let Some(normals) = normals_of(world, instance) {
            let [a, b, c, _] = normals.indices(triangles, &indices);
            self.normal_indices = [a.into(), b.into(), c.into()];
            for (corner, lane) in [(0, 0), (1, 3), (2, 5), (0, 10), (1, 12), (2, 15)] {
                prefetch(&normals.values, self.normal_indices[corner].0[lane] as usize);
            }
        }
    }

    #[inline(always)]
    pub fn fetch_corners<S: Simd>(&mut self, simd: S, world: &World, instance: &Instance) {
        for (corner, indices) in self.corners.iter_mut().zip(&self.indices) {
            *corner = gather_rows(&instance.mesh.geometry.positions, indices.load(simd)).0.stored();
        }
        if let Some(normals) = normals_of(world, instance) {
            for (normal, indices) in self.normals.iter_mut().zip(&self.normal_indices) {
                *normal = gather_rows(&normals.values, indices.load(simd)).0.stored();
            }
        }
    }
}

#[inline(always)]
fn normals_of<'a>(world: &World, instance: &'a Instance) -> Option<&'a Attribute> {
    instance.mesh.geometry.normals.as_ref().filter(|_| world.style.smooth && world.style.needs_normals)
}

#[inline(always)]
pub(crate) fn on_triangles<S: Simd>(
    world: &World,
    instance: &Instance,
    rays: &IncomingRays<S>,
    fetched: &Fetched,
) -> Interaction<S> {
    let simd = rays.direction.x.simd;
    let to_object = &instance.object_from_render;
    if instance.point_size.is_some() {
        return on_points(world, instance, rays, fetched);
    }

    // Meet each lane's own triangle.
    let corners = V3::load_corners(simd, &fetched.corners);
    let crossing = moller_trumbore(&rays.in_space_of(instance), &corners);
    let face = to_object.normal_back(crossing.normal).unit().times_sign(-crossing.approach);
    let rounding = fma(V3::magnitude_of(&corners), instance.rounding[0], instance.rounding[1]);
    let mut surface = rays.meet(crossing.distance, face, rounding, crossing.approach.simd_lt(0.0), instance.form);
    surface.material = materials_of(simd, instance, fetched);
    if normals_of(world, instance).is_none() {
        return surface;
    }

    // Blend the corners' normals, as they are once the mesh is placed.
    let mut normals = V3::load_corners(simd, &fetched.normals);
    if instance.stretches_normals {
        for normal in &mut normals {
            *normal = *normal * inverse_sqrt(to_object.normal_back(*normal).length_squared());
        }
    }
    let weights = crossing.barycentrics();
    let smooth = to_object.normal_back(V3::blend(&normals, weights));
    let length_squared = smooth.length_squared();
    let to_unit = toward_the_ray(world, inverse_sqrt(length_squared), smooth.dot(face));
    surface.normal = (smooth * to_unit).or(length_squared.simd_gt(0.0), face);
    if world.has_triangle_casters && instance.opaque_solid().is_none() {
        surface.bulge = bulge_at(&corners, &normals, weights, to_unit);
    }
    surface
}

/// A point is a square at its own depth, which faces along the camera's axis.
#[inline(always)]
fn on_points<S: Simd>(world: &World, instance: &Instance, rays: &IncomingRays<S>, fetched: &Fetched) -> Interaction<S> {
    let simd = rays.direction.x.simd;
    let face = V3::splat(simd, (-world.view.forward).cast::<f32>());
    let point = instance.render_from_object.point(V3::load(simd, &fetched.corners[0]));
    let gap = if let Some(origin) = rays.origin { point - origin } else { point };
    let distance = gap.dot(face) / rays.direction.dot(face);
    let mut surface = rays.meet(distance, face, splat(simd, instance.rounding[1]), Mask::splat(simd, true), Form::Any);
    surface.material = materials_of(simd, instance, fetched);
    if normals_of(world, instance).is_some() {
        let normal = instance.object_from_render.normal_back(V3::load(simd, &fetched.normals[0]));
        let to_unit = toward_the_ray(world, inverse_sqrt(normal.length_squared()), normal.dot(face));
        surface.normal = (normal * to_unit).or(normal.length_squared().simd_gt(0.0), face);
    }
    surface
}

#[inline(always)]
fn materials_of<S: Simd>(simd: S, instance: &Instance, fetched: &Fetched) -> U<S> {
    let slots = if instance.item.has_slots { fetched.indices[3].load(simd) } else { U::splat(simd, 0) };
    slots + instance.item.material
}

/// A normal's factor, with the sign that puts it on the side that is seen. Forward shading leaves it where it is.
#[inline(always)]
fn toward_the_ray<S: Simd>(world: &World, factor: F<S>, along_face: F<S>) -> F<S> {
    if world.style.forward { factor } else { times_sign(factor, along_face) }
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
    (depths * to_unit).max(V3::zero(to_unit.simd)).dot(weights)
}
