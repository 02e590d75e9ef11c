//! Settling a block of points by a map: all at once if its cells allow, and otherwise point by point.

use super::map::{PlacedFace, PlacedMap};
use super::page::{CELL_SIDE, Cell, Page, Verdicts};
use super::survey::{PAGE_SIDE, REACH};
use crate::raster::Footprint;
use crate::shadow::{BLOCK, Receivers};
use crate::simd::*;
use crate::trace::Hits;
use crate::world::{Light, World};

/// Farther from the light than this w, depth is too coarse.
const MOST_W: f32 = 1000.0;
/// A block that lies under more cells than this is not likely to be settled at once.
const MOST_CELLS: u32 = 36;
/// How far from its texel's centre a point may lie on its caster, once it is lifted into that texel.
const FOOT_REACH: f32 = REACH - 0.15;
/// For a point that is not known to lie on a caster.
const NO_SIDE: u32 = 3;

/// One block of a tile.
pub(crate) struct Points<'a, 'w> {
    pub world: &'a World<'w>,
    pub light: &'a Light,
    pub receivers: Receivers<'a>,
    pub block: usize,
    /// The centre and the half size of its box.
    pub bounds: [[f32; 3]; 2],
}

/// A packet in a face.
#[derive(Clone, Copy, Default)]
struct Projected {
    pages: Lanes<u32>,
    places: Lanes<u32>,
    depth: Lanes<f32>,
    sides: Lanes<u32>,
    lanes: u16,
    /// Its index in its block.
    packet: usize,
}

/// Memory that is reused from block to block.
#[derive(Default)]
pub(crate) struct LookUp([Projected; BLOCK]);

impl LookUp {
    /// Takes the lanes that it settles out of `open`, and marks those of them that are `dark`.
    #[simd]
    #[inline(never)]
    pub fn settle<S: Simd>(&mut self, simd: S, map: &PlacedMap, points: &Points, open: &mut [u16], dark: &mut [u16]) {
        if open.iter().fold(0, |any, lanes| any | lanes) == 0 {
            return;
        }
        let face = map.face_over(points.bounds[0]);
        if let Some(is_dark) = block_verdict(simd, map, &face, points, open) {
            dark.iter_mut().zip(&*open).for_each(|(dark, open)| *dark |= if is_dark { *open } else { 0 });
            return open.fill(0);
        }
        let count = self.project(simd, map, &face, points, open);
        for projected in &self.0[..count] {
            let mut pages = Groups::new(&projected.pages, projected.lanes);
            while let Some((page, lanes)) = pages.next(simd) {
                let Some(page) = face.page(simd, points.world, page) else { continue };
                let verdicts: Verdicts<S> =
                    page.verdicts(projected.places.load(simd), projected.depth.load(simd), projected.sides.load(simd));
                dark[projected.packet] |= lanes & bits(verdicts.dark);
                open[projected.packet] &= !(lanes & bits(verdicts.dark | verdicts.lit));
            }
        }
    }

    /// Finds the texels of the open points, and closes those that face away. Returns how many packets are left.
    #[inline(always)]
    fn project<S: Simd>(
        &mut self,
        simd: S,
        map: &PlacedMap,
        face: &PlacedFace,
        points: &Points,
        open: &mut [u16],
    ) -> usize {
        let lamp = V3::splat(simd, points.light.place);
        let [last_x, last_y] = face.face.size.map(|pages| (pages * PAGE_SIDE) as f32 - 0.5);
        let mut count = 0;
        for (index, (packet, open)) in points.receivers.block(points.block).zip(open).enumerate() {
            if *open == 0 {
                continue;
            }
            let surface = &points.receivers.surfaces[packet];
            let (origin, cosine) = surface.shadow_origin(lamp);
            *open &= bits(cosine.simd_gt(0.0));
            if *open == 0 {
                continue;
            }

            // Find the texel of each ray's origin. The rim of a face that holds all the casters is empty.
            let clip = face.clip_from_render.point(origin);
            let at = clip.divided();
            let (x, y) = (at.x.max(0.0).min(last_x), at.y.max(0.0).min(last_y));
            let (column, row) = (as_index(x), as_index(y));
            let mut is_known = is_precise(map, clip.w, clip.w, origin.abs().largest());
            if !face.holds_all {
                is_known &= x.simd_eq(at.x) & y.simd_eq(at.y);
            }

            // An origin that is lifted vouches for the sheet under it only if that lies in the same texel.
            let mut sides = sides_of(simd, points.world, points.receivers.hits_of(packet), *open);
            if surface.bulge.load(simd).simd_gt(0.0).any_true() {
                let foot = face.clip_from_render.point(V3::load(simd, &surface.point));
                let across = fma(as_float(column) + 0.5, foot.w, -foot.x).abs();
                let down = fma(as_float(row) + 0.5, foot.w, -foot.y).abs();
                sides = across.max(down).simd_le(foot.w * FOOT_REACH).select(sides, U::splat(simd, NO_SIDE));
            }
            self.0[count % BLOCK] = Projected {
                pages: ((row >> PAGE_SIDE.ilog2()) * face.face.size[0] + (column >> PAGE_SIDE.ilog2())).into(),
                places: Page::places(column, row).into(),
                depth: at.depth.into(),
                sides: sides.into(),
                lanes: *open & bits(is_known),
                packet: index,
            };
            count += 1;
        }
        count
    }
}

