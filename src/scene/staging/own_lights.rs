//! Bringing a model's own lights to a brightness that a picture can show, whatever units their author meant.

use std::f64::consts::PI;

use crate::scene::{Light, LightKind, Model};
use crate::simd::decoded;

/// Blender multiplies its watts by this.
const LUMENS_PER_WATT: f64 = 683.0;

/// The factor for all its lights.
pub(crate) fn metered(model: &Model) -> f64 {
    let lux_of = |light: &Light| {
        let distance = match light.kind {
            LightKind::Sun { .. } => 1.0,
            _ => (light.position - model.bounds.centre()).norm().max(model.bounds.half_size().norm()),
        };
        let brightest = decoded(light.colour).into_iter().fold(0.0, f32::max);
        PI * f64::from(light.ratio * brightest) / (distance * distance).max(f64::MIN_POSITIVE)
    };
    let lux: f64 = model.lights.iter().map(lux_of).sum();
    let factor = if model.is_from_blender && lux > 100.0 { LUMENS_PER_WATT.recip() } else { 1.0 };
    let most = if model.is_from_blender { 10.0 } else { 200.0 };
    if lux * factor > most { PI / lux } else { factor }
}
