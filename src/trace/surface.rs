//! From a ray and the triangle that it meets, to the point and normal there.

use super::{Hits, Rays, moller_trumbore};
use crate::mesh::{Round, Row, Solid};
use crate::simd::*;
use crate::world::{Caster, Form, Instance, World};

/// A point leaves its surface by this share of its distance from the eye: more than the roundings of a hit and of a
/// shadow test add up to.
const DISTANCE_OFFSET: f32 = 2e-6;

/// Below this N·L, shadow rays start to leave from the smooth surface instead of its facets.
const GRAZING: f32 = 0.5;

/// What sixteen rays from the eye see, at rest. Lanes that hit nothing hold harmless numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surfaces {
    pub point: [Lanes<f32>; 3],
    pub normal: [Lanes<f32>; 3],
    pub material: Lanes<u32>,
    pub bulge: Lanes<f32>,
}

/// What sixteen rays see. What goes unused costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct Surface<S: Simd> {
    /// Just off the surface, on the side that is seen, so that the surface does not shadow itself.
    pub point: V3<S>,
    /// The unit normal for shading, on the side that is seen.
    pub normal: V3<S>,
    pub material: U<S>,
    /// How far above its triangle the smooth surface lies.
    pub bulge: F<S>,
    /// The triangle's unit normal on the side that is seen, and how far the point lies along it.
    pub face: V3<S>,
    pub offset: F<S>,
    pub distance: F<S>,
    pub front: Mask<S>,
    /// A ray that leaves on the front cannot meet the instance again; and likewise on the back.
    pub convex: Mask<S>,
    pub flat: Mask<S>,
}

/// Rays that may be known to start at the eye, which saves the work on their origins.
#[derive(Clone, Copy)]
pub(super) struct Arrival<S: Simd> {
    pub origin: Option<V3<S>>,
    pub direction: V3<S>,
}

impl<S: Simd> Arrival<S> {
    #[inline(always)]
    fn in_space_of(&self, instance: &Instance) -> Rays<S> {
        let to_object = &instance.object_from_render;
        let origin = match self.origin {
            Some(origin) => to_object.point(origin),
            None => V3::splat(self.direction.x.simd, to_object.translation()),
        };
        Rays { origin, direction: to_object.direction(self.direction) }
    }

    /// The flat surface at this distance, whose own rounding is `rounding`.
    #[inline(always)]
    pub fn surface(
        &self,
        distance: F<S>,
        face: V3<S>,
        rounding: F<S>,
        front: Mask<S>,
        instance: &Instance,
    ) -> Surface<S> {
        let simd = distance.simd;
        // A ray that only grazes its triangle may have no finite distance to its plane.
        let distance = distance.abs().simd_lt(1e18).select(distance, splat(simd, 0.0));
        let (point, size) = match self.origin {
            Some(origin) => {
                let point = self.direction.mul_add(distance, origin);
                (point, point.abs().max(origin.abs()).largest())
            }
            None => (self.direction * distance, (self.direction * distance).abs().largest()),
        };
        let offset = fma(size, DISTANCE_OFFSET, rounding);
        Surface {
            point: face.mul_add(offset, point),
            normal: face,
            material: U::splat(simd, instance.material),
            bulge: splat(simd, 0.0),
            face,
            offset,
            distance,
            front,
            convex: Mask::splat(simd, instance.form != Form::Any),
            flat: Mask::splat(simd, instance.form == Form::Flat),
        }
    }
}

impl<S: Simd> Surface<S> {
    /// Where a ray starts that goes on through the surface.
    #[inline(always)]
    pub fn point_behind(&self) -> V3<S> {
        self.face.mul_add(self.offset * -2.0, self.point)
    }

    /// The instance, in the lanes where a ray cannot meet it again after it turns back or goes `through`.
    #[inline(always)]
    pub fn left_for_good(&self, hits: &Hits, through: Mask<S>) -> U<S> {
        let (simd, gone) = (self.offset.simd, self.flat | (self.convex & (self.front ^ through)));
        gone.select(hits.instance.load(simd), U::splat(simd, Hits::NO_INSTANCE))
    }

    /// `self` in the chosen lanes, and `other` in the rest.
    #[inline(always)]
    pub(super) fn or(&self, chosen: Mask<S>, other: &Self) -> Self {
        Self {
            point: self.point.or(chosen, other.point),
            normal: self.normal.or(chosen, other.normal),
            material: chosen.select(self.material, other.material),
            bulge: chosen.select(self.bulge, other.bulge),
            face: self.face.or(chosen, other.face),
            offset: chosen.select(self.offset, other.offset),
            distance: chosen.select(self.distance, other.distance),
            front: chosen.select(self.front, other.front),
            convex: chosen.select(self.convex, other.convex),
            flat: chosen.select(self.flat, other.flat),
        }
    }

    #[inline(always)]
    pub fn store(&self, world: &World, out: &mut Surfaces) {
        (out.point, out.normal, out.material) = (self.point.stored(), self.normal.stored(), self.material.into());
        if world.triangle_casters.is_some() {
            out.bulge = self.bulge.into();
        }
    }

    /// Stores only the chosen lanes.
    #[inline(always)]
    pub(super) fn merge(&self, world: &World, chosen: Mask<S>, out: &mut Surfaces) {
        let simd = self.bulge.simd;
        out.point = self.point.or(chosen, V3::load(simd, &out.point)).stored();
        out.normal = self.normal.or(chosen, V3::load(simd, &out.normal)).stored();
        out.material = chosen.select(self.material, out.material.load(simd)).into();
        if world.triangle_casters.is_some() {
            out.bulge = chosen.select(self.bulge, out.bulge.load(simd)).into();
        }
    }
}

