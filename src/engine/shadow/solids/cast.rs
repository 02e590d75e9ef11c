//! One light over a tile: finding the solids in its way, and the points that each may hide.

use std::ops::ControlFlow;

use nalgebra::{Matrix3, Vector3};

use super::SolidCaster;
use crate::assets::mesh::Solid;
use crate::base::simd::*;
use crate::engine::shadow::beams::GroupBeams;
use crate::engine::shadow::{GROUP, GroupBounds, Receivers};
use crate::engine::trace::{RayPacket, StackEntry, Traversal};
use crate::engine::world::{EyeSide, Light, PlacedSolid, World};

/// Tracing the rays of a block takes about as long as testing it against this many solids.
const CROWD: u32 = 128;

/// One light over the blocks of one group.
#[derive(Clone, Copy)]
struct Job<'a, 'w> {
    world: &'a World<'w>,
    light: &'a Light,
    receivers: Receivers<'a>,
    first_block: usize,
}

/// Memory that is reused from light to light.
pub(crate) struct SolidShadows {
    nodes: Vec<u32>,
    /// The instances that the beams of one group touch, and which blocks do.
    touched: Vec<(u32, u16)>,
    /// The packets within a solid's outline, and their lanes.
    candidates: [(u32, u16); GROUP],
    stack: Vec<StackEntry>,
}

impl Default for SolidShadows {
    fn default() -> Self {
        Self { nodes: Vec::new(), touched: Vec::new(), candidates: [(0, 0); GROUP], stack: Vec::new() }
    }
}

