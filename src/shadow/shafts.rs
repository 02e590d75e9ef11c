//! Which blocks of points have anything in the shaft between them and a light (Haines and Wallace 1991).
//! The others see all of it, and send no rays.

use super::Receivers;
use super::beams::{Beams, GroupBeams};
use super::receivers::GroupBounds;
use crate::simd::*;
use crate::world::{EyeSide, Instance, Light, World};

/// Marks the packets of those blocks in `traced`. `nodes` is spare memory.
#[simd]
#[inline(never)]
pub(super) fn mark_obstructed<S: Simd>(
    simd: S,
    world: &World,
    light: &Light,
    receivers: Receivers,
    groups: &[GroupBounds],
    nodes: &mut Vec<u32>,
    traced: &mut [u16],
) {
    if world.planes.iter().any(|plane| plane.may_hide(light)) {
        return traced.fill(u16::MAX);
    }
    for (group, first_block) in groups.iter().zip((0..).step_by(LANES)).filter(|(group, _)| group.filled != 0) {
        let clear = clear_blocks(simd, world, light, group, nodes);
        for block in each_lane(group.filled & !clear) {
            traced[receivers.block(first_block + block)].fill(u16::MAX);
        }
    }
}

/// The filled blocks that no instance parts from any of a light. Planes are not asked. `nodes` is spare memory.
#[simd]
#[inline(never)]
pub(crate) fn clear_blocks<S: Simd>(
    simd: S,
    world: &World,
    light: &Light,
    group: &GroupBounds,
    nodes: &mut Vec<u32>,
) -> u16 {
    let beams = GroupBeams::soft(simd, light, group);
    let mut clear = group.filled;
    nodes.clear();
    nodes.push(world.root);
    while let Some(index) = nodes.pop().filter(|_| clear != 0) {
        let node = &world.node(index).boxes;
        let radius = V3::load(simd, &node.half_size).length();
        let touched = node.children & bits(beams.whole.touch_balls(V3::load(simd, &node.centre), radius));
        nodes.extend(each_lane(touched & !node.leaves).map(|lane| node.first[lane]));
        for lane in each_lane(touched & node.leaves) {
            clear &= !touch(simd, &beams.blocks, world.instance(node.first[lane]));
        }
    }
    clear
}

/// The beams that may touch an instance. A mesh stands for the balls round the children of its root.
#[inline(always)]
fn touch<S: Simd>(simd: S, beams: &Beams<S>, instance: &Instance) -> u16 {
    if let Some(shape) = instance.opaque_solid() {
        return if instance.eye_side == EyeSide::Outside { bits(beams.touch_solid(shape)) } else { u16::MAX };
    }
    let root = &instance.mesh.bvh.nodes[0];
    let centres = instance.render_from_object.point(V3::load(simd, &root.centre));
    let extents = V3::load(simd, &root.half_size).length();
    let rounding =
        fma(V3::load(simd, &root.centre).abs().largest() + extents, instance.rounding[0], instance.rounding[1]);
    let radii = fma(extents, instance.scale, rounding);
    let mut touching = 0;
    for lane in each_lane(instance.roots) {
        touching |= bits(beams.touch_balls(V3::splat(simd, centres.lane(lane)), splat(simd, radii[lane])));
    }
    touching
}
