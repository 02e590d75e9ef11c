//! A short cut for flat triangles, which often fill whole packets.

use nalgebra::Vector3;

use super::interaction::IncomingRays;
use super::{Hits, Interaction};
use crate::mesh::vector_of;
use crate::simd::*;
use crate::world::{Form, Instance, World};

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
        self.meet(&IncomingRays { origin: None, direction })
    }

    #[inline(always)]
    pub(super) fn meet<S: Simd>(&self, rays: &IncomingRays<S>) -> Interaction<S> {
        let simd = rays.direction.x.simd;
        let face = V3::splat(simd, self.face);
        let height = splat(simd, self.height);
        let approach = face.dot(rays.direction);
        let (gap, side) = match rays.origin {
            Some(origin) => (height - face.dot(origin), -approach),
            None => (height, -height),
        };
        let rounding = splat(simd, self.rounding);
        Interaction {
            normal: V3::splat(simd, self.normal).times_sign(side),
            material: U::splat(simd, self.material),
            ..rays.meet(gap / approach, face.times_sign(side), rounding, side.simd_gt(0.0), self.form)
        }
    }
}

/// The triangles that were met lately: floors and walls fill thousands of packets. Valid for one [`World`].
pub(super) struct FacetCache([([u32; 2], Option<Facet>); 32]);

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
