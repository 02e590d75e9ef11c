//! What one sphere, cylinder or cone does to one light, for the points that the eye sees.

use nalgebra::{Matrix3, Matrix3x4, Vector3};

use super::solids::Partial;
use super::{GROUP, Receivers};
use crate::mesh::Solid;
use crate::simd::*;
use crate::world::{Lamp, SolidCaster};

/// Darkens the points of some blocks that the solid of an instance hides. The eye is outside it.
#[simd]
#[inline(never)]
pub(super) fn darken<S: Simd>(
    simd: S,
    (shape, instance, light): (&SolidCaster, u32, &Lamp),
    (first_block, blocks): (usize, u16),
    receivers: Receivers,
    (dark, candidates): (&mut [u16], &mut Candidates),
) {
    let light = shape.placement.to_object(&light.position);
    if shape.solid.clearance(&light) < -1e-6 {
        return each_lane(blocks).for_each(|block| dark[receivers.block(first_block + block)].fill(u16::MAX));
    }
    let (light, mut count) = (light.cast::<f32>(), 0);
    let (outline, seen) = (outline(shape, &light), receivers.seen);
    let (surfaces, order, dark) =
        (&receivers.surfaces[..seen.len()], &receivers.order[..seen.len()], &mut dark[..seen.len()]);
    for block in each_lane(blocks) {
        for at in receivers.block(first_block + block) {
            let V3 { x, y, z: radius } = outline.point(V3::load(simd, &surfaces[at].point));
            // A convex solid shadows itself only where it faces away, and there N·L has the last word.
            let elsewhere = receivers.hits[order[at] as usize].instance.load(simd).simd_ne(instance);
            let lanes = bits(elsewhere & fma(x, x, y * y).simd_le(radius * radius)) & seen[at] & !dark[at];
            candidates.0[count % GROUP] = (at as u32, lanes);
            count += usize::from(lanes != 0);
        }
    }
    let solid = Partial::of(shape);
    for &(packet, lanes) in &candidates.0[..count] {
        dark[packet as usize] |= solid.hides(V3::load(simd, &surfaces[packet as usize].point), light.into(), lanes);
    }
}

/// Room for the packets within a solid's outline, and their lanes.
pub(super) struct Candidates([(u32, u16); GROUP]);

impl Default for Candidates {
    fn default() -> Self {
        Self([(0, 0); GROUP])
    }
}

/// Leads from render space to where x² + y² ≤ z² for all that the solid may hide: the cone of rays from the light that
/// touch a sphere, or the wedge that touches an endless cylinder.
#[inline(always)]
fn outline(shape: &SolidCaster, light: &Vector3<f32>) -> Affine {
    let toward = if shape.solid == Solid::Sphere { *light } else { light.xy().push(0.0) };
    let distance = toward.norm();
    if !(1.01..1e15).contains(&distance) {
        return Affine([[0.0; 4]; 3]);
    }
    let (axis, spread) = (toward / distance, 1.001 / (distance * distance - 1.0).sqrt());
    let across = if axis.z.abs() < 0.9 { axis.cross(&Vector3::z()) } else { axis.cross(&Vector3::x()) }.normalize();
    let up = if shape.solid == Solid::Sphere { axis.cross(&across) } else { Vector3::zeros() };
    let unit_from_render = Matrix3x4::from_fn(|row, column| shape.unit_from_render.0[row][column]);
    let mut rows = Matrix3::from_columns(&[across, up, axis * -spread]).tr_mul(&unit_from_render);
    // The last term is room for the rounding of a solid that is small for its distance from the eye.
    rows[(2, 3)] += distance * spread + 4e-6 * unit_from_render.column(3).amax() * spread.max(1.0);
    Affine(rows.transpose().into())
}
