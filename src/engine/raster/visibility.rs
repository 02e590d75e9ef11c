//! What the camera sees: the nearest triangle at each sample (Burns and Hunt 2013).

use nalgebra::Matrix4;

use super::depth::DepthBuffer;
use super::front_to_back::{Children, FrontToBack};
use super::points::draw_points;
use super::rasterizer::{Draw, Rasterizer};
use super::{MeshView, Projection, SLOTS, Samples};
use crate::base::simd::*;
use crate::engine::trace::Hits;
use crate::engine::world::World;

/// One entry for each chunk of samples.
#[derive(Default)]
pub(crate) struct VisibilityBuffer {
    buffer: DepthBuffer,
    rasterizer: Rasterizer,
    waiting: FrontToBack,
    /// The instance of the plane in each slot, and its depth at the corners of the samples.
    planes: Vec<(u32, [f32; 4])>,
}

impl VisibilityBuffer {
    #[inline(always)]
    pub fn hits(&self) -> &[Hits] {
        &self.buffer.hits
    }

    /// For a caller that finds the hits another way.
    pub fn hits_mut(&mut self) -> &mut Vec<Hits> {
        &mut self.buffer.hits
    }

    #[simd]
    #[inline(never)]
    pub fn draw<S: Simd>(&mut self, simd: S, world: &World, clip_from_render: &Matrix4<f64>, samples: &Samples) {
        self.buffer.begin(samples.chunks(), &world.view);
        self.draw_planes(simd, world, clip_from_render, samples);

        let projection = Projection::new(clip_from_render);
        let mut next = Some(world.root);
        while let Some(index) = next.take() {
            // Open a node, and then draw instances until another node is nearest.
            let node = &world.node(index).boxes;
            let children = Children::of(simd, node, &projection, samples);
            self.waiting.push(node, &children, children.visible);
            while let Some(child) = self.waiting.pop(simd, &self.buffer, samples) {
                if !child.is_leaf {
                    next = Some(child.first);
                    break;
                }
                let view = MeshView::from_eye(world.instance(child.first), &projection, world.view.mirrored);
                let draw = Draw { world, instance: child.first, view, samples };
                match draw.view.instance.point_size {
                    Some(size) => draw_points(simd, &draw, size, &mut self.rasterizer.waiting, &mut self.buffer),
                    None => self.rasterizer.draw(simd, &draw, &mut self.buffer),
                }
            }
        }
    }

    #[inline(always)]
    fn draw_planes<S: Simd>(&mut self, simd: S, world: &World, clip_from_render: &Matrix4<f64>, samples: &Samples) {
        let grid = &samples.grid;
        let setups = &mut self.rasterizer.setups;
        let corners = [grid.min, [grid.max[0], grid.min[1]], [grid.min[0], grid.max[1]], grid.max];
        let [farthest, nearest] = self.buffer.limits;

        // Depth is linear, so a plane that is behind another, or behind the eye, at all four corners is so throughout.
        let just_farther = 1.0 - self.buffer.margin;
        let is_behind = |depths: &[f32; 4], other: &[f32; 4]| (0..4).all(|at| depths[at] < other[at] * just_farther);
        let mut frontmost = [farthest; 4];
        for planes in world.planes.chunks(SLOTS) {
            for (slot, plane) in planes.iter().filter(|plane| !plane.is_hidden).enumerate() {
                let facing =
                    if world.view.is_parallel() { plane.normal.dot(&world.view.forward) } else { plane.offset };
                let primitive = if facing > 0.0 { Hits::BACK } else { 0 };
                let [a, b, c] = setups.set_precisely(slot, &plane.corners, primitive, clip_from_render, grid);
                let depths = corners.map(|[x, y]| a * x + b * y + c);
                if is_behind(&frontmost, &depths) && depths.iter().all(|&depth| depth < nearest) {
                    frontmost = depths;
                }
                self.planes.push((plane.instance, depths));
            }
            for (slot, (instance, depths)) in self.planes.drain(..).enumerate() {
                if !is_behind(&depths, &frontmost) {
                    self.buffer.draw_plane(simd, samples.points(), setups, slot, instance);
                }
            }
        }
        self.buffer.end_planes();
    }
}