impl SolidShadows {
    /// Darkens the points that a solid hides from the light.
    #[simd]
    #[inline(never)]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        light: &Light,
        receivers: Receivers,
        groups: &[GroupBounds],
        dark: &mut [u16],
    ) {
        for (group, first_block) in groups.iter().zip((0..).step_by(LANES)).filter(|(group, _)| group.filled != 0) {
            let job = Job { world, light, receivers, first_block };
            let beams = GroupBeams::new(simd, light, group, first_block, receivers);
            if self.find_solids(simd, world, &beams, group.filled).is_break() {
                self.darken_by_rays(simd, &job, group.filled, dark);
                continue;
            }
            for at in 0..self.touched.len() {
                let (instance, blocks) = self.touched[at];
                self.darken(simd, &job, instance, blocks, dark);
            }
        }
    }

    /// Lists the solids that the `filled` beams touch, but gives up on a crowd of them.
    #[inline(always)]
    fn find_solids<S: Simd>(&mut self, simd: S, world: &World, beams: &GroupBeams<S>, filled: u16) -> ControlFlow<()> {
        let mut pairs = 0;
        self.touched.clear();
        self.nodes.clear();
        self.nodes.push(world.root);
        while let Some(index) = self.nodes.pop() {
            // Cull the children by the whole beam.
            let placed = world.node(index);
            let node = &placed.boxes;
            let touched = placed.solid_casters & beams.touch_children(simd, node);
            self.nodes.extend(each_lane(touched & !node.leaves).map(|lane| node.first[lane]));

            // Test each solid against the beams of all the blocks. With the eye inside one, so is every light.
            for id in each_lane(touched & node.leaves).map(|lane| node.first[lane]) {
                let instance = world.instance(id);
                let Some(shape) = instance.opaque_solid().filter(|_| instance.eye_side != EyeSide::Inside) else {
                    continue;
                };
                let blocks = filled & bits(beams.blocks.touch_solid(shape));
                if blocks != 0 {
                    self.touched.push((id, blocks));
                    pairs += blocks.count_ones();
                }
            }
            if pairs > CROWD * filled.count_ones() {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// Darkens the points of some blocks that the solid of one instance hides.
    #[simd]
    #[inline(never)]
    fn darken<S: Simd>(&mut self, simd: S, job: &Job, id: u32, blocks: u16, dark: &mut [u16]) {
        let Job { world, receivers, first_block, .. } = *job;
        let instance = world.instance(id);
        let Some(shape) = &instance.solid else { return };
        let is_outside = instance.eye_side == EyeSide::Outside;
        let light = shape.unit_from_render.point(&job.light.position);
        if is_outside && shape.solid.clearance(&light) < -1e-6 {
            return each_lane(blocks).for_each(|block| dark[receivers.block(first_block + block)].fill(u16::MAX));
        }

        // List the lit points within its outline.
        let light = light.cast::<f32>();
        let outline = outline(shape, &light);
        let mut count = 0;
        for block in each_lane(blocks) {
            for packet in receivers.block(first_block + block) {
                let V3 { x, y, z: radius } = outline.point(receivers.points(simd, packet));
                let is_within = fma(x, x, y * y).simd_le(radius * radius);
                let lanes = bits(is_within & may_be_hidden(simd, receivers, packet, id))
                    & receivers.seen[packet]
                    & !dark[packet];
                self.candidates[count % GROUP] = (packet as u32, lanes);
                count += usize::from(lanes != 0);
            }
        }

        // Test their rays.
        let caster = SolidCaster::new(shape);
        for &(packet, lanes) in &self.candidates[..count] {
            let points = receivers.points(simd, packet as usize);
            dark[packet as usize] |= if is_outside {
                caster.hides(points, light.into(), lanes)
            } else {
                let segments = RayPacket::between(points, V3::splat(simd, job.light.place));
                caster.is_crossed_at(simd, instance, &segments, lanes)
            };
        }
    }

    /// Darkens the points of some blocks that any solid hides.
    #[simd]
    #[inline(never)]
    fn darken_by_rays<S: Simd>(&mut self, simd: S, job: &Job, blocks: u16, dark: &mut [u16]) {
        let Job { world, receivers, first_block, .. } = *job;
        let node = |index: u32| (&world.node(index).boxes, world.node(index).solid_casters);
        let (whole_way, retired) = (splat(simd, 1.0), splat(simd, -1.0));
        for packet in each_lane(blocks).flat_map(|block| receivers.block(first_block + block)) {
            let dark = &mut dark[packet];
            let rays = RayPacket::between(receivers.points(simd, packet), V3::splat(simd, job.light.place));
            let traversal = Traversal::new(world.root, &rays, receivers.seen[packet] & !*dark, &mut self.stack);
            while let Some(leaf) =
                traversal.next_leaf(mask(simd, *dark).select(retired, whole_way), &mut self.stack, node)
            {
                let instance = world.instance(leaf.first);
                let lanes = leaf.rays & bits(may_be_hidden(simd, receivers, packet, leaf.first));
                if let Some(shape) = instance.opaque_solid().filter(|_| lanes != 0) {
                    *dark |= SolidCaster::new(shape).is_crossed_at(simd, instance, &rays, lanes);
                }
            }
        }
    }
}

/// A convex solid shadows its own outside only where that faces away, and there N·L has the last word.
#[inline(always)]
fn may_be_hidden<S: Simd>(simd: S, receivers: Receivers, packet: usize, instance: u32) -> Mask<S> {
    let hits = receivers.hits_of(packet);
    hits.instance.load(simd).simd_ne(instance) | !hits.is_front(simd)
}

/// Leads from render space to where x² + y² ≤ z² for all that the solid may hide: the cone of rays from the light that
/// touch a sphere, or the wedge that touches an endless cylinder. `light` is in the unit solid's space.
#[inline(always)]
fn outline(shape: &PlacedSolid, light: &Vector3<f32>) -> Affine {
    let toward = if shape.solid == Solid::Sphere { *light } else { light.xy().push(0.0) };
    let distance = toward.norm();
    if !(1.01..1e15).contains(&distance) {
        return Affine([[0.0; 4]; 3]);
    }

    // A frame along the way to the light.
    let axis = toward / distance;
    let across = if axis.z.abs() < 0.9 { axis.cross(&Vector3::z()) } else { axis.cross(&Vector3::x()) }.normalize();
    let up = if shape.solid == Solid::Sphere { axis.cross(&across) } else { Vector3::zeros() };

    // The third row is the cone's radius. Its last term is room for the rounding of a solid that is small and far.
    let spread = 1.001 / (distance * distance - 1.0).sqrt();
    let unit_from_render = shape.to_unit.matrix();
    let mut rows = Matrix3::from_columns(&[across, up, axis * -spread]).tr_mul(&unit_from_render);
    rows[(2, 3)] += distance * spread + 4e-6 * unit_from_render.column(3).amax() * spread.max(1.0);
    Affine(rows.transpose().into())
}
