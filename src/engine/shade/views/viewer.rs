//! Colouring hits by what they are.

use super::depth::DepthScale;
use super::wireframe;
use crate::base::simd::*;
use crate::engine::shade::{Bsdf, Vertex};
use crate::engine::trace::{marked_lanes, objects_and_faces};
use crate::engine::world::World;
use crate::scene::Rgb;

/// What a pixel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Show {
    /// The lit scene.
    #[default]
    Lit,
    /// (n + 1)/2 of the normal, in world space.
    Normals,
    /// The distance from the eye, white near.
    Depth,
    /// A colour for each object.
    Ids,
    /// The edges of the polygons that are seen, over dim faces.
    Wireframe,
    /// The colour of the surface, with its patterns and no light.
    Albedo,
    /// The lines of [`Settings::edges`](crate::Settings::edges) alone, on white unless the settings give a background.
    Outline,
    /// The edges of all polygons, hidden ones too.
    WireframeAll,
}

impl Show {
    /// Whether it shows no surfaces.
    pub(crate) fn is_lines_alone(self) -> bool {
        matches!(self, Self::Outline | Self::WireframeAll)
    }
}

/// Colours hits for any view but [`Show::Lit`].
#[derive(Clone, Copy)]
pub(crate) struct Viewer {
    show: Show,
    /// `None` if depth is the distance itself, in the world's units.
    depth: Option<DepthScale>,
}

impl Viewer {
    pub fn new(world: &World, show: Show, raw_depth: bool) -> Self {
        Self { show, depth: (show == Show::Depth && !raw_depth).then(|| DepthScale::new(world)) }
    }

    /// The lanes that it gives a colour. Among lines, only a model's own points and lines have one.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, world: &World, vertex: &Vertex<S>) -> u16 {
        if self.show.is_lines_alone() { vertex.lanes & marked_lanes(simd, world, vertex.hits) } else { vertex.lanes }
    }

    /// Of rays from the camera, whose directions end on the image plane.
    #[simd]
    #[inline(never)]
    pub fn colour<S: Simd, B: Bsdf<S>>(&self, simd: S, world: &World, direction: V3<S>, vertex: &Vertex<S>) -> V3<S> {
        let normal = V3::load(simd, &vertex.surface.normal);
        let point = V3::load(simd, &vertex.surface.point);
        match self.show {
            Show::Lit | Show::Albedo => B::at(world, &vertex.shading_point(simd)).albedo(),
            Show::Normals => (normal + V3::one(simd)) * splat(simd, 0.5),
            Show::Depth => {
                let distance = if world.view.is_parallel() { point.dot(direction) } else { point.length() };
                V3::grey(match &self.depth {
                    Some(scale) => scale.grey(distance),
                    None => distance / world.view.scale as f32 + world.view.eye_depth as f32,
                })
            }
            Show::Ids => {
                let [objects, _] = objects_and_faces(simd, world, vertex.hits);
                let mut channels = [Lanes::default(); 3];
                for lane in each_lane(vertex.lanes) {
                    channels
                        .iter_mut()
                        .zip(id_colour(objects[lane]))
                        .for_each(|(channel, level)| channel.0[lane] = level);
                }
                V3::load(simd, &channels)
            }
            Show::Outline | Show::WireframeAll => {
                V3::splat(simd, wireframe::ink_on(world.style.paper.unwrap_or_default()))
            }
            Show::Wireframe => wireframe::colour(simd, world, direction, vertex),
        }
    }
}

/// Steps through the colour cube by the R3 sequence (Roberts 2018), which keeps any run of numbers far apart.
pub(super) fn id_colour(id: u32) -> Rgb {
    const STEPS: [u32; 3] = [0xD1B5_4A33, 0xABC9_8389, 0x8CB9_2BA7];
    const DARKEST: f32 = 0.15;
    STEPS.map(|step| DARKEST + (1.0 - DARKEST) * (step.wrapping_mul(id) as f32 / u32::MAX as f32))
}
