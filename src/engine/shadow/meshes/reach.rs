//! Which blocks of points a mesh's box may shadow, found before any point is projected.

use crate::base::simd::*;
use crate::engine::shadow::GroupBounds;
use crate::engine::shadow::boxes::Boxes;
use crate::engine::shadow::light_view::LightView;
use crate::engine::world::World;

/// The blocks of one group, as the light sees them.
struct Blocks {
    boxes: Boxes,
    /// Those whose points the view takes, all of them.
    held: u16,
    /// Those of them that no caster has reached so far.
    clear: u16,
}

#[derive(Default)]
pub(super) struct Reach {
    groups: Vec<Blocks>,
    nodes: Vec<u32>,
}

impl Reach {
    /// After [`Self::find`].
    #[inline(always)]
    pub fn is_clear(&self, block: usize) -> bool {
        self.groups[block / LANES].clear >> (block % LANES) & 1 == 1
    }

    #[inline(always)]
    pub fn is_held(&self, block: usize) -> bool {
        self.groups[block / LANES].held >> (block % LANES) & 1 == 1
    }

    #[simd]
    #[inline(never)]
    pub fn find<S: Simd>(&mut self, simd: S, world: &World, view: &LightView, groups: &[GroupBounds]) {
        // Project the blocks. Nothing can be said of those that the view is not precise enough for.
        self.groups.clear();
        for group in groups {
            let (boxes, is_within) =
                view.project_boxes(V3::load(simd, &group.centre), V3::load(simd, &group.half_size));
            let held = group.filled & bits(is_within);
            self.groups.push(Blocks { boxes, held, clear: held });
        }

        // Walk down to the casters, and one step into each one's own BVH.
        self.nodes.clear();
        self.nodes.push(world.root);
        while let Some(index) = self.nodes.pop() {
            let placed = world.node(index);
            let (boxes, ahead) = Boxes::of_children(simd, &placed.boxes, &view.clip_from_render);
            for lane in each_lane(placed.triangle_casters & bits(ahead)) {
                let mut reached = 0;
                for blocks in &self.groups {
                    reached |= blocks.clear & bits(blocks.boxes.behind(simd, &boxes.lane(lane)));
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
        let (boxes, ahead) = Boxes::of_children(simd, &instance.mesh.bvh.nodes[0], &clip_from_object);
        for lane in each_lane((instance.opaque_roots | instance.translucent_roots) & bits(ahead)) {
            for blocks in &mut self.groups {
                blocks.clear &= !bits(blocks.boxes.behind(simd, &boxes.lane(lane)));
            }
        }
    }
}
