//! Whether points of the picture, at their depths, are hidden.

use rayon::prelude::*;

use crate::base::film::Region;
use crate::base::simd::*;
use crate::engine::trace::{RayKind, RayPacket, RayQuery, Tracer};
use crate::engine::world::World;

/// What lies no more than this many pixels' widths before a point does not hide it: that may be its own face.
const LEEWAY: f32 = 0.75;

pub(super) enum Hiding {
    Nothing,
    /// Each point has a ray of its own.
    ByRays,
    /// There are more points than pixels, so they share the depths at the centres of those.
    ByPixels {
        region: Region,
        depths: Vec<f32>,
    },
}

impl Hiding {
    pub fn by_pixels(world: &World, level: Level, region: Region) -> Self {
        let mut depths = vec![0.0; region.pixels() as usize];
        let rows = depths.par_chunks_mut(region.size[0] as usize).zip(region.span(1));
        rows.for_each_init(Tracer::default, |tracer, (row, y)| {
            let centres: Vec<_> = region.span(0).map(|x| [x as f32 + 0.5, y as f32 + 0.5, 0.0]).collect();
            row.iter_mut().zip(depths_at(tracer, world, level, &centres)).for_each(|(depth, found)| *depth = found);
        });
        Self::ByPixels { region, depths }
    }

    /// Points are as a [`Segment`](super::segment::Segment) has them.
    pub fn are_seen(&self, tracer: &mut Tracer, world: &World, level: Level, points: &[[f32; 3]]) -> Vec<bool> {
        let is_seen = |(&[_, _, raster_depth], nearest): (&[f32; 3], f32)| {
            let (depth, pixel) = match world.view.parallel_pixel {
                Some(width) => (-raster_depth, width),
                None => (raster_depth.recip(), (raster_depth * world.view.focal_length as f32).recip()),
            };
            depth - nearest <= (LEEWAY * pixel).max(1e-4 * depth)
        };
        match self {
            Self::Nothing => vec![true; points.len()],
            Self::ByRays => points.iter().zip(depths_at(tracer, world, level, points)).map(is_seen).collect(),
            Self::ByPixels { region, depths } => {
                points.iter().map(|point| is_seen((point, farthest_round(region, depths, point)))).collect()
            }
        }
    }
}

/// Of the four pixels round a point.
fn farthest_round(region: &Region, depths: &[f32], point: &[f32; 3]) -> f32 {
    let [columns, rows] = [0, 1].map(|axis| {
        let before = (point[axis] + 0.5) as i64 - 1 - i64::from(region.corner[axis]);
        [before, before + 1].map(|at| at.clamp(0, i64::from(region.size[axis]) - 1) as usize)
    });
    let of_row = |row: usize| columns.map(|column| depths[row * region.size[0] as usize + column]);
    rows.into_iter().flat_map(of_row).fold(0.0, f32::max)
}

/// The depth of what the camera sees at each point.
fn depths_at(tracer: &mut Tracer, world: &World, level: Level, points: &[[f32; 3]]) -> impl Iterator<Item = f32> {
    points
        .chunks(LANES)
        .flat_map(move |points| dispatch!(level, simd => depths_of_packet(simd, tracer, world, points)).0)
}

#[simd]
#[inline(never)]
fn depths_of_packet<S: Simd>(simd: S, tracer: &mut Tracer, world: &World, points: &[[f32; 3]]) -> Lanes<f32> {
    let [x, y] = [0, 1].map(|axis| Lanes(std::array::from_fn(|lane| points[lane.min(points.len() - 1)][axis])));
    let (x, y) = (x.load(simd), y.load(simd));
    let camera = world.view.rays([0.0; 2]);
    let rays = RayPacket { origin: camera.origins(x, y), direction: camera.through(x, y) };
    let hits = tracer.nearest(world, &RayQuery::new(rays, u16::MAX), RayKind::Camera);

    // A ray's direction ends on the image plane, so its distance is the depth.
    let distance = tracer.interaction(simd, world, &rays, &hits).distance;
    mask(simd, hits.lanes(simd)).select(distance, splat(simd, f32::INFINITY)).into()
}
