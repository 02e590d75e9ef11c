//! Rasterizing the casters over one page of texels, conservatively (Hasselgren et al. 2005).
//!
//! Triangles join into sheets. A *flaw* is where a sheet ends, folds back, bends sharply, or is too steep. Walk over a
//! sheet from any point in a texel toward the texel's centre: either you get there, or you meet a flaw, and in neither
//! case has your depth changed by more than [`thickness`]. So three depths bound all that lies in a texel: those of
//! the two nearest triangles at its centre, and that of its nearest flaw. A fourth is that of the nearest triangle
//! which fills the texel by itself, and so hides what is behind it whatever flaws lie before.

use super::casters::{HALF, PAGE_SIDE, PageCasters, REACH, is_over_page};
use crate::assets::mesh::ROUGH;
use crate::base::simd::*;
use crate::engine::raster::{Batch, Footprint, MeshView, Planes};

/// A chunk is four texels by four.
pub(super) const CHUNKS_PER_SIDE: usize = PAGE_SIDE as usize / 4;

/// The most that a sheet rises for a step along x and one along y together, where w is 1.
const STEEPEST: f32 = 16.0;
/// A triangle that is narrower than this may have any plane, and a vertex this near an edge may lie on either side.
const NARROWEST: f32 = 0.004;
/// More than the rounding in the value of an edge, anywhere in a page.
const ROUNDING: f32 = 4.0 * f32::EPSILON * PAGE_SIDE as f32;

/// How far a sheet's depth within a texel may be from this one.
#[inline(always)]
pub(super) fn thickness<S: Simd>(depth: F<S>, convergence: f32) -> F<S> {
    // A tenth more, since w changes on the way.
    const AT_THE_AIM: f32 = 1.1 * STEEPEST * REACH;
    fma(depth, AT_THE_AIM * convergence, AT_THE_AIM).max(0.0)
}

/// The depths of each of sixteen texels, or [`Depths::NONE`].
#[derive(Clone, Copy)]
pub(super) struct Depths {
    /// Its lowest bit is set if the light sees the triangle's back.
    pub nearest: Lanes<f32>,
    pub second: Lanes<f32>,
    pub flaw: Lanes<f32>,
    pub filling: Lanes<f32>,
}

impl Depths {
    pub const NONE: f32 = -1e30;
}

pub(super) struct Survey {
    /// Row by row.
    pub chunks: Vec<Depths>,
    pub convergence: f32,
}

/// Sixteen triangles, ready to be drawn.
#[derive(Default)]
struct Sheets {
    /// Their values count the steps along both x and y that it takes to reach them.
    edges: [[Lanes<f32>; 3]; 3],
    /// A texel has a flaw if the value of an edge is at most this.
    flaw_within: [Lanes<f32>; 3],
    depth: [Lanes<f32>; 3],
    nearest: Lanes<f32>,
    back: Lanes<u32>,
    /// Left, right, top and bottom.
    sides: [Lanes<f32>; 4],
    /// The first and last column of chunks, and the first and last row.
    cells: [Lanes<u32>; 4],
}

impl Survey {
    pub fn new(convergence: f32) -> Self {
        let none = Lanes([Depths::NONE; LANES]);
        Self {
            chunks: vec![Depths { nearest: none, second: none, flaw: none, filling: none }; CHUNKS_PER_SIDE.pow(2)],
            convergence,
        }
    }

    #[simd]
    #[inline(never)]
    pub fn draw<S: Simd>(&mut self, simd: S, casters: &PageCasters) {
        let mut sheets = Sheets::default();
        for (_, view, clusters) in casters.meshes() {
            for cluster in clusters {
                for lane in each_lane(sheets.set(simd, view, cluster.start) & first_lanes(cluster.len())) {
                    self.draw_triangle(simd, &sheets, lane);
                }
            }
        }
    }

