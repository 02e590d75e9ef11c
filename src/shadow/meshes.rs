//! The shadows of meshes, by rasterizing them over the visible points from the light.

use std::ops::Range;

use super::Receivers;
use super::light_view::LightView;
use super::occlusion::{Occlusion, Points};
use crate::mesh::Aabb;
use crate::raster::{Grid, Rasterizer, Samples, Winding};
use crate::simd::*;
use crate::trace::shadow_origin;
use crate::world::{Caster, Lamp, World};

/// The grid has about this many points to a cell, and cells this many times as tall as wide: a row of cells is one
/// run of points, so a triangle over few rows is cheap.
const POINTS_PER_CELL: f32 = 2.0;
const CELL_TALLNESS: f32 = 4.0;

/// If a point shares its cell with more than this many, the points are uneven, and each half gets a grid of its own.
const CROWDED: usize = 96;
const MOST_HALVINGS: u32 = 12;

#[derive(Default)]
pub(super) struct MeshShadows {
    /// The lanes of each packet that no view has taken yet.
    waiting: Vec<u16>,
    points: Points,
    samples: Samples,
    occlusion: Occlusion,
    casters: Vec<u32>,
}

impl MeshShadows {
    /// Darkens the points that a mesh hides from the light. All such meshes lie in `bounds`.
    #[simd]
    pub fn cast<S: Simd>(
        &mut self,
        simd: S,
        rasterizer: &mut Rasterizer,
        (world, bounds): (&World, &Aabb),
        light: &Lamp,
        receivers: Receivers,
        dark: &mut [u16],
    ) {
        self.waiting.clear();
        self.waiting.extend(receivers.seen.iter().zip(&*dark).map(|(seen, dark)| seen & !dark));
        self.points.make_room(dark.len() * LANES);
        // One view nearly always takes them all. A light among the points needs several.
        while let Some((packet, lane)) = nearest_waiting(simd, &self.waiting, receivers) {
            let aim = V3::load(simd, &receivers.surfaces[packet].point).lane(lane);
            if let Some(view) = LightView::new(&light.position, aim) {
                let count = self.take_points(simd, &view, light, bounds, receivers);
                let mut ranges = vec![(0..count, 0)];
                while let Some((range, halvings)) = ranges.pop() {
                    if range.is_empty() {
                        continue;
                    }
                    let grid = fit_grid(simd, &self.points, range.clone());
                    let crowd = self.occlusion.count(simd, &self.points, range.clone(), grid, &mut self.samples);
                    if crowd > CROWDED && halvings < MOST_HALVINGS {
                        let axis = usize::from(grid.max[1] - grid.min[1] > grid.max[0] - grid.min[0]);
                        let cut = self.points.partition(range.clone(), axis, grid.min[axis].midpoint(grid.max[axis]));
                        ranges.extend([(range.start..cut, halvings + 1), (cut..range.end, halvings + 1)]);
                    } else {
                        self.occlusion.sort(simd, &self.points, range.clone(), &mut self.samples);
                        self.draw_casters(simd, rasterizer, world, &view);
                        self.occlusion.report(dark);
                    }
                }
            }
            self.waiting[packet] &= !(1 << lane);
        }
    }

    /// Projects the waiting points that the view can take. Keeps those that face the light from behind `bounds`.
    #[inline(always)]
    fn take_points<S: Simd>(
        &mut self,
        simd: S,
        view: &LightView,
        light: &Lamp,
        bounds: &Aabb,
        receivers: Receivers,
    ) -> usize {
        let [centre, reach] = [bounds.centre(), bounds.reach()].map(|[x, y, z, _]| [x, y, z]);
        let casters = view.clip_from_render.boxes(V3::splat(simd, centre), V3::splat(simd, reach));
        let (lamp, mut count) = (V3::splat(simd, light.position.cast::<f32>()), 0);
        for (packet, (waiting, surfaces)) in self.waiting.iter_mut().zip(receivers.surfaces).enumerate() {
            if *waiting == 0 {
                continue;
            }
            let (point, normal) = (V3::load(simd, &surfaces.point), V3::load(simd, &surfaces.normal));
            let cosine = normal.dot(lamp - point) * inverse_sqrt((lamp - point).length_squared());
            let (at, within) = view.project(shadow_origin(point, normal, surfaces.bulge.load(simd), cosine));
            let facing = mask(simd, *waiting) & cosine.simd_gt(0.0);
            let across = at.x.simd_ge(casters.left) & at.x.simd_le(casters.right);
            let behind =
                across & at.y.simd_ge(casters.top) & at.y.simd_le(casters.bottom) & at.z.simd_le(casters.nearest);
            let owner = lane_numbers(simd) + (packet * LANES) as u32;
            count += self.points.write(count, at, owner, facing & within & behind & casters.ahead);
            *waiting = bits(facing & !within);
        }
        count
    }

    #[inline(always)]
    fn draw_casters<S: Simd>(&mut self, simd: S, rasterizer: &mut Rasterizer, world: &World, view: &LightView) {
        let projection = &view.clip_from_render;
        rasterizer.cull(simd, &world.tree, (projection, &self.samples), &self.occlusion, &mut self.casters);
        for item in self.casters.drain(..) {
            let instance = &world.instances[world.instance_at(item)];
            if instance.caster == Caster::Triangles {
                let view = (projection.times(&instance.render_from_object), &self.samples);
                rasterizer.draw(simd, &instance.mesh, view, Winding::Either, &mut self.occlusion);
            }
        }
    }
}

/// The packet and lane of the waiting point nearest the eye: the one that needs the most precision.
#[inline(always)]
fn nearest_waiting<S: Simd>(simd: S, waiting: &[u16], receivers: Receivers) -> Option<(usize, usize)> {
    let (mut least, mut packets) = (splat(simd, f32::INFINITY), U::splat(simd, 0));
    for (packet, (&lanes, surfaces)) in waiting.iter().zip(receivers.surfaces).enumerate() {
        if lanes != 0 {
            let distance = V3::load(simd, &surfaces.point).abs().largest();
            let nearer = mask(simd, lanes) & distance.simd_lt(least);
            (least, packets) = (nearer.select(distance, least), nearer.select(U::splat(simd, packet as u32), packets));
        }
    }
    let lane = each_lane(bits(least.simd_eq(least.reduce_min()) & least.simd_lt(f32::INFINITY))).next()?;
    Some((packets[lane] as usize, lane))
}

#[inline(always)]
fn fit_grid<S: Simd>(simd: S, points: &Points, range: Range<usize>) -> Grid {
    let (mut left, mut top) = (splat(simd, f32::MAX), splat(simd, f32::MAX));
    let (mut right, mut bottom) = (splat(simd, f32::MIN), splat(simd, f32::MIN));
    for at in range.clone().step_by(LANES) {
        let ((x, y), present) = (points.position(simd, at), mask(simd, first_lanes(range.end - at)));
        (left, right) = (present.select(left.min(x), left), present.select(right.max(x), right));
        (top, bottom) = (present.select(top.min(y), top), present.select(bottom.max(y), bottom));
    }
    let (min, max) = ([left.reduce_min(), top.reduce_min()], [right.reduce_max(), bottom.reduce_max()]);
    let cells = (range.len() as f32 / POINTS_PER_CELL).max(1.0);
    let rows = (cells * (max[1] - min[1]) / (CELL_TALLNESS * (max[0] - min[0]))).sqrt().max(1.0).min(cells);
    Grid::new(min, max, (cells / rows) as u32, rows as u32)
}
