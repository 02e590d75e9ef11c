//! Settling a block of points by a map: all at once if its cells allow, and otherwise point by point.

use super::casters::{PAGE_SIDE, REACH};
use super::map::PlacedMap;
use super::page::{CELL_SIDE, Cell, Page};
use super::placed_face::PlacedFace;
use crate::base::simd::*;
use crate::engine::shadow::{BLOCK, Receivers};
use crate::engine::trace::Hits;
use crate::engine::world::{Light, World};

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
        let face = map.face(map.face_over(points.bounds[0]));
        let verdict = block_verdict(simd, &face, points, open);
        if let (Some(BlockVerdict::LitIfOneIs), Some(first)) = (verdict, open.iter().position(|&lanes| lanes != 0)) {
            let (mut probe, mut probe_dark) = ([0; BLOCK], [0; BLOCK]);
            probe[first] = open[first];
            if self.settle_points(simd, &face, points, &mut probe, &mut probe_dark) != 0 {
                return open.fill(0);
            }
        }
        match verdict {
            Some(BlockVerdict::Dark) => {
                dark.iter_mut().zip(open).for_each(|(dark, open)| *dark |= std::mem::take(open))
            }
            Some(BlockVerdict::Lit) => open.fill(0),
            _ => _ = self.settle_points(simd, &face, points, open, dark),
        }
    }

    /// Returns the lanes that it has found lit in any packet.
    #[simd]
    #[inline(never)]
    fn settle_points<S: Simd>(
        &mut self,
        simd: S,
        face: &PlacedFace,
        points: &Points,
        open: &mut [u16],
        dark: &mut [u16],
    ) -> u16 {
        let count = self.project(simd, face, points, open);

        // Ask for the texels of all the packets before reading any, since most are not in the cache.
        let mut shares = [None; 3 * BLOCK];
        let mut unused = shares.iter_mut();
        for projected in &self.0[..count] {
            let mut pages = Groups::new(&projected.pages, projected.lanes);
            while let Some((page, lanes)) = pages.next(simd) {
                let (Some(page), Some(share)) = (face.page(simd, points.world, page), unused.next()) else { continue };
                page.prefetch(&projected.places);
                *share = Some((page, projected, lanes));
            }
        }
        let mut lit = 0;
        for &(page, projected, lanes) in shares.iter().map_while(Option::as_ref) {
            let verdicts =
                page.verdicts(projected.places.load(simd), projected.depth.load(simd), projected.sides.load(simd));
            dark[projected.packet] |= lanes & bits(verdicts.dark);
            open[projected.packet] &= !(lanes & bits(verdicts.dark | verdicts.lit));
            lit |= lanes & bits(verdicts.lit);
        }
        lit
    }

    /// Finds the texels of the open points, and closes those that face away. Returns how many packets are left.
    #[inline(always)]
    fn project<S: Simd>(&mut self, simd: S, face: &PlacedFace, points: &Points, open: &mut [u16]) -> usize {
        let lamp = V3::splat(simd, points.light.place);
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

            // An origin that is lifted vouches for the sheet under it only if that lies in the same texel.
            let texel = face.texel_of(origin);
            let mut sides = sides_of(simd, points.world, points.receivers.hits_of(packet), *open);
            if surface.bulge.load(simd).simd_gt(0.0).any_true() {
                let foot = face.clip_from_render.point(V3::load(simd, &surface.point));
                let across = fma(as_float(texel.column) + 0.5, foot.w, -foot.x).abs();
                let down = fma(as_float(texel.row) + 0.5, foot.w, -foot.y).abs();
                sides = across.max(down).simd_le(foot.w * FOOT_REACH).select(sides, U::splat(simd, NO_SIDE));
            }
            self.0[count % BLOCK] = Projected {
                pages: face.page_of(&texel).into(),
                places: Page::places(texel.column, texel.row).into(),
                depth: texel.depth.into(),
                sides: sides.into(),
                lanes: *open & bits(texel.is_known),
                packet: index,
            };
            count += 1;
        }
        count
    }
}

#[derive(Clone, Copy)]
enum BlockVerdict {
    Dark,
    Lit,
    /// They lie on one triangle, which is either part of the sheet over them, or beneath it throughout.
    LitIfOneIs,
}

/// What holds for all the block's open points, if the cells over its box show that.
#[inline(always)]
fn block_verdict<S: Simd>(simd: S, face: &PlacedFace, points: &Points, open: &[u16]) -> Option<BlockVerdict> {
    // Project the box.
    let (centre, half_size) = (V3::splat(simd, points.bounds[0]), V3::splat(simd, points.bounds[1]));
    let clip = face.clip_from_render.boxes(centre, half_size);
    face.is_precise(clip.low.w, clip.high.w, (centre.abs() + half_size).largest()).all_true().then_some(())?;
    let footprint = clip.footprint();
    let (nearest, farthest) = (footprint.nearest[0], clip.farthest()[0]);
    let [width, height] = face.last_centre();
    let [left, right, top, bottom] = [footprint.left[0], footprint.right[0], footprint.top[0], footprint.bottom[0]];
    (face.holds_all || (left.min(top) >= 0.0 && right <= width && bottom <= height)).then_some(())?;

    // Sum up the cells over it.
    let cell = |at: f32, last: f32| at.min(last) as u32 / CELL_SIDE;
    let columns = cell(left, width)..cell(right, width) + 1;
    let rows = cell(top, height)..cell(bottom, height) + 1;
    (columns.len() * rows.len() <= MOST_CELLS as usize).then_some(())?;
    let mut all = Cell::EMPTY;
    for row in rows {
        for column in columns.clone() {
            let page = row / (PAGE_SIDE / CELL_SIDE) * face.face.size[0] + column / (PAGE_SIDE / CELL_SIDE);
            all = all.union(face.page(simd, points.world, page)?.cell(column, row));
        }
    }
    if nearest < all.dark_below || farthest > all.above_all {
        return Some(if nearest < all.dark_below { BlockVerdict::Dark } else { BlockVerdict::Lit });
    }

    // The points may all lie on the lit side of the one sheet that is there.
    let is_above_the_rest = farthest > all.above_the_rest;
    ((is_above_the_rest || all.is_one_sheet) && all.sides != NO_SIDE).then_some(())?;
    let packets = points.receivers.block(points.block);
    let first = points.receivers.hits_of(packets.start);
    let (mut off_side, mut off_triangle) = (0, 0);
    for (hits, &open) in packets.map(|packet| points.receivers.hits_of(packet)).zip(open) {
        let difference =
            (hits.instance.load(simd) ^ first.instance.0[0]) | (hits.primitive.load(simd) ^ first.primitive.0[0]);
        off_side |= open & bits(sides_of(simd, points.world, hits, open).simd_ne(all.sides));
        off_triangle |= open & bits(difference.simd_ne(0));
    }
    match (off_side, off_triangle) {
        (0, _) if is_above_the_rest => Some(BlockVerdict::Lit),
        (0, 0) => Some(BlockVerdict::LitIfOneIs),
        _ => None,
    }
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
