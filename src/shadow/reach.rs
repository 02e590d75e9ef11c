//! Which blocks of points a mesh's box may shadow, found before any point is projected.

use super::boxes::Boxes;
use super::light_view::LightView;
use super::receivers::GroupBounds;
use crate::mesh::BvhNode;
use crate::raster::Projection;
use crate::simd::*;
use crate::world::World;

#[derive(Default)]
pub(super) struct Reach {
    /// For each group: the boxes of its blocks as the light sees them, and those that no caster has reached so far.
    groups: Vec<(Boxes, u16)>,
    /// For each group, the blocks whose points the view takes, all of them.
    held: Vec<u16>,
    nodes: Vec<u32>,
}

impl Reach {
    /// After [`Self::find`].
    #[inline(always)]
    pub fn is_clear(&self, block: usize) -> bool {
        self.groups[block / LANES].1 >> (block % LANES) & 1 == 1
    }

    #[inline(always)]
    pub fn is_held(&self, block: usize) -> bool {
        self.held[block / LANES] >> (block % LANES) & 1 == 1
    }

    #[simd]
    #[inline(never)]
    pub fn find<S: Simd>(&mut self, simd: S, world: &World, view: &LightView, groups: &[GroupBounds]) {
        // Project the blocks. Nothing can be said of those that the view is not precise enough for.
        self.groups.clear();
        self.held.clear();
        for group in groups {
            let (boxes, is_within) =
                view.project_boxes(V3::load(simd, &group.centre), V3::load(simd, &group.half_size));
            self.groups.push((boxes, group.filled & bits(is_within)));
            self.held.push(group.filled & bits(is_within));
        }

        // Walk down to the casters, and one step into each one's own BVH.
        self.nodes.clear();
        self.nodes.push(world.root);
        while let Some(index) = self.nodes.pop() {
            let placed = world.node(index);
            let (boxes, ahead) = project(simd, &placed.boxes, &view.clip_from_render);
            for lane in each_lane(placed.triangle_casters & ahead) {
                let mut reached = 0;
                for (blocks, clear) in &self.groups {
                    reached |= clear & bits(blocks.behind(simd, &boxes.lane(lane)));
                }
                match (reached, placed.boxes.leaves >> lane & 1) {
                    (0, _) => {}
                    (_, 0) => self.nodes.push(placed.boxes.first[lane]),
                    _ => self.mark(simd, world, view, placed.boxes.first[lane]),
                }
            }
        }
    }

    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, world: &World, view: &LightView, instance: u32) {
        let instance = world.instance(instance);
        let clip_from_object = view.clip_from_render.times(&instance.render_from_object);
        let (boxes, ahead) = project(simd, &instance.mesh.bvh.nodes[0], &clip_from_object);
        for lane in each_lane((instance.opaque_roots | instance.translucent_roots) & ahead) {
            for (blocks, clear) in &mut self.groups {
                *clear &= !bits(blocks.behind(simd, &boxes.lane(lane)));
            }
        }
    }
}

/// The boxes of a node's children, and those that lie before the light.
#[inline(always)]
fn project<S: Simd>(simd: S, node: &BvhNode, projection: &Projection) -> (Boxes, u16) {
    let footprint = projection.boxes(V3::load(simd, &node.centre), V3::load(simd, &node.half_size));
    (Boxes::of(&footprint), bits(footprint.ahead))
}