/// Where a shadow ray starts that leaves at this N·L. Lifting it always would move the shadows of things that touch.
#[inline(always)]
pub(crate) fn shadow_origin<S: Simd>(point: V3<S>, normal: V3<S>, bulge: F<S>, cosine: F<S>) -> V3<S> {
    normal.mul_add(fma(cosine, -2.0 / GRAZING, 2.0).max(0.0).min(1.0) * bulge, point)
}

/// The surface of one instance that rays meet in these triangles.
#[inline(always)]
pub(super) fn on_instance<S: Simd>(
    world: &World,
    instance: &Instance,
    rays: &Arrival<S>,
    triangles: U<S>,
) -> Surface<S> {
    match instance.round() {
        Some(Round { solid: Solid::Sphere, planes }) => on_sphere(instance, planes, rays, triangles),
        Some(round) => on_tube(instance, round, rays, triangles),
        None => on_triangles(world, instance, rays, triangles),
    }
}

#[inline(always)]
fn on_triangles<S: Simd>(world: &World, instance: &Instance, rays: &Arrival<S>, triangles: U<S>) -> Surface<S> {
    let (geometry, to_object) = (&instance.mesh.geometry, &instance.object_from_render);
    let indices = gather_columns(&geometry.triangles, triangles);
    let corners = gather_corners(&geometry.positions, &indices);
    let crossing = moller_trumbore(&rays.in_space_of(instance), &corners);
    let face = to_object.normal_back(crossing.normal).unit().times_sign(-crossing.approach);
    let size = corners[0].abs().max(corners[1].abs()).max(corners[2].abs()).largest();
    let rounding = fma(size, instance.rounding[0], instance.rounding[1]);
    let mut surface = rays.surface(crossing.distance, face, rounding, crossing.approach.simd_lt(0.0), instance);
    if instance.has_slots {
        surface.material += indices[3];
    }
    if let Some(attribute) = geometry.normals.as_ref().filter(|_| world.assets.style.smooth) {
        let indices = match &attribute.corners {
            Some(own) => gather_columns(own, triangles),
            None => indices,
        };
        let mut normals = gather_corners(&attribute.values, &indices);
        if instance.stretches_normals {
            for normal in &mut normals {
                *normal = *normal * inverse_sqrt(to_object.normal_back(*normal).length_squared());
            }
        }
        let weights = crossing.barycentrics();
        let smooth = to_object.normal_back(V3::blend(&normals, weights));
        let squared = smooth.length_squared();
        let to_unit = times_sign(inverse_sqrt(squared), smooth.dot(face));
        surface.normal = (smooth * to_unit).or(squared.simd_gt(0.0), face);
        if matches!(instance.caster, Caster::Triangles | Caster::Translucent) {
            surface.bulge = bulge_at(&corners, &normals, weights, to_unit);
        }
    }
    surface
}

/// [`on_triangles`] for a smooth sphere, which is scaled evenly and never turned. Möller–Trumbore's distance comes from
/// each triangle's stored plane, and the blend of the corners' normals is the hit itself.
#[inline(always)]
fn on_sphere<S: Simd>(instance: &Instance, planes: &[Row], rays: &Arrival<S>, triangles: U<S>) -> Surface<S> {
    let (simd, (face, height)) = (triangles.simd, gather_rows(planes, triangles));
    let centre = V3::splat(simd, instance.render_from_object.translation());
    let to_centre = match rays.origin {
        Some(origin) => centre - origin,
        None => centre,
    };
    let approach = face.dot(rays.direction);
    let distance = fma(height, instance.scale, face.dot(to_centre)) / approach;
    let rounding = splat(simd, instance.rounding[0] + instance.rounding[1]);
    let surface = rays.surface(distance, face.times_sign(-approach), rounding, approach.simd_lt(0.0), instance);
    let normal = rays.direction.mul_add(surface.distance, -to_centre);
    Surface { normal: normal * times_sign(inverse_sqrt(normal.length_squared()), -approach), ..surface }
}

/// [`on_sphere`] for a cylinder or cone. On the side, the blend of the normals is the hit's x and y, and a cone's lean.
#[inline(always)]
fn on_tube<S: Simd>(instance: &Instance, round: &Round, rays: &Arrival<S>, triangles: U<S>) -> Surface<S> {
    let ((face, height), local) = (gather_rows(&round.planes, triangles), rays.in_space_of(instance));
    let (to_object, approach) = (&instance.object_from_render, face.dot(local.direction));
    let distance = (height - face.dot(local.origin)) / approach;
    let turned = to_object.normal_back(face).unit().times_sign(-approach);
    let rounding = splat(height.simd, instance.rounding[0] + instance.rounding[1]);
    let surface = rays.surface(distance, turned, rounding, approach.simd_lt(0.0), instance);

    let hit = local.direction.mul_add(surface.distance, local.origin);
    let lean = if round.solid == Solid::Cone { -0.25 } else { 0.0 };
    let normal = to_object.normal_back(V3::new(hit.x, hit.y, fma(hit.z, lean, lean)));
    // The caps are flat, and the apex has no normal of its own.
    let curved = face.z.abs().simd_lt(0.9) & fma(hit.x, hit.x, hit.y * hit.y).simd_gt(1e-12);
    let normal = normal * times_sign(inverse_sqrt(normal.length_squared()), -approach);
    Surface { normal: normal.or(curved, turned), ..surface }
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
