//! How radiance becomes one of the outputs that are colours.

use super::Settings;
use crate::film::{Development, Exposure, Output, Outputs, Radiance};
use crate::shade::{Show, sky};
use crate::simd::*;
use crate::trace::CameraRays;
use crate::world::{Style, World};

/// What a pass finds for its samples.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// What the settings say that the picture shows.
    Picture,
    Albedo,
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub output: Output,
    pub source: Source,
    pub development: Development,
    /// It makes [`Output::Linear`] too.
    pub has_floats: bool,
    /// Otherwise its background is black: the views are data, which a sky would pass for.
    shows_sky: bool,
    /// Its radiance is linear light, although the picture's colours are as written.
    pub is_blended: bool,
    /// The most light of the sky.
    clamp: f32,
}

impl Layer {
    pub fn all(settings: &Settings, style: &Style, outputs: Outputs) -> impl Iterator<Item = Self> + use<> {
        let is_linear = style.linear;
        let is_path_traced = is_linear && settings.show == Show::Lit;
        let is_colour = matches!(settings.show, Show::Lit | Show::Albedo);
        let picture = Self {
            output: Output::Rgb,
            source: Source::Picture,
            development: Development {
                exposure: is_path_traced.then(|| Exposure { gain: settings.exposure.exp2(), tone: settings.tone }),
                is_linear: is_linear && is_colour,
                is_transparent: settings.transparent,
            },
            has_floats: outputs.has(Output::Linear),
            shows_sky: is_colour,
            is_blended: style.blends_light && settings.show == Show::Lit,
            clamp: settings.clamp.filter(|_| is_path_traced).unwrap_or(f32::MAX),
        };
        let rgba = Self {
            output: Output::Rgba,
            development: Development { is_transparent: true, ..picture.development },
            has_floats: false,
            ..picture
        };
        let albedo = Self {
            output: Output::Albedo,
            source: Source::Albedo,
            development: Development { exposure: None, is_linear, is_transparent: false },
            has_floats: false,
            shows_sky: true,
            is_blended: false,
            clamp: f32::MAX,
        };
        [picture, rgba, albedo].into_iter().filter(move |layer| outputs.has(layer.output) || layer.has_floats)
    }

    /// The radiance of a packet of `rays` over the background, and exposed.
    #[inline(always)]
    pub fn exposed<S: Simd>(
        &self,
        world: &World,
        rays: &CameraRays,
        packet: usize,
        mut radiance: Radiance<S>,
    ) -> Radiance<S> {
        let simd = radiance.clear.simd;
        if !self.development.is_transparent && radiance.clear.simd_gt(0.0).any_true() {
            let background = if self.shows_sky { sky(world, rays.direction(simd, packet)) } else { V3::zero(simd) };
            let background = if self.is_blended { background.decoded() } else { background };
            radiance = radiance.over(background.min(V3::splat(simd, [self.clamp; 3])));
        }
        if self.is_blended {
            radiance = radiance.encoded();
        }
        self.development.exposed(radiance)
    }
}