/// Whether all the block's open points are dark or all are lit, if the cells over its box show that.
#[inline(always)]
fn block_verdict<S: Simd>(simd: S, map: &PlacedMap, face: &PlacedFace, points: &Points, open: &[u16]) -> Option<bool> {
    // Project the box.
    let (centre, half_size) = (V3::splat(simd, points.bounds[0]), V3::splat(simd, points.bounds[1]));
    let (low, high) = face.clip_from_render.range(centre, half_size);
    is_precise(map, low.w, high.w, (centre.abs() + half_size).largest()).all_true().then_some(())?;
    let footprint = Footprint::of_range(low, high);
    let (nearest, farthest) = (footprint.nearest[0], (low.depth / low.w).min(low.depth / high.w)[0]);
    let [width, height] = face.face.size.map(|pages| (pages * PAGE_SIDE) as f32 - 0.5);
    let sides = [footprint.left[0], footprint.right[0], footprint.top[0], footprint.bottom[0]];
    (face.holds_all || (sides[0].min(sides[2]) >= 0.0 && sides[1] <= width && sides[3] <= height)).then_some(())?;

    // Sum up the cells over it.
    let cell = |at: f32, last: f32| at.min(last) as u32 / CELL_SIDE;
    let (columns, rows) =
        (cell(sides[0], width)..cell(sides[1], width) + 1, cell(sides[2], height)..cell(sides[3], height) + 1);
    (columns.len() * rows.len() <= MOST_CELLS as usize).then_some(())?;
    let mut all = Cell::EMPTY;
    for row in rows {
        for column in columns.clone() {
            let page = row / (PAGE_SIDE / CELL_SIDE) * face.face.size[0] + column / (PAGE_SIDE / CELL_SIDE);
            all = all.union(face.page(simd, points.world, page)?.cell(column, row));
        }
    }
    if nearest < all.dark_below || farthest > all.above_all {
        return Some(nearest < all.dark_below);
    }

    // The points may all lie on the lit side of the one sheet that is there.
    (farthest > all.above_the_rest && all.sides != NO_SIDE).then_some(())?;
    let mut strays = 0;
    for (packet, &open) in points.receivers.block(points.block).zip(open) {
        strays |= open & bits(sides_of(simd, points.world, points.receivers.hits_of(packet), open).simd_ne(all.sides));
    }
    (strays == 0).then_some(false)
}

/// Whether a map can place points within this range of w, whose coordinates are at most `magnitude`.
#[inline(always)]
fn is_precise<S: Simd>(map: &PlacedMap, least_w: F<S>, most_w: F<S>, magnitude: F<S>) -> Mask<S> {
    least_w.simd_gt(fma(magnitude, map.least_w[0], map.least_w[1])) & most_w.simd_lt(MOST_W)
}

/// For some lanes: 1 on the front of a mesh, 2 on its back, and otherwise [`NO_SIDE`].
#[inline(always)]
fn sides_of<S: Simd>(simd: S, world: &World, hits: &Hits, lanes: u16) -> U<S> {
    let first_plane = world.planes.first().map_or(Hits::NO_INSTANCE, |plane| plane.instance);
    let mut is_on_mesh = hits.instance.load(simd).simd_lt(first_plane);
    let mut instances = hits.by_instance(if world.has_solid_casters { lanes } else { 0 });
    while let Some((instance, lanes)) = instances.next(simd) {
        if world.instance(instance).solid.is_some() {
            is_on_mesh &= !mask(simd, lanes);
        }
    }
    is_on_mesh.select((hits.primitive.load(simd) >> 31) + 1, U::splat(simd, NO_SIDE))
}
