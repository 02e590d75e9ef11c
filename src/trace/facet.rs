//! A short cut for flat triangles, which often fill whole packets.

use nalgebra::Vector3;

use super::surface::Arrival;
use super::{Hits, Surface};
use crate::mesh::{Corners, Row};
use crate::simd::*;
use crate::world::{Instance, World};

/// A triangle with one normal, in render space. All of Möller–Trumbore's distance but two dot products is the same for
/// every ray, and with one normal the barycentrics are not needed.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    face: [f32; 3],
    normal: [f32; 3],
    /// The face normal times any point of the triangle.
    height: f32,
    rounding: f32,
    material: u32,
}

impl Facet {
    fn new(world: &World, instance: &Instance, triangle: usize) -> Option<Self> {
        let (geometry, to_object) = (&instance.mesh.geometry, &instance.object_from_render);
        let rows = |rows: &[Row], at: &Corners| {
            let row = |corner: usize| Vector3::from_row_slice(&rows[at[corner] as usize][..3]).cast::<f64>();
            (row(0), row(1), row(2))
        };
        let shading = match instance.mesh.normals().filter(|_| world.assets.style.smooth) {
            Some((normals, indices)) => Some(rows(normals, &indices[triangle])).filter(|(a, b, c)| a == b && b == c)?.0,
            None => Vector3::zeros(),
        };
        let to_render = |normal: Vector3<f64>| {
            Vector3::from_fn(|axis, _| (0..3).map(|row| f64::from(to_object.0[row][axis]) * normal[row]).sum::<f64>())
        };
        let (a, b, c) = rows(&geometry.positions, &geometry.triangles[triangle]);
        let normal = (b - a).cross(&(c - a));
        let (face, height) = (to_render(normal), normal.dot(&(a - Vector3::from(to_object.translation()).cast())));
        let to_unit = Some(1.0 / face.norm()).filter(|factor| factor.is_finite())?;
        let (face, smooth) = (face * to_unit, to_render(shading).try_normalize(0.0));
        Some(Self {
            face: face.cast().into(),
            normal: smooth.map_or(face, |normal| normal * normal.dot(&face).signum()).cast().into(),
            height: (height * to_unit) as f32,
            rounding: instance.rounding[0] * a.amax().max(b.amax()).max(c.amax()) as f32 + instance.rounding[1],
            material: instance.material + if instance.has_slots { geometry.triangles[triangle][3] } else { 0 },
        })
    }

    #[inline(always)]
    pub fn surface<S: Simd>(&self, instance: &Instance, rays: &Arrival<S>) -> Surface<S> {
        let simd = rays.direction.x.simd;
        let (face, height) = (V3::splat(simd, self.face), splat(simd, self.height));
        let approach = face.dot(rays.direction);
        let (gap, side) = match rays.origin {
            Some(origin) => (height - face.dot(origin), -approach),
            None => (height, -height),
        };
        let surface = rays.surface(
            gap / approach,
            face.times_sign(side),
            splat(simd, self.rounding),
            side.simd_gt(0.0),
            instance,
        );
        Surface {
            normal: V3::splat(simd, self.normal).times_sign(side),
            material: U::splat(simd, self.material),
            ..surface
        }
    }
}

/// The triangles that were met lately: floors and walls fill thousands of packets. Valid for one [`World`].
pub(crate) struct Facets([((u32, u32), Option<Facet>); 32]);

impl Default for Facets {
    fn default() -> Self {
        Self([((Hits::NO_INSTANCE, 0), None); 32])
    }
}

impl Facets {
    /// `None` if the triangle's normal varies.
    #[inline(always)]
    pub(super) fn get(&mut self, world: &World, instance: u32, triangle: u32) -> Option<&Facet> {
        let (key, facet) = &mut self.0[instance.wrapping_add(triangle.wrapping_mul(7)) as usize % 32];
        if *key != (instance, triangle) {
            (*key, *facet) =
                ((instance, triangle), Facet::new(world, &world.instances[instance as usize], triangle as usize));
        }
        facet.as_ref()
    }
}
