//! The three kinds of light from all round, behind one set of lookups.

use std::sync::Arc;

use nalgebra::{Rotation3, Vector3};
use serde::{Deserialize, Serialize};

use super::sphere::{Grid, luminance, place_of};
use super::studio::Studio;
use super::survey::{Radiant, Survey, direction_of};
use super::{Distribution, Gradient, Panorama};
use crate::base::simd::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Sky {
    Gradient(Gradient),
    Studio,
    Picture(Arc<Panorama>),
}

impl Sky {
    /// Of one sRGB colour.
    pub fn even(colour: [f32; 3]) -> Self {
        Self::Gradient(Gradient::between(colour, colour))
    }
}

/// A sky as it stands round a scene. Directions are the world's, and have unit length.
pub(crate) struct Surroundings {
    sky: Sky,
    sky_from_world: Affine,
    world_from_sky: Rotation3<f64>,
    strength: f32,
}

impl Surroundings {
    /// Turned counter-clockwise, as seen from above.
    pub fn new(sky: Sky, degrees: f64, strength: f32) -> Self {
        Self::turned(sky, Rotation3::from_axis_angle(&Vector3::y_axis(), degrees.to_radians()), strength)
    }

    pub fn turned(sky: Sky, world_from_sky: Rotation3<f64>, strength: f32) -> Self {
        Self { sky, sky_from_world: Affine::new(&world_from_sky.inverse().to_homogeneous()), world_from_sky, strength }
    }

    /// Builds what [`Self::blurred`] and [`Self::matte`] take, on all threads.
    pub fn prepare(&self) {
        if let Sky::Picture(panorama) = &self.sky {
            panorama.prefiltered();
        }
    }

    pub fn is_black(&self) -> bool {
        self.strength == 0.0 || matches!(&self.sky, Sky::Gradient(gradient) if gradient.is_black())
    }

    /// The way to its sun, and what that gives to a surface square to it. Only [`Self::seen`] shows it.
    pub fn sun(&self) -> Option<(Vector3<f64>, [f32; 3])> {
        let Sky::Picture(panorama) = &self.sky else { return None };
        let sun = panorama.sun.as_ref()?;
        Some((self.world_from_sky * sun.direction.cast(), sun.irradiance.map(|level| level * self.strength)))
    }

    /// All of it, sharply.
    #[simd]
    #[inline(never)]
    pub fn seen<S: Simd>(&self, simd: S, direction: V3<S>) -> V3<S> {
        match &self.sky {
            Sky::Picture(panorama) => {
                panorama.picture.read(place_of(self.sky_from_world.direction(direction))) * splat(simd, self.strength)
            }
            _ => self.blurred(simd, direction, splat(simd, 0.0), u16::MAX),
        }
    }

    /// As a surface of this roughness reflects it, in `lanes`.
    #[simd]
    #[inline(never)]
    pub fn blurred<S: Simd>(&self, simd: S, direction: V3<S>, roughness: F<S>, lanes: u16) -> V3<S> {
        let direction = self.sky_from_world.direction(direction);
        let light = match &self.sky {
            Sky::Gradient(gradient) => gradient.blurred(direction.y, roughness * roughness),
            Sky::Studio => V3::grey(Studio::shared().blurred(direction, roughness * roughness)),
            Sky::Picture(panorama) => {
                panorama.prefiltered().read(panorama.sunless(), place_of(direction), roughness, lanes)
            }
        };
        light * splat(simd, self.strength)
    }

    /// What white matte shows of it.
    #[inline(always)]
    pub fn matte<S: Simd>(&self, normal: V3<S>) -> V3<S> {
        let simd = normal.x.simd;
        let normal = self.sky_from_world.direction(normal);
        let light = match &self.sky {
            Sky::Gradient(gradient) => gradient.blurred(normal.y, splat(simd, 1.0)),
            Sky::Studio => V3::grey(Studio::shared().matte(normal)),
            Sky::Picture(panorama) => panorama.prefiltered().harmonics.matte(normal),
        };
        light * splat(simd, self.strength)
    }

    /// Of all that is [seen](Self::seen). `None` if it is black.
    pub fn distribution(&self) -> Option<Distribution> {
        const COARSEST: usize = 64;
        const FINEST: usize = 1024;
        let own = if let Sky::Picture(panorama) = &self.sky { panorama.picture.grid.width } else { 2 * COARSEST };
        let grid = Grid::of_width(own.next_power_of_two().clamp(COARSEST, FINEST));
        // Two points to each side of a texel weigh its neighbours as the bilinear filter does.
        let survey = Survey::new(&Whole(self), grid, own.div_ceil(grid.width).max(2));
        Distribution::new(grid, |column, row| luminance(survey.texel(column, row)))
    }

    /// Of what falls on a level floor, but for its sun.
    pub fn distribution_on_floor(&self) -> Option<Distribution> {
        let grid = Grid::of_width(64);
        let survey = Survey::new(&Sunless(self), grid, 1);
        Distribution::new(grid, |column, row| {
            luminance(survey.texel(column, row)) * grid.direction(column, row).y.max(0.0)
        })
    }
}

struct Whole<'a>(&'a Surroundings);

impl Radiant for Whole<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, across: F<S>, down: f32) -> V3<S> {
        self.0.seen(across.simd, direction_of(across, down))
    }
}

struct Sunless<'a>(&'a Surroundings);

impl Radiant for Sunless<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, across: F<S>, down: f32) -> V3<S> {
        const ROUGHNESS: f32 = 0.2;
        self.0.blurred(across.simd, direction_of(across, down), splat(across.simd, ROUGHNESS), u16::MAX)
    }
}
