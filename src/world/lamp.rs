//! The lights in render space.

use super::instance::ON_THE_SURFACE;
use super::{Assets, Caster, Falloff, Instance, Plane, SolidCaster, View};
use crate::scene::{Light, Rgb, Vector};
use crate::simd::{F, Simd, SimdBase, splat};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lamp {
    pub position: Vector,
    /// The position, for kernels.
    pub place: [f32; 3],
    pub intensity: Rgb,
    /// 0 if its shadows are hard.
    pub radius: f32,
    /// The square of the distance at which it has just its intensity, if light fades.
    full_at_squared: f32,
}

impl Lamp {
    pub fn new(assets: &Assets, view: &View, light: &Light) -> Self {
        let style = &assets.style;
        let position = view.point(&light.position);
        // A light at the very middle, or with nothing bounded to light, is as bright as written at the eye.
        let distances =
            [assets.middle.map_or(0.0, |middle| (middle - light.position).norm() * view.scale), position.norm()];
        let full_at = match style.falloff {
            Falloff::At(distance) => distance * view.scale,
            _ => distances.into_iter().find(|&distance| distance > 1e-9).unwrap_or(1.0),
        };
        Self {
            position,
            place: position.cast().into(),
            intensity: style.light_of(light.colour).map(|level| level * light.ratio),
            radius: if style.shadows { (light.radius * view.scale) as f32 } else { 0.0 },
            full_at_squared: (full_at * full_at) as f32,
        }
    }

    /// The share of its intensity that is left at a squared distance, if light fades.
    #[inline(always)]
    pub fn fading<S: Simd>(&self, squared: F<S>) -> F<S> {
        (splat(squared.simd, self.full_at_squared) / squared.max(f32::MIN_POSITIVE)).min(1e12)
    }
}

/// The lights, less those that are dark, or that a plane or solid parts from the eye and so from all that rays reach.
pub(super) fn lamps(assets: &Assets, view: &View, instances: &[Instance], planes: &[Plane]) -> Vec<Lamp> {
    let rooms: Vec<&SolidCaster> = (instances.iter())
        .filter_map(|instance| match &instance.caster {
            Caster::Solid(shape) if instance.sealed && !instance.fronts_only => Some(shape),
            _ => None,
        })
        .collect();
    let walls = planes.iter().filter(|plane| plane.casts && !plane.unseen && instances[plane.instance as usize].sealed);
    let shut_away = |lamp: &Lamp| {
        let radius = f64::from(lamp.radius);
        walls.clone().any(|plane| plane.height_of(&lamp.position) * plane.offset.signum() > radius)
            || (radius == 0.0 && rooms.iter().any(|room| room.clearance(&lamp.position) > ON_THE_SURFACE))
    };
    assets
        .scene
        .lights
        .iter()
        .map(|light| Lamp::new(assets, view, light))
        .filter(|lamp| lamp.intensity != [0.0; 3] && !shut_away(lamp))
        .collect()
}