    #[inline(always)]
    fn draw_triangle<S: Simd>(&mut self, simd: S, sheets: &Sheets, lane: usize) {
        let [first, second, third] = sheets.edges.each_ref().map(|edge| Lanes::lane_of(edge, lane));
        let depth_plane = Lanes::lane_of(&sheets.depth, lane);
        let flaw_within = Lanes::lane_of(&sheets.flaw_within, lane);
        let slope = depth_plane[0].abs() + depth_plane[1].abs();
        let [left, right, top, bottom] = sheets.cells.each_ref().map(|cells| cells.0[lane] as usize);
        let [from_x, to_x, from_y, to_y] = sheets.sides.each_ref().map(|side| side.0[lane]);
        let none = splat(simd, Depths::NONE);
        for row in top..bottom + 1 {
            let y = as_float(lane_numbers(simd) >> 2) + (4.0 * row as f32 - HALF);
            for column in left..right + 1 {
                // Evaluate its planes at the texels' centres.
                let x = as_float(lane_numbers(simd) & 3) + (4.0 * column as f32 - HALF);
                let values = V3::new(
                    V3::splat(simd, first).plane_at(x, y),
                    V3::splat(simd, second).plane_at(x, y),
                    V3::splat(simd, third).plane_at(x, y),
                );
                let inside = values.smallest().min((x - from_x).min(-x + to_x)).min((y - from_y).min(-y + to_y));
                let depth = V3::splat(simd, depth_plane).plane_at(x, y);
                let chunk = &mut self.chunks[row * CHUNKS_PER_SIDE + column];

                // Keep the two nearest that cover each centre. Where one may only touch it, so may its neighbour.
                let marked = from_bits((depth.to_bits() & !1) | sheets.back.0[lane]);
                let covering = inside.simd_ge(-ROUNDING).select(marked, none);
                chunk.second = chunk.second.load(simd).max(chunk.nearest.load(simd).min(covering)).into();
                chunk.nearest = chunk.nearest.load(simd).max(covering).into();

                // Keep the nearest flaw.
                let is_steep = fma(depth, STEEPEST * self.convergence, STEEPEST).simd_lt(slope);
                let has_flaw = is_steep | (values - V3::splat(simd, flaw_within)).smallest().simd_le(0.0);
                let flaw = (depth + REACH * slope).min(sheets.nearest.0[lane]);
                chunk.flaw = chunk.flaw.load(simd).max((has_flaw & inside.simd_ge(-REACH)).select(flaw, none)).into();

                // Keep the nearest that fills it, by its lowest point there.
                let filling = inside.simd_gt(REACH).select(depth - (REACH * slope + 1.0), none);
                chunk.filling = chunk.filling.load(simd).max(filling).into();
            }
        }
    }
}

impl Sheets {
    /// Takes the cluster that starts at `first`. Returns the triangles that may reach a texel.
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, view: &MeshView, first: u32) -> u16 {
        let mesh = &*view.instance.mesh;
        let batch = Batch::new(simd, &mesh.stored_corners(simd, first), view);
        let Planes { edges, depth, determinant, .. } = Planes::of(&batch);
        let seams = columns_from(simd, mesh.seams(), first);

        // An edge is a flaw unless the triangle across it goes on the other way.
        let mut is_sliver = Mask::splat(simd, false);
        for (at, edge) in edges.iter().enumerate() {
            let per_step = splat(simd, 1.0) / (edge.x.abs() + edge.y.abs()).max(1e-30);
            let edge = *edge * per_step;
            let far = view.clip_from_object.point(gather_rows(&mesh.geometry.positions, seams[at]).0);
            let goes_on = edge.dot(V3::new(far.x, far.y, far.w)).simd_lt(far.w.abs() * -NARROWEST);
            is_sliver |= !(determinant.abs() * per_step).simd_gt(batch.corners[at].w.abs() * NARROWEST);
            self.edges[at] = edge.stored();
            self.flaw_within[at] = goes_on.select(splat(simd, f32::MIN), splat(simd, REACH)).into();
        }

        // Some triangles are flawed all over. Stretching a mesh changes the angles that its seams vouch for.
        let is_flawed = is_sliver | seams[3].simd_eq(ROUGH) | Mask::splat(simd, view.instance.stretches_normals);
        self.flaw_within[0] = is_flawed.select(splat(simd, f32::MAX), self.flaw_within[0].load(simd)).into();
        let Footprint { left, right, top, bottom, nearest, .. } = batch.footprint;
        self.depth = V3 { z: nearest, ..V3::zero(simd) }.or(is_sliver, depth).stored();
        self.nearest = nearest.into();
        self.sides = [left.into(), right.into(), top.into(), bottom.into()];
        self.back = ((determinant.to_bits() >> 31) ^ u32::from(view.instance.mirrored)).into();
        self.cells = [
            cell(left - REACH + 1.0).into(),
            cell(right + REACH).into(),
            cell(top - REACH + 1.0).into(),
            cell(bottom + REACH).into(),
        ];
        bits(is_over_page(&batch.footprint))
    }
}

/// The chunk of the last centre that is not after a coordinate, or the nearest one.
#[inline(always)]
fn cell<S: Simd>(at: F<S>) -> U<S> {
    as_index((at + HALF).max(0.0).min(2.0 * HALF - 1.0)) >> 2
}
