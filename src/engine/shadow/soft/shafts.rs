//! Which blocks of points have anything in the shaft between them and a light (Haines and Wallace 1991).
//! The others see all of it, and send no rays.

use crate::base::simd::*;
use crate::engine::shadow::beams::{Balls, Beams, GroupBeams};
use crate::engine::shadow::{GroupBounds, Receivers};
use crate::engine::world::{EyeSide, Instance, Light, World};

/// Marks the packets of those blocks in `traced`. `nodes` is spare memory.
#[simd]
#[inline(never)]
pub(crate) fn mark_obstructed<S: Simd>(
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
        let touched = node.children & beams.touch_children(simd, node);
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
    let own = Balls::round_boxes(simd, &root.centre, &root.half_size);
    let centres = instance.render_from_object.point(own.centre);
    let rounding = fma(own.centre.abs().largest() + own.radius, instance.rounding[0], instance.rounding[1]);
    let radii = fma(own.radius, instance.scale, rounding);
    let mut touching = 0;
    for lane in each_lane(instance.roots) {
        let ball = Balls { centre: V3::splat(simd, centres.lane(lane)), radius: splat(simd, radii[lane]) };
        touching |= bits(beams.touch_balls(ball));
    }
    touching
}
