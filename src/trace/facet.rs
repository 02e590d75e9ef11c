//! A short cut for the flat triangles that fill whole packets.

use nalgebra::Vector3;

use super::Hits;
use super::surface::{DISTANCE_OFFSET, Surface};
use crate::mesh::{Corners, Row};
use crate::simd::*;
use crate::world::{Instance, World};

/// A triangle with one normal, as the eye sees it. For rays from one origin, all of Möller–Trumbore's distance but
/// one dot product is the same, and with one normal the barycentrics are not needed.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    face: [f32; 3],
    normal: [f32; 3],
    /// The face normal times any point of the triangle.
    height: f32,
    offset: f32,
    material: u32,
}

impl Facet {
    fn new(world: &World, instance: &Instance, triangle: usize) -> Option<Self> {
        let (geometry, to_object) = (&instance.mesh.geometry, &instance.object_from_render);
        let rows = |rows: &[Row], at: &Corners| {
            [0, 1, 2].map(|corner| Vector3::from_row_slice(&rows[at[corner] as usize][..3]))
        };
        let shading = match instance.mesh.normals().filter(|_| world.assets.style.smooth) {
            Some((normals, indices)) => {
                Some(rows(normals, &indices[triangle])).filter(|[a, b, c]| a == b && b == c)?[0]
            }
            None => Vector3::zeros(),
        };
        let to_render = |normal: Vector3<f32>| {
            Vector3::from_fn(|axis, _| {
                (0..3).map(|row| f64::from(to_object.0[row][axis]) * f64::from(normal[row])).sum::<f64>()
            })
        };
        let [a, b, c] = rows(&geometry.positions, &geometry.triangles[triangle]);
        let normal = (b - a).cross(&(c - a));
        let (face, height) = (to_render(normal), f64::from(normal.dot(&(a - Vector3::from(to_object.translation())))));
        let to_unit = Some(-height.signum() / face.norm()).filter(|factor| factor.is_finite())?;
        let (face, smooth) = (face * to_unit, to_render(shading).try_normalize(0.0));
        Some(Self {
            face: face.cast().into(),
            normal: smooth.map_or(face, |normal| normal * normal.dot(&face).signum()).cast().into(),
            height: (height * to_unit) as f32,
            offset: instance.rounding[0] * a.amax().max(b.amax()).max(c.amax()) + instance.rounding[1],
            material: instance.material + if instance.has_slots { geometry.triangles[triangle][3] } else { 0 },
        })
    }

    #[inline(always)]
    pub fn surface<S: Simd>(&self, direction: V3<S>) -> Surface<S> {
        let simd = direction.x.simd;
        let face = V3::splat(simd, self.face);
        let point = direction * (splat(simd, self.height) / face.dot(direction).min(-1e-12));
        Surface {
            point: face.mul_add(fma(point.abs().largest(), DISTANCE_OFFSET, self.offset), point),
            normal: V3::splat(simd, self.normal),
            material: U::splat(simd, self.material),
            bulge: splat(simd, 0.0),
        }
    }
}

/// The triangles that lately filled a packet: floors and walls fill thousands. Valid for one [`World`].
pub(super) struct Facets([((u32, u32), Option<Facet>); 32]);

impl Default for Facets {
    fn default() -> Self {
        Self([((Hits::NO_INSTANCE, 0), None); 32])
    }
}

impl Facets {
    /// `None` if the triangle's normal varies.
    #[inline(always)]
    pub fn get(&mut self, world: &World, instance: u32, triangle: u32) -> Option<&Facet> {
        let (key, facet) = &mut self.0[instance.wrapping_add(triangle.wrapping_mul(7)) as usize % 32];
        if *key != (instance, triangle) {
            (*key, *facet) =
                ((instance, triangle), Facet::new(world, &world.instances[instance as usize], triangle as usize));
        }
        facet.as_ref()
    }
}
