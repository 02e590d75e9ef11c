//! The surface of a smooth sphere, cylinder or cone. It needs no corners: the normal follows from the point.

use super::{IncomingRays, Interaction};
use crate::assets::mesh::Solid;
use crate::base::simd::*;
use crate::engine::world::{Form, Instance};

/// `planes` has the unit normal and the height of each lane's triangle.
#[inline(always)]
pub(crate) fn on_round<S: Simd>(
    instance: &Instance,
    solid: Solid,
    rays: &IncomingRays<S>,
    planes: (V3<S>, F<S>),
) -> Interaction<S> {
    let surface =
        if instance.is_ball { on_ball(instance, rays, planes) } else { on_solid(instance, solid, rays, planes) };
    Interaction { material: U::splat(planes.1.simd, instance.item.material), ..surface }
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
