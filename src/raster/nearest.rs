//! What the camera sees: the nearest triangle at each sample.

use nalgebra::Matrix4;

use super::{Pair, Projection, Rasterizer, Samples, Setups, Target, Winding};
use crate::simd::*;
use crate::trace::Hits;
use crate::world::{COINCIDENT, World};

/// A visibility buffer, with one entry for each chunk of samples.
#[derive(Default)]
pub(crate) struct Visibility {
    pub hits: Vec<Hits>,
    /// What a later triangle has to exceed: a little more than 1 / distance.
    depths: Vec<Lanes<f32>>,
    /// The instance that is being drawn.
    instance: u32,
    /// The depth of the camera's near plane.
    nearest: f32,
}

impl Visibility {
    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        rasterizer: &mut Rasterizer,
        world: &World,
        clip_from_render: &Matrix4<f64>,
        samples: &Samples,
    ) {
        self.hits.resize(samples.chunks(), Hits::NONE);
        self.depths.resize(samples.chunks(), Lanes::default());
        self.draw_planes(simd, &mut rasterizer.setups, world, clip_from_render, samples);

        let (projection, mut visible) = (Projection::new(clip_from_render), Vec::new());
        rasterizer.cull(simd, &world.tree, (&projection, samples), self, &mut visible);
        visible.iter_mut().for_each(|item| *item = world.instance_at(*item) as u32);
        // In the scene's order, so that of two surfaces that coincide, the earlier stays.
        visible.sort_unstable();
        for index in visible {
            let instance = &world.instances[index as usize];
            let winding = match (instance.fronts_only, instance.mirrored != world.view.mirrored) {
                (false, _) => Winding::Either,
                (true, false) => Winding::Negative,
                (true, true) => Winding::Positive,
            };
            self.instance = index;
            rasterizer.draw(
                simd,
                &instance.mesh,
                (projection.times(&instance.render_from_object), samples),
                winding,
                self,
            );
        }
    }

    /// Starts the buffer afresh with the planes.
    #[inline(always)]
    fn draw_planes<S: Simd>(
        &mut self,
        simd: S,
        setups: &mut Setups,
        world: &World,
        clip_from_render: &Matrix4<f64>,
        samples: &Samples,
    ) {
        let grid = &samples.grid;
        let corners = [[grid.min[0], grid.min[1]], [grid.max[0], grid.min[1]], [grid.min[0], grid.max[1]], grid.max];
        let seen = world.planes.iter().filter(|plane| !plane.unseen);
        let with_depths: Vec<_> = seen
            .map(|plane| {
                let [a, b, c] = setups.set_precisely(0, &plane.corners, clip_from_render, grid);
                (plane, corners.map(|[x, y]| a * x + b * y + c))
            })
            .collect();
        // Depth is linear, so a plane that is behind another, or behind the eye, at all four corners is so throughout.
        let behind = |depths: &[f32; 4], other: &[f32; 4]| (0..4).all(|at| depths[at] < other[at] * (1.0 - COINCIDENT));
        let frontmost = with_depths
            .iter()
            .map(|(_, depths)| *depths)
            .fold([0.0; 4], |front, depths| if behind(&front, &depths) { depths } else { front });

        self.hits.fill(Hits::NONE);
        let [farthest, nearest] = world.view.raster_depths();
        self.depths.fill(Lanes([farthest; LANES]));
        self.nearest = nearest;
        for (plane, _) in with_depths.iter().filter(|(_, depths)| !behind(depths, &frontmost)) {
            setups.set_precisely(0, &plane.corners, clip_from_render, grid);
            for (chunk, (hits, stored)) in self.hits.iter_mut().zip(&mut self.depths).enumerate() {
                let (x, y) = samples.points(simd, chunk);
                let (covered, depth) = setups.cover(0, x, y);
                // Set back, so that what lies on a plane shows.
                let (depth, old) = (depth * (1.0 - 2.0 * COINCIDENT), stored.load(simd));
                let nearer = covered & depth.simd_gt(old);
                *stored = nearer.select(depth * (1.0 + COINCIDENT), old).into();
                hits.instance = nearer.select(U::splat(simd, plane.instance), hits.instance.load(simd)).into();
            }
        }
    }
}

impl Target for Visibility {
    #[inline(always)]
    fn open_chunks<S: Simd>(&self, _: S, _: usize, _: f32) -> u16 {
        u16::MAX
    }

    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, samples: &Samples, setups: &Setups, pairs: &mut Queue) {
        let (instance, all_hits, depths) = (U::splat(simd, self.instance), &mut self.hits[..], &mut self.depths[..]);
        let nearest = splat(simd, self.nearest);
        for &pair in pairs.iter() {
            let (slot, chunk) = (Pair(pair).slot(), Pair(pair).chunk());
            let (x, y) = samples.points(simd, chunk);
            let (covered, depth) = setups.cover(slot, x, y);
            let covered = covered & depth.simd_le(nearest);
            let (hits, old) = (&mut all_hits[chunk], depths[chunk].load(simd));
            let nearer = covered & depth.simd_gt(old);
            // A whole store, unlike a masked one, can be forwarded to the next pair, which often has the same chunk.
            depths[chunk] = covered.select(depth * (1.0 + COINCIDENT), splat(simd, 0.0)).max(old).into();
            hits.instance = nearer.select(instance, hits.instance.load(simd)).into();
            hits.triangle = nearer.select(U::splat(simd, setups.triangle(slot)), hits.triangle.load(simd)).into();
        }
    }
}
