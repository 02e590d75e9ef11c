//! The rays that leave the camera through some samples.

use crate::raster::Points;
use crate::sampling::{Sampler, in_disc};
use crate::simd::*;
use crate::trace::{Directions, Hits, Quarry, Query, Rays, Resolver, Tracer};
use crate::world::{CornerRays, World};

/// A thin lens, in render space.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    radius: f32,
    focus: f32,
    axis: [f32; 3],
}

impl Lens {
    /// Without a `focus` it is sharp at what the centre of the picture shows, or failing that at the middle of things.
    #[simd]
    pub fn new<S: Simd>(simd: S, world: &World, aperture: f64, focus: Option<f64>) -> Self {
        let (view, axis) = (&world.view, world.view.forward.cast().into());
        let focus = focus.map(|focus| (focus * view.scale) as f32).unwrap_or_else(|| {
            let (mut tracer, rays) = (Tracer::default(), Rays::from_eye(V3::splat(simd, axis)));
            let hits = tracer.nearest(world, &Query::new(rays, 1), Quarry::Visible);
            if hits.instance.0[0] == Hits::NO_INSTANCE {
                let middle = world.assets.scene.bounds().map(|bounds| view.point(&bounds.centre()).dot(&view.forward));
                return middle.filter(|&distance| distance > 0.0).unwrap_or(1.0) as f32;
            }
            tracer.surface(simd, world, &rays, &hits).distance[0]
        });
        Self { radius: (aperture / 2.0 * view.scale) as f32, focus, axis }
    }
}

#[derive(Clone, Copy)]
pub(super) struct CameraRays<'a> {
    pub corners: CornerRays,
    pub points: Points<'a>,
    /// The pixel of the picture that the samples' coordinates count from.
    pub corner: [f32; 2],
    pub lens: Option<Lens>,
    pub seed: u64,
}

/// The forks of a sample's sampler that the camera takes, out of the way of those that shading takes.
const LENS: u32 = u32::MAX - 1;
const WITHIN_PIXEL: u32 = u32::MAX - 2;

impl CameraRays<'_> {
    /// The rays of a packet, as they are without a lens.
    #[inline(always)]
    pub fn whole<S: Simd>(&self, simd: S, packet: usize) -> Rays<S> {
        let (x, y) = self.points.of(simd, packet);
        Rays { origin: self.corners.origins(x, y), direction: self.corners.through(x, y) }
    }

    /// [`Resolver::resolve`] for rays that do not start at the eye, which so costs the usual ones nothing.
    #[simd]
    #[inline(never)]
    pub fn resolve_parallel<S: Simd>(&self, simd: S, world: &World, hits: &[Hits], packets: &[u32], to: &mut Resolver) {
        let mut tracer = Tracer::default();
        to.make_room(packets.len());
        for (slot, packet) in packets.iter().map(|&packet| packet as usize).enumerate() {
            to.seen[slot] = bits(hits[packet].instance.load(simd).simd_ne(Hits::NO_INSTANCE));
            if to.seen[slot] != 0 {
                let surface = tracer.surface(simd, world, &self.whole(simd, packet), &hits[packet]);
                surface.store(world, &mut to.surfaces[slot]);
            }
        }
    }

    /// The rays of a packet for one of its samples, through a random point of each pixel if they are to `wander`.
    #[inline(always)]
    pub fn sampled<S: Simd>(&self, simd: S, packet: usize, sample: u32, wander: bool) -> (Rays<S>, Sampler<S>) {
        let (mut x, mut y) = self.points.of(simd, packet);
        let sampler = Sampler::new(self.seed, x + self.corner[0], y + self.corner[1], sample);
        if wander {
            let [across, down] = sampler.fork(WITHIN_PIXEL).pair();
            (x, y) = (x + (across - 0.5), y + (down - 0.5));
        }
        let direction = self.corners.through(x, y);
        let Some(lens) = &self.lens else { return (Rays { origin: self.corners.origins(x, y), direction }, sampler) };
        let origin = in_disc(V3::splat(simd, lens.axis), sampler.fork(LENS).pair()) * splat(simd, lens.radius);
        (Rays { origin, direction: direction.mul_add(splat(simd, lens.focus), -origin) }, sampler)
    }
}

impl Directions for CameraRays<'_> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, packet: usize) -> V3<S> {
        let (x, y) = self.points.of(simd, packet);
        self.corners.through(x, y)
    }
}
