//! From a ray and the triangle that it meets, to the point and normal there.

use super::interaction::IncomingRays;
use super::{Interaction, moller_trumbore};
use crate::mesh::{Attribute, Solid};
use crate::simd::*;
use crate::world::{Form, Instance, World};

/// What a mesh holds of each lane's triangle. It is fetched in two steps, since the second waits for the first.
#[derive(Clone, Copy, Default)]
pub(super) struct Fetched {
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
fn loaded<S: Simd>(simd: S, [a, b, c]: &[[Lanes<f32>; 3]; 3]) -> [V3<S>; 3] {
    [V3::load(simd, a), V3::load(simd, b), V3::load(simd, c)]
}

/// The surface of one instance that rays meet in these triangles. `fetched` is spare memory.
#[inline(always)]
pub(super) fn on_instance<S: Simd>(
    world: &World,
    instance: &Instance,
    rays: &IncomingRays<S>,
    triangles: U<S>,
    fetched: &mut Fetched,
) -> Interaction<S> {
    if let Some(round) = instance.round() {
        return on_round(instance, round.solid, rays, gather_rows(&round.planes, triangles));
    }
    fetched.fetch_indices(world, instance, triangles);
    fetched.fetch_corners(triangles.simd, world, instance);
    on_triangles(world, instance, rays, fetched)
}

/// [`on_triangles`] for a smooth solid, from the unit normal and the height of each triangle's plane.
#[inline(always)]
pub(super) fn on_round<S: Simd>(
    instance: &Instance,
    solid: Solid,
    rays: &IncomingRays<S>,
    planes: (V3<S>, F<S>),
) -> Interaction<S> {
    let surface =
        if instance.is_ball { on_ball(instance, rays, planes) } else { on_solid(instance, solid, rays, planes) };
    Interaction { material: U::splat(planes.1.simd, instance.item.material), ..surface }
}

#[inline(always)]
pub(super) fn on_triangles<S: Simd>(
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
    let corners = loaded(simd, &fetched.corners);
    let crossing = moller_trumbore(&rays.in_space_of(instance), &corners);
    let face = to_object.normal_back(crossing.normal).unit().times_sign(-crossing.approach);
    let magnitude = corners[0].abs().max(corners[1].abs()).max(corners[2].abs()).largest();
    let rounding = fma(magnitude, instance.rounding[0], instance.rounding[1]);
    let mut surface = rays.meet(crossing.distance, face, rounding, crossing.approach.simd_lt(0.0), instance.form);
    surface.material = materials_of(simd, instance, fetched);
    if normals_of(world, instance).is_none() {
        return surface;
    }

    // Blend the corners' normals, as they are once the mesh is placed.
    let mut normals = loaded(simd, &fetched.normals);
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

/// For a sphere that is scaled evenly and not turned. The blend of the corners' normals is the hit itself.
#[inline(always)]
fn on_ball<S: Simd>(instance: &Instance, rays: &IncomingRays<S>, (face, height): (V3<S>, F<S>)) -> Interaction<S> {
    let simd = height.simd;
    let centre = V3::splat(simd, instance.render_from_object.translation());
    let to_centre = match rays.origin {
        Some(origin) => centre - origin,
        None => centre,
    };

    // Meet the plane.
    let approach = face.dot(rays.direction);
    let distance = fma(height, instance.scale, face.dot(to_centre)) / approach;
    let rounding = splat(simd, instance.rounding[0] + instance.rounding[1]);
    let surface = rays.meet(distance, face.times_sign(-approach), rounding, approach.simd_lt(0.0), Form::Convex);

    let outward = rays.direction.mul_add(surface.distance, -to_centre);
    Interaction { normal: within_the_rim(outward.times_sign(-approach), rays.direction), ..surface }
}

/// [`on_ball`] for any other solid. On a side, the blend of the normals is the hit's x and y, and a cone's lean.
#[inline(always)]
fn on_solid<S: Simd>(
    instance: &Instance,
    solid: Solid,
    rays: &IncomingRays<S>,
    (face, height): (V3<S>, F<S>),
) -> Interaction<S> {
    let to_object = &instance.object_from_render;
    let local = rays.in_space_of(instance);

    // Meet the plane.
    let approach = face.dot(local.direction);
    let distance = (height - face.dot(local.origin)) / approach;
    let flat_normal = to_object.normal_back(face).unit().times_sign(-approach);
    let rounding = splat(height.simd, instance.rounding[0] + instance.rounding[1]);
    let surface = rays.meet(distance, flat_normal, rounding, approach.simd_lt(0.0), Form::Convex);

    // The caps are flat, and a cone's apex has no normal of its own.
    let hit = local.at(surface.distance);
    let (outward, is_curved) = if solid == Solid::Sphere {
        (hit, Mask::splat(height.simd, true))
    } else {
        let lean = if solid == Solid::Cone { -0.25 } else { 0.0 };
        let is_off_axis = fma(hit.x, hit.x, hit.y * hit.y).simd_gt(1e-12);
        (V3::new(hit.x, hit.y, fma(hit.z, lean, lean)), face.z.abs().simd_lt(0.9) & is_off_axis)
    };
    let normal = within_the_rim(to_object.normal_back(outward).times_sign(-approach), rays.direction);
    Interaction { normal: normal.or(is_curved, flat_normal), ..surface }
}

/// The unit normal. A facet at the outline reaches round to where the true surface faces away from the ray, and would
/// be lit as that hidden part is. There the normal is that of the outline itself.
#[inline(always)]
fn within_the_rim<S: Simd>(mut normal: V3<S>, direction: V3<S>) -> V3<S> {
    let away = normal.dot(direction);
    if away.simd_gt(0.0).any_true() {
        normal = direction.mul_add(-away.max(0.0) / direction.length_squared(), normal);
    }
    normal.unit()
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
