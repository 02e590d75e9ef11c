//! The lights of a bare model, which stand round it as its camera does.

use nalgebra::Rotation3;

use super::Side;
use crate::scene::{Bounds, Camera, Light, Point, Vector};

pub(crate) const STAGE_AMBIENT: f32 = 0.39;

/// Key, fill and rim: where each stands (right, up, toward the camera), its ratio and its colour.
const LIGHTS: [([f64; 3], f32, [f32; 3]); 3] = [
    ([-0.46, 0.62, 0.64], 0.84, [1.0, 0.97, 0.92]),
    ([0.5, -0.1, 0.85], 0.22, [0.86, 0.92, 1.0]),
    ([0.55, 0.6, -0.6], 0.25, [1.0, 1.0, 1.0]),
];

/// In radii of the model: far enough to light it evenly.
const DISTANCE: f64 = 8.0;

/// Under Phong's model. A camera within the bounds may be in a room, so it carries the key light itself.
pub(crate) fn stage_lights(camera: &Camera, bounds: Option<Bounds>) -> [Light; 3] {
    let bounds = bounds.unwrap_or(Bounds::of_point(camera.position));
    let radius = bounds.radius_or(1.0);
    let mut lights = LIGHTS.map(|(towards, ratio, colour)| {
        let towards = camera.view_from_world_axes().tr_mul(&Vector::from(towards).normalize());
        Light::point(bounds.centre() + towards * DISTANCE * radius, ratio, colour)
    });
    if bounds.distance_to(&camera.position) == 0.0 {
        lights[0].position = camera.position;
    }
    lights
}

/// Turns the studio so that it lights a camera's view as it does that of a bare model.
pub(crate) fn studio_turn(camera: &Camera) -> Rotation3<f64> {
    let usual = Camera::new(Point::origin(), Side::Iso.forward(), 90.0);
    Rotation3::from_matrix_unchecked(camera.view_from_world_axes().tr_mul(&usual.view_from_world_axes()))
}
