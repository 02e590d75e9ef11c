//! The shadows of meshes, by rasterizing them over the visible points from the light.

use super::cloud::{Boxes, Chunk, Cloud};
use super::light_view::LightView;
use super::occlusion::Occlusion;
use super::sorting::Sorter;
use super::{BLOCK, Receivers};
use crate::mesh::Aabb;
use crate::simd::*;
use crate::trace::shadow_origin;
use crate::world::{Caster, Lamp, World};

/// Packets whose boxes lie this many deep in a light's view, as those of hair or leaves do, are worth sorting.
const TANGLED: f32 = 6.0;

#[derive(Default)]
pub(super) struct MeshShadows {
    /// The visible point nearest the eye: the one that needs the most precision.
    nearest: Option<[f32; 3]>,
    /// The lanes of each packet that no view has taken yet.
    waiting: Vec<u16>,
    /// A chunk for each packet, in the blocks that have any point to test.
    packets: Cloud,
    /// Which of the tile's blocks each of those is.
    blocks: Vec<usize>,
    sorter: Sorter,
    sorted: Cloud,
    occlusion: Occlusion,
    casters: Vec<u32>,
}

impl MeshShadows {
    /// Does what is the same for every light.
    #[simd]
    pub fn prepare<S: Simd>(&mut self, simd: S, receivers: Receivers) {
        self.nearest = nearest_of(simd, receivers.seen, receivers).map(|(packet, lane)| receivers.point(packet, lane));
    }

    /// Darkens the points that a mesh hides from the light. All such meshes lie in `bounds`.
    #[simd]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        (world, bounds): (&World, &Aabb),
        light: &Lamp,
        receivers: Receivers,
        dark: &mut [u16],
    ) {
        self.waiting.clear();
        self.waiting.extend(receivers.seen.iter().zip(&*dark).map(|(seen, dark)| seen & !dark));
        let (mut aim, mut aimed_at) = (self.nearest, None::<(usize, usize)>);
        // One view nearly always takes them all. A light among the points needs several.
        while let Some(point) = aim {
            if let Some(view) = LightView::new(&light.position, point) {
                self.take_points(simd, &view, light, bounds, receivers);
                self.draw_casters(simd, world, &view);
                for (index, &block) in self.blocks.iter().enumerate() {
                    let found = self.packets.dark(index);
                    dark[receivers.block(block)].iter_mut().zip(found).for_each(|(dark, found)| *dark |= found);
                }
            }
            if let Some((packet, lane)) = aimed_at {
                self.waiting[packet] &= !(1 << lane);
            }
            aimed_at = nearest_of(simd, &self.waiting, receivers);
            aim = aimed_at.map(|(packet, lane)| receivers.point(packet, lane));
        }
    }

    /// Projects the waiting points that the view can take. Keeps those that face the light from behind `bounds`.
    #[simd]
    #[inline(never)]
    fn take_points<S: Simd>(&mut self, simd: S, view: &LightView, light: &Lamp, bounds: &Aabb, receivers: Receivers) {
        let [centre, reach] = [bounds.centre(), bounds.reach()].map(|[x, y, z, _]| [x, y, z]);
        let footprint = view.clip_from_render.boxes(V3::splat(simd, centre), V3::splat(simd, reach));
        let (casters, lamp) = (Boxes::of(&footprint).lane(0), V3::splat(simd, light.place));
        let nothing = splat(simd, f32::INFINITY);
        self.packets.clear();
        self.blocks.clear();
        for (block, (packets, waiting)) in
            receivers.surfaces.chunks(BLOCK).zip(self.waiting.chunks_mut(BLOCK)).enumerate()
        {
            let (chunks, mut any) = (self.packets.next_block(), Mask::splat(simd, false));
            for ((chunk, surfaces), waiting) in chunks.iter_mut().zip(packets).zip(waiting) {
                if *waiting == 0 {
                    chunk.depth = nothing.into();
                    continue;
                }
                let (point, normal) = (V3::load(simd, &surfaces.point), V3::load(simd, &surfaces.normal));
                let cosine = normal.dot(lamp - point) * rough_inverse_sqrt((lamp - point).length_squared());
                let (at, within) = view.project(shadow_origin(point, normal, surfaces.bulge.load(simd), cosine));
                let facing = mask(simd, *waiting) & cosine.simd_gt(0.0);
                let kept = facing & within & footprint.ahead & casters.hides(at);
                *chunk = Chunk { x: at.x.into(), y: at.y.into(), depth: kept.select(at.z, nothing).into() };
                (*waiting, any) = (bits(facing & !within), any | kept);
            }
            if any.any_true() {
                self.packets.keep_block(simd, packets.len());
                self.blocks.push(block);
            }
        }
        self.packets.finish(simd);
    }

    #[inline(always)]
    fn draw_casters<S: Simd>(&mut self, simd: S, world: &World, view: &LightView) {
        let (projection, tangled) = (&view.clip_from_render, self.packets.overlap(simd) > TANGLED);
        if tangled {
            self.sorter.sort(simd, &self.packets, &mut self.sorted);
        }
        let cloud = if tangled { &mut self.sorted } else { &mut self.packets };
        self.occlusion.cull(simd, &world.tree, projection, cloud, &mut self.casters);
        for item in self.casters.drain(..) {
            let instance = &world.instances[world.instance_at(item)];
            if instance.caster == Caster::Triangles {
                let clip_from_object = projection.times(&instance.render_from_object);
                self.occlusion.draw(simd, &instance.mesh, &clip_from_object, cloud);
            }
        }
        if tangled {
            self.sorter.report(&self.sorted, &mut self.packets);
        }
    }
}

/// The packet and lane of the point that is nearest the eye, among some lanes of each packet.
#[inline(always)]
fn nearest_of<S: Simd>(simd: S, lanes: &[u16], receivers: Receivers) -> Option<(usize, usize)> {
    if lanes.iter().fold(0, |any, lanes| any | lanes) == 0 {
        return None;
    }
    let (mut least, mut packets) = (splat(simd, f32::INFINITY), U::splat(simd, 0));
    for (packet, (&lanes, surfaces)) in lanes.iter().zip(receivers.surfaces).enumerate() {
        if lanes != 0 {
            let distance = V3::load(simd, &surfaces.point).abs().largest();
            let distance = mask(simd, lanes).select(distance, splat(simd, f32::INFINITY));
            packets = distance.simd_lt(least).select(U::splat(simd, packet as u32), packets);
            least = distance.min(least);
        }
    }
    let lane = each_lane(bits(least.simd_eq(least.reduce_min()) & least.simd_lt(f32::INFINITY))).next()?;
    Some((packets[lane] as usize, lane))
}
