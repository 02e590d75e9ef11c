//! The lights in render space.

use std::f32::consts::FRAC_1_PI;

use super::{Falloff, Style, View};
use crate::base::simd::*;
use crate::scene::{self, Bounds, Direction, LightKind, Point, Rgb, Vector};

/// A sun is a point so far off that `f32` cannot tell its rays from parallel ones: this many typical distances, or
/// that many times the scene's extent.
pub(crate) const SUN_DISTANCE: f64 = 16_777_216.0;
const SUN_DISTANCE_IN_EXTENTS: f64 = 4096.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Light {
    pub anchor: Anchor,
    pub position: Vector,
    /// The position, for kernels.
    pub place: [f32; 3],
    pub intensity: Rgb,
    /// 0 if its shadows are hard.
    pub radius: f32,
    /// The square of the distance at which it has just its intensity, if light fades.
    full_at_squared: Option<f32>,
    /// One over the square of the distance at which such a light ends, or 0.
    per_range_squared: f32,
    /// For a spot: this row takes the unit vector toward the light to a ramp, which is 0 at its edge and 1 within.
    cone: Option<[f32; 4]>,
}

/// All that a light's hard shadows depend on, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    At(Point),
    /// The way that a sun shines.
    Along(Direction),
}

impl Anchor {
    pub fn of(light: &scene::Light) -> Self {
        if let LightKind::Sun { direction } = light.kind { Self::Along(direction) } else { Self::At(light.position) }
    }
}

/// The light that falls on sixteen points, if nothing is in its way.
#[derive(Clone, Copy)]
pub(crate) struct Incident<S: Simd> {
    pub to_light: V3<S>,
    pub distance_squared: F<S>,
    pub intensity: V3<S>,
}

impl Light {
    /// `bounds` hold the scene's bounded objects, if it has any.
    pub(super) fn new(light: &scene::Light, view: &View, style: &Style, bounds: Option<Bounds>) -> Self {
        let middle = bounds.map(|bounds| view.point(&bounds.centre()));
        let position = match light.kind {
            LightKind::Sun { direction } => {
                let extent = bounds.zip(middle).map_or(0.0, |(it, middle)| middle.norm() + it.radius() * view.scale);
                -*direction * (SUN_DISTANCE_IN_EXTENTS * extent).clamp(SUN_DISTANCE, 1e12)
            }
            _ => view.point(&light.position),
        };
        // A light at the very middle, or with nothing bounded to light, is as bright as written at the eye.
        let distances = [middle.map_or(0.0, |middle| (middle - position).norm()), position.norm()];
        let full_at = match style.falloff {
            _ if matches!(light.kind, LightKind::Sun { .. }) => None,
            _ if light.range.is_some() || (light.is_punctual && style.physical) => Some(view.scale),
            Falloff::Off => None,
            Falloff::At(distance) => Some(distance * view.scale),
            Falloff::Automatic => Some(distances.into_iter().find(|&distance| distance > 1e-9).unwrap_or(1.0)),
        };
        let cone = if let LightKind::Spot { direction, inner, outer } = light.kind {
            let [inner, outer] = [inner, outer].map(|degrees| degrees.to_radians().cos());
            Some(((-*direction).push(-outer) / (inner - outer).max(1e-6)).cast().into())
        } else {
            None
        };
        let colour = if light.is_punctual { light.colour } else { style.light_of(light.colour) };
        let ratio = if light.is_punctual && style.physical { light.ratio * FRAC_1_PI } else { light.ratio };
        Self {
            anchor: Anchor::of(light),
            position,
            place: position.cast().into(),
            intensity: colour.map(|level| level * ratio),
            radius: if style.shadows { (light.radius * view.scale) as f32 } else { 0.0 },
            full_at_squared: full_at.map(|distance| (distance * distance) as f32),
            per_range_squared: light.range.map_or(0.0, |range| (range * view.scale).powi(-2).min(1e18) as f32),
            cone,
        }
    }

    pub fn is_spot(&self) -> bool {
        self.cone.is_some()
    }

    /// Whether it is as bright everywhere.
    pub fn is_even(&self) -> bool {
        self.full_at_squared.is_none() && self.cone.is_none()
    }

    /// The same light, as bright everywhere.
    #[inline(always)]
    pub fn evened(&self) -> Self {
        Self { full_at_squared: None, cone: None, ..*self }
    }

    #[inline(always)]
    pub fn incident<S: Simd>(&self, point: V3<S>) -> Incident<S> {
        let simd = point.x.simd;
        let to_light = V3::splat(simd, self.place) - point;
        let distance_squared = to_light.length_squared();
        let mut intensity = V3::splat(simd, self.intensity);
        if let Some(full_at_squared) = self.full_at_squared {
            intensity = intensity * (splat(simd, full_at_squared) / distance_squared.max(f32::MIN_POSITIVE)).min(1e12);
            if self.per_range_squared > 0.0 {
                let reached = (distance_squared * self.per_range_squared).min(1.0);
                intensity = intensity * fma(-reached, reached, 1.0);
            }
        }
        if let Some(cone) = &self.cone {
            // The edge of `KHR_lights_punctual`.
            let ramp = saturated((to_light * inverse_sqrt(distance_squared)).point_by_row(cone));
            intensity = intensity * (ramp * ramp);
        }
        Incident { to_light, distance_squared, intensity }
    }
}

impl<S: Simd> Incident<S> {
    /// `self` in the chosen lanes, and `other` in the rest.
    #[inline(always)]
    pub fn or(&self, chosen: Mask<S>, other: &Self) -> Self {
        Self {
            to_light: self.to_light.or(chosen, other.to_light),
            distance_squared: chosen.select(self.distance_squared, other.distance_squared),
            intensity: self.intensity.or(chosen, other.intensity),
        }
    }
}
