//! The exact test for points that lie scattered in a light's view, as those of hair do, against its light buffer.
//!
//! A mesh's own clusters are long and thin there, and their boxes catch many points for each that they hide. A bin's
//! triangles are just those over its points. They are set up and tested as the irregular z-buffer would, to the bit.

use super::casters::PAGE_SIDE;
use super::light_buffer::{BIN_SIDE, CasterBatch};
use super::map::PlacedMap;
use crate::base::simd::*;
use crate::engine::raster::{Batch, MeshView, Setup};
use crate::engine::shadow::Receivers;
use crate::engine::shadow::light_view::LightView;
use crate::engine::world::{Light, World};

/// A key is a face, a page of it, and a bin of that.
const BIN_BITS: u32 = 4;
const PAGE_BITS: u32 = 13;
const RADIX_BITS: u32 = 10;

#[derive(Clone, Copy, Default)]
struct Point {
    /// x, y and depth in the tile's view.
    in_view: [f32; 3],
    depth_in_map: f32,
    key: u32,
    /// Its packet times sixteen, plus its lane.
    place: u32,
}

/// Memory that is reused from light to light.
#[derive(Default)]
pub(crate) struct Tangle {
    points: Vec<Point>,
    spare: Vec<Point>,
    /// For each lane of each packet.
    hidden: Vec<[bool; LANES]>,
}

/// One view of a light that has a map.
pub(crate) struct Sight<'a, 'w> {
    pub world: &'a World<'w>,
    pub light: &'a Light,
    pub map: &'a PlacedMap,
    pub view: &'a LightView,
}

impl Tangle {
    /// Tests the `open` lanes of each packet, which the view takes. Leaves open those that the map cannot place.
    #[simd]
    #[inline(never)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        sight: &Sight,
        receivers: Receivers,
        open: &mut [u16],
        dark: &mut [u16],
    ) {
        self.take_points(simd, sight, receivers, open);
        self.sort();

        // Find the bin of each run of points.
        let mut bins = Vec::new();
        for points in self.points.chunk_by_mut(|a, b| a.key == b.key) {
            let key = points[0].key;
            let face = sight.map.face((key >> (PAGE_BITS + BIN_BITS)) as usize);
            let Some(buffer) = face.light_buffer(simd, sight.world, (key >> BIN_BITS) % (1 << PAGE_BITS)) else {
                continue;
            };
            for place in points.iter().map(|point| point.place as usize) {
                open[place / LANES] &= !(1 << (place % LANES));
            }
            bins.push((buffer.bin(key as usize % LANES), points));
        }

        // Test them against its triangles.
        self.hidden.clear();
        self.hidden.resize(open.len(), [false; LANES]);
        for index in 0..bins.len() {
            let first_batch = |ahead: usize| bins.get(index + ahead).and_then(|(batches, _)| batches.first());
            prefetch_batches(sight.world, first_batch(1), first_batch(2));
            let (batches, points) = &mut bins[index];
            test_bin(simd, sight, batches, points, self.hidden.as_flattened_mut());
        }
        for (dark, hidden) in dark.iter_mut().zip(&self.hidden) {
            *dark |= hidden.iter().rev().fold(0, |lanes, &is_hidden| lanes << 1 | u16::from(is_hidden));
        }
    }

    #[inline(always)]
    fn take_points<S: Simd>(&mut self, simd: S, sight: &Sight, receivers: Receivers, open: &[u16]) {
        const PER_PAGE: u32 = PAGE_SIDE / BIN_SIDE;
        let lamp = V3::splat(simd, sight.light.place);
        self.points.clear();
        for (packet, &lanes) in open.iter().enumerate().filter(|(_, lanes)| **lanes != 0) {
            let (origin, _) = receivers.surfaces[packet].shadow_origin(lamp);
            let index = sight.map.face_over(origin.lane(first_lane(lanes)));
            let face = sight.map.face(index);
            let texel = face.texel_of(origin);
            let bin = ((texel.row >> BIN_SIDE.ilog2()) & (PER_PAGE - 1)) * PER_PAGE
                + ((texel.column >> BIN_SIDE.ilog2()) & (PER_PAGE - 1));
            let keys = Lanes::from(((face.page_of(&texel) + ((index as u32) << PAGE_BITS)) << BIN_BITS) + bin);
            let in_view = sight.view.project(origin).0.stored();
            let depths = Lanes::from(texel.depth);
            for lane in each_lane(lanes & bits(texel.is_known)) {
                let place = (packet * LANES + lane) as u32;
                self.points.push(Point {
                    in_view: Lanes::lane_of(&in_view, lane),
                    depth_in_map: depths.0[lane],
                    key: keys.0[lane],
                    place,
                });
            }
        }
    }

    /// By key, in two counting sorts.
    fn sort(&mut self) {
        self.spare.resize(self.points.len(), Point::default());
        for shift in [0, RADIX_BITS] {
            let digit = |point: &Point| (point.key >> shift) as usize % (1 << RADIX_BITS);
            let mut starts = [0; 1 << RADIX_BITS];
            self.points.iter().for_each(|point| starts[digit(point)] += 1);
            starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            for point in &self.points {
                self.spare[starts[digit(point)]] = *point;
                starts[digit(point)] += 1;
            }
            std::mem::swap(&mut self.points, &mut self.spare);
        }
    }
}

/// Goes down the batches until each point is either hidden, or above all that are left.
#[inline(always)]
fn test_bin<S: Simd>(simd: S, sight: &Sight, batches: &[CasterBatch], mut points: &mut [Point], hidden: &mut [bool]) {
    for (index, casters) in batches.iter().enumerate() {
        if points.is_empty() {
            return;
        }
        let instance = sight.world.instance(casters.instance);
        let positions = &instance.mesh.geometry.positions;
        let next = batches.get(index + 1);
        prefetch_batches(sight.world, next, batches.get(index + 2));

        // Set the batch up.
        let mut corners = [[Lanes::default(); 3]; 3];
        for (corner, vertices) in corners.iter_mut().zip(&casters.vertices) {
            *corner = gather_rows(positions, U::load_array_ref(simd, vertices)).0.stored();
        }
        let view = MeshView::from_light(instance, &sight.view.clip_from_render, sight.light.place);
        let batch = Batch::new(simd, &corners, &view);
        let (triangles, _, live) = Setup::new(&batch, &view, batch.footprint.extent(sight.view.distance));

        // Test each point against all of it, and keep those that the next may hide.
        let next_depth = next.map_or(f32::MIN, |next| next.nearest);
        let mut kept = 0;
        for at in 0..points.len() {
            let point = points[at];
            let [x, y, depth] = point.in_view;
            let (covered, depths) = triangles.cover(splat(simd, x), splat(simd, y));
            let is_hidden = (live & covered & depths.simd_gt(depth)).any_true();
            hidden[point.place as usize] = is_hidden;
            points[kept] = point;
            kept += usize::from(!is_hidden & (point.depth_in_map < next_depth));
        }
        points = &mut points[..kept];
    }
}

/// The vertices of the next batch, and the one after it itself.
#[inline(always)]
fn prefetch_batches(world: &World, next: Option<&CasterBatch>, after: Option<&CasterBatch>) {
    if let Some(after) = after {
        (0..=3).for_each(|line| prefetch(after.vertices.as_flattened(), line * LANES));
    }
    if let Some(next) = next {
        let positions = &world.instance(next.instance).mesh.geometry.positions;
        next.vertices[0].iter().for_each(|&vertex| prefetch(positions, vertex as usize));
    }
}
