//! One light over a tile: choosing its views, and the way in which each point is settled.

use std::ops::Range;

use super::reach::Reach;
use super::receiver_grid::{Chunk, ReceiverGrid};
use super::sorting::Sorter;
use super::z_buffer::ZBuffer;
use crate::base::simd::*;
use crate::engine::raster::MeshView;
use crate::engine::shadow::kept::{LookUp, PlacedMap, Points, Sight, Tangle};
use crate::engine::shadow::light_view::LightView;
use crate::engine::shadow::{BLOCK, GroupBounds, Receivers};
use crate::engine::world::{Light, World};

/// Packets whose boxes lie this many deep in a light's view, as those of hair or leaves do, are worth sorting.
const TANGLED: f32 = 6.0;
/// From this deep, a light buffer is faster.
const SCATTERED: f32 = 1.5;

/// A block of the tile that keeps no more packets than this shares a block of the grid with the next.
const FEW_PACKETS: usize = 4;

/// Where a map has left most of the points of this many blocks in a row, it is asked only this seldom.
const PATIENCE: usize = 5;

/// One light over a tile.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a, 'w> {
    pub world: &'a World<'w>,
    pub light: &'a Light,
    pub map: Option<&'a PlacedMap>,
    pub receivers: Receivers<'a>,
    pub groups: &'a [GroupBounds],
}

#[derive(Default)]
pub(crate) struct MeshShadows {
    /// The lanes of each packet that no view has taken yet. What a map settles has no say in which views there are.
    waiting: Vec<u16>,
    /// The lanes of each packet that the map has not settled, and for each block whether it has been asked.
    unsettled: Vec<u16>,
    is_looked_up: Vec<bool>,
    look_up: LookUp,
    tangle: Tangle,
    /// The lanes of each packet that are in `packets`.
    taken: Vec<u16>,
    reach: Reach,
    /// A chunk for each packet that has any point to test.
    packets: ReceiverGrid,
    /// Which of the tile's packets each of those is.
    sources: Vec<[u32; LANES]>,
    sorter: Sorter,
    sorted: ReceiverGrid,
    z_buffer: ZBuffer,
    casters: Vec<u32>,
}

impl MeshShadows {
    /// Marks the points that opaque triangles hide from the light in the first of `marks`, and those behind
    /// translucent ones in the second.
    #[simd]
    #[inline(never)]
    pub fn cast<S: Simd>(&mut self, simd: S, job: &Job, mut marks: [&mut [u16]; 2]) {
        let Job { world, light, receivers, groups, .. } = *job;
        self.waiting.clear();
        self.waiting.extend(receivers.seen.iter().zip(&*marks[0]).map(|(seen, dark)| seen & !dark));
        self.unsettled.clone_from(&self.waiting);
        self.is_looked_up.clear();
        self.is_looked_up.resize(receivers.blocks(), false);

        // Aim at the point nearest the eye, which needs the most precision.
        let mut aim = nearest_point(simd, receivers.seen, receivers, receivers.block(nearest_block(simd, groups)));

        // One view nearly always takes all the points. A light among them needs several.
        while let Some((packet, lane)) = aim {
            if let Some(view) = LightView::new(&light.position, receivers.points(simd, packet).lane(lane)) {
                self.reach.find(simd, world, &view, groups);
                self.settle_blocks(simd, job, marks[0]);
                self.take_points(simd, &view, light, receivers);
                if let Some(map) = job.map.filter(|_| self.packets.overlap(simd) > SCATTERED) {
                    self.untangle(simd, &Sight { world, light, map, view: &view }, receivers, marks[0]);
                }
                if self.packets.blocks() != 0 {
                    self.draw_casters(simd, world, light, &view, &mut marks);
                }
            }
            self.waiting[packet] &= !(1 << lane);
            let left = self.waiting.iter().zip(&self.unsettled).map(|(waiting, unsettled)| waiting & unsettled);
            if left.fold(0, |any, lanes| any | lanes) == 0 {
                break;
            }
            aim = nearest_point(simd, &self.waiting, receivers, 0..self.waiting.len());
        }
    }

