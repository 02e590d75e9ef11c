//! What a pixel shows in place of light.

mod depth;
mod wireframe;

use crate::scene::Rgb;
use crate::simd::*;
use crate::trace::{Hits, Surfaces};
use crate::world::World;
use depth::DepthScale;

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
    /// The edges of the triangles that are seen, or of a script's polygons.
    Wireframe,
}

/// Colours hits for any view but [`Show::Lit`].
pub(crate) struct Viewer<'a> {
    world: &'a World<'a>,
    show: Show,
    /// Depth is the distance itself, in the world's units.
    raw_depth: bool,
    depth: DepthScale,
}

impl<'a> Viewer<'a> {
    pub fn new(world: &'a World<'a>, show: Show, raw_depth: bool) -> Self {
        let depth = if show == Show::Depth { DepthScale::new(world) } else { DepthScale::default() };
        Self { world, show, raw_depth, depth }
    }

    /// Of the `seen` lanes of rays from the eye, whose directions end on the image plane.
    #[simd]
    #[inline(never)]
    pub fn colour<S: Simd>(&self, simd: S, direction: V3<S>, hits: &Hits, surfaces: &Surfaces, seen: u16) -> V3<S> {
        let (normal, half) = (V3::load(simd, &surfaces.normal), splat(simd, 0.5));
        let point = V3::load(simd, &surfaces.point);
        match self.show {
            Show::Lit | Show::Normals => normal.mul_add(half, V3::new(half, half, half)),
            Show::Depth => {
                let distance = match self.world.view.parallel_pixel {
                    Some(_) => point.dot(direction),
                    None => point.length_squared().sqrt(),
                };
                let value =
                    if self.raw_depth { distance / self.world.view.scale as f32 } else { self.depth.grey(distance) };
                V3::new(value, value, value)
            }
            Show::Ids => V3::load(simd, &self.id_colours(hits, surfaces, seen)),
            Show::Wireframe => wireframe::colour(simd, self.world, (point, direction), normal, hits, seen),
        }
    }

    fn id_colours(&self, hits: &Hits, surfaces: &Surfaces, seen: u16) -> [Lanes<f32>; 3] {
        let (mut channels, objects) = ([Lanes::default(); 3], self.world.assets.scene.objects.len() as u32);
        for lane in each_lane(seen) {
            // Loose triangles share one instance, but each has a material of its own.
            let object = self.world.instances[hits.instance.0[lane] as usize].object;
            let colour = id_colour(object.unwrap_or(objects + surfaces.material.0[lane]));
            for (channel, level) in channels.iter_mut().zip(colour) {
                channel.0[lane] = level;
            }
        }
        channels
    }
}

/// Steps through the colour cube by the R3 sequence (Roberts 2018), which keeps any run of numbers far apart.
fn id_colour(id: u32) -> Rgb {
    const STEPS: [u32; 3] = [0xD1B5_4A33, 0xABC9_8389, 0x8CB9_2BA7];
    const DARKEST: f32 = 0.15;
    STEPS.map(|step| DARKEST + (1.0 - DARKEST) * (step.wrapping_mul(id + 1) as f32 / u32::MAX as f32))
}

#[cfg(test)]
mod tests;
