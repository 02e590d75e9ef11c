//! The shadows of meshes, by rasterizing them over the visible points from the light.

use std::ops::Range;

use super::Receivers;
use super::light_view::LightView;
use super::occlusion::Occlusion;
use super::reach::Reach;
use super::receiver_grid::{Chunk, ReceiverGrid};
use super::receivers::GroupBounds;
use super::sorting::Sorter;
use crate::raster::MeshView;
use crate::simd::*;
use crate::trace::shadow_origin;
use crate::world::{Light, World};

/// Packets whose boxes lie this many deep in a light's view, as those of hair or leaves do, are worth sorting.
const TANGLED: f32 = 6.0;

#[derive(Default)]
pub(super) struct MeshShadows {
    /// The lanes of each packet that no view has taken yet.
    waiting: Vec<u16>,
    reach: Reach,
    /// A chunk for each packet, in the blocks that have any point to test.
    packets: ReceiverGrid,
    /// Which of the tile's blocks each of those is.
    blocks: Vec<usize>,
    sorter: Sorter,
    sorted: ReceiverGrid,
    occlusion: Occlusion,
    casters: Vec<u32>,
}

impl MeshShadows {
    /// Marks the points that opaque triangles hide from the light in the first of `marks`, and those behind
    /// translucent ones in the second.
    #[simd]
    #[inline(never)]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        light: &Light,
        receivers: Receivers,
        groups: &[GroupBounds],
        mut marks: [&mut [u16]; 2],
    ) {
        self.waiting.clear();
        self.waiting.extend(receivers.seen.iter().zip(&*marks[0]).map(|(seen, dark)| seen & !dark));

        // Aim at the point nearest the eye, which needs the most precision.
        let mut aim = nearest_point(simd, receivers.seen, receivers, receivers.block(nearest_block(simd, groups)));

        // One view nearly always takes all the points. A light among them needs several.
        while let Some((packet, lane)) = aim {
            if let Some(view) = LightView::new(&light.position, receivers.points(simd, packet).lane(lane)) {
                self.reach.find(simd, world, &view, groups);
                self.take_points(simd, &view, light, receivers);
                if !self.blocks.is_empty() {
                    self.draw_casters(simd, world, light, &view, receivers, &mut marks);
                }
            }
            self.waiting[packet] &= !(1 << lane);
            aim = nearest_point(simd, &self.waiting, receivers, 0..self.waiting.len());
        }
    }

    /// Projects the waiting points that the view can take. Keeps those that face the light, in reach of a caster.
    #[simd]
    #[inline(never)]
    fn take_points<S: Simd>(&mut self, simd: S, view: &LightView, light: &Light, receivers: Receivers) {
        let lamp = V3::splat(simd, light.place);
        let nothing = splat(simd, f32::INFINITY);
        self.packets.clear();
        self.blocks.clear();
        for block in 0..receivers.blocks() {
            let packets = receivers.block(block);
            let waiting = &mut self.waiting[packets.clone()];
            if self.reach.is_clear(block) {
                waiting.fill(0);
                continue;
            }
            let mut any = Mask::splat(simd, false);
            for ((chunk, surface), waiting) in
                self.packets.next_block().iter_mut().zip(&receivers.surfaces[packets.clone()]).zip(waiting)
            {
                if *waiting == 0 {
                    chunk.depth = nothing.into();
                    continue;
                }
                let point = V3::load(simd, &surface.point);
                let normal = V3::load(simd, &surface.normal);
                let cosine = normal.dot(lamp - point) * rough_inverse_sqrt((lamp - point).length_squared());
                let (at, is_within) = view.project(shadow_origin(point, normal, surface.bulge.load(simd), cosine));
                let faces_light = mask(simd, *waiting) & cosine.simd_gt(0.0);
                let is_kept = faces_light & is_within;
                *chunk = Chunk { x: at.x.into(), y: at.y.into(), depth: is_kept.select(at.z, nothing).into() };
                *waiting = bits(faces_light & !is_within);
                any |= is_kept;
            }
            if any.any_true() {
                self.packets.keep_block(simd, packets.len());
                self.blocks.push(block);
            }
        }
        self.packets.finish(simd);
    }

    #[inline(always)]
    fn draw_casters<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        light: &Light,
        view: &LightView,
        receivers: Receivers,
        marks: &mut [&mut [u16]; 2],
    ) {
        let is_tangled = self.packets.overlap(simd) > TANGLED;
        if is_tangled {
            self.sorter.sort(simd, &self.packets, &mut self.sorted);
        }
        let passes = if world.has_translucent_casters { 2 } else { 1 };
        for (pass, marks) in marks.iter_mut().enumerate().take(passes) {
            // Draw the opaque triangles, and then over what is still lit the translucent ones.
            let grid = if is_tangled { &mut self.sorted } else { &mut self.packets };
            self.occlusion.cull(simd, world, pass == 1, &view.clip_from_render, grid, &mut self.casters);
            for instance in self.casters.drain(..).map(|id| world.instance(id)) {
                let roots = if pass == 0 { instance.opaque_roots } else { instance.translucent_roots };
                if roots != 0 {
                    self.occlusion.draw(
                        simd,
                        &MeshView::from_light(instance, &view.clip_from_render, light.place),
                        roots,
                        grid,
                    );
                }
            }

            // Hand what has been hidden back to the packets.
            if is_tangled {
                self.sorter.report(&self.sorted, &mut self.packets);
            }
            for (index, &block) in self.blocks.iter().enumerate() {
                let hidden = self.packets.hidden(index);
                marks[receivers.block(block)].iter_mut().zip(hidden).for_each(|(marks, hidden)| *marks |= hidden);
            }
        }
    }
}

/// The block whose box is nearest the eye.
#[inline(always)]
fn nearest_block<S: Simd>(simd: S, groups: &[GroupBounds]) -> usize {
    let mut nearest = (f32::INFINITY, 0);
    for (index, group) in groups.iter().enumerate() {
        let gap = (V3::load(simd, &group.centre).abs() - V3::load(simd, &group.half_size)).largest();
        for lane in each_lane(group.filled) {
            nearest = if gap[lane] < nearest.0 { (gap[lane], index * LANES + lane) } else { nearest };
        }
    }
    nearest.1
}

/// The packet and lane of the point that is nearest the eye, among some lanes of some packets.
#[inline(always)]
fn nearest_point<S: Simd>(
    simd: S,
    lanes: &[u16],
    receivers: Receivers,
    packets: Range<usize>,
) -> Option<(usize, usize)> {
    if lanes[packets.clone()].iter().fold(0, |any, lanes| any | lanes) == 0 {
        return None;
    }
    let mut least = splat(simd, f32::INFINITY);
    let mut nearest = U::splat(simd, 0);
    for packet in packets.filter(|&packet| lanes[packet] != 0) {
        let distance = receivers.points(simd, packet).abs().largest();
        let distance = mask(simd, lanes[packet]).select(distance, splat(simd, f32::INFINITY));
        nearest = distance.simd_lt(least).select(U::splat(simd, packet as u32), nearest);
        least = distance.min(least);
    }
    let lane = each_lane(bits(least.simd_eq(least.reduce_min()) & least.simd_lt(f32::INFINITY))).next()?;
    Some((nearest[lane] as usize, lane))
}
