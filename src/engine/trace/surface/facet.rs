//! A short cut for flat triangles, which often fill whole packets.

use nalgebra::Vector3;

use super::{IncomingRays, Interaction};
use crate::assets::mesh::vector_of;
use crate::base::simd::*;
use crate::engine::trace::Hits;
use crate::engine::world::{Form, Instance, World};

/// A triangle with one normal, in render space. A ray that is known to hit it needs only the distance to its plane.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    face: [f32; 3],
    normal: [f32; 3],
    /// The face normal times any point of the triangle.
    height: f32,
    rounding: f32,
    material: u32,
    form: Form,
}

impl Facet {
    fn new(world: &World, instance: &Instance, triangle: usize) -> Option<Self> {
        let geometry = &instance.mesh.geometry;
        // A facet turns its normal to the ray, and a point has no plane.
        if instance.point_size.is_some() || (world.style.forward && geometry.normals.is_some()) {
            return None;
        }
        let to_object = &instance.object_from_render;
        let to_render = |normal: Vector3<f64>| {
            Vector3::from_fn(|axis, _| (0..3).map(|row| f64::from(to_object.0[row][axis]) * normal[row]).sum::<f64>())
        };

        // Its corners must agree on their normal.
        let shading_normal = match geometry.normals.as_ref().filter(|_| world.style.smooth) {
            Some(normals) => {
                let [a, b, c] = geometry.values_at(normals, triangle).map(vector_of);
                (a == b && b == c).then(|| to_render(a).try_normalize(0.0))?
            }
            None => None,
        };

        // Find its plane.
        let [a, b, c] = geometry.corners_of(triangle);
        let own_normal = (b - a).cross(&(c - a));
        let to_unit = Some(1.0 / to_render(own_normal).norm()).filter(|factor| factor.is_finite())?;
        let face = to_render(own_normal) * to_unit;
        let eye = Vector3::from(to_object.translation()).cast();
        Some(Self {
            face: face.cast().into(),
            normal: shading_normal.map_or(face, |normal| normal * normal.dot(&face).signum()).cast().into(),
            height: (own_normal.dot(&(a - eye)) * to_unit) as f32,
            rounding: instance.rounding[0] * a.amax().max(b.amax()).max(c.amax()) as f32 + instance.rounding[1],
            material: instance.item.material
                + if instance.item.has_slots { geometry.triangles[triangle][3] } else { 0 },
            form: instance.form,
        })
    }

    /// Where rays from the eye meet it.
    #[inline(always)]
    pub fn seen_along<S: Simd>(&self, direction: V3<S>) -> Interaction<S> {
        self.in_every_lane(direction.x.simd).meet(&IncomingRays::from_eye(direction), self.form)
    }

    #[inline(always)]
    pub fn in_every_lane<S: Simd>(&self, simd: S) -> Facets<S> {
        Facets {
            face: V3::splat(simd, self.face),
            normal: V3::splat(simd, self.normal),
            height: splat(simd, self.height),
            rounding: splat(simd, self.rounding),
            material: U::splat(simd, self.material),
        }
    }
}

/// One for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Facets<S: Simd> {
    face: V3<S>,
    normal: V3<S>,
    height: F<S>,
    rounding: F<S>,
    material: U<S>,
}

impl<S: Simd> Facets<S> {
    /// `self` in the chosen lanes, and `other` in the rest.
    #[inline(always)]
    pub fn or(&self, chosen: Mask<S>, other: &Self) -> Self {
        Self {
            face: self.face.or(chosen, other.face),
            normal: self.normal.or(chosen, other.normal),
            height: chosen.select(self.height, other.height),
            rounding: chosen.select(self.rounding, other.rounding),
            material: chosen.select(self.material, other.material),
        }
    }

    #[inline(always)]
    pub fn meet(&self, rays: &IncomingRays<S>, form: Form) -> Interaction<S> {
        let Self { face, normal, height, rounding, material } = *self;
        let approach = face.dot(rays.direction);
        let (gap, side) = match rays.origin {
            Some(origin) => (height - face.dot(origin), -approach),
            None => (height, -height),
        };
        Interaction {
            normal: normal.times_sign(side),
            material,
            ..rays.meet(gap / approach, face.times_sign(side), rounding, side.simd_gt(0.0), form)
        }
    }
}

/// The triangles that were met lately: floors and walls fill thousands of packets. Valid for one [`World`].
pub(crate) struct FacetCache([([u32; 2], Option<Facet>); 32]);

impl Default for FacetCache {
    fn default() -> Self {
        Self([([Hits::NO_INSTANCE, 0], None); 32])
    }
}

impl FacetCache {
    /// `None` if the triangle's normal varies.
    #[inline(always)]
    pub fn get(&mut self, world: &World, instance: u32, triangle: u32) -> Option<&Facet> {
        let (key, facet) = &mut self.0[instance.wrapping_add(triangle.wrapping_mul(7)) as usize % 32];
        if *key != [instance, triangle] {
            *key = [instance, triangle];
            *facet = Facet::new(world, world.instance(instance), triangle as usize);
        }
        facet.as_ref()
    }
}
