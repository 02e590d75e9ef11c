//! How radiance becomes one of the outputs that are colours.

use super::Settings;
use crate::base::film::{Development, Exposure, Output, Outputs, Radiance, Tone};
use crate::base::simd::*;
use crate::engine::shade::{Show, backdrop, sky};
use crate::engine::trace::CameraRays;
use crate::engine::world::World;
use crate::scene::{Backdrop, Rgb};

/// What a pass finds for its samples.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// What the settings say that the picture shows.
    Picture,
    Albedo,
}

impl Source {
    /// Those that some outputs are made from.
    pub fn all(outputs: Outputs) -> &'static [Self] {
        match (!outputs.among(Outputs::PICTURES).is_empty(), outputs.has(Output::Albedo)) {
            (true, true) => &[Self::Picture, Self::Albedo],
            (true, false) => &[Self::Picture],
            (false, true) => &[Self::Albedo],
            (false, false) => &[],
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub output: Output,
    pub source: Source,
    pub development: Development,
    /// It makes [`Output::Linear`] too.
    pub has_floats: bool,
    /// The curve of those, if it is another.
    floats_tone: Option<Tone>,
    /// Its background is laid under it as written, after the exposure.
    spares_background: bool,
    /// Otherwise its background is plain: the views are data, which a sky would pass for.
    shows_sky: bool,
    /// What it is then.
    paper: Rgb,
    /// Its radiance is linear light, although the picture's colours are as written.
    pub is_blended: bool,
    /// The most light of the sky.
    clamp: f32,
}

impl Layer {
    pub fn all(settings: &Settings, world: &World, outputs: Outputs) -> impl Iterator<Item = Self> + use<> {
        let style = &world.style;
        let is_linear = style.linear && !style.forward;
        let is_lit = settings.show == Show::Lit;
        let tone = settings.tone.unwrap_or(if world.scene.is_stage_lit && style.physical {
            Tone::Neutral
        } else {
            world.scene.tone
        });
        let is_colour = matches!(settings.show, Show::Lit | Show::Albedo);
        let picture = Self {
            output: Output::Rgb,
            source: Source::Picture,
            development: Development {
                exposure: (is_linear && is_lit).then(|| Exposure { gain: settings.exposure.exp2(), tone }),
                is_linear: is_linear && is_colour,
                is_transparent: settings.transparent,
                is_finished: style.forward,
            },
            has_floats: outputs.has(Output::Linear),
            floats_tone: Some(settings.tone.unwrap_or_default()).filter(|&own| own != tone),
            spares_background: style.physical && is_lit && style.backdrop != Backdrop::Environment,
            shows_sky: is_colour,
            paper: style.paper.unwrap_or_default(),
            is_blended: style.blends_light && is_lit,
            clamp: settings.clamp.filter(|_| style.paths && is_lit).unwrap_or(f32::MAX),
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
            development: Development { exposure: None, is_linear: style.linear, ..Development::default() },
            has_floats: false,
            floats_tone: None,
            spares_background: false,
            shows_sky: true,
            paper: Rgb::default(),
            is_blended: false,
            clamp: f32::MAX,
        };
        [picture, rgba, albedo].into_iter().filter(move |layer| outputs.has(layer.output) || layer.has_floats)
    }

    /// Whether all its pixels that see nothing are alike.
    pub fn has_plain_background(&self, world: &World) -> bool {
        let style = &world.style;
        self.development.is_transparent
            || (style.backdrop != Backdrop::Environment && style.background.up == style.background.down)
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
        if self.development.is_finished {
            return radiance;
        }
        let simd = radiance.clear.simd;
        let has_holes = !self.development.is_transparent && radiance.clear.simd_gt(0.0).any_true();
        let mut background = V3::splat(simd, self.paper);
        if has_holes && self.shows_sky {
            let is_lit = self.development.exposure.is_some() || world.style.backdrop == Backdrop::White;
            let direction = rays.direction(simd, packet);
            background = if is_lit { backdrop(world, direction) } else { sky(world, direction) };
            background = if self.is_blended { background.decoded() } else { background };
        }
        if self.spares_background {
            radiance = self.development.exposed(radiance);
            return if has_holes { radiance.over(background) } else { radiance };
        }
        if has_holes {
            radiance = radiance.over(background.min(V3::splat(simd, [self.clamp; 3])));
        }
        if self.is_blended {
            radiance = radiance.encoded();
        }
        self.development.exposed(radiance)
    }

    /// What its floats hold of a radiance, which is otherwise `exposed`.
    #[inline(always)]
    pub fn in_floats<S: Simd>(
        &self,
        world: &World,
        rays: &CameraRays,
        packet: usize,
        radiance: Radiance<S>,
        exposed: Radiance<S>,
    ) -> Radiance<S> {
        match self.development.exposure.zip(self.floats_tone).filter(|_| self.has_floats) {
            Some((exposure, tone)) => {
                let development = Development { exposure: Some(Exposure { tone, ..exposure }), ..self.development };
                Self { development, ..*self }.exposed_apart(radiance.clear.simd, world, rays, packet, radiance)
            }
            None => exposed,
        }
    }

    #[simd]
    #[inline(never)]
    fn exposed_apart<S: Simd>(
        &self,
        simd: S,
        world: &World,
        rays: &CameraRays,
        packet: usize,
        radiance: Radiance<S>,
    ) -> Radiance<S> {
        self.exposed(world, rays, packet, radiance)
    }
}