    /// Drops the blocks that no caster reaches, and asks the map about the others.
    #[inline(always)]
    fn settle_blocks<S: Simd>(&mut self, simd: S, job: &Job, dark: &mut [u16]) {
        let mut failures = 0;
        for block in 0..job.receivers.blocks() {
            let packets = job.receivers.block(block);
            let (waiting, unsettled) = (&mut self.waiting[packets.clone()], &mut self.unsettled[packets.clone()]);
            if self.reach.is_clear(block) {
                waiting.fill(0);
            } else if let Some(map) = job.map {
                let is_worthwhile = failures < PATIENCE || block % PATIENCE == 0;
                if !std::mem::replace(&mut self.is_looked_up[block], true) && is_worthwhile {
                    let before = count_of(unsettled);
                    let bounds = job.groups[block / LANES].block(block % LANES);
                    let points = Points { world: job.world, light: job.light, receivers: job.receivers, block, bounds };
                    self.look_up.settle(simd, map, &points, unsettled, &mut dark[packets]);
                    failures = if before > 0 && 2 * count_of(unsettled) > before { failures + 1 } else { 0 };
                }
                if self.reach.is_held(block) {
                    waiting.iter_mut().zip(unsettled).for_each(|(waiting, unsettled)| *waiting &= *unsettled);
                }
            }
        }
    }

    /// Projects the waiting points that the view can take. Keeps those that are unsettled and face the light.
    #[simd]
    #[inline(never)]
    fn take_points<S: Simd>(&mut self, simd: S, view: &LightView, light: &Light, receivers: Receivers) {
        let lamp = V3::splat(simd, light.place);
        let nothing = splat(simd, f32::INFINITY);
        self.packets.clear(view.distance);
        self.sources.clear();
        let mut sources = [0; LANES];
        let mut count = 0;
        for packet in 0..self.waiting.len() {
            if self.waiting[packet] != 0 {
                let surface = &receivers.surfaces[packet];
                let (origin, cosine) = surface.shadow_origin(lamp);
                let (at, is_within) = view.project(origin);
                let faces_light = self.waiting[packet] & bits(cosine.simd_gt(0.0));
                let kept = faces_light & bits(is_within) & self.unsettled[packet];
                let depth = mask(simd, kept).select(at.z, nothing);
                self.waiting[packet] = faces_light & !bits(is_within);
                self.packets.next_block()[count % LANES] =
                    Chunk { x: at.x.into(), y: at.y.into(), depth: depth.into() };
                sources[count % LANES] = packet as u32;
                count += usize::from(kept != 0);
            }

            let is_last = packet + 1 == self.waiting.len();
            if count == LANES || (count > FEW_PACKETS && (packet + 1) % BLOCK == 0) || (count > 0 && is_last) {
                self.packets.keep_block(simd, std::mem::take(&mut count));
                self.sources.push(sources);
            }
        }
        self.packets.finish(simd);
    }

    /// Settles the points that have been taken by the light buffer, and takes anew any that it leaves.
    #[inline(always)]
    fn untangle<S: Simd>(&mut self, simd: S, sight: &Sight, receivers: Receivers, dark: &mut [u16]) {
        self.taken.clear();
        self.taken.resize(self.waiting.len(), 0);
        for (&packet, lanes) in self.sources.as_flattened().iter().zip(self.packets.lit.as_flattened()) {
            self.taken[packet as usize] |= lanes;
        }
        self.tangle.settle(simd, sight, receivers, &mut self.taken, dark);
        std::mem::swap(&mut self.waiting, &mut self.taken);
        self.take_points(simd, sight.view, sight.light, receivers);
        std::mem::swap(&mut self.waiting, &mut self.taken);
    }

    #[inline(always)]
    fn draw_casters<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        light: &Light,
        view: &LightView,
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
            self.z_buffer.cull(simd, world, pass == 1, &view.clip_from_render, grid, &mut self.casters);
            for instance in self.casters.drain(..).map(|id| world.instance(id)) {
                let roots = if pass == 0 { instance.opaque_roots } else { instance.translucent_roots };
                if roots != 0 {
                    let caster = MeshView::from_light(instance, &view.clip_from_render, light.place);
                    self.z_buffer.draw(simd, &caster, roots, grid);
                }
            }

            // Hand what has been hidden back to the packets.
            if is_tangled {
                self.sorter.report(&self.sorted, &mut self.packets);
            }
            for (block, sources) in self.sources.iter().enumerate() {
                for (&packet, hidden) in sources.iter().zip(self.packets.hidden(block)) {
                    marks[packet as usize] |= hidden;
                }
            }
        }
    }
}

#[inline(always)]
fn count_of(lanes: &[u16]) -> u32 {
    lanes.iter().map(|lanes| lanes.count_ones()).sum()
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
