//! Drawing a cloud of points over the camera's samples. Each is a square at one depth, so it needs no triangles.

use std::ops::Range;

use super::depth::{Contest, DepthBuffer};
use super::front_to_back::{Children, FrontToBack};
use super::rasterizer::Draw;
use super::{Footprint, PACKET_SIDE};
use crate::base::simd::*;
use crate::engine::world::TIE_BREAK;

/// `size` is the side of a square, in pixels.
#[simd]
#[inline(never)]
pub(super) fn draw_points<S: Simd>(
    simd: S,
    draw: &Draw,
    size: f32,
    waiting: &mut FrontToBack,
    buffer: &mut DepthBuffer,
) {
    // For the rounding of a box's footprint.
    const SLACK: f32 = 0.01;
    let reach = [size / 2.0 - TIE_BREAK as f32, size / 2.0 + TIE_BREAK as f32];
    let mut next = Some(0);
    while let Some(index) = next {
        // Find the children that may cover a sample.
        let node = &draw.view.instance.mesh.bvh.nodes[index as usize];
        let boxes = draw.view.clip_from_object.children(simd, node);
        let children = Children::under(&boxes.grown(reach.map(|reach| reach + SLACK)), node, draw.samples);

        // Leaves that follow each other hold one run of points.
        let mut contest = buffer.contest(draw.world, draw.instance);
        let mut leaves = children.visible & node.leaves;
        while leaves != 0 {
            let first = first_lane(leaves);
            let count = (leaves >> first).trailing_ones() as usize;
            leaves &= !first_lanes(first + count);
            draw_run(simd, draw, node.items(first).start..node.items(first + count - 1).end, reach, &mut contest);
        }
        waiting.push(node, &children, children.visible & !node.leaves);
        next = waiting.pop(simd, buffer, draw.samples).map(|child| child.first);
    }
}

/// A square reaches so far before and after its point.
#[inline(always)]
fn draw_run<S: Simd>(simd: S, draw: &Draw, run: Range<usize>, reach: [f32; 2], contest: &mut Contest) {
    let samples = draw.samples;
    let [x, y, z] = draw.view.instance.mesh.points();
    let nearest = draw.world.view.raster_depths()[1];
    for first in run.clone().step_by(LANES) {
        // Project sixteen points.
        let load = first..first + LANES;
        let points = V3::new(
            F::from_slice(simd, &x[load.clone()]),
            F::from_slice(simd, &y[load.clone()]),
            F::from_slice(simd, &z[load]),
        );
        let clip = draw.view.clip_from_object.point(points);
        let at = clip.divided();
        let ahead = clip.w.simd_gt(0.0) & at.depth.simd_le(nearest) & mask(simd, first_lanes(run.end - first));
        let squares =
            Footprint { left: at.x, right: at.x, top: at.y, bottom: at.y, nearest: at.depth, ahead }.grown(reach);
        let (cells, over_samples) = samples.cells_under(&squares);

        // A small square covers one pixel's centre at most, and mostly loses there.
        if samples.is_lattice() && reach[0] + reach[1] <= 1.0 {
            let column = as_index(squares.left.max(0.0).ceil()) & (PACKET_SIDE - 1);
            let row = as_index(squares.top.max(0.0).ceil()) & (PACKET_SIDE - 1);
            let within = row << PACKET_SIDE.ilog2() | column;
            let sample = samples.runs(cells.top, cells.left, cells.left).0 << LANES.ilog2() | within;
            let contenders = bits(over_samples & contest.may_win(sample, at.depth));
            let (sample, depth) = (Lanes::from(sample), Lanes::from(at.depth));
            for lane in each_lane(contenders) {
                contest.enter_one(simd, sample.0[lane] as usize, depth.0[lane], (first + lane) as u32);
            }
            continue;
        }

        // Test any other against each chunk under it.
        for lane in each_lane(bits(over_samples)) {
            let [left, right, top, bottom] = cells.lane(lane);
            for chunk in (top..=bottom).flat_map(|row| samples.chunks_in(row, left, right)) {
                let (x, y) = samples.points().of(simd, chunk);
                let across = x.simd_ge(squares.left[lane]) & x.simd_le(squares.right[lane]);
                let down = y.simd_ge(squares.top[lane]) & y.simd_le(squares.bottom[lane]);
                contest.enter(chunk, across & down, splat(simd, at.depth[lane]), U::splat(simd, (first + lane) as u32));
            }
        }
    }
}
