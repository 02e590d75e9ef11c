//! What the camera sees: the nearest triangle at each sample.

use nalgebra::Matrix4;

use super::depth::DepthBuffer;
use super::rasterizer::{Pass, Rasterizer};
use super::{Projection, SLOTS, Samples, Winding};
use crate::simd::*;
use crate::trace::Hits;
use crate::world::{COINCIDENT, World};

/// A visibility buffer, with one entry for each chunk of samples.
#[derive(Default)]
pub(crate) struct Visibility {
    buffer: DepthBuffer,
    rasterizer: Rasterizer,
    instances: Vec<u32>,
    /// The instance of the plane in each slot, and its depth at the corners of the samples.
    planes: Vec<(u32, [f32; 4])>,
}

impl Visibility {
    #[inline(always)]
    pub fn hits(&self) -> &[Hits] {
        &self.buffer.hits
    }

    /// For a caller that finds the hits another way.
    pub fn hits_mut(&mut self) -> &mut Vec<Hits> {
        &mut self.buffer.hits
    }

    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, world: &World, clip_from_render: &Matrix4<f64>, samples: &Samples) {
        self.buffer.begin(samples.chunks(), world.view.raster_depths());
        self.draw_planes(simd, world, clip_from_render, samples);

        let projection = Projection::new(clip_from_render);
        self.rasterizer.cull(simd, &world.tree, &projection, samples, &mut self.instances);
        self.instances.iter_mut().for_each(|item| *item = world.instance_at(*item) as u32);
        // In the scene's order, so that of two surfaces that coincide, the earlier stays.
        self.instances.sort_unstable();
        for index in self.instances.drain(..) {
            let instance = &world.instances[index as usize];
            let winding = match (instance.fronts_only, instance.mirrored != world.view.mirrored) {
                (false, _) => Winding::Either,
                (true, false) => Winding::Negative,
                (true, true) => Winding::Positive,
            };
            let clip_from_object = projection.times(&instance.render_from_object);
            let pass = Pass { mesh: &instance.mesh, instance: index, clip_from_object, winding, samples };
            self.rasterizer.draw(simd, &pass, &mut self.buffer);
        }
    }

    #[inline(always)]
    fn draw_planes<S: Simd>(&mut self, simd: S, world: &World, clip_from_render: &Matrix4<f64>, samples: &Samples) {
        let (grid, setups) = (&samples.grid, &mut self.rasterizer.setups);
        let corners = [[grid.min[0], grid.min[1]], [grid.max[0], grid.min[1]], [grid.min[0], grid.max[1]], grid.max];
        // Depth is linear, so a plane that is behind another, or behind the eye, at all four corners is so throughout.
        let behind = |depths: &[f32; 4], other: &[f32; 4]| (0..4).all(|at| depths[at] < other[at] * (1.0 - COINCIDENT));
        let mut frontmost = [0.0; 4];
        for planes in world.planes.chunks(SLOTS) {
            for (slot, plane) in planes.iter().filter(|plane| !plane.unseen).enumerate() {
                let [a, b, c] = setups.set_precisely(slot, &plane.corners, clip_from_render, grid);
                let depths = corners.map(|[x, y]| a * x + b * y + c);
                frontmost = if behind(&frontmost, &depths) { depths } else { frontmost };
                self.planes.push((plane.instance, depths));
            }
            for (slot, (instance, depths)) in self.planes.drain(..).enumerate() {
                if !behind(&depths, &frontmost) {
                    self.buffer.draw_plane(simd, samples.points(), (setups, slot), instance);
                }
            }
        }
        self.buffer.end_planes();
    }
}
