//! A model's own lights, brought to a brightness that a picture can show, whatever units their author meant.

use std::f64::consts::PI;

use crate::base::simd::decoded;
use crate::scene::{Light, LightKind, Model, Trs};

/// Blender multiplies its watts by this.
const LUMENS_PER_WATT: f64 = 683.0;

/// Times `strength`, and placed as their model is.
pub(super) fn own_lights(model: &Model, strength: f64, placement: &Trs) -> Vec<Light> {
    const BRIGHTEST: f64 = 1e24;
    let mut lights = model.lights.clone();
    for light in &mut lights {
        light.position = placement.transform().point(&light.position.coords).into();
        light.ratio = (f64::from(light.ratio) * strength).min(BRIGHTEST) as f32;
        if let Some(direction) = light.direction_mut() {
            *direction = placement.rotation * *direction;
        }
    }
    lights
}

/// The strength that suits all its lights together.
pub(crate) fn metered(model: &Model) -> f64 {
    let lux_of = |light: &Light| {
        let distance = match light.kind {
            LightKind::Sun { .. } => 1.0,
            _ => (light.position - model.bounds.centre()).norm().max(model.bounds.radius()),
        };
        let brightest = decoded(light.colour).into_iter().fold(0.0, f32::max);
        PI * f64::from(light.ratio * brightest) / (distance * distance).max(f64::MIN_POSITIVE)
    };
    let lux: f64 = model.lights.iter().map(lux_of).sum();
    let factor = if model.is_from_blender && lux > 100.0 { LUMENS_PER_WATT.recip() } else { 1.0 };
    let most = if model.is_from_blender { 10.0 } else { 200.0 };
    if lux * factor > most { PI / lux } else { factor }
}
